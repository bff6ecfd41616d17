//! Tables of members or inputs, whether they come from CSV, Parquet, workbooks or arrays.
//!
//! A reader turns a file into a [`Table`] of typed [`Column`]s. A [`Sheet`] adds where the table came from,
//! finds its columns by their headings, and hands out its rows.

mod column;
mod contents;
mod csv;
mod heading;
mod number;
#[cfg(feature = "parquet")]
mod parquet;
mod place;
mod sheet;
#[cfg(feature = "workbooks")]
mod workbook;

use std::collections::BTreeMap;
use std::fmt;

pub use self::column::{Cell, Column, ColumnType, Values};
pub use self::contents::Contents;
pub use self::heading::loosely;
pub use self::place::Place;
pub use self::sheet::{Columns, Row, Sheet};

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
    /// What messages add to a row's count from 1, so that it is the number that a spreadsheet shows.
    rows_above: usize,
    /// For each column that has cells which cannot be read, the first one's row and what it holds.
    /// Such cells are empty, and are errors only if their column is used.
    unreadable: BTreeMap<usize, (usize, &'static str)>,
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

    #[cfg(any(feature = "parquet", feature = "workbooks"))]
    fn push_unreadable(&mut self, column: usize, held: &'static str) {
        self.unreadable.entry(column).or_insert((self.columns[column].len(), held));
        self.columns[column].push(Cell::Empty);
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
