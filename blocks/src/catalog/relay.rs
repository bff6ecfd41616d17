use crate::math::pick;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("relay", Family::Logic, build)
        .other_names("hysteresis, schmitt trigger, thermostat")
        .summary("Turns on at one level and off at a lower one.")
        .icon("0,10 70,10 70,90; 100,90 30,90 30,10")
        .equations(
            "out = in >= on_at ? 1 : in <= off_at ? 0 : x\n\
             x' = out, from 0",
        )
        .field(Field::signal("in", "The signal."))
        .field(Field::signal("on_at", "Where it turns on.").default(1.0))
        .field(Field::signal("off_at", "Where it turns off.").default(0.0))
        .output("out", "1 or 0.")
}

fn build(b: &mut Builder) {
    let [u, on_at, off_at] = b.fields(["in", "on_at", "off_at"]);
    let was = b.state("on", 0.0);
    let out =
        b.map([u, on_at, off_at, was.now], |[u, on, off, was]| pick(u >= on, 1.0, pick(u <= off, 0.0, was)));
    b.update(was, out);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn keeps_its_state_between_the_levels() {
        assert_eq!(
            Rig::new(declare()).wire("in", &[0.5, 1.0, 0.5, 0.0, 0.5]).run(5),
            [0.0, 1.0, 1.0, 0.0, 0.0]
        );
    }
}
