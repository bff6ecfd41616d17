//! What a `body` block gives in one step.

use glam::{Vec3, vec3};

use super::can_be_drawn;

/// The outputs that make the face: six expressions, and two parts that move by themselves.
pub const FACE: [&str; 8] =
    ["happiness", "sadness", "surprise", "fear", "anger", "disgust", "eyelids", "mouth"];
pub const EXPRESSIONS: usize = 6;
pub const EYELIDS: usize = 6;
pub const MOUTH: usize = 7;

/// The fields are those of the block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub place: Vec3,
    pub heading: f32,
    pub gaze: Vec3,
    pub gaze_extent: f32,
    pub posture: f32,
    pub lean: f32,
    pub lean_side: f32,
    pub head_pitch: f32,
    pub head_roll: f32,
    pub head_shake: f32,
    pub hands: f32,
    pub shielding: f32,
    pub field_of_view: f32,
    pub size: f32,
    pub standing: f32,
    pub appearance: f32,
    /// How strong each part of the [`FACE`] is.
    pub face: [f32; FACE.len()],
}

impl Default for Body {
    fn default() -> Self {
        Self { gaze: Vec3::X, size: 1.0, ..Self::of([0.0; 28]) }
    }
}

impl Body {
    /// The block's outputs, in the order that [`read`](Self::read) takes.
    pub fn outputs() -> Vec<&'static str> {
        let trunk = ["place", "heading", "gaze", "gaze_extent", "posture", "lean", "lean_side"];
        let limbs = ["head_pitch", "head_roll", "head_shake", "hands", "shielding"];
        [&trunk[..], &limbs, &["field_of_view", "size", "standing", "appearance"], &FACE].concat()
    }

    /// `None` unless all are there, and can be drawn.
    pub fn read(values: &[f64]) -> Option<Self> {
        let values: &[f64; 28] = values.first_chunk()?;
        can_be_drawn(values).then(|| Self::of(values.map(|value| value as f32)))
    }

    fn of(values: [f32; 28]) -> Self {
        let [x, y, z, heading, gaze_x, gaze_y, gaze_z, gaze_extent, posture, rest @ ..] = values;
        let [lean, lean_side, head_pitch, head_roll, head_shake, hands, shielding, rest @ ..] = rest;
        let [field_of_view, size, standing, appearance, face @ ..] = rest;
        Self {
            place: vec3(x, y, z),
            heading,
            gaze: vec3(gaze_x, gaze_y, gaze_z),
            gaze_extent,
            posture,
            lean,
            lean_side,
            head_pitch,
            head_roll,
            head_shake,
            hands,
            shielding,
            field_of_view,
            size,
            standing,
            appearance,
            face,
        }
    }
}
