use crate::math::{flag, is_true};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("not", Family::Logic, build)
        .other_names("logical operator, invert, negate")
        .summary("True when its signal is not.")
        .equations("out = not (in > 0)")
        .field(Field::signal("in", "The condition."))
        .output("out", "1 or 0.")
}

fn build(b: &mut Builder) {
    let u = b.field("in");
    let out = b.map([u], |[u]| flag(!is_true(u)));
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn negative_numbers_are_false() {
        assert_eq!(Rig::new(declare()).wire("in", &[2.0, 0.0, -1.0]).run(3), [0.0, 1.0, 1.0]);
    }
}
