//! Rows of mixed cells, as CSV or Parquet: events, and a sweep's results.

use reflexa_source::atomic_file::cannot_write;
use std::io;
use std::path::Path;

use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int64Type};

use super::csv::label_cells;
use super::parquet::{ParquetFile, write_column};
use super::{BUFFER_BYTES, Labels, WriteError, is_parquet, push_number, spill};
use reflexa_source::atomic_file::Destination;
use reflexa_source::text::csv::next_cell;

const ROW_GROUP_CELLS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnType {
    Text,
    Number,
    Whole,
}

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Empty,
    Text(&'a str),
    Number(f64),
    Whole(i64),
}

impl<'a> Cell<'a> {
    pub fn parsed(text: &'a str, kind: ColumnType) -> Self {
        match kind {
            ColumnType::Text => Self::Text(text),
            ColumnType::Number => text.parse().map_or(Self::Empty, Self::Number),
            ColumnType::Whole => text.parse().map_or(Self::Empty, Self::Whole),
        }
    }
}

/// Of its three lists, the one of its kind is used.
#[derive(Default)]
struct Column {
    texts: Vec<ByteArray>,
    numbers: Vec<f64>,
    wholes: Vec<i64>,
    is_present: Vec<i16>,
}

enum Format {
    Csv { destination: Destination, text: Vec<u8>, labels: Vec<u8> },
    Parquet(Box<ParquetFile>, Vec<(ColumnType, Column)>),
}

pub struct TableWriter {
    path: Box<Path>,
    format: Format,
    labels: Labels,
}

impl TableWriter {
    pub fn create<'a>(
        path: &Path,
        columns: impl Iterator<Item = (&'a str, ColumnType)>,
        labels: &Labels,
    ) -> Result<Self, WriteError> {
        let columns: Vec<_> = columns.collect();
        let create = || -> io::Result<Format> {
            labels.check(columns.iter().map(|(name, _)| *name))?;
            let destination = Destination::create(path)?;
            if is_parquet(path, &destination)? {
                let file = ParquetFile::new(
                    destination,
                    columns.iter().map(|&(name, kind)| (name, kind, true)),
                    labels,
                )?;
                return Ok(Format::Parquet(
                    Box::new(file),
                    columns.iter().map(|&(_, kind)| (kind, Column::default())).collect(),
                ));
            }
            let [names, cells] = label_cells(labels);
            let text = columns.iter().flat_map(|(name, _)| next_cell(name)).skip(1).chain(names).collect();
            Ok(Format::Csv { destination, text, labels: cells })
        };
        Ok(Self { path: path.into(), format: create().map_err(cannot_write(path))?, labels: labels.clone() })
    }

    /// A cell for each column, of its kind or empty.
    pub fn row<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>>) -> Result<(), WriteError> {
        match &mut self.format {
            Format::Csv { text, labels, .. } => {
                for (index, cell) in cells.enumerate() {
                    text.extend((index > 0).then_some(b','));
                    match cell {
                        Cell::Empty => {}
                        Cell::Text(words) => text.extend(&next_cell(words)[1..]),
                        Cell::Number(number) => push_number(text, number),
                        Cell::Whole(number) => text.extend(itoa::Buffer::new().format(number).as_bytes()),
                    }
                }
                text.extend(&*labels);
            }
            Format::Parquet(_, columns) => {
                for ((_, column), cell) in columns.iter_mut().zip(cells) {
                    column.is_present.push(i16::from(!matches!(cell, Cell::Empty)));
                    match cell {
                        Cell::Empty => {}
                        Cell::Text(words) => column.texts.push(words.into()),
                        Cell::Number(number) => column.numbers.push(number),
                        Cell::Whole(number) => column.wholes.push(number),
                    }
                }
            }
        }
        self.spill(false)
    }

    fn spill(&mut self, is_last: bool) -> Result<(), WriteError> {
        match &mut self.format {
            Format::Csv { destination, text, .. } => {
                spill(text, destination, if is_last { 1 } else { BUFFER_BYTES })
            }
            Format::Parquet(file, columns) => match columns[0].1.is_present.len() {
                rows if rows == 0 || !is_last && rows * columns.len() < ROW_GROUP_CELLS => Ok(()),
                rows => file.row_group(rows, |group| {
                    columns.iter_mut().try_for_each(|(kind, column)| {
                        let Column { texts, numbers, wholes, is_present } = std::mem::take(column);
                        match kind {
                            ColumnType::Text => {
                                write_column::<ByteArrayType>(group, [texts], Some(&is_present))
                            }
                            ColumnType::Number => {
                                write_column::<DoubleType>(group, [numbers], Some(&is_present))
                            }
                            ColumnType::Whole => {
                                write_column::<Int64Type>(group, [wholes], Some(&is_present))
                            }
                        }
                    })
                }),
            },
        }
        .map_err(cannot_write(&self.path))
    }

    pub fn finish(mut self) -> Result<(), WriteError> {
        self.spill(true)?;
        match self.format {
            Format::Csv { destination, .. } => {
                destination.commit().map_err(cannot_write(&self.path))?;
                self.labels.write_beside(&self.path)
            }
            Format::Parquet(file, _) => {
                file.finish().and_then(Destination::commit).map_err(cannot_write(&self.path))
            }
        }
    }
}
