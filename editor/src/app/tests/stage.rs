//! The stage, films and rehearsals. The tests that draw in 3D are left to `.ci/run`.

use std::sync::Arc;

use reflexa_stage::{Scene, Vec3};

use super::*;
use crate::driver::Order;

/// It claps for a second when the talk ends.
const LISTENERS: &str = "params = { seat = [0, 3, 1.2], zeal = 0.5 }\n\
    inputs = { over.hears = 'ended', speaker = [0, 0, 1.6], speaker_gaze = [0, 0, 0] }\n\
    blocks.clapping = { type = 'timer', start = 'over', duration = 1 }\n\
    blocks.body = { type = 'body', place = 'seat', heading = -1.57, hands = '3 * clapping.running' }\n\
    outputs.engagement = 'zeal'\n\
    sets.keen = { doc = 'Hangs on every word', zeal = 0.9 }\n\
    members = { a.params.seat = [-1, 3, 1.2], b.params.seat = [0, 3, 1.2], c.params.seat = [1, 3, 1.2] }\n";

impl User {
    fn scene(&self) -> Arc<Scene> {
        self.editor().driver.live.lock().unwrap().present.scene.clone()
    }

    fn order(&mut self, order: Order) {
        self.harness.state_mut().driver.order(order);
    }

    fn scene_at(&mut self, step: u64) -> Arc<Scene> {
        self.wait_until(|user| (user.scene().time * 100.0).round() as u64 == step);
        self.scene()
    }

    fn start_a_talk(&mut self) {
        std::fs::write(self.path("talk.wav"), super::voice::tone()).unwrap();
        let voice = self.path("talk.wav").display().to_string();
        self.harness.state_mut().driver.linking.add(reflexa_links::LinkKind::Voice, voice);
        self.click("Rehearse");
        self.wait_until(|user| user.sees("Hangs on every word") && user.sees("Level of the voice"));
        self.click("keen");
        self.click("Start the talk");
        self.wait_until(|user| user.sees("End the talk"));
    }
}

#[test]
fn going_back_shows_the_very_scene_that_was_there() {
    let mut user = User::bundled("lib:audience/hall");
    user.click("Pause");
    user.click("Reset");
    let mut scenes = Vec::new();
    for step in 1..=330 {
        user.order(Order::StepOnce);
        if [70, 215, 260].contains(&step) {
            scenes.push((step, user.scene_at(step)));
        }
    }
    user.scene_at(330);
    for index in [1, 2, 0, 2] {
        let (step, scene) = &scenes[index];
        user.order(Order::Seek(*step));
        assert!(user.scene_at(*step) == *scene, "{step}");
    }
}

#[test]
fn an_edit_shows_on_the_stage_while_the_run_waits() {
    let mut user =
        User::open(Some("params.seat = [0, 0, 1]\nblocks.body = { type = 'body', place = 'seat' }\n"));
    user.run_for(0.1);
    user.click("Pause");
    user.drag_by("Room", vec2(80.0, 0.0));
    user.wait_until(|user| user.scene().actors[0].body.place == Vec3::new(1.0, 0.0, 1.0));
    for (step, x) in [(0, 0.0), (u64::MAX, 1.0)] {
        user.order(Order::Seek(step));
        user.wait_until(|user| user.scene().actors[0].body.place.x == x);
    }
}

#[test]
fn a_rehearsal_goes_from_choosing_an_audience_to_the_applause_and_the_report() {
    let mut user = User::open(Some(LISTENERS));
    user.start_a_talk();
    assert!(user.sees("0:0") && !user.sees("Export") && !user.sees("keen"));
    user.run_for(1.5);
    user.click("End the talk");
    user.wait_until(|user| user.scene().actors.iter().all(|actor| actor.task().is_some()));
    user.order(Order::Speed(20.0));
    user.wait_until(|user| user.sees("How your talk went") && user.sees("90%"));

    user.harness.run_steps(5);
    user.click("Cancel");
    user.click("Leave");
    // The talk is still there to go through, and nothing listens any more.
    assert!(user.sees("Export") && user.editor().progress().unwrap().0 > 10.0);
    assert_eq!(user.editor().driver.linking.voice(), None);
}

#[test]
fn a_trainer_keeps_the_editor_beside_the_rehearsal() {
    let mut user = User::open(Some(LISTENERS));
    user.start_a_talk();
    // Held down, it ends the talk and does no more.
    for _ in 0..5 {
        user.harness.key_down(Key::Escape);
        user.harness.run_steps(2);
    }
    user.harness.key_up(Key::Escape);
    user.click("See the report");
    user.press(Modifiers::NONE, Key::Escape);
    user.click("With a trainer");
    assert!(user.sees("Export") && user.sees("Start the talk"));
}

#[test]
#[ignore = "needs a graphics driver; .ci/run includes it"]
fn where_the_camera_points_is_the_speakers_gaze() {
    let mut user = User::open(Some(LISTENERS));
    user.start_a_talk();
    let gaze = |user: &User| {
        let live = user.editor().driver.live.lock().unwrap();
        live.wires.get("speaker_gaze.out").map_or([0.0; 2], |reading| [reading.values[0], reading.values[1]])
    };
    user.wait_until(|user| gaze(user)[1] > 2.0);
    assert!(gaze(&user)[0].abs() < 0.01);
    // To the right of a speaker who faces along y lies x.
    user.drag_by("Hall", vec2(-400.0, 0.0));
    user.wait_until(|user| gaze(user)[0] > 0.5);
}

#[test]
#[ignore = "needs a graphics driver; .ci/run includes it"]
fn a_click_in_3d_chooses_a_member_and_the_export_takes_a_still_of_it() {
    let mut user = User::open(Some(LISTENERS));
    user.click("Speaker");
    user.wait_until(|user| user.editor().window.stage.viewer.drawn.is_some());
    user.click("Room");
    assert_eq!(user.editor().view.focus, "b");

    for label in ["Follow", "Export", "A film", "One PNG", "Path"] {
        user.click(label);
    }
    user.press(Modifiers::COMMAND, Key::A);
    user.enter_path("b.png");
    user.wait_until(|user| user.editor().dialog.is_none());
    let header = &std::fs::read(user.path("b.png")).unwrap()[16..24];
    assert_eq!(header, [1280u32.to_be_bytes(), 720u32.to_be_bytes()].concat());
}
