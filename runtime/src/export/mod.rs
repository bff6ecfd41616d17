//! Writes what a run gives, as it comes: traces, events and a summary.

pub(crate) mod csv;
mod events;
pub(crate) mod file;
mod parquet;
mod summary;

use std::io::{self, Write};
use std::path::Path;

pub use events::EventWriter;
use file::Destination;
pub use summary::Summary;

use crate::{Batch, Model, Simulation};

/// A file could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {name}: {}", crate::text::describe(.cause))]
pub struct WriteError {
    name: String,
    cause: io::Error,
}

impl From<WriteError> for crate::Error {
    fn from(error: WriteError) -> Self {
        Self::new(error.to_string())
    }
}

impl WriteError {
    /// Whether the reader of a pipe has merely gone, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        self.cause.kind() == io::ErrorKind::BrokenPipe
    }

    /// Names the file in an error.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| {
            let name = if path == Path::new("-") {
                "to standard output".to_owned()
            } else {
                path.display().to_string()
            };
            Self { name, cause }
        }
    }
}

enum Format {
    Csv(csv::CsvWriter),
    Parquet(Box<parquet::ParquetWriter>),
}

/// Writes a trace. A file that is there already stays as it was until [`finish`](Self::finish).
pub struct TraceWriter {
    path: Box<Path>,
    format: Format,
}

impl TraceWriter {
    /// Starts a trace of what the simulation watches, in a `.csv` or `.parquet` file; `-` is CSV on standard output.
    pub fn create(path: impl AsRef<Path>, simulation: &Simulation) -> Result<Self, WriteError> {
        Self::with_names(
            path.as_ref(),
            &Vec::from_iter(simulation.model().members()),
            &Vec::from_iter(simulation.columns()),
            simulation.model(),
        )
    }

    pub(crate) fn with_names(
        path: &Path,
        members: &[&str],
        columns: &[&str],
        model: &Model,
    ) -> Result<Self, WriteError> {
        let has_ending = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        let create = || {
            let destination = Destination::create(path)?;
            if has_ending("parquet") {
                Ok(Format::Parquet(Box::new(parquet::ParquetWriter::new(
                    destination,
                    members,
                    columns,
                    model.program.roles.len() > 1,
                )?)))
            } else if has_ending("csv") || destination.is_stream() {
                Ok(Format::Csv(csv::CsvWriter::new(destination, members, columns)))
            } else {
                Err(io::Error::other("a trace's name must end in .csv or .parquet"))
            }
        };
        Ok(Self { path: path.into(), format: create().map_err(WriteError::at(path))? })
    }

    /// Adds the rows of a batch.
    pub fn write(&mut self, batch: &Batch) -> Result<(), WriteError> {
        match &mut self.format {
            Format::Csv(writer) => writer.write(batch),
            Format::Parquet(writer) => writer.write(batch),
        }
        .map_err(WriteError::at(&self.path))
    }

    /// Completes the file and puts it in its place.
    pub fn finish(self) -> Result<(), WriteError> {
        match self.format {
            Format::Csv(writer) => writer.finish(),
            Format::Parquet(writer) => writer.finish(),
        }
        .and_then(Destination::commit)
        .map_err(WriteError::at(&self.path))
    }
}

/// Appends the shortest text that reads back as the same number; a whole one has no point.
fn push_number(text: &mut Vec<u8>, number: f64) {
    let whole = number as i64;
    if (whole as f64).to_bits() != number.to_bits() || whole.unsigned_abs() > 1 << 53 {
        text.extend_from_slice(zmij::Buffer::new().format(number).as_bytes());
    } else if let 0..10 = whole {
        text.push(b'0' + whole as u8);
    } else {
        text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    }
}

/// Writes out and empties a buffer once it is worth a call to the system.
fn spill(text: &mut Vec<u8>, destination: &mut Destination, least: usize) -> io::Result<()> {
    if text.len() >= least {
        destination.write_all(text)?;
        text.clear();
    }
    Ok(())
}

const BUFFER_BYTES: usize = 1 << 16;
