//! Giving a talk, and getting its report.

use super::*;

const LISTENER: &str =
    "inputs = { f.hears = 'pitch', over.hears = 'ended' }\noutputs.engagement = 'f / 400'\n";

impl User {
    fn heard(&self, input: &str) -> f64 {
        let live = self.editor().driver.live.lock().unwrap();
        live.wires.get(&format!("{input}.out")).map_or(0.0, |reading| reading.values[0])
    }
}

/// A minute of 200 Hz, as a WAV of 8,000 bytes a second.
pub fn tone() -> Vec<u8> {
    let header =
        b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";
    let sample = |index| (128.0 + 100.0 * (std::f64::consts::TAU * f64::from(index) / 40.0).sin()) as u8;
    header.iter().copied().chain((0..480_000).map(sample)).collect()
}

#[test]
fn a_talk_is_chosen_heard_ended_and_reported() {
    let mut user = User::open(Some(LISTENER));
    std::fs::write(user.path("talk.wav"), tone()).unwrap();
    user.click("Inputs");
    user.click("Voice");
    user.click("A sound file…");
    user.enter_path("talk.wav");
    user.wait_until(|user| user.sees("Level of the voice") && (user.heard("f") - 200.0).abs() < 1.0);

    // It plays again from its start.
    user.click("Reset");
    user.run_for(2.2);
    assert!((user.heard("f") - 200.0).abs() < 1.0);
    user.click("End the talk");
    user.wait_until(|user| user.heard("over") == 1.0 && user.heard("f") == 0.0);

    user.click("Report");
    user.wait_until(|user| user.sees("a model's reaction") && user.sees("Who was lost"));
    user.harness.run_steps(5);
    user.click("Path");
    user.press(Modifiers::COMMAND, Key::A);
    user.enter_path("mine.html");
    assert!(std::fs::read_to_string(user.path("mine.html")).unwrap().contains("1 listener for"));
}

#[test]
fn a_file_that_is_no_sound_gets_a_message_and_the_run_goes_on() {
    let mut user = User::open(Some(LISTENER));
    user.click("Inputs");
    user.click("Voice");
    user.click("A sound file…");
    user.enter_path("d.toml");
    user.wait_until(|user| user.sees("it is no sound file"));
    user.run_for(0.1);
}
