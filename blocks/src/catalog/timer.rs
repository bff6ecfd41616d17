use crate::math::{flag, is_true, pick};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("timer", Family::Event, build)
        .other_names("monostable, timeout, one-shot, stopwatch")
        .summary("A pulse some time after it is started.")
        .icon("15,100 85,100 15,0 85,0 15,100")
        .equations(
            "out = x == 1\n\
             running = x > 0\n\
             x' = start > 0 ? max(1, steps(duration)) : max(0, x - 1), from 0",
        )
        .field(Field::signal("start", "Starts it, or starts it again.").late())
        .field(Field::seconds("duration", "How long it runs; read at the start.").default(1.0).late())
        .pulse_output("out", "A pulse when the time is up.")
        .output("running", "1 from the step after the start, up to and with the pulse.")
}

fn build(b: &mut Builder) {
    let [start, duration] = b.fields(["start", "duration"]);
    let duration = b.whole_steps(duration);
    let left = b.state("left", 0.0);
    let [out, running] = b.map_many([left.now], |[left]| [flag(left == 1.0), flag(is_true(left))]);
    let next = b.map([start, duration, left.now], |[start, duration, left]| {
        pick(is_true(start), duration, pick(is_true(left), left - 1.0, 0.0))
    });
    b.update(left, next);
    b.output("out", out);
    b.output("running", running);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn a_new_start_begins_again() {
        let outputs =
            Rig::new(declare()).wire("start", &[1.0, 0.0, 1.0, 0.0]).set("duration", 0.3).run_all(7);
        assert_eq!(outputs[0], [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        assert_eq!(outputs[1], [0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0]);
    }
}
