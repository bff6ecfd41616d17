use crate::math::{is_true, pick};
use crate::random::Stream;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("noise", Family::Random, build)
        .other_names("band-limited white noise, gaussian, jitter")
        .summary("Gaussian noise, white or wandering, whose effect does not depend on the step size.")
        .icon("0,50 10,80 20,25 32,65 42,10 55,95 66,40 78,70 88,20 100,55")
        .equations(
            "with tau: out = mean + sd x, an Ornstein-Uhlenbeck process\n\
             x = a (the last x) + sqrt(1 - a^2) (a normal draw), with a = exp(-h / tau), from a draw\n\
             white: out = mean + sd (a normal draw) / sqrt(h)",
        )
        .field(
            Field::signal("sd", "The standard deviation; for white noise, that of its mean over a second.")
                .at_least(0.0)
                .default(1.0),
        )
        .field(
            Field::seconds("tau", "The time in which it forgets where it was. At 0 it is white.")
                .default(0.0),
        )
        .field(Field::signal("mean", "What it wanders about.").default(0.0))
        .output("out", "The noise.")
}

fn build(b: &mut Builder) {
    let [sd, tau, mean] = b.fields(["sd", "tau", "mean"]);
    let [keep, renew, scale] = b.map_many([tau, b.dt()], |[tau, h]| {
        if is_true(tau) {
            [libm::exp(-h / tau), (-libm::expm1(-2.0 * h / tau)).sqrt(), 1.0]
        } else {
            [0.0, 1.0, 1.0 / h.sqrt()]
        }
    });
    let first = b.is_first_step();
    let always = b.number(1.0);
    let due = b.while_running(always);
    let last = b.state("x", 0.0);
    let stream = b.stream();
    let [x, drawn] = b.map_when(
        [due, last.now, stream.now, first, keep, renew],
        |[_, last, state, first, keep, renew]| {
            let mut stream = Stream::from_state(state);
            let draw = stream.normal(0.0, 1.0);
            [pick(is_true(first), draw, keep * last + renew * draw), stream.state()]
        },
    );
    b.update_unguarded(last, x);
    b.update_unguarded(stream, drawn);
    let out = b.map([mean, sd, scale, x], |[mean, sd, scale, x]| mean + sd * scale * x);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, mean_and_variance};

    #[test]
    fn a_second_of_white_noise_has_one_variance_at_any_step() {
        for steps in [2, 20] {
            let out = Rig::new(declare()).step_size(1.0 / steps as f64).set("sd", 3.0).run(3000 * steps);
            let seconds: Vec<f64> = out.chunks(steps).map(|second| mean_and_variance(second).0).collect();
            let (_, variance) = mean_and_variance(&seconds);
            assert!((variance / 9.0 - 1.0).abs() < 0.08, "{variance} with {steps} steps a second");
        }
    }

    #[test]
    fn with_a_time_constant_its_spread_and_its_memory_are_the_same_at_any_step() {
        for steps in [1, 10] {
            let rig = Rig::new(declare()).step_size(0.5 / steps as f64).set("tau", 0.5);
            let out = rig.set("sd", 2.0).set("mean", 7.0).run(6000 * steps);
            let (mean, variance) = mean_and_variance(&out);
            let products = out.iter().zip(&out[steps..]).map(|(a, b)| (a - mean) * (b - mean));
            let correlation = products.sum::<f64>() / out.len() as f64 / variance;
            assert!((mean - 7.0).abs() < 0.12 && (variance / 4.0 - 1.0).abs() < 0.07, "{mean} {variance}");
            assert!((correlation - (-1f64).exp()).abs() < 0.04, "{correlation}");
        }
    }
}
