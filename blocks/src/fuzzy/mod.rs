//! Fuzzy rule bases in IEC 61131-7's Fuzzy Control Language. Not part of the public API.

#![allow(missing_docs)]

mod defuzzify;
mod dialect;
mod expression;
mod infer;
mod operator;
mod read;
mod read_rules;
mod read_variables;
pub mod shape;
mod term;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

pub use dialect::Dialect;
pub use infer::Explanation;
use operator::{Hedge, Norm};
pub use read::{Options, read};
use term::Number;
pub use term::Term;
pub use tokens::Mistake;

/// One function block, ready to be evaluated.
pub struct RuleBase {
    pub name: String,
    pub dialect: &'static Dialect,
    /// The inputs, then the outputs.
    pub variables: Vec<Variable>,
    pub input_count: usize,
    pub terms: Vec<Term>,
    pub rules: Vec<Rule>,
    /// Whether a condition names an output.
    reads_outputs: bool,
    /// The samples over an output's range.
    resolution: usize,
    spikes: Spikes,
}

/// What becomes of an output's term that is so narrow that it lies between two samples.
#[derive(Clone, Copy, PartialEq)]
pub enum Spikes {
    /// It fills the nearest cell.
    Kept,
    Missed,
}

#[derive(Default)]
pub struct Variable {
    pub name: String,
    span: Range<usize>,
    pub terms: Range<usize>,
    range: Option<[f64; 2]>,
    stays_in_range: bool,
    is_disabled: bool,
    method: Method,
    accumulation: Option<Norm>,
    default: Option<f64>,
    /// Whether it keeps its value when no rule fires.
    keeps_value: bool,
    /// What the rules say of an output, term by term.
    conclusions: Vec<Conclusion>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Method {
    #[default]
    Centroid,
    Bisector,
    LeftmostPeak,
    RightmostPeak,
    MeanPeak,
    WeightedMean,
    WeightedSum,
}

impl Method {
    /// Whether it takes each term as one number, as Takagi and Sugeno do.
    fn weighs_values(self) -> bool {
        matches!(self, Self::WeightedMean | Self::WeightedSum)
    }
}

pub struct Rule {
    pub text: String,
    /// In postfix order.
    condition: Vec<Test>,
    and: Norm,
    or: Norm,
    /// Each conclusion as an output and its place there.
    concludes: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Test {
    Term(usize),
    Always,
    Hedge(Hedge),
    And,
    Or,
}

#[derive(Clone)]
struct Conclusion {
    rule: usize,
    term: usize,
    /// The one nearest the term first.
    hedges: Vec<Hedge>,
    weight: Number,
    activation: Norm,
    accumulation: Norm,
}

impl RuleBase {
    pub fn inputs(&self) -> &[Variable] {
        &self.variables[..self.input_count]
    }

    pub fn outputs(&self) -> &[Variable] {
        &self.variables[self.input_count..]
    }
}
