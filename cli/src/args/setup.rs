//! The flags that say what to load.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use reflexa_runtime::{Setup, Solver};

use super::{name_and_value, not_negative};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct SetupArgs {
    /// Seconds to run; inf runs until Ctrl-C
    #[arg(long, value_name = "S", value_parser = not_negative)]
    pub duration: Option<f64>,
    /// Seconds a step, such as 0.01 or 1/30
    #[arg(long, value_name = "S", value_parser = not_negative)]
    step: Option<f64>,
    /// How continuous states advance; rk4 is far more accurate where they feed each other
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(Solver::NAMES).try_map(solver))]
    solver: Option<Solver>,
    /// Seed of all random streams
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Seed of the members' drawn params, so that the same audience can meet other seeds
    #[arg(long, value_name = "N", help_heading = "Audience")]
    cast_seed: Option<u64>,
    /// Members, sets and cues from a TOML file, or members from CSV, Parquet or a workbook
    #[arg(long, value_name = "FILE", help_heading = "Audience")]
    pub cast: Option<PathBuf>,
    /// Members m_1 to m_N, in place of the cast
    #[arg(long, value_name = "N", help_heading = "Audience")]
    pub members: Option<usize>,
    /// A parameter set for everyone; repeatable
    #[arg(long = "set", value_name = "NAME", help_heading = "Audience")]
    pub sets: Vec<String>,
    /// A value for everyone, as in TOML: recovery=2 or 'seat=[1, 4, 0]'; repeatable
    #[arg(long = "param", value_name = "NAME=VALUE", help_heading = "Audience")]
    #[arg(value_parser = name_and_value)]
    pub params: Vec<(String, String)>,
    /// Inputs from CSV, Parquet or a workbook, with a `time` column
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<PathBuf>,
    /// Hold an input at a value, as in TOML: amplitude=0.5; repeatable
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = name_and_value)]
    constants: Vec<(String, String)>,
    /// The most state allowed, in place of 4 GiB
    #[arg(long, value_name = "GIB", value_parser = not_negative)]
    max_memory: Option<f64>,
    /// Threads to share the members among; all cores if left out. It changes no result
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

fn solver(name: String) -> Result<Solver, &'static str> {
    Solver::named(&name).ok_or("there is no such solver")
}

impl SetupArgs {
    pub fn threads(&self) -> usize {
        self.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn memory_limit(&self) -> Option<u64> {
        self.max_memory.map(|gib| (gib * f64::from(1 << 30)) as u64)
    }

    pub fn changes_the_run(&self) -> bool {
        self.duration.is_some()
            || self.step.is_some()
            || self.solver.is_some()
            || !self.constants.is_empty()
            || self.seed.is_some()
            || self.cast_seed.is_some()
            || self.cast.is_some()
            || self.members.is_some()
            || !self.sets.is_empty()
            || !self.params.is_empty()
            || self.inputs.is_some()
    }

    pub fn setup(&self, diagram: &Path) -> Setup {
        let mut setup = Setup::new(diagram).sound_reader(reflexa_links::sound_levels);
        if let Some(text) = crate::host::current().and_then(|host| host.text.clone()) {
            setup = setup.text(diagram, text);
        }
        if let Some(seconds) = self.duration {
            setup = setup.duration(seconds);
        }
        if let Some(seconds) = self.step {
            setup = setup.step(seconds);
        }
        if let Some(solver) = self.solver {
            setup = setup.solver(solver);
        }
        if let Some(seed) = self.seed {
            setup = setup.seed(seed);
        }
        if let Some(seed) = self.cast_seed {
            setup = setup.cast_seed(seed);
        }
        if let Some(path) = &self.cast {
            setup = setup.cast(path);
        }
        if let Some(count) = self.members {
            setup = setup.members(count);
        }
        for name in &self.sets {
            setup = setup.set(name);
        }
        for (name, value) in &self.params {
            setup = setup.param(name, value);
        }
        if let Some(path) = &self.inputs {
            setup = setup.inputs(path);
        }
        for (name, value) in &self.constants {
            setup = setup.input(name, value);
        }
        if let Some(bytes) = self.memory_limit() {
            setup = setup.memory_limit(bytes);
        }
        setup
    }
}
