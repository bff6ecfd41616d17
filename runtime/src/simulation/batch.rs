//! What some steps of a run leave behind.

use std::sync::Arc;

use reflexa_source::time;

use super::action::Action;
use super::run::Run;
use crate::Model;
use crate::exec::StepRange;
use crate::exec::capture::{CaptureMode, NonFinite, Statistics};
use crate::exec::events::Events;
use crate::model::columns::Columns;

/// The rows or statistics of some steps, and their actions. Reuse one, and nothing is allocated.
#[derive(Clone)]
pub struct Batch {
    pub(crate) model: Model,
    pub(crate) columns: Arc<Columns>,
    /// Seconds between rows, or `None` for statistics.
    every: Option<f64>,
    /// The step of each row.
    pub(crate) steps: Vec<u64>,
    /// The columns in a row.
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

    /// For an `export::Summary`.
    pub fn of_statistics(model: &Model) -> Self {
        Self {
            model: model.clone(),
            columns: Arc::default(),
            every: None,
            steps: Vec::new(),
            width: 0,
            members: 0,
            values: Vec::new(),
            statistics: Vec::new(),
            events: Events::default(),
            is_narrowed: false,
            non_finite: None,
            end: 0,
        }
    }

    pub(super) fn capture_mode(&self, h: f64) -> CaptureMode {
        match self.every {
            Some(every) => CaptureMode::Rows(time::steps(every, h).max(1)),
            None => CaptureMode::Statistics,
        }
    }

    /// Takes what the run captured in these steps.
    pub(super) fn fill(&mut self, run: &Run, range: StepRange) {
        self.model = run.model.clone();
        self.columns = run.columns.clone();
        self.members = self.model.members().len();
        self.width = self.columns.len();
        self.end = range.first + range.steps as u64;
        self.steps.clear();
        self.statistics.clear();
        self.non_finite = None;
        self.is_narrowed = false;

        let row_size = self.width * self.members;
        if let CaptureMode::Rows(every) = range.mode {
            // Room for the most rows that so many steps can have, so that the next batch need not grow.
            let most_rows = (range.steps as u64).div_ceil(every) as usize;
            self.steps.reserve(most_rows);
            self.values.reserve((most_rows * row_size).saturating_sub(self.values.len()));
            let first = range.first.checked_next_multiple_of(every).unwrap_or(u64::MAX);
            self.steps.extend((first..self.end).step_by(every as usize));
        } else {
            self.statistics.resize(self.width, Statistics::EMPTY);
        }
        self.values.resize(self.steps.len() * row_size, 0.0);

        for (members, capture) in run.memory.captures() {
            let columns = self.values.chunks_mut(self.members);
            for (column, part) in columns.zip(capture.rows.chunks(members.len())) {
                column[members.clone()].copy_from_slice(part);
            }
            for (total, part) in self.statistics.iter_mut().zip(&capture.statistics) {
                total.add(*part);
            }
            if let Some(non_finite) = capture.non_finite {
                non_finite.keep_first(&mut self.non_finite);
            }
        }
    }

    /// Keeps the rows from a step on, and these columns and members in them. Those that are `None` read NaN.
    pub(crate) fn narrow(&mut self, first_step: u64, columns: &[Option<usize>], members: &[Option<usize>]) {
        self.is_narrowed = true;
        let first_row = self.steps.partition_point(|&step| step < first_step);
        let is_all = |places: &[Option<usize>], count| places.iter().copied().eq((0..count).map(Some));
        if first_row == 0 && is_all(columns, self.width) && is_all(members, self.members) {
            return;
        }
        if !self.statistics.is_empty() {
            let of =
                |column: &Option<usize>| column.map_or(Statistics::EMPTY, |column| self.statistics[column]);
            self.statistics = columns.iter().map(of).collect();
        }
        let mut values = Vec::new();
        for row in first_row..self.steps.len() {
            for &column in columns {
                values.extend(members.iter().map(|&member| match (column, member) {
                    (Some(column), Some(member)) => self.values(row, column)[member],
                    _ => f64::NAN,
                }));
            }
        }
        self.steps.drain(..first_row);
        self.values = values;
        self.width = columns.len();
        self.members = members.len();
    }

    /// Whether its rows belong under this header.
    #[cfg(feature = "export")]
    pub(crate) fn fits(&self, members: usize, columns: &[String]) -> bool {
        let has_names = self.is_narrowed || self.columns.keys().eq(columns);
        let has_shape = self.members == members && self.width == columns.len();
        self.steps.is_empty() || has_names && has_shape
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
    /// A member whose diagram lacks the signal has a NaN that [`is_absent`](crate::is_absent).
    pub fn values(&self, row: usize, column: usize) -> &[f64] {
        if row < self.steps.len() && column < self.width {
            &self.values[(row * self.width + column) * self.members..][..self.members]
        } else {
            &[]
        }
    }

    /// What the members did, by time, then member, then block path.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> {
        Action::all(&self.model, &self.events)
    }

    /// A sentence that says which of its signals is the first to be NaN or infinite, for whom and when.
    pub fn first_non_finite(&self) -> Option<String> {
        let NonFinite { step, member, column, value } = self.non_finite?;
        let (name, _) = self.columns.get_index(column)?;
        let member = &self.model.cast.roster.names[member];
        let time = time::seconds(step, self.model.program.h);
        Some(format!("`{name}` is {value} for member `{member}` at time {time}"))
    }
}
