//! Runs a sweep, and writes a row of measures for each run and member.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use reflexa_runtime::export::{Cell, ColumnType, Labels, TableWriter, WriteError};
use reflexa_runtime::{Batch, Error, Model, Problem, Simulation};
use reflexa_source::problem::Problems;

use crate::design::{Design, Factor, Study};
use crate::measure::Measures;
use crate::tally::Tally;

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

#[derive(Default)]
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

/// How many runs of one model go at a time.
#[derive(Clone, Copy)]
struct Breadth {
    /// The runs that go side by side in one simulation.
    runs_in_a_pack: u64,
    /// The simulations, each with a thread of its own.
    packs: usize,
}

impl Breadth {
    /// The packs for the first of these runs.
    fn first_packs(self, runs: Range<u64>) -> Vec<Range<u64>> {
        let even_share = (runs.end - runs.start).div_ceil(self.packs as u64);
        let size = self.runs_in_a_pack.min(even_share);
        let starts = runs.clone().step_by(size as usize).take(self.packs);
        starts.map(|start| start..runs.end.min(start + size)).collect()
    }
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
            measures.find(&model);
            for warning in model.warnings() {
                if warnings.iter().all(|known| known.message() != warning.message()) {
                    warnings.push(warning.clone());
                }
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
        let runs = edge(index - 1)..edge(index);
        Ok(Self { is_strict: study.is_strict, design, measures, runs, model, warnings })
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

    /// Writes the rows in order.
    pub fn run<E: From<Error> + From<WriteError>>(
        &self,
        path: &Path,
        labels: &Labels,
        threads: usize,
        progress: &Progress,
    ) -> Result<Outcome, E> {
        let mut writer = TableWriter::create(path, &self.columns(), labels)?;
        let mut outcome = Outcome::default();
        let mut next = self.runs.start;
        'models: while next < self.runs.end {
            let first = next - next % self.design.runs_of_a_model;
            let end = self.runs.end.min(first + self.design.runs_of_a_model);
            let model = if first == 0 { self.model.clone() } else { self.design.setup(first).load()? };
            let breadth = self.breadth(&model, threads);
            while next < end {
                let packs = breadth.first_packs(next..end);
                let tallies = self.run_packs(&model, &packs, threads, progress);
                if progress.should_stop.load(Relaxed) {
                    break 'models;
                }
                for (runs, tally) in packs.into_iter().zip(tallies) {
                    next = runs.end;
                    self.write_pack(&mut writer, &model, runs, tally?, &mut outcome)?;
                }
            }
        }
        writer.finish()?;
        Ok(outcome)
    }

    fn columns(&self) -> Vec<(&str, ColumnType)> {
        let mut columns = vec![("run", ColumnType::Whole)];
        columns.extend(self.factors().iter().map(|factor| (factor.name.as_str(), factor.kind)));
        columns.push(("member", ColumnType::Text));
        columns.extend(self.measures().map(|name| (name, ColumnType::Number)));
        columns
    }

    fn pack(&self, model: &Model, runs: Range<u64>) -> Result<Simulation, Error> {
        let variants: Vec<_> = runs.map(|run| self.design.variant(run)).collect();
        Simulation::new(&model.side_by_side(&variants)?)
    }

    /// As much as the limit on memory allows.
    fn breadth(&self, model: &Model, threads: usize) -> Breadth {
        let most = if model.members_interact() { 1 } else { (LANES / model.members().len()).max(1) };
        let mut runs_in_a_pack = self.design.runs_of_a_model.min(most as u64);
        let bytes_for_each = model.memory_limit() / threads as u64;
        while runs_in_a_pack > 0 {
            if self
                .pack(model, 0..runs_in_a_pack)
                .is_ok_and(|pack| pack.state_bytes() as u64 <= bytes_for_each)
            {
                return Breadth { runs_in_a_pack, packs: threads };
            }
            runs_in_a_pack /= 2;
        }
        Breadth { runs_in_a_pack: 1, packs: 1 }
    }

    fn run_packs(
        &self,
        model: &Model,
        packs: &[Range<u64>],
        threads: usize,
        progress: &Progress,
    ) -> Vec<Result<Tally, Error>> {
        let threads_for_each = threads / packs.len();
        std::thread::scope(|scope| {
            let mut running = Vec::new();
            for runs in packs {
                running.push(scope.spawn(|| self.run_pack(model, runs.clone(), threads_for_each, progress)));
            }
            let joined = running.into_iter().map(|thread| thread.join());
            joined.map(|tally| tally.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        })
    }

    fn run_pack(
        &self,
        model: &Model,
        runs: Range<u64>,
        threads: usize,
        progress: &Progress,
    ) -> Result<Tally, Error> {
        let mut simulation = self.pack(model, runs.clone())?;
        simulation.set_threads(threads);
        simulation.set_strict(self.is_strict);
        let mut tally = Tally::start(&self.measures, &mut simulation)?;
        let mut batch = Batch::of_rows(simulation.model(), 0.0);
        while !simulation.is_finished() && !progress.should_stop.load(Relaxed) {
            simulation.advance(u64::MAX, &mut batch)?;
            tally.add(&batch);
            if self.is_strict
                && let Some(non_finite) = &tally.non_finite
            {
                return Err(Error::new(non_finite));
            }
            progress.done.fetch_add((runs.end - runs.start) * batch.times().len() as u64, Relaxed);
        }
        Ok(tally)
    }

    fn write_pack(
        &self,
        writer: &mut TableWriter,
        model: &Model,
        runs: Range<u64>,
        tally: Tally,
        outcome: &mut Outcome,
    ) -> Result<(), WriteError> {
        for (index, run) in runs.enumerate() {
            let first_lane = index * model.members().len();
            let point = self.write_run(writer, model, run, |member| tally.results(first_lane + member))?;
            if outcome.done < MOST_PLOTTED {
                outcome.points.push(point);
            }
            outcome.done += 1;
        }
        if outcome.non_finite.is_none() {
            outcome.non_finite = tally.non_finite;
        }
        Ok(())
    }

    fn write_run(
        &self,
        writer: &mut TableWriter,
        model: &Model,
        run: u64,
        results_of: impl Fn(usize) -> Vec<Option<f64>>,
    ) -> Result<Point, WriteError> {
        let levels = self.design.levels(run);
        let mut cells = vec![Cell::Whole(run as i64 + 1)];
        for (factor, &level) in self.factors().iter().zip(&levels) {
            cells.push(Cell::parsed(&factor.levels[level], factor.kind));
        }
        let shared_cells = cells.len();
        let mut means = vec![Mean::default(); self.measures.found.len()];
        for (member, name) in model.members().enumerate() {
            cells.truncate(shared_cells);
            cells.push(Cell::Text(name));
            for (result, mean) in results_of(member).into_iter().zip(&mut means) {
                cells.push(result.map_or(Cell::Empty, Cell::Number));
                mean.add(result);
            }
            writer.row(&cells)?;
        }
        Ok(Point { levels, means: means.iter().map(|mean| mean.sum / mean.count).collect() })
    }
}

/// Of the finite results.
#[derive(Clone, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, result: Option<f64>) {
        if let Some(value) = result
            && value.is_finite()
        {
            self.sum += value;
            self.count += 1.0;
        }
    }
}
