use crate::math::{flag, is_true};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("counter", Family::Event, build)
        .other_names("count, tally")
        .summary("Counts the steps on which a signal is true.")
        .icon("+1")
        .equations("out = x + (in > 0)\nx' = reset > 0 ? 0 : out, from 0")
        .field(Field::signal("in", "The pulses."))
        .field(Field::signal("reset", "While true, the next step counts from 0.").default(0.0).late())
        .output("out", "The count, this step included.")
}

fn build(b: &mut Builder) {
    let [u, reset] = b.fields(["in", "reset"]);
    let x = b.state("count", 0.0);
    let zero = b.number(0.0);
    let out = b.map([x.now, u], |[x, u]| x + flag(is_true(u)));
    let next = b.choose(reset, zero, out);
    b.update(x, next);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn counts_at_once_and_resets_afterwards() {
        let rig = Rig::new(declare()).wire("in", &[1.0, 0.0, 5.0]).wire("reset", &[0.0, 0.0, 1.0, 0.0]);
        assert_eq!(rig.run(4), [1.0, 1.0, 2.0, 1.0]);
    }
}
