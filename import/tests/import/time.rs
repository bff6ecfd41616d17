//! Steps and solvers.

use reflexa_runtime::Solver;

use crate::sketch::Sketch;
use crate::support::{Trace, import, load};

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
