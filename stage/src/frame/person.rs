//! Hangs the parts of a person on the bones of a pose.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Mat3, Quat, Vec3, vec3};

use super::appearance::{Appearance, Top};
use super::face;
use super::instance::{Colour, Instance, Instances, Layer, rgb};
use crate::models::{Detail, Model};
use crate::pose::skeleton::{HEAD, HIPS, NECK, SIDES, Side, UPPER_CHEST};
use crate::pose::{HEAD_MIDDLE, SEATED_HIPS};
use crate::{Actor, Held, Pose};

/// From the hips to the neck.
const TORSO: f32 = 0.42;

pub struct Person<'a> {
    pub appearance: &'a Appearance,
    /// From the point on the floor below it.
    pub place: Affine3A,
    pub detail: Detail,
    pub instances: &'a mut Instances,
}

impl Person<'_> {
    /// Gives the middle of its head.
    pub fn draw(&mut self, actor: &Actor) -> Vec3 {
        let pose = if self.detail == Detail::Coarse { Pose::rough(actor) } else { Pose::of(actor) };
        self.trunk(&pose);
        for side in SIDES {
            self.arm(&pose, side);
            self.leg(&pose, side);
        }
        if let Some(held) = actor.held() {
            self.hold(&pose, held);
        }
        let middle = pose.head();
        let features = face::features(&pose, self.appearance, actor.held() == Some(Held::Phone));
        self.head(middle, pose.joints[HEAD].turn, &features);
        self.place.transform_point3(middle)
    }

    /// With no pose and no limbs, for someone who is a few pixels tall.
    pub fn sketch(&mut self, actor: &Actor) -> Vec3 {
        let hips = SEATED_HIPS + 0.37 * actor.standing.value;
        let trunk = Instance::at(Vec3::Y * (hips + 0.17), vec3(0.22, 0.3, 0.14), self.appearance.top_colour);
        let legs = Instance::at(Vec3::Y * hips / 2.0, vec3(0.15, hips / 2.0, 0.1), self.appearance.trousers);
        self.add(Model::Ball, trunk);
        self.add(Model::Cube, legs);
        let middle = Vec3::Y * (hips + 0.5) + HEAD_MIDDLE;
        self.head(middle, Quat::from_rotation_y(actor.gaze.head().x.to_radians()), &[]);
        self.place.transform_point3(middle)
    }

    #[inline(always)]
    fn add(&mut self, model: Model, instance: Instance) {
        self.instances.put(Layer::Solid, model, self.detail, instance.within(&self.place));
    }

    fn head(&mut self, middle: Vec3, turn: Quat, features: &[f32]) {
        let Appearance { skin, hair, iris, style, .. } = *self.appearance;
        self.add(
            Model::Head,
            Instance::turned(middle, turn, Vec3::ONE, skin).with(hair, iris).featuring(features),
        );
        self.add(style, Instance::turned(middle, turn, Vec3::ONE, hair));
    }

    /// One piece from the hips to the neck, which leans with the spine and turns with the shoulders.
    fn trunk(&mut self, pose: &Pose) {
        let Appearance { girth, skin, top, top_colour, undershirt, trousers, .. } = *self.appearance;
        let [hips, chest, neck] = [HIPS, UPPER_CHEST, NECK].map(|bone| pose.joints[bone]);
        let depth = girth * (1.0 + 0.02 * pose.breath);
        let width = girth.sqrt();
        let axes = Mat3::from_cols(
            chest.turn * Vec3::X * width,
            (neck.at - hips.at) / TORSO,
            chest.turn * Vec3::Z * depth,
        );
        let torso = Instance::new(Affine3A::from_mat3_translation(axes, hips.at), top_colour);
        self.add(Model::Torso, torso.with(undershirt, skin).featuring(&[f32::from(top as u8) / 10.0]));
        self.add(Model::Pelvis, Instance::at(hips.at, vec3(width, 1.0, girth), trousers));
        self.add(Model::Neck, Instance::turned(neck.at, neck.turn, Vec3::ONE, skin));
    }

    /// `lying` turns the model to where the bone points at rest.
    #[inline(always)]
    fn on_bone(pose: &Pose, bone: usize, lying: Quat, girth: f32, colour: Colour) -> Instance {
        let joint = pose.joints[bone];
        Instance::turned(joint.at, joint.turn * lying, vec3(girth, 1.0, girth), colour)
    }

    fn arm(&mut self, pose: &Pose, side: Side) {
        let Appearance { girth, skin, top, top_colour, .. } = *self.appearance;
        let outward = Quat::from_rotation_z(-side.sign * FRAC_PI_2);
        let part = |bone, girth, colour| Self::on_bone(pose, bone, outward, girth, colour);
        let sleeve = if top == Top::TShirt { skin } else { top_colour };
        self.add(Model::UpperArm, part(side.arm, girth, top_colour).with(sleeve, sleeve));
        self.add(Model::Forearm, part(side.arm + 1, girth, sleeve).with(skin, skin));
        self.add(Model::Palm, part(side.arm + 2, 1.0, skin));
        if self.detail == Detail::Coarse {
            return;
        }
        let splayed = Quat::from_rotation_y(-side.sign * PI / 4.0) * outward;
        for joint in 0..3 {
            self.add(Model::Finger, Self::on_bone(pose, side.fingers + joint, splayed, 1.1, skin));
        }
        for joint in 3..15 {
            self.add(Model::Finger, part(side.fingers + joint, 1.0, skin));
        }
    }

    fn leg(&mut self, pose: &Pose, side: Side) {
        let Appearance { girth, trousers, shoes, undershirt, .. } = *self.appearance;
        let down = Quat::from_rotation_z(PI);
        self.add(Model::Thigh, Self::on_bone(pose, side.leg, down, girth, trousers));
        let shin = Self::on_bone(pose, side.leg + 1, down, girth, trousers);
        self.add(Model::Shin, shin.with(undershirt, undershirt));
        let shoe = Self::on_bone(pose, side.leg + 2, Quat::IDENTITY, 1.0, shoes);
        self.add(Model::Shoe, shoe.with(rgb(0xe4ded2), shoes));
    }

    fn hold(&mut self, pose: &Pose, held: Held) {
        let [left, right] = SIDES.map(|side| pose.in_hand(side, vec3(0.083, 0.0, 0.01)));
        let across = right - left;
        let facing = Quat::from_rotation_y((-across.z).atan2(across.x));
        let mut add = |model, origin: Vec3, turn: Quat, instance: Instance| {
            self.add(model, instance.within(&Affine3A::from_rotation_translation(turn, origin)));
        };
        match held {
            Held::Phone => {
                let middle = left.midpoint(right) + Vec3::Y * 0.05;
                let turn = facing * Quat::from_rotation_x(0.5);
                // Its light spills round the edge, which is how it shows from the front.
                let screen = Instance::at(Vec3::NEG_Z * 0.003, vec3(0.054, 0.097, 0.004), rgb(0xc4e6ff));
                let case = Instance::at(Vec3::Z * 0.003, vec3(0.048, 0.091, 0.006), rgb(0x1b1e27));
                add(Model::SoftCube, middle, turn, screen.glowing());
                add(Model::SoftCube, middle, turn, case);
            }
            Held::Notes => {
                let chest = pose.joints[UPPER_CHEST].turn;
                let turn = chest * Quat::from_rotation_x(-0.35);
                let middle = left + chest * vec3(0.04, 0.03, 0.0);
                add(
                    Model::Cube,
                    middle,
                    turn,
                    Instance::at(Vec3::ZERO, vec3(0.085, 0.006, 0.11), rgb(0xfffcf2)),
                );
                let cover = Instance::at(Vec3::NEG_Y * 0.006, vec3(0.09, 0.004, 0.115), rgb(0xf2d98b));
                add(Model::Cube, middle, turn, cover);
                let pen = Instance::at(Vec3::ZERO, vec3(0.005, 0.07, 0.005), rgb(0x2b4c9b));
                let grip = pose.in_hand(SIDES[1], vec3(0.095, -0.02, 0.03));
                add(Model::Cube, grip, chest * Quat::from_rotation_z(-0.5), pen);
            }
        }
    }
}
