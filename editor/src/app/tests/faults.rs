//! What once went wrong.

use super::*;

const LAG: &str =
    "blocks.t = { type = \"clock\" }\nblocks.lag = { type = \"leaky_integrator\", in = \"t\" }\n";

#[test]
fn a_scope_keeps_its_past_through_grouping_and_undoing() {
    let with_output = format!("{LAG}outputs.lag = \"lag\"\n");
    for (text, grouped) in [(LAG, "group/lag"), (&with_output, "lag")] {
        let mut user = User::open(Some(text));
        user.click("block lag");
        if text == LAG {
            user.click("Probe out");
        }
        let steps = |user: &User, name: &str| {
            Some(user.editor().driver.live.lock().unwrap().tracks.get(name)?.steps.clone())
        };
        user.wait_until(|user| steps(user, "lag").is_some());
        let first = steps(&user, "lag").unwrap().start;
        user.press(Modifiers::COMMAND, Key::G);
        user.run_for(0.1);
        assert_eq!(steps(&user, grouped).unwrap().start, first);
        user.undo();
        user.run_for(0.1);
        assert_eq!(steps(&user, "lag").unwrap().start, first);
    }
}

#[test]
fn what_is_built_while_paused_at_the_start_has_a_value_at_time_0() {
    let mut user = User::open(Some(LAG));
    user.click("Pause");
    user.click("Reset");
    user.click("Add output");
    user.fill("Name", "y");
    user.fill("Field from", "t + 2");
    user.click("Step");
    user.wait_until(|user| user.step() == 1);
    assert_eq!(user.export_y(), [2.0, 2.01]);
}

#[test]
fn a_new_diagram_is_headed_by_its_file_once_it_is_saved() {
    let mut user = User::open(Some(LAG));
    user.press(Modifiers::COMMAND, Key::N);
    assert!(user.sees("Go to Untitled"));
    user.press(Modifiers::COMMAND, Key::S);
    user.enter_path("fright.toml");
    assert!(user.sees("Go to fright"));
}

#[test]
fn the_offer_of_unsaved_work_names_its_file() {
    let mut user = User::open(Some(LAG));
    user.enter("gain");
    user.harness.run_steps(30);
    let User { harness, folder } = user;
    drop(harness);
    assert!(User::start(folder, false).sees("d.toml."));
}

#[test]
fn many_scopes_leave_the_time_axis_in_sight() {
    let user = User::open(Some("outputs = { a = [1, 2, 3, 4, 5, 6], b = [1, 2, 3, 4, 5, 6] }\n"));
    assert!(user.at("Time axis").y < 1000.0);
}
