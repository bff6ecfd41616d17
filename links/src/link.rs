//! Opens a link of any kind, and joins it to a run.

use std::path::Path;
use std::sync::Arc;

use reflexa_runtime::replay::Log;
use reflexa_runtime::{Batch, Change, Error, Model, Simulation};
use reflexa_source::atomic_file::refuse_foreign_ending;

use crate::osc::Listener;
use crate::outlet::Outlet;
use crate::recorder::Recorder;
use crate::sound::Sound;
use crate::voice::Voice;
use crate::{LinkKind, Monitor, Settings, Talk, avatar, osc};

/// The end of a link that the run holds.
enum End {
    Listener(Listener),
    Sound(Box<Sound>),
    Voice(Box<Voice>),
    Outlets(Vec<Outlet>),
    Recorder(Recorder),
}

/// A link that is open, and not yet part of a run.
pub struct Link {
    end: End,
    monitor: Arc<Monitor>,
}

impl Link {
    /// For a link that `open` is to be called for. `target` is as the command's flag takes it.
    pub fn monitor(kind: LinkKind, target: &str) -> Arc<Monitor> {
        Monitor::new(format!("{} {target}", kind.title()), kind.file_of_sound(target))
    }

    /// May wait for the disk or for a name to be looked up.
    pub fn open(
        kind: LinkKind,
        target: &str,
        settings: &Settings,
        model: &Model,
        monitor: &Arc<Monitor>,
    ) -> Result<Self, Error> {
        if matches!(kind, LinkKind::Bml | LinkKind::Record) {
            refuse_foreign_ending("this link", target.as_ref()).map_err(Error::new)?;
        }
        let end = match kind {
            LinkKind::OscIn => End::Listener(Listener::open(target, model, monitor)?),
            LinkKind::OscOut => End::Outlets(osc::open_outlets(target, settings, monitor)?),
            LinkKind::SmartBody => End::Outlets(vec![avatar::to_smartbody(target, settings, monitor)?]),
            LinkKind::Bml => End::Outlets(vec![avatar::to_bml(target.as_ref(), settings, monitor)?]),
            LinkKind::Vmc => End::Outlets(vec![avatar::to_vmc(target, settings, model, monitor)?]),
            LinkKind::Sound => End::Sound(Box::new(Sound::open(target, settings, model, monitor)?)),
            LinkKind::Voice => End::Voice(Box::new(Voice::open(target, settings, model, monitor)?)),
            LinkKind::Record => End::Recorder(Recorder::create(target.as_ref(), settings, monitor)?),
        };
        Ok(Self { end, monitor: monitor.clone() })
    }

    /// Plays a voice that has been listened to already.
    pub fn of_talk(talk: &Talk, model: &Model) -> Result<Self, Error> {
        let monitor = Self::monitor(LinkKind::Voice, "");
        Ok(Self { end: End::Voice(Box::new(Voice::of_talk(talk.clone(), model, &monitor)?)), monitor })
    }

    /// The seconds that a file of sound lasts.
    pub fn length(&self) -> Option<f64> {
        if let End::Sound(sound) = &self.end { sound.length() } else { None }
    }
}

/// The links of one run.
#[derive(Default)]
pub struct Links {
    listeners: Vec<Listener>,
    sounds: Vec<Sound>,
    voice: Option<Voice>,
    outlets: Vec<Outlet>,
    /// The model that they have looked their handles up in.
    model: Option<Model>,
}

impl Links {
    /// `steps` have been taken so far.
    pub fn add(&mut self, link: Link, log: &mut Log, steps: u64) {
        if link.monitor.is_closed() {
            return;
        }
        match link.end {
            End::Listener(listener) => self.listeners.push(listener),
            End::Sound(sound) => self.sounds.push(sound.starting_at(steps)),
            End::Voice(voice) => {
                if let Some(earlier) = self.voice.replace(voice.starting_at(steps)) {
                    earlier.monitor.close();
                }
            }
            End::Outlets(outlets) => self.outlets.extend(outlets),
            End::Recorder(recorder) => log.add_listener(steps, move |note| recorder.send(note)),
        }
        self.model = None;
    }

    /// Whether the run must be taken a step at a time.
    pub fn is_busy(&self) -> bool {
        self.has_inputs() || !self.outlets.is_empty()
    }

    pub fn has_inputs(&self) -> bool {
        !self.listeners.is_empty() || !self.sounds.is_empty() || self.voice.is_some()
    }

    /// The files of sound that are playing, each with the step on which it started.
    pub fn playing(&self) -> impl Iterator<Item = (&Path, u64)> {
        let sounds = self.sounds.iter().map(|sound| (&sound.monitor, sound.first_step));
        let voice = self.voice.iter().map(|voice| (&voice.monitor, voice.first_step));
        sounds.chain(voice).filter_map(|(monitor, step)| Some((monitor.file.as_deref()?, step)))
    }

    /// Waits for what the next step needs, or until the user stops the run.
    pub fn wait(&self) {
        for sound in &self.sounds {
            sound.wait();
        }
        if let Some(voice) = &self.voice {
            voice.wait();
        }
    }

    /// To call before each step: applies what has come in.
    pub fn steer(&mut self, simulation: &mut Simulation, log: &mut Log) -> Result<(), Error> {
        self.listeners.retain(|listener| !listener.monitor.is_closed());
        self.outlets.retain(|outlet| !outlet.monitor.is_closed());
        let model = simulation.model().clone();
        self.follow(&model);

        let step = simulation.steps_taken();
        let mut apply = |change: Change, monitor: &Monitor| match log.apply(simulation, change) {
            Ok(warnings) => {
                for warning in warnings {
                    monitor.warn(warning.message());
                }
            }
            Err(error) => monitor.refuse(&error.sentence()),
        };
        self.sounds.retain_mut(|sound| sound.play(step, &model, &mut apply));
        self.voice.take_if(|voice| !voice.play(step, &model, &mut apply));
        for listener in &self.listeners {
            listener.deliver(model.step_size(), &mut apply);
        }
        for signal in self.outlets.iter().flat_map(Outlet::signals) {
            simulation.keep(signal)?;
        }
        Ok(())
    }

    /// Looks everything up again if the diagram has been edited.
    fn follow(&mut self, model: &Model) {
        if self.model.as_ref().is_some_and(|known| known.is_same(model)) {
            return;
        }
        for listener in &self.listeners {
            listener.follow(model);
        }
        for sound in &mut self.sounds {
            sound.follow(model);
        }
        if let Some(voice) = &mut self.voice {
            voice.follow(model);
        }
        for outlet in &mut self.outlets {
            outlet.follow(model);
        }
        self.model = Some(model.clone());
    }

    /// To call after [`Simulation::step`].
    pub fn stepped(&mut self, simulation: &Simulation) {
        for outlet in &mut self.outlets {
            outlet.send(simulation, simulation.actions());
        }
    }

    /// Steers the run, [advances](Simulation::advance) it, and sends what it gave.
    /// While [busy](Self::is_busy) it takes one step, whatever `most` is.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        log: &mut Log,
        most: u64,
        batch: &mut Batch,
    ) -> Result<(), Error> {
        self.steer(simulation, log)?;
        let before = simulation.steps_taken();
        let outcome = simulation.advance(if self.is_busy() { 1 } else { most }, batch);
        // A step on which an assertion fails is taken all the same.
        if simulation.steps_taken() > before {
            self.advanced(simulation, batch);
            log.reach(simulation.steps_taken());
        }
        outcome
    }

    /// To call after a step that something else has advanced, such as a playback.
    pub fn advanced(&mut self, simulation: &Simulation, batch: &Batch) {
        for outlet in &mut self.outlets {
            outlet.send(simulation, batch.actions());
        }
    }
}
