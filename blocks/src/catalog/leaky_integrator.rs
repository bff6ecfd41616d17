use crate::math::{exp, flush, is_true, max, pick};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("leaky_integrator", Family::Memory, build)
        .other_names("decay, first-order lag, smooth, low-pass, exponential")
        .summary("Follows a signal slowly, and forgets kicks at the same pace.")
        .icon("0,5 15,5 15,100 30,55 50,27 75,12 100,7")
        .equations(
            "out = x\n\
             x' = reset > 0 ? initial : a x + (1 - a) in + kick, from initial\n\
             a = exp(-h / tau)",
        )
        .field(Field::signal("in", "The level that it approaches.").default(0.0).late())
        .field(Field::signal("kick", "Added at once, whatever the step size.").default(0.0).late())
        .field(Field::seconds("tau", "The time in which a difference falls to 1/e.").default(1.0))
        .field(Field::signal("reset", "While true, the next step starts from `initial`.").default(0.0).late())
        .field(Field::signal("initial", "Where it starts.").default(0.0))
        .output("out", "The level.")
}

fn build(b: &mut Builder) {
    let [u, kick, tau, reset, initial] = b.fields(["in", "kick", "tau", "reset", "initial"]);
    let x = b.state_from("x", initial);
    let next = if b.has_stages() {
        // A shorter time would make the solver unstable.
        let tau = b.map([tau, b.dt()], |[tau, h]| max(tau, h / 2.0));
        let rate = b.map([u, x.now, tau], |[u, x, tau]| (u - x) / tau);
        let moved = b.integrate(x.now, rate);
        b.map([moved, kick, reset, initial], |[moved, kick, reset, initial]| {
            pick(is_true(reset), initial, flush(moved + kick))
        })
    } else {
        let keep = b.map(
            [tau, b.dt()],
            #[inline(always)]
            |[tau, h]| exp(-h / tau.abs()),
        );
        b.map([x.now, keep, u, kick, reset, initial], |[x, a, u, kick, reset, initial]| {
            pick(is_true(reset), initial, flush(a * x + (1.0 - a) * u + kick))
        })
    };
    b.update(x, next);
    b.output("out", x.now);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn matches_the_continuous_solution_at_any_step() {
        for h in [0.001, 0.3] {
            let out = Rig::new(declare()).step_size(h).set("in", 1.0).set("tau", 0.4).run(20);
            let exact: Vec<f64> = (0..20).map(|k| 1.0 - (-f64::from(k) * h / 0.4).exp()).collect();
            assert_close(&out, &exact);
        }
    }

    #[test]
    fn a_kick_arrives_whole_on_the_next_step() {
        assert_close(
            &Rig::new(declare()).wire("kick", &[2.0, 0.0]).run(3),
            &[0.0, 2.0, 2.0 * (-0.1f64).exp()],
        );
    }
}
