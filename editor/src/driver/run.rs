//! One run in the editor, from time 0 until it is reset.

use std::sync::Arc;

use reflexa_links::{Links, Mapping, Staging, Track};
use reflexa_runtime::replay::History;
use reflexa_runtime::{Change, Error, Model, Setup, Simulation};
use reflexa_source::time;
use reflexa_stage::Scene;

use super::checkpoints::Checkpoints;
use super::live::Sample;
use super::sampler::{Interest, Sampler};
use super::sound::{Sound, SoundKind};

pub struct Run {
    pub simulation: Simulation,
    pub sampler: Sampler,
    pub history: History,
    /// The model that the window knows of.
    pub shown: Model,
    /// With the step on which it started, or is due.
    sound: Option<(Sound, u64)>,
    /// What ends the presses of inputs, each with the step on which it is due.
    releases: Vec<(Change, u64)>,
    /// Whether a step has been taken since the watched signals changed.
    pub has_values: bool,
    pub staging: Staging,
    checkpoints: Checkpoints,
    /// Whether the actors have moved since the scene was last taken.
    has_moved: bool,
    /// What an edit has made of the scene while the run waits.
    previewed: Option<Scene>,
    pub soundtrack: Vec<Track>,
    /// The sounds that the user has made, each with its first step.
    pub played: Vec<(u64, SoundKind)>,
    /// What was applied while the run stood at its start.
    pub first_changes: Vec<Change>,
    pub has_links: bool,
}

impl Run {
    pub fn new(
        model: &Model,
        setup: Setup,
        interest: &Interest,
        mapping: Arc<Mapping>,
    ) -> Result<Self, Error> {
        let mut simulation = Simulation::new(model)?;
        Ok(Self {
            history: History::new(setup, &simulation),
            sampler: Sampler::new(&mut simulation, interest)?,
            simulation,
            shown: model.clone(),
            sound: None,
            releases: Vec::new(),
            has_values: false,
            staging: Staging::new(mapping),
            checkpoints: Checkpoints::new(time::steps(1.0, model.step_size())),
            has_moved: false,
            previewed: None,
            soundtrack: Vec::new(),
            played: Vec::new(),
            first_changes: Vec::new(),
            has_links: false,
        })
    }

    /// Whether nothing would be lost if it began again.
    pub fn is_at_the_start(&self) -> bool {
        self.history.present() <= 1 && !self.has_links && self.sound.is_none() && self.releases.is_empty()
    }

    pub fn can_go_on_as(&self, model: &Model) -> bool {
        let running = self.simulation.model();
        running.step_size() == model.step_size() && running.seed() == model.seed()
    }

    pub fn watch(&mut self, interest: &Interest) -> Result<(), Error> {
        self.has_values = false;
        // After an error there is nothing to sample.
        self.sampler = Sampler::default();
        self.sampler = Sampler::new(&mut self.simulation, interest)?;
        Ok(())
    }

    /// Takes a step, which the actors follow. A step on which an assertion fails is taken all the same.
    pub fn step(&mut self) -> Result<(), Error> {
        self.staging.prepare(&mut self.simulation)?;
        let before = self.simulation.steps_taken();
        let outcome = self.simulation.step();
        if self.simulation.steps_taken() > before {
            self.has_moved |= self.staging.observe(&self.simulation, self.simulation.actions())?;
            self.checkpoints.offer(before + 1, self.staging.actors());
        }
        outcome
    }

    /// Makes `step`, or else the last one taken, the next to be taken again.
    pub fn seek(&mut self, step: u64) -> Result<(), Error> {
        let step = step.min(self.history.present().saturating_sub(1));
        let (start, actors) = self.checkpoints.before(step);
        if !self.history.is_in_past() || !(*start..=step).contains(&self.simulation.steps_taken()) {
            self.history.seek(&mut self.simulation, *start)?;
            self.staging.restore(actors.clone());
        }
        for taken in self.simulation.steps_taken()..step {
            self.history.catch_up(&mut self.simulation)?;
            match self.step() {
                // A failed assertion was told of the first time.
                Err(error) if self.simulation.steps_taken() == taken => return Err(error),
                _ => {}
            }
        }
        self.history.catch_up(&mut self.simulation).map(|_| ())
    }

    /// The past is then shown by it too.
    pub fn use_mapping(&mut self, mapping: Arc<Mapping>) {
        self.staging.mapping = mapping;
        self.checkpoints.forget_after(0);
    }

    /// Lets the stage show an edit before the next step.
    pub fn preview(&mut self) {
        self.previewed = self.staging.preview(&mut self.simulation).ok();
    }

    /// `None` unless it is urgent, or the actors have moved since the last time.
    pub fn take_scene(&mut self, is_urgent: bool) -> Option<Scene> {
        let previewed = self.previewed.take();
        if !self.has_values || !(self.has_moved || is_urgent) {
            return previewed;
        }
        self.has_moved = false;
        self.staging.scene(&self.simulation).ok()
    }

    /// Notes which files of sound the coming step hears.
    pub fn listen_to(&mut self, links: &Links) {
        let seconds = |step| time::seconds(step, self.simulation.model().step_size());
        let end = seconds(self.simulation.steps_taken() + 1);
        for (path, first_step) in links.playing() {
            let start = seconds(first_step);
            match self.soundtrack.iter_mut().find(|track| track.start == start && track.path == path) {
                Some(track) => track.end = end,
                None => self.soundtrack.push(Track { path: path.to_owned(), start, end }),
            }
        }
    }

    /// The last step, with the wires of the member `focus`.
    pub fn sample(&self, focus: &str) -> Sample {
        self.sampler.sample(&self.simulation, self.simulation.model().member_index(focus).unwrap_or(0))
    }

    pub fn apply(&mut self, change: Change) -> Result<(), Error> {
        if self.simulation.steps_taken() <= 1 {
            self.first_changes.push(change.clone());
        }
        self.history.log_mut().apply(&mut self.simulation, change)?;
        Ok(())
    }

    pub fn press(&mut self, press: Change, release: Change, seconds: f64) -> Result<(), Error> {
        self.apply(press)?;
        let steps = (seconds / self.simulation.model().step_size()).ceil() as u64;
        self.releases.push((release, self.simulation.steps_taken() + steps));
        Ok(())
    }

    pub fn start_sound(&mut self, sound: Sound) {
        self.sound = Some((sound, self.simulation.steps_taken()));
        self.played.push((self.simulation.steps_taken(), sound.kind));
    }

    /// The sound, with its amplitude in the coming step. That is `None` once it is over.
    fn next_of_sound(&self) -> Option<(Sound, Option<f64>)> {
        let (sound, started) = self.sound?;
        let steps = self.simulation.steps_taken().saturating_sub(started);
        Some((sound, sound.kind.amplitude(steps as f64 * self.simulation.model().step_size())))
    }

    /// What the stage shows of the sound.
    pub fn sounding(&self) -> Option<(Sound, f32)> {
        if self.history.is_in_past() {
            return None;
        }
        let (sound, amplitude) = self.next_of_sound()?;
        Some((sound, amplitude.unwrap_or(0.0) as f32))
    }

    /// Applies what the sound and the pressed inputs have for the coming step.
    pub fn play(&mut self) -> Result<(), Error> {
        let step = self.simulation.steps_taken();
        for (release, _) in self.releases.extract_if(.., |(_, due)| *due <= step) {
            // The input may have been deleted since it was pressed.
            _ = self.history.log_mut().apply(&mut self.simulation, release);
        }
        let Some((sound, amplitude)) = self.next_of_sound() else { return Ok(()) };
        let applied = self.apply(sound.change(self.simulation.model(), amplitude.unwrap_or(0.0)));
        if amplitude.is_none() || applied.is_err() {
            self.sound = None;
        }
        applied
    }

    /// Makes this moment of the past the present.
    pub fn fork(&mut self) -> Result<(), Error> {
        self.history.fork(&mut self.simulation)?;
        let step = self.simulation.steps_taken();
        self.checkpoints.forget_after(step);
        let now = self.simulation.time();
        self.soundtrack.retain(|track| track.start <= now);
        for track in &mut self.soundtrack {
            track.end = track.end.min(now);
        }
        self.played.retain(|(started, _)| *started < step);
        self.sound.take_if(|(_, started)| *started >= step);
        for (_, due) in &mut self.releases {
            *due = step;
        }
        Ok(())
    }
}
