//! The page of a fuzzy block.

use super::*;

impl User {
    /// With a new fuzzy block, whose rules are open.
    fn with_rules() -> Self {
        let mut user = Self::open(Some(""));
        user.enter("fuzzy");
        user.fill("Field noise", "0.25");
        user.click("Open the rules of fuzzy");
        user
    }

    fn rules(&self) -> &str {
        let workspace = &self.editor().workspace;
        workspace.text(workspace.at("fuzzy/file").unwrap()).unwrap()
    }
}

#[test]
fn a_handle_reshapes_a_set_in_one_undo_step() {
    let mut user = User::with_rules();
    let before = user.rules().to_owned();
    let foot = user.at("Handle 2 of quiet of noise");
    user.drag(foot, foot.lerp(user.at("Handle 1 of loud of noise"), 0.4));
    assert_eq!(user.rules(), before.replace("(0, 1) (1, 0)", "(0, 1) (0.6, 0)"));
    user.undo();
    assert_eq!(user.rules(), before);
}

#[test]
fn variables_sets_and_rules_are_made_by_choosing() {
    let mut user = User::with_rules();
    user.click("+ input variable");
    user.fill("Name of the variable input1", "crowding");
    user.click("Add a set to unease");
    user.fill("Name of the fuzzy set", "some");
    user.assert_has("in = { noise = 0.25, crowding = 0 }");
    user.pick("Rules", "Add a rule");
    user.click("Add a condition of rule 3");
    user.click("Joint before condition of rule 3 2");
    user.click("Verb in condition of rule 3 2");
    user.pick("Set in conclusion of rule 3 1", "some");
    user.click("Delete rule 1");
    assert!(user.rules().contains("RULE 3 : IF noise IS quiet OR crowding IS NOT low THEN unease IS some;"));
    assert!(!user.rules().contains("RULE 1") && user.editor().marks.is_empty());
    user.click("Surface");
    user.wait_until(|user| user.sees("Surface of unease"));
}

#[test]
fn a_click_in_the_text_selects_nothing_and_a_mistake_shows_on_its_line_and_its_block() {
    let mut user = User::with_rules();
    let length = user.rules().len();
    user.click("Text");
    let text = user.harness.get_by_label("Text of the rules").rect();
    user.click_at(text.min + vec2(400.0, 10.0), 1);
    user.enter("\nnonsense");
    assert!(user.sees("Line 2: expected a section"));
    user.click("Page Diagram");
    assert_eq!(user.rules().len(), length + "\nnonsense\n".len());
    assert_eq!(user.editor().marks[0].place.as_ref().unwrap().1.name, "fuzzy");
}

#[test]
fn rules_fire_while_paused_and_after_an_edit() {
    let mut user = User::with_rules();
    user.run_for(0.1);
    user.click("Pause");
    user.fill("Field noise", "1");
    user.wait_until(|user| user.sees("1 of 2 rules firing"));
    user.click("Page Diagram");
    user.click_at(user.at("Canvas") + vec2(0.0, 200.0), 1);
    user.click("block fuzzy");
    user.wait_until(|user| user.sees("1 of 2 rules firing"));
}

#[test]
fn another_file_of_rules_brings_its_inputs() {
    let mut user = User::with_rules();
    std::fs::write(user.path("other.fcl"), user.rules().replace("noise", "crowding")).unwrap();
    user.click("Use a file…");
    user.enter_path("other.fcl");
    user.click("Take the file's inputs");
    user.assert_has("file = \"other.fcl\"\nin = { crowding = 0 }");
}
