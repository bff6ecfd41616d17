//! Reads variables, their terms and their settings.

use super::expression::{Expression, Step};
use super::operator::DISJUNCTIONS;
use super::read::Reader;
use super::shape::{self, SPELLINGS, Shape, Spelling};
use super::term::{Curve, Number, Written};
use super::tokens::{Cursor, Mistake, Token};
use super::{Method, Term, Variable};

const SETTINGS: [&str; 7] = ["TERM", "RANGE", "METHOD", "ACCU", "DEFAULT", "LOCK", "ENABLED"];

const METHODS: [(&str, Method); 7] = [
    ("COG Centroid", Method::Centroid),
    ("COGS COGF WeightedAverage", Method::WeightedMean),
    ("COGSS WeightedSum", Method::WeightedSum),
    ("COA Bisector", Method::Bisector),
    ("LM SmallestOfMaximum", Method::LeftmostPeak),
    ("RM LargestOfMaximum", Method::RightmostPeak),
    ("MM MeanOfMaximum", Method::MeanPeak),
];

pub const TRUTHS: [(&str, bool); 2] = [("TRUE", true), ("FALSE", false)];

fn range(statement: &mut Cursor) -> Result<[f64; 2], Mistake> {
    let start = statement.peek(0).start;
    statement.require("(")?;
    let low = statement.number()?;
    statement.require("..")?;
    let high = statement.number()?;
    let end = statement.peek(0).span().end;
    statement.require(")")?;
    if low <= high {
        Ok([low, high])
    } else {
        Err(Mistake::at(start..end, "a range must start with its lower end"))
    }
}

impl<'a> Reader<'a> {
    pub fn declarations(&mut self, mut section: Cursor<'a>, are_inputs: bool) {
        while self.has_room()
            && let Some(statement) = section.statement(|_| true)
        {
            let outcome = self.declaration(statement);
            self.note(outcome);
        }
        if are_inputs {
            self.base.input_count = self.base.variables.len();
        }
    }

    fn declaration(&mut self, mut statement: Cursor<'a>) -> Result<(), Mistake> {
        if let Some(last) = self.base.variables.last_mut()
            && statement.peek(2).is("(")
            && statement.take("RANGE")
        {
            statement.assignment()?;
            last.range = Some(range(&mut statement)?);
            return statement.finish();
        }
        loop {
            let name = statement.word("a variable's name")?;
            if self.variables.insert(name.text, self.base.variables.len()).is_some() {
                return Err(Mistake::at(
                    name.span(),
                    format!("the variable `{}` is declared twice", name.text),
                ));
            }
            self.base.variables.push(Variable {
                name: name.text.to_owned(),
                span: name.span(),
                ..Variable::default()
            });
            if !statement.take(",") {
                break;
            }
        }
        statement.require(":")?;
        statement.choice("a type of number", &[("REAL LREAL INT DINT", ())])?;
        statement.finish()
    }

    pub fn variable(&self, name: Token) -> Result<usize, Mistake> {
        self.variables.get(name.text).copied().filter(|&index| index < self.base.variables.len()).ok_or_else(
            || {
                Mistake::at(name.span(), format!("there is no variable `{}`", name.text))
                    .among(self.base.variables.iter().map(|variable| &variable.name))
            },
        )
    }

    /// A `FUZZIFY` or a `DEFUZZIFY` section.
    pub fn description(&mut self, mut section: Cursor<'a>, is_input: bool) {
        let named = section.word("a variable's name").and_then(|name| match self.variable(name)? {
            index if (index < self.base.input_count) != is_input => {
                let (role, word) = if is_input { ("output", "DEFUZZIFY") } else { ("input", "FUZZIFY") };
                Err(Mistake::at(name.span(), format!("`{}` is an {role}, so it takes {word}", name.text)))
            }
            index if !self.base.variables[index].terms.is_empty() => {
                Err(Mistake::at(name.span(), format!("`{}` has its terms above already", name.text)))
            }
            index => Ok((index, name.span())),
        });
        let Some((index, span)) = self.note(named) else { return };
        let first = self.base.terms.len();
        let is_setting = |rest: Cursor| SETTINGS.iter().any(|word| rest.peek(0).is(word));
        while self.has_room()
            && let Some(mut statement) = section.statement(is_setting)
        {
            let outcome = if statement.take("TERM") {
                self.term(index, &mut statement)
            } else {
                setting(&mut self.base.variables[index], &mut statement, is_input)
            };
            self.note(outcome.and_then(|()| statement.finish()));
        }
        let variable = &mut self.base.variables[index];
        variable.terms = first..self.base.terms.len();
        variable.span = span;
    }

    fn term(&mut self, variable: usize, statement: &mut Cursor<'a>) -> Result<(), Mistake> {
        let name = statement.word("a term's name")?;
        // Listed before it is read, so that the rules that name a broken term meet no second error.
        let index = self.base.terms.len();
        let curve = Curve::Singletons(Vec::new());
        let span = name.span();
        let written = Written::default();
        self.base.terms.push(Term { name: name.text.to_owned(), span, written, curve, samples: None });
        // Both tools let a name be given twice: fuzzylite then means the first, and jFuzzyLogic the last.
        let known = self.terms.entry((variable, name.text)).or_insert(index);
        if self.base.dialect.last_namesake_wins {
            *known = index;
        }
        statement.assignment()?;
        self.base.terms[index].written = find_numbers(statement.ahead);
        self.base.terms[index].curve = self.curve(statement, variable < self.base.input_count)?;
        Ok(())
    }

    fn curve(&self, statement: &mut Cursor, is_input: bool) -> Result<Curve, Mistake> {
        let word = statement.peek(0);
        if statement.take("FUNCTION") {
            let variable = |name: &str| {
                self.variables.get(name).copied().filter(|&index| index < self.base.variables.len())
            };
            Expression::read(statement, self.base.dialect, &variable).map(Curve::Function)
        } else if statement.take("Linear") {
            self.linear(word, statement).map(Curve::Function)
        } else if statement.take("SINGLETONS") {
            self.points(statement).map(Curve::Singletons)
        } else if word.is("(") || statement.take("Discrete") {
            self.points(statement).map(Curve::Line)
        } else if let Some(spelling) = shape::spelling(word.text)
            && statement.ahead.len() > 1
        {
            statement.next();
            self.shape(word, spelling, statement)
        } else {
            statement.take("Constant");
            let number = self.number(statement).map_err(|_| {
                let others = ["Function", "Linear", "SINGLETONS"];
                statement
                    .expected("a shape, points or a number")
                    .among(SPELLINGS.iter().map(|known| known.word).chain(others))
            })?;
            Ok(match number {
                _ if is_input && self.base.dialect.input_number_is_singleton => {
                    Curve::Singletons(vec![[number, Number::Fixed(1.0)]])
                }
                Number::Fixed(number) => Curve::Function(Expression(vec![Step::Number(number)])),
                Number::Variable(variable) => Curve::Function(Expression(vec![Step::Variable(variable)])),
            })
        }
    }

    /// A number, or a variable that gives one.
    pub fn number(&self, statement: &mut Cursor) -> Result<Number, Mistake> {
        statement.number().map(Number::Fixed).or_else(|mistake| {
            let variable = self.variable(statement.peek(0)).map_err(|_| mistake)?;
            statement.next();
            Ok(Number::Variable(variable))
        })
    }

    fn numbers(&self, statement: &mut Cursor) -> Result<Vec<Number>, Mistake> {
        let mut numbers = Vec::new();
        while !statement.ahead.is_empty() {
            numbers.push(self.number(statement)?);
        }
        Ok(numbers)
    }

    fn points(&self, statement: &mut Cursor) -> Result<Vec<[Number; 2]>, Mistake> {
        let mut points: Vec<[Number; 2]> = Vec::new();
        while points.is_empty() || statement.take(",") || statement.peek(0).is("(") {
            statement.require("(")?;
            let span = statement.peek(0).span();
            let x = self.number(statement)?;
            statement.require(",")?;
            let y = self.number(statement)?;
            statement.require(")")?;
            if let Some((x, last)) = x.fixed().zip(points.last().and_then(|last| last[0].fixed()))
                && x < last
            {
                return Err(Mistake::at(
                    span,
                    format!("{x} comes after {last}; points go from left to right"),
                ));
            }
            points.push([x, y]);
        }
        Ok(points)
    }

    fn linear(&self, word: Token, statement: &mut Cursor) -> Result<Expression, Mistake> {
        let numbers = self.numbers(statement)?;
        let inputs = self.base.input_count;
        if !(inputs..=inputs + 1).contains(&numbers.len()) {
            let cause = format!(
                "Linear takes a number for each of the {inputs} inputs, then a constant, but has {}",
                numbers.len()
            );
            return Err(Mistake::at(word.span(), cause));
        }
        Ok(Expression::linear(&numbers, inputs))
    }

    fn shape(&self, word: Token, spelling: &Spelling, statement: &mut Cursor) -> Result<Curve, Mistake> {
        let mut written = self.numbers(statement)?;
        let count = spelling.count();
        let shape = spelling.shape;
        let has_height = written.len() == count + 1 && !spelling.is_short;
        let height = if has_height { written.remove(count) } else { Number::Fixed(1.0) };
        if written.len() != count {
            let cause = format!(
                "{} takes {count} numbers ({}), but has {}",
                word.text,
                spelling.numbers,
                written.len()
            );
            return Err(Mistake::at(word.span(), cause));
        }
        written.resize(4, Number::Fixed(0.0));
        let numbers = spelling.order.map(|place| written[place]);
        let is_half = shape == Shape::Cosine && self.base.dialect.cosine_starts_with_half_width;
        if numbers.iter().all(|number| number.fixed().is_some())
            && shape.is_tangled(numbers.map(|number| number.value(&[])))
        {
            return Err(Mistake::at(
                word.span(),
                format!("the numbers of {} must go from left to right", word.text),
            ));
        }
        Ok(Curve::Shape { shape: if is_half { Shape::HalfWidthCosine } else { shape }, numbers, height })
    }

    /// Whether each output that rules conclude on can be turned into a number.
    pub fn check_outputs(&mut self) {
        let base = &self.base;
        let mistakes = &mut self.mistakes;
        for output in base.outputs().iter().filter(|output| !output.conclusions.is_empty()) {
            let terms = &base.terms[output.terms.clone()];
            let weighs = output.method.weighs_values();
            let fits = |term: &Term| match &term.curve {
                _ if !weighs => term.is_curve(),
                Curve::Shape { shape, .. } => {
                    base.dialect.inverts_monotonic_terms && shape.inverse([0.0; 4], 0.5).is_some()
                }
                curve => !matches!(curve, Curve::Line(_)),
            };
            let has_range = match output.range {
                Some([low, high]) => (high - low).is_finite() && low < high,
                None => {
                    base.dialect.infers_range
                        && terms.iter().all(|term| !matches!(term.curve, Curve::Function(_)))
                }
            };
            if let Some(term) = terms.iter().find(|term| !fits(term)) {
                let (is, method) = if weighs { ("a curve", "COG") } else { ("a single value", "COGS") };
                let cause = format!(
                    "`{}` is {is}, which the METHOD of `{}` cannot take; try `METHOD : {method};`",
                    term.name, output.name
                );
                mistakes.push(Mistake::at(term.span.clone(), cause));
            } else if !weighs && !has_range {
                let cause =
                    format!("`{}` needs a range of finite width, such as `RANGE := (0 .. 1);`", output.name);
                mistakes.push(Mistake::at(output.span.clone(), cause));
            }
        }
    }
}

fn setting(variable: &mut Variable, statement: &mut Cursor, is_input: bool) -> Result<(), Mistake> {
    let valid =
        SETTINGS.into_iter().filter(|word| !is_input || !["METHOD", "ACCU", "DEFAULT"].contains(word));
    let Some(word) = valid.clone().find(|word| statement.take(word)) else {
        return Err(statement.expected("a term or a setting").among(valid));
    };
    statement.assignment()?;
    match word {
        "RANGE" => variable.range = Some(range(statement)?),
        "METHOD" if statement.take("NONE") => {}
        "METHOD" => variable.method = statement.choice("a method", &METHODS)?,
        "ACCU" => variable.accumulation = statement.choice("a way to accumulate", &DISJUNCTIONS)?,
        "ENABLED" => variable.is_disabled = !statement.choice("TRUE or FALSE", &TRUTHS)?,
        _ => loop {
            match word {
                "DEFAULT" if statement.take("NC") => variable.keeps_value = true,
                "DEFAULT" => variable.default = Some(statement.number()?),
                _ if statement.take("PREVIOUS") => variable.keeps_value = true,
                _ => variable.stays_in_range = statement.choice("RANGE or PREVIOUS", &[("RANGE", true)])?,
            }
            if !statement.take("|") {
                break;
            }
        },
    }
    Ok(())
}

/// `tokens` are those of a term's curve.
fn find_numbers(tokens: &[Token]) -> Written {
    let mut numbers = Vec::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.text.parse::<f64>().is_ok()) {
        let sign = tokens[..index].last().filter(|before| before.is("-") || before.is("+"));
        numbers.push(Some(sign.unwrap_or(token).start..token.span().end));
    }
    if let Some(spelling) = tokens.first().and_then(|word| shape::spelling(word.text)) {
        numbers = spelling.order.iter().map(|&place| numbers.get(place).cloned().flatten()).collect();
    }
    Written { numbers, end: tokens.last().map_or(0, |last| last.span().end) }
}
