//! One thing that a member did.

use reflexa_blocks::circuit::ActionType;
use reflexa_source::time;

use crate::Model;
use crate::exec::events::{Event, Events};

/// An event from an `action` block.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    model: &'a Model,
    event: &'a Event,
    /// Its own, and perhaps those of later events.
    values: &'a [f64],
}

/// An [`Action`] that outlives its step, and can go to another thread.
#[derive(Clone)]
pub struct OwnedAction {
    model: Model,
    event: Event,
    values: Vec<f64>,
}

impl OwnedAction {
    /// The action.
    pub fn get(&self) -> Action<'_> {
        Action { model: &self.model, event: &self.event, values: &self.values }
    }
}

impl From<Action<'_>> for OwnedAction {
    fn from(action: Action) -> Self {
        let values = action.values().flat_map(|(_, values)| values).copied().collect();
        Self { model: action.model.clone(), event: *action.event, values }
    }
}

impl<'a> Action<'a> {
    pub(crate) fn all(model: &'a Model, events: &'a Events) -> impl ExactSizeIterator<Item = Self> {
        events.list.iter().map(move |event| Self { model, event, values: &events.values[event.values..] })
    }

    fn declared(&self) -> &'a ActionType {
        &self.model.program.circuit.actions[self.event.action as usize]
    }

    /// When it happened, in seconds.
    pub fn time(&self) -> f64 {
        time::seconds(self.event.step, self.model.program.h)
    }

    /// Who did it.
    pub fn member(&self) -> &'a str {
        &self.model.cast.roster.names[self.member_index()]
    }

    /// The index of who did it, among the model's [members](Model::members).
    pub fn member_index(&self) -> usize {
        self.event.member as usize
    }

    /// What was done.
    pub fn name(&self) -> &'a str {
        &self.declared().name
    }

    /// The path of the block that emitted it.
    pub fn block(&self) -> &'a str {
        &self.declared().path
    }

    /// Its fixed details, such as `("part", "head")`.
    pub fn words(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.declared().words.iter().map(|(name, word)| (name.as_str(), word.as_str()))
    }

    /// The signals sent along with it.
    pub fn values(&self) -> impl Iterator<Item = (&'a str, &'a [f64])> + use<'a> {
        let mut rest = self.values;
        self.declared().values.iter().map(move |(name, width)| {
            let (own, later) = rest.split_at(*width);
            rest = later;
            (name.as_str(), own)
        })
    }
}
