//! Copies what a link needs out of each step, and hands it to the link's thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use reflexa_runtime::{Action, Error, Model, OwnedAction, Simulation, Variable};
use reflexa_source::time;

use crate::probe::{Probe, Selection};
use crate::{Monitor, Settings};

const QUEUED_BYTES: usize = 16 << 20;
const QUEUED_FRAMES: usize = 1024;
/// In a paced run, what has waited so long is no longer worth showing.
const STALE: Duration = Duration::from_secs(2);
const TEND_EVERY: Duration = Duration::from_millis(50);

/// What a link wants of a run.
pub struct Subscription {
    pub actions: bool,
    pub signals: Option<Selection>,
    /// Seconds between two readings of the signals.
    pub every: f64,
}

/// What one step gave.
pub struct Frame {
    pub time: f64,
    pub model: Model,
    actions: Vec<OwnedAction>,
    /// Whether the signals were read in this step.
    pub is_due: bool,
    /// By member, then column. NaN where a member lacks one, and empty unless due.
    pub values: Vec<f64>,
    pub columns: Arc<[String]>,
    made: Instant,
    /// What to count if it is lost.
    messages: u64,
}

impl Frame {
    pub fn actions(&self) -> impl Iterator<Item = Action<'_>> {
        self.actions.iter().map(OwnedAction::get)
    }
}

/// The far end of an outlet.
pub trait Sink: Send + 'static {
    fn take(&mut self, frame: &Frame, monitor: &Monitor);

    /// Called at the start, and whenever nothing has come for a moment.
    fn tend(&mut self, _: &Monitor) {}

    fn close(&mut self, _: &Monitor) {}
}

fn feed(mut sink: impl Sink, frames: &Receiver<Frame>, is_paced: bool, monitor: &Monitor) {
    sink.tend(monitor);
    loop {
        match frames.recv_timeout(TEND_EVERY) {
            Ok(frame) if is_paced && frame.made.elapsed() > STALE => monitor.lose(frame.messages),
            Ok(frame) => sink.take(&frame, monitor),
            Err(RecvTimeoutError::Timeout) if !monitor.is_closed() => sink.tend(monitor),
            Err(_) => break,
        }
    }
    sink.close(monitor);
}

pub struct Outlet {
    pub monitor: Arc<Monitor>,
    frames: Sender<Frame>,
    subscription: Subscription,
    probe: Probe,
    is_paced: bool,
}

impl Outlet {
    pub fn open(
        subscription: Subscription,
        sink: impl Sink,
        settings: &Settings,
        monitor: &Arc<Monitor>,
    ) -> Result<Self, Error> {
        let (frames, inbox) = bounded(QUEUED_FRAMES);
        let is_paced = settings.is_paced;
        monitor.work(move |monitor| feed(sink, &inbox, is_paced, monitor))?;
        Ok(Self { monitor: monitor.clone(), frames, subscription, probe: Probe::default(), is_paced })
    }

    /// Looks its signals up in a model.
    pub fn follow(&mut self, model: &Model) {
        if let Some(selection) = &self.subscription.signals {
            self.probe = Probe::new(selection, model);
        }
    }

    /// What the run must keep for it.
    pub fn signals(&self) -> impl Iterator<Item = &Variable> {
        self.probe.signals()
    }

    /// Queues the last step, if it has anything for this link.
    pub fn send<'a>(&mut self, simulation: &Simulation, actions: impl Iterator<Item = Action<'a>>) {
        let model = simulation.model();
        let step = simulation.steps_taken().saturating_sub(1);
        let steps_between = time::steps(self.subscription.every, model.step_size()).max(1);
        let is_due = self.subscription.signals.is_some() && step.is_multiple_of(steps_between);
        if let Err(error) = self.probe.read(simulation, is_due) {
            return self.monitor.fail(error.sentence());
        }
        let actions =
            if self.subscription.actions { actions.map(OwnedAction::from).collect() } else { Vec::new() };
        if !is_due && actions.is_empty() {
            return;
        }
        let values = if is_due { self.probe.take_rows() } else { Vec::new() };
        let messages = if self.subscription.actions { actions.len() } else { values.len() };
        self.queue(Frame {
            time: simulation.time(),
            model: model.clone(),
            actions,
            is_due,
            values,
            columns: self.probe.columns.clone(),
            made: Instant::now(),
            messages: messages as u64,
        });
    }

    /// Only a run that is not paced waits for room.
    fn queue(&self, frame: Frame) {
        let messages = frame.messages;
        let is_queued = if self.is_paced {
            let has_room = self.frames.len() * self.probe.size() * size_of::<f64>() < QUEUED_BYTES;
            has_room && self.frames.try_send(frame).is_ok()
        } else {
            self.frames.send(frame).is_ok()
        };
        if !is_queued {
            self.monitor.lose(messages);
        }
    }
}
