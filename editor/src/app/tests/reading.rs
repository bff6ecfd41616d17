//! What helps to find one's way: frames, stubs, the gallery, the search and the help.

use super::*;

const CHAIN: &str = r#"[blocks]
a = { type = "clock" }
b = { type = "gain", in = "2 * a" }
c = { type = "clamp", in = 0 }

[layout]
a = [0, 0]
b = [400, 0]
c = [200, 160]
"#;

#[test]
fn a_frame_has_a_title_carries_its_blocks_and_is_resized() {
    let mut user = User::open(Some(CHAIN));
    user.click("block c");
    user.press(Modifiers::COMMAND, Key::B);
    user.enter("Limits");
    user.assert_has(r#"title = "Limits""#);
    user.drag_by("frame frame", vec2(40.0, 16.0));
    user.assert_has("c = [240, 176]");
    user.assert_has("at = [224, 136]");
    let before = user.text();
    user.drag_by("frame frame, corner", vec2(80.0, 0.0));
    assert!(user.text() != before && user.text().contains("c = [240, 176]"));
}

#[test]
fn a_block_that_is_dropped_onto_a_wire_goes_into_it() {
    let mut user = User::open(Some(CHAIN));
    let on_the_wire = user.at("block a, output out") + vec2(150.0, 0.0);
    user.drag(user.at("block c"), on_the_wire);
    user.assert_has(r#"in = "2 * c" }"#);
    user.assert_has(r#"c = { type = "clamp", in = "a" }"#);
    user.undo();
    user.drag(user.at("Add gain"), user.at("block a, output out") + vec2(30.0, 0.0));
    user.assert_has(r#"in = "2 * gain" }"#);
    user.assert_has("type = \"gain\"\nin = \"a\"");
}

#[test]
fn ungrouping_undoes_grouping() {
    let mut user = User::open(Some(CHAIN));
    user.click("block b");
    user.press(Modifiers::COMMAND, Key::G);
    assert!(!user.sees("block b"));
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    user.assert_has(r#"b = { type = "gain", in = "2 * a" }"#);
    user.assert_has("b = [400, 0]");
    assert!(!user.text().contains("group"));
}

#[test]
fn a_wire_becomes_a_stub() {
    let mut user = User::open(Some(CHAIN));
    let pos = user.at("block a, output out") + vec2(30.0, 0.0);
    user.harness.hover_at(pos);
    for pressed in [true, false] {
        let button = PointerButton::Secondary;
        user.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }
    user.settle();
    user.click("Draw the wires of a as named stubs");
    user.assert_has("a = { stubs = true }");
}

#[test]
fn panels_fold_away_and_come_back() {
    let mut user = User::open(Some(CHAIN));
    for panel in ["left", "bottom", "right"] {
        user.click(&format!("Fold away the {panel} panel"));
    }
    let canvas = user.harness.get_by_label("Canvas").rect();
    assert!(canvas.width() > 1550.0 && canvas.height() > 900.0);
    user.click("Show the left panel");
    assert!(user.sees("Search the blocks"));
}

#[test]
fn the_gallery_opens_a_scene_and_a_recent_file() {
    let mut user = User::open(Some(CHAIN));
    user.pick("Page Gallery", "Open A meadow");
    assert!(user.text().contains("A meadow with four creatures"));
    user.pick("Page Gallery", "d.toml");
    assert_eq!(user.text(), CHAIN);
}

#[test]
fn the_search_knows_other_names_and_prefers_the_true_one() {
    let searches = [
        ("not", "not"),
        ("less", "threshold"),
        ("Saturation", "clamp"),
        ("unit delay", "delay"),
        ("note", "note"),
    ];
    for (typed, found) in searches {
        assert_eq!(crate::offers::matching(typed)[0].name, found);
    }
    let mut user = User::open(Some(CHAIN));
    user.enter("not");
    user.assert_has(r#"type = "not""#);
}

#[test]
fn the_help_has_the_shortcuts_and_a_page_for_each_block() {
    let mut user = User::open(Some(CHAIN));
    user.pick("block c", "Help of c");
    assert!(user.sees("Also known as: saturation"));
    user.press(Modifiers::NONE, Key::F1);
    assert!(user.sees("Ungroup") && user.sees("Put a block into a wire"));
}
