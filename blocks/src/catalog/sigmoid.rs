use crate::math::exp;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("sigmoid", Family::Math, build)
        .other_names("logistic, s-curve, soft step, activation")
        .summary("A smooth step from 0 to 1.")
        .icon("0,5 25,10 40,28 60,72 75,90 100,95")
        .equations("out = 1 / (1 + exp(-slope (in - center)))")
        .field(Field::signal("in", "The signal."))
        .field(Field::signal("slope", "The steepness; negative for a step down.").default(1.0))
        .field(Field::signal("center", "Where the output is one half.").default(0.0))
        .output("out", "Between 0 and 1.")
}

fn build(b: &mut Builder) {
    let inputs = b.fields(["in", "slope", "center"]);
    let out = b.map(
        inputs,
        #[inline(always)]
        |[u, slope, center]| 1.0 / (1.0 + exp(-slope * (u - center))),
    );
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn is_the_logistic_function() {
        let rig = Rig::new(declare()).wire("in", &[-1e9, 1.0, 1.0 + 3f64.ln() / 2.0, 1e9]);
        assert_close(&rig.set("slope", 2.0).set("center", 1.0).run(4), &[0.0, 0.5, 0.75, 1.0]);
    }
}
