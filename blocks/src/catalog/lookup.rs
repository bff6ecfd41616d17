use crate::math::interpolate;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("lookup", Family::Math, build)
        .other_names("1-d lookup table, curve, interpolate, map, dead zone")
        .summary("A curve drawn as points.")
        .icon("0,100 0,0 100,0; 20,25 50,80 100,60")
        .equations(
            "out = the line between the points on either side of in\n\
             beyond the first and last points, their values are held",
        )
        .field(Field::signal("in", "The signal."))
        .field(Field::new("points", FieldKind::Points, "Pairs `[in, out]`, in order of `in`."))
        .output("out", "The height of the curve.")
}

fn build(b: &mut Builder) {
    let u = b.field("in");
    let points = b.points("points");
    let out = b.map([u], move |[u]| match points.partition_point(|&[x, _]| x <= u) {
        _ if u.is_nan() => u,
        0 => points[0][1],
        passed if passed == points.len() => points[passed - 1][1],
        passed => interpolate(points[passed - 1], points[passed], u),
    });
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::declare::args::Arg;
    use crate::testing::Rig;

    #[test]
    fn interpolates_and_holds_the_ends() {
        let rig = Rig::new(declare()).arg("points", Arg::Points([[0.0, 10.0], [2.0, 20.0]].into()));
        assert_eq!(rig.wire("in", &[-1.0, 0.5, 2.0, 9.0]).run(4), [10.0, 12.5, 20.0, 20.0]);
    }
}
