//! The tables of sets and of members.

use super::*;

pub const ROOM: &str = r#"step = 0.1

[params]
gain = { value = 1, min = 0, doc = "How much is heard" }
seat = [0, 0, 1]

[inputs]
amplitude = 0
source = [0, 0, 0]

[blocks]
body = { type = "body", place = "seat" }
heard = { type = "leaky_integrator", in = "gain * (1 + amplitude)" }

[outputs]
y = "heard"

[sets.bored]
gain = 0.5 # Measured.

[sets.keen]
gain = 2

[members]
ada = { set = "keen", params = { seat = [-1, 0, 1] } }
bo = { set = "keen", params = { seat = [1, 0, 1] } }
cy = { params = { seat = [-1, 2, 1] } }
dev = { set = ["keen", "bored"], params = { seat = [1, 2, 1] } }
"#;

pub fn choose_the_back_row(user: &mut User) {
    let room = user.harness.get_by_label("Room").rect();
    user.drag(room.min + vec2(3.0, 3.0), room.right_center() - vec2(3.0, 0.0));
    assert_eq!(Vec::from_iter(&user.editor().view.members), ["cy", "dev"]);
}

#[test]
fn a_set_is_edited_spread_renamed_and_deleted_in_its_table() {
    let mut user = User::open(Some(ROOM));
    user.click("Page Sets");
    user.fill("gain in bored", "0.25");
    user.assert_has("gain = 0.25 # Measured.");
    user.pick("Spread of gain in keen", "uniform");
    user.assert_has("gain = { uniform = [1.6, 2.4] }");
    user.press(Modifiers::NONE, Key::Escape);
    assert!(user.sees("gain in keen: 1.6 to 2.4"));
    user.fill("Name of keen", "eager");
    user.assert_has(r#"dev = { set = ["eager", "bored"]"#);
    user.pick("Menu of eager", "Delete the set");
    user.assert_has(r#"dev = { set = ["bored"]"#);
    assert!(!user.text().contains("eager"));
    for _ in 0..4 {
        user.undo();
    }
    assert_eq!(user.text(), ROOM);
}

#[test]
fn a_new_set_is_named_filled_in_and_given_to_members() {
    let mut user = User::open(Some(ROOM));
    user.click("Page Sets");
    user.click("Add a set");
    user.enter("shy");
    user.pick("Add a row", "seat");
    user.fill("seat in shy", "[0, 9, 1]");
    user.assert_has("[sets.shy]\nseat = [0, 9, 1]");
    user.pick("Menu of shy", "Give it to the chosen members (1)");
    user.assert_has(r#"ada = { set = "shy""#);
}

#[test]
fn members_are_chosen_by_a_box_or_by_set_and_changed_in_their_table() {
    let mut user = User::open(Some(ROOM));
    choose_the_back_row(&mut user);
    user.pick("Choose", "All who are keen");
    assert_eq!(Vec::from_iter(&user.editor().view.members), ["ada", "bo", "dev"]);
    user.click("Audience");
    user.fill("gain of cy", "3");
    user.assert_has("cy = { params = { seat = [-1, 2, 1], gain = 3 } }");
    user.pick("Set of bo", "bored");
    assert_eq!(user.text().matches(r#"set = "bored""#).count(), 3);
}

#[test]
fn a_default_that_a_set_overrides_says_so() {
    let mut user = User::open(Some(ROOM));
    user.wait_until(|user| user.sees("Overridden for ada: 2 from the set keen"));
    user.click("Member cy");
    user.click("Diagram");
    assert!(!user.sees("from the set") && user.sees("Overridden for cy: -1, 2, 1 from a value of its own"));
}

#[test]
fn a_set_that_a_cue_has_given_stays_in_force_under_a_new_name() {
    let mut user =
        User::open(Some(&format!("{ROOM}\n[[cues]]\nat = 0\nmembers = \"cy\"\nset = \"bored\"\n")));
    user.run_for(0.2);
    user.click("Page Sets");
    user.fill("Name of bored", "weary");
    user.run_for(0.3);
    assert!(user.editor().driver.live.lock().unwrap().present.members[2].sets().eq(["weary"]));
}

#[test]
fn a_wrong_value_is_marked_in_its_cell() {
    let mut user = User::open(Some(ROOM));
    user.click("Page Sets");
    user.fill("gain in keen", "-5");
    assert!(user.sees("gain in keen is wrong") && !user.sees("gain in bored is wrong"));
}
