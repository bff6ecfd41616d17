//! One run in the editor, from time 0 until it is reset.

use reflexa_runtime::replay::History;
use reflexa_runtime::{Change, Error, Model, Setup, Simulation};

use super::live::Sample;
use super::sampler::{Interest, Sampler};
use super::sound::Sound;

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
}

impl Run {
    pub fn new(model: &Model, setup: Setup, interest: &Interest) -> Result<Self, Error> {
        let mut simulation = Simulation::new(model)?;
        Ok(Self {
            history: History::new(setup, &simulation),
            sampler: Sampler::new(&mut simulation, interest)?,
            simulation,
            shown: model.clone(),
            sound: None,
            releases: Vec::new(),
            has_values: false,
        })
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

    /// The last step, with the wires of the member `focus`.
    pub fn sample(&self, focus: &str) -> Sample {
        self.sampler.sample(&self.simulation, self.simulation.model().member_index(focus).unwrap_or(0))
    }

    pub fn apply(&mut self, change: Change) -> Result<(), Error> {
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
        self.sound.take_if(|(_, started)| *started >= step);
        for (_, due) in &mut self.releases {
            *due = step;
        }
        Ok(())
    }
}
