use reflexa_runtime::{Setup, Solver};

use crate::support::*;

/// The output `y` after two seconds.
fn at_two_seconds(text: &str, solver: Solver, steps: u32) -> f64 {
    let setup = Setup::from_text(text).step(2.0 / f64::from(steps)).solver(solver);
    follow(&mut start(&setup), "solo", "y", steps as usize + 1)[steps as usize]
}

/// By how many powers of two the error falls when the step is halved.
fn order(text: &str, solver: Solver, exact: f64) -> f64 {
    let [coarse, fine] = [80, 160].map(|steps| (at_two_seconds(text, solver, steps) - exact).abs());
    (coarse / fine).log2()
}

#[test]
fn every_continuous_block_converges_with_the_fourth_order_in_a_loop_or_behind_a_smooth_source() {
    let t = 2f64;
    // Of dy/dt = sin(t) - y, from 0.
    let forced = (t.sin() - t.cos() + (-t).exp()) / 2.0;
    let wave = r#"blocks.u = { type = "sine", frequency = "0.5 / pi" }"#;
    let ramp = r#"blocks.u = { type = "timeline", points = [[0, 0], [4, 4]] }"#;
    let cases = [
        ("", r#"type = "integrator", in = "y * (1 - y)", initial = 0.5, max = 9"#, 1.0 / (1.0 + (-t).exp())),
        (wave, r#"type = "leaky_integrator", in = "u""#, forced),
        (wave, r#"type = "state_space", in = "u - y", a = [[0]], b = [[1]]"#, forced),
        (wave, r#"type = "transfer_function", in = "u - y", numerator = [1], denominator = [1, 0]"#, forced),
        (ramp, r#"type = "spring", in = "u", frequency = "0.5 / pi", damping = 0"#, t - t.sin()),
        (ramp, r#"type = "pid", in = "u * u", kp = 0, kd = 1, filter = 1"#, 2.0 * (t - 1.0 + (-t).exp())),
        (wave, r#"type = "pid", in = "u", kp = 0, ki = 1"#, 1.0 - t.cos()),
        (wave, r#"type = "oscillator", frequency = "u * 0.5 / pi""#, (1.0 - t.cos()).sin()),
    ];
    for (source, fields, exact) in cases {
        let text = format!("{source}\nblocks.y = {{ {fields} }}\noutputs.y = 'y'");
        let [euler, rk4] = [Solver::Euler, Solver::Rk4].map(|solver| order(&text, solver, exact));
        assert!(euler < 2.1 && (rk4 - 4.0).abs() < 0.1, "{fields}: orders {euler} and {rk4}");
    }
}

/// What the method makes of a step of dy/dt = -y.
fn decay_factor(h: f64) -> f64 {
    1.0 - h + h.powi(2) / 2.0 - h.powi(3) / 6.0 + h.powi(4) / 24.0
}

#[test]
fn discrete_blocks_and_draws_act_once_a_step() {
    let text = r#"
        blocks.held = { type = "hold", in = "y", when = 1 }
        blocks.dice = { type = "noise" }
        blocks.jump = { type = "step", at = 0.5 }
        blocks.y = { type = "integrator", in = "dice + jump - held", initial = 1 }
        outputs.y = "y""#;
    let run = |solver| follow(&mut start(&diagram(text).solver(solver)), "solo", "y", 12);
    assert_close(&run(Solver::Rk4), &run(Solver::Euler));
}

#[test]
fn a_loop_goes_through_subsystems_and_stands_still_in_one_that_is_off() {
    let inner = r#"inputs.u = 0
        blocks.x = { type = "integrator", in = "u", initial = 1 }
        outputs.x = "x""#;
    let text = r#"solver = "rk4"
        blocks.t = { type = "clock" }
        blocks.y = { use = "inner.toml", u = "back", enable = "t < 0.22" }
        blocks.back = { type = "gain", in = "y", gain = -1 }
        outputs.y = "y""#;
    let y = follow(&mut start(&diagram(text).text("inner.toml", inner)), "solo", "y", 5);
    assert_close(&y, &[0, 1, 2, 2, 2].map(|steps| decay_factor(0.1).powi(steps)));
}

#[test]
fn a_subsystem_with_steps_of_its_own_advances_apart() {
    let inner = r#"blocks.x = { type = "integrator", in = "-x", initial = 1 }
        outputs.x = "x""#;
    let text = r#"solver = "rk4"
        blocks.slow = { use = "inner.toml", every = 0.2 }
        blocks.area = { type = "integrator", in = "slow" }
        outputs.area = "area""#;
    let area = follow(&mut start(&diagram(text).text("inner.toml", inner)), "solo", "area", 4);
    assert_close(&area, &[0.0, 0.1, 0.2, 0.2 + 0.1 * decay_factor(0.2)]);
}

#[test]
fn fuzzy_rules_without_memory_are_evaluated_at_each_stage() {
    let rules = "FUNCTION_BLOCK f VAR_INPUT a : REAL; END_VAR VAR_OUTPUT b : REAL; END_VAR
        FUZZIFY a TERM any_a := (0, 1) (1, 1); END_FUZZIFY
        DEFUZZIFY b TERM line := FUNCTION 0 - a; METHOD : COGS; DEFAULT := 0; END_DEFUZZIFY
        RULEBLOCK r RULE 1 : IF a IS any_a THEN b IS line; END_RULEBLOCK END_FUNCTION_BLOCK";
    let text = r#"solver = "rk4"
        blocks.rules = { type = "fuzzy", file = "r.fcl", in = ["y"] }
        blocks.y = { type = "integrator", in = "rules", initial = 1 }
        outputs.y = "y""#;
    let y = follow(&mut start(&diagram(text).text("r.fcl", rules)), "solo", "y", 4);
    assert_close(&y, &[0, 1, 2, 3].map(|steps| decay_factor(0.1).powi(steps)));
}

#[test]
fn a_loop_through_a_transfer_function_that_passes_its_input_on_is_shown() {
    let text = r#"
        blocks.lead = { type = "transfer_function", in = "back", numerator = [1, 0], denominator = [1, 1] }
        blocks.back = { type = "gain", in = "lead", gain = -1 }"#;
    assert_says(diagram(text).load(), "a feedback loop with no lag in it: lead -> back -> lead");
    assert_says(diagram("solver = 'ode45'").load(), "`solver` cannot be `ode45`");
}
