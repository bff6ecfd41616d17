//! Works an expression out as it is parsed.

use super::tokens::{Kind, Token, tokens};
use super::{Binding, Class, Matrix, Scope, functions};
use crate::limits;
use crate::term::Term;

/// The operators with two sides, from the loosest to the tightest. Signs and powers are tighter still.
const LEVELS: [&[&str]; 8] = [
    &["||"],
    &["&&"],
    &["|"],
    &["&"],
    &["<", "<=", ">", ">=", "==", "~=", "!="],
    &[":"],
    &["+", "-", "++", "--"],
    &["*", "/", ".*", "./"],
];
const SIGNS: [&str; 6] = ["+", "-", "++", "--", "~", "!"];

pub fn evaluate(text: &str, scope: &Scope) -> Result<Matrix, String> {
    scope.spend(text.len() / 8)?;
    evaluate_tokens(&tokens(text.trim().trim_end_matches(';')), scope)
}

pub fn evaluate_tokens(tokens: &[Token], scope: &Scope) -> Result<Matrix, String> {
    let mut parser = Parser { tokens, scope, depth: 0, is_in_row: false, end: None };
    let matrix = parser.expression(0)?;
    if !parser.tokens.is_empty() {
        return Err(parser.unexpected());
    }
    if matrix.elements.iter().any(|element| element.length() > limits::FORMULA) {
        return Err(format!("it makes a formula past the limit of {} letters", limits::FORMULA));
    }
    Ok(matrix)
}

fn decide(a: &Term, symbol: &str, b: &Term) -> Term {
    match symbol {
        "&" | "&&" => a.and(b),
        "|" | "||" => a.or(b),
        "~=" => a.compare("!=", b),
        _ => a.compare(symbol, b),
    }
}

struct Parser<'a> {
    /// Those that are left.
    tokens: &'a [Token<'a>],
    scope: &'a Scope,
    depth: usize,
    /// Whether a space can start the next element of a matrix.
    is_in_row: bool,
    /// What `end` stands for in an index.
    end: Option<usize>,
}

impl<'a> Parser<'a> {
    fn sees(&self, symbols: &[&str]) -> bool {
        self.tokens.first().is_some_and(|token| token.is(symbols))
    }

    fn take(&mut self, symbols: &[&str]) -> Option<&'a str> {
        self.sees(symbols).then(|| self.tokens.split_off_first())?.map(|token| token.text)
    }

    fn require(&mut self, symbol: &str) -> Result<(), String> {
        self.take(&[symbol]).map(drop).ok_or_else(|| self.unexpected())
    }

    fn unexpected(&self) -> String {
        match self.tokens.first() {
            Some(token) if token.kind == Kind::Quoted => format!("{} is text, not a number", token.text),
            Some(token) => format!("`{}` is not plain arithmetic here", token.text.escape_debug()),
            None => "it ends too soon".to_owned(),
        }
    }

    /// In `[1 -2]` and `[a (2)]` the space parts two elements, but not in `[1 - 2]`.
    fn starts_element(&self) -> bool {
        let [token, next, ..] = self.tokens else { return false };
        self.is_in_row
            && token.follows_space
            && (token.is(&["(", "["]) || token.is(&SIGNS) && !next.follows_space)
    }

    fn expression(&mut self, level: usize) -> Result<Matrix, String> {
        let Some(symbols) = LEVELS.get(level) else { return self.signed(Self::power) };
        let mut left = self.expression(level + 1)?;
        while !self.starts_element()
            && let Some(symbol) = self.take(symbols)
        {
            let right = self.expression(level + 1)?;
            left = if symbol != ":" {
                self.operate(&left, symbol, &right)?
            } else if self.take(&[":"]).is_some() {
                functions::range(&left, &right, &self.expression(level + 1)?, self.scope)?
            } else {
                functions::range(&left, &Term::from(1.0).into(), &right, self.scope)?
            };
        }
        Ok(left)
    }

    fn operate(&self, left: &Matrix, symbol: &str, right: &Matrix) -> Result<Matrix, String> {
        self.scope.spend(left.len().max(right.len()))?;
        let result = match symbol {
            "*" => {
                self.scope.spend(left.len() * if left.len() > 1 { right.columns } else { 0 })?;
                left.product(right)
            }
            "/" if right.len() > 1 => Err("it divides by a matrix".to_owned()),
            "^" if left.len() > 1 || right.len() > 1 => Err("it has a power of a matrix".to_owned()),
            "+" | "++" | "--" => left.zip(right, |a, b| a + b),
            "-" => left.zip(right, |a, b| a - b),
            ".*" => left.zip(right, |a, b| a * b),
            "/" | "./" => left.zip(right, |a, b| a / b),
            "^" | ".^" => functions::real(symbol, left.zip(right, |a, b| a.power(b))?, &[left, right]),
            _ => return Ok(left.zip(right, |a, b| decide(a, symbol, b))?.of_class(Class::Boolean)),
        };
        Ok(result?.rounded_to(Class::common([left.class, right.class])))
    }

    fn signed(&mut self, operand: fn(&mut Self) -> Result<Matrix, String>) -> Result<Matrix, String> {
        let signs: Vec<&str> = std::iter::from_fn(|| self.take(&SIGNS)).collect();
        let mut matrix = operand(self)?;
        for sign in signs.into_iter().rev() {
            self.scope.spend(matrix.len())?;
            match sign {
                "-" => matrix = matrix.map(|element| -element).rounded_to(matrix.class),
                "~" | "!" => matrix = matrix.map(Term::not).of_class(Class::Boolean),
                _ => {}
            }
        }
        Ok(matrix)
    }

    /// In MATLAB, `2^3^2` is `(2^3)^2`.
    fn power(&mut self) -> Result<Matrix, String> {
        let mut base = self.operand()?;
        while let Some(symbol) = self.take(&["^", ".^", "'", ".'"]) {
            if symbol.ends_with('\'') {
                self.scope.spend(base.len())?;
                base = base.transposed();
            } else {
                let exponent = self.signed(Self::operand)?;
                base = self.operate(&base, symbol, &exponent)?;
            }
        }
        Ok(base)
    }

    fn operand(&mut self) -> Result<Matrix, String> {
        if self.take(&["("]).is_some() {
            return self.bracketed(")", false, |parser| parser.expression(0));
        }
        if self.take(&["["]).is_some() {
            return self.bracketed("]", true, Self::rows);
        }
        let Some(token) = self.tokens.first().filter(|token| matches!(token.kind, Kind::Number | Kind::Name))
        else {
            return Err(self.unexpected());
        };
        self.tokens = &self.tokens[1..];
        if token.kind == Kind::Name {
            return self.name(token.text);
        }
        // A caller that takes complex numbers says what `i` stands for.
        if let Some(Ok(number)) = token.text.strip_suffix(['i', 'j']).map(str::parse::<f64>)
            && let Some(Binding::Formula(unit)) = self.scope.bindings.get("i")
            && self.scope.takes_complex
        {
            return Ok(unit.map(|unit| unit * number));
        }
        let number: f64 = token.text.parse().map_err(|_| format!("`{}` is not a real number", token.text))?;
        Ok(Term::from(number).into())
    }

    fn bracketed<T>(
        &mut self,
        closing: &str,
        is_row: bool,
        inside: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        if self.depth == limits::BRACKETS {
            return Err(format!("its brackets are nested past the limit of {}", limits::BRACKETS));
        }
        let around = (self.depth, self.is_in_row, self.end);
        self.depth += 1;
        self.is_in_row = is_row;
        let result = inside(self)?;
        (self.depth, self.is_in_row, self.end) = around;
        self.require(closing)?;
        Ok(result)
    }

    fn rows(&mut self) -> Result<Matrix, String> {
        let mut rows = Vec::new();
        while !self.sees(&["]"]) {
            let mut parts = Vec::new();
            while !self.sees(&["]"]) && self.take(&[";", "\n"]).is_none() {
                let part = self.expression(0)?;
                self.scope.spend(part.len())?;
                parts.push(part);
                self.take(&[","]);
            }
            rows.push(Matrix::side_by_side(&parts)?);
        }
        Matrix::stacked(rows)
    }

    fn name(&mut self, name: &str) -> Result<Matrix, String> {
        let opening = if self.starts_element() { None } else { self.take(&["(", "["]) };
        let closing = opening.map(|opening| if opening == "(" { ")" } else { "]" });
        match (self.scope.binding(name), closing) {
            (Some(_), Some(closing)) => {
                let whole = self.scope.read(name)?;
                self.bracketed(closing, false, |parser| Ok(parser.index(&whole)?.of_class(whole.class)))
            }
            (None, Some(closing)) => {
                let arguments = self.bracketed(closing, false, Self::arguments)?;
                functions::call(name, &arguments, self.scope)
            }
            (None, None) if name == "end" => {
                Ok(Term::from(self.end.ok_or("`end` stands outside an index")? as f64).into())
            }
            (None, None) => functions::constant(name).unwrap_or_else(|| self.scope.read(name)),
            (Some(_), None) => self.scope.read(name),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Matrix>, String> {
        let mut arguments = vec![self.expression(0)?];
        while self.take(&[","]).is_some() {
            arguments.push(self.expression(0)?);
        }
        Ok(arguments)
    }

    fn index(&mut self, whole: &Matrix) -> Result<Matrix, String> {
        let mut depth = 0;
        let mut within = self.tokens.iter().map_while(|token| {
            depth += token.nesting();
            (depth >= 0).then_some(depth == 0 && token.is(&[","]))
        });
        if within.any(|is_comma| is_comma) {
            let rows = self.places(whole.rows)?;
            self.require(",")?;
            let columns = self.places(whole.columns)?;
            self.scope.spend(rows.len() * columns.len())?;
            return Ok(Matrix::from_fn(rows.len(), columns.len(), |i, j| {
                whole.at(rows[i], columns[j]).clone()
            }));
        }
        let is_column = self.sees(&[":"]) || whole.columns == 1;
        let places = self.places(whole.len())?.into_iter();
        let row = Matrix::row(places.map(|at| whole.at(at % whole.rows, at / whole.rows).clone()).collect());
        Ok(if is_column { row.transposed() } else { row })
    }

    /// One index, which counts from 1, as places that count from 0.
    fn places(&mut self, count: usize) -> Result<Vec<usize>, String> {
        if self.take(&[":"]).is_some() {
            self.scope.spend(count)?;
            return Ok((0..count).collect());
        }
        self.end = Some(count);
        let given = self.expression(0)?;
        let mut indices = given.numbers().ok_or("an index has no fixed value")?;
        self.scope.spend(indices.len())?;
        if !given.is_vector() && given.len() > 0 {
            return Err("an index is a matrix".to_owned());
        }
        if given.class == Class::Boolean {
            let chosen = (1..).zip(indices).filter(|(_, flag)| *flag != 0.0);
            indices = chosen.map(|(index, _)| f64::from(index)).collect();
        }
        let place = |index: f64| {
            if index.fract() != 0.0 || index < 1.0 || index > count as f64 {
                return Err(format!("the index {index} is not one from 1 to {count}"));
            }
            Ok(index as usize - 1)
        };
        indices.into_iter().map(place).collect()
    }
}
