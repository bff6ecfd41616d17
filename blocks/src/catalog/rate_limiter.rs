use crate::math::clamp;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("rate_limiter", Family::Memory, build)
        .other_names("slew, speed limit")
        .summary("Follows a signal no faster than a given speed.")
        .icon("0,10 40,90 60,90 100,10")
        .equations(
            "out = x + clamp(in - x, -fall h, rise h)\n\
             x' = out, from initial",
        )
        .field(Field::signal("in", "The signal."))
        .field(Field::signal("rise", "The fastest way up.").unit("1/s").at_least(0.0).default(1.0))
        .field(Field::signal("fall", "The fastest way down.").unit("1/s").at_least(0.0).default(1.0))
        .field(Field::signal("initial", "Where it starts from.").default(0.0))
        .output("out", "The limited signal.")
}

fn build(b: &mut Builder) {
    let [u, rise, fall, initial] = b.fields(["in", "rise", "fall", "initial"]);
    let x = b.state_from("x", initial);
    let out =
        b.map([u, x.now, rise, fall, b.dt()], |[u, x, rise, fall, h]| x + clamp(u - x, -fall * h, rise * h));
    b.update(x, out);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, assert_close};

    #[test]
    fn rises_and_falls_at_its_own_speeds() {
        let rig = Rig::new(declare()).wire("in", &[9.0, 9.0, -9.0, -0.25]).set("fall", 4.0);
        assert_close(&rig.run(4), &[0.1, 0.2, -0.2, -0.25]);
    }
}
