//! A run's past, to go back into: its log, and snapshots in bounded memory.

use super::log::{Log, Revision};
use crate::simulation::{Simulation, Snapshot};
use crate::{Error, Setup};
use reflexa_source::time;

const SNAPSHOT_SECONDS: f64 = 1.0;
const SNAPSHOT_BYTES: usize = 256 << 20;
const MOST_SNAPSHOTS: usize = 256;

/// A run's log with some snapshots, so that it can go back to any step.
///
/// In the past, stepping does again what the log has, until [`fork`](Self::fork) makes that moment the
/// present.
pub struct History {
    log: Log,
    /// Each from before its step's entries.
    snapshots: Vec<Snapshot>,
    /// The steps taken at the present.
    present: u64,
    /// In the past, the entry that comes next.
    next: Option<usize>,
}

impl History {
    /// For a simulation that has taken no step.
    pub fn new(start: Setup, simulation: &Simulation) -> Self {
        Self { log: Log::new(start), snapshots: vec![simulation.snapshot()], present: 0, next: None }
    }

    /// For a run of so many steps that has been made before. `simulation` is of the log's start, and has
    /// taken no step.
    pub fn replaying(log: Log, steps: u64, simulation: &Simulation) -> Self {
        Self { log, snapshots: vec![simulation.snapshot()], present: steps, next: (steps > 0).then_some(0) }
    }

    /// All that has steered the run.
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// The same, to steer it through. In the past, [`fork`](Self::fork) first.
    pub fn log_mut(&mut self) -> &mut Log {
        &mut self.log
    }

    /// Whether the run has gone back, and not yet caught up.
    pub fn is_in_past(&self) -> bool {
        self.next.is_some()
    }

    /// How many steps have been taken at the present.
    pub fn present(&self) -> u64 {
        self.present
    }

    /// To call before each step: in the past, does again what the log has. Gives the step of its next entry.
    pub fn catch_up(&mut self, simulation: &mut Simulation) -> Result<u64, Error> {
        match &mut self.next {
            Some(next) => self.log.redo(next, simulation),
            None => Ok(u64::MAX),
        }
    }

    /// To call after each step.
    pub fn stepped(&mut self, simulation: &mut Simulation) -> Result<(), Error> {
        let steps = simulation.steps_taken();
        let is_due =
            steps.is_multiple_of(time::steps(SNAPSHOT_SECONDS, simulation.model().step_size()).max(1));
        let is_new = self.snapshots.last().is_some_and(|last| last.steps_taken() < steps);
        if is_due && is_new {
            self.remember(simulation);
        }
        if steps > self.present {
            self.present = steps;
            self.log.reach(steps);
        } else if steps == self.present {
            self.catch_up(simulation)?;
            self.next = None;
        }
        Ok(())
    }

    /// The older the past, the fewer of its snapshots stay.
    fn remember(&mut self, simulation: &Simulation) {
        let room = (SNAPSHOT_BYTES / simulation.state_bytes().max(1)).clamp(2, MOST_SNAPSHOTS);
        self.snapshots.push(simulation.snapshot());
        while self.snapshots.len() > room {
            let now = simulation.steps_taken() as f64;
            let at = |index: usize| self.snapshots[index].steps_taken() as f64;
            let loss = |index: usize| (at(index + 1) - at(index - 1)) / (now - at(index)).sqrt();
            let least = (1..self.snapshots.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b)));
            self.snapshots.remove(least.unwrap_or(1));
        }
    }

    /// Makes `step`, or else the last one taken, the next to be taken again.
    pub fn seek(&mut self, simulation: &mut Simulation, step: u64) -> Result<(), Error> {
        let step = step.min(self.present.saturating_sub(1));
        let earlier = self.snapshots.partition_point(|snapshot| snapshot.steps_taken() <= step);
        let snapshot = &self.snapshots[earlier - 1];
        let is_on_the_way = (snapshot.steps_taken()..=step).contains(&simulation.steps_taken());
        if !self.is_in_past() || !is_on_the_way {
            simulation.restore(snapshot);
            self.next = Some(self.log.before(simulation.steps_taken()));
        }
        while simulation.steps_taken() < step {
            let until = self.catch_up(simulation)?.min(step);
            simulation.retrace(until - simulation.steps_taken())?;
        }
        Ok(())
    }

    /// Forgets what came after this moment, but for the edits: the diagram stays the latest.
    pub fn fork(&mut self, simulation: &mut Simulation) -> Result<(), Error> {
        if !self.is_in_past() {
            return Ok(());
        }
        self.next = None;
        self.present = simulation.steps_taken();
        self.snapshots.retain(|snapshot| snapshot.steps_taken() <= self.present);
        let dropped = self.log.cut(self.present);
        let revisions = || dropped.iter().filter_map(|(_, entry)| entry.revision());
        let Some(last) = revisions().next_back() else { return Ok(()) };
        let renamed = revisions().flat_map(|revision| revision.renamed.clone()).collect();
        self.log.revise(
            simulation,
            &last.setup.load()?,
            Revision { setup: last.setup.clone(), renamed, fade: 0.0 },
        )
    }
}
