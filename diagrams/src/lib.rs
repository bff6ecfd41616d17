//! Published models of behaviour, as Reflexa diagrams.

macro_rules! bundle {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../", $name, ".toml")))),*]
    };
}

/// The name and the text of each diagram. A diagram names one as `lib:NAME`.
pub const ALL: &[(&str, &str)] = bundle![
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
];

/// The name, with its ending, and the text of each fuzzy rule base.
pub const RULES: &[(&str, &str)] = &[];
