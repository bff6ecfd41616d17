//! All that steered a run, from which it can be made again to the bit.

use crate::simulation::take_over::renamed;
use crate::{Change, Error, Model, Problem, Setup, Simulation};

/// An edit of a running diagram. It keeps the texts, which are far smaller than the model.
#[derive(Clone)]
#[non_exhaustive]
pub struct Revision {
    /// What loads the edited model.
    pub setup: Setup,
    /// Old paths with new ones, in the order of the renaming.
    pub renamed: Vec<(String, String)>,
    /// Seconds over which changed parameters move.
    pub fade: f64,
}

impl Revision {
    /// An edit that renames nothing, and acts at once.
    pub fn new(setup: Setup) -> Self {
        Self { setup, renamed: Vec::new(), fade: 0.0 }
    }

    /// What a block, a param or a signal is called after the edit.
    pub fn rename(&self, path: &str) -> String {
        renamed(path, self.pairs())
    }

    pub(super) fn pairs(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.renamed.iter().map(|(from, to)| (from.as_str(), to.as_str()))
    }

    fn take_over(&self, simulation: &mut Simulation, model: &Model) -> Result<(), Error> {
        let pairs: Vec<_> = self.pairs().collect();
        simulation.take_over_fading(model, &pairs, self.fade)
    }
}

#[derive(Clone)]
pub(super) enum Entry {
    Change(Change),
    Revision(Box<Revision>),
}

impl Entry {
    pub fn revision(&self) -> Option<&Revision> {
        if let Self::Revision(revision) = self { Some(revision) } else { None }
    }

    fn redo(&self, simulation: &mut Simulation) -> Result<(), Error> {
        match self {
            Self::Change(change) => simulation.apply(change).map(drop),
            Self::Revision(revision) => revision.take_over(simulation, &revision.setup.load()?),
        }
    }
}

/// What a log tells its listeners, to be given to a [`RecordingWriter`](super::RecordingWriter).
pub struct Note {
    pub(super) step: u64,
    pub(super) what: Happening,
}

impl Note {
    /// How many steps had been taken.
    pub fn step(&self) -> u64 {
        self.step
    }
}

pub(super) enum Happening {
    /// With all that has happened so far.
    Start(Box<Setup>, Vec<(u64, Entry)>),
    Entry(Entry),
    Rewind,
    Reached,
}

/// The setup that a run started from, and every change and edit since, each with its step.
pub struct Log {
    pub(super) start: Setup,
    /// Each with the step that it came before.
    pub(super) entries: Vec<(u64, Entry)>,
    keeps_entries: bool,
    listeners: Vec<Box<dyn Fn(Note) + Send + Sync>>,
}

impl Log {
    /// For a run that has taken no step.
    pub fn new(start: Setup) -> Self {
        Self { start, entries: Vec::new(), keeps_entries: true, listeners: Vec::new() }
    }

    /// A log that only passes its entries on to its listeners, and so does not grow.
    pub fn fleeting(start: Setup) -> Self {
        Self { keeps_entries: false, ..Self::new(start) }
    }

    /// The same entries, with no listeners.
    pub fn copy(&self) -> Self {
        Self { entries: self.entries.clone(), ..Self::new(self.start.clone()) }
    }

    /// The setup that the run started from.
    pub fn start(&self) -> &Setup {
        &self.start
    }

    pub(crate) fn changes(&self) -> impl Iterator<Item = (u64, &Change)> {
        self.entries.iter().filter_map(|(step, entry)| match entry {
            Entry::Change(change) => Some((*step, change)),
            Entry::Revision(_) => None,
        })
    }

    pub(crate) fn revisions(&self) -> impl Iterator<Item = (u64, &Revision)> {
        self.entries.iter().filter_map(|(step, entry)| Some((*step, entry.revision()?)))
    }

    /// The setup of the last edit, or else the one that the run started from.
    pub fn latest(&self) -> &Setup {
        self.setups().next_back().unwrap_or(&self.start)
    }

    /// Applies a change, and logs it unless it is refused. Gives any warnings.
    pub fn apply(&mut self, simulation: &mut Simulation, change: Change) -> Result<Vec<Problem>, Error> {
        let warnings = simulation.apply(&change)?;
        self.push(simulation.steps_taken(), Entry::Change(change));
        Ok(warnings)
    }

    /// Has the run go on with an edited model, and logs that. `model` is what the revision's setup loads.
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

    /// Tells a listener of the whole run, which has taken `steps` so far, and from now on of all that
    /// happens.
    pub fn add_listener(&mut self, steps: u64, listener: impl Fn(Note) + Send + Sync + 'static) {
        listener(Note {
            step: steps,
            what: Happening::Start(Box::new(self.start.clone()), self.entries.clone()),
        });
        self.listeners.push(Box::new(listener));
    }

    /// Tells the listeners how many steps the run has taken.
    pub fn reach(&self, steps: u64) {
        self.tell(steps, || Happening::Reached);
    }

    fn tell(&self, step: u64, what: impl Fn() -> Happening) {
        for listener in &self.listeners {
            listener(Note { step, what: what() });
        }
    }

    /// The one that the run started from, and that of each edit.
    pub(crate) fn setups(&self) -> impl DoubleEndedIterator<Item = &Setup> {
        let revisions = self.entries.iter().filter_map(|(_, entry)| entry.revision());
        std::iter::once(&self.start).chain(revisions.map(|revision| &revision.setup))
    }

    #[cfg(feature = "export")]
    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn push(&mut self, step: u64, entry: Entry) {
        self.tell(step, || Happening::Entry(entry.clone()));
        if self.keeps_entries {
            self.entries.push((step, entry));
        }
    }

    /// How many entries come before a step's own.
    pub(super) fn before(&self, step: u64) -> usize {
        self.entries.partition_point(|(at, _)| *at < step)
    }

    /// Takes out the entries from a step on.
    pub(super) fn cut(&mut self, step: u64) -> Vec<(u64, Entry)> {
        self.tell(step, || Happening::Rewind);
        self.entries.split_off(self.before(step))
    }

    /// Does again the entries from `next` on that are due. Gives the step of the one after them.
    pub(super) fn redo(&self, next: &mut usize, simulation: &mut Simulation) -> Result<u64, Error> {
        while let Some((step, entry)) = self.entries.get(*next) {
            if *step > simulation.steps_taken() {
                return Ok(*step);
            }
            entry.redo(simulation)?;
            *next += 1;
        }
        Ok(u64::MAX)
    }
}
