//! Links to other programs, for the project's own command and editor. It may change in any release.
//!
//! Each link has a thread, and a bounded queue between that and the run. A paced run drops what does not fit, and counts it.

#![allow(missing_docs)]

mod address;
mod behaviour;
mod envelope;
mod mapping;
mod osc_in;
mod osc_out;
mod outlet;
mod sound;
mod stomp;
mod vmc;

use std::path::PathBuf;
use std::sync::Arc;

pub use crate::monitor::{Monitor, Status};
pub use envelope::{Raw, SAMPLE_FORMATS};
pub use mapping::DEFAULT_MAPPING;
use osc_in::Listener;
use outlet::Outlet;
use reflexa_blocks::Value;
use sound::Sound;

use crate::exec::events::Events;
use crate::replay::log::Log;
use crate::replay::{Recorder, Tracing};
use crate::{Batch, Change, Error, Model, Simulation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    OscIn,
    OscOut,
    SmartBody,
    Bml,
    Vmc,
    Sound,
    Record,
}

impl LinkKind {
    pub const ALL: [Self; 7] =
        [Self::OscIn, Self::OscOut, Self::SmartBody, Self::Bml, Self::Vmc, Self::Sound, Self::Record];

    pub fn title(self) -> &'static str {
        ["OSC in", "OSC out", "SmartBody", "BML", "VMC", "Sound", "Recording"][self as usize]
    }

    /// Whether the other end lives by the clock.
    pub fn needs_real_time(self) -> bool {
        matches!(self, Self::OscIn | Self::OscOut | Self::SmartBody | Self::Vmc)
    }
}

/// What holds for all of a run's links.
#[derive(Clone, Default)]
pub struct Settings {
    pub is_paced: bool,
    pub mapping: Option<PathBuf>,
    pub trace: Tracing,
    pub raw: Raw,
}

enum Part {
    Listener(Listener),
    Sound(Sound),
    Outlets(Vec<Outlet>),
    Recorder(Recorder),
}

/// A link that is open, and not yet part of a run.
pub struct Link(Part, Arc<Monitor>);

impl Link {
    /// For a link that `open` is to be called for. `target` is as the command's flag takes it.
    pub fn monitor(kind: LinkKind, target: &str) -> Arc<Monitor> {
        Monitor::new(format!("{} {target}", kind.title()))
    }

    /// May wait for the disk or for a name to be looked up.
    pub fn open(
        kind: LinkKind,
        target: &str,
        settings: &Settings,
        model: &Model,
        monitor: &Arc<Monitor>,
    ) -> Result<Self, Error> {
        let part = match kind {
            LinkKind::OscIn => Part::Listener(Listener::open(target, model, monitor)?),
            LinkKind::OscOut => Part::Outlets(osc_out::open(target, settings, monitor)?),
            LinkKind::SmartBody => Part::Outlets(vec![behaviour::to_smartbody(target, settings, monitor)?]),
            LinkKind::Bml => Part::Outlets(vec![behaviour::to_bml(target.as_ref(), settings, monitor)?]),
            LinkKind::Vmc => Part::Outlets(vec![vmc::open(target, settings, model, monitor)?]),
            LinkKind::Sound => Part::Sound(Sound::open(target, settings, model, monitor)?),
            LinkKind::Record => Part::Recorder(Recorder::create(
                target.as_ref(),
                settings.trace.clone(),
                !settings.is_paced,
                monitor.clone(),
            )?),
        };
        Ok(Self(part, monitor.clone()))
    }

    /// The seconds that a file of sound lasts.
    pub fn length(&self) -> Option<f64> {
        if let Part::Sound(sound) = &self.0 { sound.length() } else { None }
    }
}

/// The links of one run.
#[derive(Default)]
pub struct Links {
    listeners: Vec<Listener>,
    sounds: Vec<Sound>,
    outlets: Vec<Outlet>,
    /// The model that they are set for, and what they read of it.
    model: Option<Model>,
    kept: Vec<Value>,
}

impl Links {
    /// `steps` have been taken so far.
    pub fn add(&mut self, Link(part, monitor): Link, log: &mut Log, steps: u64) {
        match part {
            _ if monitor.is_closed() => {}
            Part::Listener(listener) => self.listeners.push(listener),
            Part::Sound(sound) => self.sounds.push(sound.starting_at(steps)),
            Part::Outlets(outlets) => self.outlets.extend(outlets),
            Part::Recorder(recorder) => log.record(recorder, steps),
        }
        self.model = None;
    }

    /// Whether the run must be taken a step at a time.
    pub fn is_busy(&self) -> bool {
        self.has_inputs() || !self.outlets.is_empty()
    }

    pub fn has_inputs(&self) -> bool {
        !self.listeners.is_empty() || !self.sounds.is_empty()
    }

    /// To call before each step: applies what has come in.
    pub fn steer(&mut self, simulation: &mut Simulation, log: &mut Log) -> Result<(), Error> {
        self.listeners.retain(|listener| !listener.monitor.is_closed());
        self.outlets.retain(|outlet| !outlet.monitor.is_closed());
        let model = simulation.model().clone();
        if self.model.as_ref().is_none_or(|known| !known.is_same(&model)) {
            self.kept.clear();
            self.listeners.iter().for_each(|listener| listener.follow(&model));
            self.outlets.iter_mut().for_each(|outlet| outlet.follow(&model, &mut self.kept));
            self.model = Some(model.clone());
        }
        let step = simulation.steps_taken();
        let mut apply = |change: Change, monitor: &Monitor| match log.apply(simulation, change) {
            Ok(warnings) => warnings.iter().for_each(|warning| monitor.warn(warning.message())),
            Err(error) => monitor.refuse(&error.sentence()),
        };
        self.sounds.retain_mut(|sound| sound.play(step, &model, &mut apply));
        self.listeners.iter().for_each(|listener| listener.deliver(model.step_size(), &mut apply));
        simulation.keep(&self.kept)
    }

    fn send(&mut self, simulation: &Simulation, events: &Events) {
        self.outlets.iter_mut().for_each(|outlet| outlet.send(simulation, events));
    }

    /// To call after [`Simulation::step`].
    pub fn stepped(&mut self, simulation: &Simulation) {
        self.send(simulation, &simulation.events);
    }

    /// To call after [`Simulation::advance`].
    pub fn advanced(&mut self, simulation: &Simulation, batch: &Batch, log: &Log) {
        self.send(simulation, &batch.events);
        log.reach(simulation.steps_taken());
    }
}
