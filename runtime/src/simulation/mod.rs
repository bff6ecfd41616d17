//! A model in motion.

mod action;
mod batch;
mod change;
pub(crate) mod columns;
#[cfg(test)]
mod differential;
#[allow(missing_docs)]
pub(crate) mod inspect;
mod retune;
mod strict;
pub(crate) mod take_over;

use std::sync::Arc;

pub use action::Action;
pub use batch::Batch;
pub use change::Change;
use columns::Columns;
use indexmap::IndexMap;
use reflexa_blocks::Value;

use crate::cast::assignment::MemberKeys;
use crate::cast::tuning::Tuning;
use crate::compile::roles::is_absent;
use crate::exec::capture::CaptureMode;
use crate::exec::events::Events;
use crate::exec::workers::Workers;
use crate::exec::{Machine, Memory, StepRange};
use crate::plan::PlanRequest;
use crate::{Error, Model};
use reflexa_source::time;

/// Runs a [`Model`] for its whole audience.
pub struct Simulation {
    run: Run,
    machine: Machine,
    workers: Workers,
    /// Of the last call of `step`.
    pub(crate) events: Events,
    checked: Option<strict::Checked>,
}

/// All that decides how a run goes on.
#[derive(Clone)]
struct Run {
    model: Model,
    memory: Memory,
    identities: Arc<[MemberKeys]>,
    tunings: Vec<Arc<Tuning>>,
    /// By element and member.
    fades: IndexMap<(usize, usize), retune::Fade>,
    /// What is watched, unless it is the outputs.
    patterns: Option<Vec<String>>,
    columns: Arc<Columns>,
    steps_taken: u64,
    next_cue: usize,
    /// Whether a step has computed the watched signals.
    has_values: bool,
}

/// A run as it was at one moment: its state, random streams, parameters and watched signals.
#[derive(Clone)]
pub struct Snapshot(Run);

impl Snapshot {
    pub(crate) fn steps_taken(&self) -> u64 {
        self.0.steps_taken
    }
}

impl Run {
    fn start(
        model: &Model,
        patterns: Option<Vec<String>>,
        columns: Arc<Columns>,
        machine: Machine,
    ) -> Result<Self, Error> {
        let (tunings, identities) = (model.cast.roster.tunings.clone(), model.identities());
        let request = PlanRequest {
            watched: columns.values().copied().collect(),
            ..retune::request(model, &tunings, &identities)
        };
        let mut memory = Memory::new(
            &model.program,
            &model.input_table,
            model.memory_limit,
            request,
            &identities,
            machine,
        )?;
        retune::write_params(&mut memory, model, &tunings, &identities);
        memory.settle()?;
        let (model, fades) = (model.clone(), IndexMap::new());
        Ok(Self {
            model,
            memory,
            identities,
            tunings,
            fades,
            patterns,
            columns,
            steps_taken: 0,
            next_cue: 0,
            has_values: false,
        })
    }
}

impl Simulation {
    /// A run before its first step, on one thread, watching the diagram's outputs.
    /// Fails if its state would be over the limit on memory.
    pub fn new(model: &Model) -> Result<Self, Error> {
        Self::on(Machine::default(), model)
    }

    fn on(machine: Machine, model: &Model) -> Result<Self, Error> {
        let run = Run::start(model, None, Arc::new(columns::outputs(&model.program)), machine)?;
        Ok(Self { run, machine, workers: Workers::default(), events: Events::default(), checked: None })
    }

    /// The model that is running.
    pub fn model(&self) -> &Model {
        &self.run.model
    }

    /// Shares the members out among up to this many threads. It changes no result.
    pub fn set_threads(&mut self, threads: usize) {
        self.machine.threads = threads;
        self.run.memory.divide(threads);
    }

    /// Watches these signals in place of the outputs: `slope`, `startle.active`, `face/lift`,
    /// `brows[0]`, or patterns with `*` and `?`. They have values from the next step on.
    pub fn watch<S: Into<String>>(&mut self, patterns: impl IntoIterator<Item = S>) -> Result<(), Error> {
        let patterns: Vec<String> = patterns.into_iter().map(Into::into).collect();
        let columns = columns::select(&self.run.model.program, &patterns)?;
        self.replan(PlanRequest {
            watched: columns.values().copied().collect(),
            ..self.run.memory.request()
        })?;
        (self.run.patterns, self.run.columns, self.run.has_values) =
            (Some(patterns), Arc::new(columns), false);
        Ok(())
    }

    /// The name of each watched number, as in a trace's header.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.run.columns.keys().map(String::as_str)
    }

    /// A member's value of a column in the last step. `None` if either name is unknown, if the member's
    /// diagram lacks the signal, or before a step.
    pub fn value(&self, member: &str, column: &str) -> Option<f64> {
        let member = self.run.model.cast.roster.names.get_index_of(member)?;
        let slot = self.run.memory.plan().watched[self.run.columns.get_index_of(column)?];
        self.run.has_values.then(|| self.run.memory.read(slot, member)).filter(|&value| !is_absent(value))
    }

    /// How many steps have been taken, which is also the number of the next.
    pub fn steps_taken(&self) -> u64 {
        self.run.steps_taken
    }

    /// The time of the last step, in seconds.
    pub fn time(&self) -> f64 {
        time::seconds(self.run.steps_taken.saturating_sub(1), self.run.model.step_size())
    }

    /// Whether the model's duration is over. Stepping may go on all the same.
    pub fn is_finished(&self) -> bool {
        self.run.steps_taken >= self.run.model.total_steps()
    }

    /// Takes one step for everyone. After the first, it allocates only when parameters change.
    ///
    /// Fails only if such a change would take the state past the limit on memory.
    pub fn step(&mut self) -> Result<(), Error> {
        self.skip(1)
    }

    pub(crate) fn threads(&self) -> usize {
        self.machine.threads
    }

    pub(crate) fn state_bytes(&self) -> usize {
        self.run.memory.bytes()
    }

    /// Takes from one step up to `most`, and captures no rows.
    pub(crate) fn skip(&mut self, most: u64) -> Result<(), Error> {
        let range = self.prepare(most, CaptureMode::Nothing)?;
        self.run.memory.advance(range, &mut self.workers, &mut self.events);
        (self.run.steps_taken, self.run.has_values) = (range.first + range.steps as u64, true);
        self.check()
    }

    /// What the members did in the last call of [`step`](Self::step).
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> {
        Action::all(&self.run.model, &self.events)
    }

    /// Takes from one step up to `most`, as many as is quickest, and puts what they give in `batch`.
    /// It does not run past the end of the duration, unless that is over already.
    pub fn advance(&mut self, most: u64, batch: &mut Batch) -> Result<(), Error> {
        let left = self.run.model.total_steps().checked_sub(self.run.steps_taken).filter(|&left| left > 0);
        let range =
            self.prepare(most.min(left.unwrap_or(most)), batch.capture(self.run.model.step_size()))?;
        self.run.memory.advance(range, &mut self.workers, &mut batch.events);
        (self.run.steps_taken, self.run.has_values) = (range.first + range.steps as u64, true);
        (batch.model, batch.columns) = (self.run.model.clone(), self.run.columns.clone());
        batch.fill(&self.run.memory, range);
        self.events.list.clear();
        self.check()
    }

    /// Acts on the cues and fades that are due, and finds how far it is to the next.
    fn prepare(&mut self, most: u64, capture: CaptureMode) -> Result<StepRange, Error> {
        let (cast, first) = (self.run.model.cast.clone(), self.run.steps_taken);
        self.prepare_check()?;
        self.advance_fades();
        while let Some(cue) = cast.cues.get(self.run.next_cue).filter(|cue| cue.step <= first) {
            self.retune(&cue.retune)?;
            self.run.next_cue += 1;
        }
        self.run.memory.settle()?;
        if !self.run.memory.fits_plan() {
            self.replan(self.run.memory.request())?;
        }
        let quiet = match cast.cues.get(self.run.next_cue) {
            _ if !self.run.fades.is_empty() || self.checked.is_some() => 1,
            Some(cue) => cue.step - first,
            None => u64::MAX,
        };
        let steps = most.min(quiet).clamp(1, self.run.memory.most_steps(capture) as u64);
        Ok(StepRange { first, steps: steps as usize, mode: capture })
    }

    /// Copies the run as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.run.clone())
    }

    /// Goes back, or forward, to a snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.run = snapshot.0.clone();
        self.run.memory.divide(self.machine.threads);
        self.events.list.clear();
    }

    /// Goes back to before step 0 and forgets all live changes. The same signals stay watched.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.run =
            Run::start(&self.run.model, self.run.patterns.clone(), self.run.columns.clone(), self.machine)?;
        self.events.list.clear();
        Ok(())
    }

    /// Gives each member a copy of its own of parameters or inputs that all have shared so far.
    fn let_vary(&mut self, values: impl Iterator<Item = Value>) -> Result<(), Error> {
        let plan = self.run.memory.plan();
        let mut shared = values.filter(|&value| !plan.varies(value)).peekable();
        if shared.peek().is_none() {
            return Ok(());
        }
        let mut request = self.run.memory.request();
        request.varying.extend(shared);
        self.replan(request)
    }

    fn replan(&mut self, request: PlanRequest) -> Result<(), Error> {
        let mut memory = Memory::new(
            &self.run.model.program,
            &self.run.model.input_table,
            self.run.model.memory_limit,
            request,
            &self.run.identities,
            self.machine,
        )?;
        memory.carry_all(&self.run.memory);
        memory.settle()?;
        self.run.memory = memory;
        Ok(())
    }
}
