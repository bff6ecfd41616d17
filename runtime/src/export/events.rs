//! Actions as JSON Lines, or as a table.

use reflexa_source::atomic_file::cannot_write;
use std::io::{self, Write};
use std::path::Path;

use indexmap::IndexMap;
use reflexa_blocks::circuit::ActionType;

use super::table::{Cell, ColumnType, TableWriter};
use super::{BUFFER_BYTES, Labels, WriteError, has_ending, push_number, spill};
use crate::{Action, Batch, Simulation};
use reflexa_source::atomic_file::Destination;

enum Format {
    Lines(Destination, Vec<u8>),
    /// With a column for each word, and for each element of each value, that any action has.
    Table(Box<TableWriter>, IndexMap<String, ColumnType>),
}

/// Writes a line or a row for each action. A file that is there already stays as it was until [`finish`](Self::finish).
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
    let mut columns = IndexMap::from(
        [("time", ColumnType::Number), ("member", ColumnType::Text), ("action", ColumnType::Text)]
            .map(|(name, kind)| (name.to_owned(), kind)),
    );
    columns.extend(
        actions.iter().flat_map(|action| &action.words).map(|(name, _)| (name.clone(), ColumnType::Text)),
    );
    for (name, width) in actions.iter().flat_map(|action| &action.values) {
        (0..*width)
            .for_each(|index| _ = columns.entry(element(name, index, *width)).or_insert(ColumnType::Number));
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
            Format::Table(
                Box::new(TableWriter::create(
                    path,
                    columns.iter().map(|(name, kind)| (name.as_str(), *kind)),
                    labels,
                )?),
                columns,
            )
        } else {
            let keys = columns.keys().map(|name| name.strip_suffix("[0]").unwrap_or(name));
            let opened = labels
                .check(indexmap::IndexSet::<_>::from_iter(keys).into_iter())
                .and_then(|()| Destination::create(path));
            Format::Lines(opened.map_err(cannot_write(path))?, Vec::new())
        };
        Ok(Self { path: path.into(), format, labels: labels.clone() })
    }

    /// Adds the actions of a batch.
    pub fn write(&mut self, batch: &Batch) -> Result<(), WriteError> {
        match &mut self.format {
            Format::Table(table, columns) => {
                batch.actions().try_for_each(|action| push_row(table, columns, action, &self.path))
            }
            Format::Lines(destination, text) => {
                let least = if destination.is_stream() { 1 } else { BUFFER_BYTES };
                let written = batch.actions().try_for_each(|action| {
                    push_line(text, action, &self.labels)?;
                    spill(text, destination, BUFFER_BYTES)
                });
                written.and_then(|()| spill(text, destination, least)).map_err(cannot_write(&self.path))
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
    let values = action.values().flat_map(|(name, values)| {
        values.iter().enumerate().map(move |(index, &value)| (element(name, index, values.len()), value))
    });
    let values: Vec<_> = values.map(|(name, value)| (name, value, value.to_string())).collect();
    let mut cells = vec![Cell::Number(action.time()), Cell::Text(action.member()), Cell::Text(action.name())];
    cells.resize(columns.len(), Cell::Empty);
    let words = action.words().map(|(name, word)| (name, None, word));
    for (name, number, text) in
        words.chain(values.iter().map(|(name, value, text)| (name.as_str(), Some(*value), text.as_str())))
    {
        match (columns.get_full(name), number) {
            (Some((index, _, ColumnType::Text)), _) => cells[index] = Cell::Text(text),
            (Some((index, ..)), Some(number)) => cells[index] = Cell::Number(number),
            _ => {
                return Err(cannot_write(path)(io::Error::other(format!(
                    "`{name}` has no column since an edit; use a .jsonl file"
                ))));
            }
        }
    }
    table.row(cells.into_iter())
}

fn push_line(text: &mut Vec<u8>, action: Action, labels: &Labels) -> io::Result<()> {
    let push_key = |text: &mut Vec<u8>, key: &str| {
        text.push(b',');
        serde_json::to_writer(&mut *text, key).map(|()| text.push(b':'))
    };
    write!(text, "{{\"time\":{}", action.time())?;
    for (key, word) in
        [("member", action.member()), ("action", action.name())].into_iter().chain(action.words())
    {
        push_key(text, key)?;
        serde_json::to_writer(&mut *text, word)?;
    }
    for (key, values) in action.values() {
        push_key(text, key)?;
        let is_list = values.len() > 1;
        for (index, &value) in values.iter().enumerate() {
            text.extend(is_list.then_some(if index == 0 { b'[' } else { b',' }));
            // JSON has no NaN or infinity.
            if value.is_finite() { push_number(text, value) } else { text.extend(b"null") }
        }
        text.extend(is_list.then_some(b']'));
    }
    for (key, word) in &labels.columns {
        push_key(text, key)?;
        serde_json::to_writer(&mut *text, word)?;
    }
    text.extend(b"}\n");
    Ok(())
}
