use crate::circuit::Start;
use crate::math::is_true;
use crate::moving::Span;
use crate::moving::ranks::{self, Ranks};
use crate::moving::totals::Statistic;
use crate::{BlockType, Builder, Family, Field, FieldKind, Value};

const MEDIAN: f64 = 50.0;

pub fn declare() -> BlockType {
    let statistics = FieldKind::Choice(&["mean", "sd", "min", "max", "sum", "median", "percentile"]);
    BlockType::new("window", Family::Memory, build)
        .other_names(
            "moving average, moving standard deviation, moving minimum, moving maximum, \
             median filter, mean",
        )
        .summary("A statistic of a signal's last few seconds.")
        .icon("0,30 15,60 30,35 50,75 65,40 85,65 100,50; 40,0 40,100 100,100 100,0 40,0")
        .equations(
            "out = the statistic of in over the last max(1, steps(time)) steps, with this one\n\
             only steps on which when > 0 count; with none, out = 0\n\
             sd divides by their number, and a percentile lies on the line between the nearest ranks\n\
             a NaN makes it NaN until that has left the window",
        )
        .field(Field::signal("in", "The signal."))
        .field(Field::seconds("time", "How far back it looks.").steady().example("1"))
        .field(Field::new("with", statistics, "Which statistic."))
        .field(Field::signal("when", "A step counts only if this is true in it.").default(1.0))
        .field(
            Field::signal("percent", "For `percentile`: how much lies below.")
                .within(0.0, 100.0)
                .default(MEDIAN),
        )
        .output("out", "The statistic.")
}

/// The states start with the output and the span. Gives the span before this step, and after it.
fn advance(states: &mut [f64], steps: f64) -> [Span; 2] {
    let before = Span { dropped: states[1] as u64, newest: states[2] as u64 };
    let after = before.advanced(steps as u64);
    states[1] = after.dropped as f64;
    states[2] = after.newest as f64;
    [before, after]
}

fn tape_length(b: &mut Builder, steps: Value, cells: u64) -> Value {
    b.map([steps], move |[steps]| steps * cells as f64)
}

fn build(b: &mut Builder) {
    let [u, time, when, percent] = b.fields(["in", "time", "when", "percent"]);
    let steps = b.whole_steps(time);
    let word = b.text("with");
    if word != "percentile" && b.fixed(percent) != Some(MEDIAN) {
        b.warn(
            "percent",
            "it does nothing for this statistic",
            "write `with = \"percentile\"`, or remove it",
        );
    }
    let percent = if word == "median" { b.number(MEDIAN) } else { percent };
    let statistic = match word {
        "mean" => Some(Statistic::Mean),
        "sd" => Some(Statistic::Sd),
        "min" => Some(Statistic::Min),
        "max" => Some(Statistic::Max),
        "sum" => Some(Statistic::Sum),
        _ => None,
    };
    // Each statistic lays its tape out in its own way, so an edit to another starts afresh.
    let mut state = |name| b.state_of(word, name, Start::Fixed(0.0));
    let results = if let Some(statistic) = statistic {
        let states = ["out", "dropped", "newest"].map(&mut state);
        let length = tape_length(b, steps, statistic.cells());
        b.tape(length, &states, &[u, when, steps], move |inputs, states, tape| {
            let &[u, when, steps] = inputs else { return };
            let [_, span] = advance(states, steps);
            states[0] = statistic.add(tape, span, is_true(when).then_some(u));
        })
    } else {
        let states = ["out", "dropped", "newest", "root", "nans"].map(&mut state);
        let length = tape_length(b, steps, ranks::CELLS);
        b.tape(length, &states, &[u, when, steps, percent], |inputs, states, tape| {
            let &[u, when, steps, percent] = inputs else { return };
            let [before, after] = advance(states, steps);
            let mut ranks = Ranks { tape, root: states[3] as u64, nans: states[4] as u64 };
            ranks.advance(before, after, is_true(when).then_some(u));
            states[0] = ranks.percentile(percent);
            states[3] = ranks.root as f64;
            states[4] = ranks.nans as f64;
        })
    };
    b.output("out", results[0]);
}

#[cfg(test)]
mod tests {
    use super::declare;
    use crate::random::Stream;
    use crate::testing::{Rig, assert_close};

    const WORDS: [&str; 6] = ["mean", "sd", "min", "max", "sum", "percentile"];

    fn by_definition(word: &str, mut values: Vec<f64>) -> f64 {
        values.sort_by(f64::total_cmp);
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let rank = 0.3 * (count - 1.0);
        match word {
            _ if values.is_empty() => 0.0,
            "mean" => mean,
            "sd" => (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt(),
            "min" => values[0],
            "max" => values[values.len() - 1],
            "sum" => mean * count,
            _ => values[rank as usize] * (1.0 - rank.fract()) + values[rank.ceil() as usize] * rank.fract(),
        }
    }

    #[test]
    fn each_statistic_is_that_of_the_steps_that_count() {
        let mut stream = Stream::new(1, 2, 3);
        // Rounded, so that some are equal.
        let signal: Vec<f64> = (0..300).map(|_| (stream.normal(0.0, 4.0)).round() / 4.0).collect();
        let when: Vec<f64> =
            (0..300).map(|k| f64::from(k % 100 < 70 && stream.uniform(0.0, 1.0) < 0.8)).collect();
        for word in WORDS {
            for length in [1, 2, 7, 64, 1000] {
                let rig = Rig::new(declare()).wire("in", &signal).wire("when", &when).text("with", word);
                let out = rig.set("time", length as f64 * 0.1).set("percent", 30.0).run(300);
                let expected = |end: usize| {
                    let counted = (end.saturating_sub(length)..end).filter(|&k| when[k] > 0.0);
                    by_definition(word, counted.map(|k| signal[k]).collect())
                };
                assert_close(&out, &Vec::from_iter((1..=300).map(expected)));
            }
        }
    }

    #[test]
    fn what_has_left_the_window_leaves_no_bit_behind() {
        for word in WORDS {
            let run = |odd: f64| {
                let mut signal: Vec<f64> = (0..40).map(|k| f64::from(k).sin()).collect();
                signal[9] = odd;
                Rig::new(declare()).wire("in", &signal).text("with", word).set("time", 0.6).run(40)
            };
            for odd in [1e300, f64::NEG_INFINITY, f64::NAN] {
                assert_eq!(run(odd)[15..], run(0.0)[15..], "{word} after {odd}");
            }
            assert!(run(f64::NAN)[9..15].iter().all(|out| out.is_nan()), "{word}");
        }
    }

    #[test]
    fn the_median_is_the_middle_value() {
        let rig = Rig::new(declare()).wire("in", &[1.0, 9.0, 2.0, 4.0]).text("with", "median");
        assert_eq!(rig.set("time", 0.3).set("percent", 90.0).run(4), [1.0, 5.0, 2.0, 4.0]);
    }

    #[test]
    fn a_small_spread_on_a_large_offset_is_kept() {
        let signal = [1e9 + 1.0, 1e9 - 1.0, 1e9 + 1.0, 1e9 - 1.0];
        let out = Rig::new(declare()).wire("in", &signal).text("with", "sd").set("time", 0.2).run(4);
        assert_close(&out, &[0.0, 1.0, 1.0, 1.0]);
    }

    #[test]
    fn a_shorter_time_acts_at_once_and_a_longer_one_fills_up() {
        for (word, percent) in [("min", 50.0), ("percentile", 0.0)] {
            let rig = Rig::new(declare()).wire("in", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).text("with", word);
            let out = rig.param("time", &[0.3, 0.3, 0.3, 0.1, 0.3]).set("percent", percent).run(7);
            assert_eq!(out, [1.0, 1.0, 1.0, 4.0, 4.0, 4.0, 5.0]);
        }
    }
}
