//! Writes a recording as the run goes.

use std::io::{self, Write};

use super::format::{Edit, FORMAT, Header, Line, Tracing};
use super::log::{Entry, Happening, Note};
use super::sealed::Sealed;

/// Turns the notes of a [`Log`](super::Log) into a [`Recording`](super::Recording).
///
/// It reads the run's files and writes where it is told, so a paced run should give it a thread of its own.
pub struct RecordingWriter<W> {
    destination: W,
    trace: Tracing,
    latest: Sealed,
    /// How far the run has got, and how far it had at the last flush.
    steps: u64,
    flushed_steps: u64,
}

impl<W: Write> RecordingWriter<W> {
    /// Nothing is written before the first note.
    pub fn new(destination: W, trace: Tracing) -> Self {
        Self { destination, trace, latest: Sealed::default(), steps: 0, flushed_steps: 0 }
    }

    /// Takes the next note, and gives the number of changes and edits in it.
    pub fn write(&mut self, note: Note) -> io::Result<usize> {
        let written = match note.what {
            Happening::Start(setup, entries) => {
                self.latest = Sealed::new(&setup).map_err(io::Error::other)?;
                self.write_line(&Header {
                    format: FORMAT,
                    reflexa: env!("CARGO_PKG_VERSION").to_owned(),
                    trace: self.trace.clone(),
                    setup: self.latest.clone(),
                })?;
                let count = entries.len();
                for (step, entry) in entries {
                    self.write_entry(step, entry)?;
                }
                self.destination.flush()?;
                count
            }
            Happening::Entry(entry) => {
                self.write_entry(note.step, entry)?;
                1
            }
            Happening::Rewind => {
                self.write_line(&Line { step: note.step, rewind: true, ..Line::default() })?;
                0
            }
            Happening::Reached => 0,
        };
        self.steps = note.step;
        Ok(written)
    }

    /// Writes out all so far, so that it replays up to here even if the program is killed.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.steps != self.flushed_steps {
            self.write_line(&Line { step: self.steps, ..Line::default() })?;
            self.flushed_steps = self.steps;
        }
        self.destination.flush()
    }

    /// Ends the recording, as a whole one or as one that was cut off.
    pub fn finish(mut self, is_whole: bool) -> io::Result<()> {
        self.write_line(&Line { step: self.steps, end: is_whole, ..Line::default() })?;
        self.destination.flush()
    }

    fn write_entry(&mut self, step: u64, entry: Entry) -> io::Result<()> {
        let mut line = Line { step, ..Line::default() };
        match entry {
            Entry::Change(change) => line.change = Some(change.into()),
            Entry::Revision(revision) => {
                let sealed = Sealed::new(&revision.setup).map_err(io::Error::other)?;
                let setup = sealed.without_texts_of(&self.latest);
                self.latest = sealed;
                line.edit = Some(Edit { renamed: revision.renamed, fade: revision.fade, setup });
            }
        }
        self.write_line(&line)
    }

    fn write_line(&mut self, line: &impl serde::Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.destination, line)?;
        self.destination.write_all(b"\n")
    }
}
