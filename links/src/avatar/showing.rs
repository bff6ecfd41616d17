//! How an action shows on the stage and on a VMC avatar.

use reflexa_runtime::Action;
use reflexa_source::formula::literal::read_number;
use reflexa_source::problem::Problems;
use reflexa_source::text::tree::Node;
use reflexa_stage::{Actor, GESTURES, Gesture};

use super::template::finite_value;

#[derive(Clone, Copy)]
pub enum Showing {
    /// With its seconds, if the mapping gives them.
    Gesture(&'static Gesture, Option<f64>),
    /// The `body` block shows it already.
    Body,
    Caption,
}

impl Showing {
    /// From the keys `gesture` and `seconds` of an entry.
    pub fn read(gesture: Option<&Node>, seconds: Option<&Node>, problems: &mut Problems) -> Option<Self> {
        let length = seconds.and_then(|seconds| read_number(seconds, "`seconds`", problems));
        if let Some(seconds) = seconds {
            if gesture.is_none() {
                problems
                    .error(&seconds.location, "`seconds` says how long a `gesture` lasts, but there is none");
            } else if length.is_some_and(|length| length <= 0.0) {
                problems.error(&seconds.location, "`seconds` must be more than 0");
            }
        }
        let names: Vec<&str> =
            GESTURES.iter().map(|gesture| gesture.name).chain(["body", "caption"]).collect();
        Some(match gesture?.choice("`gesture`", &names, problems)? {
            "body" => Self::Body,
            name => Gesture::named(name).map_or(Self::Caption, |gesture| Self::Gesture(gesture, length)),
        })
    }

    pub fn perform(self, action: Action, actor: &mut Actor, has_body: bool) {
        let value = |name| finite_value(action, name).map(|values| values[0]);
        match self {
            Self::Gesture(gesture, seconds) => {
                let seconds = seconds.or(value("duration")).map_or(gesture.seconds, |seconds| seconds as f32);
                let strength = value("amount").map_or(1.0, |amount| amount.clamp(0.0, 1.0));
                actor.play(gesture, action.time(), seconds, strength as f32);
            }
            Self::Body if has_body => {}
            Self::Body | Self::Caption => actor.say(caption(action).into(), action.time()),
        }
    }
}

/// Its word `text`, or else its name and all its words.
fn caption(action: Action) -> String {
    if let Some((_, text)) = action.words().find(|(name, _)| *name == "text") {
        return text.to_owned();
    }
    action.words().fold(action.name().to_owned(), |caption, (_, word)| format!("{caption} {word}"))
}
