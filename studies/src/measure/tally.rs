//! Takes the measures of a pack of runs.

use indexmap::IndexSet;
use reflexa_runtime::{Batch, Error, Simulation, is_absent};
use reflexa_source::time;

use super::account::Account;
use super::calculator::Calculator;
use super::{Measure, Measures, Subject};
use crate::runner::Observer;

/// The measures of one run.
#[derive(Clone, Default)]
pub struct Measured {
    /// By member, and then measure. `None` where a member lacks the signal, or what was waited for never
    /// came.
    pub results: Vec<Option<f64>>,
    /// Where a NaN or an infinity was first met in its pack.
    pub non_finite: Option<String>,
}

impl Measured {
    /// Over the members whose result is finite. NaN if there are none.
    pub fn means(results: &[Option<f64>], measures: usize) -> Vec<f64> {
        let mean = |measure: usize| {
            let finite =
                results.iter().skip(measure).step_by(measures).flatten().filter(|value| value.is_finite());
            finite.clone().fold(0.0, |sum, value| sum + value) / finite.count() as f64
        };
        (0..measures).map(mean).collect()
    }
}

/// Where an account gets its numbers.
enum Feed<'a> {
    Action(&'a str),
    /// With whether it is a pulse.
    Column(usize, bool),
    Formula(Box<Calculator>, Vec<Vec<usize>>),
    /// The model lacks it.
    Nothing,
}

struct Entry<'a> {
    account: Account,
    feed: Feed<'a>,
    /// For each member, once the first row has shown it.
    lacks_signal: Vec<bool>,
}

pub struct Tally<'a> {
    measures: &'a Measures,
    /// `None` for a formula of other measures.
    entries: Vec<Option<Entry<'a>>>,
    members: usize,
    runs: usize,
    steps: u64,
    h: f64,
    non_finite: Option<String>,
}

impl<'a> Tally<'a> {
    /// Has the simulation watch what is measured, as far as its model has that, and the `others` too.
    pub fn start(
        measures: &'a Measures,
        others: &[&str],
        simulation: &mut Simulation,
        runs: usize,
    ) -> Result<Self, Error> {
        let model = simulation.model().clone();
        let mut watched: IndexSet<&str> = others.iter().copied().collect();
        for measure in measures.found.values() {
            match measure {
                Measure::Of(_, Subject::Column(name), _) => watched.extend([name.as_str()]),
                Measure::Of(_, Subject::Formula(formula), _) => {
                    watched.extend(formula.operands.iter().flatten().map(String::as_str));
                }
                Measure::Of(_, Subject::Action(_), _) | Measure::Derived(_) => {}
            }
        }
        simulation.watch(watched.into_iter().filter(|name| model.columns([name]).is_ok()))?;
        let (members, h) = (model.members().len(), model.step_size());
        let mut entries = Vec::new();
        for measure in measures.found.values() {
            entries.push(match measure {
                Measure::Of(statistic, subject, window) => Some(Entry {
                    account: Account::new(*statistic, *window, members, h),
                    feed: Feed::new(subject, simulation)?,
                    lacks_signal: Vec::new(),
                }),
                Measure::Derived(_) => None,
            });
        }
        Ok(Self { measures, entries, members, runs, steps: 0, h, non_finite: None })
    }
}

impl<'a> Feed<'a> {
    fn new(subject: &'a Subject, simulation: &Simulation) -> Result<Self, Error> {
        let place = |name: &String| simulation.columns().position(|column| column == name);
        let model = simulation.model();
        Ok(match subject {
            Subject::Action(name) => Self::Action(name),
            Subject::Column(name) => match place(name) {
                Some(column) => Self::Column(column, model.columns([name])?[0].is_pulse()),
                None => Self::Nothing,
            },
            Subject::Formula(formula) => {
                match formula.operands.iter().map(|columns| columns.iter().map(place).collect()).collect() {
                    Some(places) => {
                        Self::Formula(Box::new(Calculator::new(formula, model.members().len())?), places)
                    }
                    None => Self::Nothing,
                }
            }
        })
    }
}

impl Entry<'_> {
    fn add(&mut self, batch: &Batch, h: f64) -> Result<(), Error> {
        let first_step = batch.steps_taken() - batch.times().len() as u64;
        for (row, step) in (first_step..batch.steps_taken()).enumerate() {
            let (values, is_pulse) = match &mut self.feed {
                Feed::Column(column, is_pulse) => (batch.values(row, *column), *is_pulse),
                Feed::Formula(calculator, places) => (
                    calculator.calculate(|operand, element| batch.values(row, places[operand][element]))?,
                    false,
                ),
                Feed::Action(_) | Feed::Nothing => break,
            };
            if step == 0 {
                self.lacks_signal = values.iter().map(|&value| is_absent(value)).collect();
            }
            self.account.add_row(step, values, is_pulse);
        }
        if let Feed::Action(name) = self.feed {
            for action in batch.actions().filter(|action| action.name() == name) {
                if self.account.steps.contains(&time::steps(action.time(), h)) {
                    self.account.add_event(action.member_index(), action.time());
                }
            }
        }
        Ok(())
    }

    fn result(&self, member: usize, steps: u64) -> Option<f64> {
        let is_lacking = matches!(self.feed, Feed::Nothing) || self.lacks_signal.get(member) == Some(&true);
        self.account.result(member, steps).filter(|_| !is_lacking)
    }
}

impl Observer for Tally<'_> {
    type Result = Measured;

    fn add(&mut self, batch: &Batch) -> Result<(), Error> {
        self.steps = batch.steps_taken();
        if self.non_finite.is_none() {
            self.non_finite = batch.first_non_finite();
        }
        self.entries.iter_mut().flatten().try_for_each(|entry| entry.add(batch, self.h))
    }

    fn finish(self) -> Result<Vec<Measured>, Error> {
        let mut columns: Vec<Vec<Option<f64>>> = Vec::new();
        for (entry, measure) in self.entries.iter().zip(self.measures.found.values()) {
            columns.push(match (entry, measure) {
                (Some(entry), _) => {
                    (0..self.members).map(|member| entry.result(member, self.steps)).collect()
                }
                (None, Measure::Derived(formula)) => {
                    let operand = |names: &Vec<String>| {
                        let earlier =
                            self.measures.found.get_index_of(&names[0]).and_then(|at| columns.get(at));
                        Vec::from_iter(
                            (0..self.members)
                                .map(|member| earlier.and_then(|all| all[member]).unwrap_or(f64::NAN)),
                        )
                    };
                    let operands: Vec<Vec<f64>> = formula.operands.iter().map(operand).collect();
                    let mut calculator = Calculator::new(formula, self.members)?;
                    let results = calculator.calculate(|operand, _| &operands[operand])?;
                    results.iter().map(|&result| Some(result).filter(|result| !result.is_nan())).collect()
                }
                (None, Measure::Of(..)) => vec![None; self.members],
            });
        }
        let members = self.members / self.runs;
        let of_run = |run: usize| {
            let lanes = run * members..(run + 1) * members;
            let results = lanes.flat_map(|lane| columns.iter().map(move |column| column[lane])).collect();
            Measured { results, non_finite: self.non_finite.clone() }
        };
        Ok((0..self.runs).map(of_run).collect())
    }
}
