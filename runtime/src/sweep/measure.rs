//! What a sweep keeps of each member's run.

use indexmap::{IndexMap, IndexSet};
use reflexa_blocks::math::{is_true, max, min, pick};

use crate::compile::roles::{ABSENT, is_absent};
use crate::simulation::columns;
use crate::{Batch, Error, Model, Simulation};
use reflexa_source::suggest::suggestion;

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Count,
    Rate,
    First,
    Mean,
    Min,
    Max,
    Range,
    Sum,
    Last,
}

const STATISTICS: [(&str, Statistic); 9] = [
    ("count", Statistic::Count),
    ("rate", Statistic::Rate),
    ("first", Statistic::First),
    ("mean", Statistic::Mean),
    ("min", Statistic::Min),
    ("max", Statistic::Max),
    ("range", Statistic::Range),
    ("sum", Statistic::Sum),
    ("last", Statistic::Last),
];

#[derive(Clone)]
struct Measure {
    statistic: Statistic,
    /// An action, or a column.
    of: String,
    is_action: bool,
}

pub struct Measures {
    /// Each as it was asked for, with whether some model has it.
    asked: Vec<(usize, String, bool)>,
    /// By the name of its column.
    found: IndexMap<String, Measure>,
}

fn actions(model: &Model) -> IndexSet<&str> {
    model.program.circuit.actions.iter().map(|action| action.name.as_str()).collect()
}

impl Measures {
    pub fn parse(asked: &[String]) -> Result<Self, Error> {
        let parse = |text: &String| {
            let (word, name) = text.split_once(':').unwrap_or((text, ""));
            let statistic =
                STATISTICS.iter().position(|(known, _)| *known == word).filter(|_| !name.is_empty());
            let help = "write count, rate or first with an action, as in count:startle; or mean, min, max, range, sum, last or first with a signal";
            Ok((
                statistic.ok_or_else(|| {
                    Error::new(format!("`{text}` is no measure")).with_help(help.to_owned())
                })?,
                name.to_owned(),
                false,
            ))
        };
        Ok(Self { asked: asked.iter().map(parse).collect::<Result<_, Error>>()?, found: IndexMap::new() })
    }

    /// Adds the columns that a model has. If none were asked for: each output's mean, and each action's count.
    pub fn find(&mut self, model: &Model) {
        let mut add = |(word, statistic): (&str, Statistic), of: &str, is_action| {
            self.found.insert(format!("{word}_{of}"), Measure { statistic, of: of.to_owned(), is_action });
        };
        if self.asked.is_empty() {
            columns::outputs(&model.program)
                .keys()
                .for_each(|column| add(("mean", Statistic::Mean), column, false));
            actions(model).into_iter().for_each(|action| add(("count", Statistic::Count), action, true));
        }
        for (index, name, is_found) in &mut self.asked {
            let kind @ (_, statistic) = STATISTICS[*index];
            let is_counted = matches!(statistic, Statistic::Count | Statistic::Rate);
            if (is_counted || statistic == Statistic::First) && actions(model).contains(name.as_str()) {
                add(kind, name, true);
                *is_found = true;
            } else if !is_counted
                && let Ok(columns) = columns::select(&model.program, std::slice::from_ref(name))
            {
                columns.keys().for_each(|column| add(kind, column, false));
                *is_found = true;
            }
        }
    }

    pub fn check(&self, model: &Model) -> Result<(), Error> {
        let Some((index, name, _)) = self.asked.iter().find(|(.., is_found)| !is_found) else {
            return Ok(());
        };
        if !matches!(STATISTICS[*index].1, Statistic::Count | Statistic::Rate) {
            return columns::select(&model.program, std::slice::from_ref(name)).map(drop);
        }
        let help = if model.program.signals.contains_key(name) {
            Some(format!("sum:{name} counts that signal's pulses"))
        } else {
            suggestion(name, actions(model))
        };
        Err(Error::new(format!("there is no action `{name}`")).with_help(help))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.found.keys().map(String::as_str)
    }

    /// Has the simulation watch what is measured.
    pub fn watch(&self, simulation: &mut Simulation) -> Result<Tally, Error> {
        let model = simulation.model().clone();
        let signals =
            self.found.values().filter(|measure| !measure.is_action).map(|measure| measure.of.clone());
        simulation.watch(
            signals.filter(|column| columns::select(&model.program, std::slice::from_ref(column)).is_ok()),
        )?;
        let account = |measure: &Measure| {
            let starts = match measure.statistic {
                Statistic::First => [ABSENT; 2],
                Statistic::Min | Statistic::Max | Statistic::Range => [f64::NAN; 2],
                _ => [0.0; 2],
            };
            let column =
                simulation.columns().position(|column| column == measure.of).filter(|_| !measure.is_action);
            Account {
                measure: measure.clone(),
                column,
                totals: starts.map(|start| vec![start; model.members().len()]),
                is_lacking: Vec::new(),
            }
        };
        Ok(Tally {
            non_finite: None,
            accounts: self.found.values().map(account).collect(),
            steps: 0,
            h: model.step_size(),
        })
    }
}

/// One measure so far, for each lane.
struct Account {
    measure: Measure,
    column: Option<usize>,
    /// A range takes both; all else the first.
    totals: [Vec<f64>; 2],
    is_lacking: Vec<bool>,
}

pub struct Tally {
    pub non_finite: Option<String>,
    accounts: Vec<Account>,
    steps: u64,
    h: f64,
}

#[inline(always)]
fn fold(totals: &mut [f64], values: &[f64], next: impl Fn(f64, f64) -> f64) {
    totals.iter_mut().zip(values).for_each(|(total, &value)| *total = next(*total, value));
}

impl Tally {
    pub fn add(&mut self, batch: &Batch) {
        self.steps = batch.steps_taken();
        self.non_finite = self.non_finite.take().or_else(|| batch.first_non_finite());
        for Account { measure, column, totals: [totals, greatest], is_lacking } in &mut self.accounts {
            for (action, event) in batch
                .actions()
                .zip(&batch.events.list)
                .filter(|(action, _)| measure.is_action && action.name() == measure.of)
            {
                let total = &mut totals[event.member as usize];
                *total = if measure.statistic == Statistic::First {
                    min(*total, action.time())
                } else {
                    *total + 1.0
                };
            }
            let Some(column) = *column else { continue };
            if is_lacking.is_empty() {
                is_lacking.extend(batch.values(0, column).iter().map(|&value| is_absent(value)));
            }
            for (row, &step) in batch.steps.iter().enumerate() {
                let values = batch.values(row, column);
                match measure.statistic {
                    Statistic::First => {
                        let time = reflexa_source::time::seconds(step, self.h);
                        fold(totals, values, |first, value| {
                            pick(first.is_nan() & is_true(value), time, first)
                        });
                    }
                    Statistic::Min | Statistic::Max | Statistic::Range => {
                        fold(totals, values, min);
                        fold(greatest, values, max);
                    }
                    Statistic::Last => totals.copy_from_slice(values),
                    _ => fold(totals, values, |sum, value| sum + value),
                }
            }
        }
    }

    /// Absent where the member lacks the signal, or what was waited for never came.
    pub fn results(&self, lane: usize) -> Vec<f64> {
        let result = |Account { measure, totals: [totals, greatest], is_lacking, .. }: &Account| match measure
            .statistic
        {
            _ if !measure.is_action && is_lacking.get(lane) != Some(&false) => ABSENT,
            Statistic::Rate if self.steps == 1 => ABSENT,
            Statistic::Rate => totals[lane] / reflexa_source::time::seconds(self.steps - 1, self.h),
            Statistic::Mean => totals[lane] / self.steps as f64,
            Statistic::Max => greatest[lane],
            Statistic::Range => greatest[lane] - totals[lane],
            _ => totals[lane],
        };
        self.accounts.iter().map(result).collect()
    }
}
