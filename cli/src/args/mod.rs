//! The commands and their flags.

mod links;
mod sweep;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
pub use links::LinkArgs;
use reflexa_runtime::Setup;
use reflexa_runtime::export::Labels;
use reflexa_runtime::links::LinkKind;
pub use sweep::SweepArgs;

/// Block diagrams for the behaviour of virtual humans. With no command, opens the editor on a demo.
use crate::console;

#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  reflexa library
  reflexa run lib:reflexive/audience
  reflexa new startle.toml
  reflexa check startle.toml"
)]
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
    #[command(after_help = "Examples:
  reflexa run lib:reflexive/audience -o trace.csv --events events.csv
  reflexa run lib:ebdi/scare --set clumsy --trace emotion --plot emotions.svg
  reflexa run lib:reflexive/agent --members 100 --param 'head_rate={uniform=[0, 0.1]}'")]
    Run(Box<RunArgs>),
    /// Run many settings as one job, and write a row of measures for each run and member
    #[command(after_help = "Example:
  reflexa sweep lib:reflexive/audience --vary startle_threshold=20..100:5 -o study.csv")]
    Sweep(Box<SweepArgs>),
    /// Write a small diagram to start from
    New {
        #[arg(default_value = "diagram.toml")]
        file: PathBuf,
    },
    /// Copy a bundled diagram and all that it uses to files, to change them
    #[command(after_help = "Example:\n  reflexa copy lib:audience/hall my_hall")]
    Copy {
        /// Such as lib:audience/hall
        diagram: PathBuf,
        /// If left out, one with the diagram's name
        folder: Option<PathBuf>,
    },
    /// Draw a diagram
    #[command(after_help = "Example:\n  reflexa render lib:reflexive/rapid -o rapid.svg")]
    Render {
        /// A TOML file or a bundled diagram
        diagram: PathBuf,
        /// A .svg or .png file; - for SVG on standard output
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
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
    /// Print a JSON Schema of diagram files, for completion in a text editor
    Schema,
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  reflexa completions bash")]
    Completions { shell: clap_complete::Shell },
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
    /// Seed of the members' drawn params, so that the same audience can meet other seeds
    #[arg(long, value_name = "N", help_heading = "Audience")]
    cast_seed: Option<u64>,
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
    /// Inputs from a CSV or Parquet file with a `time` column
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
    /// Stop at the first NaN or infinity, and name the block. It is several times slower
    #[arg(long)]
    pub strict: bool,
    /// Where the trace goes: a .csv or .parquet file, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Where the actions go: a .csv or .parquet file, or else JSON Lines; - for standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub events: Option<PathBuf>,
    /// A signal to trace in place of the outputs, or a pattern such as 'agent/slow/*'; repeatable
    #[arg(long = "trace", value_name = "SIGNAL", help_heading = "Output")]
    pub traces: Vec<String>,
    /// Seconds between the trace's rows; pulses are summed
    #[arg(long, value_name = "S", value_parser = not_negative, help_heading = "Output")]
    pub every: Option<f64>,
    #[command(flatten)]
    pub extras: ExtraArgs,
    #[command(flatten)]
    pub links: LinkArgs,
}

#[derive(Args)]
pub struct ExtraArgs {
    /// A picture of the results: a .svg or .png file
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub plot: Option<PathBuf>,
    /// A column of your own with one text in every row, such as condition=calm; repeatable
    #[arg(long = "column", value_name = "NAME=TEXT", value_parser = name_and_value, help_heading = "Output")]
    columns: Vec<(String, String)>,
    /// Keep the version, command, seed, step and every member's params: in Parquet, or else in FILE.about.json
    #[arg(long, help_heading = "Output")]
    about: bool,
}

impl ExtraArgs {
    /// For these files. `about` adds what the run knows of itself.
    pub fn labels(
        &self,
        tables: &[&PathBuf],
        about: impl FnOnce(Labels) -> Result<Labels, reflexa_runtime::Error>,
    ) -> Result<Labels, reflexa_runtime::Error> {
        if self.about && tables.iter().all(|path| *path == Path::new("-")) {
            console::warn("--about has no file to go with; name one with -o");
        } else if tables.is_empty() && !self.columns.is_empty() {
            console::warn("--column has no table to go in; name one with -o");
        }
        let labels =
            self.columns.iter().fold(Labels::default(), |labels, (name, text)| labels.column(name, text));
        let arguments: Vec<_> =
            std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
        if self.about {
            about(labels.remark(
                "command",
                &format!(
                    "reflexa {}",
                    shlex::try_join(arguments.iter().map(String::as_str)).unwrap_or_default()
                ),
            ))
        } else {
            Ok(labels)
        }
    }
}

fn flagged<'a>(files: impl IntoIterator<Item = (&'a str, Option<PathBuf>)>) -> Vec<(&'a str, PathBuf)> {
    files.into_iter().filter_map(|(flag, path)| Some((flag, path?))).collect()
}

impl RunArgs {
    pub fn is_paced(&self) -> bool {
        self.realtime
            || self.links.wanted().iter().any(|(kind, _)| {
                kind.needs_real_time() && (*kind != LinkKind::OscIn || self.replay.is_none())
            })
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
            ("--plot", self.extras.plot.clone()),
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
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or("expected NAME=VALUE, such as recovery=2")?;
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
        let has_numbers = self.duration.or(self.step).is_some()
            || self.seed.or(self.cast_seed).is_some()
            || self.members.is_some();
        has_numbers || self.cast.is_some() || self.inputs.is_some() || self.sets.len() + self.params.len() > 0
    }

    pub fn setup(&self, diagram: &Path) -> Setup {
        let mut setup = Setup::new(diagram);
        setup = self.duration.into_iter().fold(setup, Setup::duration);
        setup = self.step.into_iter().fold(setup, Setup::step);
        setup = self.seed.into_iter().fold(setup, Setup::seed);
        setup = self.cast_seed.into_iter().fold(setup, Setup::cast_seed);
        setup = self.cast.iter().fold(setup, Setup::cast);
        setup = self.members.into_iter().fold(setup, Setup::members);
        setup = self.sets.iter().fold(setup, Setup::set);
        setup = self.params.iter().fold(setup, |setup, (name, value)| setup.param(name, value));
        setup = self.inputs.iter().fold(setup, Setup::inputs);
        self.memory_limit().into_iter().fold(setup, Setup::memory_limit)
    }
}
