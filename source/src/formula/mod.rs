//! What a numeric field holds: a number, a formula, or an array of those.

mod function;
pub mod literal;
mod parse;

use std::ops::Range;

pub use function::binding;
pub use parse::{continues_name, starts_name};
use reflexa_blocks::Value;
use reflexa_blocks::circuit::Circuit;

use crate::limits;
use crate::problem::{Location, Problems};
use crate::text::tree::{Node, NodeValue};

/// A name in a formula, such as `face.brows[1]`.
#[derive(Clone, Debug)]
pub struct Reference {
    pub name: String,
    pub port: Option<String>,
    pub indices: Vec<usize>,
    /// It follows the indices.
    pub slice: Option<Slice>,
    pub span: Range<usize>,
}

/// As in `[1:3]`, which stops short of its end.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub start: Option<usize>,
    pub end: Option<usize>,
}

impl std::fmt::Display for Slice {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [start, end] = [self.start, self.end].map(|index| index.map_or(String::new(), |i| i.to_string()));
        write!(f, "[{start}:{end}]")
    }
}

impl Reference {
    /// The part of a signal that it means, or why there is none.
    pub fn pick(&self, whole: &Signal) -> Result<Signal, String> {
        let elements = &whole.elements[whole.locate(&self.name, &self.indices)?];
        let columns = if self.indices.is_empty() { whole.columns } else { None };
        let Some(slice) = self.slice else { return Ok(Signal { elements: elements.to_vec(), columns }) };
        let stride = columns.unwrap_or(1);
        let count = elements.len() / stride;
        let start = slice.start.unwrap_or(0);
        let end = slice.end.unwrap_or(count);
        if start >= count || end > count {
            let name = &self.name;
            return Err(format!(
                "`{name}` has width {count}, so {slice} goes past its end; indices count from 0"
            ));
        }
        Ok(Signal { elements: elements[start * stride..end * stride].to_vec(), columns })
    }
}

#[derive(Clone, Debug)]
pub enum Term {
    Number(f64),
    Dt,
    Name(Reference),
    Apply(&'static function::Function),
    Reduce(&'static function::Reduction),
    /// Puts the last `count` signals end to end; as a matrix, if they are written as rows.
    Join {
        count: usize,
        are_rows: bool,
    },
}

/// The elements of a signal. A matrix lies row after row.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal<T = Value> {
    pub elements: Vec<T>,
    pub columns: Option<usize>,
}

impl<T> From<Vec<T>> for Signal<T> {
    fn from(elements: Vec<T>) -> Self {
        Self { elements, columns: None }
    }
}

impl<T> Signal<T> {
    pub fn width(&self) -> usize {
        self.elements.len()
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Signal<U> {
        Signal { elements: self.elements.iter().map(convert).collect(), columns: self.columns }
    }

    /// The elements that `name[i]` or `name[i][j]` stands for, or why there are none.
    pub fn locate(&self, name: &str, indices: &[usize]) -> Result<Range<usize>, String> {
        let mut range = 0..self.width();
        let mut strides = self.columns.into_iter().chain([1]);
        for &index in indices {
            let stride = strides.next().ok_or_else(|| format!("`{name}` has too many indices"))?;
            let count = range.len() / stride;
            if index >= count {
                return Err(format!(
                    "`{name}` has width {count}, so index {index} is past its end; indices count from 0"
                ));
            }
            range = range.start + index * stride..range.start + (index + 1) * stride;
        }
        Ok(range)
    }
}

/// The width at which signals work together, where a scalar goes with any.
pub fn common_width(widths: impl IntoIterator<Item = usize>) -> Result<usize, String> {
    widths.into_iter().try_fold(1, |common, width| match (common, width) {
        (1, _) => Ok(width),
        _ if width == 1 || width == common => Ok(common),
        _ => Err(format!("width {common} does not go with width {width}")),
    })
}

/// Why an expression or a block has no value.
pub struct Fault {
    pub location: Location,
    pub cause: String,
}

/// Terms in postfix order, so that nothing recurses over a long formula. Spans are the file's.
#[derive(Clone, Debug)]
pub struct Expr {
    pub location: Location,
    terms: Vec<Term>,
}

impl Expr {
    pub fn read(node: &Node, what: &str, problems: &mut Problems) -> Option<Self> {
        let mut terms = Vec::new();
        read_terms(node, what, &mut terms, problems)?;
        Some(Self { location: node.location.clone(), terms })
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.terms
            .iter()
            .filter_map(|term| if let Term::Name(reference) = term { Some(reference) } else { None })
    }

    pub fn references_mut(&mut self) -> impl Iterator<Item = &mut Reference> {
        self.terms
            .iter_mut()
            .filter_map(|term| if let Term::Name(reference) = term { Some(reference) } else { None })
    }

    pub fn is_bare_name(&self) -> bool {
        matches!(self.terms[..], [Term::Name(_)])
    }

    pub fn is_constant(&self) -> bool {
        !self.terms.iter().any(|term| matches!(term, Term::Name(_) | Term::Dt))
    }

    /// Adds the expression to a circuit. `source` gives the signal of each reference, by its index.
    pub fn lower<'s>(
        &self,
        circuit: &mut Circuit,
        dt: Value,
        source: impl Fn(usize) -> &'s Signal,
    ) -> Result<Signal, Fault> {
        let fault = |cause: String| Fault { location: self.location.clone(), cause };
        let mut stack: Vec<Signal> = Vec::new();
        let mut references = 0;
        let mut stacked = 0;
        for term in &self.terms {
            let taken = match term {
                Term::Apply(function) => function.arity,
                Term::Reduce(_) => 1,
                Term::Join { count, .. } => *count,
                _ => 0,
            };
            let arguments = stack.split_off(stack.len() - taken);
            let signal = match term {
                Term::Number(number) => vec![circuit.number(*number)].into(),
                Term::Dt => vec![dt].into(),
                Term::Name(reference) => {
                    references += 1;
                    let place = |cause| Fault { location: self.location.at(reference.span.clone()), cause };
                    reference.pick(source(references - 1)).map_err(place)?
                }
                Term::Reduce(reduction) => vec![(reduction.apply)(circuit, &arguments[0].elements)].into(),
                Term::Apply(function) => {
                    let width = common_width(arguments.iter().map(Signal::width));
                    let width = width.map_err(|cause| fault(format!("at `{}`, {cause}", function.name)))?;
                    let element = |i: usize| {
                        let values: Vec<Value> =
                            arguments.iter().map(|signal| signal.elements[i % signal.width()]).collect();
                        (function.apply)(circuit, &values)
                    };
                    let columns = arguments
                        .iter()
                        .filter(|signal| signal.width() == width)
                        .find_map(|signal| signal.columns);
                    Signal { elements: (0..width).map(element).collect(), columns }
                }
                Term::Join { are_rows, .. } => {
                    let first = arguments[0].width();
                    let is_matrix = *are_rows && arguments.iter().all(|row| row.width() == first);
                    let elements = arguments.iter().flat_map(|signal| &signal.elements).copied().collect();
                    Signal { elements, columns: is_matrix.then_some(first) }
                }
            };
            stacked = stacked + signal.width() - arguments.iter().map(Signal::width).sum::<usize>();
            if signal.width() > limits::WIDTH || stacked > limits::VALUES {
                return Err(fault(format!(
                    "its width is over the limit of {}",
                    limits::grouped(limits::WIDTH as u64)
                )));
            } else if circuit.origins.len() > limits::VALUES {
                return Err(fault(too_many_values()));
            }
            stack.push(signal);
        }
        stack.pop().ok_or_else(|| fault("it is empty".to_owned()))
    }
}

/// The names in a formula; none if it cannot be read.
pub fn references(formula: &str) -> Vec<Reference> {
    let terms = parse::parse(formula).unwrap_or_default().into_iter();
    terms.filter_map(|term| if let Term::Name(reference) = term { Some(reference) } else { None }).collect()
}

pub fn too_many_values() -> String {
    format!("the diagram is over the limit of {} numbers a step", limits::grouped(limits::VALUES as u64))
}

fn read_terms(node: &Node, what: &str, terms: &mut Vec<Term>, problems: &mut Problems) -> Option<()> {
    match &node.kind {
        NodeValue::Integer(number) => terms.push(Term::Number(*number as f64)),
        NodeValue::Float(number) => terms.push(Term::Number(*number)),
        NodeValue::Boolean(truth) => terms.push(Term::Number(f64::from(*truth))),
        NodeValue::List(items) if items.is_empty() => {
            problems.error(&node.location, format!("{what} is an empty list"));
            return None;
        }
        NodeValue::List(items) => {
            let failures =
                items.iter().filter(|item| read_terms(item, what, terms, problems).is_none()).count();
            let are_rows = items.iter().all(|item| matches!(item.kind, NodeValue::List(_)));
            terms.push(Term::Join { count: items.len(), are_rows });
            return (failures == 0).then_some(());
        }
        NodeValue::Text(text) => {
            // With escapes in the string, its offsets are not the file's: point at all of it.
            let raw = node.location.text();
            let quotes = raw.len() - raw.trim_end_matches(['"', '\'']).len();
            let start = raw[..raw.len() - quotes]
                .strip_suffix(text.as_str())
                .map(|opening| node.location.span.start + opening.len());
            let in_file = |span: &Range<usize>| {
                start.map_or(node.location.span.clone(), |at| at + span.start..at + span.end)
            };
            let mut parsed = parse::parse(text)
                .map_err(|error| {
                    problems
                        .error(&node.location.at(in_file(&error.span)), format!("{what}: {}", error.message))
                        .help(error.help);
                })
                .ok()?;
            for term in &mut parsed {
                if let Term::Name(reference) = term {
                    reference.span = in_file(&reference.span);
                }
            }
            terms.append(&mut parsed);
        }
        NodeValue::Table(_) | NodeValue::Unusable => {
            return node.mismatch(what, "a number, a formula or a list", problems);
        }
    }
    Some(())
}
