//! What is known of a signal before it runs, and how a formula names it.

use std::rc::Rc;

use crate::matlab::{Class, Matrix};
use crate::term::Term;

/// How often a signal changes. A block without a sample time of its own inherits its inputs'.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rate {
    /// Never, or as often as the model steps: nothing says.
    #[default]
    Open,
    Every(f64),
    Continuous,
}

impl Rate {
    pub fn period(self) -> Option<f64> {
        if let Self::Every(period) = self { Some(period) } else { None }
    }

    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Every(a), Self::Every(b)) => Self::Every(common_period(a, b)),
            (Self::Open, rate) | (rate, Self::Open) => rate,
            _ => Self::Continuous,
        }
    }
}

/// The longest time that both are multiples of, within rounding.
pub fn common_period(a: f64, b: f64) -> f64 {
    let shorter = a.min(b);
    let parts = (1..=1000).map(|parts| shorter / f64::from(parts));
    let period = parts.into_iter().find(|&period| is_multiple(a.max(b), period)).unwrap_or(shorter / 1000.0);
    if period == shorter { shorter } else { format!("{period:.13e}").parse().unwrap_or(period) }
}

pub fn is_multiple(time: f64, step: f64) -> bool {
    let steps = time / step;
    (steps - steps.round()).abs() < 1e-6 && (time == 0.0 || steps.round() != 0.0)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub width: usize,
    /// Set for a matrix.
    pub columns: Option<usize>,
    /// Whether a vector is known to be a matrix of one row.
    pub is_row: bool,
    pub class: Class,
    pub is_flag: bool,
    /// Whether it comes from a gap, so that its width is not known.
    pub is_guess: bool,
    pub rate: Rate,
    /// Its value at time 0, where that is plain to see.
    pub first: Option<f64>,
    /// What a bus knows it by.
    pub name: String,
    /// The signals that it is a bus of, end to end, and how deep buses lie within it.
    pub bus: Rc<[Shape]>,
    pub depth: usize,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            width: 1,
            columns: None,
            is_row: false,
            class: Class::Double,
            is_flag: false,
            is_guess: false,
            rate: Rate::Open,
            first: None,
            name: String::new(),
            bus: Rc::new([]),
            depth: 0,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signal {
    /// An input, a block or one of its outputs. It is empty for a loose end, which reads 0.
    pub source: String,
    /// Where it starts, if it is only a part of that.
    pub offset: Option<usize>,
    pub shape: Shape,
}

impl Signal {
    pub fn new(source: &str, shape: Shape) -> Self {
        Self { source: source.to_owned(), offset: None, shape }
    }

    pub fn term(&self) -> Term {
        let source = &self.source;
        let text = match (self.offset, self.shape.width) {
            _ if source.is_empty() => return Term::loose_end(),
            (None, _) => source.clone(),
            (Some(offset), 1) => format!("{source}[{offset}]"),
            (Some(offset), width) => format!("{source}[{offset}:{}]", offset + width),
        };
        let term = Term::named(&text, None);
        if self.shape.is_flag { term.flag() } else { term }
    }

    pub fn slice(&self, start: usize, shape: Shape) -> Self {
        Self { source: self.source.clone(), offset: Some(self.offset.unwrap_or(0) + start), shape }
    }

    /// Counted from 0, and row after row in a matrix.
    pub fn element(&self, index: usize) -> Term {
        match self.shape.columns {
            Some(columns) => {
                Term::named(&format!("{}[{}][{}]", self.source, index / columns, index % columns), None)
            }
            None if index == 0 && self.shape.width == 1 && !self.shape.is_guess => self.term(),
            None => self.slice(index, Shape { is_flag: self.shape.is_flag, ..Shape::default() }).term(),
        }
    }

    /// A vector is a column.
    pub fn matrix(&self) -> Matrix {
        let columns = self.shape.columns.unwrap_or(1);
        let elements =
            Matrix::from_fn(self.shape.width / columns, columns, |i, j| self.element(i * columns + j));
        Matrix { whole: Some(self.term()), ..elements }
    }
}
