use crate::math::interpolate;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("lookup", Family::Math, build)
        .other_names("1-d lookup table, curve, interpolate, map, dead zone")
        .summary("A curve drawn as points.")
        .icon("0,100 0,0 100,0; 20,25 50,80 100,60")
        .equations("out = the line between the points on either side of in")
        .field(Field::signal("in", "The signal."))
        .field(Field::new("points", FieldKind::Points, "Pairs `[in, out]`, in order of `in`."))
        .field(super::beyond())
        .output("out", "The height of the curve.")
}

fn build(b: &mut Builder) {
    let u = b.field("in");
    let points = b.points("points");
    let mut slopes = [None; 2];
    if b.text("beyond") == "extend" {
        let slope = |&[[x0, y0], [x1, y1]]: &[[f64; 2]; 2]| (x1 > x0).then(|| (y1 - y0) / (x1 - x0));
        slopes = [points.first_chunk().and_then(slope), points.last_chunk().and_then(slope)];
    }
    let beyond = |[x, y]: [f64; 2], slope: Option<f64>, u: f64| slope.map_or(y, |slope| y + slope * (u - x));
    let out = b.map([u], move |[u]| match points.partition_point(|&[x, _]| x <= u) {
        _ if u.is_nan() => u,
        0 => beyond(points[0], slopes[0], u),
        passed if passed == points.len() => beyond(points[passed - 1], slopes[1], u),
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
    fn interpolates_and_holds_or_extends_the_ends() {
        let points = || Arg::Points([[0.0, 10.0], [2.0, 20.0]].into());
        let rig = || Rig::new(declare()).arg("points", points()).wire("in", &[-1.0, 0.5, 2.0, 9.0]);
        assert_eq!(rig().run(4), [10.0, 12.5, 20.0, 20.0]);
        assert_eq!(rig().text("beyond", "extend").run(4), [5.0, 12.5, 20.0, 55.0]);
    }
}
