use crate::math::{flag, is_true, pick};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("refractory", Family::Event, build)
        .other_names("cooldown, dead time, debounce")
        .summary("Lets a pulse through, then blocks others for a while.")
        .icon("10,0 10,100; 10,35 95,35 95,0; 40,55 70,90; 70,55 40,90")
        .equations(
            "out = in > 0 and x == 0\n\
             active = out or x > 0\n\
             x' = out ? max(1, steps(period)) - 1 : max(0, x - 1), from 0",
        )
        .field(Field::signal("in", "The pulses."))
        .field(Field::seconds("period", "From one pass to the earliest next.").default(1.0))
        .pulse_output("out", "The pulses that pass.")
        .output("active", "1 from a pass until the next can come.")
}

fn build(b: &mut Builder) {
    let [u, period] = b.fields(["in", "period"]);
    let period = b.whole_steps(period);
    let blocked = b.state("blocked", 0.0);
    let [out, active, next] = b.map_many([u, period, blocked.now], |[u, period, blocked]| {
        let waiting = is_true(blocked);
        let out = pick(waiting, 0.0, flag(is_true(u)));
        [out, pick(waiting, 1.0, out), pick(waiting, blocked - 1.0, pick(is_true(u), period - 1.0, 0.0))]
    });
    b.update(blocked, next);
    b.output("out", out);
    b.output("active", active);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn passes_again_exactly_one_period_later() {
        let outputs =
            Rig::new(declare()).wire("in", &[1.0, 1.0, 1.0, 1.0, 0.0]).set("period", 0.3).run_all(7);
        assert_eq!(outputs[0], [1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
        assert_eq!(outputs[1], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0]);
    }
}
