//! A run's log, and what is made from it: a file, a replay, and a past to go back into.

pub mod explain;
mod format;
pub mod history;
pub mod log;
pub mod playback;
mod recorder;
pub mod sealed;

use std::io::{BufRead, BufReader};
use std::path::Path;

pub use format::Tracing;
use format::{FORMAT, Header, Line};
pub use recorder::{Note, Recorder};
use sealed::Sealed;

use crate::replay::log::{Entry, Log, Revision};
use crate::{Error, Setup};
use reflexa_source::text::describe;

pub struct Recording {
    pub log: Log,
    /// How many were taken.
    pub steps: u64,
    /// False if it was cut off.
    pub is_whole: bool,
    pub trace: Tracing,
    start: Sealed,
}

impl Recording {
    pub fn read(path: &Path, memory_limit: Option<u64>) -> Result<Self, Error> {
        let unreadable = |cause| Error::new(format!("cannot read {}: {}", path.display(), describe(&cause)));
        let damaged = |line: usize, cause: &dyn std::fmt::Display| {
            let cause = cause.to_string().replace("at line 1 column", "at column");
            Error::new(format!("{}, line {line}: {cause}", path.display()))
        };
        let setup = |sealed: &Sealed| memory_limit.into_iter().fold(sealed.setup(path), Setup::memory_limit);
        let mut lines =
            BufReader::new(std::fs::File::open(path).map_err(unreadable)?).split(b'\n').peekable();
        let first = lines.next().transpose().map_err(unreadable)?.unwrap_or_default();
        let header = serde_json::from_slice::<serde_json::Value>(&first).unwrap_or_default();
        match header["format"].as_u64() {
            None => {
                return Err(damaged(1, &"this is no recording").with_help("--record makes one".to_owned()));
            }
            Some(format) if format > FORMAT => {
                let cause = format!(
                    "the recording has format {format}, but this version of Reflexa reads format {FORMAT}"
                );
                return Err(damaged(1, &cause).with_help("open it with a newer Reflexa".to_owned()));
            }
            Some(_) => {}
        }
        let Header { trace, setup: start, .. } =
            serde_json::from_value(header).map_err(|cause| damaged(1, &cause))?;
        let mut latest = start.clone();
        let mut recording = Self { log: Log::new(setup(&start)), steps: 0, is_whole: false, trace, start };
        for number in 2.. {
            let Some(text) = lines.next().transpose().map_err(unreadable)? else { break };
            let Line { step, change, edit, rewind, end } = match serde_json::from_slice(&text) {
                Ok(line) => line,
                Err(_) if text.trim_ascii().is_empty() => continue,
                // A kill can leave half a line.
                Err(_) if lines.peek().is_none() => break,
                Err(cause) => return Err(damaged(number, &cause)),
            };
            if rewind {
                recording.log.cut(step);
            } else if step < recording.steps {
                return Err(damaged(
                    number,
                    &format!("the step goes back, from {} to {step}", recording.steps),
                ));
            }
            (recording.steps, recording.is_whole) = (step, end);
            change.into_iter().for_each(|change| recording.log.push(step, Entry::Change(change.into())));
            if let Some(edit) = edit {
                latest = edit.setup.with_texts_of(&latest);
                let revision = Revision { setup: setup(&latest), renamed: edit.renamed, fade: edit.fade };
                recording.log.push(step, Entry::Revision(Box::new(revision)));
            }
        }
        Ok(recording)
    }

    /// Whether the run started from the same files and flags as this setup has.
    pub fn starts_from(&self, setup: &Setup) -> bool {
        Sealed::new(setup).is_ok_and(|sealed| sealed == self.start)
    }
}
