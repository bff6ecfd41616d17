//! Real sound as an input: a file, or samples on standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crossbeam_channel::{Receiver, TryRecvError, bounded};
use symphonia::core::io::ReadOnlySource;

use super::envelope::Envelope;
use super::{Monitor, Settings};
use crate::{Change, Error, Model};
use reflexa_source::text::describe;
use reflexa_source::time;

const QUEUED_SECONDS: f64 = 0.5;
/// A microphone's clock may be faster than the run's. Past this backlog, one step in so many takes two levels.
const BACKLOG_SECONDS: f64 = 0.15;
const HURRY_EVERY: u64 = 50;

enum Source {
    /// With the step size that they are for.
    Levels(Vec<f64>, f64),
    Stream {
        levels: Receiver<f64>,
        may_wait: bool,
    },
}

pub struct Sound {
    input: String,
    source: Source,
    first_step: u64,
    level: Option<f64>,
    monitor: Arc<Monitor>,
}

fn read_file(path: &Path, h: f64, gain: f64) -> Result<Vec<f64>, Error> {
    let unreadable = |cause: String| Error::new(format!("cannot read {}: {cause}", path.display()));
    let (file, mut levels) = (File::open(path).map_err(|cause| unreadable(describe(&cause)))?, Vec::new());
    let envelope = Envelope::new(h, gain, |level| {
        levels.push(level);
        true
    });
    // The decoder panics on some impossible headers, such as a rate of 0.
    let read = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        envelope.read_encoded(Box::new(file)).map_err(|cause| cause.to_string())
    }));
    let help = "it takes WAV or FLAC; samples with no header can come on standard input";
    read.unwrap_or_else(|_| Err("its header is damaged".to_owned()))
        .map_err(|cause| unreadable(cause).with_help(help.to_owned()))?;
    Ok(levels)
}

fn listen(h: f64, settings: &Settings, monitor: &Arc<Monitor>) -> Source {
    let (outbox, levels) = bounded(time::steps(QUEUED_SECONDS, h).clamp(2, 1 << 16) as usize);
    let (raw, monitor) = (settings.raw.clone(), monitor.clone());
    // Nobody waits for this thread, since a read of standard input cannot be called off.
    std::thread::spawn(move || {
        let (envelope, mut start) =
            (Envelope::new(h, raw.gain, |level| outbox.send(level).is_ok()), Vec::new());
        _ = io::stdin().take(4).read_to_end(&mut start);
        let (has_header, source) =
            (start == b"RIFF" || start == b"fLaC", io::Cursor::new(start).chain(io::stdin()));
        let outcome = match has_header {
            true => envelope
                .read_encoded(Box::new(ReadOnlySource::new(source)))
                .map_err(|cause| cause.to_string()),
            false => envelope.read_raw(source, &raw).map_err(|cause| describe(&cause)),
        };
        outcome.unwrap_or_else(|cause| monitor.fail(format!("cannot read the sound: {cause}")));
    });
    Source::Stream { levels, may_wait: !settings.is_paced }
}

impl Sound {
    pub fn open(
        target: &str,
        settings: &Settings,
        model: &Model,
        monitor: &Arc<Monitor>,
    ) -> Result<Self, Error> {
        let (input, path) =
            target.split_once('=').filter(|_| !Path::new(target).exists()).unwrap_or(("amplitude", target));
        let (_, elements) = model.program.inputs.find(input)?;
        let (input, h) =
            (if elements.len() > 1 { format!("{input}[0]") } else { input.to_owned() }, model.step_size());
        let source = match path {
            "-" => listen(h, settings, monitor),
            _ => Source::Levels(read_file(path.as_ref(), h, settings.raw.gain)?, h),
        };
        monitor.be_well(&format!("playing into {input}"));
        Ok(Self { input, source, first_step: 0, level: None, monitor: monitor.clone() })
    }

    pub fn starting_at(self, first_step: u64) -> Self {
        Self { first_step, ..self }
    }

    /// The seconds that a file lasts.
    pub fn length(&self) -> Option<f64> {
        if let Source::Levels(levels, h) = &self.source {
            Some(time::seconds(levels.len().saturating_sub(1) as u64, *h))
        } else {
            None
        }
    }

    /// `None` once it is over.
    fn next_level(&self, step: u64, h: f64) -> Option<f64> {
        match &self.source {
            Source::Levels(levels, own) => {
                levels.get((step.saturating_sub(self.first_step) as f64 * h / own).round() as usize).copied()
            }
            Source::Stream { levels, may_wait: true } => levels.recv().ok(),
            Source::Stream { levels, .. } => match levels.try_recv() {
                Ok(level)
                    if step.is_multiple_of(HURRY_EVERY) && levels.len() as f64 * h > BACKLOG_SECONDS =>
                {
                    Some(level.max(levels.try_recv().unwrap_or(level)))
                }
                Ok(level) => Some(level),
                Err(TryRecvError::Empty) => Some(
                    self.level
                        .filter(|&level| level > 1e-3)
                        .map_or(0.0, |level| level * (-h / BACKLOG_SECONDS).exp()),
                ),
                Err(TryRecvError::Disconnected) => None,
            },
        }
    }

    /// False once it is over, and has left the input silent.
    pub fn play(&mut self, step: u64, model: &Model, apply: &mut impl FnMut(Change, &Monitor)) -> bool {
        let next = self.next_level(step, model.step_size()).filter(|_| !self.monitor.is_closed());
        let level = next.unwrap_or(0.0);
        if self.level.replace(level) != Some(level) {
            let within = model
                .program
                .inputs
                .find(&self.input)
                .map_or(level, |(input, _)| level.min(input.limits.max).max(input.limits.min));
            apply(Change::for_all().input(&self.input, &[within]), &self.monitor);
        }
        self.monitor.pass(u64::from(next.is_some()));
        if next.is_none() && !self.monitor.has_failed() {
            self.monitor.be_well("over");
        }
        next.is_some()
    }
}
