//! Where a hand is, and how it gets to another place.
//!
//! All is given for a right hand, and mirrored for a left one. Places are in metres from the hips of someone
//! who sits or stands upright.

use glam::{FloatExt, Vec3, vec3};

use super::{aligning, ease, phase};

/// How long a hand takes to get to a new place.
const REACH_SECONDS: f64 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hand {
    pub wrist: Vec3,
    /// Which way the fingers point, and which way the palm faces.
    pub fingers: Vec3,
    pub palm: Vec3,
    /// From 0 for flat to 1 for a fist.
    pub curl: f32,
    /// What it moves with: -1 for the hips, 0 for the chest, and 1 for the head.
    pub anchor: f32,
    /// How far it turns with the gaze, as when it holds something to look at.
    pub aim: f32,
    /// How far the wrist swings to and fro, and how many times a second.
    pub swing: Vec3,
    pub frequency: f32,
}

impl Hand {
    pub const HANGING: Self = Self::at([0.235, -0.122, 0.02], [0.05, -1.0, 0.1], [-1.0, 0.0, -0.2]);
    pub const ON_THIGH: Self = Self::at([0.14, 0.07, 0.18], [-0.25, -0.15, 1.0], [0.0, -1.0, 0.0]).on(-1.0);
    pub const IN_LAP: Self = Self::at([0.1, 0.09, 0.15], [-1.0, -0.15, 0.7], [0.0, -1.0, -0.2]).on(-1.0);
    /// The left and the right.
    pub const CROSSED: [Self; 2] = [
        Self::at([-0.03, 0.165, 0.165], [-1.0, 0.15, -0.5], [0.3, 0.0, -1.0]).curled(0.5),
        Self::at([-0.03, 0.225, 0.175], [-1.0, 0.1, -0.4], [0.3, 0.0, -1.0]).curled(0.5),
    ];
    pub const SHIELDING: Self = Self::at([0.14, 0.62, 0.22], [-0.7, 0.7, 0.0], [0.0, 0.1, 1.0]).on(0.6);

    pub const fn at(wrist: [f32; 3], fingers: [f32; 3], palm: [f32; 3]) -> Self {
        Self {
            wrist: Vec3::from_array(wrist),
            fingers: Vec3::from_array(fingers),
            palm: Vec3::from_array(palm),
            curl: 0.22,
            anchor: 0.0,
            aim: 0.0,
            swing: Vec3::ZERO,
            frequency: 0.0,
        }
    }

    pub const fn on(self, anchor: f32) -> Self {
        Self { anchor, ..self }
    }

    pub const fn curled(self, curl: f32) -> Self {
        Self { curl, ..self }
    }

    pub const fn aimed(self) -> Self {
        Self { aim: 1.0, ..self }
    }

    pub const fn swinging(self, [x, y, z]: [f32; 3], frequency: f32) -> Self {
        Self { swing: vec3(x, y, z), frequency, ..self }
    }

    /// Held still, where its swing has got to.
    fn frozen(self, clock: f64) -> Self {
        if self.frequency == 0.0 {
            return self;
        }
        let wrist = self.wrist + self.swing * phase(clock, self.frequency).sin();
        Self { wrist, swing: Vec3::ZERO, frequency: 0.0, ..self }
    }

    /// On the way to another hand. It goes round the front, so as not to pass through the body.
    pub fn towards(self, other: Self, share: f32) -> Self {
        if share <= 0.0 || share >= 1.0 {
            return if share <= 0.0 { self } else { other };
        }
        let [from, to] = [self, other].map(|hand| aligning([Vec3::X, Vec3::Y], hand.fingers, hand.palm));
        let turn = from.slerp(to, share);
        let detour = (other.wrist.y - self.wrist.y).abs() * share * (1.0 - share);
        Self {
            wrist: self.wrist.lerp(other.wrist, share) + Vec3::Z * detour,
            fingers: turn * Vec3::X,
            palm: turn * Vec3::Y,
            curl: self.curl.lerp(other.curl, share),
            anchor: self.anchor.lerp(other.anchor, share),
            aim: self.aim.lerp(other.aim, share),
            ..other
        }
    }
}

/// A hand on its way from one place to another.
#[derive(Clone, Copy, PartialEq)]
pub struct Reach {
    from: Hand,
    to: Hand,
    since: f64,
}

impl Reach {
    pub fn arrived(hand: Hand) -> Self {
        Self { from: hand, to: hand, since: f64::NEG_INFINITY }
    }

    /// `clock` is the actor's own time, by which the hand swings.
    pub fn go_to(&mut self, hand: &Hand, time: f64, clock: f64) {
        if *hand != self.to {
            *self = Self { from: self.hand(time, clock), to: *hand, since: time };
        }
    }

    /// From 0 as it sets out to 1 when it is there.
    pub fn progress(&self, time: f64) -> f32 {
        ease(((time - self.since) / REACH_SECONDS) as f32)
    }

    pub fn hand(&self, time: f64, clock: f64) -> Hand {
        self.from.towards(self.to.frozen(clock), self.progress(time))
    }
}
