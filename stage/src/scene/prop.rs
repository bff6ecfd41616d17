//! What a `prop` block gives for one place.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::{Actor, Body, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Disc,
    Box,
    Board,
    Area,
    Dome,
    Tree,
    Blot,
    Flame,
    Rotor,
    Ring,
    Person,
    Door,
    Screen,
    Lectern,
    House,
    Jet,
    Helicopter,
}

impl Shape {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "disc" => Self::Disc,
            "box" => Self::Box,
            "board" => Self::Board,
            "area" => Self::Area,
            "dome" => Self::Dome,
            "tree" => Self::Tree,
            "blot" => Self::Blot,
            "flame" => Self::Flame,
            "rotor" => Self::Rotor,
            "ring" => Self::Ring,
            "person" => Self::Person,
            "door" => Self::Door,
            "screen" => Self::Screen,
            "lectern" => Self::Lectern,
            "house" => Self::House,
            "jet" => Self::Jet,
            "helicopter" => Self::Helicopter,
            _ => return None,
        })
    }

    pub fn is_outdoors(self) -> bool {
        matches!(self, Self::Area | Self::Tree | Self::Flame | Self::Rotor | Self::House | Self::Helicopter)
    }
}

/// The words in the block's fields.
#[derive(PartialEq)]
pub struct PropKind {
    pub shape: Shape,
    pub colour: String,
    pub label: String,
}

#[derive(Clone, PartialEq)]
pub struct Prop {
    pub kind: Arc<PropKind>,
    pub place: Vec3,
    pub size: f32,
    pub heading: f32,
    pub shown: f32,
}

impl Prop {
    /// The size of a `person` that is as large as a body.
    const PERSON_RADIUS: f32 = 0.45;

    /// A `person`, who looks ahead.
    pub fn actor(&self, time: f64, stands: bool) -> Actor {
        let body = Body {
            place: self.place,
            heading: self.heading,
            gaze: self.place + Vec2::from_angle(self.heading).extend(0.0),
            size: self.size / Self::PERSON_RADIUS,
            standing: f32::from(stands),
            ..Body::default()
        };
        let mut actor = Actor::new(&format!("{}{}", self.kind.label, self.kind.colour));
        actor.advance(&body, &Tick::new(time, 1.0));
        actor
    }

    pub fn can_be_drawn(&self) -> bool {
        let numbers = [self.place.x, self.place.y, self.place.z, self.size, self.heading, self.shown];
        super::can_be_drawn(&numbers.map(f64::from))
    }
}

#[cfg(test)]
mod tests {
    use reflexa_blocks::{FieldKind, core_blocks};

    use super::Shape;

    #[test]
    fn each_shape_of_the_block_is_known() {
        let block = core_blocks().into_iter().find(|block| block.name == "prop").unwrap();
        let FieldKind::Choice(names) = block.fields[0].kind else { panic!("the shape is no choice") };
        assert!(names.iter().all(|name| Shape::named(name).is_some()));
    }
}
