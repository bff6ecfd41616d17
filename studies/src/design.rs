//! The factors of a sweep, and the levels that each run has.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use reflexa_runtime::export::ColumnType;
use reflexa_runtime::{Error, Model, Setup, Variant};
use reflexa_source::limits::{self, grouped};
use reflexa_source::problem::Problems;

use crate::design_table;
use crate::runner::Conditions;

/// What a user asks for.
pub struct Study {
    pub conditions: Conditions,
    pub casts: Vec<PathBuf>,
    pub inputs: Vec<PathBuf>,
    /// A table with a row for each setting.
    pub table: Option<PathBuf>,
    pub sets: Vec<String>,
    /// Params or inputs, each with its levels as in TOML.
    pub grid: Vec<(String, Vec<String>)>,
    /// Params, each with a draw as in TOML. All are drawn anew for each of `draws` settings.
    pub drawn: Vec<(String, String)>,
    pub draws: u64,
    pub seeds: Vec<u64>,
    pub measures: Vec<String>,
    /// Which part, from 1, of how many.
    pub shard: (u64, u64),
}

impl Study {
    /// With the first cast and the first inputs.
    pub(crate) fn first(&self) -> Setup {
        let mut setup = self.conditions.setup.clone();
        if let Some(cast) = self.casts.first() {
            setup = setup.cast(cast);
        }
        if let Some(inputs) = self.inputs.first() {
            setup = setup.inputs(inputs);
        }
        setup
    }
}

/// What a factor varies.
#[derive(Clone, Copy, PartialEq)]
enum Varied {
    Cast,
    Inputs,
    Set,
    Param,
    /// An input that is held at a constant.
    Input,
    Seed,
    /// The name of a row of the user's table.
    Label,
}

/// Factors whose levels change together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bundle {
    Drawn,
    Table,
}

pub struct Factor {
    pub name: String,
    pub levels: Vec<String>,
    pub(crate) kind: ColumnType,
    varied: Varied,
    bundle: Option<Bundle>,
    /// The param, where the column needs another name.
    param: String,
    /// The runs from one level to the next.
    stride: u64,
}

impl Factor {
    fn new(name: &str, varied: Varied, levels: Vec<String>) -> Self {
        let is_param = matches!(varied, Varied::Param | Varied::Input);
        let kind = if varied == Varied::Seed && levels.iter().all(|seed| seed.parse::<i64>().is_ok()) {
            ColumnType::Whole
        } else if is_param && levels.iter().all(|level| level.is_empty() || level.parse::<f64>().is_ok()) {
            ColumnType::Number
        } else {
            ColumnType::Text
        };
        let column = if is_param && ["run", "cast", "inputs", "seed"].contains(&name) {
            format!("param_{name}")
        } else {
            name.to_owned()
        };
        Self { name: column, levels, kind, varied, bundle: None, param: name.to_owned(), stride: 1 }
    }

    fn applied(&self, level: &str, variant: Variant) -> Variant {
        match self.varied {
            _ if level.is_empty() => variant,
            Varied::Set => level.split_whitespace().fold(variant, Variant::set),
            Varied::Param => variant.param(&self.param, level),
            Varied::Input => variant.input(&self.param, level),
            Varied::Seed => variant.seed(level.parse().expect("the level was printed from a seed")),
            Varied::Cast | Varied::Inputs | Varied::Label => variant,
        }
    }

    /// An error names the level, in place of a flag that the user never typed.
    fn check(&self, level: &str, model: &Model) -> Result<(), Error> {
        self.applied(level, Variant::new("")).check(model).map_err(|error| {
            let problem = &error.problems()[0];
            let help = match (self.varied, self.param.as_str()) {
                (Varied::Param, name @ ("seed" | "set")) => Some(format!("to vary that, use --{name}s")),
                _ => problem.help().map(str::to_owned),
            };
            Error::new(format!("factor `{}`, level `{level}`: {}", self.param, problem.message()))
                .with_help(help)
        })
    }

    pub fn is_seed(&self) -> bool {
        self.varied == Varied::Seed
    }

    /// Whether other factors change along with it.
    pub fn is_bundled(&self) -> bool {
        self.bundle.is_some()
    }
}

/// The last factor changes fastest. The files come first, so that runs of one model follow each other.
pub struct Design {
    setup: Setup,
    pub factors: Vec<Factor>,
    pub count: u64,
    pub runs_of_a_model: u64,
}

fn drawn_levels(name: &str, draw: &str, count: u64, model: &Model) -> Result<Vec<String>, Error> {
    let as_toml = |values: Vec<f64>| match values[..] {
        [only] => only.to_string(),
        _ => format!("{values:?}"),
    };
    Ok(model.draws(name, draw)?.take(count as usize).map(as_toml).collect())
}

fn factors(study: &Study, model: &Model) -> Result<Vec<Factor>, Error> {
    let names = |paths: &[PathBuf]| paths.iter().map(|path| path.display().to_string()).collect();
    let mut factors = vec![
        Factor::new("cast", Varied::Cast, names(&study.casts)),
        Factor::new("inputs", Varied::Inputs, names(&study.inputs)),
        Factor::new("set", Varied::Set, study.sets.clone()),
    ];
    let variable = |name: &str| {
        if model.param(name).is_err() && model.input(name).is_ok() { Varied::Input } else { Varied::Param }
    };
    let table = study.table.as_ref().map_or(Ok(Vec::new()), |path| design_table::read(path, model))?;
    for (name, levels) in table {
        let varied = match name.as_str() {
            "name" => Varied::Label,
            "set" => Varied::Set,
            "seed" => Varied::Seed,
            name => variable(name),
        };
        factors.push(Factor { bundle: Some(Bundle::Table), ..Factor::new(&name, varied, levels) });
    }
    for (name, levels) in &study.grid {
        factors.push(Factor::new(name, variable(name), levels.clone()));
    }
    for (name, draw) in &study.drawn {
        let levels = drawn_levels(name, draw, study.draws, model)?;
        factors.push(Factor { bundle: Some(Bundle::Drawn), ..Factor::new(name, Varied::Param, levels) });
    }
    let needs_a_seed = study.seeds.is_empty() && !factors.iter().any(Factor::is_seed);
    let seeds = if needs_a_seed { &[model.seed()][..] } else { &study.seeds };
    factors.push(Factor::new("seed", Varied::Seed, seeds.iter().map(u64::to_string).collect()));
    factors.retain(|factor| !factor.levels.is_empty());

    let mut names = HashSet::new();
    if let Some(twice) = factors.iter().find(|factor| !names.insert(&factor.name)) {
        let help = "give all its levels in one list".to_owned();
        return Err(Error::new(format!("`{}` is varied twice", twice.name)).with_help(help));
    }
    Ok(factors)
}

impl Design {
    pub fn new(study: &Study, model: &Model) -> Result<Self, Error> {
        let mut factors = factors(study, model)?;
        let mut count = 1u64;
        let mut runs_of_a_model = 1;
        let mut strides = HashMap::new();
        for factor in factors.iter_mut().rev() {
            factor.stride = factor.bundle.map_or(count, |bundle| *strides.entry(bundle).or_insert(count));
            count = factor.stride.saturating_mul(factor.levels.len() as u64);
            if !matches!(factor.varied, Varied::Cast | Varied::Inputs) {
                runs_of_a_model = count;
            }
        }
        if count > limits::RUNS {
            return Err(Error::new(format!("the sweep is over the limit of {} runs", grouped(limits::RUNS))));
        }
        Ok(Self { setup: study.conditions.setup.clone(), factors, count, runs_of_a_model })
    }

    /// For each factor, the index of its level in a run.
    pub fn levels(&self, run: u64) -> Vec<usize> {
        self.factors.iter().map(|factor| (run / factor.stride) as usize % factor.levels.len()).collect()
    }

    fn chosen(&self, run: u64) -> impl Iterator<Item = (&Factor, &String)> {
        self.factors.iter().zip(self.levels(run)).map(|(factor, level)| (factor, &factor.levels[level]))
    }

    /// With the run's files, and none of its other levels.
    pub fn setup(&self, run: u64) -> Setup {
        let mut setup = self.setup.clone();
        for (factor, level) in self.chosen(run) {
            setup = match factor.varied {
                Varied::Cast => setup.cast(level),
                Varied::Inputs => setup.inputs(level),
                Varied::Set | Varied::Param | Varied::Input | Varied::Seed | Varied::Label => setup,
            };
        }
        setup
    }

    /// Those other levels.
    pub fn variant(&self, run: u64) -> Variant {
        let mut variant = Variant::new(format!("run {}", run + 1));
        for (factor, level) in self.chosen(run) {
            variant = factor.applied(level, variant);
        }
        variant
    }

    fn varying(&self, varied: Varied) -> impl Iterator<Item = &Factor> {
        self.factors.iter().filter(move |factor| factor.varied == varied)
    }

    /// Warns of each set among the levels whose value for a param never counts, since that is varied too.
    pub fn warn_of_hidden_values(&self, model: &Model, problems: &mut Problems) {
        for factor in self.varying(Varied::Param) {
            let name = &factor.param;
            let Ok(param) = model.param(name) else { continue };
            for set in self.varying(Varied::Set).flat_map(|sets| &sets.levels) {
                if model.set_gives(set, &param) {
                    let message =
                        format!("the levels of `{name}` take the place of its value in set `{set}`");
                    problems.warning(None, message);
                }
            }
        }
    }

    /// Warns of each param or input whose levels can make no difference.
    pub fn warn_of_idle_factors(&self, model: &Model, has_voice: bool, problems: &mut Problems) {
        for Factor { param: name, .. } in self.varying(Varied::Param).chain(self.varying(Varied::Input)) {
            let Ok(variable) = model.param(name).or_else(|_| model.input(name)) else { continue };
            if !variable.is_used() {
                problems.warning(
                    None,
                    format!("nothing in the diagram uses `{name}`, so its levels make no difference"),
                );
            } else if has_voice && variable.hears().is_some() {
                problems.warning(None, format!("the voice takes the place of the levels of `{name}`"));
            }
        }
    }

    /// Whether the model takes each set and each level of each param and input.
    pub fn check(&self, model: &Model) -> Result<(), Error> {
        for factor in
            [Varied::Set, Varied::Param, Varied::Input].into_iter().flat_map(|kind| self.varying(kind))
        {
            // A bundle's levels were checked as they were made.
            if factor.is_bundled() {
                continue;
            }
            for level in &factor.levels {
                factor.check(level, model)?;
            }
        }
        Ok(())
    }
}
