//! How a scene is lit.

use glam::camera::lh::{proj, view};
use glam::{Mat4, Vec3, vec3};

use super::instance::{Colour, rgb};
use super::land::HAZE;
use super::setting::Setting;
use crate::Lens;

/// The colours of light are linear.
#[derive(Default, PartialEq)]
pub struct Light {
    /// Towards the sun, or the lamps.
    pub direction: Vec3,
    pub direct: Vec3,
    /// What comes from all above, and from all below.
    pub sky: Vec3,
    pub bounce: Vec3,
    /// What is behind everything, and how much of a thing that veils with each metre.
    pub haze: Colour,
    pub haziness: f32,
    /// How the light sees the part of the scene that has shadows, and how far that reaches from its middle.
    pub shadow_projection: Mat4,
    pub shadow_reach: f32,
}

impl Light {
    pub fn of(setting: &Setting, lens: &Lens) -> Self {
        let ahead = vec3(setting.front.x, 0.0, setting.front.y);
        let across = ahead.cross(Vec3::Y);
        let extent = setting.bounds.half().length() + 1.0;
        let mut light = match setting.room {
            // From the front, so that the speaker sees faces.
            Some(_) => Self {
                direction: (ahead * 0.8 + across * 0.42 + Vec3::Y * 0.8).normalize(),
                direct: vec3(0.72, 0.64, 0.53),
                sky: vec3(0.56, 0.57, 0.62),
                bounce: vec3(0.46, 0.38, 0.33),
                haze: rgb(0x23272f),
                ..Self::default()
            },
            None => Self {
                direction: (ahead * 0.55 + across * 0.75 + Vec3::Y * 0.85).normalize(),
                direct: vec3(0.9, 0.78, 0.58),
                sky: vec3(0.44, 0.52, 0.64),
                bounce: vec3(0.38, 0.38, 0.28),
                haze: HAZE,
                haziness: 1.0 / (9.0 * extent).max(5.0 * lens.distance),
                ..Self::default()
            },
        };
        // Shadows are finest around what the camera looks at, and cover everything if that is no larger.
        let near = (1.6 * lens.distance).max(3.0);
        let (middle, reach) = if near < 0.8 * extent {
            (lens.eye + lens.ahead() * lens.distance, near)
        } else {
            (setting.bounds.middle(), extent)
        };
        let depth = 2.0 * reach + 20.0;
        light.shadow_projection = proj::directx::orthographic(-reach, reach, -reach, reach, -depth, depth)
            * view::look_to_mat4(middle, -light.direction, Vec3::Y);
        light.shadow_reach = reach;
        light
    }
}
