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
        Function {
            name: $name,
            arity: [$(stringify!($argument)),+].len(),
            apply: |circuit, values| {
                let inputs = std::array::from_fn(|i| values[i]);
                circuit.map(inputs, #[inline(always)] |[$($argument),+]: [f64; _]| $result)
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
    (function!("%", |a, b| remainder(a, b)), binding::PRODUCT),
    (Function { name: "^", arity: 2, apply: power }, binding::POWER),
];

pub static FUNCTIONS: [Function; 14] = [
    function!("abs", |x| x.abs()),
    function!("min", |a, b| math::min(a, b)),
    function!("max", |a, b| math::max(a, b)),
    function!("clamp", |x, low, high| math::clamp(x, low, high)),
    function!("exp", |x| math::exp(x)),
    function!("ln", |x| math::ln(x)),
    function!("sqrt", |x| x.sqrt()),
    function!("sin", |x| math::sin(x)),
    function!("cos", |x| math::cos(x)),
    function!("tanh", |x| math::tanh(x)),
    function!("atan2", |y, x| math::atan2(y, x)),
    function!("floor", |x| x.floor()),
    function!("round", |x| x.round() + 0.0),
    Function {
        name: "if",
        arity: 3,
        apply: |circuit, values| circuit.choose(values[0], values[1], values[2]),
    },
];

/// Takes the divisor's sign.
fn remainder(a: f64, b: f64) -> f64 {
    let rest = a % b;
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest + 0.0 }
}

fn power(circuit: &mut Circuit, values: &[Value]) -> Value {
    if circuit.fixed(values[1]) == Some(2.0) {
        return circuit.map([values[0]], |[x]| x * x);
    }
    circuit.map([values[0], values[1]], |[x, y]| if y == 2.0 { x * x } else { math::pow(x, y) })
}
