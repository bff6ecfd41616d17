use reflexa_runtime::{Batch, Setup};
use reflexa_stage::{Camera, Frame, GESTURES, Held, Shot, Viewpoint};

use super::*;
use crate::DEFAULT_MAPPING;

/// After so many steps, of which it takes up to `most` at once.
fn scene_after(setup: &Setup, mapping: Mapping, steps: u64, most: u64) -> Scene {
    let model = setup.load().unwrap();
    let mut simulation = Simulation::new(&model).unwrap();
    let mut batch = Batch::of_statistics(&model);
    let mut staging = Staging::new(Arc::new(mapping));
    while simulation.steps_taken() < steps {
        let allowed = staging.prepare(&mut simulation).unwrap();
        simulation.advance(allowed.min(most).min(steps - simulation.steps_taken()), &mut batch).unwrap();
        staging.observe(&simulation, batch.actions()).unwrap();
    }
    staging.scene(&simulation).unwrap()
}

fn bundled() -> Mapping {
    Mapping::open(None).unwrap()
}

fn mapping(text: &str) -> Result<Mapping, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.toml"), text).unwrap();
    Mapping::open(Some(&folder.path().join("m.toml")))
}

/// One member, who does something at the start.
fn doing(details: &str) -> Setup {
    Setup::from_text(format!(
        "blocks.start = {{ type = 'edge', in = 1 }}\n\
         blocks.it = {{ type = 'action', when = 'start', {details} }}"
    ))
}

#[test]
fn a_scene_does_not_depend_on_how_the_steps_are_taken() {
    let setup = Setup::new("lib:reflexive/audience").step(0.002);
    let [singly, at_once] = [1, u64::MAX].map(|most| scene_after(&setup, bundled(), 4103, most));
    assert!(singly == at_once);
    // The door has just slammed.
    assert!(singly.actors.iter().all(|actor| actor.shrug() > 0.5));
}

#[test]
fn an_action_of_your_own_is_a_caption_until_the_mapping_gives_it_a_gesture() {
    let setup = doing("name = 'object', words = { how = 'loudly' }");
    let shown = |mapping, steps| {
        let actor = scene_after(&setup, mapping, steps, 1).actors.remove(0);
        (actor.caption().map(str::to_owned), actor.task().map(|task| task.name))
    };
    assert_eq!(shown(bundled(), 100), (Some("object loudly".to_owned()), None));
    assert_eq!(shown(bundled(), 310), (None, None));
    let own = || mapping("[[actions]]\naction = 'object'\ngesture = 'raise_hand'\nseconds = 1.5").unwrap();
    assert_eq!(shown(own(), 140), (None, Some("raise_hand")));
    assert_eq!(shown(own(), 160), (None, None));
}

#[test]
fn a_mapping_from_before_gestures_keeps_the_bundled_ones() {
    let old = mapping("[[actions]]\naction = '*'\nbml = '<wait/>'").unwrap();
    let scene = scene_after(&doing("name = 'note', values = { duration = 7 }"), old, 690, 1);
    assert_eq!(scene.actors[0].held(), Some(Held::Notes));
}

#[test]
fn what_a_body_would_show_is_a_caption_for_a_member_with_none() {
    let scene = scene_after(&doing("name = 'face', words = { expression = 'fear' }"), bundled(), 5, 1);
    assert_eq!(scene.actors[0].caption(), Some("face fear"));
}

#[test]
fn a_mapping_names_its_mistakes_and_the_bundled_one_lists_every_gesture() {
    let error =
        |rule: &str| mapping(&format!("[[actions]]\naction = 'a'\n{rule}")).err().unwrap().to_string();
    assert!(error("gesture = 'wav'").contains("`wave`"));
    assert!(error("seconds = 2").contains("there is none"));
    assert!(error("gesture = 'nod'\nseconds = 0").contains("more than 0"));
    let comments = DEFAULT_MAPPING.lines().filter(|line| line.starts_with("#   "));
    let listed: Vec<&str> = comments.flat_map(str::split_whitespace).collect();
    assert!(GESTURES.iter().all(|gesture| listed.contains(&gesture.name)));
}

#[test]
fn members_sit_in_rows_with_a_body_as_without() {
    let places = |text: &str| {
        let scene = scene_after(&Setup::from_text(text).members(14), bundled(), 1, 1);
        scene.actors.iter().map(|actor| actor.body.place).collect::<Vec<_>>()
    };
    let plain = places("outputs.y = 1");
    assert_eq!(plain, places("blocks.body = { type = 'body', happiness = 1 }"));
    assert_eq!([plain[0], plain[13]], [Vec3::new(0.0, -2.5, 0.0), Vec3::new(-2.6, -1.5, 0.8)]);
}

#[test]
fn a_body_that_turns_to_nonsense_stays_as_it_was() {
    let text =
        "blocks.t.type = 'clock'\nblocks.body = { type = 'body', place = ['2 + 0 * ln(0.5 - t)', 0, 0] }";
    assert_eq!(scene_after(&Setup::from_text(text), bundled(), 100, 1).actors[0].body.place.x, 2.0);
}

#[test]
fn from_the_lectern_no_face_or_phone_in_the_halls_back_row_is_hidden() {
    let scene = scene_after(&Setup::new("lib:audience/hall"), bundled(), 1, 1);
    let mut frame = Frame::default();
    frame.build(
        &scene,
        &Shot { camera: Camera::at(Viewpoint::Speaker), size: [1280, 720], ..Shot::default() },
    );
    for member in 32..40 {
        for below in [0.0, 0.2] {
            let (at, scale) =
                frame.lens.in_picture(scene.actors[member].body.place - Vec3::Z * below).unwrap();
            assert_eq!(frame.targets().member_at(at), Some(member));
            // A head is 0.28 m tall.
            assert!(0.28 * scale * 720.0 > 24.0);
        }
    }
}
