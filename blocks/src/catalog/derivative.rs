use crate::math::{is_true, pick};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("derivative", Family::Memory, build)
        .other_names("rate of change, slope, differentiate, speed")
        .summary("How fast a signal changes.")
        .icon("d/dt")
        .equations("out = (in - x) / h, and 0 at step 0\nx' = in")
        .field(Field::signal("in", "The signal."))
        .output("out", "The change a second.")
}

fn build(b: &mut Builder) {
    let u = b.field("in");
    let first = b.is_first_step();
    let previous = b.state("previous", 0.0);
    let [slope, next] = b.map_many([u, previous.now, first, b.dt()], |[u, previous, first, h]| {
        [pick(is_true(first), 0.0, (u - previous) / h), u]
    });
    b.update(previous, next);
    b.output("out", slope);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn starts_at_zero() {
        assert_close(&Rig::new(declare()).wire("in", &[5.0, 6.0, 4.0]).run(4), &[0.0, 10.0, -20.0, 0.0]);
    }
}
