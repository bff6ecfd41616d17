//! One named set of a variable.

use std::ops::Range;

use super::expression::{Expression, Step};
use super::shape::Shape;
use crate::math::{interpolate, max, min};

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Fixed(f64),
    Variable(usize),
}

impl Number {
    pub fn value(self, variables: &[f64]) -> f64 {
        match self {
            Self::Fixed(number) => number,
            Self::Variable(variable) => variables[variable],
        }
    }

    pub fn fixed(self) -> Option<f64> {
        if let Self::Fixed(number) = self { Some(number) } else { None }
    }
}

pub enum Curve {
    Shape {
        shape: Shape,
        numbers: [Number; 4],
        height: Number,
    },
    /// All that is not in a shape.
    Complement(Shape, [f64; 4]),
    /// At least one.
    Line(Vec<[Number; 2]>),
    Singletons(Vec<[Number; 2]>),
    Function(Expression),
}

/// Where the file has a term, for an editor.
#[derive(Default)]
pub struct Written {
    /// Those of a shape are in its own order, and it may have some that the file lacks.
    pub numbers: Vec<Option<Range<usize>>>,
    pub end: usize,
}

pub struct Term {
    pub name: String,
    pub(super) span: Range<usize>,
    pub(super) written: Written,
    pub(super) curve: Curve,
    /// For an output, where they cannot change: its degrees in the cells where it has any.
    pub(super) samples: Option<(usize, Box<[f64]>)>,
}

impl Term {
    /// A NaN belongs to no term.
    pub fn degree(&self, x: f64, variables: &[f64]) -> f64 {
        let point = |point: &[Number; 2]| point.map(|number| number.value(variables));
        let degree = match &self.curve {
            _ if x.is_nan() => 0.0,
            Curve::Shape { shape, numbers, height } => {
                height.value(variables) * shape.degree(numbers.map(|number| number.value(variables)), x)
            }
            Curve::Complement(shape, numbers) => 1.0 - shape.degree(*numbers, x),
            Curve::Line(points) => match points.iter().position(|next| point(next)[0] >= x) {
                Some(0) => point(&points[0])[1],
                Some(next) if x < point(&points[next])[0] => {
                    interpolate(point(&points[next - 1]), point(&points[next]), x)
                }
                next => point(&points[next.unwrap_or(points.len() - 1)])[1],
            },
            Curve::Singletons(points) => {
                points.iter().map(point).find(|[at, _]| *at == x).map_or(0.0, |[_, y]| y)
            }
            Curve::Function(expression) => expression.value(variables, x),
        };
        max(0.0, degree)
    }

    /// The highest of the places that it names, and its degree there.
    pub(super) fn summit(&self, variables: &[f64]) -> Option<[f64; 2]> {
        let higher = |a: [f64; 2], b: [f64; 2]| if b[1] > a[1] { b } else { a };
        match &self.curve {
            Curve::Shape { numbers, .. } => {
                let places = numbers.iter().map(|number| number.value(variables));
                places.map(|x| [x, self.degree(x, variables)]).reduce(higher)
            }
            Curve::Line(points) | Curve::Singletons(points) => {
                points.iter().map(|point| point.map(|number| number.value(variables))).reduce(higher)
            }
            Curve::Complement(..) | Curve::Function(_) => None,
        }
    }

    /// Where it is worth looking at.
    pub(super) fn hull(&self, variables: &[f64]) -> [f64; 2] {
        match &self.curve {
            Curve::Shape { shape, numbers, .. } => shape.hull(numbers.map(|number| number.value(variables))),
            Curve::Line(points) | Curve::Singletons(points) => {
                points.iter().map(|point| [point[0].value(variables); 2]).fold([f64::NAN; 2], widened)
            }
            Curve::Complement(shape, numbers) => shape.hull(*numbers),
            Curve::Function(_) if self.is_curve() => [f64::NAN; 2],
            Curve::Function(expression) => [expression.value(variables, 1.0); 2],
        }
    }

    /// Whether it spreads over a range, rather than standing for one or a few values.
    pub(super) fn is_curve(&self) -> bool {
        match &self.curve {
            Curve::Shape { .. } | Curve::Complement(..) | Curve::Line(_) => true,
            Curve::Singletons(_) => false,
            Curve::Function(expression) => expression.0.iter().any(|step| matches!(step, Step::Argument)),
        }
    }

    /// The variables that move it.
    pub(super) fn variables(&self) -> Vec<usize> {
        let named =
            |number: &Number| if let Number::Variable(variable) = number { Some(*variable) } else { None };
        match &self.curve {
            Curve::Shape { numbers, height, .. } => {
                numbers.iter().chain([height]).filter_map(named).collect()
            }
            Curve::Line(points) | Curve::Singletons(points) => {
                points.iter().flatten().filter_map(named).collect()
            }
            Curve::Complement(..) => Vec::new(),
            Curve::Function(expression) => (expression.0.iter())
                .filter_map(|step| if let Step::Variable(variable) = step { Some(*variable) } else { None })
                .collect(),
        }
    }
}

/// Passes over a NaN.
pub fn widened([low, high]: [f64; 2], [other_low, other_high]: [f64; 2]) -> [f64; 2] {
    [min(low, other_low), max(high, other_high)]
}
