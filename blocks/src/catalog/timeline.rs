use crate::math::{interpolate, steps};
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("timeline", Family::Source, build)
        .other_names("signal editor, signal builder, from workspace, keyframes, envelope")
        .summary("A signal drawn as points in time.")
        .icon("0,10 30,90 55,40 100,60")
        .equations(
            "a point [t, v] acts from step steps(t); of points on one step the last wins\n\
             before the first point and after the last, their values are held",
        )
        .field(Field::new("points", FieldKind::Points, "Pairs `[time, value]`, in order of time."))
        .field(Field::new(
            "between",
            FieldKind::Choice(&["linear", "hold"]),
            "How it gets from point to point.",
        ))
        .output("out", "The value.")
}

fn build(b: &mut Builder) {
    let points = b.points("points");
    let linear = b.text("between") == "linear";
    let time = if b.has_stages() { b.time() } else { b.map([b.step(), b.dt()], |[k, h]| k * h) };
    let out = b.map([b.step(), b.dt(), time], move |[k, h, time]| {
        let reached = points.partition_point(|&[t, _]| steps(t, h) <= k);
        let last = points[reached.saturating_sub(1)];
        match points.get(reached) {
            Some(&next) if linear && reached > 0 => interpolate(last, next, time),
            _ => last[1],
        }
    });
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::declare::args::Arg;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn ramps_or_holds_between_points() {
        let rig =
            || Rig::new(declare()).arg("points", Arg::Points([[0.1, 1.0], [0.3, 3.0], [0.3, 9.0]].into()));
        assert_close(&rig().run(5), &[1.0, 1.0, 2.0, 9.0, 9.0]);
        assert_close(&rig().text("between", "hold").run(5), &[1.0, 1.0, 1.0, 9.0, 9.0]);
    }
}
