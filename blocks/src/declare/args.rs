//! The contents of a block's field. `S` is a signal as each stage of the compiler knows it.

use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Arg<S> {
    Absent,
    Signal(S),
    List(Vec<S>),
    Values(Vec<(String, S)>),
    Text(String),
    Words(Vec<(String, String)>),
    Points(Arc<[[f64; 2]]>),
    Count(usize),
    Flag(bool),
    Names(Vec<String>),
    /// A file's text.
    File(Arc<str>),
    Records(Vec<Record<S>>),
}

/// A block's table, or a table within it.
#[derive(Clone, Debug)]
pub struct Record<S> {
    /// The keys and indices that lead to it from the block.
    pub path: Vec<String>,
    /// One for each declared field.
    pub args: Vec<(&'static str, Arg<S>)>,
}

impl<S> Arg<S> {
    pub fn signals(&self) -> Box<dyn Iterator<Item = &S> + '_> {
        match self {
            Self::Signal(signal) => Box::new(std::iter::once(signal)),
            Self::List(signals) => Box::new(signals.iter()),
            Self::Values(named) => Box::new(named.iter().map(|(_, signal)| signal)),
            Self::Records(records) => Box::new(records.iter().flat_map(Record::signals)),
            _ => Box::new(std::iter::empty()),
        }
    }

    pub fn map<T>(&self, convert: &dyn Fn(&S) -> T) -> Arg<T> {
        match self {
            Self::Signal(signal) => Arg::Signal(convert(signal)),
            Self::List(signals) => Arg::List(signals.iter().map(convert).collect()),
            Self::Values(named) => {
                Arg::Values(named.iter().map(|(name, signal)| (name.clone(), convert(signal))).collect())
            }
            Self::Records(records) => {
                Arg::Records(records.iter().map(|record| record.map(convert)).collect())
            }
            Self::Absent => Arg::Absent,
            Self::Text(text) => Arg::Text(text.clone()),
            Self::Words(words) => Arg::Words(words.clone()),
            Self::Points(points) => Arg::Points(points.clone()),
            Self::Count(count) => Arg::Count(*count),
            Self::Flag(is_set) => Arg::Flag(*is_set),
            Self::Names(names) => Arg::Names(names.clone()),
            Self::File(text) => Arg::File(text.clone()),
        }
    }
}

/// A field that was left out reads as empty.
impl<S> Record<S> {
    pub fn signals(&self) -> impl Iterator<Item = &S> {
        self.args.iter().flat_map(|(_, arg)| arg.signals())
    }

    pub fn map<T>(&self, convert: &dyn Fn(&S) -> T) -> Record<T> {
        Record {
            path: self.path.clone(),
            args: self.args.iter().map(|(name, arg)| (*name, arg.map(convert))).collect(),
        }
    }

    /// Its own key.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn get(&self, field: &str) -> Option<&Arg<S>> {
        self.args.iter().find(|(name, _)| *name == field).map(|(_, arg)| arg)
    }

    pub fn signal(&self, field: &str) -> Option<&S> {
        if let Some(Arg::Signal(signal)) = self.get(field) { Some(signal) } else { None }
    }

    pub fn text(&self, field: &str) -> &str {
        match self.get(field) {
            Some(Arg::Text(text)) => text,
            Some(Arg::File(text)) => text,
            _ => "",
        }
    }

    pub fn flag(&self, field: &str) -> bool {
        matches!(self.get(field), Some(Arg::Flag(true)))
    }

    pub fn names(&self, field: &str) -> impl Iterator<Item = &str> + Clone + use<'_, S> {
        if let Some(Arg::Names(names)) = self.get(field) { &names[..] } else { &[] }
            .iter()
            .map(String::as_str)
    }

    pub fn values(&self, field: &str) -> &[(String, S)] {
        if let Some(Arg::Values(values)) = self.get(field) { values } else { &[] }
    }

    /// The names in a table of signals.
    pub fn keys(&self, field: &str) -> Vec<&str> {
        self.values(field).iter().map(|(name, _)| name.as_str()).collect()
    }

    pub fn words(&self, field: &str) -> &[(String, String)] {
        if let Some(Arg::Words(words)) = self.get(field) { words } else { &[] }
    }

    pub fn records(&self, field: &str) -> &[Self] {
        if let Some(Arg::Records(records)) = self.get(field) { records } else { &[] }
    }
}
