//! Takes rows and statistics from a chunk's watched signals while they are in cache.

use std::ops::Range;

use reflexa_blocks::kernels::lanes::Lanes;
use reflexa_blocks::kernels::rows::{GROUP, Group, Row};
use reflexa_blocks::math::pick;

use crate::compile::roles::{ABSENT, is_absent};
use crate::plan::Plan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureMode {
    Nothing,
    /// A row on each step that is a multiple of this.
    Rows(u64),
    Statistics,
}

/// Over the finite values of a column.
#[derive(Clone, Copy, Debug)]
pub struct Statistics {
    pub min: f64,
    pub max: f64,
    pub sum: f64,
    pub count: u64,
}

impl Statistics {
    pub const EMPTY: Self = Self { min: f64::INFINITY, max: f64::NEG_INFINITY, sum: 0.0, count: 0 };

    pub fn add(&mut self, other: Self) {
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
        self.sum += other.sum;
        self.count += other.count;
    }

    /// Adds a row's first `groups` groups on vector instructions, if their sum is finite. Says whether it is.
    #[inline]
    fn add_groups(&mut self, row: Row, groups: usize) -> bool {
        let mut min = [self.min; GROUP];
        let mut max = [self.max; GROUP];
        let mut sum = [0.0; GROUP];
        for group in 0..groups {
            let values = row.group(group).0;
            for lane in 0..GROUP {
                min[lane] = pick(values[lane] < min[lane], values[lane], min[lane]);
                max[lane] = pick(values[lane] > max[lane], values[lane], max[lane]);
                sum[lane] += values[lane];
            }
        }
        let sum: f64 = sum.iter().sum();
        if !sum.is_finite() {
            return false;
        }
        self.min = min.into_iter().fold(self.min, |a, b| pick(b < a, b, a));
        self.max = max.into_iter().fold(self.max, |a, b| pick(b > a, b, a));
        self.sum += sum;
        self.count += (groups * GROUP) as u64;
        true
    }
}

/// A NaN or an infinity. The order of the fields is that of a trace.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct NonFinite {
    pub step: u64,
    pub member: usize,
    pub column: usize,
    pub value: f64,
}

impl NonFinite {
    pub fn keep_first(self, first: &mut Option<Self>) {
        let has_earlier = first.is_some_and(|known| known < self);
        if !has_earlier {
            *first = Some(self);
        }
    }
}

#[derive(Clone, Default)]
pub struct Capture {
    /// By row, then column, then member.
    pub rows: Vec<f64>,
    pub statistics: Vec<Statistics>,
    pub non_finite: Option<NonFinite>,
    /// Pulses since the last row, by column and then member.
    pub sums: Vec<Group>,
}

impl Capture {
    pub fn reset(&mut self, mode: CaptureMode, plan: &Plan, steps: usize) {
        let columns = plan.watched.len();
        self.rows.clear();
        self.statistics.clear();
        self.non_finite = None;
        match mode {
            CaptureMode::Nothing => {}
            CaptureMode::Statistics => self.statistics.resize(columns, Statistics::EMPTY),
            CaptureMode::Rows(every) => {
                let rows = (steps as u64).div_ceil(every) as usize;
                self.rows.reserve(rows * columns * plan.row_groups * GROUP);
                let summed_columns = if every > 1 { columns } else { 0 };
                self.sums.resize(summed_columns * plan.row_groups, Group::default());
            }
        }
    }

    pub fn observe(
        &mut self,
        mode: CaptureMode,
        plan: &Plan,
        lanes: &Lanes,
        step: u64,
        members: &Range<usize>,
    ) {
        match mode {
            CaptureMode::Nothing => {}
            CaptureMode::Statistics => self.accumulate(plan, lanes, step, members),
            CaptureMode::Rows(every) => self.record(every, plan, lanes, step, members),
        }
    }

    fn record(&mut self, every: u64, plan: &Plan, lanes: &Lanes, step: u64, members: &Range<usize>) {
        let is_row = step.is_multiple_of(every);
        for (column, (&slot, &(_, is_pulse))) in plan.watched.iter().zip(&plan.request.watched).enumerate() {
            let start = self.rows.len();
            if is_pulse && every > 1 {
                let sums = &mut self.sums[column * plan.row_groups..][..lanes.groups()];
                for (group, sum) in sums.iter_mut().enumerate() {
                    let pulses = lanes.get(slot).group(group);
                    *sum = Group(std::array::from_fn(|lane| {
                        pick(is_absent(pulses.0[lane]), ABSENT, sum.0[lane] + pulses.0[lane])
                    }));
                    if is_row {
                        self.rows.extend(sum.0);
                        *sum = Group::default();
                    }
                }
            } else if is_row {
                for group in 0..lanes.groups() {
                    self.rows.extend(lanes.get(slot).group(group).0);
                }
            }
            if is_row {
                self.rows.truncate(start + members.len());
                let values = &self.rows[start..];
                if let Some(lane) = values.iter().position(|&value| !value.is_finite() && !is_absent(value)) {
                    let found = NonFinite { step, member: members.start + lane, column, value: values[lane] };
                    found.keep_first(&mut self.non_finite);
                }
            }
        }
    }

    fn accumulate(&mut self, plan: &Plan, lanes: &Lanes, step: u64, members: &Range<usize>) {
        for (column, (&slot, total)) in plan.watched.iter().zip(&mut self.statistics).enumerate() {
            let row = lanes.get(slot);
            if let Row::Uniform(value) = row
                && value.is_finite()
            {
                total.add(Statistics {
                    min: value,
                    max: value,
                    sum: value * members.len() as f64,
                    count: members.len() as u64,
                });
                continue;
            }
            let whole_groups = members.len() / GROUP;
            let were_added = total.add_groups(row, whole_groups);
            let first_left = if were_added { whole_groups * GROUP } else { 0 };
            for lane in first_left..members.len() {
                let value = row.lane(lane);
                if value.is_finite() {
                    total.add(Statistics { min: value, max: value, sum: value, count: 1 });
                } else if !is_absent(value) {
                    let found = NonFinite { step, member: members.start + lane, column, value };
                    found.keep_first(&mut self.non_finite);
                }
            }
        }
    }
}
