//! Values given to parameters: fixed, drawn, or laid out in a grid.

use std::ops::Range;

use reflexa_blocks::math;
use reflexa_blocks::random::Stream;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::compile::params::Params;
use reflexa_source::formula::literal::{self, Limits};
use reflexa_source::problem::Problems;
use reflexa_source::text::tree::{Entry, Node, NodeValue};

/// A value for one element of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub element: usize,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    Fixed(f64),
    Normal {
        mean: f64,
        sd: f64,
    },
    Uniform {
        min: f64,
        max: f64,
    },
    Grid {
        columns: u64,
        first: f64,
        across: f64,
        back: f64,
    },
    /// By those of its logarithm.
    Lognormal {
        mean: f64,
        sd: f64,
    },
}

/// All about a member that its values can depend on.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MemberKeys {
    /// From the seed and the member's name.
    pub stream_key: u64,
    /// Likewise for the draws of its parameters, which can have a seed of their own.
    pub cast_key: u64,
    /// Its place in its group, from 0.
    pub place: u64,
    pub role: usize,
}

impl Assignment {
    pub fn value(&self, params: &Params, member: MemberKeys) -> f64 {
        let param = || params.owner(self.element).1;
        let stream = || Stream::new(member.cast_key, param().stream_key, self.element - param().first);
        let value = match self.rule {
            Rule::Fixed(value) => return value,
            Rule::Normal { mean, sd } => stream().normal(mean, sd),
            Rule::Lognormal { mean, sd } => stream().lognormal(mean, sd),
            Rule::Uniform { min, max } => stream().uniform(min, max),
            Rule::Grid { columns, first, across, back } => {
                first + (member.place % columns) as f64 * across + (member.place / columns) as f64 * back
            }
        };
        math::clamp(value, param().limits.min, param().limits.max)
    }
}

/// One value for each of `width` elements; a single one goes to all.
pub fn spread<T: Copy>(what: &str, values: &[T], width: usize) -> Result<Vec<T>, Error> {
    match values {
        [only] => Ok(vec![*only; width]),
        _ if values.len() == width => Ok(values.to_vec()),
        _ => Err(Error::new(format!("{what} has width {width}, but is given {} values", values.len()))
            .with_help(format!("give {width}, or one for all of them"))),
    }
}

fn describe(params: &Params, elements: &Range<usize>) -> (String, Limits) {
    let (path, param) = params.owner(elements.start);
    (format!("parameter `{path}`"), param.limits)
}

pub fn fixed(params: &Params, elements: Range<usize>, values: &[f64]) -> Result<Vec<Assignment>, Error> {
    // A large cast is mostly such cells, and the words for an error would be most of their cost.
    if let (&[value], 1) = (values, elements.len())
        && params.owner(elements.start).1.limits.check("", value).is_ok()
    {
        return Ok(vec![Assignment { element: elements.start, rule: Rule::Fixed(value) }]);
    }
    let (what, limits) = describe(params, &elements);
    let values = spread(&what, values, elements.len())?;
    elements
        .zip(values)
        .map(|(element, value)| Ok(Assignment { element, rule: Rule::Fixed(limits.check(&what, value)?) }))
        .collect()
}

/// Reads a value as it stands in TOML.
pub fn read(
    params: &Params,
    elements: Range<usize>,
    node: &Node,
    problems: &mut Problems,
) -> Vec<Assignment> {
    let (what, limits) = describe(params, &elements);
    let mut reader = RuleReader { what: &what, limits, problems };
    let rules = match node.get("grid") {
        Some(grid) => {
            node.keys(&what, ["grid"], reader.problems);
            reader.grid(grid, &params.defaults[elements.clone()])
        }
        None => reader.rules(node),
    };
    let rules = rules.and_then(|rules| problems.check(&node.location, spread(&what, &rules, elements.len())));
    elements.zip(rules.unwrap_or_default()).map(|(element, rule)| Assignment { element, rule }).collect()
}

/// Reads `name = value`, where the name is as seen from within any of the prefixes.
pub fn read_entry(
    params: &Params,
    prefixes: &[String],
    entry: &Entry,
    problems: &mut Problems,
) -> Vec<Assignment> {
    let found = params.find_all(prefixes, &entry.key).map_err(|cause| {
        let error = Error::from(cause);
        // TOML reads `face.speed = 2` as a table.
        if let NodeValue::Table(inner) = &entry.value.kind
            && let [only] = &inner[..]
        {
            let path = format!("{}/{}", entry.key, only.key);
            if params.find_all(prefixes, &path).is_ok() {
                return error.with_help(format!("write \"{path}\", with the quotes"));
            }
        }
        error
    });
    let found = problems.check(&entry.location, found).unwrap_or_default();
    found.into_iter().flat_map(|elements| read(params, elements, &entry.value, problems)).collect()
}

struct RuleReader<'a> {
    what: &'a str,
    limits: Limits,
    problems: &'a mut Problems,
}

impl RuleReader<'_> {
    fn rules(&mut self, node: &Node) -> Option<Vec<Rule>> {
        match &node.kind {
            NodeValue::Table(_) => self.draw(node).map(|rule| vec![rule]),
            NodeValue::List(items) if !items.is_empty() => {
                let parts: Vec<Option<Vec<Rule>>> = items.iter().map(|item| self.rules(item)).collect();
                Some(parts.into_iter().collect::<Option<Vec<_>>>()?.concat())
            }
            _ => {
                let number = literal::read(node, self.what, self.problems)?.elements[0];
                self.problems
                    .check(&node.location, self.limits.check(self.what, number))
                    .map(|number| vec![Rule::Fixed(number)])
            }
        }
    }

    fn draw(&mut self, node: &Node) -> Option<Rule> {
        let what = self.what;
        let errors = self.problems.errors();
        let [normal, lognormal, uniform, _] =
            node.keys(what, ["normal", "lognormal", "uniform", "grid"], self.problems);
        if self.problems.errors() > errors {
            return None;
        }
        let numbers = match node.entries(what, self.problems) {
            [only] if only.key != "grid" => literal::read(&only.value, what, self.problems),
            _ => None,
        };
        let is_spread = |mean: f64, sd: f64| (mean + sd).is_finite() && sd >= 0.0;
        match numbers.as_ref().map(|numbers| &numbers.elements[..]) {
            Some(&[mean, sd]) if normal.is_some() && is_spread(mean, sd) => Some(Rule::Normal { mean, sd }),
            Some(&[mean, sd]) if lognormal.is_some() && is_spread(mean, sd) => {
                Some(Rule::Lognormal { mean, sd })
            }
            Some(&[min, max]) if uniform.is_some() && (max - min).is_finite() && min <= max => {
                Some(Rule::Uniform { min, max })
            }
            _ => {
                let help = "write { normal = [mean, sd] } or { lognormal = [mean, sd] } with sd from 0, \
                            or { uniform = [low, high] } with low first";
                self.problems
                    .error(&node.location, format!("{what}: this is not a valid draw"))
                    .help(help.to_owned());
                None
            }
        }
    }

    fn grid(&mut self, node: &Node, default: &[f64]) -> Option<Vec<Rule>> {
        let [columns, first, across, back] =
            node.keys("a grid", ["columns", "first", "across", "back"], self.problems);
        let Some(columns) = columns else {
            let help =
                "write { grid = { columns = 6, first = [0, 3, 0], across = [1, 0, 0], back = [0, 1, 0] } }";
            self.problems.error(&node.location, "a grid needs `columns`").help(help.to_owned());
            return None;
        };
        let axis = |axis: usize| (0..default.len()).map(|i| f64::from(i == axis)).collect();
        let mut vector = |node: Option<&Node>, otherwise: Vec<f64>| {
            let Some(node) = node else { return Some(otherwise) };
            let given = literal::read(node, self.what, self.problems)?;
            self.problems.check(&node.location, spread(self.what, &given.elements, default.len()))
        };
        let first = vector(first, default.to_vec());
        let across = vector(across, axis(0));
        let back = vector(back, axis(1));
        let columns = columns.whole_number("`columns`", 1, self.problems)?;
        let (Some(first), Some(across), Some(back)) = (first, across, back) else { return None };
        let rule = |i: usize| Rule::Grid { columns, first: first[i], across: across[i], back: back[i] };
        Some((0..default.len()).map(rule).collect())
    }
}
