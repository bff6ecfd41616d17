use crate::math::{pick, sin};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("oscillator", Family::Source, build)
        .other_names("chirp, signal generator, sawtooth")
        .summary("A sine wave that stays smooth while its frequency changes.")
        .icon("0,50 18,95 36,50 50,5 62,50 71,95 80,50 87,5 94,50 100,95")
        .equations(
            "out = offset + amplitude sin(2 pi x + phase)\n\
             x' = x + h frequency, from 0",
        )
        .field(Field::signal("frequency", "Cycles a second. It may vary.").unit("Hz").default(1.0).late())
        .field(Field::signal("amplitude", "From the middle to a peak.").default(1.0))
        .field(Field::signal("phase", "The angle at the start.").unit("rad").default(0.0))
        .field(Field::signal("offset", "The middle.").default(0.0))
        .output("out", "The wave.")
}

fn build(b: &mut Builder) {
    let [frequency, amplitude, phase, offset] = b.fields(["frequency", "amplitude", "phase", "offset"]);
    let cycles = b.state("cycles", 0.0);
    let next = b.integrate(cycles.now, frequency);
    // Whole cycles would only cost digits. A frequency that is no number lets the wave wait.
    let next = b.map([next, cycles.now], |[next, now]| pick(next.is_finite(), next - next.floor(), now));
    b.update(cycles, next);
    let wave = b.map([cycles.now, phase], |[cycles, phase]| sin(std::f64::consts::TAU * cycles + phase));
    let out = b.map([wave, amplitude, offset], |[wave, amplitude, offset]| offset + amplitude * wave);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn goes_on_from_where_it_is_when_the_frequency_changes() {
        let rig = Rig::new(declare()).step_size(0.25).wire("frequency", &[1.0, 0.0, f64::NAN, 2.0, -1.0]);
        assert_close(&rig.set("amplitude", 2.0).run(6), &[0.0, 2.0, 2.0, 2.0, -2.0, 0.0]);
    }
}
