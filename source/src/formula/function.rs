//! The operators and functions of formulas.

use reflexa_blocks::Value;
use reflexa_blocks::circuit::Circuit;
use reflexa_blocks::math::{self, flag, is_true};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub arity: usize,
    /// Adds it to a circuit, for one element of each argument.
    pub apply: fn(&mut Circuit, &[Value]) -> Value,
}

/// A function from the names of its arguments and an expression in them.
macro_rules! function {
    ($name:literal, |$($argument:ident),+| $result:expr) => {
        function!($name, map, |$($argument),+| $result)
    };
    ($name:literal, $map:ident, |$($argument:ident),+| $result:expr) => {
        Function {
            name: $name,
            arity: [$(stringify!($argument)),+].len(),
            apply: |circuit, values| {
                let inputs = std::array::from_fn(|i| values[i]);
                circuit.$map(inputs, #[inline(always)] |[$($argument),+]: [f64; _]| $result)
            },
        }
    };
}

pub static NEGATE: Function = function!("-", |x| 0.0 - x);
pub static NOT: Function = function!("not", |x| flag(!is_true(x)));

/// How tightly each kind of operator binds.
pub mod binding {
    pub const OR: u8 = 1;
    pub const AND: u8 = 2;
    pub const NOT: u8 = 3;
    pub const COMPARISON: u8 = 4;
    pub const SUM: u8 = 5;
    pub const PRODUCT: u8 = 6;
    pub const SIGN: u8 = 7;
    pub const POWER: u8 = 8;
}

/// Where one symbol begins another, the longer comes first.
pub static OPERATORS: [(Function, u8); 14] = [
    (function!("or", |a, b| flag(is_true(a) | is_true(b))), binding::OR),
    (
        Function { name: "and", arity: 2, apply: |circuit, values| circuit.and(values[0], values[1]) },
        binding::AND,
    ),
    (function!("<=", |a, b| flag(a <= b)), binding::COMPARISON),
    (function!(">=", |a, b| flag(a >= b)), binding::COMPARISON),
    (function!("==", |a, b| flag(a == b)), binding::COMPARISON),
    (function!("!=", |a, b| flag(a != b)), binding::COMPARISON),
    (function!("<", |a, b| flag(a < b)), binding::COMPARISON),
    (function!(">", |a, b| flag(a > b)), binding::COMPARISON),
    (function!("+", |a, b| a + b), binding::SUM),
    (function!("-", |a, b| a - b), binding::SUM),
    (function!("*", |a, b| a * b), binding::PRODUCT),
    (function!("/", |a, b| a / b), binding::PRODUCT),
    (Function { name: "%", arity: 2, apply: percent_sign }, binding::PRODUCT),
    (Function { name: "^", arity: 2, apply: power }, binding::POWER),
];

pub static FUNCTIONS: [Function; 22] = [
    function!("abs", |x| x.abs()),
    function!("sign", |x| if x.is_nan() { x } else { flag(x > 0.0) - flag(x < 0.0) }),
    function!("min", |a, b| math::min(a, b)),
    function!("max", |a, b| math::max(a, b)),
    function!("clamp", |x, low, high| math::clamp(x, low, high)),
    function!("exp", |x| math::exp(x)),
    function!("ln", map_costly, |x| math::ln(x)),
    function!("log10", map_costly, |x| math::log10(x)),
    function!("sqrt", |x| x.sqrt()),
    function!("sin", map_costly, |x| math::sin(x)),
    function!("cos", map_costly, |x| math::cos(x)),
    function!("tan", map_costly, |x| math::tan(x)),
    function!("asin", map_costly, |x| math::asin(x)),
    function!("acos", map_costly, |x| math::acos(x)),
    function!("atan", map_costly, |x| math::atan(x)),
    function!("tanh", map_costly, |x| math::tanh(x)),
    function!("atan2", map_costly, |y, x| math::atan2(y, x)),
    function!("floor", |x| x.floor()),
    function!("ceil", |x| x.ceil() + 0.0),
    function!("mod", |a, b| modulo(a, b)),
    function!("round", |x| x.round() + 0.0),
    Function {
        name: "if",
        arity: 3,
        apply: |circuit, values| circuit.choose(values[0], values[1], values[2]),
    },
];

/// Makes one number of a vector.
#[derive(Debug)]
pub struct Reduction {
    pub name: &'static str,
    pub apply: fn(&mut Circuit, &[Value]) -> Value,
}

pub static REDUCTIONS: [Reduction; 4] = [
    Reduction { name: "sum", apply: sum },
    Reduction { name: "mean", apply: mean },
    Reduction { name: "min", apply: |circuit, values| fold(circuit, values, math::min) },
    Reduction { name: "max", apply: |circuit, values| fold(circuit, values, math::max) },
];

fn fold(
    circuit: &mut Circuit,
    values: &[Value],
    combine: impl Fn(f64, f64) -> f64 + Copy + Send + Sync + 'static,
) -> Value {
    values[1..]
        .iter()
        .fold(values[0], |so_far, &next| circuit.map([so_far, next], move |[a, b]| combine(a, b)))
}

fn sum(circuit: &mut Circuit, values: &[Value]) -> Value {
    fold(circuit, values, |a, b| a + b)
}

fn mean(circuit: &mut Circuit, values: &[Value]) -> Value {
    let total = sum(circuit, values);
    let count = values.len() as f64;
    circuit.map([total], move |[total]| total / count)
}

fn percent_sign(circuit: &mut Circuit, values: &[Value]) -> Value {
    circuit.remainders.push([values[0], values[1]]);
    circuit.map([values[0], values[1]], |[a, b]| remainder(a, b))
}

/// As MATLAB's: 0 within rounding of a multiple, and `a` itself where `b` is 0.
fn modulo(a: f64, b: f64) -> f64 {
    let multiple = (a / b).round();
    let is_exact = a.fract() == 0.0 && b.fract() == 0.0;
    if b == 0.0 {
        a
    } else if !is_exact && (a / b - multiple).abs() < 4.0 * f64::EPSILON * multiple.abs() {
        0.0
    } else {
        remainder(a, b)
    }
}

/// Takes the divisor's sign.
fn remainder(a: f64, b: f64) -> f64 {
    let rest = a % b;
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest + 0.0 }
}

fn power(circuit: &mut Circuit, values: &[Value]) -> Value {
    if circuit.fixed(values[1]) == Some(2.0) {
        return circuit.map([values[0]], |[x]| x * x);
    }
    circuit.map_costly([values[0], values[1]], |[x, y]| if y == 2.0 { x * x } else { math::pow(x, y) })
}
