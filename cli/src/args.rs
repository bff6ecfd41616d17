//! The commands and their flags.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use reflexa_runtime::Setup;
use reflexa_runtime::authoring::Tracing;
use reflexa_runtime::links::{Kind, Raw, SAMPLE_FORMATS, Settings};

/// Block diagrams for the behaviour of virtual humans. With no command, opens the editor on a demo.
#[derive(Parser)]
#[command(version, after_help = "Try: reflexa run lib:reflexive/audience")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the editor
    Edit {
        /// A TOML file or a bundled diagram; the demo if left out
        diagram: Option<PathBuf>,
        #[command(flatten)]
        links: LinkArgs,
    },
    /// Run a diagram, and write its trace or print a summary
    Run(Box<RunArgs>),
    /// List every problem in a diagram, its cast and its inputs
    Check {
        /// A TOML file, or a bundled diagram such as lib:reflexive/audience
        diagram: PathBuf,
        #[command(flatten)]
        setup: SetupArgs,
    },
    /// List the types of block, or describe one
    Blocks {
        /// The type to describe
        #[arg(value_name = "TYPE")]
        name: Option<String>,
        /// Print the whole reference as Markdown
        #[arg(long, conflicts_with = "name")]
        markdown: bool,
    },
    /// List the bundled diagrams
    Library,
    /// Print the mapping from actions to avatars, to change and give with --mapping
    Mapping,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct SetupArgs {
    /// Seconds to run; inf runs until Ctrl-C
    #[arg(long, value_name = "S", value_parser = not_negative)]
    duration: Option<f64>,
    /// Seconds a step, such as 0.01 or 1/30
    #[arg(long, value_name = "S", value_parser = not_negative)]
    step: Option<f64>,
    /// Seed of all random streams
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Members, sets and cues from a TOML file, or members from a CSV file
    #[arg(long, value_name = "FILE", help_heading = "Audience")]
    pub cast: Option<PathBuf>,
    /// Members m_1 to m_N, in place of the cast
    #[arg(long, value_name = "N", help_heading = "Audience")]
    members: Option<usize>,
    /// A parameter set for everyone; repeatable
    #[arg(long = "set", value_name = "NAME", help_heading = "Audience")]
    sets: Vec<String>,
    /// A value for everyone, as in TOML: recovery=2 or 'seat=[1, 4, 0]'; repeatable
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = name_and_value, help_heading = "Audience")]
    params: Vec<(String, String)>,
    /// Inputs from a CSV file with a `time` column
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<PathBuf>,
    /// The most state allowed, in place of 4 GiB
    #[arg(long, value_name = "GIB", value_parser = not_negative)]
    max_memory: Option<f64>,
    /// Threads to share the members among; all cores if left out. It changes no result
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct RunArgs {
    /// A TOML file, or a bundled diagram such as lib:reflexive/audience
    #[arg(required_unless_present = "replay")]
    pub diagram: Option<PathBuf>,
    #[command(flatten)]
    pub setup: SetupArgs,
    /// Run a recording again, in place of a diagram
    #[arg(long, value_name = "FILE", conflicts_with = "record")]
    pub replay: Option<PathBuf>,
    /// Keep pace with the clock, and report overruns. OSC, SmartBody and VMC imply it
    #[arg(long)]
    pub realtime: bool,
    /// Where the trace goes: a .csv or .parquet file, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Where the actions go, as JSON Lines; - for standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub events: Option<PathBuf>,
    /// A signal to trace in place of the outputs, or a pattern such as 'agent/slow/*'; repeatable
    #[arg(long = "trace", value_name = "SIGNAL", help_heading = "Output")]
    pub traces: Vec<String>,
    /// Seconds between the trace's rows; pulses are summed
    #[arg(long, value_name = "S", value_parser = not_negative, help_heading = "Output")]
    pub every: Option<f64>,
    #[command(flatten)]
    pub links: LinkArgs,
}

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
    bml: Vec<String>,
    /// Move a VRM avatar as a member moves; repeatable
    #[arg(long, value_name = "MEMBER=ADDR:PORT")]
    vmc: Vec<String>,
    /// What actions and faces become for those three; `reflexa mapping` prints the default
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// Play a WAV or FLAC file into an input, amplitude unless named; - for standard input; repeatable
    #[arg(long, value_name = "[INPUT=]FILE")]
    sound: Vec<String>,
    /// The input's value for a sound at full scale [default: 1]
    #[arg(long, value_name = "GAIN", value_parser = not_negative)]
    sound_gain: Option<f64>,
    /// Of samples with no header, low byte first [default: s16]
    #[arg(long, value_name = "FORMAT", value_parser = SAMPLE_FORMATS)]
    sound_format: Option<String>,
    /// Of samples with no header [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = clap::value_parser!(u32).range(1000..))]
    sound_rate: Option<u32>,
    /// Of samples with no header [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    sound_channels: Option<u8>,
    /// Keep the diagram and all that steers the run, for --replay
    #[arg(long, value_name = "FILE")]
    record: Option<String>,
}

impl LinkArgs {
    /// The recording comes last, so that a link that cannot open leaves an old one as it was.
    pub fn wanted(&self) -> Vec<(Kind, String)> {
        let targets = [
            &self.osc_in[..],
            &self.osc_out,
            &self.smartbody,
            &self.bml,
            &self.vmc,
            &self.sound,
            self.record.as_slice(),
        ];
        let mut wanted: Vec<_> = Kind::ALL
            .into_iter()
            .zip(targets)
            .flat_map(|(kind, targets)| targets.iter().map(move |target| (kind, target.clone())))
            .collect();
        wanted.sort_by_key(|(kind, _)| (*kind == Kind::Record, *kind == Kind::Bml));
        wanted
    }

    pub fn settings(&self, is_paced: bool, trace: Tracing) -> Settings {
        let usual = Raw::default();
        let raw = Raw {
            format: self.sound_format.clone().unwrap_or(usual.format),
            rate: self.sound_rate.unwrap_or(usual.rate),
            channels: self.sound_channels.map_or(usual.channels, usize::from),
            gain: self.sound_gain.unwrap_or(usual.gain),
        };
        Settings { is_paced, mapping: self.mapping.clone(), trace, raw }
    }
}

fn flagged<'a>(files: impl IntoIterator<Item = (&'a str, Option<PathBuf>)>) -> Vec<(&'a str, PathBuf)> {
    files.into_iter().filter_map(|(flag, path)| Some((flag, path?))).collect()
}

impl RunArgs {
    pub fn is_paced(&self) -> bool {
        self.realtime
            || self
                .links
                .wanted()
                .iter()
                .any(|(kind, _)| kind.needs_real_time() && (*kind != Kind::OscIn || self.replay.is_none()))
    }

    /// The files that the run reads, each with its flag.
    pub fn read(&self) -> Vec<(&str, PathBuf)> {
        let sounds =
            self.links.sound.iter().map(|sound| ("--sound", sound.rsplit('=').next().map(PathBuf::from)));
        let files = [
            ("the diagram", &self.diagram),
            ("--cast", &self.setup.cast),
            ("--inputs", &self.setup.inputs),
            ("--replay", &self.replay),
            ("--mapping", &self.links.mapping),
        ];
        flagged(files.into_iter().map(|(flag, path)| (flag, path.clone())).chain(sounds))
    }

    pub fn written(&self) -> Vec<(&str, PathBuf)> {
        let files = [
            ("-o", self.output.clone()),
            ("--events", self.events.clone()),
            ("--record", self.links.record.as_ref().map(PathBuf::from)),
        ];
        flagged(files.into_iter().chain(self.links.bml.iter().map(|path| ("--bml", Some(path.into())))))
    }
}

fn not_negative(text: &str) -> Result<f64, String> {
    match text.parse().or_else(|_| reflexa_runtime::evaluate(text)) {
        Ok(number) if number >= 0.0 => Ok(number),
        _ => Err("expected a number from 0, such as 0.5 or 1/30".to_owned()),
    }
}

fn name_and_value(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as recovery=2")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl SetupArgs {
    pub fn threads(&self) -> usize {
        self.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn memory_limit(&self) -> Option<u64> {
        self.max_memory.map(|gib| (gib * f64::from(1 << 30)) as u64)
    }

    pub fn changes_the_run(&self) -> bool {
        let has_numbers =
            self.duration.or(self.step).is_some() || self.seed.is_some() || self.members.is_some();
        has_numbers || self.cast.is_some() || self.inputs.is_some() || self.sets.len() + self.params.len() > 0
    }

    pub fn setup(&self, diagram: &Path) -> Setup {
        let mut setup = Setup::new(diagram);
        setup = self.duration.into_iter().fold(setup, Setup::duration);
        setup = self.step.into_iter().fold(setup, Setup::step);
        setup = self.seed.into_iter().fold(setup, Setup::seed);
        setup = self.cast.iter().fold(setup, Setup::cast);
        setup = self.members.into_iter().fold(setup, Setup::members);
        setup = self.sets.iter().fold(setup, Setup::set);
        setup = self.params.iter().fold(setup, |setup, (name, value)| setup.param(name, value));
        setup = self.inputs.iter().fold(setup, Setup::inputs);
        self.memory_limit().into_iter().fold(setup, Setup::memory_limit)
    }
}
