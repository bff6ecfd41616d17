//! Runs many variants of one model, with as many at a time as threads and memory allow.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use reflexa_links::{Link, Links, Talk};
use reflexa_runtime::replay::Log;
use reflexa_runtime::{Batch, Error, Model, Setup, Simulation, Variant};

/// The members of several runs go side by side, up to about so many.
const LANES: usize = 512;

/// What another thread can see of a study or other long work, and tell it.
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

/// What every run of a study has.
#[derive(Clone)]
pub struct Conditions {
    pub setup: Setup,
    /// What it hears.
    pub talk: Option<Talk>,
    pub is_strict: bool,
    pub threads: usize,
}

/// Follows a pack: some runs side by side, in which the members of each follow those of the one before.
pub trait Observer {
    type Result: Send;

    /// The batch has a row for each step.
    fn add(&mut self, batch: &Batch) -> Result<(), Error>;

    /// Gives a result for each run.
    fn finish(self) -> Result<Vec<Self::Result>, Error>;
}

pub struct Runner<'a> {
    conditions: &'a Conditions,
    pub model: &'a Model,
    progress: &'a Progress,
    runs_in_a_pack: u64,
    /// The packs at a time, each with a thread of its own.
    packs: usize,
}

impl<'a> Runner<'a> {
    /// `variant` gives runs like those to come, to see how much memory they take. No pack will have more than
    /// `most` runs.
    pub fn new(
        conditions: &'a Conditions,
        model: &'a Model,
        progress: &'a Progress,
        most: u64,
        variant: impl Fn(u64) -> Variant,
    ) -> Self {
        let room = if model.can_stop() { 1 } else { (LANES / model.members().len()).max(1) };
        let mut runs_in_a_pack = most.clamp(1, room as u64);
        let bytes_for_each = model.memory_limit() / conditions.threads as u64;
        let fits = |runs| {
            pack(model, 0..runs, &variant).is_ok_and(|pack| pack.state_bytes() as u64 <= bytes_for_each)
        };
        while runs_in_a_pack > 0 && !fits(runs_in_a_pack) {
            runs_in_a_pack /= 2;
        }
        let packs = if runs_in_a_pack > 0 { conditions.threads } else { 1 };
        Self { conditions, model, progress, runs_in_a_pack: runs_in_a_pack.max(1), packs }
    }

    /// Hands the results to `take` in the order of the runs, a pack at a time. False if it was stopped.
    pub fn run<O: Observer, E: From<Error>>(
        &self,
        mut runs: Range<u64>,
        variant: impl Fn(u64) -> Variant + Sync,
        observe: impl Fn(&mut Simulation, Range<u64>) -> Result<O, Error> + Sync,
        mut take: impl FnMut(Vec<O::Result>) -> Result<(), E>,
    ) -> Result<bool, E> {
        while !runs.is_empty() {
            let packs = self.first_packs(&runs);
            let run_pack = |runs: &Range<u64>| {
                let mut simulation = pack(self.model, runs.clone(), &variant)?;
                simulation.set_threads(self.conditions.threads / packs.len());
                let observer = observe(&mut simulation, runs.clone())?;
                self.follow(simulation, observer, runs.end - runs.start)
            };
            let results: Vec<_> = std::thread::scope(|scope| {
                let running: Vec<_> = packs.iter().map(|runs| scope.spawn(|| run_pack(runs))).collect();
                let joined = running.into_iter().map(|thread| thread.join());
                joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
            });
            if self.progress.should_stop.load(Relaxed) {
                return Ok(false);
            }
            for (pack, result) in packs.into_iter().zip(results) {
                take(result?)?;
                runs.start = pack.end;
            }
        }
        Ok(true)
    }

    fn first_packs(&self, runs: &Range<u64>) -> Vec<Range<u64>> {
        let size = self.runs_in_a_pack.min((runs.end - runs.start).div_ceil(self.packs as u64));
        let starts = runs.clone().step_by(size as usize).take(self.packs);
        starts.map(|start| start..runs.end.min(start + size)).collect()
    }

    fn follow<O: Observer>(
        &self,
        mut simulation: Simulation,
        mut observer: O,
        runs: u64,
    ) -> Result<Vec<O::Result>, Error> {
        let Conditions { setup, talk, is_strict, .. } = self.conditions;
        simulation.set_strict(*is_strict);
        let mut batch = Batch::of_rows(simulation.model(), 0.0);
        let mut links = Links::default();
        let mut unread_log = Log::fleeting(setup.clone());
        if let Some(talk) = talk {
            links.add(Link::of_talk(talk, simulation.model())?, &mut unread_log, 0);
        }
        while !simulation.is_finished() && !self.progress.should_stop.load(Relaxed) {
            links.advance(&mut simulation, &mut unread_log, u64::MAX, &mut batch)?;
            if *is_strict && let Some(non_finite) = batch.first_non_finite() {
                return Err(Error::new(non_finite));
            }
            observer.add(&batch)?;
            self.progress.done.fetch_add(runs * batch.times().len() as u64, Relaxed);
        }
        observer.finish()
    }
}

fn pack(model: &Model, runs: Range<u64>, variant: impl Fn(u64) -> Variant) -> Result<Simulation, Error> {
    Simulation::new(&model.side_by_side(&Vec::from_iter(runs.map(variant)))?)
}

/// Whether a model can be studied under these conditions.
pub fn check_model(conditions: &Conditions, model: &Model) -> Result<(), Error> {
    if model.total_steps() == u64::MAX {
        return Err(Error::new("a study's runs need an end").with_help("give --duration".to_owned()));
    }
    conditions.talk.iter().try_for_each(|talk| Link::of_talk(talk, model).map(drop))
}
