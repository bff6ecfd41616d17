//! Runs a log again, at full speed.

use std::ops::Range;

use indexmap::IndexSet;

use super::log::{Log, Revision};
use crate::model::columns;
use crate::simulation::take_over::renamed;
use crate::{Batch, Error, Model, Simulation};

/// A run made again from its log.
///
/// Its rows have the columns and members of the last edit. One reads NaN before it was added.
pub struct Playback {
    simulation: Simulation,
    latest: Model,
    signals: Vec<String>,
    columns: Vec<String>,
    pub(crate) members: Vec<String>,
    /// The steps that give rows.
    pub(crate) steps: Range<u64>,
    log: Log,
    next_entry: usize,
    places: Option<Places>,
}

/// Where the columns and the members are in the model that runs.
struct Places {
    model: Model,
    columns: Vec<Option<usize>>,
    members: Vec<Option<usize>>,
}

impl Playback {
    /// For so many steps. It watches `signals` by the names that they have at the end; with none, the
    /// outputs.
    pub fn new(log: Log, steps: u64, mut signals: Vec<String>) -> Result<Self, Error> {
        let first = log.start.load()?;
        let is_edited = log.setups().count() > 1;
        let latest = if is_edited { log.latest().load()? } else { first.clone() };
        if signals.is_empty() {
            signals = latest.outputs().map(|output| output.name().to_owned()).collect();
        }
        let mut simulation = Simulation::new(&first)?;
        simulation.is_replaying = true;
        Ok(Self {
            simulation,
            columns: columns::select(&latest.program, &signals)?.into_keys().collect(),
            members: latest.members().map(str::to_owned).collect(),
            latest,
            signals,
            steps: 0..steps,
            log,
            next_entry: 0,
            places: None,
        })
    }

    /// The model after the last edit.
    pub fn latest_model(&self) -> &Model {
        &self.latest
    }

    /// The name of each column in its rows.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(String::as_str)
    }

    /// The run as far as it has got.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The same, to choose its threads or keep signals. Steering it would make it another run.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// Whether all its steps have been taken.
    pub fn is_finished(&self) -> bool {
        self.simulation.steps_taken() >= self.steps.end
    }

    /// Does what the log has before the next step, and gives the steps from there until it has more.
    /// [`advance`](Self::advance) does so too.
    pub fn catch_up(&mut self) -> Result<u64, Error> {
        let until = self.log.redo(&mut self.next_entry, &mut self.simulation)?.min(self.steps.end);
        if self.places.as_ref().is_none_or(|places| !places.model.is_same(self.simulation.model())) {
            self.watch()?;
        }
        Ok(until.saturating_sub(self.simulation.steps_taken()))
    }

    /// As [`Simulation::advance`].
    pub fn advance(&mut self, most: u64, batch: &mut Batch) -> Result<(), Error> {
        let undisturbed = self.catch_up()?;
        self.simulation.advance(most.min(undisturbed), batch)?;
        if let Some(places) = &self.places {
            batch.narrow(self.steps.start, &places.columns, &places.members);
        }
        Ok(())
    }

    /// Watches what the signals were called before the renames ahead.
    fn watch(&mut self) -> Result<(), Error> {
        let ahead = self.log.entries[self.next_entry..].iter().filter_map(|(_, entry)| entry.revision());
        let undone: Vec<_> = ahead.flat_map(Revision::pairs).rev().map(|(from, to)| (to, from)).collect();
        // An output keeps its name when the block of the same name is renamed, so that is tried too.
        let earlier_names = |name: &String| [renamed(name, undone.iter().copied()), name.clone()].into_iter();

        let model = self.simulation.model().clone();
        let is_signal = |name: &String| columns::find(&model.program, name).is_ok();
        self.simulation
            .watch(self.signals.iter().filter_map(|signal| earlier_names(signal).find(is_signal)))?;

        let watched: IndexSet<&str> = self.simulation.columns().collect();
        let place = |column| earlier_names(column).find_map(|name| watched.get_index_of(name.as_str()));
        self.places = Some(Places {
            columns: self.columns.iter().map(place).collect(),
            members: self.members.iter().map(|name| model.member_index(name)).collect(),
            model,
        });
        Ok(())
    }
}
