//! Actions as JSON Lines, or as a table.

use std::io::{self, Write};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use reflexa_blocks::circuit::ActionType;
use reflexa_source::atomic_file::{Destination, cannot_write};
use reflexa_source::text::has_ending;

use super::{BUFFER_BYTES, Cell, ColumnType, Labels, TableWriter, WriteError, push_number, spill};
use crate::{Action, Batch, Simulation};

enum Format {
    Lines(Destination, Vec<u8>),
    /// With a column for each word, and for each element of each value, that any action has.
    Table(Box<TableWriter>, IndexMap<String, ColumnType>),
}

/// Writes a line or a row for each action. A file that is there already stays as it was until
/// [`finish`](Self::finish).
pub struct EventWriter {
    path: Box<Path>,
    format: Format,
    labels: Labels,
}

fn element(name: &str, index: usize, width: usize) -> String {
    if width == 1 { name.to_owned() } else { format!("{name}[{index}]") }
}

/// A name that is a word in one action and a value in another is text.
fn columns(actions: &[ActionType]) -> IndexMap<String, ColumnType> {
    let mut columns = IndexMap::from([
        ("time".to_owned(), ColumnType::Number),
        ("member".to_owned(), ColumnType::Text),
        ("action".to_owned(), ColumnType::Text),
    ]);
    for (name, _) in actions.iter().flat_map(|action| &action.words) {
        columns.insert(name.clone(), ColumnType::Text);
    }
    for (name, width) in actions.iter().flat_map(|action| &action.values) {
        for index in 0..*width {
            columns.entry(element(name, index, *width)).or_insert(ColumnType::Number);
        }
    }
    columns
}

impl EventWriter {
    /// Starts a `.csv` or `.parquet` file, or else JSON Lines; `-` is standard output.
    pub fn create(path: impl AsRef<Path>, simulation: &Simulation) -> Result<Self, WriteError> {
        Self::labelled(path, simulation, &Labels::default())
    }

    /// As [`create`](Self::create), with labels.
    pub fn labelled(
        path: impl AsRef<Path>,
        simulation: &Simulation,
        labels: &Labels,
    ) -> Result<Self, WriteError> {
        Self::of_actions(path.as_ref(), &simulation.model().program.circuit.actions, labels)
    }

    pub(crate) fn of_actions(
        path: &Path,
        actions: &[ActionType],
        labels: &Labels,
    ) -> Result<Self, WriteError> {
        let columns = columns(actions);
        let format = if has_ending(path, "csv") || has_ending(path, "parquet") {
            let declared: Vec<_> = columns.iter().map(|(name, &kind)| (name.as_str(), kind)).collect();
            Format::Table(Box::new(TableWriter::create(path, &declared, labels)?), columns)
        } else {
            // In JSON, a vector has one key.
            let keys: IndexSet<&str> =
                columns.keys().map(|name| name.strip_suffix("[0]").unwrap_or(name)).collect();
            labels.check(keys.into_iter()).map_err(cannot_write(path))?;
            Format::Lines(Destination::create(path).map_err(cannot_write(path))?, Vec::new())
        };
        Ok(Self { path: path.into(), format, labels: labels.clone() })
    }

    /// Adds the actions of a batch.
    pub fn write(&mut self, batch: &Batch) -> Result<(), WriteError> {
        match &mut self.format {
            Format::Table(table, columns) => {
                for action in batch.actions() {
                    push_row(table, columns, action, &self.path)?;
                }
                Ok(())
            }
            Format::Lines(destination, text) => {
                write_lines(batch, &self.labels, text, destination).map_err(cannot_write(&self.path))
            }
        }
    }

    /// Completes the file and puts it in its place.
    pub fn finish(self) -> Result<(), WriteError> {
        match self.format {
            Format::Table(table, _) => table.finish(),
            Format::Lines(mut destination, mut text) => {
                spill(&mut text, &mut destination, 1)
                    .and_then(|()| destination.commit())
                    .map_err(cannot_write(&self.path))?;
                self.labels.write_beside(&self.path)
            }
        }
    }
}

fn push_row(
    table: &mut TableWriter,
    columns: &IndexMap<String, ColumnType>,
    action: Action,
    path: &Path,
) -> Result<(), WriteError> {
    let no_column = |name: &str| {
        let cause = format!("`{name}` has no column since an edit; use a .jsonl file");
        cannot_write(path)(io::Error::other(cause))
    };
    // Each number also as text, for a column in which another action has a word.
    let mut numbers = Vec::new();
    for (name, values) in action.values() {
        for (index, &value) in values.iter().enumerate() {
            numbers.push((element(name, index, values.len()), value, value.to_string()));
        }
    }

    let mut cells = vec![Cell::Number(action.time()), Cell::Text(action.member()), Cell::Text(action.name())];
    cells.resize(columns.len(), Cell::Empty);
    for (name, word) in action.words() {
        match columns.get_full(name) {
            Some((index, _, ColumnType::Text)) => cells[index] = Cell::Text(word),
            _ => return Err(no_column(name)),
        }
    }
    for (name, number, text) in &numbers {
        match columns.get_full(name) {
            Some((index, _, ColumnType::Text)) => cells[index] = Cell::Text(text),
            Some((index, ..)) => cells[index] = Cell::Number(*number),
            None => return Err(no_column(name)),
        }
    }
    table.row(&cells)
}

fn write_lines(
    batch: &Batch,
    labels: &Labels,
    text: &mut Vec<u8>,
    destination: &mut Destination,
) -> io::Result<()> {
    for action in batch.actions() {
        push_line(text, action, labels)?;
        spill(text, destination, BUFFER_BYTES)?;
    }
    // Whoever reads a paced run from a pipe wants each action as it comes.
    let least = if destination.is_stream() { 1 } else { BUFFER_BYTES };
    spill(text, destination, least)
}

fn push_line(text: &mut Vec<u8>, action: Action, labels: &Labels) -> io::Result<()> {
    write!(text, "{{\"time\":{}", action.time())?;
    push_word(text, "member", action.member())?;
    push_word(text, "action", action.name())?;
    for (key, word) in action.words() {
        push_word(text, key, word)?;
    }
    for (key, values) in action.values() {
        push_key(text, key)?;
        push_values(text, values);
    }
    for (key, word) in &labels.columns {
        push_word(text, key, word)?;
    }
    text.extend(b"}\n");
    Ok(())
}

fn push_key(text: &mut Vec<u8>, key: &str) -> io::Result<()> {
    text.push(b',');
    serde_json::to_writer(&mut *text, key)?;
    text.push(b':');
    Ok(())
}

fn push_word(text: &mut Vec<u8>, key: &str, word: &str) -> io::Result<()> {
    push_key(text, key)?;
    Ok(serde_json::to_writer(text, word)?)
}

/// One number, or a list of several.
fn push_values(text: &mut Vec<u8>, values: &[f64]) {
    let is_list = values.len() > 1;
    if is_list {
        text.push(b'[');
    }
    for (index, &value) in values.iter().enumerate() {
        if index > 0 {
            text.push(b',');
        }
        if value.is_finite() {
            push_number(text, value);
        } else {
            // JSON has no NaN or infinity.
            text.extend(b"null");
        }
    }
    if is_list {
        text.push(b']');
    }
}
