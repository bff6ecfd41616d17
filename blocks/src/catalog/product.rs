use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("product", Family::Math, build)
        .other_names("multiply, times, divide")
        .summary("Multiplies signals.")
        .icon("15,15 85,85; 15,85 85,15")
        .equations("out = in[0] * in[1] ...")
        .field(Field::new("in", FieldKind::Operands, "The factors."))
        .output("out", "The product.")
}

fn build(b: &mut Builder) {
    let operands = b.operands("in");
    let out = b.fold(&operands, |a, b| a * b);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn multiplies_element_by_element() {
        assert_eq!(
            Rig::new(declare()).list("in", &[&[2.0, 3.0], &[5.0], &[1.0, -1.0]]).run(1),
            [10.0, -15.0]
        );
    }
}
