//! The PID Controller.

use super::integrators::{Integral, external_reset, share_at_once};
use super::{Outcome, Part};
use crate::draft::Draft;
use crate::term::Term;

/// In parallel form.
struct Controller {
    error: Term,
    gains: [Term; 3],
    filter: Term,
    limits: [Term; 2],
    anti_windup: &'static str,
    tracking: Term,
    /// Of the integral, and of the filter.
    initial: [Term; 2],
}

fn read(part: &mut Part) -> Outcome<Controller> {
    for key in ["ControllerParametersSource", "InitialConditionSource", "SatLimitsSource"] {
        part.expect(key, "internal")?;
    }
    for key in ["TrackingMode", "UseExternalTs", "UseKiTs", "UseExternalDerivativeSource"] {
        part.expect(key, "off")?;
    }
    let terms = part.text("Controller", "PID");
    let mut gain =
        |key, default| if terms.contains(key) { part.operand(key, default) } else { Ok(0.0.into()) };
    let [p, i, d] = [gain("P", "1")?, gain("I", "1")?, gain("D", "0")?];
    let scale = if part.text("Form", "Parallel") == "Ideal" && terms != "I" { p.clone() } else { 1.0.into() };
    let scaled = |term: Term| Term::dot([(&scale, &term)]);
    let mut controller = Controller {
        error: part.input(0),
        gains: [p, scaled(i), scaled(d)],
        filter: if terms.contains('D') { part.operand("N", "100")? } else { 100.0.into() },
        limits: [f64::NEG_INFINITY.into(), f64::INFINITY.into()],
        anti_windup: "none",
        tracking: 1.0.into(),
        initial: [0.0.into(), 0.0.into()],
    };
    if terms.contains('I') {
        controller.initial[0] = scaled(part.operand("InitialConditionForIntegrator", "0")?);
    }
    if terms.contains('D') {
        controller.initial[1] = scaled(part.operand("InitialConditionForFilter", "0")?);
    }
    if part.block.is_on("LimitOutput") {
        controller.limits =
            [part.operand("LowerSaturationLimit", "-inf")?, part.operand("UpperSaturationLimit", "inf")?];
        match part.text("AntiWindupMode", "none") {
            _ if !terms.contains('I') => {}
            "none" => {}
            "clamping" => controller.anti_windup = "clamping",
            "back-calculation" => {
                controller.anti_windup = "back_calculation";
                controller.tracking = scaled(part.operand("Kb", "1")?);
            }
            _ => return part.refuse("AntiWindupMode"),
        }
    }
    Ok(controller)
}

pub fn controller(part: &mut Part) -> Outcome {
    let controller = read(part)?;
    let is_discrete = part.text("TimeDomain", "Continuous-time") == "Discrete-time";
    // A loop may then pass through it, which the block does not allow.
    let only_integrates = controller.gains[0].is(0.0) && controller.gains[2].is(0.0);
    let has_rare_options = part.text("ExternalReset", "none") != "none"
        || part.block.is_on("LimitIntegrator")
        || !controller.initial[1].is(0.0);
    if is_discrete || part.site.is_euler || only_integrates || has_rare_options {
        return build(part, &controller, is_discrete);
    }
    part.timing.integrates = true;
    part.timing.is_continuous = true;
    let Controller { error, gains: [p, i, d], filter, limits: [low, high], .. } = &controller;
    let mut pid =
        Draft::new("pid").set("in", error).set("kp", p).set_unless("ki", i, 0.0).set_unless("kd", d, 0.0);
    if !d.is(0.0) {
        pid = pid.set("filter", filter);
    }
    if part.block.is_on("LimitOutput") {
        pid = pid.set("min", low).set("max", high).word("anti_windup", controller.anti_windup);
    }
    part.give(pid.set_unless("tracking", &controller.tracking, 1.0).set_unless(
        "initial",
        &controller.initial[0],
        0.0,
    ))
}

/// Makes it of integrators and formulas, for what the block `pid` does not have.
fn build(part: &mut Part, controller: &Controller, is_discrete: bool) -> Outcome {
    let Controller { error, gains: [p, i, d], filter, limits: [low, high], .. } = controller;
    let trigger = external_reset(part, 1)?;
    let mut integral = Integral::new(part, "integral_state", controller.initial[0].clone().into());
    integral.limit(
        part,
        ["LimitIntegrator", "LowerIntegratorSaturationLimit", "UpperIntegratorSaturationLimit"],
    )?;
    integral.reset_by(part, trigger.clone());
    let mut smoothed = Integral::new(part, "filter_state", controller.initial[1].clone().into());
    smoothed.reset_by(part, trigger);

    let [rate, derivative] = ["rate", "derivative"].map(|name| part.reserve(name));
    let (integral_term, derivative_term);
    if is_discrete {
        part.sample("SampleTime", "-1")?;
        if !i.is(0.0) || !d.is(0.0) {
            part.measure_time()?;
        }
        let share = Term::from(share_at_once(part, "IntegratorMethod")?);
        let at_once = Term::dot([(&share, &(Term::dt() * i * error))]);
        integral_term = (integral.now() + at_once).clamp(&integral.limits[0], &integral.limits[1]);
        integral.advance(part, &(integral.now() + Term::dt() * &rate));
        let speed = if part.text("UseFilter", "on") == "on" {
            let share = Term::from(share_at_once(part, "FilterMethod")?);
            filter / (Term::dot([(&share, &(filter * Term::dt()))]) + 1.0)
        } else {
            smoothed.initial = part.setting("DifferentiatorICPrevScaledInput", "0")?;
            Term::from(1.0) / Term::dt()
        };
        derivative_term = speed * (d * error - smoothed.now());
        smoothed.advance(part, &(smoothed.now() + Term::dt() * &derivative));
    } else {
        integral_term = integral.continuous(part, &rate);
        derivative_term = filter * (Term::dot([(d, error)]) - smoothed.continuous(part, &derivative));
    }
    let has_derivative = !d.is(0.0) || !controller.initial[1].is(0.0);
    part.define(&derivative, Draft::formula(&if has_derivative { derivative_term } else { 0.0.into() }));

    let wanted = part.add_formula("wanted", &(Term::dot([(p, error)]) + integral_term + derivative));
    let excess = &wanted - wanted.clamp(low, high);
    let plain_rate = i * error;
    let limited_rate = match controller.anti_windup {
        "clamping" => (&plain_rate * excess).compare(">", 0.0).choose(0.0, plain_rate),
        "back_calculation" => plain_rate - &controller.tracking * excess,
        _ => plain_rate,
    };
    part.define(&rate, Draft::formula(&limited_rate));
    part.give_formula(&wanted.clamp(low, high))
}
