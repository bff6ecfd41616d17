use crate::math::clamp;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("clamp", Family::Math, build)
        .other_names("saturation, saturate, limit, clip, bound")
        .summary("Keeps a signal within limits.")
        .icon("0,10 30,10 70,90 100,90")
        .equations("out = in < min ? min : in > max ? max : in")
        .field(Field::signal("in", "The signal."))
        .field(Field::signal("min", "The least value.").default(f64::NEG_INFINITY))
        .field(Field::signal("max", "The greatest value.").default(f64::INFINITY))
        .output("out", "The limited signal.")
}

fn build(b: &mut Builder) {
    let u = b.field("in");
    let [low, high] = super::limits(b);
    let out = b.map([u, low, high], |[u, low, high]| clamp(u, low, high));
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn limits_both_ways() {
        let rig = || Rig::new(declare()).wire("in", &[-5.0, 0.5, 5.0]).set("max", 1.0);
        assert_eq!(rig().set("min", 0.0).run(3), [0.0, 0.5, 1.0]);
        assert_eq!(rig().set("min", 2.0).refused(), "min");
    }
}
