//! Writes what a run gives, as it comes: traces, events and a summary.

pub(crate) mod csv;
mod events;
mod labels;
mod parquet;
mod summary;
pub(crate) mod table;

use reflexa_source::atomic_file::cannot_write;
use std::io::{self, Write};
use std::path::Path;

pub use events::EventWriter;
pub use labels::Labels;
pub use summary::Summary;
pub use table::{Cell, ColumnType, TableWriter};

use crate::{Batch, Model, Simulation};
use reflexa_source::atomic_file::Destination;
pub use reflexa_source::atomic_file::WriteError;

enum Format {
    Csv(csv::CsvWriter),
    Parquet(Box<parquet::ParquetWriter>),
}

/// Writes a trace. A file that is there already stays as it was until [`finish`](Self::finish).
pub struct TraceWriter {
    path: Box<Path>,
    format: Format,
    labels: Labels,
    threads: usize,
    members: usize,
    columns: Vec<String>,
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// False for CSV.
fn is_parquet(path: &Path, destination: &Destination) -> io::Result<bool> {
    match has_ending(path, "parquet") {
        false if !has_ending(path, "csv") && !destination.is_stream() => {
            Err(io::Error::other("its name must end in .csv or .parquet"))
        }
        is_parquet => Ok(is_parquet),
    }
}

impl TraceWriter {
    /// Starts a trace of what the simulation watches, in a `.csv` or `.parquet` file; `-` is CSV on standard output.
    pub fn create(path: impl AsRef<Path>, simulation: &Simulation) -> Result<Self, WriteError> {
        Self::labelled(path, simulation, &Labels::default())
    }

    /// As [`create`](Self::create), with labels.
    pub fn labelled(
        path: impl AsRef<Path>,
        simulation: &Simulation,
        labels: &Labels,
    ) -> Result<Self, WriteError> {
        let (members, columns) =
            (Vec::from_iter(simulation.model().members()), Vec::from_iter(simulation.columns()));
        let writer = Self::with_names(path.as_ref(), [&members, &columns], simulation.model(), labels)?;
        Ok(Self { threads: simulation.threads(), ..writer })
    }

    /// `names` are those of the members and of the columns.
    pub(crate) fn with_names(
        path: &Path,
        names: [&[&str]; 2],
        model: &Model,
        labels: &Labels,
    ) -> Result<Self, WriteError> {
        let create = || {
            labels.check(["time", "member"].iter().chain(names[1]).copied())?;
            let destination = Destination::create(path)?;
            Ok(match is_parquet(path, &destination)? {
                true => Format::Parquet(Box::new(parquet::ParquetWriter::new(
                    destination,
                    names,
                    model.program.roles.len() > 1,
                    labels,
                )?)),
                false => Format::Csv(csv::CsvWriter::new(destination, names, labels)),
            })
        };
        Ok(Self {
            path: path.into(),
            format: create().map_err(cannot_write(path))?,
            labels: labels.clone(),
            threads: 1,
            members: names[0].len(),
            columns: names[1].iter().map(|&name| name.to_owned()).collect(),
        })
    }

    /// Adds the rows of a batch, which must have the members and columns that the trace began with.
    pub fn write(&mut self, batch: &Batch) -> Result<(), WriteError> {
        match &mut self.format {
            _ if !batch.fits(self.members, &self.columns) => {
                Err(io::Error::other("the members or the watched signals have changed since the trace began"))
            }
            Format::Csv(writer) => writer.write(batch, self.threads),
            Format::Parquet(writer) => writer.write(batch),
        }
        .map_err(cannot_write(&self.path))
    }

    /// Completes the file and puts it in its place.
    pub fn finish(self) -> Result<(), WriteError> {
        let (written, labels) = match self.format {
            Format::Csv(writer) => (writer.finish(), self.labels),
            Format::Parquet(writer) => (writer.finish(), Labels::default()),
        };
        written.and_then(Destination::commit).map_err(cannot_write(&self.path))?;
        labels.write_beside(&self.path)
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
