//! MATLAB's membership functions, as in `MF1='low':'trimf',[0 1 2]`.

use super::sections::Piece;
use crate::fuzzy::expression::Expression;
use crate::fuzzy::shape::Shape;
use crate::fuzzy::term::{Curve, Number, Written};
use crate::fuzzy::{Mistake, Term};

/// Each with how many numbers it takes, and how those become the shape's.
type Function = (usize, Shape, fn([f64; 4]) -> [f64; 4]);

const FUNCTIONS: [(&str, Function); 13] = [
    ("trimf", (3, Shape::Triangle, |numbers| numbers)),
    ("trapmf", (4, Shape::Trapezoid, |numbers| numbers)),
    ("linsmf", (2, Shape::Trapezoid, |[foot, top, ..]| [foot, top, f64::INFINITY, f64::INFINITY])),
    ("linzmf", (2, Shape::Trapezoid, |[top, foot, ..]| [-f64::INFINITY, -f64::INFINITY, top, foot])),
    ("gaussmf", (2, Shape::Gaussian, |[sd, mean, ..]| [mean, sd, 0.0, 0.0])),
    ("gauss2mf", (4, Shape::GaussianProduct, |[a, b, c, d]| [b, a, d, c])),
    ("gbellmf", (3, Shape::Bell, |[width, slope, centre, _]| [centre, width, slope, 0.0])),
    ("sigmf", (2, Shape::Sigmoid, |[slope, centre, ..]| [centre, slope, 0.0, 0.0])),
    ("dsigmf", (4, Shape::SigmoidDifference, |[a, b, c, d]| [b, a, c, d])),
    ("psigmf", (4, Shape::SigmoidProduct, |[a, b, c, d]| [b, a, c, d])),
    ("smf", (2, Shape::S, |numbers| numbers)),
    ("zmf", (2, Shape::Z, |numbers| numbers)),
    ("pimf", (4, Shape::Pi, |numbers| numbers)),
];

/// For the outputs of a Sugeno system, `inputs` is how many the system has.
pub fn read(line: Piece, inputs: Option<usize>) -> Result<Term, Mistake> {
    let malformed = || line.mistake("a set is written as in `'low':'trimf',[0 1 2]`");
    let [name, rest] = line.rsplit_once(":").ok_or_else(malformed)?;
    let [function, numbers] = rest.split_once(",").ok_or_else(malformed)?;
    let mut spans: Vec<_> =
        numbers.split(&[' ', '\t', ',', '[', ']']).map(|part| Some(part.span())).collect();
    let curve = match inputs {
        Some(inputs) => {
            let factors = function.choice("Sugeno output", &[("constant", 0), ("linear", inputs)])?;
            let numbers: Vec<Number> =
                exactly(numbers, factors + 1)?.into_iter().map(Number::Fixed).collect();
            Curve::Function(Expression::linear(&numbers, factors))
        }
        None => {
            let (count, shape, arrange) = function.choice("membership function", &FUNCTIONS)?;
            let written = exactly(numbers, count)?;
            let arranged = arrange(std::array::from_fn(|index| written.get(index).copied().unwrap_or(0.0)));
            if shape.is_tangled(arranged) {
                return Err(numbers.mistake("the numbers must go from left to right"));
            }
            let span_at = |place: f64| spans.get(place.abs() as usize).cloned().flatten();
            spans = arrange([0.0, 1.0, 2.0, 3.0]).map(span_at).into();
            Curve::Shape { shape, numbers: arranged.map(Number::Fixed), height: Number::Fixed(1.0) }
        }
    };
    let written = Written { numbers: spans, end: line.span().end };
    Ok(Term { name: name.unquoted().text.to_owned(), span: name.span(), written, curve, samples: None })
}

/// Files of the first version pad their lists with zeros.
fn exactly(list: Piece, count: usize) -> Result<Vec<f64>, Mistake> {
    let mut numbers = list.numbers()?;
    if numbers.len() < count || numbers[count..].iter().any(|&spare| spare != 0.0) {
        return Err(list.mistake(format!("this function takes {count} numbers, but has {}", numbers.len())));
    }
    numbers.truncate(count);
    Ok(numbers)
}

/// The set that a rule means by `not` in its conclusion.
pub fn complement(term: &Term) -> Option<Term> {
    let Curve::Shape { shape, numbers, .. } = term.curve else { return None };
    let curve = Curve::Complement(shape, numbers.map(|number| number.value(&[])));
    let name = format!("not {}", term.name);
    Some(Term { name, span: term.span.clone(), written: Written::default(), curve, samples: None })
}
