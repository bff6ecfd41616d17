//! How a member moves from one moment to the next. Angles are in degrees.

mod actor;
mod gaze;
mod gesture;
mod hand;
mod smooth;

use std::f64::consts::TAU;

pub use actor::Actor;
pub use gesture::{GESTURES, Gesture, Held, Movement};
use glam::{Mat3A, Quat, Vec3};
pub use hand::Hand;
pub use smooth::Tick;

/// How far a swing of so many cycles a second has got, in radians.
pub fn phase(seconds: f64, frequency: f32) -> f32 {
    ((seconds * f64::from(frequency)).fract() * TAU) as f32
}

/// From 0 to 1, with no jerk at either end.
pub fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The turn that takes a bone's direction and one of its sides from where they are at rest to new ones.
#[inline(always)]
pub fn aligning([rest_along, rest_side]: [Vec3; 2], along: Vec3, side: Vec3) -> Quat {
    let along = along.to_vec3a().normalize_or(rest_along.into());
    let across = along.cross(side.into()).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
    let now = Mat3A::from_cols(along, across.cross(along), across);
    let rest = Mat3A::from_cols(rest_along.into(), rest_side.into(), rest_along.cross(rest_side).into());
    Quat::from_mat3a(&(now * rest.transpose()))
}
