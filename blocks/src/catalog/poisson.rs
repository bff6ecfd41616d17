use crate::math::{flag, max};
use crate::random::Stream;
use crate::{BlockType, Builder, Family, Field};

pub fn declare() -> BlockType {
    BlockType::new("poisson", Family::Random, build)
        .other_names("chance, random events, spikes")
        .summary("Events at random moments, at a given mean rate.")
        .icon("0,5 100,5; 10,5 10,90; 55,5 55,90; 72,5 72,90")
        .equations(
            "out = the number of events in this step, with mean rate h\n\
             an event comes each time the integral of rate passes a draw from Exp(1)",
        )
        .field(
            Field::signal("rate", "The mean number of events a second. It may vary.")
                .unit("1/s")
                .within(0.0, 1e9)
                .default(1.0),
        )
        .pulse_output("out", "The number of events.")
}

/// Past this mean, one draw of the count is quicker than a draw for each gap.
const MOST_GAPS_A_STEP: f64 = 30.0;

fn build(b: &mut Builder) {
    let rate = b.field("rate");
    let first = b.is_first_step();
    let none = b.number(0.0);
    let gap = b.state("gap", 0.0);
    let stream = b.stream();
    let [due, left] = b.map_many([gap.now, rate, b.dt()], |[gap, rate, h]| {
        let left = gap - max(0.0, rate) * h;
        [flag(left <= 0.0), left]
    });
    let due = b.while_running(due);
    let [count, left, drawn] =
        b.map_when([due, none, left, stream.now, first], |[_, _, mut left, state, first]| {
            let mut stream = Stream::from_state(state);
            // The first gap is empty only because it has not been drawn yet: its end is no event.
            let mut count = 0.0 - first;
            if left < -MOST_GAPS_A_STEP {
                count += stream.poisson(-left);
                left = 0.0;
            }
            while left <= 0.0 {
                count += 1.0;
                left += stream.exponential(1.0);
            }
            [count, left, stream.state()]
        });
    b.update(gap, left);
    b.update_unguarded(stream, drawn);
    b.output("out", count);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::testing::{Rig, mean_and_variance};

    #[test]
    fn counts_have_the_mean_and_variance_of_the_rate() {
        for rate in [0.5, 20.0, 5000.0] {
            let (mean, variance) = mean_and_variance(&Rig::new(declare()).set("rate", rate).run(40_000));
            let expected = rate * 0.1;
            assert!((mean - expected).abs() < 4.0 * (expected / 40_000.0).sqrt(), "{mean} at {rate}");
            assert!((variance / expected - 1.0).abs() < 0.1, "{variance} at {rate}");
        }
    }

    #[test]
    fn no_rate_gives_no_event_and_loses_none_later() {
        let out = Rig::new(declare()).wire("rate", &[0.0, f64::NAN, 0.0, 1000.0]).run(4);
        assert_eq!(out[..3], [0.0; 3]);
        assert!((60.0..140.0).contains(&out[3]));
    }
}
