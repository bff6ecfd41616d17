use crate::math::{clamp, pick, steps};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("pulse", Family::Source, build)
        .other_names("pulse generator, square wave, repeating sequence")
        .summary("A regular train of pulses, or a square wave.")
        .icon("0,10 15,10 15,90 40,90 40,10 70,10 70,90 95,90 95,10")
        .equations(
            "cycle j starts at steps(delay + j period), for j = 0, 1, ...\n\
             out = amplitude for max(1, steps(width)) steps from each start, else 0",
        )
        .field(
            Field::seconds("period", "From one start to the next; `inf` gives a single pulse.").default(1.0),
        )
        .field(Field::seconds("width", "How long each lasts; at least one step.").default(0.0))
        .field(Field::signal("delay", "When the first starts.").unit("s").default(0.0))
        .field(Field::signal("amplitude", "The height.").default(1.0))
        .output("out", "The train.")
}

fn build(b: &mut Builder) {
    let [period, width, delay, amplitude] = b.fields(["period", "width", "delay", "amplitude"]);
    // Any period up to a step starts a cycle on every step; a finite one keeps `0 * period` a number.
    let period = b.map([period, b.dt()], |[period, h]| clamp(period, h, f64::MAX));
    let length = b.whole_steps(width);
    let out = b.map(
        [b.step(), b.dt(), period, delay, length, amplitude],
        |[k, h, period, delay, length, amplitude]| {
            let cycle = (((k + 1e-6) * h - delay) / period).floor();
            pick((cycle >= 0.0) & (k < steps(delay + cycle * period, h) + length), amplitude, 0.0)
        },
    );
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn a_period_off_the_grid_does_not_drift() {
        let train = Rig::new(declare()).set("period", 0.25).run(10_000);
        assert_eq!(train[..6], [1.0, 0.0, 0.0, 1.0, 0.0, 1.0]);
        assert_eq!(train.iter().sum::<f64>(), 4000.0);
    }

    #[test]
    fn an_endless_period_gives_one_pulse() {
        let rig = Rig::new(declare()).set("period", f64::INFINITY).set("delay", 0.1).set("width", 0.2);
        assert_eq!(rig.run(5), [0.0, 1.0, 1.0, 0.0, 0.0]);
    }
}
