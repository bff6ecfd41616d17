//! Integrators, whose resets act in the step in which they come.

use super::triggers::{Trigger, trigger};
use super::{Outcome, Part};
use crate::draft::Draft;
use crate::matlab::Matrix;
use crate::model::Port;
use crate::term::Term;

pub struct Integral {
    /// The name of its state, which is the value before any reset.
    pub state: Term,
    pub initial: Matrix,
    pub limits: [Term; 2],
    /// With the value that it is reset to.
    pub reset: Option<(Trigger, Term)>,
}

impl Integral {
    pub fn new(part: &mut Part, name: &str, initial: Matrix) -> Self {
        let limits = [f64::NEG_INFINITY.into(), f64::INFINITY.into()];
        Self { state: part.reserve(name), initial, limits, reset: None }
    }

    pub fn limit(&mut self, part: &mut Part, [switch, low, high]: [&str; 3]) -> Outcome {
        if part.block.is_on(switch) {
            self.limits = [part.operand(low, "-inf")?, part.operand(high, "inf")?];
        }
        Ok(())
    }

    pub fn reset_by(&mut self, part: &mut Part, trigger: Option<Trigger>) {
        self.reset = trigger.map(|trigger| (trigger, part.whole("initial", &self.initial)));
    }

    fn integrator(&self, part: &Part, rate: &Term) -> Draft {
        let draft =
            Draft::new("integrator").set("in", rate).set_unless("initial", &part.widened(&self.initial), 0.0);
        draft.set_unless("min", &self.limits[0], f64::NEG_INFINITY).set_unless(
            "max",
            &self.limits[1],
            f64::INFINITY,
        )
    }

    /// Gives the integral of `rate`. A reset is a jump, which the output has at once and the state a step
    /// later.
    pub fn continuous(&self, part: &mut Part, rate: &Term) -> Term {
        part.timing.integrates = true;
        part.timing.is_continuous = true;
        let Some((trigger, to)) = &self.reset else {
            part.define(&self.state, self.integrator(part, rate));
            return self.state.clone();
        };
        let jump = trigger.fires.choose(to.clamp(&self.limits[0], &self.limits[1]) - &self.state, 0.0);
        // Held, so that it stays the same through the solver's stages.
        let jump = part.add("jump", Draft::new("hold").set("in", &jump).set("when", &1.0));
        part.define(&self.state, self.integrator(part, &trigger.holds.choose(0.0, rate)).set("kick", &jump));
        part.add_formula("integral", &(&self.state + jump))
    }

    /// The state of a sum over samples, after any reset.
    pub fn now(&self) -> Term {
        self.reset.as_ref().map_or(self.state.clone(), |(trigger, to)| trigger.fires.choose(to, &self.state))
    }

    /// Has a sum over samples take a value in the next one.
    pub fn advance(&self, part: &mut Part, next: &Term) {
        let next = next.clamp(&self.limits[0], &self.limits[1]);
        let delay =
            Draft::new("delay").set("in", &next).set_unless("initial", &part.widened(&self.initial), 0.0);
        part.define(&self.state, delay);
    }
}

/// How much of a sample counts at once, by the method that an option names.
pub fn share_at_once(part: &Part, key: &str) -> Outcome<f64> {
    match part.text(key, "Forward Euler") {
        method if method.ends_with("Forward Euler") => Ok(0.0),
        method if method.ends_with("Trapezoidal") => Ok(0.5),
        method if method.ends_with("Backward Euler") => Ok(1.0),
        _ => part.refuse(key),
    }
}

pub fn external_reset(part: &mut Part, input: usize) -> Outcome<Option<Trigger>> {
    let kind = part.text("ExternalReset", "none");
    if kind.eq_ignore_ascii_case("none") { Ok(None) } else { trigger(part, kind, input).map(Some) }
}

/// An integral that starts from a setting, or from the input that is next.
fn starting(
    part: &mut Part,
    name: &str,
    [source, key]: [&str; 2],
    input: &mut usize,
) -> Outcome<(Integral, Term)> {
    if part.text(source, "internal") == "internal" {
        let initial = part.setting(key, "0")?;
        let value = if part.text("ExternalReset", "none") == "none" {
            0.0.into()
        } else {
            part.whole("initial", &initial)
        };
        return Ok((Integral::new(part, name, initial), value));
    }
    let signal = part.signal(*input);
    *input += 1;
    // A known start keeps the state from waiting for an input that may be made from it.
    let initial = signal.shape.first.map_or_else(|| signal.matrix(), |first| Term::from(first).into());
    Ok((Integral::new(part, name, initial), signal.term()))
}

pub fn integrator(part: &mut Part) -> Outcome {
    part.expect("WrapState", "off")?;
    let trigger = external_reset(part, 1)?;
    let mut input = 1 + usize::from(trigger.is_some());
    let (mut integral, start) =
        starting(part, "state", ["InitialConditionSource", "InitialCondition"], &mut input)?;
    integral.limit(part, ["LimitOutput", "LowerSaturationLimit", "UpperSaturationLimit"])?;
    integral.reset = trigger.map(|trigger| (trigger, start));
    let u = part.input(0);
    let out = if part.block.kind == "Integrator" {
        integral.continuous(part, &u)
    } else {
        discrete(part, &integral, &u)?
    };
    part.output(Port::Data(0), "out", &out, part.shape());
    if part.block.is_on("ShowSaturationPort") {
        let side = out.compare(">=", &integral.limits[1]) - out.compare("<=", &integral.limits[0]);
        let side = part.add_formula("saturation", &side);
        part.output(Port::Data(1), "saturation", &side, part.shape());
    }
    if part.block.is_on("ShowStatePort") {
        part.output(Port::State, "state", &integral.state, part.shape());
    }
    Ok(())
}

fn discrete(part: &mut Part, integral: &Integral, u: &Term) -> Outcome<Term> {
    part.sample("SampleTime", "1")?;
    let share = share_at_once(part, "IntegratorMethod")?;
    let rate = part.operand("gainval", "1")? * u;
    let accumulates = part.text("IntegratorMethod", "").starts_with("Accumulation");
    if !accumulates {
        part.measure_time()?;
    }
    if share == 0.0 && integral.reset.is_none() && !accumulates {
        part.define(&integral.state, integral.integrator(part, &rate));
        return Ok(integral.state.clone());
    }
    let sample = if accumulates { rate } else { rate * Term::dt() };
    let mut at_once = Term::dot([(&share.into(), &sample)]);
    let setting = part.text("InitialConditionMode|InitialConditionSetting", "Output");
    if share > 0.0 && ["Output", "State and output", "Compatibility"].contains(&setting) {
        let is_reset = integral.reset.as_ref().map_or(0.0.into(), |(trigger, _)| trigger.fires.clone());
        at_once = part.first_step().or(&is_reset).choose(0.0, at_once);
    }
    let out = part
        .add_formula("integral", &(integral.now() + at_once).clamp(&integral.limits[0], &integral.limits[1]));
    integral.advance(part, &(&out + Term::dot([(&(1.0 - share).into(), &sample)])));
    Ok(out)
}

pub fn second_order(part: &mut Part) -> Outcome {
    part.expect("WrapX", "off")?;
    let has_wired_start = ["ICSourceX", "ICSourceDXDT"].iter().any(|key| part.text(key, "") == "external");
    if has_wired_start || part.block.is_on("LimitX") {
        part.expect("ExternalReset", "none")?;
    }
    let trigger = external_reset(part, 1)?;
    let mut input = 1;
    let (mut place, first_place) = starting(part, "place", ["ICSourceX", "ICX"], &mut input)?;
    let (mut speed, mut first_speed) = starting(part, "speed", ["ICSourceDXDT", "ICDXDT"], &mut input)?;
    place.limit(part, ["LimitX", "LowerLimitX", "UpperLimitX"])?;
    speed.limit(part, ["LimitDXDT", "LowerLimitDXDT", "UpperLimitDXDT"])?;
    if part.block.is_on("LimitX") {
        let [low, high] = &place.limits;
        let hits_low = place.state.compare("<=", low).and(&speed.state.compare("<", 0.0));
        let hits_high = place.state.compare(">=", high).and(&speed.state.compare(">", 0.0));
        if !part.block.is_on("ReinitDXDTwhenXreachesSaturation") {
            first_speed = 0.0.into();
        } else if part.text("ICSourceDXDT", "internal") == "internal" {
            first_speed = part.whole("initial", &speed.initial);
        }
        speed.reset = Some((Trigger { fires: hits_low.or(&hits_high), holds: 0.0.into() }, first_speed));
    } else if let Some(trigger) = trigger {
        place.reset = Some((trigger.clone(), first_place));
        speed.reset = Some((trigger, first_speed));
    }
    let u = part.input(0);
    let dx = speed.continuous(part, &u);
    let x = place.continuous(part, &dx);
    let outputs = match part.text("ShowOutput", "both") {
        "x" => vec![("x", x)],
        "dxdt" => vec![("dx", dx)],
        _ => vec![("x", x), ("dx", dx)],
    };
    for (index, (name, signal)) in outputs.into_iter().enumerate() {
        part.output(Port::Data(index), name, &signal, part.shape());
    }
    Ok(())
}
