//! Fuzzy rule bases in IEC 61131-7's Fuzzy Control Language, or in MATLAB's `.fis` files. Not part of the
//! public API.

#![allow(missing_docs)]

mod defuzzify;
mod dialect;
pub mod editing;
mod expression;
mod fis;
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
use term::Number;
pub use term::Term;
pub use tokens::Mistake;

/// Of all the terms of outputs together.
const MOST_SAMPLES: usize = 4_000_000;
const MOST_MISTAKES: usize = 100;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The function block; if empty, the first.
    pub block: &'a str,
    pub dialect: Option<&'static Dialect>,
    pub resolution: Option<usize>,
    pub spikes: Spikes,
}

/// Gives every mistake, in the order of the file.
pub fn read(text: &str, options: Options) -> Result<RuleBase, Vec<Mistake>> {
    let (mut base, mut mistakes) =
        if fis::is_fis(text) { fis::read(text, options) } else { read::read(text, options)? };
    let sampled = base.outputs().iter().filter(|output| !output.method.weighs_values());
    if sampled.map(|output| output.terms.len()).sum::<usize>().saturating_mul(base.resolution) > MOST_SAMPLES
    {
        let cause = "the outputs' terms times the resolution are over the limit of 4,000,000 samples";
        mistakes.push(Mistake::at(base.outputs()[0].span.clone(), cause));
    }
    if !mistakes.is_empty() {
        mistakes.sort_by_key(|mistake| mistake.span.start);
        return Err(mistakes);
    }
    base.prepare();
    Ok(base)
}

/// A variable's name as a signal can have it. Files allow points, spaces, and a digit at the start.
pub fn port_name(name: &str) -> String {
    let start = if name.is_empty() || name.starts_with(char::is_numeric) { "_" } else { "" };
    start.to_owned() + &name.replace(|c: char| !c.is_alphanumeric(), "_")
}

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
    pub resolution: usize,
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
    /// The first sample at which half of the area is reached.
    SampledBisector,
    LeftmostPeak,
    RightmostPeak,
    /// By their distance from zero.
    SmallestPeak,
    LargestPeak,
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
    /// Where the file has it, with its number.
    span: Range<usize>,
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
    fn empty(name: &str, dialect: &'static Dialect, options: Options) -> Self {
        Self {
            name: name.to_owned(),
            dialect,
            variables: Vec::new(),
            input_count: 0,
            terms: Vec::new(),
            rules: Vec::new(),
            reads_outputs: false,
            resolution: options.resolution.unwrap_or(dialect.resolution),
            spikes: options.spikes,
        }
    }

    pub fn inputs(&self) -> &[Variable] {
        &self.variables[..self.input_count]
    }

    pub fn outputs(&self) -> &[Variable] {
        &self.variables[self.input_count..]
    }
}
