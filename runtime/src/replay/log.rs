//! All that steered a run, from which it can be made again to the bit.

use crate::replay::{Note, Recorder};
use crate::simulation::take_over::renamed;
use crate::simulation::{Change, Simulation};
use crate::{Error, Model, Setup};

/// An edit of a running diagram. It keeps the texts, which are far smaller than the model.
#[derive(Clone)]
pub struct Revision {
    pub setup: Setup,
    pub renamed: Vec<(String, String)>,
    /// Seconds over which changed parameters move.
    pub fade: f64,
}

impl Revision {
    pub(super) fn pairs(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.renamed.iter().map(|(from, to)| (from.as_str(), to.as_str()))
    }

    pub fn rename(&self, path: &str) -> String {
        renamed(path, self.pairs())
    }

    fn take_over(&self, simulation: &mut Simulation, model: &Model) -> Result<(), Error> {
        simulation.take_over_fading(model, &Vec::from_iter(self.pairs()), self.fade)
    }
}

#[derive(Clone)]
pub enum Entry {
    Change(Change),
    Revision(Box<Revision>),
}

impl Entry {
    pub(super) fn revision(&self) -> Option<&Revision> {
        if let Self::Revision(revision) = self { Some(revision) } else { None }
    }

    fn redo(&self, simulation: &mut Simulation) -> Result<(), Error> {
        match self {
            Self::Change(change) => simulation.apply(change).map(drop),
            Self::Revision(revision) => revision.take_over(simulation, &revision.setup.load()?),
        }
    }
}

pub struct Log {
    pub(super) start: Setup,
    /// Each with the step that it came before.
    pub(super) entries: Vec<(u64, Entry)>,
    keeps_entries: bool,
    recorders: Vec<Recorder>,
}

impl Log {
    pub fn new(start: Setup) -> Self {
        Self { start, entries: Vec::new(), keeps_entries: true, recorders: Vec::new() }
    }

    /// A log that only passes its entries on to be recorded, and so does not grow.
    pub fn fleeting(start: Setup) -> Self {
        Self { keeps_entries: false, ..Self::new(start) }
    }

    /// The same entries, with no recording.
    pub fn copy(&self) -> Self {
        Self { entries: self.entries.clone(), ..Self::new(self.start.clone()) }
    }

    pub fn latest(&self) -> &Setup {
        self.entries
            .iter()
            .rev()
            .find_map(|(_, entry)| entry.revision())
            .map_or(&self.start, |revision| &revision.setup)
    }

    /// Records the whole run, which has taken `steps` so far.
    pub(crate) fn record(&mut self, recorder: Recorder, steps: u64) {
        recorder.note(steps, Note::Start(Box::new(self.start.clone()), self.entries.clone()));
        self.recorders.push(recorder);
    }

    pub(crate) fn reach(&self, steps: u64) {
        self.recorders.iter().for_each(|recorder| recorder.note(steps, Note::Reached));
    }

    pub(crate) fn push(&mut self, step: u64, entry: Entry) {
        self.recorders.iter().for_each(|recorder| recorder.note(step, Note::Entry(entry.clone())));
        self.entries.extend(self.keeps_entries.then_some((step, entry)));
    }

    /// How many entries come before a step's own.
    pub(super) fn before(&self, step: u64) -> usize {
        self.entries.partition_point(|(at, _)| *at < step)
    }

    /// Takes out the entries from a step on.
    pub(crate) fn cut(&mut self, step: u64) -> Vec<(u64, Entry)> {
        self.recorders.iter().for_each(|recorder| recorder.note(step, Note::Rewind));
        self.entries.split_off(self.before(step))
    }

    /// Does again the entries from `next` on that are due. Gives the step of the one after them.
    pub(super) fn redo(&self, next: &mut usize, simulation: &mut Simulation) -> Result<u64, Error> {
        while let Some((_, entry)) =
            self.entries.get(*next).filter(|(step, _)| *step <= simulation.steps_taken())
        {
            entry.redo(simulation)?;
            *next += 1;
        }
        Ok(self.entries.get(*next).map_or(u64::MAX, |(step, _)| *step))
    }

    /// Gives any warnings.
    pub fn apply(
        &mut self,
        simulation: &mut Simulation,
        change: Change,
    ) -> Result<Vec<crate::Problem>, Error> {
        let warnings = simulation.apply(&change)?;
        self.push(simulation.steps_taken(), Entry::Change(change));
        Ok(warnings)
    }

    /// `model` is what the revision's setup loads.
    pub fn revise(
        &mut self,
        simulation: &mut Simulation,
        model: &Model,
        revision: Revision,
    ) -> Result<(), Error> {
        revision.take_over(simulation, model)?;
        self.push(simulation.steps_taken(), Entry::Revision(Box::new(revision)));
        Ok(())
    }
}
