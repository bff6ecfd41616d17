//! What the window knows of the run.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use reflexa_runtime::Model;
use reflexa_runtime::authoring::{Explanation, MemberState};
use reflexa_runtime::realtime::Timing;

use super::scene::Scene;
use super::sound::Sound;
use super::track::Track;

const RECENT_STEPS: usize = 300;
const MOST_SPELLS: usize = 500;
const MOST_EVENTS: usize = 20_000;
/// The seconds in which a wire's light fades, so that a pulse of one step can be seen.
const AFTERGLOW: f64 = 0.25;

#[derive(Clone)]
pub struct Event {
    pub step: u64,
    pub member: usize,
    pub name: String,
    pub words: String,
    pub details: String,
    pub block: String,
}

/// One signal of the chosen member.
#[derive(Default)]
pub struct Reading {
    pub values: Vec<f64>,
    /// From 0 to 1, or to -1 for a negative value.
    pub glow: f32,
    /// Of its strongest element.
    pub recent: VecDeque<f32>,
}

/// The names of what a sample holds.
#[derive(Default)]
pub struct Contents {
    /// Each signal with its width.
    pub wires: Vec<(String, usize)>,
    pub probes: Vec<String>,
    /// The outputs that go on the timeline.
    pub states: Vec<String>,
}

/// One step.
pub struct Sample {
    pub step: u64,
    pub contents: Arc<Contents>,
    pub wires: Vec<f64>,
    /// By probe, then member.
    pub probes: Vec<f32>,
    /// Those that hold, each with the member.
    pub states: Vec<(usize, usize)>,
    pub events: Vec<Event>,
}

pub enum Update {
    /// A run begins.
    Started(Model),
    /// The run goes on with an edited model; the columns in the pairs were renamed.
    Edited(Model, Vec<(String, String)>),
    Stepped(Sample),
    /// Another member was chosen.
    Refocused,
    /// The next step is this one, again.
    Sought(u64),
    /// What came from this step on is forgotten.
    Forked(u64),
    Explained(Why),
    Failed(String),
}

/// What led to an action.
pub struct Why {
    pub event: Event,
    pub member: String,
    pub explanation: Explanation,
}

/// What only the latest of matters.
#[derive(Default)]
pub struct Present {
    pub scene: Scene,
    pub members: Arc<[MemberState]>,
    pub sound: Option<(Sound, f32)>,
    pub timing: Timing,
}

#[derive(Default)]
pub struct Live {
    pub model: Option<Model>,
    /// How many models the run has been handed.
    pub models: u64,
    /// The step that is shown, and how many there have been.
    pub step: u64,
    pub steps: u64,
    pub why: Option<Why>,
    pub present: Present,
    pub wires: HashMap<String, Reading>,
    pub tracks: HashMap<String, Track>,
    /// By signal and member, the steps in which it held.
    pub spells: HashMap<String, HashMap<usize, VecDeque<Range<u64>>>>,
    pub events: VecDeque<Event>,
    /// Each member's last action of each name.
    pub latest: Vec<HashMap<String, Event>>,
    pub failure: Option<String>,
}

impl Live {
    pub fn step_size(&self) -> f64 {
        self.model.as_ref().map_or(0.01, Model::step_size)
    }

    pub fn time(&self) -> f64 {
        self.step as f64 * self.step_size()
    }

    /// The time of the latest step, which is past the one shown after going back.
    pub fn end(&self) -> f64 {
        self.steps.saturating_sub(1) as f64 * self.step_size()
    }

    pub fn take(&mut self, update: Update) {
        match update {
            Update::Started(model) => {
                let latest = vec![HashMap::new(); model.members().len()];
                *self = Self { model: Some(model), models: self.models, latest, ..Self::default() };
            }
            Update::Edited(model, renamed) => self.edit(model, renamed),
            Update::Stepped(sample) => self.record(sample),
            Update::Refocused => self.wires.values_mut().for_each(|reading| reading.recent.clear()),
            Update::Sought(step) => self.seek(step),
            Update::Forked(step) => self.fork(step),
            Update::Explained(why) => self.why = Some(why),
            Update::Failed(message) => self.failure = Some(message),
        }
    }

    fn seek(&mut self, step: u64) {
        if step != self.step {
            self.wires.clear();
        }
        self.latest.iter_mut().for_each(HashMap::clear);
        for event in self.events.iter().take_while(|event| event.step < step) {
            self.latest[event.member].insert(event.name.clone(), event.clone());
        }
    }

    fn fork(&mut self, step: u64) {
        (self.steps, self.why) = (step, None);
        self.events.retain(|event| event.step < step);
        self.tracks.values_mut().for_each(|track| track.cut(step));
        for spells in self.spells.values_mut().flat_map(HashMap::values_mut) {
            spells.retain(|spell| spell.start < step);
            spells.iter_mut().for_each(|spell| spell.end = spell.end.min(step));
        }
    }

    fn edit(&mut self, model: Model, renamed: Vec<(String, String)>) {
        let Some(old) = self.model.replace(model.clone()) else { return };
        for (from, to) in renamed {
            self.tracks.remove(&from).into_iter().for_each(|track| _ = self.tracks.insert(to.clone(), track));
        }
        if old.members().eq(model.members()) {
            return;
        }
        let places = |from: &Model, to: &Model| -> Vec<Option<usize>> {
            let index: HashMap<&str, usize> = to.members().zip(0..).collect();
            from.members().map(|name| index.get(name).copied()).collect()
        };
        let (was, is) = (places(&model, &old), places(&old, &model));
        self.tracks.values_mut().for_each(|track| track.recast(&was));
        self.spells.clear();
        self.latest = was
            .iter()
            .map(|was| was.map(|was| std::mem::take(&mut self.latest[was])).unwrap_or_default())
            .collect();
        self.events.retain_mut(|event| is[event.member].inspect(|&member| event.member = member).is_some());
    }

    fn record(&mut self, sample: Sample) {
        let Sample { step, contents, .. } = &sample;
        let fading = (-self.step_size() / AFTERGLOW).exp() as f32;
        let mut values = &sample.wires[..];
        if self.wires.len() != contents.wires.len()
            || contents.wires.iter().any(|(name, _)| !self.wires.contains_key(name))
        {
            self.wires = contents
                .wires
                .iter()
                .map(|(name, _)| (name.clone(), self.wires.remove(name).unwrap_or_default()))
                .collect();
        }
        for (name, width) in &contents.wires {
            let (Some(reading), Some(own)) = (self.wires.get_mut(name), values.split_off(..*width)) else {
                continue;
            };
            own.clone_into(&mut reading.values);
            let strongest =
                own.iter().fold(0.0, |most: f64, &value| if value.abs() > most.abs() { value } else { most })
                    as f32;
            let (now, faded) = (strongest.clamp(-1.0, 1.0), reading.glow * fading);
            reading.glow = if now.abs() >= faded.abs() { now } else { faded };
            reading.recent.push_back(strongest);
            reading.recent.drain(..reading.recent.len().saturating_sub(RECENT_STEPS));
        }
        let members = self.latest.len();
        self.tracks.retain(|name, _| contents.probes.contains(name));
        for (name, values) in contents.probes.iter().zip(sample.probes.chunks(members)) {
            let track = self.tracks.entry(name.clone()).or_insert_with(|| Track::new(members, *step));
            if track.steps.end <= *step {
                track.push(*step, values);
            }
        }
        for &(state, member) in sample.states.iter().filter(|_| step + 1 >= self.steps) {
            let spells =
                self.spells.entry(contents.states[state].clone()).or_default().entry(member).or_default();
            match spells.back_mut() {
                Some(last) if last.end >= *step => last.end = step + 1,
                _ => spells.push_back(*step..step + 1),
            }
            spells.drain(..spells.len().saturating_sub(MOST_SPELLS));
        }
        let is_new = *step >= self.steps;
        (self.step, self.steps) = (*step, self.steps.max(step + 1));
        self.why.take_if(|why| why.event.step != *step);
        for event in sample.events {
            self.latest[event.member].insert(event.name.clone(), event.clone());
            self.events.extend(is_new.then_some(event));
        }
        self.events.drain(..self.events.len().saturating_sub(MOST_EVENTS));
    }
}
