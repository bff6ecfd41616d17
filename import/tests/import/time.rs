//! Steps and solvers.

use reflexa_runtime::Solver;

use crate::sketch::Sketch;
use crate::support::{Trace, check_account, import, load};

fn lag(tau: f64) -> String {
    format!("one: Constant\nlag: TransferFcn; Denominator=[{tau} 1] <- one\ny: Outport <- lag")
}

fn stepping(solver: &str, blocks: &str) -> (f64, Solver) {
    let model = load(&import(&Sketch::new(solver, blocks))).unwrap();
    (model.step_size(), model.solver())
}

#[test]
fn a_fixed_step_and_its_solver_are_kept() {
    assert_eq!(stepping("Solver=ode4; FixedStep=1/4; StopTime=2", &lag(1.0)), (0.25, Solver::Rk4));
    let euler = Trace::of(&Sketch::new("Solver=ode1; FixedStep=0.5; StopTime=2", &lag(1.0)));
    euler.starts("y", &[0.0, 0.5, 0.75, 0.875]);
    let other = import(&Sketch::new("Solver=ode3; FixedStep=0.5; StopTime=2", &lag(1.0)));
    assert!(other.account.to_string().contains("rk4 stands in for the solver ode3"));
}

#[test]
fn an_automatic_fixed_step_is_what_the_sample_times_share() {
    let blocks = "a: Sin; SampleTime=0.4\nb: Sin; SampleTime=0.6";
    assert_eq!(
        stepping("Solver=FixedStepDiscrete; FixedStep=auto; StopTime=2", blocks),
        (0.2, Solver::Euler)
    );
}

#[test]
fn a_variable_step_becomes_a_round_one_that_is_short_enough() {
    let variable = "Solver=ode45; StopTime=2";
    assert_eq!(stepping(variable, &lag(1.0)), (0.01, Solver::Rk4));
    assert_eq!(stepping(variable, "z: Sin; SampleTime=0.015").0, 0.005);
    Trace::of(&Sketch::new(variable, &lag(0.001))).follows("y", 1e-4, |t| 1.0 - (-t / 0.001).exp());
    let account = import(&Sketch::new(variable, &lag(0.001))).account.to_string();
    assert!(account.contains("rk4 with a step of 0.0001 s") && account.contains("Halving"), "{account}");
}

#[test]
fn an_output_that_never_settles_is_named() {
    let spike = "s: Step\nd: Derivative <- s\nspike: Outport <- d\njump: Outport; Port=2 <- s";
    let imported = import(&Sketch::new("Solver=ode45; StopTime=2", spike));
    assert!(
        imported.account.to_string().contains("`spike`: the output still changes"),
        "{}",
        imported.account
    );
    assert!(load(&imported).unwrap().step_size() >= 0.001);
}

#[test]
fn a_sampled_signal_stands_still_within_the_solver_s_stages() {
    let blocks = "t: Clock\nz: ZeroOrderHold <- t\nx: Integrator <- z\ny: Outport <- x";
    Trace::of(&Sketch::new("Solver=ode4; FixedStep=1; StopTime=4", blocks)).starts("y", &[0, 0, 1, 3]);
}

#[test]
fn a_brief_pulse_is_met_or_named() {
    let impulse = |end: f64| {
        let steps = format!("a: Step; Time=0.501\nb: Step; Time={end}");
        let blocks = format!("{steps}\ns: Sum; Inputs=+- <- a, b\nx: Integrator <- s\ny: Outport <- x");
        import(&Sketch::new("Solver=ode45; StopTime=1", &blocks))
    };
    let area = Trace::of_model(&load(&impulse(0.5011)).unwrap()).column("y").last().copied().unwrap();
    assert!((area - 1e-4).abs() < 1e-9, "{area}");
    check_account(&impulse(0.501000003), "`b`: its time of 0.501000003 s falls between two steps");
}

#[test]
fn a_wave_that_round_steps_would_miss_is_found() {
    let blocks = "t: Clock\nwave: Fcn; Expr=cos(2*pi*400*u) <- t\nx: Integrator <- wave\ny: Outport <- x";
    let speed = 800.0 * std::f64::consts::PI;
    Trace::of(&Sketch::new("Solver=ode45; StopTime=1", blocks))
        .follows("y", 1e-6, |t| (speed * t).sin() / speed);
}

#[test]
fn a_step_that_cannot_be_tried_has_its_cause() {
    let blocks = "t: DigitalClock; SampleTime=1e-300\nx: Integrator <- t\ny: Outport <- x";
    let imported = import(&Sketch::new("Solver=ode45; StopTime=10", blocks));
    check_account(&imported, "does not run with it: ");
    check_account(&imported, "sample time 1e-300 s");
}
