//! One member, as far as it has moved.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use xxhash_rust::xxh3::xxh3_64;

use super::gaze::Gaze;
use super::hand::Reach;
use super::smooth::{Smooth, Tick};
use super::{Gesture, Hand, Held, Movement};
use crate::scene::{Body, EXPRESSIONS, FACE};

const CAPTION_SECONDS: f64 = 3.0;
const MOST_GESTURES: usize = 4;
/// In metres a second. A body that moves faster has been put somewhere else, and does not walk.
const FASTEST: f32 = 15.0;
const SLOWEST: f32 = 0.05;
/// In seconds.
const SETTING_OFF: f32 = 0.05;
/// In degrees a second. A body whose head moves faster is nodding or shaking it by itself.
const OWN_HEAD_SPEED: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// Of the head of whoever sits in it.
    pub place: Vec3,
    pub heading: f32,
}

#[derive(Clone, Copy, PartialEq)]
struct Playing {
    gesture: &'static Gesture,
    since: f64,
    seconds: f32,
    strength: f32,
}

#[derive(Clone, PartialEq)]
pub struct Actor {
    pub name: Arc<str>,
    /// As it was at the last tick.
    pub body: Body,
    /// Where it last sat.
    pub seat: Option<Seat>,
    /// The lowest and the highest corner of all that it has walked.
    pub(crate) roamed: Option<[Vec2; 2]>,
    /// Of the last tick.
    pub(crate) time: f64,
    has_begun: bool,
    pub(crate) gaze: Gaze,
    pub(crate) face: [Smooth; FACE.len()],
    /// How much it has of each posture but the upright one.
    pub(crate) postures: [Smooth; 3],
    pub(crate) lean: Smooth,
    pub(crate) lean_side: Smooth,
    pub(crate) shielding: Smooth,
    pub(crate) standing: Smooth,
    /// To the right and ahead, in metres a second.
    pub(crate) velocity: [Smooth; 2],
    /// In seconds.
    moving_for: f32,
    says_when_it_stands: bool,
    /// The left and the right.
    hands: [Reach; 2],
    held: Option<Held>,
    gestures: Vec<Playing>,
    /// With the time at which it came.
    caption: Option<(Arc<str>, f64)>,
    name_hash: u64,
}

impl Actor {
    /// At rest at the origin, until its first tick.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            body: Body::default(),
            seat: None,
            roamed: None,
            time: 0.0,
            has_begun: false,
            gaze: Gaze::default(),
            face: Default::default(),
            postures: Default::default(),
            lean: Smooth::default(),
            lean_side: Smooth::default(),
            shielding: Smooth::default(),
            standing: Smooth::default(),
            velocity: Default::default(),
            moving_for: 0.0,
            says_when_it_stands: false,
            hands: [Reach::arrived(Hand::ON_THIGH); 2],
            held: None,
            gestures: Vec::new(),
            caption: None,
            name_hash: xxh3_64(name.as_bytes()),
        }
    }

    /// Starts a gesture. `strength` is from 0 to 1.
    pub fn play(&mut self, gesture: &'static Gesture, time: f64, seconds: f32, strength: f32) {
        self.gestures.retain(|playing| playing.gesture.name != gesture.name);
        if self.gestures.len() == MOST_GESTURES {
            self.gestures.remove(0);
        }
        self.gestures.push(Playing { gesture, since: time, seconds, strength });
    }

    pub fn say(&mut self, caption: Arc<str>, time: f64) {
        self.caption = Some((caption, time));
    }

    pub fn advance(&mut self, body: &Body, tick: &Tick) {
        if !self.has_begun {
            // It starts as its body is, with nothing to catch up on.
            self.has_begun = true;
            self.body = *body;
            self.advance(body, &Tick::new(tick.time, f64::INFINITY));
            self.hands = self.wanted_hands().map(Reach::arrived);
            return;
        }
        self.time = tick.time;
        self.walk(body, tick);
        self.end_gestures(body, tick);
        self.body = *body;
        if self.wanted_standing() < 0.5 && self.moving_for == 0.0 && body.size > 0.0 {
            self.seat = Some(Seat { place: body.place, heading: body.heading });
        }

        self.gaze.follow(body, tick);
        for (index, part) in self.face.iter_mut().enumerate() {
            // A blink is too quick to be smoothed like an expression.
            part.follow(body.face[index], if index < EXPRESSIONS { tick.face } else { tick.eyes });
        }
        let posture = self.posture();
        for (index, share) in self.postures.iter_mut().enumerate() {
            share.follow(f32::from(posture == index + 1), tick.trunk);
        }
        self.lean.follow(body.lean, tick.head);
        self.lean_side.follow(body.lean_side, tick.head);
        self.shielding.follow(body.shielding, tick.face);
        self.standing.follow(self.wanted_standing(), tick.head);

        let clock = self.clock();
        for (side, hand) in self.wanted_hands().iter().enumerate() {
            self.hands[side].go_to(hand, tick.time, clock);
        }
        self.held = self.task().and_then(|task| task.held);
        self.caption.take_if(|(_, since)| !(0.0..CAPTION_SECONDS).contains(&(tick.time - *since)));
    }

    fn walk(&mut self, body: &Body, tick: &Tick) {
        let place = body.place.xy();
        let velocity = (place - self.body.place.xy()) / tick.seconds;
        let is_moving = (SLOWEST..FASTEST).contains(&velocity.length());
        self.moving_for = if is_moving { self.moving_for + tick.seconds } else { 0.0 };
        let mut stride = Vec2::ZERO;
        // One shove, as when a seat is dragged, is no walk.
        if self.moving_for > tick.seconds + SETTING_OFF {
            let [low, high] = self.roamed.unwrap_or([place; 2]);
            self.roamed = Some([low.min(place), high.max(place)]);
            stride = velocity.rotate(Vec2::from_angle(-body.heading)).perp();
        }
        self.velocity[0].follow(stride.x, tick.head);
        self.velocity[1].follow(stride.y, tick.head);
        self.says_when_it_stands |= body.standing > 0.0;
    }

    /// A gesture also ends if the body moves the head by itself, or stops doing the same with its hands.
    fn end_gestures(&mut self, body: &Body, tick: &Tick) {
        let before = &self.body;
        let turn = (body.head_pitch - before.head_pitch).abs() + (body.head_shake - before.head_shake).abs();
        let moves_head = turn > OWN_HEAD_SPEED * tick.seconds;
        let [did, does] = [before, body].map(|body| Gesture::of_hands(body.hands).map(|task| task.name));
        self.gestures.retain(|Playing { gesture, since, seconds, .. }| {
            let is_taken_over = (moves_head && gesture.head_swing != Vec3::ZERO)
                || (did == Some(gesture.name) && does != did);
            (0.0..f64::from(*seconds)).contains(&(tick.time - since)) && !is_taken_over
        });
    }

    /// From 0 for upright to 3.
    fn posture(&self) -> usize {
        match self.body.posture.round() as usize {
            0 => 0,
            posture => (posture - 1) % self.postures.len() + 1,
        }
    }

    /// A body that leaves `standing` alone gets up when it first walks.
    fn wanted_standing(&self) -> f32 {
        if self.roamed.is_some() && !self.says_when_it_stands { 1.0 } else { self.body.standing }
    }

    /// What the hands are busy with.
    pub fn task(&self) -> Option<&'static Gesture> {
        let mut gestures = self.gestures.iter().map(|playing| playing.gesture);
        gestures.rfind(|gesture| gesture.hands[1].is_some()).or(Gesture::of_hands(self.body.hands))
    }

    fn wanted_hands(&self) -> [Hand; 2] {
        let task = self.task();
        let resting = match self.posture() {
            2 if task.is_none() => Hand::CROSSED,
            _ if self.wanted_standing() >= 0.5 => [Hand::HANGING; 2],
            0 => [Hand::ON_THIGH; 2],
            _ => [Hand::IN_LAP; 2],
        };
        [0, 1].map(|side| task.and_then(|task| task.hands[side]).unwrap_or(resting[side]))
    }

    /// Moves it with its seat and its gaze.
    pub fn shift(&mut self, by: Vec3) {
        self.body.place += by;
        self.body.gaze += by;
        if let Some(seat) = &mut self.seat {
            seat.place += by;
        }
        self.roamed = self.roamed.map(|corners| corners.map(|corner| corner + by.xy()));
    }

    /// What decides its appearance and its rhythm.
    pub(crate) fn seed(&self) -> u64 {
        match self.body.appearance.round() as u64 {
            0 => self.name_hash,
            number => xxh3_64(&number.to_le_bytes()),
        }
    }

    /// Its own time, which is a little fast or slow, so that people do not breathe, clap or walk in unison.
    pub(crate) fn clock(&self) -> f64 {
        let share = (self.seed() % 1000) as f64 / 1000.0;
        self.time * (0.88 + 0.24 * share) + 100.0 * share
    }

    pub(crate) fn hand(&self, side: usize) -> Hand {
        self.hands[side].hand(self.time, self.clock()).towards(Hand::SHIELDING, self.shielding.value)
    }

    /// What is in its hands, once they are most of the way up.
    pub fn held(&self) -> Option<Held> {
        self.held.filter(|_| self.hands[1].progress(self.time) > 0.5 && self.shielding.value < 0.3)
    }

    /// What its gestures add up to.
    pub(crate) fn movement(&self) -> Movement {
        let mut all = Movement::NONE;
        for Playing { gesture, since, seconds, strength } in &self.gestures {
            all.add(&gesture.movement((self.time - since) as f32, *seconds), *strength);
        }
        all
    }

    /// From 1, just after a flinch or a shrug, down to 0.
    pub fn shrug(&self) -> f32 {
        self.movement().shrug.min(1.0)
    }

    pub fn caption(&self) -> Option<&str> {
        self.caption.as_ref().map(|(caption, _)| &**caption)
    }
}
