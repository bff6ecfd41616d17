use reflexa_runtime::replay::History;

use crate::support::*;

fn window(fields: &str) -> reflexa_runtime::Setup {
    diagram(&format!(
        "blocks.t = {{ type = 'clock' }}\nblocks.w = {{ type = 'window', {fields} }}\noutputs.y = 'w'"
    ))
}

#[test]
fn a_window_on_a_shared_signal_is_kept_once() {
    let bytes = |time: u32, members| {
        let setup = window(&format!("in = 't', time = {time}, with = 'percentile'")).members(members);
        start(&setup).state_bytes()
    };
    assert_eq!(bytes(1000, 5000) - bytes(1, 5000), bytes(1000, 2) - bytes(1, 2));
}

#[test]
fn a_window_past_the_limit_on_memory_is_refused_by_name() {
    for time in ["1e9", "inf"] {
        let error = refusal(&window(&format!("in = 't', time = {time}"))).to_string();
        assert!(error.contains("with the window of block `w`, the state would take"), "{error}");
    }
}

#[test]
fn an_edit_keeps_the_past_of_a_window_unless_it_changes_the_statistic() {
    let mut simulation = start(&window("in = 't', time = 0.3, with = 'min'"));
    follow(&mut simulation, "solo", "y", 10);
    simulation.take_over(&window("in = 't', time = 9, with = 'min'").load().unwrap(), &[]).unwrap();
    assert_close(&follow(&mut simulation, "solo", "y", 40), &[0.7; 40]);
    simulation.take_over(&window("in = 't', time = 9, with = 'percentile'").load().unwrap(), &[]).unwrap();
    assert_close(&follow(&mut simulation, "solo", "y", 2), &[5.0, 5.05]);
}

#[test]
fn why_looks_back_through_a_window() {
    let setup = diagram(
        r#"blocks.noise_on = { type = "step", at = 1 }
        blocks.level = { type = "window", in = "noise_on", time = 4 }
        blocks.fed_up = { type = "action", name = "leave", when = "level > 0.7" }"#,
    );
    let mut simulation = start(&setup);
    let mut history = History::new(setup, &simulation);
    while simulation.actions().len() == 0 {
        simulation.step().unwrap();
        history.stepped(&mut simulation).unwrap();
    }
    let step = simulation.steps_taken() - 1;
    let chain = history.explain(&mut simulation, step, "solo", "fed_up").unwrap().chain;
    let names: Vec<_> = chain.iter().map(|(path, step)| (path.as_str(), *step)).collect();
    assert_eq!(names, [("noise_on", 10), ("level", step), ("fed_up", step)]);
}
