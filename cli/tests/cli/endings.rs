//! Runs that a block ends, and the flags that change what a run computes.

use crate::support::*;

const TANK: &str = r#"step = 0.1
duration = 5
inputs.inflow = 1
blocks.level = { type = "integrator", in = "inflow - level" }
outputs.level = "level"
"#;

fn tank_with(block: &str) -> tempfile::TempDir {
    folder_with(&[("d.toml", &format!("{TANK}blocks.guard = {{ {block} }}"))])
}

#[test]
fn a_failed_assertion_keeps_the_trace_and_the_recording_up_to_its_step() {
    let folder = tank_with("type = 'assert', in = 'level < 0.25'");
    for pace in ["", "--realtime"] {
        let outcome = run(folder.path(), &format!("run d.toml -o t.csv --record r.jsonl {pace}"));
        assert_eq!(outcome.status, Some(1));
        assert!(outcome.stderr.contains("fails for member `solo` at time 0.3"), "{}", outcome.stderr);
        let trace = read(folder.path().join("t.csv"));
        assert_eq!(rows(&trace).pop().unwrap()[0], "0.3");
        assert_eq!(printed(folder.path(), "run --replay r.jsonl -o -"), trace);
    }
}

#[test]
fn in_a_sweep_of_an_input_each_run_stops_by_itself() {
    let folder = tank_with("type = 'stop', when = 'level >= 0.5'");
    let table = rows(&printed(folder.path(), "sweep d.toml --vary inflow=0.4,1,5 --measure first:stop"));
    let column = |name| table[0].iter().position(|heading| heading == name).unwrap();
    let pairs: Vec<_> =
        table[1..].iter().map(|row| [&row[column("inflow")], &row[column("first_stop")]]).collect();
    assert_eq!(pairs, [["0.4", ""], ["1", "0.7"], ["5", "0.1"]]);
}

#[test]
fn a_recording_keeps_the_solver_and_the_constants() {
    let folder = folder_with(&[("d.toml", TANK)]);
    let trace = printed(folder.path(), "run d.toml --solver rk4 --input inflow=2 --record r.jsonl -o -");
    let last: f64 = rows(&trace).pop().unwrap()[2].parse().unwrap();
    assert!((last - 2.0 * (1.0 - (-5f64).exp())).abs() < 1e-7, "{last}");
    assert_eq!(printed(folder.path(), "run --replay r.jsonl -o -"), trace);
}

#[test]
fn check_finds_a_cutoff_that_a_param_takes_too_high() {
    let folder = tank_with("type = 'filter', in = 'level', cutoff = 'top' }\nparams.top = { value = 1");
    assert_eq!(run(folder.path(), "check d.toml").status, Some(0));
    assert!(run(folder.path(), "check d.toml --param top=7").stderr.contains("below half the rate"));
}

#[test]
fn a_plot_shows_the_names_of_values_as_text() {
    let text = "outputs.y = { from = 1, names = ['calm', 'a<b'] }";
    let folder = folder_with(&[("d.toml", text)]);
    printed(folder.path(), "run d.toml --plot p.svg");
    let svg = read(folder.path().join("p.svg"));
    assert!(svg.contains(">calm<") && svg.contains(">a&lt;b<"), "{svg}");
}
