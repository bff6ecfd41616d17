//! What the window can tell the run.

use std::sync::Arc;

use crossbeam_channel::Sender;
use reflexa_links::{Link, Mapping};
use reflexa_runtime::replay::{Log, Recording, Revision};
use reflexa_runtime::{Change, Model};

use super::live::Event;
use super::sampler::Interest;
use super::sound::Sound;

pub enum Order {
    /// With `afresh`, or where the run cannot go on, it starts from time 0.
    Load {
        model: Box<Model>,
        revision: Box<Revision>,
        afresh: bool,
    },
    Unload,
    /// Starts from time 0, with any change that is to come before the first step.
    Reset(Option<Change>),
    Apply(Change),
    /// Applies the first now and the second some seconds later.
    Press(Change, Change, f64),
    Play(Sound),
    Pause(bool),
    StepOnce,
    Speed(f64),
    Watch(Interest),
    Focus(String),
    SendLog(Sender<Log>),
    Link(Link),
    Mapping(Arc<Mapping>),
    /// Pauses, and shows an earlier step.
    Seek(u64),
    /// Runs as fast as it can up to a later step, and pauses there.
    Hurry(u64),
    /// Takes a recording as the run so far.
    Replay(Box<Recording>),
    /// Goes to an action, and finds what led to it.
    Explain(Event),
}

impl Order {
    /// Whether it changes what the run does from here on.
    pub fn steers(&self) -> bool {
        matches!(
            self,
            Self::Load { afresh: false, .. }
                | Self::Apply(_)
                | Self::Press(..)
                | Self::Play(_)
                | Self::Link(_)
        )
    }
}
