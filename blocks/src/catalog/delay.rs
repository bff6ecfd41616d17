use crate::math::{flag, min};
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("delay", Family::Memory, build)
        .other_names("unit delay, memory, transport delay, variable time delay, previous, lag")
        .summary("Repeats a signal later.")
        .icon("5,0 5,90; 95,0 95,90; 20,45 75,45; 55,70 78,45 55,20")
        .equations(
            "n = max(1, steps(time)), where a time that is a signal is at most max_time\n\
             out = k >= n ? in of step k - n : initial\n\
             when a param makes time grow, the oldest value is held until the history has caught up",
        )
        .field(Field::signal("in", "The signal.").late())
        .field(Field::seconds("time", "How much later; at least one step.").default(0.0))
        .field(Field::signal("initial", "The output until then.").default(0.0))
        .field(
            Field::seconds("max_time", "The longest that a signal can make `time`.").default(10.0).steady(),
        )
        .output("out", "The delayed signal.")
}

fn build(b: &mut Builder) {
    let [u, time, initial, max_time] = b.fields(["in", "time", "initial", "max_time"]);
    let mut lag = b.whole_steps(time);
    let mut longest = lag;
    if !b.is_steady(time) {
        longest = b.whole_steps(max_time);
        lag = b.map([lag, longest], |[lag, longest]| min(lag, longest));
    }
    if b.fixed(lag) == Some(1.0) {
        let previous = b.state_from("previous", initial);
        b.update(previous, u);
        return b.output("out", previous.now);
    }
    // A member's tape may be longer than its own lag needs, for a neighbour's sake. It reads no further
    // back than `kept`, so that its output never depends on who sits beside it.
    let written = b.state("written", 0.0);
    let kept = b.state("kept", 0.0);
    let [read, filled, next_written, next_kept] =
        b.map_many([written.now, kept.now, lag, longest], |[written, kept, lag, longest]| {
            [written - min(lag, kept), flag(written >= lag), written + 1.0, min(kept, longest) + 1.0]
        });
    let length = b.map([longest], |[longest]| longest + 2.0);
    let old = b.delay_line(u, written.now, read, length);
    let out = b.choose(filled, old, initial);
    b.update(written, next_written);
    b.update(kept, next_kept);
    b.output("out", out);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::Rig;

    #[test]
    fn lags_by_whole_steps() {
        let rig = || Rig::new(declare()).wire("in", &[1.0, 2.0, 3.0, 4.0, 5.0]).set("initial", 9.0);
        assert_eq!(rig().run(3), [9.0, 1.0, 2.0]);
        assert_eq!(rig().set("time", 0.25).run(5), [9.0, 9.0, 9.0, 1.0, 2.0]);
    }

    #[test]
    fn a_longer_time_holds_the_oldest_value() {
        let rig = Rig::new(declare()).wire("in", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        let out = rig.param("time", &[0.1, 0.1, 0.1, 0.1, 0.4]).run(8);
        assert_eq!(out, [0.0, 1.0, 2.0, 3.0, 3.0, 3.0, 3.0, 4.0]);
    }

    #[test]
    fn a_time_that_is_a_signal_reaches_back_at_once_up_to_its_limit() {
        let rig = Rig::new(declare()).wire("in", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).set("max_time", 0.4);
        let out = rig.wire("time", &[0.1, 0.2, 0.1, 0.0, 0.4, 9.0, 0.2]).run(7);
        assert_eq!(out, [0.0, 0.0, 2.0, 3.0, 1.0, 2.0, 5.0]);
    }
}
