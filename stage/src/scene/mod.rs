//! What there is to see at one moment, in a diagram's own axes.

mod body;
mod prop;
mod rows;

pub use body::{Body, EXPRESSIONS, EYELIDS, FACE, MOUTH};
use glam::{Vec2, Vec3, Vec3Swizzles};
pub use prop::{Prop, PropKind, Shape};
use reflexa_blocks::hosting::hill;
pub use rows::seat_in_rows;

use crate::Actor;

/// Whether all are numbers, and none is too large for a place or an angle.
pub fn can_be_drawn(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.abs() <= 1e7)
}

#[derive(Clone, Default, PartialEq)]
pub struct Scene {
    /// In seconds.
    pub time: f64,
    /// One for each member.
    pub actors: Vec<Actor>,
    pub props: Vec<Prop>,
    /// Each is `[x, y, height, radius]`.
    pub hills: Vec<[f64; 4]>,
    /// Where the speaker's head is, if the diagram says.
    pub speaker: Option<Vec3>,
}

impl Scene {
    /// The terrain's height at a place, and how fast that rises with x and with y.
    pub fn ground(&self, place: Vec2) -> (f32, Vec2) {
        let mut height = 0.0;
        let mut slope = Vec2::ZERO;
        for &[x, y, top, radius] in &self.hills {
            let [here, east, north] = hill([place.x.into(), place.y.into(), x, y, top, radius]);
            height += here as f32;
            slope += Vec2::new(east as f32, north as f32);
        }
        (height, slope)
    }

    /// Without terrain, nobody counts as being in the air.
    pub fn height_above_ground(&self, place: Vec3) -> f32 {
        if self.hills.is_empty() { 0.0 } else { (place.z - self.ground(place.xy()).0).max(0.0) }
    }

    /// Whether it has seats and nothing that belongs outdoors. Once all have walked off, it takes furniture
    /// to keep it so.
    pub fn is_indoors(&self) -> bool {
        let shapes = || self.props.iter().map(|prop| prop.kind.shape);
        let is_furnished =
            shapes().any(|shape| matches!(shape, Shape::Door | Shape::Screen | Shape::Lectern));
        self.hills.is_empty()
            && !shapes().any(Shape::is_outdoors)
            && self
                .actors
                .iter()
                .any(|actor| actor.seat.is_some() && (is_furnished || actor.roamed.is_none()))
    }

    /// The mean of the ways that the seats face. It is short if they are in a circle.
    pub(crate) fn facing(&self) -> Vec2 {
        let ways = || self.actors.iter().filter_map(|actor| Some(Vec2::from_angle(actor.seat?.heading)));
        ways().sum::<Vec2>() / ways().count().max(1) as f32
    }
}
