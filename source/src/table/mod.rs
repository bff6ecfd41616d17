//! Tables of members or inputs, whether they come from CSV, Parquet or arrays.
//!
//! A reader turns a file into a [`Table`] of typed [`Column`]s. A [`Sheet`] adds where the table came from,
//! finds its columns by their headings, and hands out its rows.

mod column;
mod csv;
mod heading;
mod number;
#[cfg(feature = "parquet")]
mod parquet;
mod place;
mod sheet;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use self::column::{Cell, Column, ColumnType, Values};
pub use self::place::Place;
pub use self::sheet::{Columns, Row, Sheet};
use crate::text::has_ending;
use crate::{Error, text};

/// What messages and recordings call a cast that has no file.
pub const CAST_IN_MEMORY: &str = "<cast>";

/// What messages and recordings call an input table that has no file.
pub const INPUTS_IN_MEMORY: &str = "<inputs>";

/// Columns under headings: a cast or a table of inputs that is made in memory.
///
/// It means what a CSV file with the same cells would. So a vector has a column for each element, such as
/// `seat[0]`, a text may hold a number, a vector or a draw, and a heading that starts with `#` marks notes.
///
/// Nothing is checked until the table is loaded. Then the columns must be equally long, and no two may
/// mean the same. An error names the column and the row, counting from 1.
#[derive(Clone, Default)]
#[must_use]
pub struct Table {
    headings: Vec<String>,
    columns: Vec<Column>,
}

impl Table {
    /// A table with no columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column of numbers. A NaN is an empty cell. As a member's name, `7.0` is `7`.
    pub fn numbers(mut self, heading: impl Into<String>, numbers: impl IntoIterator<Item = f64>) -> Self {
        let mut column = Column::new(ColumnType::Number);
        for number in numbers {
            column.push(if number.is_nan() { Cell::Empty } else { Cell::Number(number) });
        }
        self.add(heading.into(), column);
        self
    }

    /// Adds a column of texts. Spaces around a text are dropped, and an empty text is an empty cell.
    pub fn texts(
        mut self,
        heading: impl Into<String>,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let mut column = Column::new(ColumnType::Text);
        for text in texts {
            column.push(Cell::Text(text.as_ref()));
        }
        self.add(heading.into(), column);
        self
    }

    fn add(&mut self, heading: String, column: Column) {
        self.headings.push(heading);
        self.columns.push(column);
    }

    fn rows(&self) -> usize {
        self.columns.iter().map(Column::len).max().unwrap_or(0)
    }
}

/// Without the cells, of which there may be millions.
impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Table").field("headings", &self.headings).field("rows", &self.rows()).finish()
    }
}

/// A table as it arrives, before its header has been found.
pub enum Contents {
    /// CSV, however a spreadsheet saved it.
    Csv(String),
    Typed(Arc<Table>),
    /// What [`Contents::to_text`] made of a typed table.
    Printed(String),
}

impl Contents {
    /// Picks the reader by the file's ending.
    pub fn read(path: &Path) -> Result<Self, Error> {
        if has_ending(path, "parquet") {
            let table = read_parquet(path)
                .map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?;
            Ok(Self::Typed(Arc::new(table)))
        } else {
            Ok(Self::Csv(text::read_unlimited(path)?))
        }
    }

    /// For a recording, which keeps every file as text.
    pub fn to_text(&self) -> String {
        match self {
            Self::Csv(text) | Self::Printed(text) => text.clone(),
            Self::Typed(table) => csv::print(table),
        }
    }

    /// The reverse of [`to_text`](Self::to_text). The path tells whether the table was typed.
    pub fn from_text(path: &Path, text: String) -> Self {
        let was_typed =
            has_ending(path, "parquet") || path.ends_with(CAST_IN_MEMORY) || path.ends_with(INPUTS_IN_MEMORY);
        if was_typed { Self::Printed(text) } else { Self::Csv(text) }
    }
}

#[cfg(feature = "parquet")]
use self::parquet::read as read_parquet;

#[cfg(not(feature = "parquet"))]
fn read_parquet(_: &Path) -> Result<Table, &'static str> {
    Err("this build of Reflexa reads no Parquet; save the table as CSV, or turn on the feature `parquet`")
}
