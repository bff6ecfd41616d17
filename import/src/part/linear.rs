//! Linear systems.

use super::integrators::Integral;
use super::{Outcome, Part};
use crate::draft::Draft;
use crate::matlab::functions::{convolve, with_roots};
use crate::matlab::{Binding, Matrix, Scope, evaluate};
use crate::signal::{Shape, Signal};
use crate::term::Term;

/// The most states of a system that is written out as formulas.
const MOST_STATES: usize = 100;

fn is_discrete(part: &Part) -> bool {
    part.block.kind.starts_with("Discrete")
}

fn is_zero(matrix: &Matrix) -> bool {
    matrix.elements.iter().all(|element| element.value == Some(0.0))
}

fn padded(coefficients: &[Term], before: usize, after: usize) -> Vec<Term> {
    [vec![0.0.into(); before], coefficients.to_vec(), vec![0.0.into(); after]].concat()
}

/// A numerator with leading zeros would seem to pass its input straight on.
fn trimmed(part: &mut Part, polynomial: &Matrix) -> Matrix {
    let zeros = polynomial.elements.iter().take_while(|coefficient| coefficient.value == Some(0.0)).count();
    let zeros = zeros.min(polynomial.len().saturating_sub(1));
    if zeros == 0 {
        return polynomial.clone();
    }
    _ = part.freeze("", &Matrix::row(polynomial.elements[..zeros].to_vec()));
    Matrix::row(polynomial.elements[zeros..].to_vec())
}

pub fn transfer_function(part: &mut Part) -> Outcome {
    let mut numerator = part.matrix("Numerator", "[1]")?;
    let mut denominator =
        part.matrix("Denominator", if is_discrete(part) { "[1 0.5]" } else { "[1 2 1]" })?;
    if !is_discrete(part) {
        return give_ratio(part, &numerator, &denominator, &Term::from(0.0).into());
    }
    for key in ["NumeratorSource", "DenominatorSource", "InitialStatesSource"] {
        part.expect(key, "Dialog")?;
    }
    part.expect("ExternalReset", "None")?;
    part.sample("SampleTime", "-1")?;
    let initial = part.matrix("InitialStates", "0")?;
    if is_zero(&initial) {
        part.freeze("InitialStates", &initial)?;
    } else {
        part.expect("FilterStructure", "Direct form II")?;
    }
    // A filter's coefficients are those of rising powers of 1/z.
    if part.block.kind == "DiscreteFilter" {
        let length = numerator.len().max(denominator.len());
        [numerator, denominator] =
            [numerator, denominator].map(|each| Matrix::row(padded(&each.elements, 0, length - each.len())));
    }
    give_ratio(part, &numerator, &denominator, &initial)
}

/// Complex roots are read twice, with 0 and with 1 for `i`, which tells their two parts.
fn polynomial_of(part: &mut Part, key: &str, default: &'static str) -> Outcome<Vec<Term>> {
    let with_unit = |unit: f64| {
        let mut scope = Scope::within(part.site.scope);
        scope.takes_complex = true;
        for name in ["i", "j"] {
            scope.bind(name, Binding::Formula(Term::from(unit).into()));
        }
        evaluate(part.text(key, default), &scope).map_err(|cause| part.unreadable(key, &cause))
    };
    let [real, once, twice] = [with_unit(0.0)?, with_unit(1.0)?, with_unit(2.0)?];
    if !real.is_vector() && real.len() > 0 || real.len() > MOST_STATES || twice.len() != real.len() {
        return Err(part.unreadable(key, &format!("it is no vector of up to {MOST_STATES} roots")));
    }
    if real.numbers().is_none() {
        part.freeze(key, &real)?;
    }
    if real.numbers() == once.numbers() {
        return Ok(with_roots(&real.elements));
    }
    let [real, once, twice] = [part.freeze(key, &real)?, part.freeze(key, &once)?, part.freeze(key, &twice)?];
    let mut product = vec![Term::from(1.0)];
    let mut unpaired = 0.0;
    for ((real, once), twice) in real.iter().zip(once).zip(twice) {
        let imaginary = once - real;
        unpaired += imaginary.powi(3) + (twice - once - imaginary).abs();
        if imaginary > 0.0 {
            let pair = [1.0, -2.0 * real, real * real + imaginary * imaginary];
            product = convolve(&product, &pair.map(Term::from));
        } else if imaginary == 0.0 {
            product = convolve(&product, &[1.0, -real].map(Term::from));
        }
    }
    if unpaired.abs()
        > 1e-9 * product.iter().filter_map(|term| term.value).fold(1.0, |most, x| x.abs().max(most))
    {
        return Err(part.unreadable(key, "its complex roots are not pairs of the form a + bi and a - bi"));
    }
    Ok(product)
}

pub fn zero_pole(part: &mut Part) -> Outcome {
    if is_discrete(part) {
        part.sample("SampleTime", "1")?;
    }
    let gain = part.matrix("Gain", "[1]")?;
    let numerator = Matrix::row(polynomial_of(part, "Zeros", "[1]")?);
    let denominator = Matrix::row(polynomial_of(part, "Poles", "[0 1]")?);
    let gain = gain.scalar().map_err(|cause| part.unreadable("Gain", &cause))?;
    give_ratio(part, &numerator.map(|each| Term::dot([(gain, each)])), &denominator, &Term::from(0.0).into())
}

fn give_ratio(part: &mut Part, numerator: &Matrix, denominator: &Matrix, initial: &Matrix) -> Outcome {
    if numerator.len() == 0 || denominator.len() == 0 || !denominator.is_vector() {
        return Err("its numerator or its denominator is no polynomial".to_owned());
    }
    let denominator = trimmed(part, denominator);
    let numerator = if numerator.is_vector() { trimmed(part, numerator) } else { numerator.clone() };
    let is_known = numerator.numbers().is_some() && denominator.numbers().is_some();
    let must_be_inexact = part.site.is_euler && !is_discrete(part) && is_known && denominator.len() > 1;
    if numerator.is_vector() && is_zero(initial) && !must_be_inexact {
        let ratio = Draft::new("transfer_function").set("in", &part.input(0));
        let ratio = ratio.set("numerator", &numerator).set("denominator", &denominator);
        if is_discrete(part) {
            return part.give(ratio.word("domain", "z"));
        }
        part.timing.integrates = true;
        part.timing.is_continuous = true;
        return part.give(ratio);
    }
    let numerators = if numerator.is_vector() { Matrix::row(numerator.elements.to_vec()) } else { numerator };
    write_out(part, &companion(&numerators, &denominator.elements)?, initial)
}

/// The matrices of a ratio, with the states of Simulink's direct form II. Each row of `numerators` is an
/// output.
fn companion(numerators: &Matrix, denominator: &[Term]) -> Outcome<[Matrix; 4]> {
    let order = denominator.len() - 1;
    if !(1..=MOST_STATES).contains(&order) || numerators.columns > order + 1 {
        return Err(format!("it is improper, or its order is not from 1 to {MOST_STATES}"));
    }
    let above: Vec<Vec<Term>> =
        numerators.each_row().map(|row| padded(row, order + 1 - row.len(), 0)).collect();
    let leading = &denominator[0];
    let first_row = |row: usize, value: Term, below: bool| {
        if row == 0 { value / leading } else { f64::from(below).into() }
    };
    let a = Matrix::from_fn(order, order, |i, j| first_row(i, -&denominator[j + 1], i == j + 1));
    let b = Matrix::from_fn(order, 1, |i, _| first_row(i, 1.0.into(), false));
    let c = Matrix::from_fn(above.len(), order, |i, j| {
        &above[i][j + 1] + Term::dot([(&above[i][0], a.at(0, j))])
    });
    let d = Matrix::from_fn(above.len(), 1, |i, _| Term::dot([(&above[i][0], b.at(0, 0))]));
    Ok([a, b, c, d])
}

pub fn state_space(part: &mut Part) -> Outcome {
    let [a, b, c, d] =
        [part.matrix("A", "1")?, part.matrix("B", "1")?, part.matrix("C", "1")?, part.matrix("D", "1")?];
    let initial = part.matrix("X0|InitialCondition", "0")?;
    let initial = if initial.len() == 0 { Term::from(0.0).into() } else { initial };
    let mut d = d;
    if is_zero(&d) {
        part.freeze("D", &d)?;
        d = Matrix::from_fn(c.rows, b.columns, |_, _| 0.0.into());
    }
    if is_discrete(part) {
        part.sample("SampleTime", "1")?;
    }
    let is_known = [&a, &b, &c, &d].iter().all(|matrix| matrix.numbers().is_some());
    if is_discrete(part) && !is_known {
        return Err("it needs values for its matrices".to_owned());
    }
    if is_discrete(part) || part.site.is_euler && is_known {
        return write_out(part, &[a, b, c, d], &initial);
    }
    part.timing.integrates = true;
    part.timing.is_continuous = true;
    let system = Draft::new("state_space").set("in", &part.input(0));
    let mut system = system.set_rows("a", &a).set_rows("b", &b).set_rows("c", &c);
    if !is_zero(&d) {
        system = system.set_rows("d", &d);
    }
    let shape = Shape { width: c.rows, is_guess: !is_known, ..Shape::default() };
    part.give_as(system.set_unless("initial", &initial, 0.0), shape)
}

/// As formulas around one integrator or delay, which then steps as Simulink's does.
fn write_out(part: &mut Part, [a, b, c, d]: &[Matrix; 4], initial: &Matrix) -> Outcome {
    if [a, b, c, d].iter().any(|matrix| matrix.len() == 0 || matrix.rows.max(matrix.columns) > MOST_STATES) {
        return Err(format!("its matrices are empty, or larger than {MOST_STATES} by {MOST_STATES}"));
    }
    let mut input = part.signal(0);
    if input.shape.width > b.columns {
        return Err(format!("its input has width {}, but it takes {}", input.shape.width, b.columns));
    }
    input.shape.width = b.columns;
    part.width = a.rows;
    let integral = Integral::new(part, "state", initial.clone());
    let state =
        Signal::new(&integral.state.to_string(), Shape { width: a.rows, ..Shape::default() }).matrix();
    let response = |of_state: &Matrix, of_input: &Matrix| {
        let both = Matrix::side_by_side(&[of_state.clone(), of_input.clone()])?;
        both.product(&Matrix::stacked(vec![state.clone(), input.matrix()])?)
    };
    let change = part.add("change", Draft::formula(&response(a, b)?));
    if is_discrete(part) {
        integral.advance(part, &change);
    } else {
        integral.continuous(part, &change);
    }
    part.give_as(Draft::formula(&response(c, d)?), Shape { width: c.rows, ..Shape::default() })
}
