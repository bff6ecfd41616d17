//! The factors of a sweep, and the levels that each run has.

use std::collections::HashSet;
use std::path::PathBuf;

use reflexa_blocks::random;

use super::pack::Conditions;
use crate::cast::assignment::MemberKeys;
use crate::cast::source::Casting;
use crate::export::table::ColumnType;
use crate::{Error, Model, Setup};
use reflexa_source::limits::{self, grouped};
use reflexa_source::problem::Problems;

/// What a user asks for.
pub struct Study {
    pub setup: Setup,
    pub casts: Vec<PathBuf>,
    pub inputs: Vec<PathBuf>,
    pub sets: Vec<String>,
    /// Params, each with its levels as in TOML.
    pub grid: Vec<(String, Vec<String>)>,
    /// Params, each with a draw as in TOML. All are drawn anew for each of `draws` settings.
    pub drawn: Vec<(String, String)>,
    pub draws: u64,
    pub seeds: Vec<u64>,
    pub measures: Vec<String>,
    /// Which part, from 1, of how many.
    pub shard: (u64, u64),
    pub is_strict: bool,
}

impl Study {
    pub(super) fn first(&self) -> Setup {
        self.inputs
            .iter()
            .take(1)
            .fold(self.casts.iter().take(1).fold(self.setup.clone(), Setup::cast), Setup::inputs)
    }
}

/// Rounded to 14 digits of the greater end, so that it is the decimal that a person would write.
fn between(from: f64, to: f64, part: f64) -> f64 {
    let exact = from * (1.0 - part) + to * part;
    let decimals = (13.0 - from.abs().max(to.abs()).log10().floor()).clamp(0.0, 340.0) as usize;
    match part {
        0.0 | 1.0 => exact,
        _ => format!("{exact:.decimals$}").parse().map_or(exact, |level: f64| level + 0.0),
    }
}

/// Reads `1,2,[3, 4]`, where an item can also be `FROM..TO` in steps of 1, or `FROM..TO:COUNT` evenly spaced.
pub fn levels(list: &str) -> Result<Vec<String>, String> {
    let (mut depth, mut levels) = (0, Vec::new());
    let items = list.split(|c| {
        depth += i32::from("[{(".contains(c)) - i32::from("]})".contains(c));
        c == ',' && depth == 0
    });
    for item in items.map(str::trim) {
        let Some((from, rest)) = item.split_once("..") else {
            levels.push(Some(item.to_owned()).filter(|item| !item.is_empty()).ok_or("a level is empty")?);
            continue;
        };
        let wrong =
            || format!("`{item}` is no range; write 1..10 for whole numbers, or 0..1:5 for five values");
        let number = |text: &str| {
            text.trim().parse::<f64>().ok().filter(|number| number.is_finite()).ok_or_else(wrong)
        };
        let (to, count) = rest.split_once(':').map_or((rest, None), |(to, count)| (to, Some(count)));
        // Whole numbers stay exact however large they are, as seeds must.
        let whole =
            from.trim().parse::<i128>().ok().zip(to.trim().parse::<i128>().ok()).filter(|_| count.is_none());
        let (from, to) = (number(from)?, number(to)?);
        let steps =
            whole.map_or(((to - from) * 1e9).round() / 1e9, |(from, to)| to.saturating_sub(from) as f64);
        let count = count.map_or(Ok(steps + 1.0), number)?;
        if count < 1.0 || count.fract() != 0.0 {
            return Err(wrong());
        } else if count + levels.len() as f64 > limits::LEVELS as f64 {
            return Err(format!("that is over the limit of {} levels", grouped(limits::LEVELS)));
        }
        levels.extend((0..count as u32).map(|index| match whole {
            Some((from, _)) => (from + i128::from(index)).to_string(),
            None => between(from, to, f64::from(index) / (count - 1.0).max(1.0)).to_string(),
        }));
    }
    Ok(levels)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Cast,
    Inputs,
    Set,
    Param,
    Drawn,
    Seed,
}

pub struct Factor {
    pub name: String,
    pub levels: Vec<String>,
    pub(super) kind: ColumnType,
    pub(super) source: Source,
    /// The param, where the column needs another name.
    param: String,
    /// The runs from one level to the next.
    stride: u64,
}

impl Factor {
    fn new(name: &str, source: Source, levels: Vec<String>) -> Self {
        let is_param = matches!(source, Source::Param | Source::Drawn);
        let kind = match source {
            Source::Seed if levels.iter().all(|seed| seed.parse::<i64>().is_ok()) => ColumnType::Whole,
            _ if is_param && levels.iter().all(|level| level.parse::<f64>().is_ok()) => ColumnType::Number,
            _ => ColumnType::Text,
        };
        let column = if is_param && ["run", "cast", "inputs", "seed"].contains(&name) {
            format!("param_{name}")
        } else {
            name.to_owned()
        };
        Self { name: column, levels, kind, source, param: name.to_owned(), stride: 1 }
    }
}

/// The last factor changes fastest. The files come first, so that runs of one model follow each other.
pub struct Design {
    setup: Setup,
    pub factors: Vec<Factor>,
    pub count: u64,
    pub runs_of_a_model: u64,
}

fn draw(name: &str, rule: &str, count: u64, model: &Model) -> Result<Vec<String>, Error> {
    let casting = Casting { params: vec![(name.to_owned(), rule.to_owned())], ..Casting::default() };
    let (params, assignments) =
        (&model.program.params, Conditions { casting, seed: None }.assignments(model)?);
    let width = params.find_all(&params.roles, name)?.first().map_or(0, |elements| elements.len());
    let level = |index: u64| {
        let key = random::key(model.seed, &format!("draw {index}"));
        let setting = MemberKeys { stream_key: key, cast_key: key, place: index, role: 0 };
        match &Vec::from_iter(
            assignments.iter().take(width).map(|assignment| assignment.value(params, setting)),
        )[..]
        {
            [only] => only.to_string(),
            vector => format!("{vector:?}"),
        }
    };
    Ok((0..count).map(level).collect())
}

impl Design {
    pub fn new(study: &Study, model: &Model) -> Result<Self, Error> {
        let names = |paths: &[PathBuf]| paths.iter().map(|path| path.display().to_string()).collect();
        let mut factors = vec![
            Factor::new("cast", Source::Cast, names(&study.casts)),
            Factor::new("inputs", Source::Inputs, names(&study.inputs)),
            Factor::new("set", Source::Set, study.sets.clone()),
        ];
        factors
            .extend(study.grid.iter().map(|(name, levels)| Factor::new(name, Source::Param, levels.clone())));
        for (name, rule) in &study.drawn {
            factors.push(Factor::new(name, Source::Drawn, draw(name, rule, study.draws, model)?));
        }
        let seeds = if study.seeds.is_empty() { &[model.seed][..] } else { &study.seeds };
        factors.push(Factor::new("seed", Source::Seed, seeds.iter().map(u64::to_string).collect()));
        factors.retain(|factor| !factor.levels.is_empty());
        let mut names = HashSet::new();
        if let Some(twice) = factors.iter().find(|factor| !names.insert(&factor.name)) {
            let help = "give all its levels in one list".to_owned();
            return Err(Error::new(format!("`{}` is varied twice", twice.name)).with_help(help));
        }

        let (mut count, mut runs_of_a_model, mut drawn_stride) = (1u64, 1, None);
        for factor in factors.iter_mut().rev() {
            // All draws of one setting go together.
            let shared = drawn_stride.filter(|_| factor.source == Source::Drawn);
            factor.stride = shared.unwrap_or(count);
            drawn_stride = (factor.source == Source::Drawn).then_some(factor.stride);
            count = factor.stride.saturating_mul(factor.levels.len() as u64);
            runs_of_a_model =
                if matches!(factor.source, Source::Cast | Source::Inputs) { runs_of_a_model } else { count };
        }
        if count > limits::RUNS {
            return Err(Error::new(format!("the sweep is over the limit of {} runs", grouped(limits::RUNS))));
        }
        Ok(Self { setup: study.setup.clone(), factors, count, runs_of_a_model })
    }

    pub fn levels(&self, run: u64) -> Vec<usize> {
        self.factors.iter().map(|factor| (run / factor.stride) as usize % factor.levels.len()).collect()
    }

    fn chosen(&self, run: u64) -> impl Iterator<Item = (&Factor, &String)> {
        self.factors.iter().zip(self.levels(run)).map(|(factor, level)| (factor, &factor.levels[level]))
    }

    /// With the run's files.
    pub fn setup(&self, run: u64) -> Setup {
        self.chosen(run).fold(self.setup.clone(), |setup, (factor, level)| match factor.source {
            Source::Cast => setup.cast(level),
            Source::Inputs => setup.inputs(level),
            _ => setup,
        })
    }

    /// As if the run's levels were given with `--set`, `--param` and `--seed`, after the user's own.
    pub fn conditions(&self, run: u64) -> Conditions {
        let mut conditions = Conditions { casting: self.setup.casting.clone(), seed: None };
        for (factor, level) in self.chosen(run) {
            match factor.source {
                Source::Set => conditions.casting.sets.push(level.clone()),
                Source::Param | Source::Drawn => {
                    conditions.casting.params.push((factor.param.clone(), level.clone()))
                }
                Source::Seed => conditions.seed = level.parse().ok(),
                Source::Cast | Source::Inputs => {}
            }
        }
        conditions
    }

    /// Warns of each set among the levels whose value for a param never counts, since that is varied too.
    pub fn warn_of_hidden_values(&self, model: &Model, problems: &mut Problems) {
        let (params, of) = (&model.program.params, |source| {
            self.factors.iter().filter(move |factor| factor.source == source)
        });
        for factor in of(Source::Param).chain(of(Source::Drawn)) {
            let varied = params.find_all(&params.roles, &factor.param).unwrap_or_default();
            for name in of(Source::Set).flat_map(|sets| &sets.levels) {
                let mut assignments =
                    model.cast.sets.0.get(name).into_iter().flat_map(|set| &set.assignments);
                if assignments
                    .any(|assignment| varied.iter().any(|elements| elements.contains(&assignment.element)))
                {
                    problems.warning(
                        None,
                        format!(
                            "the levels of `{}` take the place of its value in set `{name}`",
                            factor.param
                        ),
                    );
                }
            }
        }
    }

    pub fn check(&self, model: &Model) -> Result<(), Error> {
        let factors =
            self.factors.iter().filter(|factor| matches!(factor.source, Source::Set | Source::Param));
        let mut runs =
            factors.flat_map(|factor| (0..factor.levels.len() as u64).map(|level| level * factor.stride));
        runs.try_for_each(|run| self.conditions(run).assignments(model).map(drop))
    }
}

#[cfg(test)]
mod tests {
    use super::levels;

    #[test]
    fn lists_and_ranges_give_the_decimals_that_a_person_would_write() {
        assert_eq!(
            levels("1..3, [1, 2],0.1..0.7:4,-1..1:3,5..9:1").unwrap().join(" "),
            "1 2 3 [1, 2] 0.1 0.3 0.5 0.7 -1 0 1 5"
        );
        assert_eq!(
            levels("-0.3..0.1:5,1.1..3.1,9007199254740993..9007199254740994").unwrap().join(" "),
            "-0.3 -0.2 -0.1 0 0.1 1.1 2.1 3.1 9007199254740993 9007199254740994"
        );
        assert!(
            ["", "1,,2", "3..1", "0..0.5", "0..1:0", "a..b", "0..1e12"]
                .map(levels)
                .iter()
                .all(Result::is_err)
        );
    }
}
