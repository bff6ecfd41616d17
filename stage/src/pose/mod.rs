//! Turns an actor into turns of bones, around the point on the floor below it.

mod limbs;
pub mod skeleton;
#[cfg(test)]
mod tests;

use glam::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
pub use skeleton::BONES;
use skeleton::{CHEST, HEAD, HIPS, JAW, NECK, SIDES, SPINE, Side, UPPER_CHEST};

use self::limbs::Gait;
use crate::Actor;
use crate::motion::{Movement, phase};
use crate::scene::{EYELIDS, FACE, MOUTH};

/// From the head's bone.
pub const HEAD_MIDDLE: Vec3 = vec3(0.0, 0.112, 0.012);
pub const SEATED_HIPS: f32 = 0.56;
/// The pitch and the roll of the spine: slumped back, and leaning each way.
const POSTURES: [Vec2; 3] = [vec2(-15.0, 0.0), vec2(-4.0, 7.0), vec2(3.0, -9.0)];
/// How far a full lean bends the spine.
const LEAN: f32 = 18.0;
/// A second.
const BREATHS: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Joint {
    pub at: Vec3,
    /// Against the bone's direction at rest.
    pub turn: Quat,
}

#[derive(Debug, PartialEq)]
pub struct Pose {
    /// By the number of the bone.
    pub(crate) joints: [Joint; skeleton::COUNT],
    /// How strong each part of the [`FACE`] is.
    pub face: [f32; FACE.len()],
    /// In the head: to the right and down, in degrees.
    pub(crate) eyes: Vec2,
    /// From -1 when it has breathed out to 1 when it has breathed in.
    pub(crate) breath: f32,
    /// Of the left hand and the right.
    curls: [f32; 2],
}

/// By degrees to the right, down, and towards the left shoulder. They act in Unity's order.
fn turn(angles: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.x.to_radians(), angles.y.to_radians(), angles.z.to_radians())
}

impl Pose {
    pub fn of(actor: &Actor) -> Self {
        let mut pose = Self::rough(actor);
        pose.bend(JAW, Quat::IDENTITY);
        for side in SIDES {
            pose.bend(side.eye, turn(pose.eyes.extend(0.0)));
            pose.bend(side.leg + 3, Quat::IDENTITY);
            pose.curl_fingers(side);
        }
        pose
    }

    /// With no fingers, toes, jaw or bones of the eyes. Those are most bones, and cannot be seen from afar.
    pub(crate) fn rough(actor: &Actor) -> Self {
        let movement = actor.movement();
        let mut face = actor.face.map(|part| part.value);
        face[EYELIDS] = face[EYELIDS].max(movement.eyelids.min(1.0));
        face[MOUTH] = face[MOUTH].max(movement.mouth.min(1.0));
        let mut pose = Self {
            joints: [Joint::default(); skeleton::COUNT],
            face,
            eyes: Vec2::ZERO,
            breath: phase(actor.clock(), BREATHS).sin(),
            curls: [0.0; 2],
        };
        let gait = Gait::of(actor);
        pose.bend_trunk(actor, &movement, &gait);
        pose.turn_head(actor, &movement);
        for side in SIDES {
            let raised = 22.0 * movement.shrug.min(1.0) + 12.0 * actor.shielding.value + 1.3 * pose.breath;
            pose.bend(side.shoulder, Quat::from_rotation_z(side.sign * raised.to_radians()));
            pose.place_arm(side, actor, &gait);
            pose.place_leg(side, actor, &gait, movement.hop * actor.standing.value);
        }
        pose
    }

    /// A bone's place and turn against its parent, or for the hips against the floor.
    pub fn local(&self, bone: usize) -> (Vec3, Quat) {
        let Joint { at, turn } = self.joints[bone];
        match BONES[bone].parent {
            Some(parent) => (BONES[bone].place, (self.joints[parent].turn.inverse() * turn).normalize()),
            None => (at, turn),
        }
    }

    /// Its middle.
    pub fn head(&self) -> Vec3 {
        self.joints[HEAD].at + self.joints[HEAD].turn * HEAD_MIDDLE
    }

    /// The left and the right.
    pub fn wrists(&self) -> [Vec3; 2] {
        SIDES.map(|side| self.joints[side.arm + 2].at)
    }

    /// A point that is given from the right wrist at rest.
    pub(crate) fn in_hand(&self, side: Side, point: Vec3) -> Vec3 {
        let hand = self.joints[side.arm + 2];
        hand.at + hand.turn * side.mirror(point)
    }

    /// Hangs a bone from its parent, turned against that.
    #[inline(always)]
    fn bend(&mut self, bone: usize, turn: Quat) {
        let rest = &BONES[bone];
        let parent = self.joints[rest.parent.unwrap_or(HIPS)];
        self.joints[bone] = Joint { at: parent.at + parent.turn * rest.place, turn: parent.turn * turn };
    }

    /// Hangs a bone from its parent, turned against the floor.
    fn point(&mut self, bone: usize, turn: Quat) {
        self.bend(bone, Quat::IDENTITY);
        self.joints[bone].turn = turn;
    }

    fn bend_trunk(&mut self, actor: &Actor, movement: &Movement, gait: &Gait) {
        let standing = actor.standing.value;
        let mut bend = vec2(LEAN * actor.lean.value + movement.lean, -LEAN * actor.lean_side.value);
        for (posture, share) in POSTURES.iter().zip(actor.postures) {
            bend += *posture * share.value * (1.0 - 0.6 * standing);
        }
        // It leans into a run, ducks behind its arms, and bends forward to get up.
        bend.x += gait.lean + 12.0 * actor.shielding.value + 90.0 * standing * (1.0 - standing);

        // To lean back in a chair, the hips slide forward.
        let slide = (-bend.x - 4.0).max(0.0) * 0.005 * (1.0 - standing);
        let hop = movement.hop.min(0.04 + standing);
        let height = SEATED_HIPS + standing * (BONES[HIPS].place.y - SEATED_HIPS - gait.dip) + hop;
        self.joints[HIPS].at = vec3(0.0, height, slide);

        let look = actor.gaze.trunk() * vec2(0.5, 0.35);
        self.bend(SPINE, turn(vec3(look.x, look.y + bend.x, bend.y)));
        self.bend(CHEST, turn(vec3(look.x + gait.twist, look.y, 0.0)));
        self.bend(UPPER_CHEST, Quat::IDENTITY);
    }

    /// The neck makes up for the trunk, and the eyes for a nod or a shake, so the gaze stays on its point.
    fn turn_head(&mut self, actor: &Actor, movement: &Movement) {
        let body = &actor.body;
        let own = vec3(body.head_shake, body.head_pitch + 14.0 * actor.shielding.value, -body.head_roll);
        let angles = actor.gaze.head().extend(0.0) + own + movement.head;
        let head = turn(angles);
        self.point(NECK, self.joints[UPPER_CHEST].turn.lerp(head, 0.5));
        self.point(HEAD, head);
        self.eyes = actor.gaze.eyes(angles.xy());
    }
}
