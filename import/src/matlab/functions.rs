//! MATLAB's functions, as formulas. The blocks of the same names use them too.

use super::{Class, Matrix, Scope};
use crate::term::Term;

/// `None` for a name that MATLAB does not have by itself.
pub(super) fn constant(name: &str) -> Option<Result<Matrix, String>> {
    let number = match name {
        "pi" => return Some(Ok(Term::pi().into())),
        "rand" | "randn" | "clock" | "now" => return Some(Err(format!("`{name}` has no fixed value"))),
        "inf" | "Inf" => f64::INFINITY,
        "nan" | "NaN" => f64::NAN,
        "eps" => f64::EPSILON,
        "realmax" => f64::MAX,
        "realmin" => f64::MIN_POSITIVE,
        "true" | "false" => {
            return Some(Ok(Matrix::from(Term::from(f64::from(name == "true"))).of_class(Class::Boolean)));
        }
        _ => return None,
    };
    Some(Ok(Term::from(number).into()))
}

/// Where a formula makes no number of numbers, as in `sqrt(-4)`, MATLAB makes a complex one.
pub(super) fn real(function: &str, result: Matrix, arguments: &[&Matrix]) -> Result<Matrix, String> {
    let has = |matrix: &Matrix, test: fn(f64) -> bool| {
        matrix.elements.iter().any(|element| element.value.is_some_and(test))
    };
    if has(&result, f64::is_nan) && !arguments.iter().any(|each| has(each, |value| !value.is_finite())) {
        return Err(format!("`{function}` gives no real number here"));
    }
    Ok(result)
}

pub fn of_one(function: &str, x: &Term) -> Option<Term> {
    let one = Term::from(1.0);
    Some(match function {
        "abs" | "sign" | "exp" | "ln" | "log10" | "sqrt" | "sin" | "cos" | "tan" | "asin" | "acos"
        | "atan" | "tanh" | "floor" | "ceil" | "round" => x.apply(function),
        "fabs" => x.apply("abs"),
        "sgn" => x.apply("sign"),
        "log" => x.apply("ln"),
        "log2" => x.apply("ln") / Term::from(2.0).apply("ln"),
        "fix" => x.apply("sign") * x.apply("abs").apply("floor"),
        "sinh" => (x.apply("exp") - (-x).apply("exp")) / 2.0,
        "cosh" => (x.apply("exp") + (-x).apply("exp")) / 2.0,
        "asinh" => x.apply("sign") * (x.apply("abs") + (x.power(2.0) + 1.0).apply("sqrt")).apply("ln"),
        "acosh" => (x + (x.power(2.0) - 1.0).apply("sqrt")).apply("ln"),
        "atanh" => ((&one + x) / (&one - x)).apply("ln") / 2.0,
        "deg2rad" => x * Term::pi() / 180.0,
        "rad2deg" => x * 180.0 / Term::pi(),
        "sind" | "cosd" | "tand" => of_one("deg2rad", x)?.apply(&function[..3]),
        "double" | "single" | "real" | "conj" => x.clone(),
        "boolean" | "logical" => x.truth(),
        _ => {
            let [low, high] = integer_range(function)?;
            x.apply("round").clamp(&low.into(), &high.into())
        }
    })
}

pub fn of_two(function: &str, a: &Term, b: &Term) -> Option<Term> {
    Some(match function {
        "min" | "max" | "mod" | "atan2" => Term::call(function, &[a, b]),
        "rem" | "fmod" => a.apply("sign") * Term::call("mod", &[&a.apply("abs"), &b.apply("abs")]),
        "hypot" => (a.power(2.0) + b.power(2.0)).apply("sqrt"),
        "pow" | "power" => a.power(b),
        _ => return None,
    })
}

/// The least and the greatest value of a type such as `uint8`.
pub fn integer_range(name: &str) -> Option<[f64; 2]> {
    let bits = name.strip_prefix('u').unwrap_or(name).strip_prefix("int")?;
    let count = 2f64.powi(bits.parse().ok().filter(|bits| [8, 16, 32, 64].contains(bits))?);
    Some(if name.starts_with('u') { [0.0, count - 1.0] } else { [-count / 2.0, count / 2.0 - 1.0] })
}

fn size(matrix: &Matrix) -> Result<usize, String> {
    Ok(matrix.scalar()?.value.ok_or("a size has no fixed value")? as usize)
}

pub(super) fn range(from: &Matrix, by: &Matrix, to: &Matrix, scope: &Scope) -> Result<Matrix, String> {
    let [from, by] = [from.scalar()?, by.scalar()?];
    let steps = ((to.scalar()? - from) / by).value.ok_or("the length of a range has no fixed value")?;
    let count = (steps + 1.0 + 1e-10) as usize;
    scope.spend(count)?;
    Ok(Matrix::from_fn(1, count, |_, index| from + Term::dot([(&Term::from(index as f64), by)])))
}

/// The product of two polynomials.
pub fn convolve(a: &[Term], b: &[Term]) -> Vec<Term> {
    let coefficient = |power: usize| {
        Term::dot(a.iter().enumerate().filter_map(|(index, a)| Some((a, b.get(power.checked_sub(index)?)?))))
    };
    (0..(a.len() + b.len()).saturating_sub(1)).map(coefficient).collect()
}

/// The polynomial that has these roots.
pub fn with_roots(roots: &[Term]) -> Vec<Term> {
    roots.iter().fold(vec![1.0.into()], |product, root| convolve(&product, &[1.0.into(), -root]))
}

pub(super) fn call(function: &str, arguments: &[Matrix], scope: &Scope) -> Result<Matrix, String> {
    /// A function takes about as long as this many sums.
    const COST: usize = 10;
    scope.spend(COST * arguments.iter().map(Matrix::len).sum::<usize>())?;
    let any = Term::named("x", None);
    let fold = |vector: &Matrix, combine: &dyn Fn(&Term, &Term) -> Term| {
        let folded = vector.elements.iter().cloned().reduce(|a, b| combine(&a, &b));
        folded
            .filter(|_| vector.is_vector())
            .map(Matrix::from)
            .ok_or(format!("`{function}` needs a vector here"))
    };
    match (function, arguments) {
        (_, [x]) if of_one(function, &any).is_some() => {
            let result = real(function, x.map(|x| of_one(function, x).unwrap_or(x.clone())), &[x])?;
            Ok(result.of_class(Class::named(function).unwrap_or(x.class.numeric())))
        }
        (_, [a, b]) if of_two(function, &any, &any).is_some() => {
            let result = a.zip(b, |a, b| of_two(function, a, b).unwrap_or(a.clone()))?;
            Ok(real(function, result, &[a, b])?.rounded_to(Class::common([a.class, b.class])))
        }
        ("sum", [vector]) => fold(vector, &|a, b| a + b),
        ("prod", [vector]) => fold(vector, &|a, b| a * b),
        ("min" | "max", [vector]) => fold(vector, &|a, b| Term::call(function, &[a, b])),
        ("numel", [matrix]) => Ok(Term::from(matrix.len() as f64).into()),
        ("length", [matrix]) => {
            Ok(Term::from(matrix.rows.max(matrix.columns).min(matrix.len()) as f64).into())
        }
        ("transpose", [matrix]) => Ok(matrix.transposed()),
        ("conv", [a, b]) => {
            scope.spend((a.len() + b.len()) * a.len())?;
            Ok(Matrix::row(convolve(&a.elements, &b.elements)))
        }
        ("timeseries", [data, times]) => {
            let data = if data.rows == 1 { data.transposed() } else { data.clone() };
            Matrix::side_by_side(&[Matrix::row(times.elements.to_vec()).transposed(), data])
        }
        _ => build(function, arguments, scope),
    }
}

/// The functions that make a matrix of a size.
fn build(function: &str, arguments: &[Matrix], scope: &Scope) -> Result<Matrix, String> {
    let filled = |rows: usize, columns: usize, element: &dyn Fn(usize, usize) -> Term| {
        scope.spend(rows.max(1).saturating_mul(columns.max(1)))?;
        Ok(Matrix::from_fn(rows, columns, element))
    };
    match (function, arguments) {
        ("zeros" | "ones" | "eye", [rows] | [rows, _]) => {
            let is_one = |row, column| function == "ones" || function == "eye" && row == column;
            filled(size(rows)?, size(&arguments[arguments.len() - 1])?, &|i, j| {
                f64::from(is_one(i, j)).into()
            })
        }
        ("diag", [vector]) if vector.is_vector() => filled(vector.len(), vector.len(), &|row, column| {
            if row == column { vector.elements[row].clone() } else { 0.0.into() }
        }),
        ("linspace", [from, to, count]) if size(count)? > 1 => {
            let [from, to] = [from.scalar()?, to.scalar()?];
            let last = (size(count)? - 1) as f64;
            filled(1, size(count)?, &|_, index| from + (to - from) * index as f64 / last)
        }
        _ => Err(format!("`{function}` is no variable with a value, and no function of plain arithmetic")),
    }
}
