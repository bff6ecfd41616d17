//! The flags that every study has, and those of `reflexa fit` and `reflexa sensitivity`.

use std::path::PathBuf;

use clap::Args;
use reflexa_runtime::Error;
use reflexa_studies::Conditions;
use reflexa_studies::fit::FitRequest;

use super::{ExtraArgs, SetupArgs, VoiceArgs, flagged, long_enough, name_and_value};
use crate::console;

#[derive(Args)]
pub struct StudyArgs {
    /// A TOML file, or a bundled diagram such as lib:reflexive/audience
    diagram: PathBuf,
    #[command(flatten)]
    pub setup: SetupArgs,
    #[command(flatten)]
    pub extras: ExtraArgs,
    /// Stop at the first NaN or infinity, and name the block and the run. It is several times slower
    #[arg(long, help_heading = None)]
    strict: bool,
    #[command(flatten)]
    voice: VoiceArgs,
}

impl StudyArgs {
    /// Listens to the voice, if there is one.
    pub fn conditions(&self) -> Result<Conditions, Error> {
        let mut setup = self.setup.setup(&self.diagram);
        let mut talk = None;
        if let Some(source) = self.voice.source() {
            let heard = source.talk(&self.voice.raw(), self.setup.duration.unwrap_or(f64::INFINITY))?;
            match self.setup.duration {
                None => setup = long_enough(setup, heard.length())?,
                Some(duration) if heard.length() > duration + 0.1 => {
                    console::warn("the runs end before the voice does; --duration makes them longer");
                }
                Some(_) => {}
            }
            talk = Some(heard);
        }
        Ok(Conditions { setup, talk, is_strict: self.strict, threads: self.setup.threads() })
    }

    /// The files that it reads, each with its flag.
    pub fn read(&self) -> Vec<(&str, PathBuf)> {
        flagged([
            ("a cast", self.setup.cast.clone()),
            ("a table of inputs", self.setup.inputs.clone()),
            ("--voice", self.voice.voice.as_ref().map(Into::into)),
            ("the diagram", Some(self.diagram.clone())),
        ])
    }
}

#[derive(Args)]
pub struct FitArgs {
    /// A param to fit, with its range, as tau=0.05..5; with no range, between its own limits. Repeatable
    #[arg(long, value_name = "NAME=RANGE", required = true, help_heading = "Fit")]
    free: Vec<String>,
    /// What people did: a table with a `time` column, or coded events from BORIS or ELAN
    #[arg(long, value_name = "FILE", help_heading = "Fit")]
    pub data: Option<PathBuf>,
    /// A measure and the value it should have, as rate:adaptor=0.02; repeatable
    #[arg(long = "target", value_name = "MEASURE=VALUE", help_heading = "Fit")]
    targets: Vec<String>,
    /// A name in the data and the model's signal or action for it, as 'face touch=head_adaptor'; repeatable
    #[arg(long = "match", value_name = "THEIRS=OURS", value_parser = name_and_value, help_heading = "Fit")]
    matches: Vec<(String, String)>,
    /// The seeds that each try of a random model runs with; chosen to suit the data if left out
    #[arg(long, value_name = "N", help_heading = "Fit")]
    #[arg(value_parser = clap::value_parser!(u64).range(2..=100_000))]
    repeats: Option<u64>,
    /// Also give each person a set of their own, and the group a spread to draw a new audience from
    #[arg(long, help_heading = "Fit")]
    per_person: bool,
    /// A .toml file for the cast with the fitted sets, or - for standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// A table of the values, with their 95% intervals
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub estimates: Option<PathBuf>,
    /// A table of the errors on the data that was fitted, and on what was held out
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub errors: Option<PathBuf>,
    #[command(flatten)]
    pub study: StudyArgs,
}

impl FitArgs {
    pub fn request(&self) -> FitRequest {
        FitRequest {
            free: self.free.clone(),
            data: self.data.clone(),
            targets: self.targets.clone(),
            matches: self.matches.clone(),
            duration: self.study.setup.duration,
            repeats: self.repeats,
            is_per_person: self.per_person,
        }
    }

    pub fn read(&self) -> Vec<(&str, PathBuf)> {
        [self.study.read(), flagged([("--data", self.data.clone())])].concat()
    }

    pub fn written(&self) -> Vec<(&str, PathBuf)> {
        flagged([
            ("-o", self.output.clone()),
            ("--estimates", self.estimates.clone()),
            ("--errors", self.errors.clone()),
            ("--plot", self.study.extras.plot.clone()),
        ])
    }
}

#[derive(Args)]
pub struct SensitivityArgs {
    /// A param or an input to draw, with its range, as tau=0.05..5; with no range, between its own limits.
    /// Repeatable
    #[arg(long, value_name = "NAME=RANGE", required = true, help_heading = "Factors")]
    pub free: Vec<String>,
    /// How many settings to draw, best a power of 2. Each takes a run for each free param, and two more
    #[arg(long, value_name = "N", default_value_t = 1024, help_heading = "Factors")]
    #[arg(value_parser = clap::value_parser!(u64).range(8..=1_048_576))]
    pub draws: u64,
    /// A measure as for a sweep, such as last:y; repeatable
    #[arg(long = "measure", value_name = "MEASURE", help_heading = "Output")]
    pub measures: Vec<String>,
    /// Where the indices go: a .csv or .parquet file, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE", default_value = "-", help_heading = "Output")]
    pub output: PathBuf,
    #[command(flatten)]
    pub study: StudyArgs,
}

impl SensitivityArgs {
    pub fn written(&self) -> Vec<(&str, PathBuf)> {
        flagged([("-o", Some(self.output.clone())), ("--plot", self.study.extras.plot.clone())])
    }
}
