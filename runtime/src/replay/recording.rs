//! Reads a recording.

use std::fmt::Display;
use std::io::{BufRead, ErrorKind};
use std::path::Path;

use reflexa_source::text::{describe, gzip};

use super::format::{FORMAT, Header, Line, Tracing};
use super::log::{Entry, Log, Revision};
use super::sealed::Sealed;
use crate::{Error, Setup};

/// A run as a file keeps it: the texts that it was made from, and all that steered it.
#[non_exhaustive]
pub struct Recording {
    /// All that steered it.
    pub log: Log,
    /// How many steps were taken.
    pub steps: u64,
    /// False if it was cut off.
    pub is_whole: bool,
    /// What was traced.
    pub trace: Tracing,
    start: Sealed,
}

fn damaged(path: &Path, line: usize, cause: impl Display) -> Error {
    let cause = cause.to_string().replace("at line 1 column", "at column");
    Error::new(format!("{}, line {line}: {cause}", path.display()))
}

fn read_header(path: &Path, line: &[u8]) -> Result<Header, Error> {
    let header: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
    match header["format"].as_u64() {
        None => Err(damaged(path, 1, "this is no recording").with_help("--record makes one".to_owned())),
        Some(format) if format > FORMAT => {
            let cause = format!(
                "the recording has format {format}, but this version of Reflexa reads format {FORMAT}"
            );
            Err(damaged(path, 1, cause).with_help("open it with a newer Reflexa".to_owned()))
        }
        Some(_) => serde_json::from_value(header).map_err(|cause| damaged(path, 1, cause)),
    }
}

impl Recording {
    /// Reads a file. `memory_limit` is as in [`Setup::memory_limit`], which a recording does not keep.
    pub fn read(path: impl AsRef<Path>, memory_limit: Option<u64>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unreadable = |cause| Error::new(format!("cannot read {}: {}", path.display(), describe(&cause)));
        let setup = |sealed: &Sealed| match memory_limit {
            Some(bytes) => sealed.setup(path).memory_limit(bytes),
            None => sealed.setup(path),
        };
        let file = gzip::open(path).map_err(unreadable)?;
        // A kill leaves a compressed file without its end.
        let is_there = |text: &std::io::Result<_>| {
            !text.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::UnexpectedEof)
        };
        let mut lines = file.split(b'\n').take_while(is_there).zip(1..).peekable();
        let first = lines.next().map_or(Ok(Vec::new()), |(text, _)| text).map_err(unreadable)?;
        let Header { format, trace, setup: start, .. } = read_header(path, &first)?;
        let start = start.migrated(format);

        let mut latest = start.clone();
        let mut recording = Self { log: Log::new(setup(&start)), steps: 0, is_whole: false, trace, start };
        while let Some((text, number)) = lines.next() {
            let text = text.map_err(unreadable)?;
            let line: Line = match serde_json::from_slice(&text) {
                Ok(line) => line,
                Err(_) if text.trim_ascii().is_empty() => continue,
                // A kill can leave half a line.
                Err(_) if lines.peek().is_none() => break,
                Err(cause) => return Err(damaged(path, number, cause)),
            };
            if line.rewind {
                recording.log.cut(line.step);
            } else if line.step < recording.steps {
                let cause = format!("the step goes back, from {} to {}", recording.steps, line.step);
                return Err(damaged(path, number, cause));
            }
            recording.steps = line.step;
            recording.is_whole = line.end;
            if let Some(change) = line.change {
                recording.log.push(line.step, Entry::Change(change.into()));
            }
            if let Some(edit) = line.edit {
                latest = edit.setup.with_texts_of(&latest).migrated(format);
                let revision = Revision { setup: setup(&latest), renamed: edit.renamed, fade: edit.fade };
                recording.log.push(line.step, Entry::Revision(Box::new(revision)));
            }
        }
        Ok(recording)
    }

    /// Whether the run started from the same files and settings as this setup has.
    pub fn starts_from(&self, setup: &Setup) -> bool {
        Sealed::new(setup).is_ok_and(|sealed| sealed.has_sources_of(&self.start))
    }
}
