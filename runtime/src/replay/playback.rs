//! Runs a log again, at full speed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::log::{Log, Revision};
use crate::export::{EventWriter, Labels, TraceWriter};
use crate::simulation::take_over::renamed;
use crate::simulation::{Batch, Simulation, columns};
use crate::{Error, Model};
use reflexa_source::time;

/// The part of a run to export, by the names that it has now.
pub struct Excerpt {
    pub signals: Vec<String>,
    pub members: Vec<String>,
    /// The first and the last, in seconds.
    pub times: [f64; 2],
    pub every: f64,
    /// Where the actions of those members and times go.
    pub events: Option<PathBuf>,
    pub labels: Labels,
    /// Whether the files get a note of the run's start.
    pub has_note: bool,
}

/// Its rows have the columns and members of the last edit. One reads NaN before it was added.
pub struct Playback {
    pub simulation: Simulation,
    pub latest: Model,
    pub columns: Vec<String>,
    members: Vec<String>,
    signals: Vec<String>,
    log: Log,
    next: usize,
    steps: std::ops::Range<u64>,
    /// Where the columns and the members are in the model that runs.
    places: Option<(Model, [Vec<Option<usize>>; 2])>,
}

impl Playback {
    /// With no `signals`, it watches the outputs.
    pub fn new(log: Log, steps: u64, mut signals: Vec<String>) -> Result<Self, Error> {
        let first = log.start.load()?;
        let is_edited = log.entries.iter().any(|(_, entry)| entry.revision().is_some());
        let latest = if is_edited { log.latest().load()? } else { first.clone() };
        if signals.is_empty() {
            signals = latest.program.signals.keys().take(latest.program.output_count).cloned().collect();
        }
        Ok(Self {
            simulation: Simulation::new(&first)?,
            columns: columns::select(&latest.program, &signals)?.into_keys().collect(),
            members: latest.members().map(str::to_owned).collect(),
            latest,
            signals,
            log,
            next: 0,
            steps: 0..steps,
            places: None,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.simulation.steps_taken() >= self.steps.end
    }

    /// Does what the log has before the next step, and gives the steps from there until it has more.
    pub fn catch_up(&mut self) -> Result<u64, Error> {
        let until = self.log.redo(&mut self.next, &mut self.simulation)?.min(self.steps.end);
        if self.places.as_ref().is_none_or(|(model, _)| !model.is_same(self.simulation.model())) {
            self.watch()?;
        }
        Ok(until.saturating_sub(self.simulation.steps_taken()))
    }

    /// As [`Simulation::advance`].
    pub fn advance(&mut self, most: u64, batch: &mut Batch) -> Result<(), Error> {
        let quiet = self.catch_up()?;
        self.simulation.advance(most.min(quiet), batch)?;
        self.places
            .iter()
            .for_each(|(_, [columns, members])| batch.narrow(self.steps.start, columns, members));
        Ok(())
    }

    /// Watches what the signals were called before the renames ahead.
    fn watch(&mut self) -> Result<(), Error> {
        let ahead = self.log.entries[self.next..].iter().filter_map(|(_, entry)| entry.revision());
        let renames: Vec<_> = ahead.flat_map(Revision::pairs).rev().map(|(from, to)| (to, from)).collect();
        let model = self.simulation.model().clone();
        // An output keeps its name when the block of the same name is renamed.
        let then = |name: &String, exists: &dyn Fn(&String) -> bool| {
            [renamed(name, renames.iter().copied()), name.clone()].into_iter().find(exists)
        };
        let is_signal = |name: &String| columns::select(&model.program, std::slice::from_ref(name)).is_ok();
        self.simulation.watch(self.signals.iter().filter_map(|signal| then(signal, &is_signal)))?;
        let watched: IndexSet<&str> = self.simulation.columns().collect();
        let columns = self.columns.iter().map(|column| {
            watched.get_index_of(then(column, &|name| watched.contains(name.as_str()))?.as_str())
        });
        let members = self.members.iter().map(|member| model.cast.roster.names.get_index_of(member.as_str()));
        self.places = Some((model.clone(), [columns.collect(), members.collect()]));
        Ok(())
    }
}

impl Log {
    /// With a column for all that an action had at any time.
    fn event_writer(&self, path: &Path, labels: &Labels) -> Result<EventWriter, Error> {
        let (edits, mut actions) =
            (self.entries.iter().filter_map(|(_, entry)| entry.revision()), Vec::new());
        for setup in [&self.start].into_iter().chain(edits.map(|revision| &revision.setup)) {
            actions.extend_from_slice(&setup.load()?.program.circuit.actions);
        }
        Ok(EventWriter::of_actions(path, &actions, labels)?)
    }

    /// Runs it all again and writes a trace. `goes_on` hears of the steps taken, and can cancel.
    pub fn export(self, excerpt: &Excerpt, path: &Path, goes_on: impl Fn(u64) -> bool) -> Result<(), Error> {
        let mut playback = Playback::new(self, 0, excerpt.signals.clone())?;
        let [first, last] = excerpt.times.map(|time| time::steps(time, playback.latest.step_size()));
        (playback.steps, playback.members) = (first..last.saturating_add(1), excerpt.members.clone());
        let [members, columns] = [&playback.members, &playback.columns]
            .map(|names| Vec::from_iter(names.iter().map(String::as_str)));
        let mut labels = excerpt.labels.clone();
        if excerpt.has_note {
            let changes = format!(
                "{} inputs and edits while it ran; a recording keeps those",
                playback.log.entries.len()
            );
            labels = labels.about(&playback.simulation).remark("changes", &changes);
        }
        let mut writer = TraceWriter::with_names(path, [&members, &columns], &playback.latest, &labels)?;
        let mut events =
            excerpt.events.as_ref().map(|path| playback.log.event_writer(path, &labels)).transpose()?;
        let chosen: HashSet<&str> = excerpt.members.iter().map(String::as_str).collect();
        let mut batch = Batch::of_rows(&playback.latest, excerpt.every);
        while !playback.is_finished() {
            playback.advance(u64::MAX, &mut batch)?;
            writer.write(&batch)?;
            let names = &batch.model.cast.roster.names;
            batch
                .events
                .list
                .retain(|event| event.step >= first && chosen.contains(&*names[event.member as usize]));
            events.iter_mut().try_for_each(|events| events.write(&batch))?;
            if !goes_on(batch.steps_taken()) {
                return Err(Error::new("the export was cancelled"));
            }
        }
        events.map(EventWriter::finish).transpose()?;
        Ok(writer.finish()?)
    }
}
