use crate::math::min;
use crate::{BlockType, Builder, Family, Field, FieldKind};

pub fn declare() -> BlockType {
    BlockType::new("min", Family::Math, build)
        .other_names("minimum, least, smallest, minmax")
        .summary("The least of several signals.")
        .equations("out = min(in[0], in[1], ...), passing over a NaN")
        .field(Field::new("in", FieldKind::Operands, "The signals."))
        .output("out", "The least.")
}

fn build(b: &mut Builder) {
    let operands = b.operands("in");
    let out = b.fold(&operands, min);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn passes_over_nan() {
        assert_eq!(Rig::new(declare()).list("in", &[&[f64::NAN], &[2.0, -1.0], &[0.0]]).run(1), [0.0, -1.0]);
    }
}
