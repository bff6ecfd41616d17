//! The commands and their flags.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use reflexa_runtime::Setup;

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
    },
    /// Run a diagram, and write its trace or print a summary
    Run(RunArgs),
    /// List every problem in a diagram, its cast and its inputs
    Check(SetupArgs),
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
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct SetupArgs {
    /// A TOML file, or a bundled diagram such as lib:reflexive/audience
    pub diagram: PathBuf,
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
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub setup: SetupArgs,
    /// Threads to share the members among; all cores if left out. It changes no result
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Keep pace with the clock, and report overruns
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
    pub fn setup(&self) -> Setup {
        let mut setup = Setup::new(&self.diagram);
        setup = self.duration.into_iter().fold(setup, Setup::duration);
        setup = self.step.into_iter().fold(setup, Setup::step);
        setup = self.seed.into_iter().fold(setup, Setup::seed);
        setup = self.cast.iter().fold(setup, Setup::cast);
        setup = self.members.into_iter().fold(setup, Setup::members);
        setup = self.sets.iter().fold(setup, Setup::set);
        setup = self.params.iter().fold(setup, |setup, (name, value)| setup.param(name, value));
        setup = self.inputs.iter().fold(setup, Setup::inputs);
        self.max_memory
            .into_iter()
            .fold(setup, |setup, gib| setup.memory_limit((gib * f64::from(1 << 30)) as u64))
    }
}
