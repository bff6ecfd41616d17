//! Real sound as an input: a file, or samples on standard input.

mod envelope;

use std::fs::File;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, TryRecvError, bounded};
use envelope::Envelope;
pub use envelope::{Raw, SAMPLE_FORMATS};
use reflexa_runtime::{Change, Error, Model, Variable};
use reflexa_source::text::describe;
use reflexa_source::time;
use symphonia::core::io::ReadOnlySource;

use crate::{Monitor, Settings};

const QUEUED_SECONDS: f64 = 0.5;
/// A microphone's clock may be faster than the run's. Past this backlog, one step in so many takes two
/// levels.
const BACKLOG_SECONDS: f64 = 0.15;
const HURRY_EVERY: u64 = 50;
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
    first_step: u64,
    level: Option<f64>,
    monitor: Arc<Monitor>,
}

fn read_file(path: &Path, step_size: f64, gain: f64) -> Result<Source, Error> {
    let unreadable = |cause: String| Error::new(format!("cannot read {}: {cause}", path.display()));
    let file = File::open(path).map_err(|cause| unreadable(describe(&cause)))?;
    let mut levels = Vec::new();
    let envelope = Envelope::new(step_size, gain, |level| {
        levels.push(level);
        true
    });
    // The decoder panics on some impossible headers, such as a rate of 0.
    let cause = match catch_unwind(AssertUnwindSafe(|| envelope.read_encoded(Box::new(file)))) {
        Ok(Ok(())) => return Ok(Source::File { levels, step_size }),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "its header is damaged".to_owned(),
    };
    let help = "it takes WAV or FLAC; samples with no header can come on standard input";
    Err(unreadable(cause).with_help(help.to_owned()))
}

fn listen(step_size: f64, settings: &Settings, monitor: &Arc<Monitor>) -> Source {
    let (outbox, levels) = bounded(time::steps(QUEUED_SECONDS, step_size).clamp(2, 1 << 16) as usize);
    let raw = settings.raw.clone();
    let monitor = monitor.clone();
    // Nobody waits for this thread, since a read of standard input cannot be called off.
    std::thread::spawn(move || {
        if let Err(cause) = read_standard_input(step_size, &raw, &outbox) {
            monitor.fail(format!("cannot read the sound: {cause}"));
        }
    });
    Source::Stream { levels, is_paced: settings.is_paced }
}

fn read_standard_input(step_size: f64, raw: &Raw, outbox: &Sender<f64>) -> Result<(), String> {
    let envelope = Envelope::new(step_size, raw.gain, |level| outbox.send(level).is_ok());
    let mut start = Vec::new();
    io::stdin().take(4).read_to_end(&mut start).map_err(|cause| describe(&cause))?;
    let has_header = start == b"RIFF" || start == b"fLaC";
    let source = io::Cursor::new(start).chain(io::stdin());
    if has_header {
        envelope.read_encoded(Box::new(ReadOnlySource::new(source))).map_err(|cause| cause.to_string())
    } else {
        envelope.read_raw(source, raw).map_err(|cause| describe(&cause))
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
        let (name, path) = match target.split_once('=') {
            Some(parts) if !Path::new(target).exists() => parts,
            _ => ("amplitude", target),
        };
        let input_name = if model.input(name)?.width() > 1 { format!("{name}[0]") } else { name.to_owned() };
        let source = match path {
            "-" => listen(model.step_size(), settings, monitor),
            _ => read_file(path.as_ref(), model.step_size(), settings.raw.gain)?,
        };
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
            self.monitor.be_well("over");
        }
        next.is_some()
    }
}
