//! The blocks that make a signal from the time or by chance.

use super::{Outcome, Part};
use crate::draft::Draft;
use crate::matlab::{Matrix, functions};
use crate::signal::Shape;
use crate::term::Term;

pub fn constant(part: &mut Part) -> Outcome {
    let mut value = part.setting("Value", "1")?;
    part.timing.is_steady = true;
    let data_type = part.text("OutDataTypeStr", "");
    if data_type == "boolean" || functions::integer_range(data_type).is_some() {
        value = value.map(|element| functions::of_one(data_type, element).unwrap_or(element.clone()));
    }
    let shape = Shape {
        is_row: value.rows == 1 && value.len() > 1 && part.text("VectorParams1D", "on") == "off",
        class: value.class,
        first: value.scalar().ok().and_then(Term::constant),
        ..part.shape()
    };
    part.give_as(Draft::new("constant").set("value", &value), shape)
}

pub fn clock(part: &mut Part) -> Outcome {
    if part.block.kind == "DigitalClock" {
        part.sample("SampleTime", "1")?;
    }
    part.timing.is_continuous = true;
    part.give(Draft::new("clock"))
}

pub fn step(part: &mut Part) -> Outcome {
    let at = part.setting("Time", "1")?;
    let before = part.setting("Before", "0")?;
    let after = part.setting("After", "1")?;
    part.note_moments(&at);
    part.timing.is_continuous = true;
    part.give(Draft::new("step").set("at", &at).set_unless("before", &before, 0.0).set("after", &after))
}

pub fn ramp(part: &mut Part) -> Outcome {
    let slope = part.operand("slope", "1")?;
    let start = part.operand("start", "0")?;
    let initial = part.operand("X0|InitialOutput", "0")?;
    let time = part.clock();
    part.give_formula(&(initial + slope * Term::call("max", &[&(time - start), &0.0.into()])))
}

fn turn() -> Term {
    Term::from(2.0) * Term::pi()
}

fn has_own_time(part: &Part) -> bool {
    part.text("TimeSource", "") == "Use external signal"
}

fn time(part: &mut Part) -> Term {
    if has_own_time(part) { part.input(0) } else { part.clock() }
}

fn give_sine(part: &mut Part, [amplitude, hertz, phase, offset]: [Matrix; 4]) -> Outcome {
    if has_own_time(part) {
        let angle = turn() * part.whole("frequency", &hertz) * part.input(0) + part.whole("phase", &phase);
        let wave = part.whole("amplitude", &amplitude) * angle.apply("sin") + part.whole("offset", &offset);
        return part.give_formula(&wave);
    }
    part.note_cycles(&hertz.map(|hertz| Term::from(1.0) / hertz));
    part.timing.is_continuous = true;
    let sine = Draft::new("sine").set("frequency", &hertz).set_unless("amplitude", &amplitude, 1.0);
    part.give(sine.set_unless("phase", &phase, 0.0).set_unless("offset", &offset, 0.0))
}

pub fn sine(part: &mut Part) -> Outcome {
    let amplitude = part.setting("Amplitude", "1")?;
    let bias = part.setting("Bias", "0")?;
    if part.text("SineType", "") == "Sample based" {
        part.sample("SampleTime", "-1")?;
        let samples = part.setting("Samples", "10")?;
        let hertz = samples.map(|samples| Term::from(1.0) / (samples * Term::dt()));
        let phase =
            part.setting("Offset", "0")?.zip(&samples, |offset, samples| turn() * offset / samples)?;
        return give_sine(part, [amplitude, hertz, phase, bias]);
    }
    let hertz = part.setting("Frequency", "1")?.map(|speed| speed / turn());
    let phase = part.setting("Phase", "0")?;
    give_sine(part, [amplitude, hertz, phase, bias])
}

pub fn chirp(part: &mut Part) -> Outcome {
    let first = part.operand("f1", "0.1")?;
    let last = part.operand("f2", "1")?;
    let target = part.operand("T", "100")?;
    part.note_cycles(&Matrix::row(vec![Term::from(1.0) / &first, Term::from(1.0) / &last]));
    let time = part.clock();
    let hertz = &first + (last - &first) * &time / (target * 2.0);
    part.give_formula(&(turn() * hertz * time).apply("sin"))
}

pub fn pulse(part: &mut Part) -> Outcome {
    part.expect("TimeSource", "Use simulation time")?;
    let mut amplitude = part.setting("amplitude|Amplitude", "1")?;
    let mut period = part.setting("period|Period", "2")?;
    let mut width = part.setting("duty|PulseWidth", "1")?;
    let mut delay = part.setting("start|PhaseDelay", "0")?;
    // Our pulse lasts at least one step.
    amplitude = amplitude.zip(&width, |amplitude, width| width.compare(">", 0.0).choose(amplitude, 0.0))?;
    if part.block.kind == "Pulse Generator" || part.text("PulseType", "") == "Time based" {
        width = period.zip(&width, |period, percent| period * percent / 100.0)?;
        part.timing.is_continuous = true;
        part.timing.is_settled = true;
        part.note_cycles(&period);
    } else {
        part.sample("SampleTime", "1")?;
        [period, width, delay] =
            [period, width, delay].map(|samples| samples.map(|count| count * Term::dt()));
    }
    for times in [&period, &width, &delay] {
        part.note_moments(times);
    }
    let pulse = Draft::new("pulse").set("period", &period).set("width", &width);
    part.give(pulse.set_unless("delay", &delay, 0.0).set_unless("amplitude", &amplitude, 1.0))
}

/// The square wave starts low, and the sawtooth falls.
pub fn generator(part: &mut Part) -> Outcome {
    let amplitude = part.setting("Amplitude", "1")?;
    let mut hertz = part.setting("Frequency", "1")?;
    if part.text("Units", "Hertz") != "Hertz" {
        hertz = hertz.map(|speed| speed / turn());
    }
    let form = part.text("WaveForm", "sine");
    if form == "sine" {
        return give_sine(part, [amplitude, hertz, Term::from(0.0).into(), Term::from(0.0).into()]);
    }
    part.note_cycles(&hertz.map(|hertz| Term::from(1.0) / hertz));
    let amplitude = part.whole("amplitude", &amplitude);
    if form == "random" {
        part.remark(OTHER_DRAWS);
        part.timing.counts_steps = true;
        let draw = Draft::new("random").word("distribution", "uniform");
        return part.give(draw.set("min", &-&amplitude).set("max", &amplitude));
    }
    let cycles = part.whole("frequency", &hertz) * time(part);
    match form {
        "square" => {
            let is_high = Term::call("mod", &[&(cycles + 0.5), &1.0.into()]).compare("<", 0.5);
            part.give_formula(&is_high.choose(&amplitude, -&amplitude))
        }
        "sawtooth" => {
            let share = Term::call("mod", &[&cycles, &1.0.into()]);
            part.give_formula(&(amplitude * (Term::from(1.0) - share * 2.0)))
        }
        _ => part.refuse("WaveForm"),
    }
}

/// The number of the step, from 0, which starts again at `count`.
pub fn count_steps(part: &mut Part, count: &Term) -> Term {
    let counter = part.reserve("count");
    part.define(&counter, Draft::new("delay").set("in", &Term::call("mod", &[&(&counter + 1.0), count])));
    counter
}

pub fn counter(part: &mut Part) -> Outcome {
    part.sample("tsamp", "-1")?;
    let count = if part.block.kind == "Counter Limited" {
        part.operand("uplimit", "7")? + 1.0
    } else {
        Term::from(2.0).power(part.operand("NumBits", "16")?)
    };
    let counter = count_steps(part, &count);
    part.give_formula(&counter)
}

const OTHER_DRAWS: &str = "the random numbers have Simulink's distribution, but are other numbers";

pub fn random(part: &mut Part) -> Outcome {
    part.remark(OTHER_DRAWS);
    // A seed such as `randi(100)` cannot be read, and only its length counts.
    _ = part.setting("seed|Seed", "0");
    let draw = Draft::new("random");
    let draw = if part.block.kind == "UniformRandomNumber" {
        part.sample("SampleTime", "-1")?;
        let least = part.setting("Minimum", "-1")?;
        let most = part.setting("Maximum", "1")?;
        draw.word("distribution", "uniform").set("min", &least).set("max", &part.widened(&most))
    } else if part.block.kind == "RandomNumber" {
        part.sample("SampleTime", "-1")?;
        let mean = part.setting("Mean", "0")?;
        let sd = part.setting("Variance", "1")?.map(|variance| variance.apply("sqrt"));
        draw.set_unless("mean", &mean, 0.0).set("sd", &part.widened(&sd))
    } else {
        part.sample("Ts", "0.1")?;
        let sd = part.setting("Cov", "0.1")?.map(|power| (power / Term::dt()).apply("sqrt"));
        draw.set("sd", &part.widened(&sd))
    };
    part.give(draw)
}
