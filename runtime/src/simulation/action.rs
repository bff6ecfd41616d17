//! One thing that a member did.

use reflexa_blocks::circuit::ActionType;

use crate::Model;
use crate::exec::events::{Event, Events};
use reflexa_source::time;

/// An event from an `action` block.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    model: &'a Model,
    event: &'a Event,
    values: &'a [f64],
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
        &self.model.cast.roster.names[self.event.member as usize]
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
        self.declared()
            .values
            .iter()
            .scan(self.values, |rest, (name, width)| Some((name.as_str(), rest.split_off(..*width)?)))
    }
}
