//! What the editor shows of the bundled models.

use reflexa_stage::Shape;

use super::*;

#[test]
fn a_mixed_cast_opens_on_a_member_and_the_states_follow_her_plan() {
    let mut user = User::bundled("lib:ebdi/scare");
    assert!(user.text().contains("The man of the case study"));
    user.click("Member woman");
    assert!(user.text().contains("The woman of the case study"));
    user.click("States");
    user.wait_until(|user| user.sees("stroll holds"));
    assert!(user.sees("IamCalm holds") && user.sees("flee does not hold"));
}

#[test]
fn the_stage_has_the_bodies_props_and_hills_that_the_diagrams_declare() {
    let mut user = User::bundled("lib:synthesis/meadow");
    user.run_for(0.1);
    let live = user.editor().driver.live.lock().unwrap();
    let scene = &live.present.scene;
    let count = |shape| scene.props.iter().filter(|prop| prop.kind.shape == shape).count();
    assert_eq!(
        (scene.actors.iter().filter(|actor| actor.body.size > 0.0).count(), scene.hills.len()),
        (4, 3)
    );
    assert_eq!([count(Shape::Rotor), count(Shape::Dome), count(Shape::Tree) % 6], [1, 1, 0]);
}
