//! The flags for a speaker's voice, and for sound that comes with no header.

use clap::Args;
use reflexa_links::{Raw, SAMPLE_FORMATS, VoiceSource};
use reflexa_runtime::{Error, Setup};

use crate::console;

/// A run that is made to fit a talk goes on for so many seconds more, for the applause.
const AFTER_A_TALK: f64 = 15.0;

#[derive(Args, Default)]
#[command(next_help_heading = "Voice")]
pub struct VoiceArgs {
    /// A talk, for every input that `hears`: a sound file, - for standard input, mic for the microphone, or
    /// mic:NAME for one that `reflexa microphones` lists
    #[arg(long, value_name = "FILE")]
    pub voice: Option<String>,
    /// Of samples with no header, low byte first [default: s16]
    #[arg(long, value_name = "FORMAT", value_parser = SAMPLE_FORMATS)]
    sound_format: Option<String>,
    /// Of samples with no header [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = clap::value_parser!(u32).range(1000..))]
    sound_rate: Option<u32>,
    /// Of samples with no header [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    sound_channels: Option<u8>,
}

impl VoiceArgs {
    pub fn source(&self) -> Option<VoiceSource> {
        self.voice.as_deref().map(VoiceSource::of)
    }

    pub fn raw(&self) -> Raw {
        let usual = Raw::default();
        Raw {
            format: self.sound_format.clone().unwrap_or(usual.format),
            rate: self.sound_rate.unwrap_or(usual.rate),
            channels: self.sound_channels.map_or(usual.channels, usize::from),
            ..usual
        }
    }
}

/// Makes the diagram's duration longer, if a talk of so many seconds would not fit into it.
pub fn long_enough(setup: Setup, talk: f64) -> Result<Setup, Error> {
    let own = setup.load()?.duration();
    if own.is_finite() && own > 2.0 * (talk + AFTER_A_TALK) {
        console::note(&format!(
            "the voice lasts {talk:.0} s of the run's {own} s, and the silence after it counts too; \
             --duration makes the run shorter"
        ));
    }
    // The seconds of a file add up to its length only roughly.
    if talk < own + 0.01 {
        return Ok(setup);
    }
    let duration = talk.round() + AFTER_A_TALK;
    console::note(&format!("the voice lasts {talk:.0} s, so the run lasts {duration} s"));
    Ok(setup.duration(duration))
}
