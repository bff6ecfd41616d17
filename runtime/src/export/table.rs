//! Rows of mixed cells, as CSV or Parquet: events, and a study's results.

use std::io;
use std::path::Path;

use reflexa_source::atomic_file::{Destination, cannot_write};
use reflexa_source::table::{Cell, Column, ColumnType};
use reflexa_source::text::csv::next_cell;

use super::csv::{end_of_header, end_of_row};
use super::parquet::{Field, ParquetFile, write_cells};
use super::{BUFFER_BYTES, Labels, WriteError, is_parquet, push_number, spill};

const ROW_GROUP_CELLS: usize = 1 << 20;

enum Format {
    Csv(CsvRows),
    Parquet(Box<ParquetRows>),
}

/// Writes a table of your own results, row by row.
/// A file that is there already stays as it was until [`finish`](Self::finish).
pub struct TableWriter {
    path: Box<Path>,
    types: Vec<ColumnType>,
    format: Format,
    labels: Labels,
}

impl TableWriter {
    /// Starts a `.csv` or `.parquet` file with these columns; `-` is CSV on standard output.
    pub fn create(path: &Path, columns: &[(&str, ColumnType)], labels: &Labels) -> Result<Self, WriteError> {
        Ok(Self {
            path: path.into(),
            types: columns.iter().map(|&(_, kind)| kind).collect(),
            format: Format::create(path, columns, labels).map_err(cannot_write(path))?,
            labels: labels.clone(),
        })
    }

    /// Adds a row. It needs a cell for each column, which is of that column's type or empty.
    pub fn row(&mut self, cells: &[Cell]) -> Result<(), WriteError> {
        let types = &self.types;
        let fits = cells.len() == types.len() && cells.iter().zip(types).all(|(cell, &kind)| cell.fits(kind));
        let written = match &mut self.format {
            _ if !fits => Err(io::Error::other("a row's cells do not fit the table's columns")),
            Format::Csv(rows) => rows.push(cells),
            Format::Parquet(rows) => rows.push(cells),
        };
        written.map_err(cannot_write(&self.path))
    }

    /// Completes the file and puts it in its place.
    pub fn finish(self) -> Result<(), WriteError> {
        let (written, note_beside) = match self.format {
            Format::Csv(rows) => (rows.finish(), self.labels),
            // Parquet holds its note itself.
            Format::Parquet(rows) => (rows.finish(), Labels::default()),
        };
        written.and_then(Destination::commit).map_err(cannot_write(&self.path))?;
        note_beside.write_beside(&self.path)
    }
}

impl Format {
    fn create(path: &Path, columns: &[(&str, ColumnType)], labels: &Labels) -> io::Result<Self> {
        if columns.is_empty() {
            return Err(io::Error::other("a table needs at least one column"));
        }
        labels.check(columns.iter().map(|&(name, _)| name))?;
        let destination = Destination::create(path)?;
        if is_parquet(path, &destination)? {
            Ok(Self::Parquet(Box::new(ParquetRows::new(destination, columns, labels)?)))
        } else {
            Ok(Self::Csv(CsvRows::new(destination, columns, labels)))
        }
    }
}

struct CsvRows {
    destination: Destination,
    text: Vec<u8>,
    end_of_row: Vec<u8>,
}

impl CsvRows {
    fn new(destination: Destination, columns: &[(&str, ColumnType)], labels: &Labels) -> Self {
        // Without the comma before the first heading.
        let mut text: Vec<u8> = columns.iter().flat_map(|(name, _)| next_cell(name)).skip(1).collect();
        text.extend(end_of_header(labels));
        Self { destination, text, end_of_row: end_of_row(labels) }
    }

    fn push(&mut self, cells: &[Cell]) -> io::Result<()> {
        let text = &mut self.text;
        for (index, &cell) in cells.iter().enumerate() {
            if index > 0 {
                text.push(b',');
            }
            match cell {
                Cell::Empty => {}
                Cell::Text(words) => text.extend(&next_cell(words)[1..]),
                Cell::Number(number) => push_number(text, number),
                Cell::Whole(number) => text.extend(itoa::Buffer::new().format(number).as_bytes()),
            }
        }
        text.extend(&self.end_of_row);
        spill(text, &mut self.destination, BUFFER_BYTES)
    }

    fn finish(mut self) -> io::Result<Destination> {
        spill(&mut self.text, &mut self.destination, 1)?;
        Ok(self.destination)
    }
}

struct ParquetRows {
    file: ParquetFile,
    /// The row group so far.
    columns: Vec<Column>,
}

impl ParquetRows {
    fn new(destination: Destination, columns: &[(&str, ColumnType)], labels: &Labels) -> io::Result<Self> {
        let fields = columns.iter().map(|&(name, kind)| Field { name, kind, has_gaps: true }).collect();
        Ok(Self {
            file: ParquetFile::new(destination, fields, labels)?,
            columns: columns.iter().map(|&(_, kind)| Column::new(kind)).collect(),
        })
    }

    fn push(&mut self, cells: &[Cell]) -> io::Result<()> {
        for (column, &cell) in self.columns.iter_mut().zip(cells) {
            column.push(cell);
        }
        if self.columns[0].len() * self.columns.len() >= ROW_GROUP_CELLS {
            self.write_row_group()?;
        }
        Ok(())
    }

    fn write_row_group(&mut self) -> io::Result<()> {
        self.file.row_group(self.columns[0].len(), |group| {
            for column in &mut self.columns {
                write_cells(group, column)?;
                column.clear();
            }
            Ok(())
        })
    }

    fn finish(mut self) -> io::Result<Destination> {
        if !self.columns[0].is_empty() {
            self.write_row_group()?;
        }
        self.file.finish()
    }
}
