//! One statistic so far, for each member.

use std::ops::Range;

use reflexa_runtime::blocks::math::{is_true, max, min};
use reflexa_source::time;

use super::request::{Statistic, Window};

pub struct Account {
    statistic: Statistic,
    /// The steps that count.
    pub steps: Range<u64>,
    h: f64,
    /// The rows that have counted.
    rows: u64,
    /// The sum, the mean, the least or last value, or the number of events: whichever the statistic needs.
    totals: Vec<f64>,
    /// The greatest value, the sum of squared deviations, or the time of the last event.
    others: Vec<f64>,
    /// The time of the first event.
    firsts: Vec<f64>,
    were_true: Vec<bool>,
}

#[inline(always)]
fn fold(totals: &mut [f64], values: &[f64], next: impl Fn(f64, f64) -> f64) {
    for (total, &value) in totals.iter_mut().zip(values) {
        *total = next(*total, value);
    }
}

impl Account {
    pub fn new(statistic: Statistic, window: Window, members: usize, h: f64) -> Self {
        // `min` and `max` pass over a NaN.
        let start = if matches!(statistic, Statistic::Min | Statistic::Max | Statistic::Range) {
            f64::NAN
        } else {
            0.0
        };
        Self {
            statistic,
            steps: time::steps(window.from, h)..time::steps(window.to, h),
            h,
            rows: 0,
            totals: vec![start; members],
            others: vec![start; members],
            firsts: vec![f64::NAN; members],
            were_true: vec![false; members],
        }
    }

    pub fn add_event(&mut self, member: usize, time: f64) {
        self.totals[member] += 1.0;
        self.firsts[member] = min(self.firsts[member], time);
        self.others[member] = time;
    }

    /// Each step of a pulse is an event, and so is each time that another signal turns true.
    pub fn add_row(&mut self, step: u64, values: &[f64], is_pulse: bool) {
        let counts = self.steps.contains(&step);
        if self.statistic.is_of_events() {
            let needs_no_turn = is_pulse || self.statistic == Statistic::First;
            for (member, &value) in values.iter().enumerate() {
                let was_true = std::mem::replace(&mut self.were_true[member], is_true(value));
                if counts && is_true(value) && (needs_no_turn || !was_true) {
                    self.add_event(member, time::seconds(step, self.h));
                    self.totals[member] += if is_pulse { value - 1.0 } else { 0.0 };
                }
            }
        } else if counts {
            self.rows += 1;
            self.add_values(values);
        }
    }

    fn add_values(&mut self, values: &[f64]) {
        match self.statistic {
            Statistic::Min | Statistic::Max | Statistic::Range => {
                fold(&mut self.totals, values, min);
                fold(&mut self.others, values, max);
            }
            Statistic::Last => self.totals.copy_from_slice(values),
            // Welford's method, which loses no digits to a large mean.
            Statistic::Sd => {
                for ((mean, squares), &value) in self.totals.iter_mut().zip(&mut self.others).zip(values) {
                    let deviation = value - *mean;
                    *mean += deviation / self.rows as f64;
                    *squares += deviation * (value - *mean);
                }
            }
            _ => fold(&mut self.totals, values, |sum, value| sum + value),
        }
    }

    /// `None` if the run, which took so many steps, had nothing to measure.
    pub fn result(&self, member: usize, steps: u64) -> Option<f64> {
        let total = self.totals[member];
        let other = self.others[member];
        let first = self.firsts[member];
        let length = self.steps.end.min(steps.saturating_sub(1)).saturating_sub(self.steps.start);
        match self.statistic {
            _ if steps <= self.steps.start || self.steps.is_empty() => None,
            Statistic::First => Some(first).filter(|first| !first.is_nan()),
            Statistic::Rate => (length > 0).then(|| total / time::seconds(length, self.h)),
            Statistic::Interval => (total > 1.0).then(|| (other - first) / (total - 1.0)),
            Statistic::Mean => Some(total / self.rows as f64),
            Statistic::Sd => Some((other / self.rows as f64).sqrt()),
            Statistic::Max => Some(other),
            Statistic::Range => Some(other - total),
            Statistic::Count | Statistic::Min | Statistic::Sum | Statistic::Last => Some(total),
        }
    }
}
