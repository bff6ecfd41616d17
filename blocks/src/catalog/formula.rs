use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("formula", Family::Math, build)
        .other_names(
            "fcn, math function, expression, equation, abs, sqrt, trigonometric function, \
             mux, demux",
        )
        .summary("Gives a formula a name, so that it can be wired and traced.")
        .icon("f(x)")
        .equations("out = expr")
        .field(Field::signal("expr", "The formula, or an array of them."))
        .output("out", "Its value.")
}

fn build(b: &mut Builder) {
    let value = b.field("expr");
    b.output("out", value);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn adds_no_lag() {
        assert_eq!(Rig::new(declare()).wire("expr", &[3.0, 4.0]).run(2), [3.0, 4.0]);
    }
}
