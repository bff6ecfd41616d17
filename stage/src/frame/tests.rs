use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, vec3};

use super::crowd::MOST_POSED;
use super::*;
use crate::models::Model;
use crate::{Actor, Body, PropKind, Tick, Viewpoint, seat_in_rows};

/// So many members who all have this body.
fn cast(count: usize, body: Body) -> Scene {
    let mut actors: Vec<Actor> = (0..count).map(|index| Actor::new(&format!("m_{index}"))).collect();
    for actor in &mut actors {
        actor.advance(&body, &Tick::new(0.0, 0.01));
    }
    seat_in_rows(&mut actors);
    Scene { actors, ..Scene::default() }
}

fn frame(scene: &Scene, viewpoint: Viewpoint) -> Frame {
    let mut frame = Frame::default();
    frame.build(scene, &Shot { camera: Camera::at(viewpoint), size: [1280, 720], ..Shot::default() });
    frame
}

fn instances(frame: &Frame, model: Model) -> Vec<instance::Instance> {
    let batches = frame.instances.batches().filter(|(batch, _)| batch.model == model);
    batches.flat_map(|(_, instances)| instances.iter().copied()).collect()
}

#[test]
fn members_with_no_place_sit_in_raked_rows_with_their_heads_where_their_seats_are() {
    for heading in [0.0, -FRAC_PI_2, 3.1] {
        let scene = cast(24, Body { heading, ..Body::default() });
        let frame = frame(&scene, Viewpoint::Orbit);
        assert_eq!((frame.heads.len(), instances(&frame, Model::Chair).len()), (24, 24));
        for (index, actor) in scene.actors.iter().enumerate() {
            assert_eq!(actor.body.place.z, 0.4 * (index / 6) as f32);
            assert!(
                scene.actors[..index].iter().all(|other| other.body.place.distance(actor.body.place) > 0.99)
            );
        }
        for head in &frame.heads {
            assert!(head.middle.distance(scene.actors[head.member].body.place.xzy()) < 0.1);
        }
    }
}

#[test]
fn a_click_on_a_head_chooses_its_member_and_one_on_the_ceiling_nobody() {
    let scene = cast(12, Body::default());
    for viewpoint in [Viewpoint::Speaker, Viewpoint::Orbit] {
        let frame = frame(&scene, viewpoint);
        for (member, actor) in scene.actors.iter().enumerate() {
            let (at, _) = frame.lens.in_picture(actor.body.place).unwrap();
            assert_eq!(frame.targets().member_at(at), Some(member));
        }
        assert_eq!(frame.targets().member_at(Vec2::new(0.5, 0.0)), None);
    }
}

#[test]
fn a_followed_member_is_in_the_middle_and_nobody_hides_it() {
    let scene = cast(24, Body::default());
    for member in 0..24 {
        assert_eq!(
            frame(&scene, Viewpoint::Follow(member)).targets().member_at(Vec2::splat(0.5)),
            Some(member)
        );
    }
}

#[test]
fn people_differ_by_name_unless_they_are_given_one_appearance() {
    let kinds = |appearance| {
        let frame = frame(&cast(40, Body { appearance, ..Body::default() }), Viewpoint::Orbit);
        let mut colours: Vec<_> = instances(&frame, Model::Torso)
            .iter()
            .map(|torso| torso.colours.map(|colour| colour.0))
            .collect();
        colours.sort();
        colours.dedup();
        colours.len()
    };
    assert!(kinds(0.0) > 35);
    assert_eq!(kinds(7.0), 1);
}

#[test]
fn beyond_a_thousand_the_farthest_lose_their_limbs() {
    let frame = frame(&cast(3000, Body::default()), Viewpoint::Orbit);
    assert!(frame.heads.len() > 2500);
    assert_eq!(instances(&frame, Model::Head).len(), frame.heads.len());
    assert_eq!(instances(&frame, Model::Torso).len(), MOST_POSED);
}

#[test]
fn a_caption_shows_in_a_large_cast_and_none_covers_another() {
    let mut scene = cast(2000, Body::default());
    scene.actors[1234].say("objects".into(), 0.0);
    let labels = frame(&scene, Viewpoint::Orbit).labels;
    assert_eq!(labels.iter().map(|label| label.text.as_str()).collect::<Vec<_>>(), ["objects"]);

    for actor in &mut scene.actors {
        actor.say("objects".into(), 0.0);
    }
    let labels = frame(&scene, Viewpoint::Orbit).labels;
    assert!(labels.len() > 40);
    for (index, label) in labels.iter().enumerate() {
        let is_apart = |other: &Label| (other.at - label.at).abs().cmpgt(Vec2::new(0.05, 0.03)).any();
        assert!(labels[..index].iter().all(is_apart));
    }
}

#[test]
fn every_shape_is_drawn_and_no_size_or_place_upsets_a_frame() {
    let names =
        "disc box board area dome tree blot flame rotor ring person door screen lectern house jet helicopter";
    for shape in names.split(' ').map(|name| Shape::named(name).unwrap()) {
        let kind = std::sync::Arc::new(PropKind { shape, colour: "red".to_owned(), label: "it".to_owned() });
        let count = |place: Vec3, size, shown, viewpoint| {
            let mut scene = cast(2, Body { place, size, ..Body::default() });
            scene.props.push(crate::Prop { kind: kind.clone(), place: -place, size, heading: 1.0, shown });
            let frame = frame(&scene, viewpoint);
            assert!(frame.lens.projection().is_finite(), "{shape:?}");
            frame.count()
        };
        let drawn = [0.0, 1.0].map(|shown| count(Vec3::X, 1.0, shown, Viewpoint::Orbit));
        assert!(drawn[1] > drawn[0], "{shape:?}");
        for (place, size) in [(vec3(1e7, -1e7, 1e7), 1e7), (Vec3::ZERO, 0.0), (Vec3::NEG_ONE, 1e-30)] {
            for viewpoint in
                [Viewpoint::Speaker, Viewpoint::Orbit, Viewpoint::Follow(1), Viewpoint::Follow(9)]
            {
                assert!(count(place, size, 1.0, viewpoint) < 20_000);
            }
        }
    }
}

#[test]
fn those_who_stand_on_one_spot_get_level_rows() {
    let scene = cast(12, Body { standing: 1.0, ..Body::default() });
    assert_eq!(scene.actors[11].body.place, vec3(-1.3, 2.5, 0.0));
    assert!(!scene.is_indoors());
}

#[test]
fn someone_can_walk_out_of_a_room_which_stays_as_it_is() {
    let mut scene = cast(6, Body::default());
    let before = Setting::of(&scene);
    let start = scene.actors[0].body;
    for step in 1..2000 {
        let body = Body { place: start.place + Vec3::X * 0.01 * step as f32, ..start };
        scene.actors[0].advance(&body, &Tick::new(0.01 * f64::from(step), 0.01));
    }
    let [before, after] = [before, Setting::of(&scene)].map(|setting| setting.room.unwrap().walls);
    assert!(before.low.distance(after.low) + before.high.distance(after.high) < 1e-3);
    assert!(scene.actors[0].standing.value == 1.0 && after.high.x < 10.0);
}
