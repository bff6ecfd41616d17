//! The timeline.

use super::sets::{ROOM, choose_the_back_row};
use super::*;

impl User {
    fn at_the_timeline(text: &str) -> Self {
        let mut user = Self::open(Some(text));
        user.click("Pause");
        user.click("Reset");
        user.click("Timeline");
        user
    }

    /// While the tracks show their first 75 s.
    fn at_time(&self, seconds: f32, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().lerp_inside(vec2(seconds / 75.0, 0.5))
    }

    fn drop_cue(&mut self, kind: &str, seconds: f32) {
        self.drag(self.at(&format!("Cue: {kind}")), self.at_time(seconds, "Tracks"));
    }

    fn go_to_time(&mut self, seconds: f32) {
        self.click_at(self.at_time(seconds, "Time axis"), 1);
        self.wait_until(|user| user.step().abs_diff(10 * seconds as u64) <= 1);
        self.harness.run_steps(5);
    }
}

#[test]
fn a_door_a_bored_back_row_and_a_phone_are_made_by_mouse_and_run_the_same_from_the_file() {
    let mut user = User::at_the_timeline(ROOM);
    user.drop_cue("Door slam", 10.0);
    choose_the_back_row(&mut user);
    user.drop_cue("Set change", 30.0);
    user.pick("Cue's set", "keen");
    user.pick("Cue's set", "bored");
    user.fill("Cue's fade", "5");
    user.assert_has("[[cues]]\nat = 30\nmembers = [\"cy\", \"dev\"]\nset = \"bored\"\nfade = 5\n");
    user.go_to_time(70.0);
    user.click("Reset");
    user.drop_cue("Phone", 60.0);
    assert!(user.sees("Door slam at 10 s") && user.sees("Phone at 60 s"));
    user.assert_has("duration = 75");

    user.click_at(user.harness.get_by_label("Time axis").rect().right_center() - vec2(2.0, 0.0), 1);
    user.wait_until(|user| user.step() > 850);
    user.click("Step");
    let live = user.export_y();
    assert_eq!(user.run_the_file(live.len() / 4), live);
    // The integrator has a time constant of 1 s, so it has long reached each gain.
    let at = |seconds: usize| {
        live[40 * seconds..][..4].iter().map(|y| (y * 100.0).round() / 100.0).collect::<Vec<_>>()
    };
    assert_eq!([at(29), at(59)], [[2.0, 2.0, 1.0, 0.5], [2.0, 2.0, 0.5, 0.5]]);
    assert!(at(11)[0] > 2.1 && at(65)[0] > 2.5);
}

#[test]
fn an_item_is_dragged_copied_and_deleted_each_in_one_step() {
    let text = format!("duration = 60\n{ROOM}\n[[cues]]\nat = 10 # Early.\nset = \"bored\"\n");
    let mut user = User::at_the_timeline(&text);
    user.drag_by("bored at 10 s", user.at_time(20.0, "Tracks") - user.at_time(0.0, "Tracks"));
    user.assert_has("at = 30 # Early.");
    user.click("Copy the cue");
    assert!(user.sees("bored at 30 s") && user.sees("bored at 35 s"));
    user.click("bored at 30 s");
    user.press(Modifiers::NONE, Key::Delete);
    assert!(!user.sees("bored at 30 s") && user.sees("bored at 35 s"));
    for _ in 0..3 {
        user.undo();
    }
    assert_eq!(user.text(), text);
}

#[test]
fn a_cue_gives_an_input_a_value_or_a_curve_and_follows_its_new_name() {
    let mut user = User::at_the_timeline(ROOM);
    user.drop_cue("Input", 5.0);
    user.fill("Cue's amplitude", "0.5");
    user.assert_has("inputs = { amplitude = 0.5 }");
    user.click("Make a curve of amplitude");
    let graph = user.harness.get_by_label("Curve of amplitude").rect();
    user.drag(user.at("Point 2 of amplitude"), graph.right_top() + vec2(-8.0, 20.0));
    user.click("input amplitude");
    user.fill("Name", "din");
    user.assert_has("inputs = { din = { points = [[0, 0.5], [5, 1]] } }");
}

#[test]
fn what_was_done_live_is_kept_to_the_bit() {
    let mut user = User::open(Some(ROOM));
    user.run_for(0.3);
    user.pick("Door slam", "Room");
    user.run_for(0.5);
    user.click("Member cy");
    user.fill("Fade", "1");
    user.pick("Set", "bored");
    user.run_for(1.5);
    user.click("Pause");
    let live = user.export_y();
    user.pick("Timeline", "Keep live");
    user.wait_until(|user| user.sees("Door slam at") && user.sees("bored: cy at"));
    user.assert_has("cy = { params = { seat = [-1, 2, 1] } }");
    assert_eq!(user.run_the_file(live.len() / 4), live);
}

#[test]
fn a_table_of_inputs_loads_onto_it_and_gives_what_the_table_gave() {
    let linear = ROOM.replace("amplitude = 0", "amplitude = { default = 0, between = \"linear\" }");
    for diagram in [ROOM, &linear] {
        let mut user = User::at_the_timeline(diagram);
        std::fs::write(user.path("in.csv"), "time,member,amplitude\n0.25,,1\n1,bo,4\n2,,0\n12,bo,2\n")
            .unwrap();
        let model = Setup::new(user.path("d.toml")).inputs(user.path("in.csv")).load().unwrap();
        let mut simulation = Simulation::new(&model).unwrap();
        let mut expected = Vec::new();
        for _ in 0..140 {
            simulation.step().unwrap();
            expected.extend(model.members().map(|member| simulation.value(member, "y").unwrap()));
        }
        user.click("Input table…");
        user.enter_path("in.csv");
        assert!(user.sees("in.csv: bo at 0 s"));
        assert_eq!(user.run_the_file(140), expected);
    }
}

#[test]
fn a_sound_file_goes_on_its_track_and_a_missing_one_is_refused() {
    let mut user = User::at_the_timeline(ROOM);
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/tests/files/tone.flac"),
        user.path("tone.flac"),
    )
    .unwrap();
    user.drop_cue("Sound file", 20.0);
    user.enter_path("nothing.wav");
    assert!(user.sees("cannot read") && user.text() == ROOM);
    user.click("Path");
    user.press(Modifiers::COMMAND, Key::A);
    user.enter_path("tone.flac");
    user.assert_has("at = 20\nsound = \"tone.flac\"");
    user.go_to_time(25.0);
    let live = user.export_y();
    assert_eq!(user.run_the_file(live.len() / 4), live);
    assert!(live[4 * 200..].iter().step_by(4).any(|&heard| heard > 2.01));
}
