//! A study as one job: many runs, and a row of measures for each run and member.
//! It is for the project's own command, and may change in any release.

#![allow(missing_docs)]

mod design;
mod lanes;
mod measure;

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use design::{Design, Source};
pub use design::{Factor, Study, levels};
use measure::{Measures, Tally};

use crate::compile::roles::is_absent;
use crate::export::Labels;
use crate::export::table::{Cell, Kind, TableWriter};
use crate::problem::Problem;
use crate::{Batch, Error, Model, Simulation};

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

pub struct Sweep {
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
        if model.total_steps() == u64::MAX {
            return Err(Error::new("a sweep's runs need an end").with_help("give --duration".to_owned()));
        }
        let (index, shards) = study.shard;
        let edge = |shard: u64| (u128::from(design.count) * u128::from(shard) / u128::from(shards)) as u64;
        Ok(Self { runs: edge(index - 1)..edge(index), design, measures, model, warnings })
    }

    pub fn factors(&self) -> &[Factor] {
        &self.design.factors
    }

    pub fn measures(&self) -> impl Iterator<Item = &str> {
        self.measures.names()
    }

    /// Writes the rows in order. Gives the first runs for a plot, and how many runs are whole.
    pub fn run(
        &self,
        path: &Path,
        labels: &Labels,
        threads: usize,
        progress: &Progress,
    ) -> Result<(Vec<Point>, u64), Error> {
        let factors = self.factors().iter().map(|factor| (factor.name.as_str(), factor.kind));
        let keys = [("run", Kind::Whole)].into_iter().chain(factors).chain([("member", Kind::Text)]);
        let mut writer =
            TableWriter::create(path, keys.chain(self.measures().map(|name| (name, Kind::Number))), labels)?;
        let (mut next, mut points, mut loaded) = (self.runs.start, Vec::new(), (0, self.model.clone()));
        while next < self.runs.end {
            let first = next - next % self.design.runs_of_a_model;
            if loaded.0 != first {
                loaded = (first, self.design.setup(first).load()?);
            }
            let (model, end) = (&loaded.1, self.runs.end.min(first + self.design.runs_of_a_model));
            let abreast =
                if model.program.channels.is_empty() { (LANES / model.members().len()).max(1) } else { 1 };
            let size = (abreast as u64).min((end - next).div_ceil(threads as u64));
            let packs: Vec<_> = (next..end)
                .step_by(size as usize)
                .take(threads)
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
        Ok((points, next - self.runs.start))
    }

    fn tally(
        &self,
        model: &Model,
        runs: Range<u64>,
        threads: usize,
        progress: &Progress,
    ) -> Result<Tally, Error> {
        let packed = lanes::pack(model, runs.clone().map(|run| self.design.conditions(run)))?;
        let (mut simulation, mut batch) = (Simulation::new(&packed)?, Batch::of_rows(&packed, 0.0));
        simulation.set_threads(threads);
        let mut tally = self.measures.watch(&mut simulation)?;
        while !simulation.is_finished() && !progress.should_stop.load(Relaxed) {
            simulation.advance(u64::MAX, &mut batch)?;
            tally.add(&batch);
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
    ) -> Result<Point, Error> {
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
