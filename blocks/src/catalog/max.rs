use crate::math::max;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("max", Family::Math, build)
        .other_names("maximum, greatest, largest, minmax")
        .summary("The greatest of several signals.")
        .equations("out = max(in[0], in[1], ...), passing over a NaN")
        .field(Field::new("in", FieldKind::Operands, "The signals."))
        .output("out", "The greatest.")
}

fn build(b: &mut Builder) {
    let operands = b.operands("in");
    let out = b.fold(&operands, max);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn passes_over_nan() {
        assert_eq!(Rig::new(declare()).list("in", &[&[f64::NAN], &[2.0, -1.0], &[0.0]]).run(1), [2.0, 0.0]);
    }
}
