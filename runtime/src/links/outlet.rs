//! Copies what a link needs out of each step, and hands it to the link's thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{RecvTimeoutError, Sender, bounded};
use reflexa_blocks::Value;

use super::{Monitor, Settings};
use crate::compile::roles::ABSENT;
use crate::exec::events::Events;
use crate::simulation::columns;
use crate::{Action, Error, Model, Simulation};
use reflexa_source::time;

const QUEUED_BYTES: usize = 16 << 20;
const QUEUED_FRAMES: usize = 1024;
/// In a paced run, what has waited so long is no longer worth showing.
const STALE: Duration = Duration::from_secs(2);
pub const EXPRESSIONS: [&str; 6] = ["happiness", "sadness", "surprise", "fear", "anger", "disgust"];

pub enum Values {
    None,
    /// Everyone's, by patterns; with none, the outputs.
    Signals(Vec<String>),
    /// Outputs of the first `body` of one member, or of everyone.
    Body(Option<String>, Vec<&'static str>),
}

/// What a link wants.
pub struct Wants {
    pub actions: bool,
    pub values: Values,
    /// Seconds between two lots of values.
    pub every: f64,
}

pub struct Frame {
    pub time: f64,
    pub model: Model,
    events: Events,
    /// By member, then column. NaN where a member lacks one; empty between two lots.
    pub values: Vec<f64>,
    pub is_due: bool,
    pub columns: Arc<[String]>,
    made: Instant,
    /// What to count if it is lost.
    messages: u64,
}

impl Frame {
    pub fn actions(&self) -> impl Iterator<Item = Action<'_>> {
        Action::all(&self.model, &self.events)
    }
}

/// The far end of an outlet.
pub trait Sink: Send + 'static {
    fn take(&mut self, frame: &Frame, monitor: &Monitor);

    /// Called at the start, and whenever nothing has come for a moment.
    fn tend(&mut self, _: &Monitor) {}

    fn close(&mut self, _: &Monitor) {}
}

pub struct Outlet {
    pub monitor: Arc<Monitor>,
    frames: Sender<Frame>,
    wants: Wants,
    is_paced: bool,
    columns: Arc<[String]>,
    /// By role, the place of each column among the kept values, and whether it is a pulse.
    sources: Vec<Vec<Option<(usize, bool)>>>,
    members: std::ops::Range<usize>,
    values: Vec<f64>,
}

impl Outlet {
    pub fn open(
        wants: Wants,
        mut sink: impl Sink,
        settings: &Settings,
        monitor: &Arc<Monitor>,
    ) -> Result<Self, Error> {
        let ((frames, inbox), is_paced) = (bounded::<Frame>(QUEUED_FRAMES), settings.is_paced);
        monitor.work(move |monitor| {
            sink.tend(monitor);
            loop {
                match inbox.recv_timeout(Duration::from_millis(50)) {
                    Ok(frame) if is_paced && frame.made.elapsed() > STALE => monitor.lose(frame.messages),
                    Ok(frame) => sink.take(&frame, monitor),
                    Err(RecvTimeoutError::Timeout) if !monitor.is_closed() => sink.tend(monitor),
                    Err(_) => return sink.close(monitor),
                }
            }
        })?;
        let (columns, sources, members, values) = Default::default();
        Ok(Self { monitor: monitor.clone(), frames, wants, is_paced, columns, sources, members, values })
    }

    /// Finds its values in a model, and adds them to `kept`.
    pub fn follow(&mut self, model: &Model, kept: &mut Vec<Value>) {
        let program = &model.program;
        let mut keep = |(value, is_pulse): (Value, bool)| {
            kept.push(value);
            Some((kept.len() - 1, is_pulse))
        };
        (self.members, self.sources) = (model.cast.everyone(), vec![Vec::new(); program.roles.len()]);
        match &self.wants.values {
            Values::None => self.members = 0..0,
            Values::Signals(patterns) => {
                let columns = if patterns.is_empty() {
                    columns::outputs(program)
                } else {
                    columns::select(program, patterns).unwrap_or_default()
                };
                self.sources.fill(columns.values().copied().map(keep).collect());
                self.columns = columns.into_keys().collect();
            }
            Values::Body(member, fields) => {
                member
                    .iter()
                    .for_each(|name| self.members = model.cast.roster.lookup(name).unwrap_or_default());
                for (role, sources) in self.sources.iter_mut().enumerate() {
                    let body = program
                        .blocks
                        .iter()
                        .find(|block| block.role == role && block.block_type.name == "body");
                    let signals = fields
                        .iter()
                        .filter_map(|field| program.signals.get(&program.own_signal(body?, field)));
                    sources.extend(
                        signals.flat_map(|named| &named.signal.elements).map(|&value| keep((value, false))),
                    );
                }
                let width = self.sources.iter().map(Vec::len).max().unwrap_or(0);
                self.sources.iter_mut().for_each(|sources| sources.resize(width, None));
            }
        }
        self.values = vec![0.0; self.members.len() * self.sources[0].len()];
    }

    pub fn send(&mut self, simulation: &Simulation, events: &Events) {
        let (model, step) = (simulation.model(), simulation.steps_taken().saturating_sub(1));
        let is_due = !matches!(self.wants.values, Values::None)
            && step.is_multiple_of(time::steps(self.wants.every, model.step_size()).max(1));
        let width = self.sources[0].len().max(1);
        if is_due || self.sources[0].iter().flatten().any(|&(_, is_pulse)| is_pulse) {
            for (member, values) in self.members.clone().zip(self.values.chunks_mut(width)) {
                for (value, source) in
                    values.iter_mut().zip(&self.sources[model.cast.roster.tunings[member].role])
                {
                    match *source {
                        Some((index, true)) => *value += simulation.kept(index, member),
                        Some((index, false)) if is_due => *value = simulation.kept(index, member),
                        _ => *value = ABSENT,
                    }
                }
            }
        }
        let events = if self.wants.actions { events.clone() } else { Events::default() };
        if !is_due && events.list.is_empty() {
            return;
        }
        let size = self.values.len();
        let values = if is_due { std::mem::replace(&mut self.values, vec![0.0; size]) } else { Vec::new() };
        let messages = if self.wants.actions { events.list.len() } else { values.len() } as u64;
        let frame = Frame {
            time: simulation.time(),
            model: model.clone(),
            events,
            values,
            is_due,
            columns: self.columns.clone(),
            made: Instant::now(),
            messages,
        };
        let has_room = self.frames.len() * size * size_of::<f64>() < QUEUED_BYTES;
        let is_sent = if self.is_paced {
            has_room && self.frames.try_send(frame).is_ok()
        } else {
            self.frames.send(frame).is_ok()
        };
        self.monitor.lose(if is_sent { 0 } else { messages });
    }
}
