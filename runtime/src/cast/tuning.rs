//! The layers that a member's parameters come from, and changes to them.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Cast;
use super::assignment::{Assignment, MemberKeys};
use crate::compile::params::Params;

#[derive(Clone, Debug, Default)]
pub struct Tuning {
    /// The diagram that the member plays.
    pub role: usize,
    pub sets: Vec<usize>,
    pub own: Vec<Assignment>,
    /// In a sweep, what its run has in place of the cast's conditions.
    pub conditions: Option<Arc<[Assignment]>>,
    /// From cues and live changes.
    pub given: Vec<Assignment>,
    /// Whether the sets have been replaced, and which elements cleared: an edit must keep both.
    pub is_swapped: bool,
    pub cleared: Vec<usize>,
}

/// A cue or a live change, with its names looked up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Retune {
    pub members: Vec<Range<usize>>,
    pub sets: Option<Vec<usize>>,
    pub params: Vec<Assignment>,
    pub clear: Vec<usize>,
    pub fade_steps: u64,
}

/// Members with their new tunings.
pub type Outcome = Vec<(usize, Arc<Tuning>)>;

impl Tuning {
    pub fn after(&self, retune: &Retune) -> Self {
        let mut next = self.clone();
        if let Some(sets) = &retune.sets {
            next.sets = sets.clone();
            next.is_swapped = true;
        }
        next.own.retain(|own| !retune.clear.contains(&own.element));
        next.given.retain(|given| !retune.names(given.element));
        next.given.extend(&retune.params);
        next.cleared.extend(retune.clear.iter().filter(|element| !self.cleared.contains(element)));
        next
    }

    /// Fills `values` with every element's value for one member.
    pub fn resolve(&self, cast: &Cast, params: &Params, member: MemberKeys, values: &mut Vec<f64>) {
        values.clone_from(&params.defaults);
        for assignment in self.of_sets(cast).chain(self.over_sets(cast)) {
            values[assignment.element] = assignment.value(params, member);
        }
    }

    pub fn of_sets<'a>(&'a self, cast: &'a Cast) -> impl Iterator<Item = &'a Assignment> {
        self.sets.iter().flat_map(|&set| &cast.sets.0[set].assignments)
    }

    fn over_sets<'a>(&'a self, cast: &'a Cast) -> impl Iterator<Item = &'a Assignment> {
        self.own.iter().chain(self.conditions.as_deref().unwrap_or(&cast.conditions)).chain(&self.given)
    }

    /// Elements that the sets give in vain, since a later layer gives another value.
    pub fn masked<'a>(&'a self, cast: &'a Cast) -> impl Iterator<Item = usize> {
        let winner = |element| self.over_sets(cast).filter(|over| over.element == element).last();
        self.of_sets(cast)
            .filter(move |set| winner(set.element).is_some_and(|over| over != *set))
            .map(|set| set.element)
    }
}

impl Retune {
    pub fn names(&self, element: usize) -> bool {
        self.clear.contains(&element) || self.params.iter().any(|param| param.element == element)
    }

    /// Each member that is aimed at, with the tuning that it would then have.
    pub fn outcome(&self, tunings: &[Arc<Tuning>]) -> Outcome {
        let mut outcome = Outcome::new();
        for member in self.members.iter().cloned().flatten() {
            let new = match outcome.last() {
                // A group goes on sharing one tuning.
                Some((last, new)) if Arc::ptr_eq(&tunings[*last], &tunings[member]) => new.clone(),
                _ => Arc::new(tunings[member].after(self)),
            };
            outcome.push((member, new));
        }
        outcome
    }
}
