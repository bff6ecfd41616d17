use crate::math::sin;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("sine", Family::Source, build)
        .other_names("sine wave, sinusoid, cosine")
        .summary("A sine wave.")
        .icon("0,50 12,82 25,95 38,82 62,18 75,5 88,18 100,50")
        .equations("out = offset + amplitude sin(2 pi frequency k h + phase)")
        .field(Field::signal("frequency", "Cycles a second.").unit("Hz").default(1.0))
        .field(Field::signal("amplitude", "From the middle to a peak.").default(1.0))
        .field(Field::signal("phase", "The angle at time 0.").unit("rad").default(0.0))
        .field(Field::signal("offset", "The middle.").default(0.0))
        .output("out", "The wave.")
}

fn build(b: &mut Builder) {
    let [frequency, amplitude, phase, offset] = b.fields(["frequency", "amplitude", "phase", "offset"]);
    if !b.is_steady(frequency) {
        let cause = "it is a signal, so the wave jumps and runs at another frequency whenever this changes";
        b.warn("frequency", cause, "use an `oscillator`, which adds up its phase");
    }
    let wave =
        b.map([b.time(), frequency, phase], |[t, f, phase]| sin(std::f64::consts::TAU * f * t + phase));
    let out = b.map([wave, amplitude, offset], |[wave, amplitude, offset]| offset + amplitude * wave);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn peaks_at_a_quarter_cycle() {
        let rig = Rig::new(declare()).step_size(0.25).set("amplitude", 2.0).set("offset", 1.0);
        assert_close(&rig.run(4), &[1.0, 3.0, 1.0, -1.0]);
    }
}
