//! Writes what a run gives, as it comes: traces, events and a summary.

mod about;
mod csv;
mod events;
mod excerpt;
mod labels;
mod parquet;
mod summary;
mod table;

use std::io::{self, Write};
use std::path::Path;

pub use reflexa_source::atomic_file::WriteError;
use reflexa_source::atomic_file::{Destination, cannot_write};
pub use reflexa_source::table::{Cell, ColumnType};
use reflexa_source::text::has_ending;

pub use self::events::EventWriter;
pub use self::excerpt::Excerpt;
pub use self::labels::Labels;
pub use self::summary::Summary;
pub use self::table::TableWriter;
use crate::{Batch, Model, Simulation};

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

/// False for CSV.
fn is_parquet(path: &Path, destination: &Destination) -> io::Result<bool> {
    if has_ending(path, "parquet") {
        Ok(true)
    } else if has_ending(path, "csv") || destination.is_stream() {
        Ok(false)
    } else {
        Err(io::Error::other("its name must end in .csv or .parquet"))
    }
}

impl TraceWriter {
    /// Starts a trace of what the simulation watches, in a `.csv` or `.parquet` file; `-` is CSV on standard
    /// output.
    pub fn create(path: impl AsRef<Path>, simulation: &Simulation) -> Result<Self, WriteError> {
        Self::labelled(path, simulation, &Labels::default())
    }

    /// As [`create`](Self::create), with labels.
    pub fn labelled(
        path: impl AsRef<Path>,
        simulation: &Simulation,
        labels: &Labels,
    ) -> Result<Self, WriteError> {
        let members: Vec<&str> = simulation.model().members().collect();
        let columns: Vec<&str> = simulation.columns().collect();
        let writer = Self::with_names(path.as_ref(), &members, &columns, simulation.model(), labels)?;
        Ok(Self { threads: simulation.threads(), ..writer })
    }

    fn with_names(
        path: &Path,
        members: &[&str],
        columns: &[&str],
        model: &Model,
        labels: &Labels,
    ) -> Result<Self, WriteError> {
        let create = || {
            labels.check(["time", "member"].iter().chain(columns).copied())?;
            let destination = Destination::create(path)?;
            if is_parquet(path, &destination)? {
                // In a mixed cast, some members may lack some columns.
                let has_gaps = model.program.roles.len() > 1;
                let writer = parquet::ParquetWriter::new(destination, members, columns, has_gaps, labels)?;
                Ok(Format::Parquet(Box::new(writer)))
            } else {
                Ok(Format::Csv(csv::CsvWriter::new(destination, members, columns, labels)))
            }
        };
        Ok(Self {
            path: path.into(),
            format: create().map_err(cannot_write(path))?,
            labels: labels.clone(),
            threads: 1,
            members: members.len(),
            columns: columns.iter().map(|&name| name.to_owned()).collect(),
        })
    }

    /// Adds the rows of a batch, which must have the members and columns that the trace began with.
    pub fn write(&mut self, batch: &Batch) -> Result<(), WriteError> {
        if !batch.fits(self.members, &self.columns) {
            let cause =
                io::Error::other("the members or the watched signals have changed since the trace began");
            return Err(cannot_write(&self.path)(cause));
        }
        let written = match &mut self.format {
            Format::Csv(writer) => writer.write(batch, self.threads),
            Format::Parquet(writer) => writer.write(batch),
        };
        written.map_err(cannot_write(&self.path))
    }

    /// Completes the file and puts it in its place.
    pub fn finish(self) -> Result<(), WriteError> {
        let (written, note_beside) = match self.format {
            Format::Csv(writer) => (writer.finish(), self.labels),
            // Parquet holds its note itself.
            Format::Parquet(writer) => (writer.finish(), Labels::default()),
        };
        written.and_then(Destination::commit).map_err(cannot_write(&self.path))?;
        note_beside.write_beside(&self.path)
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
