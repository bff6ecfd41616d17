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
}

impl<S> Arg<S> {
    pub fn signals(&self) -> Box<dyn Iterator<Item = &S> + '_> {
        match self {
            Self::Signal(signal) => Box::new(std::iter::once(signal)),
            Self::List(signals) => Box::new(signals.iter()),
            Self::Values(named) => Box::new(named.iter().map(|(_, signal)| signal)),
            _ => Box::new(std::iter::empty()),
        }
    }

    pub fn map<T>(&self, convert: impl Fn(&S) -> T) -> Arg<T> {
        match self {
            Self::Signal(signal) => Arg::Signal(convert(signal)),
            Self::List(signals) => Arg::List(signals.iter().map(convert).collect()),
            Self::Values(named) => {
                Arg::Values(named.iter().map(|(name, signal)| (name.clone(), convert(signal))).collect())
            }
            Self::Absent => Arg::Absent,
            Self::Text(text) => Arg::Text(text.clone()),
            Self::Words(words) => Arg::Words(words.clone()),
            Self::Points(points) => Arg::Points(points.clone()),
            Self::Count(count) => Arg::Count(*count),
        }
    }
}
