//! The commands and their flags.

mod extras;
mod film;
mod links;
mod run;
mod setup;
mod study;
mod sweep;
mod voice;

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use self::extras::ExtraArgs;
pub use self::film::{FilmArgs, Filming};
pub use self::links::LinkArgs;
pub use self::run::RunArgs;
pub use self::setup::SetupArgs;
pub use self::study::{FitArgs, SensitivityArgs};
pub use self::sweep::SweepArgs;
use self::voice::VoiceArgs;
pub use self::voice::long_enough;

thread_local! {
    /// Those of the command that this thread is carrying out.
    pub static ARGUMENTS: RefCell<Vec<OsString>> = const { RefCell::new(Vec::new()) };
}

/// Block diagrams for the behaviour of virtual humans. With no command, opens the editor on a demo.
#[derive(Parser)]
#[command(
    name = "reflexa",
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
        /// A TOML file, a bundled diagram, or a Simulink model to import; the demo if left out
        diagram: Option<PathBuf>,
        #[command(flatten)]
        links: LinkArgs,
    },
    /// Give a talk to the lecture hall, full screen, and see how it went
    #[command(after_help = "Examples:\n  reflexa rehearse\n  reflexa rehearse --voice talk.wav")]
    Rehearse {
        /// A TOML file or a bundled diagram; the lecture hall if left out
        diagram: Option<PathBuf>,
        #[command(flatten)]
        links: LinkArgs,
    },
    /// Run a diagram, and write its trace or print a summary
    #[command(after_help = "Examples:
  reflexa run lib:reflexive/audience -o trace.csv --events events.csv
  reflexa run lib:audience/hall --voice talk.wav --report report.html
  reflexa run lib:ebdi/scare --set clumsy --trace emotion --plot emotions.svg
  reflexa run lib:reflexive/agent --members 100 --param 'head_rate={uniform=[0, 0.1]}'")]
    Run(Box<RunArgs>),
    /// Run a diagram, and film it in 3D
    #[command(after_help = "Examples:
  reflexa film lib:audience/hall --voice talk.wav -o talk.mp4
  reflexa film lib:audience/hall --camera follow:ada --at 20 -o ada.png
  reflexa film --replay run.jsonl --camera orbit --size 1920x1080 -o run.mp4")]
    Film(Box<FilmArgs>),
    /// Run many settings as one job, and write a row of measures for each run and member
    #[command(after_help = "Example:
  reflexa sweep lib:reflexive/audience --vary startle_threshold=20..100:5 -o study.csv")]
    Sweep(Box<SweepArgs>),
    /// Find the params with which a diagram does what people did
    #[command(after_help = "Example:
  reflexa fit lib:reflexive/agent --free head_rate=0..0.1 --target rate:head_adaptor=23/3600")]
    Fit(Box<FitArgs>),
    /// Find how much each param matters to a measure, as Sobol indices
    #[command(after_help = "Example:
  reflexa sensitivity lib:reflexive/agent --free mutual_dwell --measure mean:mutual --draws 64")]
    Sensitivity(Box<SensitivityArgs>),
    /// Write a diagram as a unit that runs in Simulink, OpenModelica or FMPy (FMI 2.0)
    #[command(after_help = "Example:\n  reflexa export lib:reflexive/agent -o agent.fmu")]
    Export {
        /// A TOML file or a bundled diagram
        diagram: PathBuf,
        /// A .fmu file
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        setup: SetupArgs,
    },
    /// Turn a Simulink model into diagrams
    #[command(after_help = "Example:\n  reflexa import servo.mdl --workspace setup.m -o servo")]
    Import {
        /// A .slx or .mdl file
        model: PathBuf,
        /// Where the diagrams go; if left out, a folder with the model's name
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
        /// A script of assignments (.m) or a MAT-file with the values of the model's variables; can be
        /// repeated
        #[arg(long, value_name = "FILE")]
        workspace: Vec<PathBuf>,
        /// A variable's value, such as K=2 or 'A=[0 1; -2 -3]'; can be repeated
        #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
        param: Vec<(String, String)>,
    },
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
    /// List a diagram's inputs, params, outputs, actions and sets
    #[command(after_help = "Example:\n  reflexa describe lib:reflexive/agent")]
    Describe {
        /// A TOML file or a bundled diagram
        diagram: PathBuf,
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
    /// List the microphones that --voice mic:NAME can listen to
    Microphones,
    /// Print the mapping from actions to gestures and avatars, to change and give with --mapping
    Mapping,
    /// Print a JSON Schema of diagram files, for completion in a text editor
    Schema,
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  reflexa completions bash")]
    Completions { shell: clap_complete::Shell },
}

/// The files that were given, each with its flag.
fn flagged<'a>(files: impl IntoIterator<Item = (&'a str, Option<PathBuf>)>) -> Vec<(&'a str, PathBuf)> {
    files.into_iter().filter_map(|(flag, path)| Some((flag, path?))).collect()
}

fn not_negative(text: &str) -> Result<f64, String> {
    match text.parse().or_else(|_| reflexa_runtime::evaluate(text)) {
        Ok(number) if number >= 0.0 => Ok(number),
        _ => Err("expected a number from 0, such as 0.5 or 1/30".to_owned()),
    }
}

fn name_and_value(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => {
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        }
        _ => Err("expected NAME=VALUE, such as recovery=2".to_owned()),
    }
}
