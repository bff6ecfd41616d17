use std::time::SystemTime;

use super::*;

const CLOCK: &str =
    "\u{feff}# Mine.\r\n[blocks.t]   # The time.\r\ntype = 'clock'\r\n\r\n[outputs]\r\nt = \"t\"\r\n";

fn change_outside(user: &User, from: &str, to: &str, seconds: u64) {
    std::fs::write(user.path("d.toml"), CLOCK.replace(from, to)).unwrap();
    let file = std::fs::File::options().write(true).open(user.path("d.toml")).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
}

#[test]
fn saving_keeps_the_bytes_and_the_plots() {
    let mut user = User::open(Some(CLOCK));
    user.run_for(0.1);
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.enter_path("copy.toml");
    assert_eq!(std::fs::read_to_string(user.path("copy.toml")).unwrap(), CLOCK);
    assert!(
        user.sees("Scope of t") && user.editor().driver.live.lock().unwrap().tracks["t"].steps.start < 10
    );
    user.drag_by("block t", vec2(0.0, 80.0));
    user.press(Modifiers::COMMAND, Key::S);
    assert!(
        std::fs::read_to_string(user.path("copy.toml"))
            .unwrap()
            .starts_with(&format!("{CLOCK}\r\n[layout]\r\nt = ["))
    );
}

#[test]
fn a_lost_block_is_reported_and_the_file_still_opens() {
    let user = User::open(Some("blocks.a = { type = \"gain\", in = \"gone\" }\nlayout.gone = [0, 0]\n"));
    assert!(user.sees("Problems (2)") && user.sees("block a"));
}

#[test]
fn a_change_from_outside_is_loaded_or_the_conflict_is_shown() {
    let mut user = User::open(Some(CLOCK));
    change_outside(&user, "Mine", "Theirs", 1);
    user.wait_until(|user| user.text().contains("Theirs"));
    user.drag_by("block t", vec2(0.0, 80.0));
    change_outside(&user, "Mine", "Others'", 2);
    user.wait_until(|user| user.sees("Keep mine"));
    user.settle();
    user.click("Load theirs");
    assert!(user.text().contains("Others'") && !user.text().contains("layout"));
    user.press(Modifiers::COMMAND, Key::Z);
    assert!(user.text().contains("layout"));
}

#[test]
fn unsaved_work_is_asked_about_and_outlives_a_kill() {
    let mut user = User::open(Some(CLOCK));
    user.click("Add note");
    user.press(Modifiers::COMMAND, Key::N);
    user.click("Cancel");
    user.harness.run_steps(40);
    let text = user.text();
    let User { harness, folder } = user;
    assert!(text.contains("A note"));
    drop(harness);

    let mut user = User::start(folder, false);
    user.click("Recover it");
    assert_eq!(user.text(), text);
    user.press(Modifiers::COMMAND, Key::N);
    user.click("Save them");
    assert!(
        std::fs::read_to_string(user.path("d.toml")).unwrap().contains("A note")
            && user.sees("Go to Untitled")
    );
    assert!(reflexa_drafting::document::recovery::Recovery::orphan(&user.path("state")).is_none());
}

#[test]
fn recovered_work_does_not_replace_a_file_that_has_changed_since_without_asking() {
    let mut user = User::open(Some(CLOCK));
    user.click("Add note");
    user.harness.run_steps(40);
    let User { harness, folder } = user;
    drop(harness);

    let mut user = User::start(folder, false);
    change_outside(&user, "Mine", "Theirs", 1);
    user.click("Recover it");
    user.press(Modifiers::COMMAND, Key::S);
    assert!(user.sees("Keep mine") && user.text().contains("A note"));
    assert_eq!(std::fs::read_to_string(user.path("d.toml")).unwrap(), CLOCK.replace("Mine", "Theirs"));
}

#[test]
fn keeping_values_under_the_name_of_a_set_spares_its_draws_its_doc_and_its_comments() {
    let sets = "[sets.mixed] # Measured.\ndoc = 'All sorts'\na = { uniform = [0, 1] }\n";
    let text = format!(
        "params = {{ a = 0, b = 0 }}\noutputs.y = 'a + b'\n\
         members = {{ ada = {{ set = 'mixed', params.b = 7 }}, bo.params.a = 3 }}\n{sets}"
    );
    let mut user = User::open(Some(&text));
    user.click("Member bo");
    user.fill("New set's name", "mixed");
    assert!(user.text() == text && user.sees("There is a set \"mixed\" already"));
    user.click("Member ada");
    user.fill("New set's name", "mixed");
    assert!(user.text().ends_with(&format!("{sets}b = 7\n")), "{}", user.text());
}

#[test]
fn a_saved_cast_loads_again_in_either_format() {
    for name in ["cast.toml", "cast.csv"] {
        let mut user = User::open(None);
        let everyone = |user: &User| {
            let model = user.editor().workspace.setup().load().unwrap();
            let simulation = reflexa_runtime::Simulation::new(&model).unwrap();
            let values_of = |member| {
                let state = simulation.member_state(member).unwrap();
                Vec::from_iter(model.params().map(|param| state.value(&param).to_vec()))
            };
            Vec::from_iter((0..model.members().len()).map(values_of))
        };
        let before = everyone(&user);
        for item in ["Save the cast…", "Load a cast…"] {
            user.click("Remove");
            assert_eq!(everyone(&user).len(), 23);
            if item.starts_with("Save") {
                user.press(Modifiers::COMMAND, Key::Z);
            }
            user.click("File");
            user.click(item);
            user.enter_path(name);
        }
        assert_eq!(everyone(&user), before);
    }
}

#[test]
fn a_cast_is_saved_only_as_what_its_name_says_and_its_paths_lead_from_its_folder() {
    let mut user = User::open(Some("members.ada = {}\n"));
    std::fs::write(user.path("other.toml"), "outputs.y = 1").unwrap();
    std::fs::write(user.path("mixed.csv"), "name,diagram\nbo,other.toml\n").unwrap();
    std::fs::create_dir(user.path("casts")).unwrap();
    let save = "Save the cast…";
    for (item, name) in [("Load a cast…", "mixed.csv"), (save, "casts/a.csv"), (save, "a.xlsx")] {
        user.click("File");
        user.click(item);
        user.enter_path(name);
    }
    assert_eq!(
        std::fs::read_to_string(user.path("casts/a.csv")).unwrap(),
        "name,set,diagram\nbo,,../other.toml\n"
    );
    assert!(user.sees("must end in .toml or .csv") && !user.path("a.xlsx").exists());
}
