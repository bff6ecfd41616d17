//! `enable`, `every`, and what crosses a subsystem's border.

use reflexa_runtime::{Change, Setup};

use crate::support::*;

const INNER: &str = r#"
params.rate = { value = 10, min = 0, max = 50 }
inputs.u = 0
blocks.total = { type = "integrator", in = "rate" }
blocks.echo = { type = "delay", in = "total", time = 0.2 }
blocks.nod = { type = "action", when = 1, name = "nod" }
outputs = { total = "total", echo = "echo", h = "dt", tick = { from = 1, pulse = true }, u = "u" }
sets.fast.rate = 30
"#;

fn around(fields: &str) -> Setup {
    let top = format!(
        "inputs.awake = 1\n\
         blocks.s = {{ use = \"inner.toml\", {fields} }}\n\
         members = {{ ada = {{}}, bo = {{}} }}"
    );
    diagram(&top).text("inner.toml", INNER)
}

fn watch(setup: &Setup, member: &str, column: &str, steps: usize) -> Vec<f64> {
    let mut simulation = start(setup);
    simulation.watch(["*"]).unwrap();
    follow(&mut simulation, member, column, steps)
}

#[test]
fn enable_freezes_one_member_with_its_delays_and_actions() {
    for (fields, while_off) in
        [("enable = \"awake\"", 1.0), ("enable = { when = \"awake\", off = \"zero\" }", 0.0)]
    {
        let mut simulation = start(&around(fields));
        simulation.watch(["s.*"]).unwrap();
        assert_close(&follow(&mut simulation, "ada", "s.echo", 4), &[0.0, 0.0, 0.0, 1.0]);
        simulation.apply(&Change::for_members(["ada"]).input("awake", &[0.0])).unwrap();
        assert_close(&follow(&mut simulation, "ada", "s.echo", 5), &[while_off; 5]);
        assert_eq!(across(&simulation, "s.tick"), [0.0, 1.0]);
        assert_eq!(Vec::from_iter(simulation.actions().map(|action| action.member())), ["bo"]);
        simulation.set_input("awake", &[1.0]).unwrap();
        assert_close(&follow(&mut simulation, "ada", "s.echo", 3), &[2.0, 3.0, 4.0]);
        assert_close(&across(&simulation, "s.total"), &[6.0, 11.0]);
    }
}

#[test]
fn every_runs_with_a_longer_step_and_holds_all_but_pulses() {
    let setup = around("every = 0.3");
    assert_close(&watch(&setup, "ada", "s.total", 7), &[0.0, 0.0, 0.0, 3.0, 3.0, 3.0, 6.0]);
    assert_close(&watch(&setup, "ada", "s.tick", 4), &[1.0, 0.0, 0.0, 1.0]);
    assert_close(&watch(&setup, "ada", "s.h", 1), &[0.3]);
}

#[test]
fn an_outer_enable_freezes_what_is_nested_in_it() {
    let middle = "blocks.s = { use = \"inner.toml\", every = 0.2 }";
    let top = "blocks.t.type = \"clock\"\nblocks.m = { use = \"middle.toml\", enable = \"t < 0.25\" }";
    let setup = diagram(top).text("middle.toml", middle).text("inner.toml", INNER);
    assert_close(&watch(&setup, "solo", "m/s/total", 8), &[0.0, 2.0, 2.0, 4.0, 4.0, 4.0, 4.0, 4.0]);
}

#[test]
fn inputs_take_the_width_of_their_wire() {
    assert_eq!(watch(&around("u = [4, 5, 6]"), "ada", "s.u[2]", 1), [6.0]);
}

#[test]
fn a_plain_value_is_a_default_that_sets_and_bare_names_change() {
    let rate = |setup: Setup| watch(&setup, "ada", "s/rate", 1)[0];
    assert_eq!(rate(around("rate = \"2 * 10\"")), 20.0);
    assert_eq!(rate(around("rate = 20").set("fast")), 30.0);
    assert_eq!(rate(around("rate = 20").set("fast").param("rate", "40")), 40.0);
}

#[test]
fn a_bare_name_traces_a_subsystems_param() {
    let mut simulation = start(&around("rate = 20"));
    simulation.watch(["rate"]).unwrap();
    assert_eq!(follow(&mut simulation, "ada", "s/rate", 1), [20.0]);
}

#[test]
fn a_wired_param_is_clamped_and_refuses_a_set() {
    let setup = around("rate = \"99 * awake\"");
    assert_eq!(watch(&setup, "ada", "s/rate", 1), [50.0]);
    assert!(refusal(&setup.set("fast")).to_string().contains("`s/rate` is wired"));
}

#[test]
fn widths_are_found_round_a_feedback_loop() {
    let text = "blocks.x = { type = \"integrator\", in = \"back\", initial = 1 }\n\
                blocks.back = { type = \"delay\", in = \"x * rates\" }\n\
                params.rates = [10, 20]\noutputs.x = \"x\"";
    assert_close(&follow(&mut start(&diagram(text)), "solo", "x[1]", 4), &[1.0, 1.0, 3.0, 5.0]);
}

#[test]
fn a_matrix_param_keeps_its_rows_across_a_border() {
    let inner = "params.m = [[1, 0], [0, 1]]\n\
                 blocks.y = { type = \"matrix\", in = [1, 10], matrix = \"m\" }\n\
                 outputs.y = \"y\"";
    let top = "params.w = [[1, 2], [3, 4], [5, 6]]\n\
               blocks.s = { use = \"inner.toml\", m = \"2 * w\" }\n\
               outputs.y = [\"s\", \"w[1][0]\", \"w[2]\"]";
    let mut simulation = start(&diagram(top).text("inner.toml", inner).param("w[0][1]", "0"));
    assert_eq!(everything(&mut simulation, 1), [2.0, 86.0, 130.0, 3.0, 5.0, 6.0].map(f64::to_bits));
}
