//! Exports a part of a run after the fact, by running its log again.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use reflexa_source::time;

use super::{EventWriter, Labels, TraceWriter};
use crate::replay::{Log, Playback};
use crate::{Batch, Error};

/// The part of a run to export, by the names that it has at the end.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Excerpt {
    /// The signals of the trace; with none, the outputs.
    pub signals: Vec<String>,
    /// The members of the trace.
    pub members: Vec<String>,
    /// The first time and the last, in seconds.
    pub times: [f64; 2],
    /// Seconds between rows; 0 gives one for each step.
    pub every: f64,
    /// Where the actions of those members and times go.
    pub events: Option<PathBuf>,
    /// What the files carry beside their data.
    pub labels: Labels,
    /// Whether the files get a [note](Labels::about) of the run's start.
    pub has_note: bool,
}

impl Excerpt {
    /// Runs the log again and writes the trace to `path`. `goes_on` hears of the steps taken, and can cancel.
    pub fn write(&self, log: Log, path: &Path, goes_on: impl Fn(u64) -> bool) -> Result<(), Error> {
        // The events get a column for all that an action had at any time.
        let mut actions = Vec::new();
        if self.events.is_some() {
            for setup in log.setups() {
                actions.extend_from_slice(&setup.load()?.program.circuit.actions);
            }
        }
        let changes = format!("{} inputs and edits while it ran; a recording keeps those", log.entry_count());

        let mut playback = Playback::new(log, 0, self.signals.clone())?;
        let model = playback.latest_model().clone();
        let [first, last] = self.times.map(|seconds| time::steps(seconds, model.step_size()));
        playback.steps = first..last.saturating_add(1);
        playback.members = self.members.clone();

        let mut labels = self.labels.clone();
        if self.has_note {
            labels = labels.about(playback.simulation()).remark("changes", &changes);
        }
        let members: Vec<&str> = self.members.iter().map(String::as_str).collect();
        let columns: Vec<&str> = playback.columns().collect();
        let mut trace = TraceWriter::with_names(path, &members, &columns, &model, &labels)?;
        let mut events =
            self.events.as_ref().map(|path| EventWriter::of_actions(path, &actions, &labels)).transpose()?;

        let chosen: HashSet<&str> = members.into_iter().collect();
        let mut batch = Batch::of_rows(&model, self.every);
        while !playback.is_finished() {
            playback.advance(u64::MAX, &mut batch)?;
            trace.write(&batch)?;
            if let Some(events) = &mut events {
                let names = &batch.model.cast.roster.names;
                batch
                    .events
                    .list
                    .retain(|event| event.step >= first && chosen.contains(&*names[event.member as usize]));
                events.write(&batch)?;
            }
            if !goes_on(batch.steps_taken()) {
                return Err(Error::new("the export was cancelled"));
            }
        }
        if let Some(events) = events {
            events.finish()?;
        }
        Ok(trace.finish()?)
    }
}
