//! The flags of `reflexa sweep`.

use std::path::PathBuf;

use clap::Args;
use reflexa_runtime::Error;
use reflexa_studies::{Study, levels};

use super::study::StudyArgs;
use super::{flagged, name_and_value};

#[derive(Args)]
pub struct SweepArgs {
    /// Levels of a param or an input: 1,2,5 or 1..10 or 0..1:5 for five evenly spaced; repeatable, and all
    /// are crossed
    #[arg(long, value_name = "NAME=LEVELS", value_parser = factor, help_heading = "Factors")]
    vary: Vec<(String, Vec<String>)>,
    /// A table of your own with a row for each setting, and a column for each param, input, `set` or `seed`
    #[arg(long, value_name = "FILE", help_heading = "Factors")]
    design: Option<PathBuf>,
    /// A param to draw for each setting, as 'falloff={uniform=[0, 1]}'; repeatable
    #[arg(long, value_name = "NAME=DRAW", value_parser = name_and_value, help_heading = "Factors")]
    draw: Vec<(String, String)>,
    /// How many settings to draw
    #[arg(long, value_name = "N", default_value_t = 20, requires = "draw", help_heading = "Factors")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    draws: u64,
    /// Sets to give everyone, in turn
    #[arg(
        long = "sets",
        id = "varied_sets",
        value_name = "NAMES",
        value_delimiter = ',',
        help_heading = "Factors"
    )]
    sets: Vec<String>,
    /// Casts to run, in turn
    #[arg(
        long,
        value_name = "FILES",
        value_delimiter = ',',
        conflicts_with_all = ["cast", "members"],
        help_heading = "Factors"
    )]
    casts: Vec<PathBuf>,
    /// Tables of inputs to play, in turn
    #[arg(
        long,
        value_name = "FILES",
        value_delimiter = ',',
        conflicts_with = "inputs",
        help_heading = "Factors"
    )]
    input_files: Vec<PathBuf>,
    /// Seeds to run, such as 1..10
    #[arg(long, value_name = "LEVELS", value_parser = seeds, help_heading = "Factors")]
    seeds: Option<Box<[u64]>>,
    /// Such as count:startle, sd:posture, mean:posture@10..20 or 'gain=max:y / max:u'; repeatable. If left
    /// out, each output's mean and each action's count
    #[arg(long = "measure", value_name = "MEASURE", help_heading = "Output")]
    measures: Vec<String>,
    /// Where the rows go: a .csv or .parquet file, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE", default_value = "-", help_heading = "Output")]
    pub output: PathBuf,
    /// Go on from the runs that the same command finished before it was stopped or killed
    #[arg(long, help_heading = "Output")]
    pub resume: bool,
    /// Run only part I of N, from 1. One after another, the parts' rows are the whole
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (u64, u64),
    #[command(flatten)]
    pub study: StudyArgs,
}

fn factor(text: &str) -> Result<(String, Vec<String>), String> {
    let (name, list) = name_and_value(text)?;
    Ok((name, levels(&list)?))
}

fn seeds(text: &str) -> Result<Box<[u64]>, String> {
    levels(text)?
        .iter()
        .map(|seed| seed.parse().map_err(|_| format!("`{seed}` is no whole number from 0")))
        .collect()
}

fn shard(text: &str) -> Result<(u64, u64), String> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && (1..=count).contains(&index)
    {
        return Ok((index, count));
    }
    Err("expected I/N with I from 1 to N, such as 2/8".to_owned())
}

impl SweepArgs {
    pub fn study(&self) -> Result<Study, Error> {
        Ok(Study {
            conditions: self.study.conditions()?,
            table: self.design.clone(),
            casts: self.casts.clone(),
            inputs: self.input_files.clone(),
            sets: self.sets.clone(),
            grid: self.vary.clone(),
            drawn: self.draw.clone(),
            draws: self.draws,
            seeds: self.seeds.as_deref().unwrap_or_default().to_vec(),
            measures: self.measures.clone(),
            shard: self.shard,
        })
    }

    /// The files that it reads, each with its flag.
    pub fn read(&self) -> Vec<(&str, PathBuf)> {
        let casts = self.casts.iter().map(|path| ("a cast", path.clone()));
        let inputs = self.input_files.iter().map(|path| ("a table of inputs", path.clone()));
        casts
            .chain(inputs)
            .chain(flagged([("--design", self.design.clone())]))
            .chain(self.study.read())
            .collect()
    }

    pub fn written(&self) -> Vec<(&str, PathBuf)> {
        flagged([("-o", Some(self.output.clone())), ("--plot", self.study.extras.plot.clone())])
    }
}
