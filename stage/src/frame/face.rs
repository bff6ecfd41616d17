//! Turns expressions into the movements of a face, after
//! Ekman and Friesen's "Facial Action Coding System".

use super::appearance::Appearance;
use crate::Pose;
use crate::scene::{EXPRESSIONS, EYELIDS, MOUTH};

/// For each expression: the rise of the upper lid, the lower lid, the inner brow and the outer brow; the
/// knitting of the brows; the mouth's corners, opening and width; the rise of the upper lip; and the flush.
const MOVEMENTS: [[f32; 10]; EXPRESSIONS] = [
    [-0.05, 0.55, 0.15, 0.25, 0.0, 1.0, 0.36, 0.55, 0.0, 0.35], // happiness
    [-0.35, 0.1, 0.8, -0.6, 0.3, -1.0, 0.0, -0.15, 0.0, 0.0],   // sadness
    [0.55, -0.3, 0.9, 1.0, -0.2, -0.15, 0.72, -0.75, 0.0, 0.0], // surprise
    [0.55, 0.0, 1.0, -0.1, 0.8, -0.75, 0.42, 0.75, 0.0, -0.9],  // fear
    [-0.1, 0.3, -1.0, 0.45, 1.0, -0.55, 0.0, -0.2, 0.0, 0.9],   // anger
    [-0.4, 0.75, -0.55, -0.3, 0.6, -0.7, 0.16, 0.15, 1.0, 0.0], // disgust
];
/// How far a lid is open at rest, and how far it sinks with each degree that the eyes look down.
const OPEN: f32 = 0.68;
const LID_SINKING: f32 = 0.006;

/// In the order that the shader takes them.
pub fn features(pose: &Pose, appearance: &Appearance, is_lit_by_phone: bool) -> [f32; 16] {
    // Several strong expressions share the face.
    let total = pose.face[..EXPRESSIONS].iter().sum::<f32>().max(1.0);
    let mut moved = [0.0; 10];
    for (movements, strength) in MOVEMENTS.iter().zip(pose.face) {
        for (sum, movement) in moved.iter_mut().zip(movements) {
            *sum += movement * strength / total;
        }
    }
    let [upper_lid, lower_lid, inner_brow, outer_brow, knit, corners, opening, width, sneer, flush] = moved;
    let yawn = pose.face[MOUTH];
    [
        pose.eyes.x / 30.0,
        pose.eyes.y / 30.0,
        (OPEN + 0.5 * upper_lid - LID_SINKING * pose.eyes.y) * (1.0 - pose.face[EYELIDS]),
        lower_lid,
        inner_brow + 0.3 * yawn,
        outer_brow,
        knit,
        corners * (1.0 - yawn),
        opening.max(yawn),
        width * (1.0 - yawn) - 0.4 * yawn,
        sneer,
        flush,
        f32::from(is_lit_by_phone),
        f32::from(appearance.has_beard),
        f32::from(appearance.has_glasses),
        appearance.ruggedness,
    ]
}
