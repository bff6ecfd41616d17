//! Runs a sweep, with as many runs at a time as threads and memory allow.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use reflexa_links::{Link, Links, Talk};
use reflexa_runtime::export::{Labels, WriteError};
use reflexa_runtime::replay::Log;
use reflexa_runtime::{Batch, Error, Model, Problem, Simulation, Variant};
use reflexa_source::problem::Problems;
use xxhash_rust::xxh3::Xxh3;

use crate::design::{Design, Factor, Study};
use crate::journal::Results;
use crate::measure::Measures;
use crate::rows::{Outcome, Output, Rows};
use crate::tally::Tally;

/// Independent members of several runs go side by side, up to about so many.
const LANES: usize = 512;

/// What another thread can see of a sweep or other long work, and tell it.
#[derive(Default)]
pub struct Progress {
    /// Runs times steps.
    pub done: AtomicU64,
    pub should_stop: AtomicBool,
}

impl Progress {
    /// Notes how much is done. False once nobody waits for the result.
    pub fn goes_on(&self, done: u64) -> bool {
        self.done.store(done, Relaxed);
        !self.should_stop.load(Relaxed)
    }
}

pub struct Sweep {
    is_strict: bool,
    design: Design,
    measures: Measures,
    talk: Option<Talk>,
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
            if let Some(talk) = &study.talk {
                Link::of_talk(talk, &model)?;
            }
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
        Ok(Self {
            is_strict: study.is_strict,
            design,
            measures,
            talk: study.talk.clone(),
            runs,
            model,
            warnings,
        })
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
        for frame in self.talk.iter().flat_map(Talk::frames) {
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
        threads: usize,
        progress: &Progress,
    ) -> Result<Outcome, E> {
        let mut rows = Rows::create::<E>(self, output)?;
        let mut next = self.runs.start;
        'models: while next < self.runs.end {
            let first = next - next % self.design.runs_of_a_model;
            let end = self.runs.end.min(first + self.design.runs_of_a_model);
            let model = self.model_from(first)?;
            while next < end && rows.resume_next(&model)? {
                next += 1;
                progress.done.fetch_add(model.total_steps(), Relaxed);
            }
            let breadth = self.breadth(&model, threads);
            while next < end {
                let packs = breadth.first_packs(next..end);
                let tallies = self.run_packs(&model, &packs, threads, progress);
                if progress.should_stop.load(Relaxed) {
                    break 'models;
                }
                for (runs, tally) in packs.into_iter().zip(tallies) {
                    let tally = tally?;
                    next = runs.end;
                    rows.add::<E>(&model, &results_by_run(&tally, runs.count(), model.members().len()))?;
                    rows.outcome.non_finite = rows.outcome.non_finite.or(tally.non_finite);
                }
            }
        }
        Ok(rows.finish()?)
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
        let mut links = Links::default();
        let mut unread_log = Log::fleeting(self.design.setup(runs.start));
        if let Some(talk) = &self.talk {
            links.add(Link::of_talk(talk, simulation.model())?, &mut unread_log, 0);
        }
        while !simulation.is_finished() && !progress.should_stop.load(Relaxed) {
            links.advance(&mut simulation, &mut unread_log, u64::MAX, &mut batch)?;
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
}

/// In a pack, the members of each run follow those of the run before.
fn results_by_run(tally: &Tally, runs: usize, members: usize) -> Vec<Results> {
    let of_run =
        |run: usize| (run * members..(run + 1) * members).flat_map(|lane| tally.results(lane)).collect();
    (0..runs).map(of_run).collect()
}
