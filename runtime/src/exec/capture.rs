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
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
        (self.sum, self.count) = (self.sum + other.sum, self.count + other.count);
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
        *first = Some(first.filter(|first| *first < self).unwrap_or(self));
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
    pub fn reset(&mut self, capture: CaptureMode, plan: &Plan, steps: usize) {
        let columns = plan.watched.len();
        self.rows.clear();
        self.statistics.clear();
        self.non_finite = None;
        match capture {
            CaptureMode::Nothing => {}
            CaptureMode::Statistics => self.statistics.resize(columns, Statistics::EMPTY),
            CaptureMode::Rows(every) => {
                self.rows
                    .reserve((steps as u64).div_ceil(every) as usize * columns * plan.row_groups * GROUP);
                self.sums.resize(if every > 1 { columns * plan.row_groups } else { 0 }, Group::default());
            }
        }
    }

    pub fn observe(
        &mut self,
        capture: CaptureMode,
        plan: &Plan,
        lanes: &Lanes,
        step: u64,
        members: &Range<usize>,
    ) {
        match capture {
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
                for (group, sum) in
                    self.sums[column * plan.row_groups..][..lanes.groups()].iter_mut().enumerate()
                {
                    let pulses = lanes.get(slot).group(group);
                    *sum = Group(std::array::from_fn(|lane| {
                        pick(is_absent(pulses.0[lane]), ABSENT, sum.0[lane] + pulses.0[lane])
                    }));
                    if is_row {
                        self.rows.extend(std::mem::take(sum).0);
                    }
                }
            } else if is_row {
                (0..lanes.groups()).for_each(|group| self.rows.extend(lanes.get(slot).group(group).0));
            }
            if is_row {
                self.rows.truncate(start + members.len());
                if let Some((member, &value)) = members
                    .clone()
                    .zip(&self.rows[start..])
                    .find(|(_, value)| !value.is_finite() && !is_absent(**value))
                {
                    NonFinite { step, member, column, value }.keep_first(&mut self.non_finite);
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
            let (mut min, mut max, mut sum) = ([total.min; GROUP], [total.max; GROUP], [0.0; GROUP]);
            let mut done = members.len() / GROUP * GROUP;
            for values in (0..done / GROUP).map(|group| row.group(group).0) {
                for lane in 0..GROUP {
                    min[lane] = pick(values[lane] < min[lane], values[lane], min[lane]);
                    max[lane] = pick(values[lane] > max[lane], values[lane], max[lane]);
                    sum[lane] += values[lane];
                }
            }
            let sum: f64 = sum.iter().sum();
            if sum.is_finite() {
                let min = min.into_iter().fold(total.min, |a, b| pick(b < a, b, a));
                let max = max.into_iter().fold(total.max, |a, b| pick(b > a, b, a));
                *total = Statistics { min, max, sum: total.sum + sum, count: total.count + done as u64 };
            } else {
                done = 0;
            }
            for lane in done..members.len() {
                match row.lane(lane) {
                    value if value.is_finite() => {
                        total.add(Statistics { min: value, max: value, sum: value, count: 1 })
                    }
                    value if is_absent(value) => {}
                    value => NonFinite { step, member: members.start + lane, column, value }
                        .keep_first(&mut self.non_finite),
                }
            }
        }
    }
}
