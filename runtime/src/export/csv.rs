//! Traces as CSV.

use std::io::{self, Write};
use std::ops::Range;

use reflexa_source::atomic_file::Destination;
use reflexa_source::text::csv::next_cell;

use super::{BUFFER_BYTES, Labels, push_number, spill};
use crate::{Batch, is_absent};

/// The cells that are worth starting a thread for.
const LEAST_SHARE: usize = 50_000;

pub struct CsvWriter {
    destination: Destination,
    text: Vec<u8>,
    lines: Lines,
    /// The other threads' texts.
    spares: Vec<Vec<u8>>,
}

struct Lines {
    /// Each member's cell, with the comma before it.
    members: Vec<Box<[u8]>>,
    end_of_row: Vec<u8>,
}

/// The names of the labels, and the line's end.
pub fn end_of_header(labels: &Labels) -> Vec<u8> {
    labels.columns.iter().flat_map(|(name, _)| next_cell(name)).chain([b'\n']).collect()
}

/// The texts of the labels, and the line's end.
pub fn end_of_row(labels: &Labels) -> Vec<u8> {
    let cell = |text: &String| match text.parse::<f64>() {
        // A spreadsheet takes a negative number for no formula.
        Ok(number) if number.is_finite() => format!(",{text}").into_bytes().into(),
        _ => next_cell(text),
    };
    labels.columns.iter().flat_map(|(_, text)| cell(text)).chain([b'\n']).collect()
}

impl Lines {
    /// Appends these of a batch's lines, and calls `after` with the text after each.
    fn format(
        &self,
        batch: &Batch,
        lines: Range<usize>,
        text: &mut Vec<u8>,
        mut after: impl FnMut(&mut Vec<u8>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut time_cell = Vec::new();
        let mut columns = Vec::new();
        let count = self.members.len().max(1);
        let first_row = lines.start / count;
        let end_row = lines.end.div_ceil(count);
        for (row, time) in batch.times().enumerate().take(end_row).skip(first_row) {
            time_cell.clear();
            write!(time_cell, "{time}")?;
            columns.clear();
            columns.extend((0..batch.width).map(|column| batch.values(row, column)));
            for member in lines.start.saturating_sub(row * count)..count.min(lines.end - row * count) {
                text.extend_from_slice(&time_cell);
                text.extend_from_slice(&self.members[member]);
                for column in &columns {
                    text.push(b',');
                    if !is_absent(column[member]) {
                        push_number(text, column[member]);
                    }
                }
                text.extend_from_slice(&self.end_of_row);
                after(text)?;
            }
        }
        Ok(())
    }
}

impl CsvWriter {
    pub fn new(destination: Destination, members: &[&str], columns: &[&str], labels: &Labels) -> Self {
        let mut text = b"time,member".to_vec();
        text.extend(columns.iter().copied().flat_map(next_cell));
        text.extend(end_of_header(labels));
        let members = members.iter().copied().map(next_cell).collect();
        let lines = Lines { members, end_of_row: end_of_row(labels) };
        Self { destination, text, lines, spares: Vec::new() }
    }

    /// Turning numbers into text is most of the work, so threads share the lines of a large batch.
    pub fn write(&mut self, batch: &Batch, threads: usize) -> io::Result<()> {
        let Self { destination, text, lines, spares } = self;
        let count = batch.times().len() * lines.members.len();
        let least_lines = (LEAST_SHARE / (batch.width + 2)).max(1);
        let share = count.div_ceil(threads.max(1)).max(least_lines);
        let lines = &*lines;
        spares.resize_with(count.div_ceil(share).saturating_sub(1), Vec::new);
        std::thread::scope(|scope| {
            let mut helpers = Vec::new();
            for (spare, first) in spares.iter_mut().zip((share..).step_by(share)) {
                let work = move || {
                    lines.format(batch, first..count.min(first + share), spare, |_| Ok(())).map(|()| spare)
                };
                helpers.push(std::thread::Builder::new().spawn_scoped(scope, work)?);
            }
            lines.format(batch, 0..count.min(share), text, |text| spill(text, destination, BUFFER_BYTES))?;
            for helper in helpers {
                spill(text, destination, 1)?;
                let spare = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                spill(spare, destination, 1)?;
            }
            io::Result::Ok(())
        })?;
        // Whoever reads a paced run from a pipe wants each step as it comes.
        let least = if self.destination.is_stream() { 1 } else { BUFFER_BYTES };
        spill(&mut self.text, &mut self.destination, least)
    }

    pub fn finish(mut self) -> io::Result<Destination> {
        spill(&mut self.text, &mut self.destination, 1).map(|()| self.destination)
    }
}
