use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("gain", Family::Math, build)
        .other_names("scale, multiply, amplifier, slider gain")
        .summary("Multiplies a signal.")
        .icon("10,0 100,50 10,100 10,0")
        .equations("out = in * gain")
        .field(Field::signal("in", "The signal."))
        .field(Field::signal("gain", "The factor.").default(1.0))
        .output("out", "The product.")
}

fn build(b: &mut Builder) {
    let inputs = b.fields(["in", "gain"]);
    let out = b.map(inputs, |[u, gain]| u * gain);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn broadcasts_a_scalar() {
        assert_eq!(Rig::new(declare()).vector("in", &[1.0, -2.0]).set("gain", 3.0).run(1), [3.0, -6.0]);
    }
}
