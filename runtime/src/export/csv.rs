//! Traces as CSV.

use std::io;

use super::{BUFFER_BYTES, Labels, push_number, spill};
use crate::Batch;
use crate::compile::roles::is_absent;
use crate::files::Destination;
use crate::text::table::looks_like_formula;

pub struct CsvWriter {
    destination: Destination,
    text: Vec<u8>,
    /// Each member's cell, with the comma before it.
    members: Vec<Box<[u8]>>,
    /// What ends each row.
    labels: Vec<u8>,
}

/// A comma and a cell that holds the text, guarded so that a spreadsheet shows it and does not run it.
pub fn next_cell(text: &str) -> Box<[u8]> {
    let guard = if looks_like_formula(text) { "'" } else { "" };
    match text.contains([',', ';', '"', '\t', '\r', '\n']) {
        true => format!(",\"{guard}{}\"", text.replace('"', "\"\"")),
        false => format!(",{guard}{text}"),
    }
    .into_bytes()
    .into()
}

/// What ends the header, and what ends each row.
pub fn label_cells(labels: &Labels) -> [Vec<u8>; 2] {
    let (names, texts): (Vec<_>, Vec<_>) =
        labels.columns.iter().map(|(name, text)| (next_cell(name), next_cell(text))).unzip();
    [names, texts].map(|cells| cells.into_iter().flatten().chain([b'\n']).collect())
}

impl CsvWriter {
    pub fn new(destination: Destination, [members, columns]: [&[&str]; 2], labels: &Labels) -> Self {
        let [names, labels] = label_cells(labels);
        let mut text = b"time,member".to_vec();
        text.extend(columns.iter().copied().flat_map(next_cell));
        text.extend(names);
        Self { destination, text, labels, members: members.iter().copied().map(next_cell).collect() }
    }

    pub fn write(&mut self, batch: &Batch) -> io::Result<()> {
        let (mut time_cell, mut columns) = (Vec::new(), Vec::new());
        for (row, time) in batch.times().enumerate() {
            time_cell.clear();
            io::Write::write_fmt(&mut time_cell, format_args!("{time}"))?;
            columns.clear();
            columns.extend((0..batch.width).map(|column| batch.values(row, column)));
            for (member, name) in self.members.iter().enumerate() {
                self.text.extend_from_slice(&time_cell);
                self.text.extend_from_slice(name);
                for column in &columns {
                    self.text.push(b',');
                    if !is_absent(column[member]) {
                        push_number(&mut self.text, column[member]);
                    }
                }
                self.text.extend_from_slice(&self.labels);
                spill(&mut self.text, &mut self.destination, BUFFER_BYTES)?;
            }
        }
        // Whoever reads a paced run from a pipe wants each step as it comes.
        let least = if self.destination.is_stream() { 1 } else { BUFFER_BYTES };
        spill(&mut self.text, &mut self.destination, least)
    }

    pub fn finish(mut self) -> io::Result<Destination> {
        spill(&mut self.text, &mut self.destination, 1).map(|()| self.destination)
    }
}
