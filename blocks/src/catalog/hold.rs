use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("hold", Family::Memory, build)
        .other_names("sample and hold, zero-order hold, latch")
        .summary("Samples a signal and keeps the sample.")
        .icon("0,30 35,30 35,90 70,90 70,55 100,55")
        .equations("out = when > 0 ? in : x\nx' = out, from initial")
        .field(Field::signal("in", "The signal."))
        .field(Field::signal("when", "Takes a sample while true."))
        .field(Field::signal("initial", "The output before the first sample.").default(0.0))
        .output("out", "The last sample.")
}

fn build(b: &mut Builder) {
    let [u, when, initial] = b.fields(["in", "when", "initial"]);
    let held = b.state_from("held", initial);
    let out = b.choose(when, u, held.now);
    b.update(held, out);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn samples_without_lag() {
        let rig = Rig::new(declare()).wire("in", &[1.0, 2.0, 3.0]).wire("when", &[0.0, 1.0, 0.0]);
        assert_eq!(rig.set("initial", 5.0).run(3), [5.0, 2.0, 2.0]);
    }
}
