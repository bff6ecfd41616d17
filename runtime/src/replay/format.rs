//! The lines of a recording, as JSON.

use serde::{Deserialize, Serialize};

use super::sealed::Sealed;
use crate::{Change, Solver};

pub const FORMAT: u64 = 2;

/// JSON has no infinity, so that is written as text.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub struct Number(pub f64);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Finite(f64),
    Text(String),
}

impl From<Number> for Written {
    fn from(Number(number): Number) -> Self {
        if number.is_finite() { Self::Finite(number) } else { Self::Text(number.to_string()) }
    }
}

impl TryFrom<Written> for Number {
    type Error = std::num::ParseFloatError;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Finite(number) => Ok(Self(number)),
            Written::Text(text) => text.parse().map(Self),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct SolverName(pub Solver);

impl From<SolverName> for String {
    fn from(SolverName(solver): SolverName) -> Self {
        solver.name().to_owned()
    }
}

impl TryFrom<String> for SolverName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Solver::named(&name).map(Self).ok_or_else(|| format!("there is no solver `{name}`"))
    }
}

/// What a run traced, so that its replay can trace the same.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Tracing {
    /// The patterns that were watched; none for the outputs.
    pub signals: Vec<String>,
    /// Seconds between rows, unless there was one for each step.
    pub every: Option<f64>,
}

impl Tracing {
    /// From its two parts.
    pub fn new(signals: Vec<String>, every: Option<f64>) -> Self {
        Self { signals, every }
    }
}

/// The first line.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: u64,
    pub reflexa: String,
    pub trace: Tracing,
    pub setup: Sealed,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Each further line: what happened once `step` steps had been taken. With nothing else, the run got so far.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    pub step: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Steering>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<Edit>,
    /// The run went back here, so the lines from this step on no longer count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rewind: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub end: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Edit {
    pub renamed: Vec<(String, String)>,
    pub fade: f64,
    pub setup: Sealed,
}

type Values = Vec<(String, Vec<Number>)>;

/// A [`Change`], apart from it so that the format does not follow the type.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Steering {
    #[serde(skip_serializing_if = "is_default")]
    members: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    inputs: Values,
    #[serde(skip_serializing_if = "is_default")]
    sets: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    params: Values,
    #[serde(skip_serializing_if = "is_default")]
    clear: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    fade: f64,
}

fn convert<A, B>(values: Vec<(String, Vec<A>)>, each: fn(A) -> B) -> Vec<(String, Vec<B>)> {
    values.into_iter().map(|(name, numbers)| (name, numbers.into_iter().map(each).collect())).collect()
}

impl From<Change> for Steering {
    fn from(Change { members, inputs, sets, params, clear, fade }: Change) -> Self {
        Self { members, inputs: convert(inputs, Number), sets, params: convert(params, Number), clear, fade }
    }
}

impl From<Steering> for Change {
    fn from(Steering { members, inputs, sets, params, clear, fade }: Steering) -> Self {
        let inputs = convert(inputs, |Number(number)| number);
        let params = convert(params, |Number(number)| number);
        Self { members, inputs, sets, params, clear, fade }
    }
}
