//! Values that are fixed in a file, and their limits.

use reflexa_blocks::circuit::Circuit;

use super::{Expr, Signal};
use crate::Error;
use crate::problem::{Location, Problems};
use crate::text::tree::{Node, NodeValue};

pub type Literal = Signal<f64>;

impl Expr {
    /// The numbers of an expression that names nothing.
    pub fn literal(&self, what: &str, problems: &mut Problems) -> Option<Literal> {
        if !self.is_constant() {
            let message = format!("{what} must be a fixed number, so it cannot use a name");
            problems
                .error(&self.location, message)
                .help("write a number, or arithmetic on numbers such as \"1/30\"".to_owned());
            return None;
        }
        let mut circuit = Circuit::default();
        let unused = Signal::from(vec![circuit.number(f64::NAN)]);
        match self.lower(&mut circuit, unused.elements[0], |_| &unused) {
            Ok(signal) => Some(signal.map(|&value| circuit.fixed(value).unwrap_or(f64::NAN))),
            Err(fault) => {
                problems.error(&fault.location, format!("{what}: {}", fault.cause));
                None
            }
        }
    }
}

/// A fixed number, vector or matrix.
pub fn read(node: &Node, what: &str, problems: &mut Problems) -> Option<Literal> {
    let literal = Expr::read(node, what, problems)?.literal(what, problems)?;
    if literal.columns.is_none() && node.items().iter().all(|item| matches!(item.kind, NodeValue::List(_))) {
        problems.error(&node.location, format!("{what} has rows of unequal width"));
        return None;
    }
    Some(literal)
}

pub fn read_number(node: &Node, what: &str, problems: &mut Problems) -> Option<f64> {
    match node.kind {
        NodeValue::List(_) | NodeValue::Table(_) => node.mismatch(what, "one number", problems),
        _ => Some(read(node, what, problems)?.elements[0]),
    }
}

/// The value of a formula of numbers alone, such as `1/30`.
pub fn evaluate(formula: &str) -> Result<f64, Error> {
    let node =
        Node { location: Location::whole("formula", formula), kind: NodeValue::Text(formula.to_owned()) };
    let mut problems = Problems::default();
    read_number(&node, "the value", &mut problems).ok_or_else(|| problems.into_error())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub min: f64,
    pub max: f64,
}

impl Limits {
    pub const NONE: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY };
    pub const NOT_NEGATIVE: Self = Self { min: 0.0, ..Self::NONE };

    pub fn check(self, what: &str, number: f64) -> Result<f64, Error> {
        let (cause, help) = if number < self.min {
            (format!("{number} is below its minimum, {}", self.min), format!("give {} or more", self.min))
        } else if number > self.max {
            (format!("{number} is above its maximum, {}", self.max), format!("give {} or less", self.max))
        } else if number.is_nan() && self != Self::NONE {
            ("NaN is not within its limits".to_owned(), "give a number".to_owned())
        } else {
            return Ok(number);
        };
        Err(Error::new(format!("{what}: {cause}")).with_help(help))
    }

    /// Checks the fixed numbers in a field; the wired ones are clamped as they come.
    pub fn check_fixed(self, node: &Node, what: &str, problems: &mut Problems) {
        if self == Self::NONE {
            return;
        }
        if let NodeValue::List(items) = &node.kind {
            for item in items {
                self.check_fixed(item, what, problems);
            }
            return;
        }
        let constant = Expr::read(node, what, problems).filter(Expr::is_constant);
        if let Some(literal) = constant.and_then(|expr| expr.literal(what, problems)) {
            problems.check(&node.location, self.check(what, literal.elements[0]));
        }
    }
}
