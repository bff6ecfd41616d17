//! State charts, and curves.

use super::*;

const MACHINE: &str = r#"[blocks.mind]
type = "state_machine"
states.calm = {} # The first.
states.alert = {}

[outputs]
y = "mind.alert"
"#;

#[test]
fn states_and_transitions_are_dragged_out_renamed_nested_and_watched() {
    let mut user = User::open(Some(MACHINE));
    user.click_at(user.at("block mind"), 2);
    assert!(user.sees("state calm is active"));
    user.drag(user.at("state calm, dot"), user.at("state alert"));
    user.assert_has(r#"{ from = "calm", to = "alert", after = 1 }"#);
    user.fill("Field after", "0.1");
    user.wait_until(|user| user.sees("state alert is active"));

    user.drag(user.at("state alert, dot"), user.at("state alert") + vec2(0.0, 160.0));
    user.enter("scared");
    user.assert_has(r#"{ from = "alert", to = "scared", after = 1 }"#);
    user.click_at(user.at("state alert"), 2);
    user.enter("wary");
    user.assert_has(r#"y = "mind.wary""#);

    user.drag(user.at("New state"), user.at("state calm") - vec2(0.0, 160.0));
    user.enter("awake");
    let before = user.text();
    user.drag(user.at("state wary"), user.at("state awake"));
    user.assert_has(r#"states.wary = { within = "awake" }"#);
    user.drag(user.at("state wary"), user.at("state calm") + vec2(-160.0, 0.0));
    assert!(!user.text().contains("within"));
    user.undo();
    user.undo();
    assert_eq!(user.text(), before);

    user.click("state scared");
    user.press(Modifiers::NONE, Key::Delete);
    user.click("transition 1 from calm to wary");
    user.click("Delete the transition");
    assert!(!user.text().contains("scared") && !user.text().contains("from ="));
    user.assert_has("states.calm = {} # The first.");
}

#[test]
fn a_point_of_a_lookup_is_dragged_added_and_removed() {
    let text = "blocks.map = { type = \"lookup\", in = 0, points = [[0, 0], [4, 4], [10, 10]] }\n";
    let mut user = User::open(Some(text));
    user.click("block map");
    let corner = user.at("Point 1 of map");
    let size = user.at("Point 3 of map") - corner;
    user.drag(user.at("Point 2 of map"), corner + size * vec2(0.2, 0.8));
    user.assert_has("[[0, 0], [2, 8], [10, 10]]");
    user.click_at(corner + size * vec2(0.6, 0.3), 2);
    user.assert_has("[[0, 0], [2, 8], [6, 3], [10, 10]]");
    user.click_at(user.at("Point 2 of map"), 2);
    user.assert_has("[[0, 0], [6, 3], [10, 10]]");
}

#[test]
fn sigmoids_and_filters_show_their_curves_and_a_block_a_live_plot() {
    let text = "params.k = 2\n[blocks]\ns = { type = \"sigmoid\", in = 0, slope = \"k\" }\n\
                f = { type = \"filter\", in = \"s\", cutoff = \"k\" }\n";
    let mut user = User::open(Some(text));
    for block in ["s", "f"] {
        user.click(&format!("block {block}"));
        assert!(user.sees(&format!("Curve of {block}")));
    }
    user.click("Live plot");
    user.fill("Name", "g");
    user.assert_has("[view]\ng = { plot = true }");
    user.click("Live plot");
    assert!(!user.text().contains("view"));
}
