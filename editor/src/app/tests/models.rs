//! What the editor shows of the bundled models.

use super::*;

#[test]
fn a_mixed_cast_opens_on_a_member_and_the_timeline_follows_her_plan() {
    let mut user = User::bundled("lib:ebdi/scare");
    assert!(user.text().contains("The man of the case study"));
    user.click("Member woman");
    assert!(user.text().contains("The woman of the case study"));
    user.click("Timeline");
    user.wait_until(|user| user.sees("stroll holds"));
    assert!(user.sees("IamCalm holds") && user.sees("flee does not hold"));
}

#[test]
fn the_stage_has_the_bodies_props_and_hills_that_the_diagrams_declare() {
    let mut user = User::bundled("lib:synthesis/meadow");
    user.run_for(0.1);
    let live = user.editor().driver.live.lock().unwrap();
    let scene = &live.present.scene;
    let count = |shape: &str| scene.props.iter().filter(|prop| prop.look.shape == shape).count();
    assert_eq!((scene.bodies.iter().filter(|body| body.size > 0.0).count(), scene.hills.len()), (4, 3));
    assert_eq!([count("rotor"), count("dome"), count("tree") % 6], [1, 1, 0]);
}
