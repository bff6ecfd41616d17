//! The measures of a run so far, for each member.

use reflexa_runtime::blocks::math::{is_true, max, min, pick};
use reflexa_runtime::{Batch, Error, Simulation, is_absent};
use reflexa_source::time;

use crate::measure::{Measure, Measures, Statistic, Subject};

pub struct Tally {
    /// Where a NaN or an infinity was first met.
    pub non_finite: Option<String>,
    accounts: Vec<Account>,
    steps: u64,
    h: f64,
}

impl Tally {
    /// Has the simulation watch what is measured, as far as its model has that.
    pub fn start(measures: &Measures, simulation: &mut Simulation) -> Result<Self, Error> {
        let mut watched = Vec::new();
        for measure in measures.found.values() {
            if let Subject::Column(name) = &measure.subject
                && simulation.model().columns([name]).is_ok()
            {
                watched.push(name.clone());
            }
        }
        simulation.watch(watched)?;
        let accounts = measures.found.values().map(|measure| Account::new(measure, simulation)).collect();
        Ok(Self { non_finite: None, accounts, steps: 0, h: simulation.model().step_size() })
    }

    /// The batch must have a row for each step.
    pub fn add(&mut self, batch: &Batch) {
        self.steps = batch.steps_taken();
        if self.non_finite.is_none() {
            self.non_finite = batch.first_non_finite();
        }
        for account in &mut self.accounts {
            account.add_actions(batch);
            account.add_rows(batch);
        }
    }

    /// `None` where the member lacks the signal, or what was waited for never came.
    pub fn results(&self, member: usize) -> Vec<Option<f64>> {
        self.accounts.iter().map(|account| account.result(member, self.steps, self.h)).collect()
    }
}

/// One measure so far.
struct Account {
    measure: Measure,
    /// Among those that are watched.
    column: Option<usize>,
    /// The sum, the least value, the last value or the first time, whichever the statistic needs.
    totals: Vec<f64>,
    greatest: Vec<f64>,
    has_signal: Vec<bool>,
}

#[inline(always)]
fn fold(totals: &mut [f64], values: &[f64], next: impl Fn(f64, f64) -> f64) {
    for (total, &value) in totals.iter_mut().zip(values) {
        *total = next(*total, value);
    }
}

impl Account {
    fn new(measure: &Measure, simulation: &Simulation) -> Self {
        let start = match measure.statistic {
            // `min` and `max` pass over a NaN.
            Statistic::First | Statistic::Min | Statistic::Max | Statistic::Range => f64::NAN,
            _ => 0.0,
        };
        let column = match &measure.subject {
            Subject::Column(name) => simulation.columns().position(|column| column == name),
            Subject::Action(_) => None,
        };
        let members = simulation.model().members().len();
        Self {
            measure: measure.clone(),
            column,
            totals: vec![start; members],
            greatest: vec![start; members],
            has_signal: Vec::new(),
        }
    }

    fn add_actions(&mut self, batch: &Batch) {
        let Subject::Action(name) = &self.measure.subject else { return };
        for action in batch.actions().filter(|action| action.name() == name) {
            let total = &mut self.totals[action.member_index()];
            if self.measure.statistic == Statistic::First {
                *total = min(*total, action.time());
            } else {
                *total += 1.0;
            }
        }
    }

    fn add_rows(&mut self, batch: &Batch) {
        let Some(column) = self.column else { return };
        if self.has_signal.is_empty() {
            self.has_signal.extend(batch.values(0, column).iter().map(|&value| !is_absent(value)));
        }
        for (row, time) in batch.times().enumerate() {
            let values = batch.values(row, column);
            let totals = &mut self.totals;
            match self.measure.statistic {
                Statistic::First => {
                    fold(totals, values, |first, value| pick(first.is_nan() & is_true(value), time, first));
                }
                Statistic::Min | Statistic::Max | Statistic::Range => {
                    fold(totals, values, min);
                    fold(&mut self.greatest, values, max);
                }
                Statistic::Last => totals.copy_from_slice(values),
                _ => fold(totals, values, |sum, value| sum + value),
            }
        }
    }

    fn result(&self, member: usize, steps: u64, h: f64) -> Option<f64> {
        if matches!(self.measure.subject, Subject::Column(_)) && self.has_signal.get(member) != Some(&true) {
            return None;
        }
        let total = self.totals[member];
        match self.measure.statistic {
            Statistic::First if total.is_nan() => None,
            Statistic::Rate if steps == 1 => None,
            Statistic::Rate => Some(total / time::seconds(steps - 1, h)),
            Statistic::Mean => Some(total / steps as f64),
            Statistic::Max => Some(self.greatest[member]),
            Statistic::Range => Some(self.greatest[member] - total),
            _ => Some(total),
        }
    }
}
