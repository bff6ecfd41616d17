//! Links to other programs, for the project's own command and editor. It may change in any release.
//!
//! Each link has a thread, and a bounded queue between that and the run. A paced run drops what does not fit,
//! and counts it. The links steer and read the run through the public API of `reflexa-runtime` alone.

#![allow(missing_docs)]

mod address;
mod avatar;
#[cfg(feature = "film")]
mod film;
pub mod fmu;
mod link;
mod microphone;
mod monitor;
mod osc;
mod outlet;
mod probe;
mod recorder;
mod sealing;
mod session;
mod sound;
mod staging;
mod voice;

use std::path::PathBuf;

pub use avatar::{DEFAULT_MAPPING, Mapping};
#[cfg(feature = "film")]
pub use film::{Film, Take, Track, Written, write_png};
pub use link::{Link, Links};
pub use microphone::{Microphone, microphones};
pub use monitor::{Monitor, Status};
use reflexa_runtime::replay::Tracing;
pub use sealing::{recorded, seal, unseal};
pub use session::{Posed, Session};
pub use sound::{Raw, SAMPLE_FORMATS, sound_levels};
pub use staging::Staging;
pub use voice::{Talk, VoiceSource};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    OscIn,
    OscOut,
    SmartBody,
    Bml,
    Vmc,
    Sound,
    Voice,
    Record,
}

impl LinkKind {
    pub const ALL: [Self; 8] = [
        Self::OscIn,
        Self::OscOut,
        Self::SmartBody,
        Self::Bml,
        Self::Vmc,
        Self::Sound,
        Self::Voice,
        Self::Record,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::OscIn => "OSC in",
            Self::OscOut => "OSC out",
            Self::SmartBody => "SmartBody",
            Self::Bml => "BML",
            Self::Vmc => "VMC",
            Self::Sound => "Sound",
            Self::Voice => "Voice",
            Self::Record => "Recording",
        }
    }

    /// The file that a voice or a sound is played from, if it is one that can be read again.
    pub fn file_of_sound(self, target: &str) -> Option<PathBuf> {
        let path = match (self, VoiceSource::of(target)) {
            (Self::Voice, VoiceSource::File(path)) => path,
            (Self::Sound, _) => sound::split_target(target).1.into(),
            _ => return None,
        };
        (!reflexa_source::atomic_file::is_stream(&path)).then_some(path)
    }

    /// Whether the other end lives by the clock.
    pub fn needs_real_time(self, target: &str) -> bool {
        match self {
            Self::OscIn | Self::OscOut | Self::SmartBody | Self::Vmc => true,
            Self::Voice => matches!(VoiceSource::of(target), VoiceSource::Microphone(_)),
            Self::Bml | Self::Sound | Self::Record => false,
        }
    }
}

/// What holds for all of a run's links.
#[derive(Clone, Default)]
pub struct Settings {
    pub is_paced: bool,
    pub mapping: Option<PathBuf>,
    pub trace: Tracing,
    pub raw: Raw,
}
