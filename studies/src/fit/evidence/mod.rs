//! What a model is fitted to: records of people, and targets.

mod coded;
mod elan;
mod trace;

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use reflexa_runtime::{Error, Model};
use reflexa_source::problem::Problems;
use reflexa_source::suggest::{listed, suggestion};
use reflexa_source::table::{Contents, Sheet, loosely};

use crate::measure::action_names;

/// A year. Later times are dates.
const LATEST: f64 = 365.0 * 86_400.0;

/// What stands for a behaviour in the model.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    Action(String),
    /// With whether it is a pulse.
    Column(String, bool),
}

impl Source {
    pub fn name(&self) -> &str {
        let (Self::Action(name) | Self::Column(name, _)) = self;
        name
    }
}

/// From its start to its end. A point event has no length.
pub type Bout = [f64; 2];

#[derive(Clone)]
pub enum Observed {
    /// Times that rise, and the values at them.
    Samples(Vec<f64>, Vec<f64>),
    /// In order. With `has_lengths`, the time in them is compared too.
    Bouts { bouts: Vec<Bout>, has_lengths: bool },
}

/// One behaviour of one person, in one observation.
#[derive(Clone)]
pub struct Record {
    /// Empty if the data names nobody.
    pub person: String,
    pub source: Source,
    pub observed: Observed,
    /// When the observation ends.
    pub end: f64,
}

#[derive(Clone)]
pub struct Target {
    pub measure: String,
    pub value: f64,
    /// Its standard error, or 0.
    pub error: f64,
}

impl Target {
    /// From `rate:blink=0.3`, or `rate:blink=0.3+-0.02`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let number = |text: &str| reflexa_runtime::evaluate(text).ok().filter(|number| number.is_finite());
        let read = || {
            let (measure, rest) = text.rsplit_once('=')?;
            let (value, error) = rest.split_once("+-").or(rest.split_once('±')).unwrap_or((rest, "0"));
            Some(Self {
                measure: measure.trim().to_owned(),
                value: number(value)?,
                error: number(error)?.abs(),
            })
        };
        let help = "write a measure and its value, as in rate:blink=0.3 or rate:blink=17/60+-0.02".to_owned();
        read().ok_or_else(|| Error::new(format!("`{text}` is no target")).with_help(help))
    }
}

/// Finds what the data's names stand for in the model.
pub struct Matcher<'a> {
    model: &'a Model,
    /// The user's own pairs, by the data's name.
    given: IndexMap<String, &'a str>,
    /// Each name that was asked for, with its source if it has one.
    known: IndexMap<String, Option<Source>>,
}

impl<'a> Matcher<'a> {
    pub fn new(model: &'a Model, pairs: &'a [(String, String)]) -> Result<Self, Error> {
        let given = pairs.iter().map(|(name, own)| (loosely(name), own.as_str())).collect();
        let matcher = Self { model, given, known: IndexMap::new() };
        match pairs.iter().find(|(_, own)| matcher.in_model(own, true).is_none()) {
            Some((_, own)) => Err(Error::new(format!("there is no action or signal `{own}`"))
                .with_help(suggestion(own, matcher.names()))),
            None => Ok(matcher),
        }
    }

    fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        action_names(self.model).into_iter().chain(self.model.signal_names())
    }

    fn in_model(&self, name: &str, takes_actions: bool) -> Option<Source> {
        let loose = loosely(name);
        let name = self
            .names()
            .find(|own| *own == name)
            .or_else(|| self.names().find(|own| loosely(own) == loose))
            .unwrap_or(name);
        if takes_actions && action_names(self.model).contains(name) {
            return Some(Source::Action(name.to_owned()));
        }
        match &self.model.columns([name]).ok().filter(|_| !name.contains(['*', '?']))?[..] {
            [only] => Some(Source::Column(only.name().to_owned(), only.is_pulse())),
            _ => None,
        }
    }

    /// Without noting that it was asked for.
    pub fn peek(&self, name: &str, takes_actions: bool) -> Option<Source> {
        match self.known.get(name) {
            Some(known) => known.clone(),
            None => self.in_model(self.given.get(&loosely(name)).copied().unwrap_or(name), takes_actions),
        }
    }

    pub fn find(&mut self, name: &str, takes_actions: bool) -> Option<Source> {
        let source = self.peek(name, takes_actions);
        self.known.insert(name.to_owned(), source.clone());
        source
    }

    fn strangers(&self) -> String {
        listed(self.known.iter().filter(|(_, source)| source.is_none()).map(|(name, _)| name.as_str()))
    }
}

fn warn_of_the_rest(count: usize, warnings: &mut Vec<String>) {
    if count > 0 {
        warnings.push(format!(
            "of the data, {count} values or events lie before time 0 or after the duration, and are left out"
        ));
    }
}

/// Reads a trace or coded events. `length` is that of the observation, where the user has given it.
pub fn read(
    path: &Path,
    model: &Model,
    pairs: &[(String, String)],
    length: Option<f64>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Record>, Error> {
    let file = path.display().to_string();
    let mut matcher = Matcher::new(model, pairs)?;
    let mut problems = Problems::default();
    let keys: Vec<String> = [&["time", "timestamp"][..], &coded::KEYS, &elan::BEGINS]
        .concat()
        .into_iter()
        .map(str::to_owned)
        .collect();
    let contents = Contents::read_with_any(path, &keys, &mut problems)?;
    let sheet_with = |keys: &[&str]| {
        Sheet::with_any(
            file.clone(),
            contents.clone(),
            &Vec::from_iter(keys.iter().map(|&key| key.to_owned())),
        )
    };
    let events = if let Ok(sheet) = sheet_with(&coded::KEYS) {
        Some(coded::read(sheet, &mut problems))
    } else if let Ok(sheet) = sheet_with(&elan::BEGINS) {
        Some(elan::read_sheet(sheet, &matcher, &mut problems))
    } else {
        None
    };
    let mut records = match (events, Sheet::new(file.clone(), contents.clone(), "time")) {
        (Some(events), _) => coded::records(events, &mut matcher, length, warnings),
        (None, Ok(sheet)) => trace::read(&sheet, &mut matcher, length, &mut problems, warnings),
        (None, Err(error)) => {
            let events = elan::read_bare(&file, &contents, &matcher).ok_or(error)??;
            coded::records(events, &mut matcher, length, warnings)
        }
    };
    warnings.extend(problems.finish()?.iter().map(|warning| warning.message().to_owned()));

    if let Some(record) = records.iter().find(|record| record.end > LATEST) {
        let help = "count the seconds from the start of the observation, not from a date".to_owned();
        return Err(Error::new(format!("{file} has the time {} s", record.end)).with_help(help));
    }
    for record in records.iter_mut().filter(|record| model.member_index(&record.person).is_none()) {
        if let Some(member) = model.members().find(|member| loosely(member) == loosely(&record.person)) {
            member.clone_into(&mut record.person);
        }
    }

    let strangers = matcher.strangers();
    let advice = "--match 'NAME=action or signal' says what a name stands for";
    if records.is_empty() {
        let outputs: IndexSet<String> = model.outputs().map(|output| output.name().to_owned()).collect();
        let own = listed(outputs.iter().map(String::as_str).chain(action_names(model)));
        let help = format!(
            "the data has {}, and the model has {own}; {advice}",
            if matcher.known.values().all(Option::is_some) { "no values" } else { &strangers }
        );
        return Err(Error::new(format!("{file} has nothing that the model has too")).with_help(help));
    }
    if matcher.known.values().any(Option::is_none) {
        warnings
            .push(format!("the model has nothing for {strangers} in {file}, so that is left out; {advice}"));
    }
    Ok(records)
}
