use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("constant", Family::Source, build)
        .other_names("number, value")
        .summary("A fixed number or vector.")
        .icon("0,50 100,50")
        .equations("out = value")
        .field(Field::signal("value", "The number or vector."))
        .output("out", "The value.")
}

fn build(b: &mut Builder) {
    let value = b.field("value");
    b.output("out", value);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn repeats_its_vector() {
        assert_eq!(Rig::new(declare()).vector("value", &[1.0, 2.0]).run(2), [1.0, 2.0, 1.0, 2.0]);
    }
}
