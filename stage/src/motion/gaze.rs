//! Shares a look between the eyes, the head and the trunk.

use glam::{Vec2, Vec3Swizzles, vec2};

use super::smooth::{Smooth, Tick};
use crate::Body;

/// How far the eyes turn before the head must, and the head before the trunk must.
const EYE_REACH: f32 = 25.0;
const HEAD_REACH: f32 = 70.0;
const MOST_TURN: Vec2 = vec2(150.0, 60.0);

/// How far each part has turned against the hips: to the right, and down.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Gaze {
    sight: [Smooth; 2],
    head: [Smooth; 2],
    trunk: [Smooth; 2],
}

/// What a part leaves to the one below it: a share of the angle, or all that is beyond its reach.
fn passed_on(angle: f32, reach: f32, share: f32) -> f32 {
    (angle.abs() * share.clamp(0.0, 1.0)).max(angle.abs() - reach).copysign(angle)
}

fn line_of_sight(body: &Body) -> Vec2 {
    let way = body.gaze - body.place;
    if way.length_squared() == 0.0 {
        return Vec2::ZERO;
    }
    let ahead = Vec2::from_angle(body.heading);
    let yaw = way.xy().perp_dot(ahead).atan2(way.xy().dot(ahead));
    let pitch = (-way.z).atan2(way.xy().length());
    vec2(yaw.to_degrees(), pitch.to_degrees()).clamp(-MOST_TURN, MOST_TURN)
}

fn angles([yaw, pitch]: [Smooth; 2]) -> Vec2 {
    vec2(yaw.value, pitch.value)
}

impl Gaze {
    pub fn follow(&mut self, body: &Body, tick: &Tick) {
        for (axis, sight) in line_of_sight(body).to_array().into_iter().enumerate() {
            let head = passed_on(sight, EYE_REACH, 2.4 * body.gaze_extent);
            let trunk = passed_on(head, HEAD_REACH, 0.9 * (body.gaze_extent - 0.33));
            self.sight[axis].follow(sight, tick.eyes);
            self.head[axis].follow(head, tick.head);
            self.trunk[axis].follow(trunk, tick.trunk);
        }
    }

    pub fn head(&self) -> Vec2 {
        angles(self.head)
    }

    pub fn trunk(&self) -> Vec2 {
        angles(self.trunk)
    }

    /// The turn of the eyes in a head that has turned by `head`, which keeps them on their point.
    pub fn eyes(&self, head: Vec2) -> Vec2 {
        (angles(self.sight) - head).clamp(Vec2::splat(-EYE_REACH), Vec2::splat(EYE_REACH))
    }
}
