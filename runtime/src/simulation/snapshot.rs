//! A run at one moment, in memory or as bytes.
//!
//! The bytes are a mark, a format number, the model's fingerprint, the [`Saved`] run in postcard's encoding,
//! and a checksum of all that. Numbers in the frame have their low byte first.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Simulation;
use super::retune::{Fade, live_changes};
use super::run::{Run, Values, allocate};
use crate::cast::assignment::Rule;
use crate::cast::tuning::Retune;
use crate::exec::Machine;
use crate::exec::preview::Readings;
use crate::exec::saved::SavedMemory;
use crate::model::columns;
use crate::plan::PlanRequest;
use crate::{Error, Model};

const MARK: &[u8] = b"Reflexa snapshot";
const FORMAT: u32 = 1;

/// A run as it was at one moment: its state, random streams, parameters and watched signals.
#[derive(Clone)]
pub struct Snapshot(Run);

/// What a run holds beyond its model.
#[derive(Serialize, Deserialize)]
struct Saved {
    steps_taken: u64,
    next_cue: usize,
    is_stopped: bool,
    patterns: Option<Vec<String>>,
    /// For each member.
    live_changes: Vec<Option<Retune>>,
    /// By element and member.
    fades: Vec<((usize, usize), Fade)>,
    memory: SavedMemory,
    /// Of the watched signals, by column and then member, once a step has computed them.
    values: Option<Vec<Vec<f64>>>,
}

impl Simulation {
    /// Copies the run as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.run.clone())
    }

    /// Goes back, or forward, to a snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.run = snapshot.0.clone();
        self.run.memory.divide(self.machine.threads);
        self.events.list.clear();
    }
}

impl Snapshot {
    /// How many steps the run had taken.
    pub fn steps_taken(&self) -> u64 {
        self.0.steps_taken
    }

    /// The snapshot for a file or another process. The bytes do not hold the model.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MARK.to_vec();
        bytes.extend(FORMAT.to_le_bytes());
        bytes.extend(fingerprint(&self.0.model).to_le_bytes());
        let mut bytes = encode(&Saved::of(&self.0), bytes);
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. Once it is [restored](Simulation::restore), the run goes
    /// on to the bit.
    ///
    /// The model must be loaded from the same diagrams, cast, inputs, seed, step and solver as the one
    /// that ran. Its duration, comments, docs and layout may differ. Any other model, and damaged bytes, get
    /// an error.
    pub fn from_bytes(model: &Model, bytes: &[u8]) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(MARK).ok_or_else(|| Error::new("these bytes are no snapshot"))?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let format = u32::from_le_bytes(*format);
        if format != FORMAT {
            let message = format!(
                "the snapshot has format {format}, but this version of Reflexa reads format {FORMAT}"
            );
            return Err(Error::new(message).with_help("open it with the Reflexa that made it".to_owned()));
        }
        let (rest, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
        if xxh3_64(&bytes[..bytes.len() - checksum.len()]) != u64::from_le_bytes(*checksum) {
            return Err(damaged());
        }
        let (of_model, body) = rest.split_first_chunk().ok_or_else(damaged)?;
        if u64::from_le_bytes(*of_model) != fingerprint(model) {
            let help = "load the diagram, cast, inputs, seed, step and solver that it was taken with";
            return Err(Error::new("the snapshot is of another model").with_help(help.to_owned()));
        }
        let saved: Saved = postcard::from_bytes(body).map_err(|_| damaged())?;
        saved.into_run(model).map(Self)
    }
}

fn damaged() -> Error {
    Error::new("the snapshot is damaged or cut short")
}

fn encode(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("lists of numbers and texts can always be encoded")
}

/// A hash of all in a model that decides how a run goes on.
fn fingerprint(model: &Model) -> u64 {
    let program = &model.program;
    let cast = &model.cast;
    let mut bytes =
        encode(&(program.digest, program.h, model.solver().name(), &*model.input_table), Vec::new());
    // Another release, or another block of one's own, may keep other state for the same diagram.
    let registers = program.circuit.registers.iter().map(|register| &register.key);
    for key in registers.chain(program.circuit.delay_lines.iter().map(|line| &line.key)) {
        bytes = encode(&(&key.path, key.block_type, key.name, key.element), bytes);
    }
    for ((name, tuning), keys) in model.members().zip(&cast.roster.tunings).zip(model.member_keys().iter()) {
        bytes = encode(&(name, keys, &tuning.sets, &tuning.own, &tuning.conditions), bytes);
    }
    let sets: Vec<_> = cast.sets.0.iter().map(|(name, set)| (name, &set.assignments)).collect();
    let cues: Vec<_> = cast.scenario.cues.iter().map(|cue| (cue.step, &cue.retune)).collect();
    for curve in &cast.scenario.curves {
        bytes = encode(curve, bytes);
    }
    xxh3_64(&encode(&(sets, cues, &cast.conditions), bytes))
}

impl Saved {
    fn of(run: &Run) -> Self {
        let column =
            |&(value, _): &_| run.model.cast.everyone().map(|member| run.signal(value, member)).collect();
        Self {
            steps_taken: run.steps_taken,
            next_cue: run.next_cue,
            is_stopped: run.is_stopped,
            patterns: run.patterns.clone(),
            live_changes: run.tunings.iter().map(|tuning| live_changes(tuning)).collect(),
            fades: run.fades.iter().map(|(&key, &fade)| (key, fade)).collect(),
            memory: run.memory.save(),
            values: run.columns.values().map(column).collect(),
        }
    }

    /// A checksum finds accidents. This keeps bytes that were made up from causing a panic.
    fn fits(&self, model: &Model, columns: usize) -> bool {
        let members = model.members().len();
        let elements = model.program.param_values.len();
        let is_valid_change = |change: &Retune| {
            change.sets.iter().flatten().all(|&set| set < model.sets().len())
                && change.clear.iter().all(|&element| element < elements)
                && change.params.iter().all(|param| param.element < elements)
                && !change.params.iter().any(|param| matches!(param.rule, Rule::Grid { columns: 0, .. }))
        };
        let is_valid_fade = |&((element, member), fade): &((usize, usize), Fade)| {
            element < elements && member < members && fade.start <= self.steps_taken
        };
        let has_shape = |values: &Vec<Vec<f64>>| {
            values.len() == columns && values.iter().all(|column| column.len() == members)
        };
        self.steps_taken <= i64::MAX as u64
            && self.next_cue <= model.cast.scenario.cues.len()
            && self.live_changes.len() == members
            && self.live_changes.iter().flatten().all(is_valid_change)
            && self.fades.iter().all(is_valid_fade)
            && self.values.as_ref().is_none_or(has_shape)
            && self.memory.fits(&model.program, members, columns)
    }

    fn into_run(self, model: &Model) -> Result<Run, Error> {
        let columns = match &self.patterns {
            Some(patterns) => columns::select(&model.program, patterns).map_err(|_| damaged())?,
            None => columns::outputs(&model.program),
        };
        if !self.fits(model, columns.len()) {
            return Err(damaged());
        }

        let identities = model.member_keys();
        let request = PlanRequest {
            watched: columns.values().copied().collect(),
            ..self.memory.request(&model.program, identities.len())
        };
        let mut memory = allocate(model, request, &identities, Machine::default())?;
        memory.load(&self.memory);
        memory.settle()?;

        let mut tunings = model.cast.roster.tunings.clone();
        for (tuning, change) in tunings.iter_mut().zip(&self.live_changes) {
            if let Some(change) = change {
                *tuning = Arc::new(tuning.after(change));
            }
        }
        let mut readings = Readings::default();
        for (&(value, _), numbers) in columns.values().zip(self.values.iter().flatten()) {
            // Two columns can be one value.
            if readings.values.insert(value) {
                readings.numbers.extend(numbers);
            }
        }
        Ok(Run {
            model: model.clone(),
            memory,
            identities,
            tunings,
            fades: self.fades.into_iter().collect(),
            patterns: self.patterns,
            columns: Arc::new(columns),
            steps_taken: self.steps_taken,
            next_cue: self.next_cue,
            is_stopped: self.is_stopped,
            values: if self.values.is_some() { Values::InReadings } else { Values::Missing },
            readings,
        })
    }
}
