//! What a study keeps of each member's run.

mod account;
mod calculator;
mod request;
mod tally;

use indexmap::{IndexMap, IndexSet};
use reflexa_runtime::{Error, Model};
use reflexa_source::formula::{continues_name, references};
use reflexa_source::suggest::suggestion;

use self::calculator::Formula;
pub use self::request::Statistic;
use self::request::{Request, Window, no_measure};
pub use self::tally::{Measured, Tally};

#[derive(Clone)]
pub enum Subject {
    Action(String),
    /// One number of a signal, named as in a trace.
    Column(String),
    Formula(Formula),
}

/// One column of the results.
#[derive(Clone)]
pub enum Measure {
    Of(Statistic, Subject, Window),
    /// Its operands are the columns of earlier measures.
    Derived(Formula),
}

#[derive(Default)]
pub struct Measures {
    /// Each with the error that every model so far has had for it. `None` once one has it.
    requests: Vec<(Request, Option<Error>)>,
    /// By the name of its column.
    pub found: IndexMap<String, Measure>,
}

pub fn action_names(model: &Model) -> IndexSet<&str> {
    model.actions().map(|action| action.name()).collect()
}

fn column_names(model: &Model, pattern: &str) -> Result<Vec<String>, Error> {
    Ok(model.columns([pattern])?.iter().map(|column| column.name().to_owned()).collect())
}

impl Measures {
    pub fn parse(texts: &[String]) -> Result<Self, Error> {
        let requests = texts.iter().map(|text| Ok((Request::parse(text)?, Some(no_measure(text)))));
        Ok(Self { requests: requests.collect::<Result<_, Error>>()?, found: IndexMap::new() })
    }

    /// For one model, which must have them all.
    pub fn of(texts: &[String], model: &Model) -> Result<Self, Error> {
        let mut measures = Self::parse(texts)?;
        measures.find(model);
        measures.check()?;
        Ok(measures)
    }

    /// Adds the columns that a model has. If none were asked for: each output's mean, and each action's
    /// count.
    pub fn find(&mut self, model: &Model) {
        if self.requests.is_empty() {
            let outputs = model.outputs().map(|output| Request::plain(Statistic::Mean, output.name()));
            let actions =
                action_names(model).into_iter().map(|action| Request::plain(Statistic::Count, action));
            for request in outputs.chain(actions) {
                _ = self.add(&request, model);
            }
        }
        for index in 0..self.requests.len() {
            let outcome = self.add(&self.requests[index].0.clone(), model);
            let (_, error) = &mut self.requests[index];
            *error = error.as_ref().and(outcome.err());
        }
    }

    /// Fails for the first measure that no model had.
    pub fn check(&self) -> Result<(), Error> {
        self.requests.iter().find_map(|(_, error)| error.clone()).map_or(Ok(()), Err)
    }

    /// Adds one more measure, and gives the places of its columns.
    pub fn add_written(&mut self, text: &str, model: &Model) -> Result<Vec<usize>, Error> {
        self.add(&Request::parse(text)?, model)
    }

    fn add(&mut self, request: &Request, model: &Model) -> Result<Vec<usize>, Error> {
        let Some(statistic) = request.statistic else {
            if references(&request.subject).is_empty() {
                return Err(no_measure(&request.subject));
            }
            let formula =
                Formula::new(&request.subject, model.step_size(), |name| self.operand(name, model))?;
            return Ok(vec![self.insert(request, &request.subject, Measure::Derived(formula))?]);
        };
        if request.window.from > model.duration() {
            let (from, duration) = (request.window.from, model.duration());
            return Err(Error::new(format!("a window starts at {from} s, but the run lasts {duration} s")));
        }
        let mut places = Vec::new();
        for (name, subject) in subjects(statistic, &request.subject, model)? {
            places.push(self.insert(request, &name, Measure::Of(statistic, subject, request.window))?);
        }
        Ok(places)
    }

    fn insert(&mut self, request: &Request, subject: &str, measure: Measure) -> Result<usize, Error> {
        let is_namesake = |(other, _): &&(Request, _)| other.name.is_some() && other.name == request.name;
        if let Some(name) =
            request.name.as_ref().filter(|_| self.requests.iter().filter(is_namesake).count() > 1)
        {
            return Err(Error::new(format!("two measures are called `{name}`")));
        }
        Ok(self.found.insert_full(request.column(subject), measure).0)
    }

    /// A name such as `count_nod` adds its measure, if that is not there yet.
    fn operand(&mut self, name: &str, model: &Model) -> Result<Vec<String>, Error> {
        if !self.found.contains_key(name) {
            let parts =
                name.split_once('_').and_then(|(word, subject)| Some((Statistic::named(word)?, subject)));
            let (statistic, subject) = parts.ok_or_else(|| no_measure(name))?;
            self.add(&Request::plain(statistic, subject), model)?;
        }
        if self.found.contains_key(name) { Ok(vec![name.to_owned()]) } else { Err(no_measure(name)) }
    }
}

/// A text is an action, or else a pattern of signals, or else a formula of signals.
fn subjects(statistic: Statistic, text: &str, model: &Model) -> Result<Vec<(String, Subject)>, Error> {
    let actions = action_names(model);
    if statistic.is_of_events() && actions.contains(text) {
        return Ok(vec![(text.to_owned(), Subject::Action(text.to_owned()))]);
    }
    let error = match column_names(model, text) {
        Ok(columns) => {
            return Ok(columns.into_iter().map(|name| (name.clone(), Subject::Column(name))).collect());
        }
        Err(error) => error,
    };
    if !text.chars().all(|letter| continues_name(letter) || ".[]?".contains(letter)) {
        let formula = Formula::new(text, model.step_size(), |name| column_names(model, name));
        // A path or a pattern that is misspelt looks like a formula too.
        let may_be_pattern = !text.contains([' ', '(', '+', '-', '^', '<', '>', '=']);
        let formula = formula.map_err(|own| if may_be_pattern { error } else { own })?;
        return Ok(vec![(text.to_owned(), Subject::Formula(formula))]);
    }
    if matches!(statistic, Statistic::Count | Statistic::Rate | Statistic::Interval) {
        return Err(Error::new(format!("there is no action `{text}`")).with_help(suggestion(text, actions)));
    }
    Err(error)
}
