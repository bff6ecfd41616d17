use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("switch", Family::Logic, build)
        .other_names("if, choose, multiplexer")
        .summary("Chooses between two signals.")
        .icon("0,85 30,85 75,50 100,50; 0,15 30,15")
        .equations("out = when > 0 ? then : else")
        .field(Field::signal("when", "The condition."))
        .field(Field::signal("then", "The output while it is true."))
        .field(Field::signal("else", "The output while it is not.").default(0.0))
        .output("out", "The chosen signal.")
}

fn build(b: &mut Builder) {
    let [when, then, otherwise] = b.fields(["when", "then", "else"]);
    let out = b.choose(when, then, otherwise);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn ignores_the_other_side() {
        let rig = Rig::new(declare()).wire("when", &[1.0, -1.0]).wire("then", &[7.0, f64::NAN]);
        assert_eq!(rig.run(2), [7.0, 0.0]);
    }
}
