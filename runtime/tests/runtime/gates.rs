//! Subsystems that run on a trigger, or start afresh.

use crate::support::*;

/// Counts the steps that it has taken, with the present one.
const COUNTER: &str = r#"
    blocks.before = { type = "delay", in = "before + 1" }
    outputs.count = "before + 1""#;

/// The subsystem's output, where `u` has one of the values in each step.
fn count(inner: &str, keys: &str, values: &[f64]) -> Vec<f64> {
    let text = format!("inputs.u = 0\nblocks.sub = {{ use = 'inner.toml', {keys} }}\noutputs.y = 'sub'");
    let mut simulation = start(&diagram(&text).text("inner.toml", inner).text("counter.toml", COUNTER));
    let step = |value: &f64| {
        simulation.set_input("u", &[*value]).unwrap();
        follow(&mut simulation, "solo", "y", 1)[0]
    };
    values.iter().map(step).collect()
}

const U: [f64; 7] = [0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0];

#[test]
fn a_trigger_runs_one_step_at_each_edge() {
    assert_eq!(count(COUNTER, "trigger = 'u'", &U), [0.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0]);
    let on = |edge| count(COUNTER, &format!("trigger = {{ when = 'u', on = '{edge}' }}"), &U);
    assert_eq!(on("falling"), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
    assert_eq!(on("both"), [0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0]);
    assert_eq!(count(COUNTER, "trigger = 'u', enable = 0", &U), [0.0; 7]);
}

#[test]
fn a_reset_acts_on_the_next_step_and_may_come_from_the_subsystem_itself() {
    assert_eq!(count(COUNTER, "reset = 'u'", &U), [1.0, 2.0, 1.0, 1.0, 2.0, 3.0, 1.0]);
    assert_eq!(count(COUNTER, "reset = 'sub >= 3'", &U), [1.0, 2.0, 3.0, 1.0, 2.0, 3.0, 1.0]);
    let outer = "blocks.deep = { use = 'counter.toml', enable = 1 }\noutputs.count = 'deep'";
    assert_eq!(count(outer, "reset = 'u'", &U), count(COUNTER, "reset = 'u'", &U));
}

#[test]
fn a_reset_between_a_subsystems_steps_is_not_lost() {
    let pulse = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    assert_eq!(count(COUNTER, "reset = 'u', every = 0.2", &pulse), [1.0, 1.0, 2.0, 2.0, 1.0, 1.0, 2.0]);
}

#[test]
fn one_that_resets_when_enabled_holds_its_outputs_while_off() {
    let keys = "enable = { when = 'u', states = 'reset' }";
    assert_eq!(count(COUNTER, keys, &U), [0.0, 1.0, 2.0, 2.0, 2.0, 1.0, 2.0]);
}

#[test]
fn a_reset_empties_delays_and_windows_and_lets_chance_go_on() {
    let pulse = [0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    let run = |fields| count(&format!("blocks.b = {{ {fields} }}\noutputs.y = 'b'"), "reset = 'u'", &pulse);
    assert_eq!(run("type = 'window', in = 1, time = 9, with = 'sum'"), [1.0, 2.0, 3.0, 1.0, 2.0, 3.0]);
    assert_eq!(run("type = 'delay', in = 1, time = 0.2"), [0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    let draws = run("type = 'random', when = 0");
    assert!(draws[0] == draws[2] && draws[2] != draws[3] && draws[3] == draws[5]);
}

#[test]
fn a_subsystems_own_input_or_param_keeps_its_name() {
    let inner = "inputs.reset = 0\nparams.trigger = 0\noutputs.y = 'reset + trigger'";
    assert_eq!(count(inner, "reset = 'u', trigger = 5", &[0.0, 1.0, 2.0]), [5.0, 6.0, 7.0]);
}

#[test]
fn keys_that_do_not_go_together_are_refused() {
    let load =
        |keys| diagram(&format!("blocks.s = {{ use = 'c.toml', {keys} }}")).text("c.toml", COUNTER).load();
    assert_says(load("trigger = 1, every = 1"), "has both `trigger` and `every`");
    assert_says(load("trigger = { when = 1, on = 'raising' }"), "did you mean `rising`?");
    assert_says(load("reset = [1, 0]"), "field `reset` has width 2, but takes one number");
}
