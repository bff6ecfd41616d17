use std::f64::consts::TAU;

use crate::exponential::Scaling;
use crate::linear::{States, System};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("spring", Family::Memory, build)
        .other_names("second-order, mass, damper, ease")
        .summary("Follows a target as a mass on a spring does, with or without overshoot.")
        .icon("0,5 12,15 28,95 45,50 62,75 80,62 100,66")
        .equations(
            "d(out)/dt = velocity\n\
             d(velocity)/dt = w^2 (in - out) - 2 damping w velocity, with w = 2 pi frequency\n\
             it is exact at any step size for a target that is held within each step",
        )
        .field(Field::signal("in", "The target.").late())
        .field(
            Field::signal("frequency", "How fast it would swing without damping.")
                .unit("Hz")
                .within(0.0, 1e6)
                .default(1.0)
                .late(),
        )
        .field(
            Field::signal("damping", "Below 1 it overshoots, and 1 is the quickest that does not.")
                .within(0.0, 1e6)
                .default(1.0)
                .late(),
        )
        .field(Field::signal("kick", "Added to the velocity at once.").default(0.0).late())
        .field(Field::signal("reset", "While true, the next step starts from `initial`.").default(0.0).late())
        .field(Field::signal("initial", "Where it starts, at rest.").default(0.0))
        .output("out", "The position.")
        .output("velocity", "Its change a second.")
}

fn build(b: &mut Builder) {
    let [target, frequency, damping] = b.fields(["in", "frequency", "damping"]);
    let [kick, reset, initial] = b.fields(["kick", "reset", "initial"]);
    let [pull, restoring, friction] = b.map_many([frequency, damping], |[frequency, damping]| {
        let w = TAU * frequency;
        [w * w, -w * w, -2.0 * damping * w]
    });
    let zero = b.number(0.0);
    let one = b.number(1.0);
    let rows = vec![vec![zero, one, zero], vec![restoring, friction, pull]];
    let system = System::continuous(b, rows, Scaling::Balanced);
    let states = States::new(b, "", vec![initial, zero]);
    let mut next = system.next(b, &states.now, &[target]);
    next[1] = b.map([next[1], kick], |[velocity, kick]| velocity + kick);
    states.update(b, &next, reset);
    b.output("out", states.now[0]);
    b.output("velocity", states.now[1]);
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn critical_damping_matches_its_closed_form_at_any_step() {
        for h in [0.01, 0.7] {
            let out = Rig::new(declare()).step_size(h).set("in", 3.0).set("initial", 1.0).run(20);
            let exact =
                (0..20).map(|k| TAU * f64::from(k) * h).map(|wt| 3.0 - 2.0 * (1.0 + wt) * (-wt).exp());
            assert_close(&out, &Vec::from_iter(exact));
        }
    }

    #[test]
    fn a_kick_sets_an_undamped_spring_swinging() {
        let rig = Rig::new(declare()).step_size(0.25).set("in", 0.0).set("damping", 0.0);
        assert_close(&rig.wire("kick", &[TAU, 0.0]).run(5), &[0.0, 0.0, 1.0, 0.0, -1.0]);
    }
}
