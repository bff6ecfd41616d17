//! Writes a recording as the run goes, on a thread of its own.

use reflexa_source::atomic_file::cannot_write;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::format::{Edit, FORMAT, Header, Line, Tracing};
use super::sealed::Sealed;
use crate::monitor::Monitor;
use crate::replay::log::Entry;
use crate::{Error, Setup};

const QUEUED_NOTES: usize = 1 << 16;
/// How much of a run a kill can cost.
const FLUSH_EVERY: Duration = Duration::from_millis(200);

pub enum Note {
    /// With all that has happened so far.
    Start(Box<Setup>, Vec<(u64, Entry)>),
    Entry(Entry),
    Rewind,
    Reached,
}

/// The recording ends when its monitor is closed, or the last clone is dropped.
#[derive(Clone)]
pub struct Recorder {
    notes: Sender<(u64, Note)>,
    monitor: Arc<Monitor>,
    may_wait: bool,
}

impl Recorder {
    pub fn create(path: &Path, trace: Tracing, may_wait: bool, monitor: Arc<Monitor>) -> Result<Self, Error> {
        // A file that is there stays as it is until there is something to write.
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(cannot_write(path))?;
        let mut writer = Writer { file: BufWriter::new(file), trace, latest: Sealed::default(), steps: 0 };
        let (notes, inbox) = bounded(QUEUED_NOTES);
        monitor.work(move |monitor| {
            writer.run(&inbox, monitor).unwrap_or_else(|cause| monitor.fail(cause.to_string()))
        })?;
        Ok(Self { notes, monitor, may_wait })
    }

    pub fn note(&self, step: u64, note: Note) {
        if self.monitor.is_closed() {
            return;
        }
        if self.may_wait {
            _ = self.notes.send((step, note));
        } else if self.notes.try_send((step, note)).is_err() {
            // With a gap it would replay wrongly, so it ends here.
            self.monitor.fail(format!("the disk did not keep up, so the recording ends at step {step}"));
        }
    }
}

struct Writer {
    file: BufWriter<File>,
    trace: Tracing,
    latest: Sealed,
    steps: u64,
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

impl Writer {
    fn run(&mut self, notes: &Receiver<(u64, Note)>, monitor: &Monitor) -> Outcome {
        let (mut flushed, mut flushed_steps) = (Instant::now(), 0);
        loop {
            match notes.recv_timeout(FLUSH_EVERY / 4) {
                Ok((step, note)) => self.take(step, note, monitor)?,
                Err(RecvTimeoutError::Timeout) if !monitor.is_closed() => {}
                Err(_) => break,
            }
            if flushed.elapsed() >= FLUSH_EVERY {
                if self.steps != flushed_steps {
                    self.write(&Line { step: self.steps, ..Line::default() })?;
                }
                self.file.flush()?;
                (flushed, flushed_steps) = (Instant::now(), self.steps);
            }
        }
        self.write(&Line { step: self.steps, end: !monitor.has_failed(), ..Line::default() })?;
        self.file.flush()?;
        if !monitor.has_failed() {
            monitor.be_well("ended");
        }
        Ok(())
    }

    fn write(&mut self, line: &impl serde::Serialize) -> Outcome {
        serde_json::to_writer(&mut self.file, line)?;
        Ok(self.file.write_all(b"\n")?)
    }

    fn take(&mut self, step: u64, note: Note, monitor: &Monitor) -> Outcome {
        let line = Line { step, ..Line::default() };
        monitor.pass(u64::from(matches!(note, Note::Entry(_))));
        match note {
            Note::Start(setup, entries) => {
                self.latest = Sealed::new(&setup)?;
                if self.file.get_ref().metadata()?.is_file() {
                    self.file.get_ref().set_len(0)?;
                }
                let (reflexa, trace) = (env!("CARGO_PKG_VERSION").to_owned(), self.trace.clone());
                self.write(&Header { format: FORMAT, reflexa, trace, setup: self.latest.clone() })?;
                entries
                    .into_iter()
                    .try_for_each(|(step, entry)| self.take(step, Note::Entry(entry), monitor))?;
                self.file.flush()?;
                monitor.be_well("recording");
            }
            Note::Entry(Entry::Change(change)) => {
                self.write(&Line { change: Some(change.into()), ..line })?
            }
            Note::Entry(Entry::Revision(revision)) => {
                let earlier = std::mem::replace(&mut self.latest, Sealed::new(&revision.setup)?);
                let edit = Edit {
                    renamed: revision.renamed,
                    fade: revision.fade,
                    setup: self.latest.without_texts_of(&earlier),
                };
                self.write(&Line { edit: Some(edit), ..line })?;
            }
            Note::Rewind => self.write(&Line { rewind: true, ..line })?,
            Note::Reached => {}
        }
        self.steps = step;
        Ok(())
    }
}
