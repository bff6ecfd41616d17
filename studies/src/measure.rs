//! What a sweep is asked to keep of each member's run.

use indexmap::{IndexMap, IndexSet};
use reflexa_runtime::{Error, Model};
use reflexa_source::suggest::suggestion;

#[derive(Clone, Copy, PartialEq)]
pub enum Statistic {
    Count,
    Rate,
    First,
    Mean,
    Min,
    Max,
    Range,
    Sum,
    Last,
}

impl Statistic {
    const ALL: [Self; 9] = [
        Self::Count,
        Self::Rate,
        Self::First,
        Self::Mean,
        Self::Min,
        Self::Max,
        Self::Range,
        Self::Sum,
        Self::Last,
    ];

    fn word(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Rate => "rate",
            Self::First => "first",
            Self::Mean => "mean",
            Self::Min => "min",
            Self::Max => "max",
            Self::Range => "range",
            Self::Sum => "sum",
            Self::Last => "last",
        }
    }

    fn takes_actions(self) -> bool {
        matches!(self, Self::Count | Self::Rate | Self::First)
    }

    fn takes_signals(self) -> bool {
        !matches!(self, Self::Count | Self::Rate)
    }
}

#[derive(Clone)]
pub enum Subject {
    Action(String),
    /// One number of a signal, named as in a trace.
    Column(String),
}

/// One column of the results.
#[derive(Clone)]
pub struct Measure {
    pub statistic: Statistic,
    pub subject: Subject,
}

/// A measure as it was written, whose name may be a pattern.
struct Request {
    statistic: Statistic,
    name: String,
    /// Whether some model of the sweep has it.
    is_found: bool,
}

impl Request {
    fn parse(text: &str) -> Result<Self, Error> {
        if let Some((word, name)) = text.split_once(':')
            && let Some(statistic) = Statistic::ALL.into_iter().find(|known| known.word() == word)
            && !name.is_empty()
        {
            return Ok(Self { statistic, name: name.to_owned(), is_found: false });
        }
        let help = "write count, rate or first with an action, as in count:startle; \
                    or mean, min, max, range, sum, last or first with a signal";
        Err(Error::new(format!("`{text}` is no measure")).with_help(help.to_owned()))
    }

    fn subjects(&self, model: &Model) -> Vec<Subject> {
        if self.statistic.takes_actions() && action_names(model).contains(self.name.as_str()) {
            return vec![Subject::Action(self.name.clone())];
        }
        if !self.statistic.takes_signals() {
            return Vec::new();
        }
        let columns = model.columns([&self.name]).unwrap_or_default();
        columns.iter().map(|column| Subject::Column(column.name().to_owned())).collect()
    }
}

pub struct Measures {
    requests: Vec<Request>,
    /// By the name of its column.
    pub found: IndexMap<String, Measure>,
}

fn action_names(model: &Model) -> IndexSet<&str> {
    model.actions().map(|action| action.name()).collect()
}

impl Measures {
    pub fn parse(texts: &[String]) -> Result<Self, Error> {
        let requests = texts.iter().map(|text| Request::parse(text)).collect::<Result<_, _>>()?;
        Ok(Self { requests, found: IndexMap::new() })
    }

    /// Adds the columns that a model has. If none were asked for: each output's mean, and each action's
    /// count.
    pub fn find(&mut self, model: &Model) {
        let mut add = |statistic: Statistic, subject: Subject| {
            let (Subject::Action(name) | Subject::Column(name)) = &subject;
            self.found.insert(format!("{}_{name}", statistic.word()), Measure { statistic, subject });
        };
        if self.requests.is_empty() {
            for output in model.outputs() {
                for column in output.elements() {
                    add(Statistic::Mean, Subject::Column(column.name().to_owned()));
                }
            }
            for action in action_names(model) {
                add(Statistic::Count, Subject::Action(action.to_owned()));
            }
        }
        for request in &mut self.requests {
            for subject in request.subjects(model) {
                add(request.statistic, subject);
                request.is_found = true;
            }
        }
    }

    /// Fails for the first measure that no model had, with advice from this one.
    pub fn check(&self, model: &Model) -> Result<(), Error> {
        let Some(Request { statistic, name, .. }) = self.requests.iter().find(|request| !request.is_found)
        else {
            return Ok(());
        };
        if statistic.takes_signals() {
            return model.columns([name]).map(drop);
        }
        let help = if model.has_signal(name) {
            Some(format!("sum:{name} counts that signal's pulses"))
        } else {
            suggestion(name, action_names(model))
        };
        Err(Error::new(format!("there is no action `{name}`")).with_help(help))
    }
}
