//! From a formula's text to terms in postfix order.

use std::ops::Range;

use super::function::{FUNCTIONS, NEGATE, NOT, OPERATORS, REDUCTIONS, binding};
use super::{Reference, Slice, Term};
use crate::limits;
use crate::suggest::suggestion;

#[derive(Debug)]
pub struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

pub fn starts_name(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub fn continues_name(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

pub fn parse(text: &str) -> Result<Vec<Term>, SyntaxError> {
    let mut parser = Parser { text, at: 0, depth: 0, terms: Vec::new() };
    parser.expression(0)?;
    if parser.rest().is_empty() { Ok(parser.terms) } else { Err(parser.expected("an operator")) }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    terms: Vec<Term>,
}

impl<'a> Parser<'a> {
    /// Skips spaces, and gives what follows them.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    /// The name that comes next, or nothing.
    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        if !rest.starts_with(starts_name) {
            return "";
        }
        &rest[..rest.find(|c| !continues_name(c)).unwrap_or(rest.len())]
    }

    fn sees(&mut self, symbol: &str) -> bool {
        if symbol.starts_with(starts_name) { self.word() == symbol } else { self.rest().starts_with(symbol) }
    }

    fn take(&mut self, symbol: &str) -> bool {
        let is_next = self.sees(symbol);
        self.at += if is_next { symbol.len() } else { 0 };
        is_next
    }

    fn expected(&mut self, what: &str) -> SyntaxError {
        let word = self.word();
        let rest = self.rest();
        let found = if word.is_empty() { &rest[..rest.ceil_char_boundary(1)] } else { word };
        let help = match found {
            "&" => Some("write `and`"),
            "|" => Some("write `or`"),
            "!" | "~" => Some("write `not`, or `!=` to compare"),
            "=" => Some("write `==` to compare"),
            "*" => Some("a power is written `^`"),
            "," => Some("decimals take a point, as in 0.5"),
            "[" => Some("a vector is a TOML array, such as [\"a\", \"b\"]; only a name can take an index"),
            _ => None,
        };
        let message = match found {
            "" => format!("the formula ends where {what} should follow"),
            _ => format!("expected {what}, found `{found}`"),
        };
        SyntaxError { span: self.at..self.at + found.len(), message, help: help.map(str::to_owned) }
    }

    fn require(&mut self, symbol: &str) -> Result<(), SyntaxError> {
        if self.take(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// Reads operands joined by operators that bind at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Result<(), SyntaxError> {
        if self.depth > limits::FORMULA_DEPTH {
            let message = format!("the formula is nested past the limit of {} levels", limits::FORMULA_DEPTH);
            return Err(SyntaxError { span: self.at..self.at, message, help: None });
        }
        self.depth += 1;
        self.operand(least)?;
        let mut has_compared = false;
        while let Some((operator, strength)) = OPERATORS.iter().find(|(operator, _)| self.sees(operator.name))
            && *strength >= least
        {
            let span = self.at..self.at + operator.name.len();
            if *strength == binding::COMPARISON && has_compared {
                let help = Some("write `a < b and b < c`".to_owned());
                return Err(SyntaxError { span, message: "comparisons cannot be chained".to_owned(), help });
            }
            has_compared |= *strength == binding::COMPARISON;
            self.at = span.end;
            self.expression(if *strength == binding::POWER { binding::SIGN } else { strength + 1 })?;
            self.terms.push(Term::Apply(operator));
        }
        self.depth -= 1;
        Ok(())
    }

    fn operand(&mut self, least: u8) -> Result<(), SyntaxError> {
        if self.take("(") {
            self.expression(0)?;
            return self.require(")");
        } else if self.take("+") {
            return self.expression(binding::SIGN);
        } else if self.take("-") {
            self.expression(binding::SIGN)?;
            self.terms.push(Term::Apply(&NEGATE));
        } else if self.take("not") {
            self.expression(least.max(binding::NOT))?;
            self.terms.push(Term::Apply(&NOT));
        } else if self.take("pi") {
            self.terms.push(Term::Number(std::f64::consts::PI));
        } else if self.take("dt") {
            self.terms.push(Term::Dt);
        } else if self.rest().starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()?;
        } else if matches!(self.word(), "" | "and" | "or") {
            return Err(self.expected("a number or a name"));
        } else {
            self.name_or_call()?;
        }
        Ok(())
    }

    fn number(&mut self) -> Result<(), SyntaxError> {
        let rest = self.rest();
        let in_number = |&(at, c): &(usize, char)| {
            continues_name(c) || c == '.' || matches!(c, '+' | '-') && rest[..at].ends_with(['e', 'E'])
        };
        let length = rest.char_indices().find(|pair| !in_number(pair)).map_or(rest.len(), |(at, _)| at);
        let span = self.at..self.at + length;
        let digits = &rest[..length];
        self.at = span.end;
        let Ok(number) = digits.parse() else {
            let help = Some("a product needs its `*`, and a name cannot start with a digit".to_owned());
            return Err(SyntaxError { span, message: format!("`{digits}` is not a number"), help });
        };
        self.terms.push(Term::Number(number));
        Ok(())
    }

    fn name_or_call(&mut self) -> Result<(), SyntaxError> {
        let name = self.word();
        let span = self.at..self.at + name.len();
        self.at = span.end;
        if name == "if" || self.sees("(") {
            return self.call(name, span);
        }
        let mut reference =
            Reference { name: name.to_owned(), port: None, indices: Vec::new(), slice: None, span };
        if self.take(".") {
            let port = self.word();
            if port.is_empty() {
                return Err(self.expected("the name of an output"));
            }
            self.at += port.len();
            reference.port = Some(port.to_owned());
            reference.span.end = self.at;
        }
        while reference.slice.is_none() && self.take("[") {
            let opening = self.at - 1;
            let start = self.index();
            if self.take(":") {
                reference.slice = Some(Slice { start, end: self.index() });
            } else if let Some(index) = start {
                reference.indices.push(index);
            } else {
                let help = Some("for an index that changes, use a `select` block".to_owned());
                return Err(SyntaxError { help, ..self.expected("a whole number from 0") });
            }
            self.require("]")?;
            reference.span.end = self.at;
            if reference.slice.is_some_and(|slice| slice.end.is_some_and(|end| end <= start.unwrap_or(0))) {
                let help =
                    Some("a slice stops short of its end, so [1:3] is the elements 1 and 2".to_owned());
                return Err(SyntaxError {
                    span: opening..self.at,
                    message: "the slice is empty".to_owned(),
                    help,
                });
            }
        }
        self.terms.push(Term::Name(reference));
        Ok(())
    }

    fn index(&mut self) -> Option<usize> {
        let rest = self.rest();
        let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
        let index = digits.parse().ok()?;
        self.at += digits.len();
        Some(index)
    }

    fn call(&mut self, name: &str, span: Range<usize>) -> Result<(), SyntaxError> {
        let function = FUNCTIONS.iter().find(|function| function.name == name);
        let reduction = REDUCTIONS.iter().find(|reduction| reduction.name == name);
        if function.is_none() && reduction.is_none() {
            let names = FUNCTIONS.iter().map(|function| function.name);
            let help = suggestion(name, names.chain(["sum", "mean"]));
            return Err(SyntaxError { span, message: format!("there is no function `{name}`"), help });
        }
        // Such as `min`, which takes one vector, or any number of arguments.
        let takes_any = function.is_some() && reduction.is_some();
        let arity = function.map_or(1, |function| function.arity);
        self.require("(")?;
        let mut given = 0;
        while given == 0 || self.take(",") {
            self.expression(0)?;
            given += 1;
            if given == arity || given > arity && takes_any {
                self.terms.extend(function.map(Term::Apply));
            }
        }
        self.require(")")?;
        if given == 1 {
            self.terms.extend(reduction.map(Term::Reduce));
        }
        if given != arity && !takes_any {
            let arguments = if arity == 1 { "argument" } else { "arguments" };
            let message = format!("`{name}` is given {given} where it takes {arity} {arguments}");
            let help = reduction.map(|_| "it takes one vector; to add several signals, write `+`".to_owned());
            return Err(SyntaxError { span, message, help });
        }
        Ok(())
    }
}
