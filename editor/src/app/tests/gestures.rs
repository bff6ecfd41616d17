use super::*;

const PAIR: &str = "[blocks.a]\n\
                    type = \"clock\"\n\
                    \n\
                    [blocks.b]\n\
                    type = \"gain\"\n\
                    in = 0\n\
                    \n\
                    [blocks.c]\n\
                    type = \"clock\"\n\
                    \n\
                    [layout]\n\
                    a = [0, 0]\n\
                    b = [160, 0]\n\
                    c = [80, 120]\n";

#[test]
fn selecting_and_wiring_work_at_half_and_double_size() {
    for (key, distance) in [(Key::Minus, 80.0), (Key::Plus, 320.0)] {
        let mut user = User::open(Some(PAIR));
        for _ in 0..2 {
            user.press(Modifiers::NONE, key);
        }
        let a = user.at("block a");
        let b = user.at("block b");
        assert!((b.x - a.x - distance).abs() < 1.0, "{a} and {b}");
        user.drag(a - vec2(0.0, distance / 4.0), b);
        assert_eq!(Vec::from_iter(user.editor().view.selection.iter().map(|key| &key.name)), ["a", "b"]);
        user.drag(user.at("block a, output out"), user.at("block b, row 0"));
        assert_eq!(user.text(), PAIR.replace("in = 0", "in = \"a\""));
    }
}

#[test]
fn a_drag_is_one_undo_step_and_changes_one_line() {
    let mut user = User::open(Some(PAIR));
    user.drag_by("block b", vec2(40.0, 24.0));
    assert_eq!(user.text(), PAIR.replace("[160, 0]", "[200, 24]"));
    user.drag_by("Label of gain", vec2(50.0, 0.0));
    assert!(user.text().contains("gain = 2\n"), "{}", user.text());
    for _ in 0..2 {
        user.press(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(user.text(), PAIR);
}

#[test]
fn typing_adds_a_block_and_grouping_makes_a_subsystem_to_enter() {
    let mut user = User::open(Some(PAIR));
    user.enter("pois");
    assert!(user.text().contains("[blocks.poisson]"));
    user.press(Modifiers::COMMAND, Key::G);
    user.click_at(user.at("block group"), 2);
    assert!(user.editor().view.prefix == "group/" && user.sees("block poisson") && !user.sees("block a"));
    user.click("Go to d *");
    user.click("block group");
    user.press(Modifiers::NONE, Key::Delete);
    assert!(!user.text().contains("group"));
}

#[test]
fn moving_about_enters_no_history() {
    let mut user = User::open(None);
    user.click_at(user.at("block agent"), 2);
    user.press(Modifiers::NONE, Key::Plus);
    user.press(Modifiers::COMMAND, Key::F);
    user.enter("exposure");
    assert_eq!(user.editor().view.prefix, "agent/slow/novelty/");
    user.click("Probe out");
    user.wait_until(|user| user.sees("Scope of agent/slow/novelty/exposure[3]"));
    user.click("Member bo");
    assert!(!user.editor().workspace.can_undo() && !user.editor().workspace.has_unsaved_work());
}
