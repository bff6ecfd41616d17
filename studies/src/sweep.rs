//! A sweep: a row of measures for each run of a design and each member.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use reflexa_links::Talk;
use reflexa_runtime::export::{Labels, WriteError};
use reflexa_runtime::{Error, Model, Problem, Simulation, Variant};
use reflexa_source::problem::Problems;
use xxhash_rust::xxh3::Xxh3;

use crate::design::{Design, Factor, Study};
use crate::measure::{Measured, Measures, Tally};
use crate::rows::{Outcome, Output, Rows};
use crate::runner::{Conditions, Progress, Runner, check_model};

pub struct Sweep {
    conditions: Conditions,
    design: Design,
    measures: Measures,
    pub runs: Range<u64>,
    /// Of the first cast and inputs.
    pub model: Model,
    pub warnings: Vec<Problem>,
}

impl Sweep {
    /// Checks every level, so that a mistake does not wait for its turn.
    pub fn new(study: &Study) -> Result<Self, Error> {
        let model = study.first().load()?;
        let design = Design::new(study, &model)?;
        let mut measures = Measures::parse(&study.measures)?;
        let mut warnings: Vec<Problem> = Vec::new();
        for run in (0..design.count).step_by(design.runs_of_a_model as usize) {
            let model = if run == 0 { model.clone() } else { design.setup(run).load()? };
            design.check(&model)?;
            check_model(&study.conditions, &model)?;
            measures.find(&model);
            for warning in model.warnings() {
                if warnings.iter().all(|known| known.message() != warning.message()) {
                    warnings.push(warning.clone());
                }
            }
        }
        measures.check()?;
        let mut problems = Problems::default();
        design.warn_of_hidden_values(&model, &mut problems);
        design.warn_of_idle_factors(&model, study.conditions.talk.is_some(), &mut problems);
        warnings.extend(problems.finish()?);
        let (index, shards) = study.shard;
        let edge = |shard: u64| (u128::from(design.count) * u128::from(shard) / u128::from(shards)) as u64;
        let runs = edge(index - 1)..edge(index);
        Ok(Self { conditions: study.conditions.clone(), design, measures, runs, model, warnings })
    }

    pub fn factors(&self) -> &[Factor] {
        &self.design.factors
    }

    pub fn measures(&self) -> impl Iterator<Item = &str> {
        self.measures.found.keys().map(String::as_str)
    }

    /// Adds the factors, and the seeds and members of the first run. Other runs differ from that by their
    /// levels.
    pub fn about(&self, labels: Labels) -> Result<Labels, Error> {
        let run = self.runs.start.min(self.design.count - 1);
        let model = self.design.variant(run).applied_to(self.design.setup(run)).load()?;
        let factors = self.factors().iter().map(|factor| (factor.name.as_str(), &factor.levels[..]));
        Ok(labels.about_study(&Simulation::new(&model)?, run + 1, factors))
    }

    /// What a run has other than its files.
    pub fn variant(&self, run: u64) -> Variant {
        self.design.variant(run)
    }

    /// The level of each factor in a run.
    pub(crate) fn levels(&self, run: u64) -> Vec<usize> {
        self.design.levels(run)
    }

    /// The model of the runs from this one on, until the cast or the inputs change.
    fn model_from(&self, first: u64) -> Result<Model, Error> {
        if first == 0 { Ok(self.model.clone()) } else { self.design.setup(first).load() }
    }

    /// A hash of all that decides the rows.
    pub(crate) fn fingerprint(&self) -> Result<u64, Error> {
        let factors: Vec<_> = self.factors().iter().map(|factor| (&factor.name, &factor.levels)).collect();
        let measures: Vec<&str> = self.measures().collect();
        let steps = self.model.total_steps();
        let version = env!("CARGO_PKG_VERSION");
        let mut hasher = Xxh3::new();
        hasher.update(format!("{version} {factors:?} {measures:?} {steps} {:?}", self.runs).as_bytes());
        for frame in self.conditions.talk.iter().flat_map(Talk::frames) {
            hasher.update(format!("{frame:?}").as_bytes());
        }
        for first in (0..self.design.count).step_by(self.design.runs_of_a_model as usize) {
            // A snapshot tells its model from every other.
            hasher.update(&Simulation::new(&self.model_from(first)?)?.snapshot().to_bytes());
        }
        Ok(hasher.digest())
    }

    /// Writes a row of measures for each run and member, in order.
    pub fn run<E: From<Error> + From<WriteError>>(
        &self,
        output: &Output,
        progress: &Progress,
    ) -> Result<Outcome, E> {
        let mut rows = Rows::create::<E>(self, output)?;
        let mut next = self.runs.start;
        while next < self.runs.end {
            let first = next - next % self.design.runs_of_a_model;
            let end = self.runs.end.min(first + self.design.runs_of_a_model);
            let model = self.model_from(first)?;
            while next < end && rows.resume_next(&model)? {
                next += 1;
                progress.done.fetch_add(model.total_steps(), Relaxed);
            }
            let variant = |run| self.design.variant(run);
            let runner =
                Runner::new(&self.conditions, &model, progress, self.design.runs_of_a_model, variant);
            let observe = |simulation: &mut _, runs: Range<u64>| {
                Tally::start(&self.measures, &[], simulation, runs.count())
            };
            if !runner.run(next..end, variant, observe, |pack: Vec<Measured>| rows.add::<E>(&model, pack))? {
                break;
            }
            next = end;
        }
        Ok(rows.finish()?)
    }
}
