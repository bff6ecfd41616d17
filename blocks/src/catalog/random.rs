use crate::math::max;
use crate::random::Stream;
use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

pub fn declare() -> BlockType {
    BlockType::new("random", Family::Random, build)
        .other_names("uniform random number, random number, dice")
        .summary("A random number, drawn anew on demand.")
        .icon("0,5 20,20 38,80 50,95 62,80 80,20 100,5")
        .equations(
            "out = a new draw at step 0 and while when > 0, else the last draw\n\
             lognormal is exp(normal), so its mean and sd are those of its logarithm",
        )
        .field(Field::new(
            "distribution",
            FieldKind::Choice(&["normal", "uniform", "exponential", "poisson", "lognormal"]),
            "What it draws from.",
        ))
        .field(Field::signal("mean", "For normal (0 if left out), exponential and poisson (1).").optional())
        .field(
            Field::signal("sd", "For normal: the standard deviation (1 if left out).")
                .at_least(0.0)
                .optional(),
        )
        .field(Field::signal("min", "For uniform: the least value (0 if left out).").optional())
        .field(Field::signal("max", "For uniform: the bound, never reached (1 if left out).").optional())
        .field(Field::signal("when", "Draws anew while true.").default(1.0))
        .output("out", "The last draw.")
}

type Sample = fn(&mut Stream, f64, f64) -> f64;

fn build(b: &mut Builder) {
    let distribution = b.text("distribution");
    let (fields, sample): (&[(&str, f64)], Sample) = match distribution {
        "normal" => (&[("mean", 0.0), ("sd", 1.0)], Stream::normal),
        "lognormal" => (&[("mean", 0.0), ("sd", 1.0)], Stream::lognormal),
        "uniform" => (&[("min", 0.0), ("max", 1.0)], Stream::uniform),
        "exponential" => (&[("mean", 1.0)], |stream, mean, _| stream.exponential(max(0.0, mean))),
        _ => (&[("mean", 1.0)], |stream, mean, _| stream.poisson(max(0.0, mean))),
    };
    let used: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
    for name in ["mean", "sd", "min", "max"] {
        if b.has(name) && !used.contains(&name) {
            b.refuse(name, format!("the {distribution} distribution takes only `{}`", used.join("` and `")));
        }
    }
    let shape: Vec<Value> = fields
        .iter()
        .map(|&(name, default)| if b.has(name) { b.field(name) } else { b.number(default) })
        .collect();
    let p = shape[0];
    let q = shape[shape.len() - 1];
    match (distribution, b.fixed(p), b.fixed(q)) {
        ("uniform", Some(low), Some(high)) if low > high => {
            b.refuse("min", format!("{low} is above max, {high}"));
        }
        ("exponential" | "poisson", Some(mean), _) if mean < 0.0 => {
            b.refuse("mean", format!("{mean} is below 0"));
        }
        _ => {}
    }

    let when = b.field("when");
    let first = b.is_first_step();
    let due = b.any(&[when, first]);
    let due = b.while_running(due);
    let held = b.state("held", 0.0);
    let stream = b.stream();
    let [out, drawn] = b.map_when([due, held.now, stream.now, p, q], move |[_, _, state, p, q]| {
        let mut stream = Stream::from_state(state);
        [sample(&mut stream, p, q), stream.state()]
    });
    b.update_unguarded(held, out);
    b.update_unguarded(stream, drawn);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, mean_and_variance};

    #[test]
    fn each_distribution_has_its_moments() {
        let rig = |name| Rig::new(declare()).text("distribution", name);
        for (rig, expected_mean, expected_variance) in [
            (rig("normal").set("mean", 5.0).set("sd", 2.0), 5.0, 4.0),
            (rig("uniform").set("min", 2.0).set("max", 8.0), 5.0, 3.0),
            (rig("exponential").set("mean", 2.0), 2.0, 4.0),
            (rig("lognormal").set("sd", 0.5), 0.125f64.exp(), 0.5f64.exp() - 0.25f64.exp()),
            (rig("poisson").set("mean", 16.0), 16.0, 16.0),
        ] {
            let (mean, variance) = mean_and_variance(&rig.run(20_000));
            assert!((mean / expected_mean - 1.0).abs() < 0.03, "{mean} for {expected_mean}");
            assert!((variance / expected_variance - 1.0).abs() < 0.08, "{variance} for {expected_variance}");
        }
    }

    #[test]
    fn draws_at_step_zero_and_on_demand() {
        let out = Rig::new(declare()).wire("when", &[0.0, 0.0, 1.0, 0.0]).run(4);
        assert!(out[0] != 0.0 && out[0] == out[1] && out[1] != out[2] && out[2] == out[3]);
    }

    #[test]
    fn refuses_a_field_that_would_do_nothing() {
        assert_eq!(Rig::new(declare()).set("max", 3.0).refused(), "max");
    }
}
