use std::f32::consts::FRAC_PI_2;

use super::*;
use crate::{Body, GESTURES, Gesture, Tick};

/// The pose after each of so many ticks of 10 ms, with the body at rest before them.
fn poses(ticks: u32, action: Option<&str>, body: impl Fn(f32) -> Body) -> Vec<Pose> {
    let mut actor = Actor::new("ada");
    actor.advance(&Body::default(), &Tick::new(0.0, 0.01));
    if let Some(gesture) = action.and_then(Gesture::named) {
        actor.play(gesture, 0.0, gesture.seconds, 1.0);
    }
    let pose = |tick: u32| {
        let time = f64::from(tick) / 100.0;
        actor.advance(&body(time as f32), &Tick::new(time, 0.01));
        Pose::of(&actor)
    };
    (1..=ticks).map(pose).collect()
}

fn settled(body: Body) -> Pose {
    poses(500, None, |_| body).pop().unwrap()
}

/// As a receiver works it out, from each bone's place and turn on its parent.
fn received(pose: &Pose, bone: usize) -> Joint {
    let (place, turn) = pose.local(bone);
    let parent = BONES[bone].parent.map(|parent| received(pose, parent)).unwrap_or_default();
    Joint { at: parent.at + parent.turn * place, turn: parent.turn * turn }
}

/// In degrees to the right.
fn yaw(pose: &Pose, bone: usize) -> f32 {
    let ahead = received(pose, bone).turn * Vec3::Z;
    ahead.x.atan2(ahead.z).to_degrees()
}

fn differ(a: &Pose, b: &Pose) -> bool {
    let moved = |(a, b): (&Joint, &Joint)| a.at.distance(b.at) > 0.01 || a.turn.angle_between(b.turn) > 0.05;
    a.joints.iter().zip(&b.joints).any(moved) || a.face.iter().zip(b.face).any(|(a, b)| (a - b).abs() > 0.2)
}

#[test]
fn angles_turn_as_they_do_in_unity() {
    assert!(turn(vec3(90.0, 90.0, 0.0)).abs_diff_eq(Quat::from_xyzw(0.5, 0.5, -0.5, 0.5), 1e-6));
}

#[test]
fn the_eyes_lead_and_the_head_and_the_trunk_follow_as_far_as_the_extent_says() {
    for (gaze_extent, head, chest) in [(0.0, 35.0, 0.0), (0.33, 47.5, 0.0), (1.0, 60.0, 36.2)] {
        let gaze = Vec2::from_angle(30f32.to_radians()).extend(0.0);
        let poses = poses(400, None, |_| Body { heading: FRAC_PI_2, gaze, gaze_extent, ..Body::default() });
        assert!(poses.windows(2).all(|pair| (yaw(&pair[1], HEAD) - yaw(&pair[0], HEAD)).abs() < 3.0));
        assert!(yaw(&poses[5], SIDES[0].eye) > 20.0 && yaw(&poses[5], HEAD) < 10.0);
        for (bone, expected) in [(SIDES[0].eye, 60.0), (HEAD, head), (CHEST, chest)] {
            assert!((yaw(&poses[399], bone) - expected).abs() < 0.1, "{gaze_extent}: {}", BONES[bone].name);
        }
    }
}

#[test]
fn the_eyes_keep_their_point_through_a_nod_a_shake_and_a_lean() {
    let pose =
        settled(Body { head_pitch: 10.0, head_shake: 6.0, lean: 0.5, lean_side: 1.0, ..Body::default() });
    assert!((received(&pose, SIDES[1].eye).turn * Vec3::Z).angle_between(Vec3::Z) < 0.01);
    assert!((yaw(&pose, HEAD) - 6.0).abs() < 0.01);
    assert!(pose.joints[HEAD].at.x > 0.1 && pose.joints[HEAD].at.z > 0.05);
}

#[test]
fn each_field_of_a_body_moves_something() {
    let rest = settled(Body::default());
    let mut values = [0.0; 28];
    values[4] = 1.0;
    values[17] = 1.0;
    assert_eq!(Body::read(&values), Some(Body::default()));
    let mut changed = vec![(8, 1.0), (8, 2.0), (8, 3.0), (11, 20.0), (12, 20.0), (13, 20.0)];
    changed.extend([5, 6, 9, 10, 15, 18, 20, 21, 22, 23, 24, 25, 26, 27].map(|column| (column, 1.0)));
    changed.extend((1..=7).map(|hands| (14, f64::from(hands))));
    let mut seen = vec![rest];
    for (column, value) in changed {
        let mut values = values;
        values[column] = value;
        let pose = settled(Body::read(&values).unwrap());
        assert!(seen.iter().all(|other| differ(other, &pose)), "{column} at {value}");
        seen.push(pose);
    }
}

#[test]
fn each_gesture_shows_with_no_jump_and_ends() {
    let rest = poses(700, None, |_| Body::default());
    for gesture in GESTURES {
        let poses = poses(700, Some(gesture.name), |_| Body::default());
        assert!(poses.iter().zip(&rest).any(|(pose, rest)| differ(pose, rest)), "{}", gesture.name);
        assert!(!differ(&poses[699], &rest[699]), "{}", gesture.name);
        for pair in poses.windows(2) {
            let jump = pair[0].joints.iter().zip(&pair[1].joints).map(|(a, b)| a.at.distance(b.at));
            assert!(jump.fold(0.0, f32::max) < 0.06, "{}", gesture.name);
        }
    }
}

#[test]
fn the_bones_bring_both_wrists_to_their_place() {
    let pose = settled(Body { hands: 7.0, ..Body::default() });
    for side in SIDES {
        let wrist = received(&pose, side.arm + 2).at;
        assert!(wrist.distance(side.mirror(vec3(0.05, SEATED_HIPS + 0.2, 0.33))) < 1e-4);
    }
}

#[test]
fn a_nod_gives_way_to_a_body_that_nods_by_itself() {
    let nodding = |time: f32| Body { head_pitch: 10.0 * (12.0 * time).sin(), ..Body::default() };
    assert_eq!(poses(50, Some("nod"), nodding), poses(50, None, nodding));
}

#[test]
fn a_body_that_moves_gets_up_and_walks_with_a_foot_on_the_floor() {
    let walking = |time| Body { place: vec3(1.3 * time, 0.0, 0.0), gaze: Vec3::X * 99.0, ..Body::default() };
    let poses = poses(400, None, walking);
    let ankles = |pose: &Pose| SIDES.map(|side| pose.joints[side.leg + 2].at);
    let mut longest_stride = 0f32;
    for pose in &poses[200..] {
        let [left, right] = ankles(pose);
        assert!((left.y.min(right.y) - 0.08).abs() < 0.01 && pose.joints[HIPS].at.y > 0.85);
        longest_stride = longest_stride.max((left.z - right.z).abs());
    }
    // Two steps a second cover the 1.3 m.
    assert!((longest_stride - 0.65).abs() < 0.01);
}

#[test]
fn people_breathe() {
    let heights =
        poses(500, None, |_| Body::default()).into_iter().map(|pose| pose.joints[SIDES[1].arm].at.y);
    let (low, high) = heights.fold((9f32, 0f32), |(low, high), height| (low.min(height), high.max(height)));
    assert!((0.004..0.01).contains(&(high - low)));
}
