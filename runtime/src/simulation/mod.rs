//! A model in motion.

mod action;
mod batch;
mod change;
#[cfg(test)]
mod differential;
mod effects;
mod handles;
mod member_state;
mod retune;
mod run;
mod snapshot;
mod stepping;
mod strict;
pub(crate) mod take_over;

use std::sync::Arc;

pub use action::{Action, OwnedAction};
pub use batch::Batch;
pub use change::Change;
use handles::Kept;
pub use member_state::MemberState;
#[cfg(feature = "export")]
pub(crate) use member_state::Tunings;
use reflexa_source::problem::Problems;
use reflexa_source::{limits, time};
use run::{Run, Values};
pub use snapshot::Snapshot;

use crate::compile::roles::is_absent;
use crate::exec::Machine;
use crate::exec::events::Events;
use crate::exec::preview::PreviewRoom;
use crate::exec::workers::Workers;
use crate::model::columns;
use crate::plan::PlanRequest;
use crate::{Error, Model, Problem};

/// Runs a [`Model`] for its whole audience.
pub struct Simulation {
    run: Run,
    machine: Machine,
    workers: Workers,
    /// Of the last call of `step`.
    events: Events,
    pub(crate) kept: Kept,
    checked: Option<strict::Checked>,
    preview_room: PreviewRoom,
    /// While a log is run again. Its user met the errors of the blocks then, and went on.
    pub(crate) is_replaying: bool,
}

impl Simulation {
    /// A run before its first step, on one thread, watching the diagram's outputs.
    /// Fails if its state would be over the limit on memory.
    pub fn new(model: &Model) -> Result<Self, Error> {
        Self::on(Machine::default(), model)
    }

    fn on(machine: Machine, model: &Model) -> Result<Self, Error> {
        Ok(Self {
            run: Run::start(model, None, Arc::new(columns::outputs(&model.program)), machine)?,
            machine,
            workers: Workers::default(),
            events: Events::default(),
            kept: Kept::new(model),
            checked: None,
            preview_room: PreviewRoom::default(),
            is_replaying: false,
        })
    }

    /// The model that is running.
    pub fn model(&self) -> &Model {
        &self.run.model
    }

    /// What is odd about the coming step: many members who listen by distance from one place. It takes about
    /// as long as a step.
    pub fn warnings(&self) -> Vec<Problem> {
        const SMALLEST_CROWD: usize = 10;
        let mut problems = Problems::default();
        if let Some((receiver, count)) = self.run.memory.largest_crowd(self.run.steps_taken)
            && count >= SMALLEST_CROWD
        {
            let message = format!(
                "{} members share one place, so in block `{}` they all hear each other, which is slow",
                limits::grouped(count as u64),
                receiver.end.path
            );
            let help =
                "give each a place of its own, with a grid of seats or a draw for the param of its place";
            problems.warning(None, message).help(help.to_owned());
        }
        problems.finish().unwrap_or_default()
    }

    /// Shares the members out among up to this many threads. It changes no result.
    pub fn set_threads(&mut self, threads: usize) {
        self.machine.threads = threads;
        self.run.memory.divide(threads);
    }

    /// How many threads it may use.
    pub fn threads(&self) -> usize {
        self.machine.threads
    }

    /// About how many bytes its state takes, and so a snapshot.
    pub fn state_bytes(&self) -> usize {
        self.run.memory.bytes()
    }

    /// Watches these signals in place of the outputs: `slope`, `startle.active`, `face/lift`,
    /// `brows[0]`, or patterns with `*` and `?`. They have values from the next step on.
    pub fn watch<S: Into<String>>(&mut self, patterns: impl IntoIterator<Item = S>) -> Result<(), Error> {
        let patterns: Vec<String> = patterns.into_iter().map(Into::into).collect();
        let columns = columns::select(&self.run.model.program, &patterns)?;
        let watched = columns.values().copied().collect();
        self.run.replan(PlanRequest { watched, ..self.run.memory.request() }, self.machine)?;
        self.run.patterns = Some(patterns);
        self.run.columns = Arc::new(columns);
        self.run.values = Values::Missing;
        Ok(())
    }

    /// The name of each watched number, as in a trace's header.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.run.columns.keys().map(String::as_str)
    }

    /// A member's value of a column in the last step. `None` if either name is unknown, if the member's
    /// diagram lacks the signal, or before a step. To read many, use [`read`](Self::read).
    pub fn value(&self, member: &str, column: &str) -> Option<f64> {
        let member = self.run.model.member_index(member)?;
        let &(value, _) = self.run.columns.get(column)?;
        self.run.signal(value, member).filter(|&number| !is_absent(number))
    }

    /// How many steps have been taken, which is also the number of the next.
    pub fn steps_taken(&self) -> u64 {
        self.run.steps_taken
    }

    /// The time of the last step, in seconds.
    pub fn time(&self) -> f64 {
        time::seconds(self.run.steps_taken.saturating_sub(1), self.run.model.step_size())
    }

    /// Whether the model's duration is over, or the run [is stopped](Self::is_stopped). Stepping may go on
    /// all the same.
    pub fn is_finished(&self) -> bool {
        self.run.is_stopped || self.run.steps_taken >= self.run.model.total_steps()
    }

    /// Whether a `stop` block has ended the run, or an `assert` has failed.
    pub fn is_stopped(&self) -> bool {
        self.run.is_stopped
    }

    /// What the members did in the last call of [`step`](Self::step).
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> {
        Action::all(&self.run.model, &self.events)
    }

    /// Goes back to before step 0 and forgets all live changes. The same signals stay watched.
    pub fn reset(&mut self) -> Result<(), Error> {
        let Run { model, patterns, columns, .. } = &self.run;
        self.run = Run::start(model, patterns.clone(), columns.clone(), self.machine)?;
        self.events.list.clear();
        Ok(())
    }
}
