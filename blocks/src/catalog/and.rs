use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("and", Family::Logic, build)
        .other_names("logical operator, all, both")
        .summary("True when all of its signals are.")
        .equations("out = in[0] > 0 and in[1] > 0 ...")
        .field(Field::new("in", FieldKind::Operands, "The conditions."))
        .output("out", "1 or 0.")
}

fn build(b: &mut Builder) {
    let operands = b.operands("in");
    let out = b.all(&operands);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn only_positive_numbers_are_true() {
        assert_eq!(Rig::new(declare()).list("in", &[&[2.0, -1.0, 0.0], &[0.5]]).run(1), [1.0, 0.0, 0.0]);
    }
}
