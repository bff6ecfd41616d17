//! The arithmetic of a Takagi-Sugeno term.

use super::Dialect;
use super::term::Number;
use super::tokens::{Cursor, Mistake};
use crate::math::{self, flag};

/// How far parentheses nest, in expressions and in rules.
pub const DEEPEST: usize = 20;
/// At most a few operands wait at each level of nesting.
pub const STACK: usize = 4 * DEEPEST + 4;

type Function = fn(f64, f64) -> f64;

#[derive(Clone, Copy)]
pub enum Step {
    Number(f64),
    Variable(usize),
    /// `x`, the term's own argument.
    Argument,
    /// Of this many operands.
    Apply(usize, Function),
}

const ADD: Step = Step::Apply(2, |a, b| a + b);
const MULTIPLY: Step = Step::Apply(2, |a, b| a * b);

const FUNCTIONS: [(&str, (usize, Function)); 27] = [
    ("abs fabs", (1, |x, _| x.abs())),
    ("exp", (1, |x, _| math::exp(x))),
    ("ln log", (1, |x, _| math::ln(x))),
    ("log10", (1, |x, _| libm::log10(x))),
    ("log1p", (1, |x, _| libm::log1p(x))),
    ("sqrt", (1, |x, _| x.sqrt())),
    ("sin", (1, |x, _| math::sin(x))),
    ("cos", (1, |x, _| math::cos(x))),
    ("tan", (1, |x, _| libm::tan(x))),
    ("asin", (1, |x, _| libm::asin(x))),
    ("acos", (1, |x, _| libm::acos(x))),
    ("atan", (1, |x, _| libm::atan(x))),
    ("sinh", (1, |x, _| libm::sinh(x))),
    ("cosh", (1, |x, _| libm::cosh(x))),
    ("tanh", (1, |x, _| math::tanh(x))),
    ("floor", (1, |x, _| x.floor())),
    ("ceil", (1, |x, _| x.ceil())),
    ("round", (1, |x, _| x.round())),
    ("pow", (2, math::pow)),
    ("atan2", (2, math::atan2)),
    ("fmod", (2, |a, b| a % b)),
    ("min", (2, math::min)),
    ("max", (2, math::max)),
    ("gt", (2, |a, b| flag(a > b))),
    ("ge", (2, |a, b| flag(a >= b))),
    ("lt", (2, |a, b| flag(a < b))),
    ("le", (2, |a, b| flag(a <= b))),
];

const POWER: u8 = 3;
const OPERATORS: [(&str, u8, Step); 6] = [
    ("+", 1, ADD),
    ("-", 1, Step::Apply(2, |a, b| a - b)),
    ("*", 2, MULTIPLY),
    ("/", 2, Step::Apply(2, |a, b| a / b)),
    ("%", 2, Step::Apply(2, |a, b| a % b)),
    ("^", POWER, Step::Apply(2, math::pow)),
];

/// In postfix order.
pub struct Expression(pub Vec<Step>);

impl Expression {
    /// `variable` finds a name's place among the variables.
    pub fn read(
        cursor: &mut Cursor,
        dialect: &Dialect,
        variable: &dyn Fn(&str) -> Option<usize>,
    ) -> Result<Self, Mistake> {
        let mut reader = Reader { cursor, dialect, variable, steps: Vec::new() };
        reader.expression(0, 0).map(|()| Self(reader.steps))
    }

    /// From a factor for each input, and perhaps a constant.
    pub fn linear(numbers: &[Number], inputs: usize) -> Self {
        let mut steps = vec![Step::Number(0.0)];
        for (input, &number) in numbers.iter().enumerate() {
            steps.push(match number {
                Number::Fixed(number) => Step::Number(number),
                Number::Variable(variable) => Step::Variable(variable),
            });
            if input < inputs {
                steps.extend([Step::Variable(input), MULTIPLY]);
            }
            steps.push(ADD);
        }
        Self(steps)
    }

    pub fn value(&self, variables: &[f64], argument: f64) -> f64 {
        if let [Step::Number(number)] = self.0[..] {
            return number;
        }
        let mut stack = [0.0; STACK];
        let mut height = 0;
        for &step in &self.0 {
            let (taken, value) = match step {
                Step::Number(number) => (0, number),
                Step::Variable(variable) => (0, variables[variable]),
                Step::Argument => (0, argument),
                Step::Apply(arity, function) => (arity, function(stack[height - arity], stack[height - 1])),
            };
            stack[height - taken] = value;
            height = height - taken + 1;
        }
        stack[0]
    }
}

struct Reader<'a, 'b> {
    cursor: &'b mut Cursor<'a>,
    dialect: &'b Dialect,
    variable: &'b dyn Fn(&str) -> Option<usize>,
    steps: Vec<Step>,
}

impl Reader<'_, '_> {
    fn expression(&mut self, least: u8, depth: usize) -> Result<(), Mistake> {
        if depth > 3 * DEEPEST {
            return Err(Mistake::at(self.cursor.peek(0).span(), "the expression is nested too deeply"));
        }
        self.operand(depth + 1)?;
        while let Some(&(_, strength, step)) =
            OPERATORS.iter().find(|(sign, strength, _)| *strength >= least && self.cursor.take(sign))
        {
            let groups_right = strength == POWER && !self.dialect.power_groups_left;
            self.expression(strength + u8::from(!groups_right), depth + 1)?;
            self.steps.push(step);
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<(), Mistake> {
        if self.cursor.take("(") {
            self.expression(0, depth)?;
            return self.cursor.require(")");
        }
        if self.cursor.take("+") {
            return self.expression(POWER, depth);
        }
        if self.cursor.take("-") || self.cursor.take("~") {
            self.expression(POWER, depth)?;
            self.steps.push(Step::Apply(1, |x, _| -x));
            return Ok(());
        }
        if self.cursor.peek(1).is("(") {
            return self.call(depth);
        }
        let word = self.cursor.word("a number or a variable")?;
        let named = (self.variable)(word.text).map(Step::Variable);
        let step = named
            .or(word.text.parse().ok().map(Step::Number))
            .or((word.text == "x").then_some(Step::Argument));
        self.steps.push(
            step.ok_or_else(|| Mistake::at(word.span(), format!("there is no variable `{}`", word.text)))?,
        );
        Ok(())
    }

    fn call(&mut self, depth: usize) -> Result<(), Mistake> {
        let (arity, function) = if self.dialect.log_is_decimal && self.cursor.take("log") {
            (1, (|x, _| libm::log10(x)) as Function)
        } else {
            self.cursor.choice("a function", &FUNCTIONS)?
        };
        for argument in 0..arity {
            self.cursor.require(if argument == 0 { "(" } else { "," })?;
            self.expression(0, depth)?;
        }
        self.steps.push(Step::Apply(arity, function));
        self.cursor.require(")")
    }
}
