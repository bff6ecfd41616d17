//! What the window knows of the run.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use reflexa_links::Track as SoundTrack;
use reflexa_runtime::realtime::Timing;
use reflexa_runtime::replay::Explanation;
use reflexa_runtime::{MemberState, Model};
use reflexa_stage::Scene;

use super::sound::{Sound, SoundKind};
use super::track::Track;

pub const RECENT_STEPS: usize = 300;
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

impl Reading {
    /// `fading` is what is left of the glow after a step.
    fn take(&mut self, values: &[f64], fading: f32) {
        values.clone_into(&mut self.values);
        let mut strongest = 0.0f64;
        for &value in values {
            if value.abs() > strongest.abs() {
                strongest = value;
            }
        }
        let now = (strongest as f32).clamp(-1.0, 1.0);
        let faded = self.glow * fading;
        self.glow = if now.abs() >= faded.abs() { now } else { faded };
        self.recent.push_back(strongest as f32);
        keep_last(&mut self.recent, RECENT_STEPS);
    }
}

fn keep_last<T>(queue: &mut VecDeque<T>, most: usize) {
    queue.drain(..queue.len().saturating_sub(most));
}

/// The names of what a sample holds.
#[derive(Default)]
pub struct Contents {
    /// Each signal with its width.
    pub wires: Vec<(String, usize)>,
    pub probes: Vec<String>,
    /// The outputs that go on the list of states.
    pub states: Vec<String>,
}

/// One step.
pub struct Sample {
    pub step: u64,
    pub contents: Arc<Contents>,
    pub wires: Vec<f64>,
    /// By probe, then member.
    pub probes: Vec<f32>,
    /// Those that hold: the place among the contents' states, and the member.
    pub states: Vec<(usize, usize)>,
    pub events: Vec<Event>,
}

pub enum Update {
    /// A run begins.
    Started(Model),
    /// The run goes on with an edited model; the columns in the pairs were renamed.
    Edited(Model, Vec<(String, String)>),
    Stepped(Sample),
    /// Only its wires count.
    Previewed(Sample),
    /// Another member was chosen.
    Refocused,
    /// The next step is this one, again.
    Sought(u64),
    /// What came from this step on is forgotten.
    Forked(u64),
    Explained(Why),
    Failed(String),
    /// A block has ended the run, which waits.
    Halted,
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
    pub scene: Arc<Scene>,
    /// The files of sound that the run has heard.
    pub soundtrack: Vec<SoundTrack>,
    pub played: Vec<(u64, SoundKind)>,
    pub members: Vec<MemberState>,
    pub sound: Option<(Sound, f32)>,
    pub timing: Timing,
}

#[derive(Default)]
pub struct Live {
    pub model: Option<Model>,
    /// How many models the run has been handed.
    pub models: u64,
    /// How many times it has started from time 0.
    pub runs: u64,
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
    pub failure: Option<String>,
    pub has_halted: bool,
}

impl Live {
    pub fn step_size(&self) -> f64 {
        self.model.as_ref().map_or(0.01, Model::step_size)
    }

    pub fn members(&self) -> usize {
        self.model.as_ref().map_or(1, |model| model.members().len())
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
                *self =
                    Self { model: Some(model), models: self.models, runs: self.runs + 1, ..Self::default() };
            }
            Update::Edited(model, renamed) => self.edit(model, renamed),
            Update::Stepped(sample) => self.record(sample),
            Update::Previewed(sample) => self.record_wires(&sample),
            Update::Refocused => {
                for reading in self.wires.values_mut() {
                    reading.recent.clear();
                }
            }
            Update::Sought(step) => self.seek(step),
            Update::Forked(step) => self.fork(step),
            Update::Explained(why) => self.why = Some(why),
            Update::Failed(message) => self.failure = Some(message),
            Update::Halted => self.has_halted = true,
        }
    }

    fn seek(&mut self, step: u64) {
        if step != self.step {
            self.wires.clear();
        }
    }

    fn fork(&mut self, step: u64) {
        self.steps = step;
        self.why = None;
        self.events.retain(|event| event.step < step);
        for track in self.tracks.values_mut() {
            track.cut(step);
        }
        for spells in self.spells.values_mut().flat_map(HashMap::values_mut) {
            spells.retain(|spell| spell.start < step);
            for spell in spells {
                spell.end = spell.end.min(step);
            }
        }
    }

    fn edit(&mut self, model: Model, renamed: Vec<(String, String)>) {
        let Some(old) = self.model.replace(model.clone()) else { return };
        for (from, to) in renamed {
            if let Some(track) = self.tracks.remove(&from) {
                self.tracks.insert(to, track);
            }
        }
        if !old.members().eq(model.members()) {
            self.recast(&old, &model);
        }
    }

    /// Members keep their past by name.
    fn recast(&mut self, old: &Model, new: &Model) {
        let old_places: Vec<Option<usize>> = new.members().map(|name| old.member_index(name)).collect();
        let new_places: Vec<Option<usize>> = old.members().map(|name| new.member_index(name)).collect();
        for track in self.tracks.values_mut() {
            track.recast(&old_places);
        }
        self.spells.clear();
        self.events.retain_mut(|event| {
            let Some(member) = new_places[event.member] else { return false };
            event.member = member;
            true
        });
    }

    fn record(&mut self, sample: Sample) {
        let step = sample.step;
        self.record_wires(&sample);
        self.record_probes(&sample);
        let is_at_the_present = step + 1 >= self.steps;
        if is_at_the_present {
            self.record_states(&sample);
        }
        let is_new = step >= self.steps;
        self.step = step;
        self.steps = self.steps.max(step + 1);
        self.why.take_if(|why| why.event.step != step);
        if is_new {
            self.events.extend(sample.events);
        }
        keep_last(&mut self.events, MOST_EVENTS);
    }

    fn record_wires(&mut self, sample: &Sample) {
        let wires = &sample.contents.wires;
        let are_the_same =
            self.wires.len() == wires.len() && wires.iter().all(|(name, _)| self.wires.contains_key(name));
        if !are_the_same {
            let mut old = std::mem::take(&mut self.wires);
            for (name, _) in wires {
                self.wires.entry(name.clone()).or_insert_with(|| old.remove(name).unwrap_or_default());
            }
        }
        let fading = (-self.step_size() / AFTERGLOW).exp() as f32;
        let mut values = &sample.wires[..];
        for (name, width) in wires {
            if let (Some(reading), Some(own)) = (self.wires.get_mut(name), values.split_off(..*width)) {
                reading.take(own, fading);
            }
        }
    }

    fn record_probes(&mut self, sample: &Sample) {
        let names = &sample.contents.probes;
        let members = self.members();
        self.tracks.retain(|name, _| names.contains(name));
        for (name, values) in names.iter().zip(sample.probes.chunks(members)) {
            let track = self.tracks.entry(name.clone()).or_insert_with(|| Track::new(members, sample.step));
            if track.steps.end <= sample.step {
                track.push(sample.step, values);
            }
        }
    }

    fn record_states(&mut self, sample: &Sample) {
        let step = sample.step;
        for &(state, member) in &sample.states {
            let by_member = self.spells.entry(sample.contents.states[state].clone()).or_default();
            let spells = by_member.entry(member).or_default();
            match spells.back_mut() {
                Some(last) if last.end >= step => last.end = step + 1,
                _ => spells.push_back(step..step + 1),
            }
            keep_last(spells, MOST_SPELLS);
        }
    }
}
