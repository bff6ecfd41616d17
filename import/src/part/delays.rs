//! The blocks that remember their input.

use super::integrators::external_reset;
use super::{Outcome, Part, routing};
use crate::draft::Draft;
use crate::matlab::Matrix;
use crate::signal::{Rate, Shape};
use crate::term::Term;

fn give_delayed(part: &mut Part, delay: Draft, initial: &Matrix) -> Outcome {
    let delay = delay.set_unless("initial", &part.widened(initial), 0.0);
    part.give_as(delay, Shape { first: initial.scalar().ok().and_then(Term::constant), ..part.shape_like(0) })
}

pub fn delay(part: &mut Part) -> Outcome {
    let is_unit = part.block.kind == "UnitDelay";
    part.sample("samptime|SampleTime", if is_unit { "1" } else { "-1" })?;
    part.expect("DelayLengthSource", "Dialog")?;
    part.expect("InitialConditionSource", "Dialog")?;
    part.expect("ShowEnablePort", "off")?;
    let length =
        if is_unit { 1.0.into() } else { part.matrix("NumDelays|DelayLength", "2")?.scalar()?.clone() };
    if length.value == Some(0.0) {
        part.freeze("DelayLength", &length.into())?;
        return routing::pass(part);
    }
    if length.constant().is_none() {
        part.remark("it delays by at least one sample, even if a param makes its length 0");
    }
    let input_width = part.width;
    let initial = part.setting("vinit|X0|InitialCondition", "0")?;
    if !length.is(1.0) && initial.len() > 1 && initial.len() != input_width {
        return Err("an initial value for each step of a delay has no counterpart".to_owned());
    }
    let mut delay = Draft::new("delay").set("in", &part.input(0));
    if !length.is(1.0) {
        delay = delay.set("time", &(&length * Term::dt()));
    }
    let Some(reset) = external_reset(part, 1)? else { return give_delayed(part, delay, &initial) };
    // After a reset, the line is full of the initial value again.
    let age = part.reserve("age");
    let since = part.add_formula("since_reset", &reset.fires.choose(0.0, &age));
    part.define(&age, Draft::new("delay").set("in", &(&since + 1.0)));
    let delayed = part.add("delayed", delay);
    let initial = part.whole("initial", &initial);
    part.give_formula(&since.compare("<", length).choose(initial, delayed))
}

pub fn memory(part: &mut Part) -> Outcome {
    part.timing.counts_steps = true;
    part.timing.is_continuous = !part.block.is_on("InheritSampleTime");
    let initial = part.setting("X0|InitialCondition", "0")?;
    let delay = Draft::new("delay").set("in", &part.input(0));
    give_delayed(part, delay, &initial)
}

pub fn hold(part: &mut Part) -> Outcome {
    if part.block.kind == "ZeroOrderHold" {
        part.timing.sample_time = part.sample_time("SampleTime", "1")?;
    } else {
        part.expect("OutPortSampleTimeOpt", "Specify").or(part.expect("OutPortSampleTimeOpt", "Inherit"))?;
        part.timing.sample_time = part.sample_time("OutPortSampleTime", "-1")?;
        let is_slower = match (part.inherited_rate(), part.timing.sample_time) {
            (Rate::Every(from), Some(to)) => from <= to,
            _ => false,
        };
        if !is_slower {
            part.remark("it hands its signal on at once, where Simulink may wait for one sample");
        }
    }
    part.timing.is_settled = true;
    routing::pass(part)
}

pub fn transport(part: &mut Part) -> Outcome {
    let mut delay = Draft::new("delay").set("in", &part.input(0));
    if part.block.kind == "TransportDelay" {
        let time = part.setting("DelayTime", "1")?;
        if time.scalar().is_ok_and(|time| time.value == Some(0.0)) {
            part.freeze("DelayTime", &time)?;
            return routing::pass(part);
        }
        part.note_moments(&time);
        delay = delay.set("time", &time);
    } else {
        part.expect("VariableDelayType", "Variable time delay")?;
        delay = delay.set("time", &part.input(1)).set("max_time", &part.setting("MaximumDelay", "1")?);
    }
    part.remark("the delay is a whole number of steps, at least one, and is held within each");
    part.timing.is_continuous = true;
    let initial = part.setting("InitialInput|InitialOutput", "0")?;
    give_delayed(part, delay, &initial)
}

pub fn derivative(part: &mut Part) -> Outcome {
    part.measure_time()?;
    part.remark(
        "it is the difference over one step, so a jump gives a spike whose height depends on the step",
    );
    part.timing.is_continuous = true;
    let u = part.input(0);
    part.give(Draft::new("derivative").set("in", &u))
}

pub fn difference(part: &mut Part) -> Outcome {
    part.timing.counts_steps = true;
    let mut scaled = part.input(0);
    if part.block.kind == "Discrete Derivative" {
        part.measure_time()?;
        scaled = part.operand("gainval", "1")? * scaled / Term::dt();
    }
    let initial = part.setting("ICPrevScaledInput|ICPrevInput", "0")?;
    let before = part.previous("before", &scaled, &initial);
    part.give_formula(&(scaled - before))
}

pub fn first_order(part: &mut Part) -> Outcome {
    part.timing.counts_steps = true;
    let pole = part.operand("PoleZ", "0.95")?;
    let initial = part.setting("ICPrevOutput", "0")?;
    let smoothed = part.reserve("smoothed");
    let before = part.previous("before", &smoothed, &initial);
    let next = (Term::from(1.0) - &pole) * part.input(0) + pole * before;
    part.define(&smoothed, Draft::formula(&next));
    part.give_formula(&smoothed)
}

pub fn detect(part: &mut Part) -> Outcome {
    part.timing.counts_steps = true;
    let u = part.input(0);
    let (watched, symbol) = match part.block.kind.as_str() {
        "Detect Change" => (u, "!="),
        "Detect Increase" => (u, ">"),
        "Detect Decrease" => (u, "<"),
        "Detect Rise Positive" => (u.compare(">", 0.0), ">"),
        "Detect Rise Nonnegative" => (u.compare(">=", 0.0), ">"),
        "Detect Fall Negative" => (u.compare("<", 0.0), ">"),
        "Detect Fall Nonpositive" => (u.compare("<=", 0.0), ">"),
        kind => return Err(format!("`{kind}` has no counterpart")),
    };
    let initial = part.setting("vinit", "0")?;
    let before = part.previous("before", &watched, &initial);
    part.give_formula(&watched.compare(symbol, before))
}

/// A continuous one starts where its input does.
pub fn rate_limiter(part: &mut Part) -> Outcome {
    part.measure_time()?;
    let u = part.input(0);
    let inherits = part.text("SampleTimeMode", "continuous") == "inherited";
    let is_discrete = inherits && part.inherited_rate() != Rate::Continuous;
    let initial = if is_discrete { part.setting("InitialCondition", "0")? } else { u.clone().into() };
    part.timing.counts_steps = is_discrete && part.inherited_rate() != Rate::Open;
    part.timing.takes_rate = is_discrete;
    part.timing.is_continuous = !is_discrete;
    let limiter =
        Draft::new("rate_limiter").set("in", &u).set("rise", &part.setting("RisingSlewLimit", "1")?);
    let fall = part.setting("FallingSlewLimit", "-1")?.map(|limit| -limit);
    part.give(limiter.set("fall", &fall).set_unless("initial", &initial, 0.0))
}

pub fn backlash(part: &mut Part) -> Outcome {
    let u = part.input(0);
    let half = part.operand("BacklashWidth", "1")? / 2.0;
    let initial = part.setting("InitialOutput", "0")?;
    let engaged = part.reserve("engaged");
    let before = part.previous("before", &engaged, &initial);
    part.define(&engaged, Draft::formula(&before.clamp(&(&u - &half), &(&u + &half))));
    part.give_formula(&engaged)
}

pub fn initial_condition(part: &mut Part) -> Outcome {
    let value = part.operand("Value", "1")?;
    // Within the solver's first step, the input counts already.
    let time = part.add("clock", Draft::new("clock"));
    let result = time.compare(">", 0.0).choose(part.input(0), &value);
    part.give_as(Draft::formula(&result), Shape { first: value.value, ..part.shape() })
}
