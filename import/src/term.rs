//! A formula in the making, with its value where that is known.

use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::rc::Rc;

use reflexa_source::formula::{binding, references};

use crate::limits;

/// How tightly a name, a number or a call holds together.
const WHOLE: u8 = u8::MAX;

#[derive(Clone, Debug)]
pub struct Term {
    /// `None` for a signal, and for a variable that has no value.
    pub value: Option<f64>,
    /// `None` for a plain number.
    text: Option<Rc<str>>,
    binding: u8,
    is_constant: bool,
    /// Whether it can only be 0 or 1.
    pub is_flag: bool,
}

impl From<f64> for Term {
    fn from(number: f64) -> Self {
        let binding = if number < 0.0 { binding::SIGN } else { WHOLE };
        let is_flag = number == 0.0 || number == 1.0;
        Self { value: Some(number), text: None, binding, is_constant: true, is_flag }
    }
}

impl From<&Self> for Term {
    fn from(term: &Self) -> Self {
        term.clone()
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.text, self.value.unwrap_or(f64::NAN)) {
            (Some(text), _) => f.write_str(text),
            (None, number) if number.is_nan() => f.write_str("(0 / 0)"),
            (None, number) if number.is_infinite() => write!(f, "({} / 0)", number.signum()),
            (None, number) => f.write_str(format!("{:?}", number + 0.0).trim_end_matches(".0")),
        }
    }
}

impl Term {
    /// A signal, or a variable, which may have a value.
    pub fn named(name: &str, value: Option<f64>) -> Self {
        Self { value, text: Some(name.into()), binding: WHOLE, is_constant: false, is_flag: false }
    }

    pub fn pi() -> Self {
        Self { is_constant: true, ..Self::named("pi", Some(std::f64::consts::PI)) }
    }

    /// It reads 0, but is not worked out, so that a formula is still there when the user wires it.
    pub fn loose_end() -> Self {
        Self { binding: WHOLE, is_constant: false, is_flag: false, ..0.0.into() }
    }

    /// The time from one step of a block to its next.
    pub fn dt() -> Self {
        Self::named("dt", None)
    }

    /// Its value, if no variable or signal has a part in it.
    pub fn constant(&self) -> Option<f64> {
        self.value.filter(|_| self.is_constant)
    }

    pub fn is(&self, number: f64) -> bool {
        self.constant() == Some(number)
    }

    pub fn is_number(&self) -> bool {
        self.text.is_none()
    }

    /// The params and signals in it.
    pub fn names(&self) -> Vec<String> {
        references(&self.to_string()).into_iter().map(|reference| reference.name).collect()
    }

    pub fn length(&self) -> usize {
        self.text.as_ref().map_or(0, |text| text.len())
    }

    pub fn flag(self) -> Self {
        Self { is_flag: true, ..self }
    }

    fn within(&self, binding: u8) -> String {
        if self.binding < binding { format!("({self})") } else { self.to_string() }
    }

    /// A constant is kept as it was written if that is shorter than its digits, as `pi / 180` is.
    fn made_of(parts: &[&Self], value: Option<f64>, binding: u8, text: impl FnOnce() -> String) -> Self {
        let is_constant = parts.iter().all(|part| part.is_constant);
        let number = value.filter(|_| is_constant).map(Self::from);
        if let Some(number) = &number
            && number.value.is_some_and(|value| !value.is_finite() || (value * 1024.0).fract() == 0.0)
        {
            return number.clone();
        }
        // What is past the limit will be refused, and must not grow meanwhile.
        if let Some(overlong) = parts.iter().find(|part| part.length() > limits::FORMULA) {
            return (*overlong).clone();
        }
        let text = text();
        match number {
            Some(number) if number.to_string().len() <= text.replace(' ', "").len() => number,
            _ => Self { value, text: Some(text.into()), binding, is_constant, is_flag: false },
        }
    }

    fn operate(&self, symbol: &str, binding: u8, other: &Self, work: impl Fn(f64, f64) -> f64) -> Self {
        let value = self.value.zip(other.value).map(|(a, b)| work(a, b));
        let chains = binding != binding::POWER && binding != binding::COMPARISON;
        let left = if chains { binding } else { binding + 1 };
        let text = || format!("{} {symbol} {}", self.within(left), other.within(binding + 1));
        Self::made_of(&[self, other], value, binding, text)
    }

    /// One of the functions of formulas.
    pub fn call(function: &str, arguments: &[&Self]) -> Self {
        let written = |arguments: Vec<String>| format!("{function}({})", arguments.join(", "));
        let values: Option<_> =
            arguments.iter().map(|each| Some(Self::from(each.value?).to_string())).collect();
        // The runtime works it out, so that a number has the bits that the formula would give.
        let value = values.map(|values| reflexa_runtime::evaluate(&written(values)).unwrap_or(f64::NAN));
        Self::made_of(arguments, value, WHOLE, || {
            written(arguments.iter().map(ToString::to_string).collect())
        })
    }

    pub fn apply(&self, function: &str) -> Self {
        Self::call(function, &[self])
    }

    pub fn power(&self, exponent: impl Into<Self>) -> Self {
        self.operate("^", binding::POWER, &exponent.into(), reflexa_runtime::blocks::math::pow)
    }

    /// `symbol` is one of the comparisons of formulas.
    pub fn compare(&self, symbol: &str, other: impl Into<Self>) -> Self {
        let other = other.into();
        if self.is_flag && symbol == ">" && other.is(0.0) {
            return self.clone();
        }
        let holds = |a: f64, b: f64| match symbol {
            "<" => a < b,
            "<=" => a <= b,
            ">" => a > b,
            ">=" => a >= b,
            "==" => a == b,
            _ => a != b,
        };
        self.operate(symbol, binding::COMPARISON, &other, |a, b| holds(a, b).into()).flag()
    }

    /// To Simulink, all but 0 is true. To a diagram, only what is above 0 is.
    pub fn truth(&self) -> Self {
        if self.is_flag { self.clone() } else { self.compare("!=", 0.0) }
    }

    pub fn not(&self) -> Self {
        if !self.is_flag {
            return self.compare("==", 0.0);
        }
        let text = || format!("not {}", self.within(binding::SUM));
        Self::made_of(&[self], self.value.map(|value| 1.0 - value), binding::NOT, text).flag()
    }

    pub fn and(&self, other: &Self) -> Self {
        match (self.truth(), other.truth()) {
            (left, right) if left.is(1.0) || right.is(0.0) => right,
            (left, right) if right.is(1.0) || left.is(0.0) => left,
            (left, right) => left.operate("and", binding::AND, &right, f64::min).flag(),
        }
    }

    pub fn or(&self, other: &Self) -> Self {
        match (self.truth(), other.truth()) {
            (left, right) if left.is(0.0) || right.is(1.0) => right,
            (left, right) if right.is(0.0) || left.is(1.0) => left,
            (left, right) => left.operate("or", binding::OR, &right, f64::max).flag(),
        }
    }

    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        conditions.into_iter().fold(0.0.into(), |any: Self, condition| any.or(&condition))
    }

    pub fn choose(&self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        match self.constant() {
            Some(0.0) => otherwise.into(),
            Some(_) => then.into(),
            None => Self::call("if", &[&self.truth(), &then.into(), &otherwise.into()]),
        }
    }

    pub fn clamp(&self, low: &Self, high: &Self) -> Self {
        if low.is(f64::NEG_INFINITY) && high.is(f64::INFINITY) {
            return self.clone();
        }
        Self::call("clamp", &[self, low, high])
    }

    fn plus(&self, other: &Self) -> Self {
        match other.constant() {
            Some(0.0) => self.clone(),
            _ if self.is(0.0) => other.clone(),
            Some(number) if number < 0.0 && other.is_number() => self - -number,
            _ => self.operate("+", binding::SUM, other, |a, b| a + b),
        }
    }

    fn minus(&self, other: &Self) -> Self {
        match other.constant() {
            Some(0.0) => self.clone(),
            _ if self.is(0.0) => -other,
            Some(number) if number < 0.0 && other.is_number() => self + -number,
            _ => self.operate("-", binding::SUM, other, |a, b| a - b),
        }
    }

    fn times(&self, other: &Self) -> Self {
        if self.is(1.0) {
            other.clone()
        } else if other.is(1.0) {
            self.clone()
        } else {
            self.operate("*", binding::PRODUCT, other, |a, b| a * b)
        }
    }

    fn over(&self, other: &Self) -> Self {
        if other.is(1.0) { self.clone() } else { self.operate("/", binding::PRODUCT, other, |a, b| a / b) }
    }

    /// The sum of some products, without those that have a plain 0 in them.
    pub fn dot<'a>(pairs: impl IntoIterator<Item = (&'a Self, &'a Self)>) -> Self {
        let pairs = pairs.into_iter().filter(|(a, b)| !a.is(0.0) && !b.is(0.0));
        pairs.fold(0.0.into(), |sum: Self, (a, b)| sum + a * b)
    }
}

impl Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        let text = || format!("-{}", self.within(binding::POWER));
        Term::made_of(&[self], self.value.map(|value| -value), binding::SIGN, text)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $work:ident, $($left:ty),+) => {$(
        impl<T: Into<Term>> $trait<T> for $left {
            type Output = Term;

            fn $method(self, other: T) -> Term {
                self.$work(&other.into())
            }
        }
    )+};
}

operator!(Add, add, plus, Term, &Term);
operator!(Sub, sub, minus, Term, &Term);
operator!(Mul, mul, times, Term, &Term);
operator!(Div, div, over, Term, &Term);
