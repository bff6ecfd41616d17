//! A study as one job: many runs, and a row of measures for each run and member.
//! It is for the project's own command, and may change in any release.

#![allow(missing_docs)]

mod design;
mod measure;
mod pack;

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use design::{Design, Source};
pub use design::{Factor, Study, levels};
use measure::{Measures, Tally};
use pack::Conditions;
use serde_json::json;

use crate::compile::roles::is_absent;
use crate::export::Labels;
use crate::export::table::{Cell, ColumnType, TableWriter};
use crate::{Batch, Error, Model, Simulation};
use reflexa_source::atomic_file::WriteError;
use reflexa_source::problem::{Problem, Problems};

/// Independent members of several runs go side by side, up to about so many.
const LANES: usize = 512;
/// Of a sweep's runs, so many at most are kept for its plot.
const MOST_PLOTTED: u64 = 20_000;

/// What another thread can see of a sweep, and tell it.
#[derive(Default)]
pub struct Progress {
    /// Runs times steps.
    pub done: AtomicU64,
    pub should_stop: AtomicBool,
}

/// One run: the level of each factor, and each measure's mean over the members.
pub struct Point {
    pub levels: Vec<usize>,
    pub means: Vec<f64>,
}

pub struct Outcome {
    /// The first runs, for a plot.
    pub points: Vec<Point>,
    /// How many runs are whole.
    pub done: u64,
    /// Where a NaN or an infinity was first met.
    pub non_finite: Option<String>,
}

pub struct Sweep {
    is_strict: bool,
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
        let (mut measures, mut warnings) = (Measures::parse(&study.measures)?, Vec::<Problem>::new());
        for run in (0..design.count).step_by(design.runs_of_a_model as usize) {
            let model = if run == 0 { model.clone() } else { design.setup(run).load()? };
            design.check(&model)?;
            measures.find(&model);
            for warning in model.warnings() {
                warnings.extend(
                    warnings
                        .iter()
                        .all(|known| known.message() != warning.message())
                        .then(|| warning.clone()),
                );
            }
        }
        measures.check(&model)?;
        let mut problems = Problems::default();
        design.warn_of_hidden_values(&model, &mut problems);
        warnings.extend(problems.finish()?);
        if model.total_steps() == u64::MAX {
            return Err(Error::new("a sweep's runs need an end").with_help("give --duration".to_owned()));
        }
        let (index, shards) = study.shard;
        let edge = |shard: u64| (u128::from(design.count) * u128::from(shard) / u128::from(shards)) as u64;
        Ok(Self {
            runs: edge(index - 1)..edge(index),
            is_strict: study.is_strict,
            design,
            measures,
            model,
            warnings,
        })
    }

    pub fn factors(&self) -> &[Factor] {
        &self.design.factors
    }

    pub fn measures(&self) -> impl Iterator<Item = &str> {
        self.measures.names()
    }

    /// Adds the factors, and the seeds and members of the first run. Other runs differ from that by their levels.
    pub fn about(&self, labels: Labels) -> Result<Labels, Error> {
        let run = self.runs.start.min(self.design.count - 1);
        let (Conditions { casting, seed }, mut setup) = (self.design.conditions(run), self.design.setup(run));
        (setup.casting.sets, setup.casting.params, setup.seed) = (casting.sets, casting.params, seed);
        let factors = self.factors().iter().map(|factor| (factor.name.clone(), json!(factor.levels)));
        Ok(labels.about(&Simulation::new(&setup.load()?)?).of_sweep(run + 1, factors.collect()))
    }

    fn pack(&self, model: &Model, runs: Range<u64>) -> Result<Model, Error> {
        pack::pack(model, runs.map(|run| (run + 1, self.design.conditions(run))))
    }

    /// How many runs go side by side, and how many such packs at once, within the limit on memory.
    fn breadth(&self, model: &Model, threads: usize) -> (u64, usize) {
        let fits = |&runs: &u64| {
            let packed = self.pack(model, 0..runs).map(|mut packed| {
                packed.memory_limit /= threads as u64;
                packed
            });
            packed.and_then(|packed| Simulation::new(&packed)).is_ok()
        };
        let most = if model.program.channels.is_empty() { (LANES / model.members().len()).max(1) } else { 1 };
        let most = self.design.runs_of_a_model.min(most as u64);
        let mut halves = std::iter::successors(Some(most), |runs| (*runs > 1).then_some(runs / 2));
        halves.find(fits).map_or((1, 1), |runs| (runs, threads))
    }

    /// Writes the rows in order.
    pub fn run<E: From<Error> + From<WriteError>>(
        &self,
        path: &Path,
        labels: &Labels,
        threads: usize,
        progress: &Progress,
    ) -> Result<Outcome, E> {
        let factors = self.factors().iter().map(|factor| (factor.name.as_str(), factor.kind));
        let keys =
            [("run", ColumnType::Whole)].into_iter().chain(factors).chain([("member", ColumnType::Text)]);
        let mut writer = TableWriter::create(
            path,
            keys.chain(self.measures().map(|name| (name, ColumnType::Number))),
            labels,
        )?;
        let (mut next, mut points, mut non_finite) = (self.runs.start, Vec::new(), None);
        let mut loaded = (0, self.model.clone(), self.breadth(&self.model, threads));
        while next < self.runs.end {
            let first = next - next % self.design.runs_of_a_model;
            if loaded.0 != first {
                let model = self.design.setup(first).load()?;
                loaded = (first, model.clone(), self.breadth(&model, threads));
            }
            let (model, (abreast, at_once)) = (&loaded.1, loaded.2);
            let end = self.runs.end.min(first + self.design.runs_of_a_model);
            let size = abreast.min((end - next).div_ceil(at_once as u64));
            let packs: Vec<_> = (next..end)
                .step_by(size as usize)
                .take(at_once)
                .map(|start| start..end.min(start + size))
                .collect();
            let work = |runs: &Range<u64>| self.tally(model, runs.clone(), threads / packs.len(), progress);
            let tallies: Vec<_> = std::thread::scope(|scope| {
                let running: Vec<_> = packs.iter().map(|runs| scope.spawn(|| work(runs))).collect();
                running
                    .into_iter()
                    .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            });
            if progress.should_stop.load(Relaxed) {
                break;
            }
            for (runs, tally) in packs.into_iter().zip(tallies) {
                let tally = tally?;
                non_finite = non_finite.or(tally.non_finite.clone());
                for (rank, run) in runs.clone().enumerate() {
                    let point = self.write(&mut writer, model, run, |member| {
                        tally.results(rank * model.members().len() + member)
                    })?;
                    points.extend((run - self.runs.start < MOST_PLOTTED).then_some(point));
                }
                next = runs.end;
            }
        }
        writer.finish()?;
        Ok(Outcome { points, done: next - self.runs.start, non_finite })
    }

    fn tally(
        &self,
        model: &Model,
        runs: Range<u64>,
        threads: usize,
        progress: &Progress,
    ) -> Result<Tally, Error> {
        let packed = self.pack(model, runs.clone())?;
        let (mut simulation, mut batch) = (Simulation::new(&packed)?, Batch::of_rows(&packed, 0.0));
        simulation.set_threads(threads);
        simulation.set_strict(self.is_strict);
        let mut tally = self.measures.watch(&mut simulation)?;
        while !simulation.is_finished() && !progress.should_stop.load(Relaxed) {
            simulation.advance(u64::MAX, &mut batch)?;
            tally.add(&batch);
            if let Some(non_finite) = tally.non_finite.as_ref().filter(|_| self.is_strict) {
                return Err(Error::new(non_finite));
            }
            progress.done.fetch_add((runs.end - runs.start) * batch.times().len() as u64, Relaxed);
        }
        Ok(tally)
    }

    fn write(
        &self,
        writer: &mut TableWriter,
        model: &Model,
        run: u64,
        results: impl Fn(usize) -> Vec<f64>,
    ) -> Result<Point, WriteError> {
        let (levels, mut totals) = (self.design.levels(run), vec![(0.0, 0.0); self.measures().count()]);
        for (member, name) in model.members().enumerate() {
            let results = results(member);
            let factors = self
                .factors()
                .iter()
                .zip(&levels)
                .map(|(factor, &level)| Cell::parsed(&factor.levels[level], factor.kind));
            let keys = [Cell::Whole(run as i64 + 1)].into_iter().chain(factors).chain([Cell::Text(name)]);
            writer.row(keys.chain(
                results.iter().map(|&value| if is_absent(value) { Cell::Empty } else { Cell::Number(value) }),
            ))?;
            for ((sum, count), value) in totals.iter_mut().zip(results).filter(|(_, value)| value.is_finite())
            {
                (*sum, *count) = (*sum + value, *count + 1.0);
            }
        }
        Ok(Point { levels, means: totals.into_iter().map(|(sum, count)| sum / count).collect() })
    }
}

impl Factor {
    pub fn is_seed(&self) -> bool {
        self.source == Source::Seed
    }

    pub fn is_drawn(&self) -> bool {
        self.source == Source::Drawn
    }
}
