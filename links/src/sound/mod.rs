//! Real sound as an input: a file, or samples on standard input.

pub mod decode;
mod envelope;
mod samples;
mod wav;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use crossbeam_channel::{Receiver, Select, TryRecvError, bounded};
use envelope::Envelope;
use reflexa_runtime::{Change, Error, Model, Variable};
use reflexa_source::document::diagram::USUAL_SOUND_INPUT;
use reflexa_source::text::describe;
use reflexa_source::{interrupt, time};
pub use samples::{Raw, SAMPLE_FORMATS, Samples};

use crate::{Monitor, Settings};

const REMEMBERED_FILES: usize = 64;
const QUEUED_SECONDS: f64 = 0.5;
/// A microphone's clock may be faster than the run's. Past this backlog, one step in so many takes two
/// levels.
pub const BACKLOG_SECONDS: f64 = 0.15;
pub const HURRY_EVERY: u64 = 50;
/// While no samples come, the level dies away down to this, and is then 0.
const FAINTEST_LEVEL: f64 = 1e-3;

enum Source {
    /// A level for each step of this size.
    File {
        levels: Vec<f64>,
        step_size: f64,
    },
    Stream {
        levels: Receiver<f64>,
        is_paced: bool,
    },
}

pub struct Sound {
    input_name: String,
    /// `None` if an edit has removed it.
    input: Option<Variable>,
    source: Source,
    pub first_step: u64,
    level: Option<f64>,
    pub monitor: Arc<Monitor>,
}

/// Does work that reads a file of sound. `None` if the user stopped it.
pub fn read_with<T: Send + 'static>(
    path: &Path,
    work: impl FnOnce(&Path) -> Result<T, String> + Send + 'static,
) -> Result<Option<T>, Error> {
    let owned = path.to_owned();
    let cause = match interrupt::wait_for(move || work(&owned)) {
        Ok(Some(Ok(read))) => return Ok(Some(read)),
        Ok(None) if interrupt::is_raised() => return Ok(None),
        Ok(None) => "it is damaged".to_owned(),
        Ok(Some(Err(cause))) => cause,
        Err(cause) => describe(&cause),
    };
    let help = format!("save it as {}; samples with no header can come on standard input", decode::FORMATS);
    Err(Error::new(format!("cannot read {}: {cause}", path.display()))
        .with_help(path.exists().then_some(help)))
}

/// Waits until something can be received, or the user stops the run.
pub fn wait_for<T>(queue: &Receiver<T>) {
    let mut select = Select::new();
    select.recv(queue);
    while !interrupt::is_raised() && select.ready_timeout(Duration::from_millis(50)).is_err() {}
}

fn read_levels(path: &Path, step_size: f64, gain: f64) -> Result<Option<Vec<f64>>, Error> {
    read_with(path, move |path| {
        let mut levels = Vec::new();
        let mut envelope = Envelope::new(step_size, gain, |level| {
            levels.push(level);
            true
        });
        decode::read_file(path, |samples| envelope.add(samples))?;
        envelope.finish();
        Ok(levels)
    })
}

/// A [sound reader](reflexa_runtime::Setup::sound_reader). It remembers the last few files, since a diagram
/// is loaded anew at each edit.
pub fn sound_levels(path: &Path, step_size: f64) -> Result<Vec<f64>, Error> {
    type Version = (PathBuf, Option<(SystemTime, u64)>, f64);
    static KNOWN: Mutex<VecDeque<(Version, Vec<f64>)>> = Mutex::new(VecDeque::new());
    let written = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
    let version = (path.to_owned(), written, step_size);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, levels)) = known.iter().find(|(known, _)| *known == version) {
        return Ok(levels.clone());
    }
    let levels = read_levels(path, step_size, 1.0)?.ok_or_else(|| Error::new("it was stopped"))?;
    known.push_front((version, levels.clone()));
    known.truncate(REMEMBERED_FILES);
    Ok(levels)
}

fn listen(step_size: f64, settings: &Settings, monitor: &Arc<Monitor>) -> Source {
    let (outbox, levels) = bounded(time::steps(QUEUED_SECONDS, step_size).clamp(2, 1 << 16) as usize);
    let raw = settings.raw.clone();
    let monitor = monitor.clone();
    // Nobody waits for this thread, since a read of standard input cannot be called off.
    std::thread::spawn(move || {
        let mut envelope = Envelope::new(step_size, raw.gain, |level| outbox.send(level).is_ok());
        match decode::read_standard_input(&raw, |samples| envelope.add(samples)) {
            Ok(()) => envelope.finish(),
            Err(cause) => monitor.fail(format!("cannot read the sound: {cause}")),
        }
    });
    Source::Stream { levels, is_paced: settings.is_paced }
}

/// The name of the input, and the path.
pub fn split_target(target: &str) -> (&str, &str) {
    match target.split_once('=') {
        Some(parts) if !Path::new(target).exists() => parts,
        _ => (USUAL_SOUND_INPUT, target),
    }
}

impl Sound {
    /// `target` is a path or `-`, perhaps after an input's name and `=`.
    pub fn open(
        target: &str,
        settings: &Settings,
        model: &Model,
        monitor: &Arc<Monitor>,
    ) -> Result<Self, Error> {
        let (name, path) = split_target(target);
        let input_name = if model.input(name)?.width() > 1 { format!("{name}[0]") } else { name.to_owned() };
        let source = match path {
            "-" => listen(model.step_size(), settings, monitor),
            _ => {
                let levels = read_levels(path.as_ref(), model.step_size(), settings.raw.gain)?;
                Source::File { levels: levels.unwrap_or_default(), step_size: model.step_size() }
            }
        };
        if model.holds(&input_name) {
            monitor.warn(&format!("it takes the place of --input for `{input_name}`"));
        }
        monitor.be_well(&format!("playing into {input_name}"));
        Ok(Self { input_name, input: None, source, first_step: 0, level: None, monitor: monitor.clone() })
    }

    pub fn starting_at(self, first_step: u64) -> Self {
        Self { first_step, ..self }
    }

    /// Looks its input up in a model.
    pub fn follow(&mut self, model: &Model) {
        self.input = model.input(&self.input_name).ok();
    }

    /// The seconds that a file lasts.
    pub fn length(&self) -> Option<f64> {
        let Source::File { levels, step_size } = &self.source else { return None };
        Some(time::seconds(levels.len().saturating_sub(1) as u64, *step_size))
    }

    /// A run that is not paced waits for its sound. This does so ahead, until the user stops it.
    pub fn wait(&self) {
        if let Source::Stream { levels, is_paced: false } = &self.source {
            wait_for(levels);
        }
    }

    /// `None` once it is over.
    fn next_level(&self, step: u64, step_size: f64) -> Option<f64> {
        match &self.source {
            Source::File { levels, step_size: own_step_size } => {
                let seconds = step.saturating_sub(self.first_step) as f64 * step_size;
                levels.get((seconds / own_step_size).round() as usize).copied()
            }
            Source::Stream { levels, is_paced: false } => levels.recv().ok(),
            Source::Stream { levels, is_paced: true } => self.next_live_level(levels, step, step_size),
        }
    }

    fn next_live_level(&self, levels: &Receiver<f64>, step: u64, step_size: f64) -> Option<f64> {
        match levels.try_recv() {
            Ok(level) => {
                let is_behind = levels.len() as f64 * step_size > BACKLOG_SECONDS;
                if is_behind && step.is_multiple_of(HURRY_EVERY) {
                    Some(level.max(levels.try_recv().unwrap_or(level)))
                } else {
                    Some(level)
                }
            }
            Err(TryRecvError::Empty) => match self.level {
                Some(level) if level > FAINTEST_LEVEL => Some(level * (-step_size / BACKLOG_SECONDS).exp()),
                _ => Some(0.0),
            },
            Err(TryRecvError::Disconnected) => None,
        }
    }

    /// False once it is over, and has left the input silent.
    pub fn play(&mut self, step: u64, model: &Model, apply: &mut impl FnMut(Change, &Monitor)) -> bool {
        let next = if self.monitor.is_closed() { None } else { self.next_level(step, model.step_size()) };
        let level = next.unwrap_or(0.0);
        if self.level != Some(level) {
            self.level = Some(level);
            let within = self.input.as_ref().map_or(level, |input| level.min(input.max()).max(input.min()));
            apply(Change::for_all().input(&self.input_name, &[within]), &self.monitor);
        }
        if next.is_some() {
            self.monitor.pass(1);
        } else if !self.monitor.has_failed() {
            self.monitor.be_well("played to its end");
        }
        next.is_some()
    }
}
