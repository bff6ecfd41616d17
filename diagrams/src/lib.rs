//! Published models of behaviour, as Reflexa diagrams.
//!
//! Programs reach them by their `lib:` names. The tables here are no part of the API, and may change in any
//! release.

#![doc(hidden)]

macro_rules! bundle {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../", $name, ".toml")))),*]
    };
}

/// The name and the text of each diagram. A diagram names one as `lib:NAME`.
pub const ALL: &[(&str, &str)] = bundle![
    "audience/hall",
    "audience/attending",
    "audience/feeling",
    "reflexive/audience",
    "reflexive/agent",
    "reflexive/door_and_phone",
    "reflexive/affect",
    "reflexive/revisiting",
    "reflexive/hearing",
    "reflexive/rapid",
    "reflexive/slow",
    "reflexive/habituation",
    "reflexive/face",
    "reflexive/adaptors",
    "reflexive/counted",
    "reflexive/posture",
    "reflexive/gaze",
    "reflexive/swap",
    "reflexive/pose",
    "reflexive/sounds",
    "emotion/firefighters",
    "emotion/appraisal",
    "emotion/behaviour",
    "emotion/contexts",
    "emotion/decay",
    "emotion/emergence",
    "emotion/fire",
    "emotion/moderation",
    "emotion/mood",
    "emotion/sensitivity",
    "ebdi/scare",
    "ebdi/affect",
    "ebdi/emotions",
    "ebdi/man",
    "ebdi/moods",
    "ebdi/woman",
    "attention/sergeant",
    "attention/perception",
    "attention/focus",
    "attention/benefit",
    "attention/certainty",
    "attention/cost",
    "attention/hearing",
    "attention/sight",
    "synthesis/meadow",
    "synthesis/creature",
    "synthesis/avoid",
    "synthesis/cleaner",
    "synthesis/contour",
    "synthesis/drives",
    "synthesis/eat",
    "synthesis/hug",
    "synthesis/land",
    "synthesis/mess",
    "synthesis/movement",
    "synthesis/notice",
    "synthesis/physics",
    "synthesis/queue",
    "synthesis/rest",
    "synthesis/seek",
    "synthesis/synthesis",
    "synthesis/toaster",
    "synthesis/visit",
    "synthesis/wander",
    "synthesis/windmill",
    "parts/turn",
    "parts/walk",
];

/// The name, with its ending, and the text of each fuzzy rule base.
pub const RULES: &[(&str, &str)] = &[("ebdi/influence.fcl", include_str!("../ebdi/influence.fcl"))];
