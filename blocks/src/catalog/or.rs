use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("or", Family::Logic, build)
        .other_names("logical operator, any, either")
        .summary("True when any of its signals is.")
        .equations("out = in[0] > 0 or in[1] > 0 ...")
        .field(Field::new("in", FieldKind::Operands, "The conditions."))
        .output("out", "1 or 0.")
}

fn build(b: &mut Builder) {
    let operands = b.operands("in");
    let out = b.any(&operands);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn a_lone_operand_becomes_one_or_zero() {
        assert_eq!(Rig::new(declare()).list("in", &[&[2.0, -1.0, 0.0]]).run(1), [1.0, 0.0, 0.0]);
    }
}
