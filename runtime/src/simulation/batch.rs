//! What some steps of a run leave behind.

use std::sync::Arc;

use super::action::Action;
use super::columns::Columns;
use crate::Model;
use crate::exec::capture::{CaptureMode, NonFinite, Statistics};
use crate::exec::events::Events;
use crate::exec::{Memory, StepRange};
use reflexa_source::time;

/// The rows or statistics of some steps, and their actions. Reuse one, and nothing is allocated.
#[derive(Clone)]
pub struct Batch {
    pub(crate) model: Model,
    pub(crate) columns: Arc<Columns>,
    /// Seconds between rows, or `None` for statistics.
    every: Option<f64>,
    /// The step of each row.
    pub(crate) steps: Vec<u64>,
    /// The columns and the members in a row.
    pub(crate) width: usize,
    members: usize,
    /// By row, then column, then member.
    values: Vec<f64>,
    pub(crate) statistics: Vec<Statistics>,
    pub(crate) events: Events,
    /// Whether the rows have been laid out anew, and no longer follow `columns`.
    is_narrowed: bool,
    non_finite: Option<NonFinite>,
    end: u64,
}

impl Batch {
    /// For a row each `every` seconds, in which pulses are summed; 0 gives one for each step.
    pub fn of_rows(model: &Model, every: f64) -> Self {
        Self { every: Some(every), ..Self::of_statistics(model) }
    }

    /// For a [`Summary`](crate::export::Summary).
    pub fn of_statistics(model: &Model) -> Self {
        let (steps, values, statistics, events) = Default::default();
        Self {
            model: model.clone(),
            columns: Arc::default(),
            every: None,
            width: 0,
            members: 0,
            steps,
            values,
            statistics,
            events,
            is_narrowed: false,
            non_finite: None,
            end: 0,
        }
    }

    pub(crate) fn capture(&self, h: f64) -> CaptureMode {
        self.every.map_or(CaptureMode::Statistics, |every| CaptureMode::Rows(time::steps(every, h).max(1)))
    }

    /// Takes what a range captured.
    pub(crate) fn fill(&mut self, memory: &Memory, range: StepRange) {
        let (members, columns) = (self.model.members().len(), self.columns.len());
        (self.members, self.width) = (members, columns);
        self.end = range.first + range.steps as u64;
        self.steps.clear();
        self.statistics.clear();
        (self.non_finite, self.is_narrowed) = (None, false);
        match range.mode {
            CaptureMode::Rows(every) => {
                let most = (range.steps as u64).div_ceil(every) as usize;
                self.steps.reserve(most);
                self.values.reserve((most * columns * members).saturating_sub(self.values.len()));
                let first = range.first.checked_next_multiple_of(every).unwrap_or(u64::MAX);
                self.steps.extend((first..self.end).step_by(every as usize));
            }
            _ => self.statistics.resize(columns, Statistics::EMPTY),
        }
        self.values.resize(self.steps.len() * columns * members, 0.0);
        for (chunk, capture) in memory.captures() {
            for (column, part) in self.values.chunks_mut(members).zip(capture.rows.chunks(chunk.len())) {
                column[chunk.clone()].copy_from_slice(part);
            }
            self.statistics.iter_mut().zip(&capture.statistics).for_each(|(total, part)| total.add(*part));
            capture.non_finite.inspect(|non_finite| non_finite.keep_first(&mut self.non_finite));
        }
    }

    /// Keeps the rows from a step on, and these columns and members in them. Those that are `None` read NaN.
    pub(crate) fn narrow(&mut self, first_step: u64, columns: &[Option<usize>], members: &[Option<usize>]) {
        self.is_narrowed = true;
        let first_row = self.steps.partition_point(|&step| step < first_step);
        let is_all = |places: &[Option<usize>], count| places.iter().copied().eq((0..count).map(Some));
        if first_row == 0 && is_all(columns, self.width) && is_all(members, self.members) {
            return;
        } else if !self.statistics.is_empty() {
            self.statistics = columns
                .iter()
                .map(|column| column.map_or(Statistics::EMPTY, |column| self.statistics[column]))
                .collect();
        }
        let mut values = Vec::new();
        for (row, column) in
            (first_row..self.steps.len()).flat_map(|row| columns.iter().map(move |column| (row, column)))
        {
            let all = column.map(|column| self.values(row, column));
            values.extend(
                members.iter().map(|member| all.zip(*member).map_or(f64::NAN, |(all, member)| all[member])),
            );
        }
        self.steps.drain(..first_row);
        (self.values, self.width, self.members) = (values, columns.len(), members.len());
    }

    /// Whether its rows belong under this header.
    pub(crate) fn fits(&self, members: usize, columns: &[String]) -> bool {
        let has_names = self.is_narrowed || self.columns.keys().eq(columns);
        self.steps.is_empty() || has_names && (self.members, self.width) == (members, columns.len())
    }

    /// How many steps the run had taken by the end of this batch.
    pub fn steps_taken(&self) -> u64 {
        self.end
    }

    /// The time of each row, in seconds.
    pub fn times(&self) -> impl ExactSizeIterator<Item = f64> {
        self.steps.iter().map(|&step| time::seconds(step, self.model.program.h))
    }

    /// Every member's value in one row and column. Empty if there is no such row or column.
    /// A member whose diagram lacks the signal has NaN.
    pub fn values(&self, row: usize, column: usize) -> &[f64] {
        let (members, columns) = (self.members, self.width);
        if row < self.steps.len() && column < columns {
            &self.values[(row * columns + column) * members..][..members]
        } else {
            &[]
        }
    }

    /// What the members did, by time, then member, then block path.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> {
        Action::all(&self.model, &self.events)
    }

    /// Says which signal is the first to be NaN or infinite, for whom and when.
    #[doc(hidden)]
    pub fn first_non_finite(&self) -> Option<String> {
        let NonFinite { step, member, column, value } = self.non_finite?;
        let (name, _) = self.columns.get_index(column)?;
        let (member, time) =
            (&self.model.cast.roster.names[member], time::seconds(step, self.model.program.h));
        Some(format!("`{name}` is {value} for member `{member}` at time {time}"))
    }
}
