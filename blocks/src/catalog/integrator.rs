use crate::math::{clamp, is_true, pick};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("integrator", Family::Memory, build)
        .other_names("discrete-time integrator, accumulate, integral")
        .summary("Adds up a signal over time.")
        .icon("15,5 33,0 45,20 55,80 67,100 85,95")
        .equations(
            "out = x\n\
             x' = clamp(reset > 0 ? initial : x + h in + kick, min, max), from clamp(initial, min, max)",
        )
        .field(Field::signal("in", "The change a second.").late())
        .field(Field::signal("reset", "While true, the next step starts from `initial`.").default(0.0).late())
        .field(Field::signal("initial", "Where it starts.").default(0.0))
        .field(Field::signal("min", "The least value.").default(f64::NEG_INFINITY))
        .field(Field::signal("max", "The greatest value.").default(f64::INFINITY))
        .field(Field::signal("kick", "Added at once, whatever the step size.").optional().late())
        .output("out", "The total.")
}

fn build(b: &mut Builder) {
    let [u, reset, initial] = b.fields(["in", "reset", "initial"]);
    let [low, high] = super::limits(b);
    let start = b.map([initial, low, high], |[initial, low, high]| clamp(initial, low, high));
    let x = b.state_from("x", start);
    let is_unlimited = [b.fixed(low), b.fixed(high)] == [Some(f64::NEG_INFINITY), Some(f64::INFINITY)];
    let mut out = x.now;
    if b.has_stages() && !is_unlimited {
        // A stage may lie past a limit.
        out = b.map([x.now, low, high], |[x, low, high]| clamp(x, low, high));
    }
    // The usual cases are one operation each, which the engine runs much faster in a loop.
    let next = if b.has_stages() || b.has("kick") {
        let moved = b.integrate(x.now, u);
        let kick = b.field("kick");
        b.map([moved, kick, reset, start, low, high], |[moved, kick, reset, start, low, high]| {
            pick(is_true(reset), start, clamp(moved + kick, low, high))
        })
    } else if is_unlimited {
        b.map([x.now, u, b.dt(), reset, start], |[x, u, h, reset, start]| {
            pick(is_true(reset), start, x + h * u)
        })
    } else {
        b.map([x.now, u, b.dt(), reset, start, low, high], |[x, u, h, reset, start, low, high]| {
            pick(is_true(reset), start, clamp(x + h * u, low, high))
        })
    };
    b.update(x, next);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn a_reset_acts_on_the_next_step() {
        let rig = Rig::new(declare()).set("in", 10.0).wire("reset", &[0.0, 0.0, 0.0, 1.0, 0.0]);
        assert_close(&rig.set("max", 2.5).run(6), &[0.0, 1.0, 2.0, 2.5, 0.0, 1.0]);
    }

    #[test]
    fn a_kick_arrives_whole_on_the_next_step_and_within_the_limits() {
        let rig = Rig::new(declare()).set("in", 1.0).wire("kick", &[0.0, 2.0, 0.0, 9.0]).set("max", 5.0);
        assert_close(&rig.run(5), &[0.0, 0.1, 2.2, 2.3, 5.0]);
    }

    #[test]
    fn a_wired_start_is_read_once_and_clamped() {
        let rig = Rig::new(declare()).set("in", -10.0).wire("initial", &[7.0, 0.0]).set("max", 5.0);
        assert_close(&rig.run(3), &[5.0, 4.0, 3.0]);
    }
}
