//! Recordings, kept runs and sweeps.

use super::sets::ROOM;
use super::*;

const SCARED: &str = r#"step = 0.1
inputs.amplitude = 0
blocks.loud = { type = "threshold", in = "amplitude", level = 0.5 }
blocks.onset = { type = "edge", in = "loud" }
blocks.jump = { type = "action", when = "onset", name = "startle" }
outputs.y = "amplitude"
"#;

#[test]
fn a_saved_run_opens_as_a_recording_to_scrub_question_and_export() {
    let mut user = User::open(Some(SCARED));
    user.run_for(0.4);
    user.pick("Door slam", "Room");
    user.run_for(0.6);
    user.click("Pause");
    let live = user.export_y();
    let last = user.step();
    user.click("Keep the run");
    user.wait_until(|user| user.sees("Save Run 1"));
    user.click("Save Run 1");
    user.enter_path("run.jsonl");
    std::fs::remove_file(user.path("d.toml")).unwrap();

    let mut user = User::on(&user.path("run.jsonl"), user.folder);
    user.wait_until(|user| user.step() == last);
    assert_eq!(user.text(), SCARED);
    assert_eq!(user.export_y(), live);
    user.click("Events");
    let action = user.harness.get_by_label_contains("startle of solo").rect().center();
    user.click_at(action, 1);
    user.wait_until(|user| user.sees("Cause loud"));
    assert!(user.step() < last);
    user.click_at(user.harness.get_by_label("Time").rect().left_center() + vec2(1.0, 0.0), 1);
    user.wait_until(|user| user.step() == 0);
    user.press(Modifiers::COMMAND, Key::S);
    user.enter_path("again.toml");
    assert_eq!(std::fs::read_to_string(user.path("again.toml")).unwrap(), SCARED);
}

#[test]
fn kept_runs_have_names_and_a_difference() {
    let mut user = User::open(Some("params.k = 1\ninputs.u = 3\noutputs = { y = \"2 * k\", z = \"u\" }\n"));
    user.click("Keep the run");
    user.wait_until(|user| user.sees("Name of Run 1"));
    user.fill("Name of Run 1", "before");
    user.fill("Field k", "1.25");
    user.click("Reset");
    user.click("Keep the run");
    user.wait_until(|user| user.sees("Show Run 2"));
    user.click("Difference");
    user.wait_until(|user| user.sees("Difference of y: up to 0.5"));
    assert!(user.sees("Difference of z: the same") && user.sees("Each run minus before"));
}

#[test]
fn a_sweep_is_set_up_run_saved_and_one_of_its_runs_opened() {
    let mut user = User::open(Some(ROOM));
    user.click("Page Studies");
    user.pick("Vary a parameter", "gain");
    user.fill("gain to", "4.5");
    user.fill("Seeds", "1");
    user.pick("Statistic 1", "last");
    user.click("Start the sweep");
    user.wait_until(|user| user.sees("Plot of the sweep"));
    user.click("Save the table…");
    user.enter_path("sweep.csv");
    assert_eq!(std::fs::read_to_string(user.path("sweep.csv")).unwrap().lines().count(), 1 + 5 * 4);
    user.pick("Table", "Open run 3");
    user.wait_until(|user| user.step() == 100);
    let last = *user.export_y().last().unwrap();
    assert!((last - 2.5 * (1.0 - (-10f64).exp())).abs() < 1e-3, "{last}");
    assert!(user.sees("gain 2.5, seed 1") && user.text() == ROOM);
    user.click("Copy the command");
    assert!(user.sees("d.toml --vary 'gain=0.5..4.5:5' --seeds 1..1 --duration 10 --measure last:y"));
}

#[test]
fn a_fit_to_data_becomes_a_set_with_one_click() {
    let mut user = User::open(Some(ROOM));
    let rows: String =
        (0..50).map(|time| format!("{time},{}\n", 1.25 * (1.0 - f64::from(-time).exp()))).collect();
    std::fs::write(user.path("seen.csv"), format!("time,height\n{rows}")).unwrap();
    user.click("Page Studies");
    user.click("Fit");
    user.pick("Vary a parameter", "gain");
    user.click("Choose a trace or coded events…");
    user.enter_path("seen.csv");
    user.fill("Matches", "height = y");
    user.click("Copy the command");
    assert!(user.sees("seen.csv --match 'height=y' -o fitted.toml"));
    user.click("Start the fit");
    user.wait_until(|user| user.sees("Plot of the fit"));
    user.click("Add as a set");
    let diagram: toml_edit::DocumentMut = user.text().parse().unwrap();
    assert!((diagram["sets"]["fitted"]["gain"].as_float().unwrap() - 1.25).abs() < 1e-3);
}

#[test]
fn a_sensitivity_analysis_takes_a_typed_measure() {
    let mut user = User::open(Some(ROOM));
    user.click("Page Studies");
    user.click("Sensitivity");
    user.pick("Vary a parameter", "gain");
    user.fill("Type a measure", "early=max:y@..1");
    user.click("Start the analysis");
    user.wait_until(|user| user.sees("Plot of the indices"));
    assert!(user.sees("early") && user.sees("1.00 ±"));
}

#[test]
fn a_long_sweep_shows_its_progress_and_can_be_cancelled() {
    let mut user = User::open(Some(ROOM));
    user.click("Page Studies");
    user.fill("Seeds", "10000");
    user.fill("Duration of each run", "1000000");
    user.click("Start the sweep");
    assert!(user.sees("of 10000 runs"));
    user.click("Cancel the sweep");
    user.wait_until(|user| user.sees("Cancelled after 0 of 10000 runs"));
}

#[test]
fn a_recordings_members_and_seed_are_written_into_its_diagram() {
    let folder = tempfile::tempdir().unwrap();
    let setup = Setup::new("lib:reflexive/audience").members(3).seed(7).duration(25.0);
    let expected = Simulation::new(&setup.load().unwrap()).unwrap().snapshot().to_bytes();
    let bytes = reflexa_links::recorded(reflexa_runtime::replay::Log::new(setup), 5).unwrap();
    std::fs::write(folder.path().join("run.jsonl"), bytes).unwrap();
    let mut user = User::on(&folder.path().join("run.jsonl"), folder);
    user.press(Modifiers::COMMAND, Key::S);
    user.enter_path("again.toml");
    let model = Setup::new(user.path("again.toml")).load().unwrap();
    assert!(model.members().eq(["m_1", "m_2", "m_3"]) && model.duration() == 25.0);
    // A snapshot is refused by any model that could run otherwise.
    assert!(reflexa_runtime::Snapshot::from_bytes(&model, &expected).is_ok());
}
