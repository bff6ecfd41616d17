//! A speaker's voice, played into every input that `hears` a feature of it.

mod ears;
mod source;

use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use ears::{Ears, Heard, Presence};
use reflexa_runtime::{Change, Error, Model};
use reflexa_speech::{FRAME_RATE, Frame};
pub use source::{Talk, VoiceSource};

use crate::sound::{BACKLOG_SECONDS, HURRY_EVERY, wait_for};
use crate::{Monitor, Settings};

/// A live voice that is late keeps its last frame for so long, and is then silent.
const LONGEST_HOLD_SECONDS: f64 = 0.25;

enum Frames {
    Kept(Talk),
    Queued(Receiver<Option<Frame>>, Pace),
}

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// The run waits for each frame.
    Awaited,
    /// The run takes those that are due, if they have come.
    Clocked,
    /// The run takes all that have come, so that it hears the speaker as soon as it can.
    Latest,
    /// The run takes those that are due, if they have come, and never hurries.
    Fed,
}

pub struct Voice {
    frames: Frames,
    ears: Ears,
    heard: Heard,
    pub first_step: u64,
    next_step: u64,
    /// How many frames were due when one last came.
    last_came: u64,
    pub monitor: Arc<Monitor>,
}

fn ears_of(model: &Model) -> Result<Ears, Error> {
    let ears = Ears::of(model);
    if ears.is_empty() {
        let help = "give it one, as in `inputs.f = { hears = \"pitch\" }`, or try lib:audience/hall";
        return Err(Error::new("the diagram has no input that hears a voice").with_help(help.to_owned()));
    }
    Ok(ears)
}

/// Whether more is left than of a sound that is as long as the run.
fn goes_on(frames: &Receiver<Option<Frame>>) -> bool {
    (0..FRAME_RATE / 10).all(|_| frames.recv_timeout(Duration::from_millis(200)).is_ok())
}

impl Voice {
    pub fn open(
        target: &str,
        settings: &Settings,
        model: &Model,
        monitor: &Arc<Monitor>,
    ) -> Result<Self, Error> {
        let ears = ears_of(model)?;
        for input in model.inputs().filter(|input| input.hears().is_some() && model.holds(input.name())) {
            monitor.warn(&format!("it takes the place of --input for `{}`", input.name()));
        }
        let source = VoiceSource::of(target);
        let pace = match source {
            VoiceSource::Microphone(_) => Pace::Latest,
            // The editor can go back in time.
            VoiceSource::File(_) if settings.is_paced => {
                return Self::of_talk(source.talk(&settings.raw, f64::INFINITY)?, model, monitor);
            }
            _ if settings.is_paced => Pace::Clocked,
            _ => Pace::Awaited,
        };
        if pace != Pace::Latest {
            monitor.be_well("playing");
        }
        Ok(Self::new(Frames::Queued(source.stream(&settings.raw, monitor), pace), ears, monitor))
    }

    pub fn of_talk(talk: Talk, model: &Model, monitor: &Arc<Monitor>) -> Result<Self, Error> {
        monitor.be_well("playing");
        Ok(Self::new(Frames::Kept(talk), ears_of(model)?, monitor))
    }

    /// It hears the frames that are sent to it, and ends when the sender is dropped.
    pub fn fed(model: &Model) -> Result<(Self, Sender<Option<Frame>>), Error> {
        let (sender, frames) = crossbeam_channel::unbounded();
        let monitor = Monitor::new("voice".to_owned(), None);
        Ok((Self::new(Frames::Queued(frames, Pace::Fed), ears_of(model)?, &monitor), sender))
    }

    fn new(frames: Frames, ears: Ears, monitor: &Arc<Monitor>) -> Self {
        let is_microphone = matches!(frames, Frames::Queued(_, Pace::Latest));
        let heard = Heard::silence(if is_microphone { Presence::Missing } else { Presence::Connected });
        Self { frames, ears, heard, first_step: 0, next_step: 0, last_came: 0, monitor: monitor.clone() }
    }

    pub fn starting_at(self, step: u64) -> Self {
        Self { first_step: step, next_step: step, ..self }
    }

    /// Looks its inputs up in a model.
    pub fn follow(&mut self, model: &Model) {
        self.ears = Ears::of(model);
    }

    /// A run that is not paced waits for its voice. This does so ahead, until the user stops it.
    pub fn wait(&self) {
        if let Frames::Queued(frames, Pace::Awaited) = &self.frames {
            wait_for(frames);
        }
    }

    /// How many frames are complete at a step.
    fn due(&self, step: u64, model: &Model) -> u64 {
        let seconds = step.saturating_sub(self.first_step) as f64 * model.step_size();
        (seconds * f64::from(FRAME_RATE) + 1e-6) as u64
    }

    /// Takes in the frames from one count to another.
    fn hear(&mut self, from: u64, to: u64) {
        let (frames, pace) = match &self.frames {
            Frames::Kept(Talk(frames)) => {
                self.heard.presence = Presence::Connected;
                for frame in frames.iter().take(to as usize).skip(from as usize) {
                    self.heard.add(*frame);
                }
                if to > frames.len() as u64 {
                    self.heard = Heard::silence(Presence::Ended);
                }
                return;
            }
            Frames::Queued(frames, pace) => (frames, *pace),
        };
        let is_behind = frames.len() as f64 > BACKLOG_SECONDS * f64::from(FRAME_RATE);
        let wanted = match pace {
            Pace::Clocked if is_behind => to - from + to / HURRY_EVERY - from / HURRY_EVERY,
            Pace::Awaited | Pace::Clocked | Pace::Fed => to - from,
            Pace::Latest => frames.len() as u64,
        };
        for _ in 0..wanted {
            if pace == Pace::Awaited {
                wait_for(frames);
            }
            match frames.try_recv() {
                Ok(Some(frame)) => self.heard.add(frame),
                Ok(None) => self.heard = Heard::silence(Presence::Missing),
                Err(TryRecvError::Disconnected) => self.heard = Heard::silence(Presence::Ended),
                Err(TryRecvError::Empty) => break,
            }
            self.last_came = to;
        }
        if to.saturating_sub(self.last_came) as f64 > LONGEST_HOLD_SECONDS * f64::from(FRAME_RATE) {
            self.heard.frame = Frame::SILENT;
        }
    }

    /// False once it has nothing more to give, and has told the inputs so.
    pub fn play(&mut self, step: u64, model: &Model, apply: &mut impl FnMut(Change, &Monitor)) -> bool {
        if step != self.next_step {
            // The run has gone back, and its inputs with it.
            self.first_step = self.first_step.min(step);
            self.heard.frame = Frame::SILENT;
            self.follow(model);
        }
        self.next_step = step + 1;
        let before = self.heard.presence;
        self.heard.syllables = 0;
        if self.monitor.is_closed() {
            self.heard = Heard::silence(Presence::Ended);
        } else {
            self.hear(self.due(step.saturating_sub(1), model), self.due(step, model));
        }
        if let Some(change) = self.ears.change(&self.heard) {
            apply(change, &self.monitor);
        }
        self.tell_monitor(before, self.next_step == model.total_steps());
        let can_play_again = matches!(self.frames, Frames::Kept(_)) && !self.monitor.is_closed();
        self.heard.presence != Presence::Ended || can_play_again
    }

    fn tell_monitor(&self, before: Presence, is_last_step: bool) {
        let presence = self.heard.presence;
        if presence == Presence::Connected {
            self.monitor.pass(1);
        }
        match &self.frames {
            Frames::Queued(_, Pace::Latest) => return,
            Frames::Queued(frames, Pace::Awaited) if is_last_step && goes_on(frames) => {
                self.monitor.warn("the run ended before the voice did; --duration makes it longer");
            }
            _ => {}
        }
        self.monitor.show_level(self.heard.frame.level);
        if presence != before && !self.monitor.has_failed() {
            self.monitor.be_well(if presence == Presence::Ended { "played to its end" } else { "playing" });
        }
    }
}
