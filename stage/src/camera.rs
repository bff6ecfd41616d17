//! Where the picture is taken from.

use glam::camera::lh::{proj, view};
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::frame::Setting;
use crate::{Actor, Scene};

const NEAR: f32 = 0.08;
/// The tangents of half the angle of view, across a picture that is wider than tall.
const NARROWEST: f32 = 0.2;
const WIDEST: f32 = 0.86;
/// The same for the height, for the cameras that keep their lens and move instead.
const USUAL: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Viewpoint {
    /// The speaker's eyes in a room that has a front, and else the orbit.
    #[default]
    Usual,
    Speaker,
    Orbit,
    /// A member, by its index.
    Follow(usize),
}

impl Viewpoint {
    pub fn in_scene(self, scene: &Scene) -> Self {
        match self {
            Self::Usual
                if scene.is_indoors() && (scene.speaker.is_some() || scene.facing().length() > 0.5) =>
            {
                Self::Speaker
            }
            Self::Usual => Self::Orbit,
            chosen => chosen,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub viewpoint: Viewpoint,
    /// In degrees to the right and up, from where it would look.
    pub turn: Vec2,
    pub zoom: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self::at(Viewpoint::Usual)
    }
}

/// A camera in its place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lens {
    pub(crate) eye: Vec3,
    turn: Quat,
    /// The tangents of half the angles of view.
    reach: Vec2,
    /// How far away that which it looks at is.
    pub(crate) distance: f32,
}

/// In radians, to the right of the z axis and down.
fn angles_of(way: Vec3) -> Vec2 {
    vec2(way.x.atan2(way.z), (-way.y).atan2(way.xz().length()))
}

fn turned(angles: Vec2) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.x, angles.y.clamp(-1.55, 1.55), 0.0)
}

impl Camera {
    pub const ZOOMS: std::ops::RangeInclusive<f32> = 0.2..=20.0;

    pub fn at(viewpoint: Viewpoint) -> Self {
        Self { viewpoint, turn: Vec2::ZERO, zoom: 1.0 }
    }

    /// `aspect` is the picture's width over its height.
    pub(crate) fn lens(&self, scene: &Scene, setting: &Setting, aspect: f32) -> Lens {
        let turn = vec2(self.turn.x.to_radians(), -self.turn.y.to_radians());
        let usual = vec2(aspect, 1.0) * USUAL / aspect.min(1.0);
        // It goes round a point, and stays above the ground.
        let around = |middle: Vec3, angles: Vec2, distance: f32| {
            let angles = angles + turn;
            let distance = distance / self.zoom;
            let turn = turned(angles.with_y(angles.y.max(-0.4 / distance)));
            Lens { eye: middle - turn * Vec3::Z * distance, turn, reach: usual, distance }
        };
        match self.viewpoint.in_scene(scene) {
            Viewpoint::Follow(member) if member < scene.actors.len() => {
                let actor = &scene.actors[member];
                let size = if actor.body.size > 0.0 { actor.body.size } else { 4.0 };
                let standing = actor.standing.value;
                let chest = setting.feet_of(scene, &actor.body) + Vec3::Y * size * (1.03 - 0.05 * standing);
                let ahead = Vec2::from_angle(actor.body.heading);
                let angles =
                    angles_of(-vec3(ahead.x, 0.0, ahead.y)) + vec2(0.6 * standing, 0.1 + 0.1 * standing);
                around(chest, angles, size * (1.45 + 2.3 * standing))
            }
            Viewpoint::Speaker => self.speaker(scene, setting, aspect, turn),
            _ => {
                let from_above = if setting.room.is_some() { 0.42 } else { 0.36 };
                let angles = angles_of(-vec3(setting.front.x, 0.0, setting.front.y)) + vec2(0.4, from_above);
                let lens = around(setting.bounds.middle(), angles, 1.0);
                let unturned = turned(angles).inverse();
                let needed = |corner: Vec3| {
                    let seen = unturned * (corner - setting.bounds.middle());
                    (seen.xy().abs() / lens.reach).max_element() - seen.z
                };
                // The corners are mostly empty, so they may be cut a little.
                let distance = 0.88 * setting.bounds.corners().map(needed).into_iter().fold(3.0, f32::max);
                around(setting.bounds.middle(), angles, distance)
            }
        }
    }

    /// It looks at the middle of the audience, through a lens that takes in as many as it can.
    fn speaker(&self, scene: &Scene, setting: &Setting, aspect: f32, turn: Vec2) -> Lens {
        let eye = setting.speaker;
        // It does not follow those who leave a room.
        let is_there =
            |actor: &&Actor| actor.body.size > 0.0 && (setting.room.is_none() || actor.roamed.is_none());
        let bodies = || scene.actors.iter().filter(is_there).map(|actor| &actor.body);
        let chests = || bodies().map(|body| setting.feet_of(scene, body) + Vec3::Y * 0.95 * body.size - eye);
        let way = chests().map(Vec3::normalize_or_zero).sum::<Vec3>();
        let angles = angles_of(way.normalize_or(-vec3(setting.front.x, 0.0, setting.front.y)));
        let unturned = turned(angles).inverse();
        let mut width = NARROWEST;
        let mut distance = 3f32;
        for (seen, body) in chests().map(|chest| unturned * chest).zip(bodies()) {
            let needed = (seen.xy().abs() + 0.55 * body.size) * vec2(1.0, aspect) / seen.z.max(0.5);
            width = width.max(needed.max_element());
            distance = distance.max(seen.length() / 2.0);
        }
        let width = (width.min(WIDEST) / self.zoom).min(2.0);
        Lens { eye, turn: turned(angles + turn), reach: vec2(width, width / aspect), distance }
    }
}

impl Lens {
    pub(crate) fn ahead(&self) -> Vec3 {
        self.turn * Vec3::Z
    }

    /// Depth is reversed, so that it is fine at any distance.
    pub(crate) fn projection(&self) -> Mat4 {
        let lens = proj::directx::perspective_infinite_reverse(
            2.0 * self.reach.y.atan(),
            self.reach.x / self.reach.y,
            NEAR,
        );
        lens * view::look_to_mat4(self.eye, self.ahead(), Vec3::Y)
    }

    /// Where a point is in the picture, from 0 at the top left to 1, and how many of the picture's heights a
    /// metre is there. `None` unless it is within `margin` metres of what is in sight.
    pub(crate) fn see(&self, point: Vec3, margin: f32) -> Option<(Vec2, f32)> {
        let seen = self.turn.inverse() * (point - self.eye);
        let half = self.reach * seen.z.max(NEAR);
        let is_in_sight = seen.z > NEAR - margin && seen.xy().abs().cmplt(half + 1.5 * margin).all();
        is_in_sight.then(|| (0.5 + vec2(0.5, -0.5) * seen.xy() / half, 0.5 / half.y))
    }

    /// The same for a place in a diagram's axes.
    pub fn in_picture(&self, place: Vec3) -> Option<(Vec2, f32)> {
        self.see(place.xzy(), 0.0)
    }

    /// The direction through a point of the picture.
    pub(crate) fn ray(&self, point: Vec2) -> Vec3 {
        (self.turn * ((point - 0.5) * vec2(2.0, -2.0) * self.reach).extend(1.0)).normalize()
    }

    /// The place that it points at, in a diagram's axes.
    pub fn gaze(&self) -> Vec3 {
        (self.eye + self.ahead() * self.distance).xzy()
    }

    /// The degrees that it takes in, from the top of the picture to the bottom.
    pub fn field_of_view(&self) -> f32 {
        2.0 * self.reach.y.atan().to_degrees()
    }
}
