//! All that steered a run, from which it can be made again to the bit.

use std::path::Path;

use super::take_over::renamed;
use super::{Batch, Change, Simulation, columns};
use crate::export::TraceWriter;
use crate::{Error, Model, Setup, time};

/// An edit of a running diagram. It keeps the texts, which are far smaller than the model.
#[derive(Clone)]
pub struct Revision {
    pub setup: Setup,
    pub renamed: Vec<(String, String)>,
    /// Seconds over which changed parameters move.
    pub fade: f64,
}

impl Revision {
    fn pairs(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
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
enum Entry {
    Change(Change),
    Revision(Box<Revision>),
}

#[derive(Clone)]
pub struct Log {
    start: Setup,
    /// Each with the step that it came before.
    entries: Vec<(u64, Entry)>,
}

/// The part of a run to export, by the names that it has now.
pub struct Excerpt {
    pub signals: Vec<String>,
    pub members: Vec<String>,
    /// The first and the last, in seconds.
    pub times: [f64; 2],
    pub every: f64,
}

impl Log {
    pub fn new(start: Setup) -> Self {
        Self { start, entries: Vec::new() }
    }

    fn revisions(entries: &[(u64, Entry)]) -> impl DoubleEndedIterator<Item = &Revision> {
        entries.iter().filter_map(|(_, entry)| {
            if let Entry::Revision(revision) = entry { Some(&**revision) } else { None }
        })
    }

    fn latest(&self) -> &Setup {
        Self::revisions(&self.entries).next_back().map_or(&self.start, |revision| &revision.setup)
    }

    /// The log of a new run of the latest diagram.
    pub fn afresh(&self) -> Self {
        Self::new(self.latest().clone())
    }

    pub fn apply(&mut self, simulation: &mut Simulation, change: Change) -> Result<(), Error> {
        simulation.apply(&change)?;
        self.entries.push((simulation.steps_taken(), Entry::Change(change)));
        Ok(())
    }

    /// `model` is what the revision's setup loads.
    pub fn revise(
        &mut self,
        simulation: &mut Simulation,
        model: &Model,
        revision: Revision,
    ) -> Result<(), Error> {
        revision.take_over(simulation, model)?;
        self.entries.push((simulation.steps_taken(), Entry::Revision(Box::new(revision))));
        Ok(())
    }

    /// Runs it all again and writes a trace. A signal or member reads NaN before it was added.
    /// `goes_on` hears of the steps taken, and can cancel.
    pub fn export(&self, excerpt: &Excerpt, path: &Path, goes_on: impl Fn(u64) -> bool) -> Result<(), Error> {
        let failed = |error: crate::export::WriteError| Error::new(error.to_string());
        let latest = self.latest().load()?;
        let columns = columns::select(&latest.program, &excerpt.signals)?;
        let (members, columns) = (
            Vec::from_iter(excerpt.members.iter().map(String::as_str)),
            Vec::from_iter(columns.keys().map(String::as_str)),
        );
        let mut writer = TraceWriter::with_names(path, &members, &columns, &latest).map_err(failed)?;

        let mut simulation = Simulation::new(&self.start.load()?)?;
        let [first, last] = excerpt.times.map(|time| time::steps(time, simulation.model().step_size()));
        let (mut batch, mut ahead, mut places) =
            (Batch::of_rows(simulation.model(), excerpt.every), &self.entries[..], None);
        while simulation.steps_taken() <= last {
            while let Some((_, entry)) = ahead.first().filter(|(step, _)| *step <= simulation.steps_taken()) {
                match entry {
                    Entry::Change(change) => _ = simulation.apply(change)?,
                    Entry::Revision(revision) => {
                        revision.take_over(&mut simulation, &revision.setup.load()?)?;
                        places = None;
                    }
                }
                ahead = &ahead[1..];
            }
            let [columns, members] = match &places {
                Some(places) => places,
                None => {
                    places.insert(Self::watch(&mut simulation, ahead, &excerpt.signals, &columns, &members)?)
                }
            };
            let until = ahead.first().map_or(u64::MAX, |(step, _)| *step).min(last.saturating_add(1));
            simulation.advance(until - simulation.steps_taken(), &mut batch)?;
            batch.narrow(first, columns, members);
            writer.write(&batch).map_err(failed)?;
            if !goes_on(simulation.steps_taken()) {
                return Err(Error::new("the export was cancelled"));
            }
        }
        writer.finish().map_err(failed)
    }

    /// Watches what the signals were called before the renames ahead. Gives the places of the columns and the members.
    fn watch(
        simulation: &mut Simulation,
        ahead: &[(u64, Entry)],
        signals: &[String],
        columns: &[&str],
        members: &[&str],
    ) -> Result<[Vec<Option<usize>>; 2], Error> {
        let earlier = |name: &str| {
            renamed(name, Self::revisions(ahead).flat_map(Revision::pairs).rev().map(|(from, to)| (to, from)))
        };
        let model = simulation.model().clone();
        // An output keeps its name when the block of the same name is renamed.
        let then = |name: &str, exists: &dyn Fn(&str) -> bool| {
            Some(earlier(name)).filter(|earlier| exists(earlier)).or(exists(name).then(|| name.to_owned()))
        };
        simulation.watch(
            signals
                .iter()
                .filter_map(|signal| then(signal, &|name| model.program.signals.contains_key(name))),
        )?;
        let watched = &simulation.run.columns;
        let columns = columns
            .iter()
            .map(|column| watched.get_index_of(&then(column, &|name| watched.contains_key(name))?));
        Ok([
            columns.collect(),
            members.iter().map(|member| model.cast.roster.names.get_index_of(*member)).collect(),
        ])
    }
}
