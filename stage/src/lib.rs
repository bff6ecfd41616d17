//! The stage: bodies, props and actions in, a picture out. It may change in any release.
//!
//! An [`Actor`] follows a [`Body`] smoothly and plays [`Gesture`]s. A [`Scene`] is all actors and props at
//! one moment. An actor's [`Pose`] turns the bones of one skeleton, for the picture and for avatars alike.
//! A [`Frame`] is a scene as a [`Camera`] sees it, and a `Renderer` turns that into pixels.
//!
//! A diagram has z up. Poses and frames have Unity's axes: x to the right, y up and z ahead.

#![allow(missing_docs)]
// Meshes and matrices are only read by the renderer.
#![cfg_attr(not(feature = "gpu"), allow(dead_code, unused_imports))]

mod camera;
mod frame;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(feature = "gpu")]
mod lettering;
mod models;
mod motion;
mod pose;
mod scene;

pub use camera::{Camera, Lens, Viewpoint};
pub use frame::{Frame, Label, LabelKind, SMALL_CAST, Shot, Targets, roots};
pub use glam::{Vec2, Vec3};
#[cfg(feature = "gpu")]
pub use gpu::{Image, LONGEST_SIDE, Renderer};
pub use motion::{Actor, GESTURES, Gesture, Held, Tick};
pub use pose::{BONES, Pose};
pub use scene::{Body, EXPRESSIONS, EYELIDS, FACE, Prop, PropKind, Scene, Shape, can_be_drawn, seat_in_rows};
