//! Sobol indices: how much of a measure's variance each param accounts for.
//!
//! The design and the estimators are those of Saltelli and others, "Variance based sensitivity analysis of
//! model output. Design and estimator for the total sensitivity index".

use std::path::Path;

use reflexa_runtime::export::{Cell, ColumnType, Labels, TableWriter, WriteError};
use reflexa_runtime::{Error, Model, Variant};
use reflexa_source::limits::grouped;

use crate::free::{self, Free};
use crate::measure::{Measured, Measures, Tally};
use crate::numbers::{Z_95, mean, scattered, seed_of, square, stream, variance};
use crate::runner::{Conditions, Progress, Runner, check_model};

/// What stands for the seed among the params of a random model.
const CHANCE: &str = "(chance)";
/// So many settings are run with two seeds, to see whether the measures depend on chance.
const TRIED_FOR_CHANCE: u64 = 64;
const RESAMPLES: usize = 200;
/// Runs times measures.
const MOST_RESULTS: u64 = 200_000_000;

pub struct Sensitivity {
    conditions: Conditions,
    pub model: Model,
    free: Vec<Free>,
    measures: Measures,
    draws: u64,
}

/// An estimate with the ends of its 95% interval. They are NaN where the measure does not vary.
#[derive(Clone, Copy)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

pub struct Index {
    pub measure: String,
    pub param: String,
    pub first: Share,
    pub total: Share,
}

#[derive(Default)]
pub struct Indices {
    /// By measure, and then param.
    pub all: Vec<Index>,
    pub warnings: Vec<String>,
}

impl Sensitivity {
    pub fn new(
        conditions: Conditions,
        free: &[String],
        measures: &[String],
        draws: u64,
    ) -> Result<Self, Error> {
        let model = conditions.setup.load()?;
        check_model(&conditions, &model)?;
        let free = Free::all(free, &model)?;
        let study = Self { measures: Measures::of(measures, &model)?, conditions, model, free, draws };
        if study.measures.found.is_empty() {
            return Err(Error::new("there is nothing to measure").with_help("give --measure".to_owned()));
        }
        if study.runs().saturating_mul(study.measure_count() as u64) > MOST_RESULTS {
            return Err(Error::new(format!(
                "the runs times the measures are over the limit of {}",
                grouped(MOST_RESULTS)
            )));
        }
        Ok(study)
    }

    pub fn measure_count(&self) -> usize {
        self.measures.found.len()
    }

    /// At most.
    pub fn runs(&self) -> u64 {
        self.draws.saturating_mul(self.free.len() as u64 + 3).saturating_add(2 * TRIED_FOR_CHANCE)
    }

    /// A draw has two settings, A and B. This is A, with those factors from B that pass the test. The seed is
    /// the factor after the params.
    fn variant(&self, run: u64, draw: u64, is_from_b: impl Fn(usize) -> bool) -> Variant {
        let (seed, count) = (self.model.seed(), self.free.len());
        let share = |index: usize| scattered(seed, draw, index + if is_from_b(index) { count } else { 0 });
        let values = self.free.iter().enumerate().map(|(index, free)| free.at(share(index)));
        let variant = free::variant(format!("run {}", run + 1), &self.free, values);
        variant.seed(seed_of(seed, if is_from_b(count) { "b" } else { "a" }, draw))
    }

    /// For each measure, its mean over the members in each run. `None` if it was stopped.
    fn measure(
        &self,
        progress: &Progress,
        runs: u64,
        variant: impl Fn(u64) -> Variant + Sync,
    ) -> Result<Option<Vec<Vec<f64>>>, Error> {
        let mut columns = vec![Vec::new(); self.measure_count()];
        let runner = Runner::new(&self.conditions, &self.model, progress, runs, &variant);
        let is_whole = runner.run(
            0..runs,
            &variant,
            |simulation, runs| Tally::start(&self.measures, &[], simulation, runs.count()),
            |pack: Vec<Measured>| {
                for run in pack {
                    for (column, mean) in
                        columns.iter_mut().zip(Measured::means(&run.results, self.measure_count()))
                    {
                        column.push(mean);
                    }
                }
                Ok::<_, Error>(())
            },
        )?;
        Ok(is_whole.then_some(columns))
    }

    /// `None` if it was stopped.
    pub fn run(&self, progress: &Progress) -> Result<Option<Indices>, Error> {
        let seed_factor = self.free.len();
        let reseeded = |run: u64| self.variant(run, run / 2, |factor| run % 2 == 1 && factor == seed_factor);
        let Some(pairs) = self.measure(progress, 2 * TRIED_FOR_CHANCE, reseeded)? else { return Ok(None) };
        let is_random = pairs
            .iter()
            .flat_map(|column| column.chunks(2))
            .any(|pair| pair[0].to_bits() != pair[1].to_bits());
        let factors: Vec<&str> =
            self.free.iter().map(|free| free.name.as_str()).chain(is_random.then_some(CHANCE)).collect();

        // The runs of a draw are A, B, and then A with each factor from B in turn.
        let group = factors.len() as u64 + 2;
        let variant = |run: u64| {
            self.variant(run, run / group, |factor| run % group == 1 || run % group == factor as u64 + 2)
        };
        let Some(columns) = self.measure(progress, self.draws * group, variant)? else { return Ok(None) };
        let mut indices = Indices::default();
        for (measure, column) in self.measures.found.keys().zip(columns) {
            let draws: Vec<&[f64]> =
                column.chunks(group as usize).filter(|runs| runs.iter().all(|run| run.is_finite())).collect();
            let shares = with_intervals(&draws, factors.len(), self.model.seed());
            let lost = self.draws - draws.len() as u64;
            if lost > 0 {
                indices.warnings.push(format!(
                    "`{measure}` has no value in some run of {lost} of {} draws, which are left out",
                    self.draws
                ));
            } else if shares[0][0].value.is_nan() {
                indices.warnings.push(format!("`{measure}` is the same in every run, so it has no indices"));
            }
            for (param, [first, total]) in factors.iter().zip(shares) {
                indices.all.push(Index {
                    measure: measure.clone(),
                    param: (*param).to_owned(),
                    first,
                    total,
                });
            }
        }
        Ok(Some(indices))
    }
}

/// The first-order and the total index of each factor.
fn estimate(draws: &[&[f64]], factors: usize) -> Vec<[f64; 2]> {
    let both = || draws.iter().flat_map(|runs| [runs[0], runs[1]]);
    // Counted from one of the values, a measure that never changes has a variance of exactly 0.
    let origin = both().next().unwrap_or(0.0);
    let centre = origin + mean(both().map(|value| value - origin));
    let variance = mean(both().map(|value| square(value - centre)));
    let of_factor = |factor: usize| {
        let first = mean(draws.iter().map(|runs| (runs[1] - centre) * (runs[factor + 2] - runs[0])));
        let total = mean(draws.iter().map(|runs| square(runs[factor + 2] - runs[0]))) / 2.0;
        [first, total].map(|part| if variance > 0.0 { part / variance } else { f64::NAN })
    };
    (0..factors).map(of_factor).collect()
}

/// By the bootstrap.
fn with_intervals(draws: &[&[f64]], factors: usize, seed: u64) -> Vec<[Share; 2]> {
    let mut chance = stream(seed, "bootstrap");
    let mut resample = || {
        let picked = draws
            .iter()
            .map(|_| draws[(chance.uniform(0.0, draws.len() as f64) as usize).min(draws.len() - 1)]);
        estimate(&picked.collect::<Vec<_>>(), factors)
    };
    let resampled: Vec<Vec<[f64; 2]>> = (0..RESAMPLES).map(|_| resample()).collect();
    let share = |factor: usize, order: usize, value: f64| {
        let values = resampled.iter().map(|all| all[factor][order]).filter(|value| value.is_finite());
        let reach = Z_95 * variance(values).sqrt();
        Share { value, low: value - reach, high: value + reach }
    };
    let estimates = estimate(draws, factors).into_iter().enumerate();
    estimates.map(|(factor, [first, total])| [share(factor, 0, first), share(factor, 1, total)]).collect()
}

impl Indices {
    /// To start before the runs, so that a bad path costs no wait.
    pub fn table(path: &Path, labels: &Labels) -> Result<TableWriter, WriteError> {
        let mut columns = vec![("measure", ColumnType::Text), ("param", ColumnType::Text)];
        let numbers = ["first", "total", "first_low", "first_high", "total_low", "total_high"];
        columns.extend(numbers.map(|name| (name, ColumnType::Number)));
        TableWriter::create(path, &columns, labels)
    }

    pub fn write(&self, mut writer: TableWriter) -> Result<(), WriteError> {
        for Index { measure, param, first, total } in &self.all {
            let mut cells = vec![Cell::Text(measure), Cell::Text(param)];
            cells.extend(
                [first.value, total.value, first.low, first.high, total.low, total.high]
                    .map(crate::number_cell),
            );
            writer.row(&cells)?;
        }
        writer.finish()
    }
}
