//! The flags for links to other programs.

use std::path::PathBuf;

use clap::Args;
use reflexa_links::{LinkKind, Raw, Settings};
use reflexa_runtime::replay::Tracing;

use super::{VoiceArgs, flagged, not_negative};

#[derive(Args, Default)]
#[command(next_help_heading = "Links")]
pub struct LinkArgs {
    /// Take inputs, params and sets by OSC; from this machine only, unless an address is given
    #[arg(long, value_name = "[ADDR:]PORT")]
    osc_in: Vec<String>,
    /// Send the traced signals and the actions by OSC
    #[arg(long, value_name = "ADDR:PORT")]
    osc_out: Vec<String>,
    /// Send actions and faces to SmartBody, through an ActiveMQ broker's STOMP port
    #[arg(long, value_name = "HOST:PORT")]
    smartbody: Vec<String>,
    /// Write actions and faces as BML 1.0 to a file or a pipe; - for standard output
    #[arg(long, value_name = "FILE")]
    pub bml: Vec<String>,
    /// Move a VRM avatar as a member moves; repeatable
    #[arg(long, value_name = "MEMBER=ADDR:PORT")]
    vmc: Vec<String>,
    /// What actions and faces become on the stage and for those three; `reflexa mapping` prints the default
    #[arg(long, value_name = "FILE")]
    pub mapping: Option<PathBuf>,
    /// Play a WAV, FLAC, MP3, Ogg, M4A or AIFF file into an input, amplitude unless named; - for standard
    /// input; repeatable
    #[arg(long, value_name = "[INPUT=]FILE")]
    pub sound: Vec<String>,
    /// The input's value for a sound at full scale [default: 1]
    #[arg(long, value_name = "GAIN", value_parser = not_negative)]
    sound_gain: Option<f64>,
    /// Keep the diagram and all that steers the run, for --replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<String>,
    #[command(flatten)]
    pub voice: VoiceArgs,
}

impl LinkArgs {
    /// Those that write files come last, so that a link that cannot open leaves old files as they were.
    pub fn wanted(&self) -> Vec<(LinkKind, String)> {
        let flags: [(LinkKind, &[String]); 8] = [
            (LinkKind::OscIn, &self.osc_in),
            (LinkKind::OscOut, &self.osc_out),
            (LinkKind::SmartBody, &self.smartbody),
            (LinkKind::Vmc, &self.vmc),
            (LinkKind::Sound, &self.sound),
            (LinkKind::Voice, self.voice.voice.as_slice()),
            (LinkKind::Bml, &self.bml),
            (LinkKind::Record, self.record.as_slice()),
        ];
        let mut wanted = Vec::new();
        for (kind, targets) in flags {
            wanted.extend(targets.iter().map(|target| (kind, target.clone())));
        }
        wanted
    }

    /// The files that they read, each with its flag.
    pub fn read(&self) -> Vec<(&str, PathBuf)> {
        let sounds = self.sound.iter().map(|sound| ("--sound", LinkKind::Sound.file_of_sound(sound)));
        let voice = ("--voice", self.voice.voice.as_ref().map(PathBuf::from));
        flagged([voice, ("--mapping", self.mapping.clone())].into_iter().chain(sounds))
    }

    pub fn written(&self) -> Vec<(&str, PathBuf)> {
        let record = self.record.iter().map(|path| ("--record", path.into()));
        record.chain(self.bml.iter().map(|path| ("--bml", path.into()))).collect()
    }

    /// Two readers would each get a part of the sound.
    pub fn check(&self) -> Result<(), String> {
        let reads_it = |target: &&String| *target == "-" || target.ends_with("=-");
        if self.sound.iter().chain(&self.voice.voice).filter(reads_it).count() > 1 {
            return Err(
                "only one --sound or --voice can read standard input; give the others files".to_owned()
            );
        }
        Ok(())
    }

    pub fn settings(&self, is_paced: bool, trace: Tracing) -> Settings {
        let raw = self.voice.raw();
        let raw = Raw { gain: self.sound_gain.unwrap_or(raw.gain), ..raw };
        Settings { is_paced, mapping: self.mapping.clone(), trace, raw }
    }
}
