//! Brings hands and feet to their places, by two-bone inverse kinematics.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::skeleton::{HEAD, HIPS, Side, UPPER_CHEST};
use super::{BONES, Pose};
use crate::Actor;
use crate::motion::{aligning, ease, phase};

/// How high an ankle is above the floor.
const ANKLE: f32 = 0.08;
/// The left and the right ankle of someone who sits: upright, and in each other posture.
const SEATED_FEET: [[Vec3; 2]; 4] = [
    [vec3(0.11, ANKLE, 0.4), vec3(0.11, ANKLE, 0.38)],
    [vec3(0.17, ANKLE, 0.66), vec3(0.15, ANKLE, 0.6)],
    [vec3(-0.03, ANKLE, 0.52), vec3(-0.04, ANKLE + 0.02, 0.62)],
    [vec3(0.03, ANKLE, 0.4), vec3(-0.15, 0.3, 0.53)],
];
/// Where the chest and the head are at rest, from the hips.
const CHEST_AT_REST: Vec3 = vec3(0.0, 0.29, 0.0);
const HEAD_AT_REST: Vec3 = vec3(0.0, 0.5, 0.0);
/// Each with its strides a second. A gait's rhythm is fixed, and its strides grow with the speed.
const WALK: f32 = 1.0;
const RUN: f32 = 1.5;
const LONGEST_STEP: f32 = 0.4;

/// How far a walk or a run has got.
#[derive(Default)]
pub struct Gait {
    /// For the left and the right foot, how far it is from where it would stand.
    feet: [Vec3; 2],
    running: f32,
    /// How far the hips sink, in metres.
    pub dip: f32,
    /// Of the trunk, in degrees.
    pub lean: f32,
    pub twist: f32,
}

impl Gait {
    pub fn of(actor: &Actor) -> Self {
        let velocity = vec2(actor.velocity[0].value, actor.velocity[1].value) / actor.body.size.max(0.1);
        if velocity == Vec2::ZERO {
            return Self::default();
        }
        let running = ease((velocity.length() - 1.7) / 0.4);
        let mut gait = Self { running, lean: 9.0 * running, ..Self::default() };
        for (rhythm, share, lift) in [(WALK, 1.0 - running, 0.09), (RUN, running, 0.22)] {
            let step = (velocity / (4.0 * rhythm)).clamp_length_max(LONGEST_STEP);
            for (side, foot) in gait.feet.iter_mut().enumerate() {
                let (back, ahead) = (phase(actor.clock(), rhythm) + PI * side as f32).sin_cos();
                let height = lift * (-back).max(0.0) * (8.0 * step.length()).min(1.0);
                *foot += share * vec3(step.x * ahead, height, step.y * ahead);
            }
        }
        gait.dip = 0.62 * gait.feet[0].with_y(0.0).length_squared() + 0.02 * running;
        gait.twist = -18.0 * gait.feet[0].z;
        gait
    }
}

/// A turn about an axis, by the angle that has this cosine.
fn about(axis: Vec3, cosine: f32) -> Quat {
    let cosine = cosine.clamp(-1.0, 1.0);
    Quat::from_vec4((axis * (0.5 - 0.5 * cosine).sqrt()).extend((0.5 + 0.5 * cosine).sqrt()))
}

impl Pose {
    /// Bends `upper` and the bone after it, so that the end of that comes to `goal`, with the joint between
    /// them towards `pole`. At rest they point `along`, and the lower one bends towards `bend`.
    #[inline(always)]
    fn reach(&mut self, upper: usize, goal: Vec3, pole: Vec3, [along, bend]: [Vec3; 2]) {
        self.bend(upper, Quat::IDENTITY);
        let [first, second] = [upper + 1, upper + 2].map(|bone| BONES[bone].place.dot(along));
        let way = goal - self.joints[upper].at;
        let distance = way.length().clamp(0.05, first + second);
        let straight = aligning([along, -bend], way, pole);

        // The angles of the triangle, by the law of cosines.
        let at_root = (distance * distance + first * first - second * second) / (2.0 * distance * first);
        let at_joint = (distance * distance - first * first - second * second) / (2.0 * first * second);
        let hinge = along.cross(bend);
        self.joints[upper].turn = straight * about(-hinge, at_root);
        self.bend(upper + 1, about(hinge, at_joint));
    }

    pub(super) fn place_arm(&mut self, side: Side, actor: &Actor, gait: &Gait) {
        let mut hand = actor.hand(side.index);
        // An arm that hangs swings against the leg, and bends for a run.
        let hanging = ease(-8.5 * hand.wrist.y);
        let swing = -0.55 * gait.feet[side.index].z;
        hand.wrist += hanging * (vec3(0.0, swing * swing, swing) + gait.running * vec3(0.0, 0.2, 0.14));
        hand.fingers.z += hanging * 3.0 * gait.running;

        let (other, at_rest) = if hand.anchor < 0.0 { (HIPS, Vec3::ZERO) } else { (HEAD, HEAD_AT_REST) };
        let [chest, other] = [self.joints[UPPER_CHEST], self.joints[other]];
        let aside = (actor.gaze.head().x - actor.gaze.trunk().x).clamp(-40.0, 40.0);
        let carried = chest.turn * Quat::from_rotation_y((hand.aim * aside).to_radians());
        let wrist = side.mirror(hand.wrist);
        let share = hand.anchor.abs();
        let goal = (chest.at + carried * (wrist - CHEST_AT_REST))
            .lerp(other.at + other.turn * (wrist - at_rest), share);
        let turn = carried.lerp(other.turn, share);

        // The elbow goes back when the hand is low, and out and forward when it is high.
        let raised = ease((hand.wrist.y - 0.2) / 0.4);
        let pole =
            chest.turn * side.mirror(vec3(0.6 + 0.4 * raised - 0.4 * hanging, -1.0, 1.3 * raised - 0.5));
        let outward = side.mirror(Vec3::X);
        self.reach(side.arm, goal, pole, [outward, Vec3::Z]);
        let [fingers, palm] = [hand.fingers, hand.palm].map(|way| turn * side.mirror(way));
        self.point(side.arm + 2, aligning([outward, Vec3::NEG_Y], fingers, palm));
        self.curls[side.index] = hand.curl;
    }

    pub(super) fn curl_fingers(&mut self, side: Side) {
        let curl = self.curls[side.index];
        let thumb = Quat::from_axis_angle(vec3(0.8, 0.0, -0.6 * side.sign), 0.7 * curl);
        let finger = Quat::from_rotation_z(-side.sign * 1.35 * curl);
        for joint in 0..15 {
            self.bend(side.fingers + joint, if joint < 3 { thumb } else { finger });
        }
    }

    pub(super) fn place_leg(&mut self, side: Side, actor: &Actor, gait: &Gait, hop: f32) {
        let upright = SEATED_FEET[0][side.index];
        let mut seated = upright;
        for (feet, share) in SEATED_FEET[1..].iter().zip(actor.postures) {
            seated += (feet[side.index] - upright) * share.value;
        }
        let standing = vec3(0.095 * side.sign, ANKLE + 1.3 * hop, 0.0) + gait.feet[side.index];
        let ankle = side.mirror(seated).lerp(standing, actor.standing.value);
        let pole = vec3(0.08 * side.sign, 1.0 - actor.standing.value, 1.0);
        self.reach(side.leg, ankle, pole, [Vec3::NEG_Y, Vec3::NEG_Z]);
        // A foot off the floor points down a little.
        let droop = Quat::from_rotation_x((2.5 * (ankle.y - ANKLE)).min(0.5));
        self.point(side.leg + 2, Quat::from_rotation_y(0.14 * side.sign) * droop);
    }
}
