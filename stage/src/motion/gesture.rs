//! The gestures that an action, or a body's `hands`, can ask for.

use glam::{Vec3, vec3};

use super::{Hand, ease, phase};

/// A thing that the hands hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Held {
    Phone,
    Notes,
}

/// What a gesture does to all but the hands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Movement {
    /// To the right, down, and towards the left shoulder.
    pub head: Vec3,
    /// Forward.
    pub lean: f32,
    /// From 0 to 1, as are the eyelids and the mouth.
    pub shrug: f32,
    pub eyelids: f32,
    pub mouth: f32,
    /// In metres.
    pub hop: f32,
}

impl Movement {
    pub const NONE: Self =
        Self { head: Vec3::ZERO, lean: 0.0, shrug: 0.0, eyelids: 0.0, mouth: 0.0, hop: 0.0 };

    pub fn add(&mut self, other: &Self, weight: f32) {
        self.head += weight * other.head;
        self.lean += weight * other.lean;
        self.shrug += weight * other.shrug;
        self.eyelids += weight * other.eyelids;
        self.mouth += weight * other.mouth;
        self.hop += weight * other.hop;
    }
}

#[derive(Debug, PartialEq)]
pub struct Gesture {
    pub name: &'static str,
    /// How long it lasts, unless its action says.
    pub seconds: f32,
    /// The left and the right. A hand that it leaves free rests.
    pub(crate) hands: [Option<Hand>; 2],
    pub(crate) held: Option<Held>,
    /// What it keeps up while it lasts.
    movement: Movement,
    /// How far the head swings to and fro, and how many times a second.
    pub(crate) head_swing: Vec3,
    frequency: f32,
    /// The seconds in which it comes on, and in which it fades.
    onset: f32,
    fading: f32,
}

const fn gesture(name: &'static str, seconds: f32) -> Gesture {
    Gesture {
        name,
        seconds,
        hands: [None; 2],
        held: None,
        movement: Movement::NONE,
        head_swing: Vec3::ZERO,
        frequency: 0.0,
        onset: 0.3,
        fading: 0.3,
    }
}

impl Gesture {
    pub fn named(name: &str) -> Option<&'static Self> {
        GESTURES.iter().copied().find(|gesture| gesture.name == name)
    }

    /// What a body's `hands` asks for.
    pub(crate) fn of_hands(hands: f32) -> Option<&'static Self> {
        let tasks = [&PHONE, &WRITE, &CLAP, &COVER_MOUTH, &SCRATCH_HEAD, &RUB_HANDS, &HOLD_OUT];
        tasks.get((hands.round() as usize).checked_sub(1)?).copied()
    }

    /// What it does at some age, if it lasts so many seconds.
    pub(crate) fn movement(&self, age: f32, seconds: f32) -> Movement {
        let mut full = self.movement;
        full.head += self.head_swing * phase(age.into(), self.frequency).sin();
        let mut movement = Movement::NONE;
        movement.add(&full, ease(age / self.onset) * ease((seconds - age) / self.fading));
        movement
    }

    const fn right(self, hand: Hand) -> Self {
        Self { hands: [self.hands[0], Some(hand)], ..self }
    }

    const fn both(self, hand: Hand) -> Self {
        Self { hands: [Some(hand); 2], ..self }
    }

    const fn holding(self, held: Held) -> Self {
        Self { held: Some(held), ..self }
    }

    const fn moving(self, movement: Movement) -> Self {
        Self { movement, ..self }
    }

    const fn swinging(self, head_swing: Vec3, frequency: f32) -> Self {
        Self { head_swing, frequency, ..self }
    }

    const fn timed(self, onset: f32, fading: f32) -> Self {
        Self { onset, fading, ..self }
    }
}

const STILL: Movement = Movement::NONE;
const AT_MOUTH: Hand = Hand::at([0.085, 0.455, 0.165], [-0.85, 0.6, 0.0], [0.0, 0.0, -1.0]).on(1.0);
const RAISED: Hand = Hand::at([0.25, 0.83, 0.06], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]).curled(0.05);
const OPEN: Hand = Hand::at([0.33, 0.21, 0.2], [0.7, 0.1, 0.7], [0.0, 1.0, 0.0]).curled(0.1);
const TOGETHER: Hand = Hand::at([0.055, 0.17, 0.2], [-0.35, 0.2, 1.0], [-1.0, 0.0, -0.2]).curled(0.3);

const PHONE: Gesture = gesture("phone", 5.0)
    .both(Hand::at([0.075, 0.205, 0.26], [-0.35, 0.75, 0.55], [-0.8, 0.2, -0.5]).curled(0.4).aimed())
    .holding(Held::Phone);
const WRITE: Gesture = gesture("write", 4.0)
    .both(Hand::at([0.12, 0.15, 0.19], [-0.7, 0.25, 0.8], [0.0, 1.0, -0.3]).aimed())
    .right(
        Hand::at([0.11, 0.235, 0.19], [-0.7, 0.0, 0.7], [-0.4, -1.0, 0.0])
            .curled(0.65)
            .swinging([0.01, 0.0, 0.006], 3.5)
            .aimed(),
    )
    .holding(Held::Notes);
const CLAP: Gesture = gesture("clap", 3.0).both(
    Hand::at([0.07, 0.29, 0.24], [-0.1, 0.75, 0.65], [-1.0, 0.0, 0.0])
        .curled(0.05)
        .swinging([0.052, 0.0, 0.0], 3.2),
);
const COVER_MOUTH: Gesture = gesture("cover_mouth", 2.0).right(AT_MOUTH);
const SCRATCH_HEAD: Gesture = gesture("scratch_head", 2.0).right(
    Hand::at([0.2, 0.625, 0.03], [-0.35, 1.0, -0.1], [-1.0, -0.2, 0.0])
        .on(1.0)
        .curled(0.4)
        .swinging([0.0, 0.01, 0.012], 3.5),
);
const RUB_HANDS: Gesture = gesture("rub_hands", 2.0)
    .both(TOGETHER.swinging([0.0, 0.0, -0.02], 2.0))
    .right(TOGETHER.swinging([0.0, 0.0, 0.02], 2.0));
const HOLD_OUT: Gesture = gesture("hold_out", 2.0)
    .both(Hand::at([0.05, 0.2, 0.33], [-0.2, 0.1, 1.0], [-1.0, 0.0, 0.0]).curled(0.7));

/// All that a mapping can name.
pub const GESTURES: [&Gesture; 26] = [
    &gesture("blink", 0.2).moving(Movement { eyelids: 1.0, ..STILL }).timed(0.06, 0.1),
    &gesture("nod", 0.8)
        .moving(Movement { head: vec3(0.0, 8.0, 0.0), ..STILL })
        .swinging(vec3(0.0, 12.0, 0.0), 2.5)
        .timed(0.1, 0.2),
    &gesture("shake_head", 1.0).swinging(vec3(20.0, 0.0, 0.0), 2.0).timed(0.1, 0.2),
    &gesture("flinch", 0.9)
        .moving(Movement { head: vec3(0.0, -5.0, 0.0), lean: -13.0, shrug: 1.0, hop: 0.02, ..STILL })
        .timed(0.07, 0.7),
    &gesture("yawn", 4.0)
        .right(AT_MOUTH)
        .moving(Movement { eyelids: 0.7, mouth: 1.0, shrug: 0.4, ..STILL })
        .timed(1.2, 1.2),
    &gesture("cough", 1.0)
        .right(AT_MOUTH.curled(0.9))
        .moving(Movement { lean: 5.0, mouth: 0.4, ..STILL })
        .swinging(vec3(0.0, 6.0, 0.0), 3.0),
    &gesture("rub_neck", 2.0)
        .right(
            Hand::at([0.13, 0.47, 0.04], [-0.45, 0.1, -1.0], [-1.0, -0.2, 0.0])
                .curled(0.35)
                .swinging([0.0, 0.008, 0.012], 1.5),
        )
        .moving(Movement { head: vec3(0.0, 5.0, 9.0), ..STILL }),
    &gesture("rub_fingers", 2.0).both(TOGETHER.curled(0.55).swinging([0.008, 0.005, 0.0], 3.0)),
    &gesture("raise_hand", 4.0).right(RAISED),
    &gesture("wave", 2.0).right(
        Hand::at([0.35, 0.56, 0.14], [0.15, 1.0, 0.0], [0.0, 0.0, 1.0])
            .curled(0.0)
            .swinging([0.07, 0.0, 0.0], 2.2),
    ),
    &gesture("point", 2.0).right(Hand::at([0.16, 0.42, 0.46], [0.0, 0.1, 1.0], [-1.0, 0.0, 0.0]).aimed()),
    &gesture("shrug", 1.5).both(OPEN).moving(Movement { head: vec3(0.0, 0.0, 8.0), shrug: 1.0, ..STILL }),
    &gesture("think", 4.0)
        .both(Hand::CROSSED[0])
        .right(Hand::at([0.04, 0.405, 0.14], [-0.2, 1.0, 0.0], [-0.3, 0.0, -1.0]).curled(0.85).on(1.0)),
    &gesture("cheer", 2.0)
        .both(RAISED.curled(1.0).swinging([0.0, 0.04, 0.0], 2.0))
        .moving(Movement { mouth: 0.5, ..STILL }),
    &gesture("bow", 1.6).moving(Movement { head: vec3(0.0, 45.0, 0.0), lean: 35.0, ..STILL }).timed(0.6, 0.6),
    &gesture("jump", 0.6).moving(Movement { shrug: 1.0, hop: 0.3, ..STILL }),
    &gesture("scream", 1.2)
        .both(Hand::at([0.33, 0.56, 0.18], [0.2, 1.0, 0.2], [0.0, 0.0, 1.0]).curled(0.35))
        .moving(Movement { shrug: 0.6, mouth: 1.0, ..STILL })
        .timed(0.1, 0.3),
    &gesture("hug", 3.0)
        .both(Hand::at([0.22, 0.33, 0.4], [-0.6, 0.0, 1.0], [-1.0, 0.0, -0.6]))
        .moving(Movement { head: vec3(0.0, 0.0, 14.0), lean: 10.0, ..STILL }),
    &gesture("eat", 5.0)
        .right(AT_MOUTH.curled(0.7).swinging([0.0, -0.035, 0.03], 0.9))
        .moving(Movement { mouth: 0.3, ..STILL }),
    &PHONE,
    &WRITE,
    &CLAP,
    &COVER_MOUTH,
    &SCRATCH_HEAD,
    &RUB_HANDS,
    &HOLD_OUT,
];
