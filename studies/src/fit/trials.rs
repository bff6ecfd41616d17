//! Runs candidates, each with the same seeds.

use std::ops::Range;

use reflexa_runtime::{Error, Model, Variant};

use super::comparison::{Comparison, Repeats};
use super::recorder::Recorder;
use super::scale;
use super::search::Point;
use crate::free::{self, Free};
use crate::numbers::{dot, seed_of};
use crate::runner::{Conditions, Progress, Runner};

/// The samples that one pack may keep.
const MOST_SAMPLES: usize = 16_000_000;

/// Why a fit does not go on.
pub enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The seeds of a candidate's runs.
#[derive(Clone, Copy)]
pub enum Seeds {
    /// One run, with the model's own.
    Own,
    /// So many from a series.
    Series(&'static str, u64),
}

impl Seeds {
    pub fn count(self) -> u64 {
        if let Self::Series(_, count) = self { count } else { 1 }
    }
}

pub struct Trials<'a> {
    runner: Runner<'a>,
    pub free: &'a [Free],
    pub comparison: Comparison,
}

fn variant(free: &[Free], point: &Point, run: u64) -> Variant {
    let values: Vec<f64> = free.iter().zip(point).map(|(free, &share)| scale::value(free, share)).collect();
    free::variant(format!("run {}", run + 1), free, values)
}

impl<'a> Trials<'a> {
    pub fn new(
        conditions: &'a Conditions,
        model: &'a Model,
        progress: &'a Progress,
        free: &'a [Free],
        comparison: Comparison,
    ) -> Self {
        let most = (MOST_SAMPLES / comparison.entries.len().max(1)) as u64;
        // The greatest values need the most memory, if they set the lengths of delays.
        let like = |run: u64| variant(free, &vec![1.0 - (run % 2) as f64 / 2.0; free.len()], run);
        Self { runner: Runner::new(conditions, model, progress, most, like), free, comparison }
    }

    pub fn model(&self) -> &Model {
        self.runner.model
    }

    /// Shows `visit` the runs of each point in turn.
    pub fn run(
        &self,
        points: &[Point],
        seeds: Seeds,
        mut visit: impl FnMut(usize, &Repeats),
    ) -> Result<(), Halt> {
        let count = seeds.count();
        let variant = |run: u64| {
            let variant = variant(self.free, &points[(run / count) as usize], run);
            match seeds {
                Seeds::Own => variant,
                Seeds::Series(series, _) => variant.seed(seed_of(self.model().seed(), series, run % count)),
            }
        };
        let observe = |simulation: &mut _, runs: Range<u64>| {
            Recorder::start(&self.comparison, simulation, &Vec::from_iter(runs.map(|run| run % count)))
        };
        let mut repeats = Vec::new();
        let mut point = 0;
        let is_whole = self.runner.run(0..points.len() as u64 * count, variant, observe, |pack| {
            for run in pack {
                repeats.push(run);
                if repeats.len() as u64 == count {
                    visit(point, &std::mem::take(&mut repeats));
                    point += 1;
                }
            }
            Ok::<_, Halt>(())
        })?;
        if is_whole { Ok(()) } else { Err(Halt::Stopped) }
    }

    pub fn repeats(&self, point: &Point, seeds: Seeds) -> Result<Vec<Vec<f64>>, Halt> {
        let mut all = Vec::new();
        self.run(std::slice::from_ref(point), seeds, |_, repeats| all = repeats.to_vec())?;
        Ok(all)
    }

    pub fn residuals(&self, repeats: &Repeats, weights: &[f64]) -> Vec<f64> {
        self.comparison.residuals(&self.comparison.expected(repeats), weights)
    }

    /// The sum of squared residuals of each point. It is infinite where a run gives no numbers.
    pub fn costs(&self, points: &[Point], seeds: Seeds, weights: &[f64]) -> Result<Vec<f64>, Halt> {
        let mut costs = Vec::new();
        self.run(points, seeds, |_, repeats| {
            let residuals = self.residuals(repeats, weights);
            costs.push(dot(&residuals, &residuals).min(f64::INFINITY));
        })?;
        Ok(costs)
    }
}
