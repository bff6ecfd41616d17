//! Opening a Simulink model.

use super::*;

fn servo(folder: &Path, change: impl Fn(&str) -> String) -> PathBuf {
    std::fs::write(folder.join("setup.m"), include_str!("../../../../examples/setup.m")).unwrap();
    std::fs::write(folder.join("servo.mdl"), change(include_str!("../../../../examples/servo.mdl"))).unwrap();
    folder.join("servo.mdl")
}

#[test]
fn a_model_is_imported_with_its_variables_and_then_runs() {
    let mut user = User::open(Some(""));
    servo(user.folder.path(), str::to_owned);
    user.press(Modifiers::COMMAND, Key::O);
    user.enter_path("servo.mdl");
    user.enter_path("setup.m");
    user.wait_until(|user| user.sees("5 blocks, in 1 diagram with 2 params"));
    user.settle();
    user.click("Open the diagram");
    user.assert_has("gain = \"K\"");
    assert_eq!(user.editor().workspace.path(), Some(&*user.path("servo/servo.toml").canonicalize().unwrap()));
    user.run_for(0.1);
}

#[test]
fn gaps_and_missing_values_are_marked() {
    let folder = tempfile::tempdir().unwrap();
    let model = servo(folder.path(), |text| text.replace("BlockType Gain", "BlockType S-Function"));
    let mut user = User::on(&model, folder);
    user.click("Import");
    user.wait_until(|user| user.sees("Left to do"));
    user.settle();
    user.click("Open the diagram");
    let marked: Vec<_> =
        user.editor().marks.iter().filter_map(|mark| Some(&mark.place.as_ref()?.1.name)).collect();
    assert_eq!(marked, ["tau", "Amplifier"]);
}
