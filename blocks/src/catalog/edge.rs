use crate::math::{flag, is_true, pick};
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("edge", Family::Event, build)
        .other_names("detect rise positive, detect change, onset, trigger")
        .summary("A pulse when a signal turns true or false.")
        .icon("0,5 50,5 50,95 100,95; 25,40 50,70 75,40")
        .equations(
            "rising: out = in > 0 and not x\n\
             falling: out = x and not in > 0\n\
             x' = in > 0, from 0",
        )
        .field(Field::signal("in", "The condition."))
        .field(Field::new("on", FieldKind::Choice(&["rising", "falling", "both"]), "Which changes count."))
        .pulse_output("out", "A pulse at each change.")
}

fn build(b: &mut Builder) {
    let u = b.field("in");
    let was = b.state("was", 0.0);
    let [out, is] = match b.text("on") {
        "rising" => b.map_many([u, was.now], |[u, was]| [pick(is_true(u), 1.0 - was, 0.0), flag(is_true(u))]),
        "falling" => b.map_many([u, was.now], |[u, was]| [pick(is_true(u), 0.0, was), flag(is_true(u))]),
        _ => b.map_many([u, was.now], |[u, was]| [pick(is_true(u), 1.0 - was, was), flag(is_true(u))]),
    };
    b.update(was, is);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn the_signal_is_false_before_step_zero() {
        let run = |on| Rig::new(declare()).wire("in", &[1.0, 2.0, -1.0, 0.0, 1.0]).text("on", on).run(5);
        assert_eq!(run("rising"), [1.0, 0.0, 0.0, 0.0, 1.0]);
        assert_eq!(run("falling"), [0.0, 0.0, 1.0, 0.0, 0.0]);
        assert_eq!(run("both"), [1.0, 0.0, 1.0, 0.0, 1.0]);
    }
}
