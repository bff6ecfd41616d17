//! Reads a block of rules.

use super::expression::DEEPEST;
use super::operator::{CONJUNCTIONS, DISJUNCTIONS, Hedge, Norm};
use super::read::Reader;
use super::read_variables::TRUTHS;
use super::term::Number;
use super::tokens::{Cursor, Mistake};
use super::{Conclusion, Rule, Test};

const STATEMENTS: [&str; 6] = ["AND", "OR", "ACT", "ACCU", "ENABLED", "RULE"];

/// The places of the operators among the statements, and in a block's settings.
const AND: usize = 0;
const OR: usize = 1;
const ACT: usize = 2;
const ACCU: usize = 3;

struct Settings {
    operators: [Option<Norm>; 4],
    is_enabled: bool,
}

/// A rule may go on in a line that starts with `AND`, but then no colon follows.
fn starts_statement(rest: Cursor) -> bool {
    let is_setting =
        STATEMENTS.iter().any(|word| rest.peek(0).is(word)) && [":", ":="].contains(&rest.peek(1).text);
    is_setting || rest.peek(0).is("IF") || (rest.peek(0).is("RULE") && !rest.peek(1).is("IS"))
}

impl<'a> Reader<'a> {
    pub fn rule_block(&mut self, mut section: Cursor<'a>) {
        while !section.peek(0).starts_line && !starts_statement(section) {
            section.next();
        }
        let mut settings = Settings { operators: self.base.dialect.default_operators, is_enabled: true };
        let mut rules = Vec::new();
        while self.has_room()
            && let Some(mut statement) = section.statement(starts_statement)
        {
            if statement.peek(0).is("RULE") || statement.peek(0).is("IF") {
                // The label may stand on a line of its own.
                if statement.ahead.last().is_some_and(|last| last.is(":")) && section.peek(0).is("IF") {
                    statement = section.statement(starts_statement).unwrap_or(statement);
                }
                rules.push(statement);
            } else {
                let outcome = self.operator(&mut statement, &mut settings);
                self.note(outcome);
            }
        }
        for statement in rules {
            if self.has_room() {
                let outcome = self.rule(statement, &settings);
                self.note(outcome);
            }
        }
    }

    fn operator(&self, statement: &mut Cursor, settings: &mut Settings) -> Result<(), Mistake> {
        let Some(index) = STATEMENTS.iter().position(|word| statement.take(word)) else {
            return Err(statement.expected("a rule or an operator").among(STATEMENTS));
        };
        statement.assignment()?;
        let norm = match STATEMENTS[index] {
            "AND" | "ACT" => statement.choice("a kind of AND", &CONJUNCTIONS)?,
            "OR" | "ACCU" => statement.choice("a kind of OR", &DISJUNCTIONS)?,
            _ => {
                settings.is_enabled = statement.choice("TRUE or FALSE", &TRUTHS)?;
                return statement.finish();
            }
        };
        settings.operators[index] = norm;
        if self.base.dialect.pairs_operators
            && let Some(partner) = norm.and_then(Norm::partner)
        {
            match index {
                AND => settings.operators[OR] = Some(partner),
                OR => settings.operators[AND] = Some(partner),
                _ => {}
            }
        }
        statement.finish()
    }

    fn rule(&mut self, mut statement: Cursor<'a>, settings: &Settings) -> Result<(), Mistake> {
        let whole = statement.peek(0).start..statement.ahead.last().map_or(0, |last| last.span().end);
        if statement.take("RULE") {
            if !statement.peek(0).is(":") {
                statement.word("the rule's number")?;
            }
            statement.require(":")?;
        }
        let span = statement.peek(0).start..statement.peek(statement.ahead.len()).start;
        statement.require("IF")?;
        let mut condition = Vec::new();
        self.condition(&mut statement, &mut condition, 0)?;
        statement.require("THEN")?;
        let conclusions = self.conclusions(&mut statement)?;
        statement.finish()?;

        let operator = |index: usize, is_needed: bool, given: Option<Norm>| {
            if let Some(norm) = given.or(settings.operators[index]) {
                return Ok(norm);
            }
            if !is_needed {
                return Ok(if index == ACCU { Norm::Sum } else { Norm::Min });
            }
            let example = if index == AND || index == ACT { "MIN" } else { "MAX" };
            let advice = format!("add `{} : {example};`", STATEMENTS[index]);
            let cause = format!("the rule needs an operator that the file does not name; {advice}");
            Err(Mistake::at(span.clone(), cause))
        };
        let and = operator(AND, condition.contains(&Test::And), None)?;
        let or = operator(OR, condition.contains(&Test::Or), None)?;
        for (output, conclusion) in conclusions {
            let output = &mut self.base.variables[output];
            let is_sampled = !output.method.weighs_values();
            output.conclusions.push(Conclusion {
                activation: operator(ACT, is_sampled, None)?,
                accumulation: operator(ACCU, is_sampled, output.accumulation)?,
                weight: if settings.is_enabled { conclusion.weight } else { Number::Fixed(0.0) },
                ..conclusion
            });
        }
        let text = self.text[span].split_whitespace().collect::<Vec<_>>().join(" ");
        self.base.rules.push(Rule { text, span: whole, condition, and, or, concludes: Vec::new() });
        Ok(())
    }

    fn condition(
        &mut self,
        statement: &mut Cursor<'a>,
        tests: &mut Vec<Test>,
        depth: usize,
    ) -> Result<(), Mistake> {
        self.factor(statement, tests, depth)?;
        let mut has_waiting_or = false;
        loop {
            let is_and = statement.take("AND");
            let goes_on = is_and || statement.take("OR");
            if has_waiting_or && !(is_and && self.base.dialect.and_binds_tighter) {
                tests.push(Test::Or);
                has_waiting_or = false;
            }
            if !goes_on {
                return Ok(());
            }
            self.factor(statement, tests, depth)?;
            if is_and {
                tests.push(Test::And);
            } else {
                has_waiting_or = true;
            }
        }
    }

    fn factor(
        &mut self,
        statement: &mut Cursor<'a>,
        tests: &mut Vec<Test>,
        depth: usize,
    ) -> Result<(), Mistake> {
        if depth > DEEPEST {
            return Err(Mistake::at(
                statement.peek(0).span(),
                format!("the rule is nested past the limit of {DEEPEST} levels"),
            ));
        }
        if statement.take("(") {
            self.condition(statement, tests, depth + 1)?;
            return statement.require(")");
        }
        if !statement.peek(1).is("IS") && statement.take("NOT") {
            self.factor(statement, tests, depth + 1)?;
            tests.push(Test::Hedge(Hedge::Not));
            return Ok(());
        }
        let (variable, term, hedges) = self.proposition(statement, true)?;
        self.base.reads_outputs |= variable >= self.base.input_count;
        tests.push(term.map_or(Test::Always, Test::Term));
        tests.extend(hedges.into_iter().map(Test::Hedge));
        Ok(())
    }

    /// A variable, its term unless that is `any`, and the hedges from the term outwards.
    fn proposition(
        &self,
        statement: &mut Cursor<'a>,
        allows_any: bool,
    ) -> Result<(usize, Option<usize>, Vec<Hedge>), Mistake> {
        let variable = self.variable(statement.word("a variable")?)?;
        statement.require("IS")?;
        let term = |name| self.terms.get(&(variable, name)).copied();
        let mut hedges = Vec::new();
        loop {
            let word = statement.word("a term")?;
            let next = statement.peek(0);
            let is_last = !next.is_word() || ["AND", "OR", "THEN", "WITH"].iter().any(|end| next.is(end));
            let found = match (Hedge::named(word.text), term(word.text)) {
                (Some(hedge), _) if !is_last => {
                    hedges.push(hedge);
                    continue;
                }
                (_, Some(term)) => Some(term),
                _ if allows_any && word.is("any") => None,
                _ => {
                    let of = &self.base.variables[variable];
                    let names = self.base.terms[of.terms.clone()].iter().map(|term| &term.name);
                    return Err(Mistake::at(
                        word.span(),
                        format!("`{}` has no term `{}`", of.name, word.text),
                    )
                    .among(names));
                }
            };
            hedges.reverse();
            return Ok((variable, found, hedges));
        }
    }

    /// Each with its output. The operators are left for the caller.
    fn conclusions(&self, statement: &mut Cursor<'a>) -> Result<Vec<(usize, Conclusion)>, Mistake> {
        let mut conclusions = Vec::<(usize, Conclusion)>::new();
        let mut weighted = Vec::new();
        while conclusions.is_empty() || statement.take(",") || statement.take("AND") {
            let name = statement.peek(0);
            let is_enclosed = statement.take("(");
            let (variable, term, hedges) = self.proposition(statement, false)?;
            if is_enclosed {
                statement.require(")")?;
            }
            if variable < self.base.input_count {
                return Err(Mistake::at(
                    name.span(),
                    format!("`{}` is an input, so no rule can set it", self.base.variables[variable].name),
                ));
            }
            let mut weight = Number::Fixed(1.0);
            if statement.take("WITH") {
                weight = self.number(statement)?;
                weighted.push((conclusions.len(), weight));
            }
            let rule = self.base.rules.len();
            let term = term.unwrap_or(0);
            conclusions.push((
                variable,
                Conclusion { rule, term, hedges, weight, activation: Norm::Min, accumulation: Norm::Max },
            ));
        }
        // The tools take one weight at the end as the whole rule's; the standard gives each conclusion its
        // own.
        if let [(last, weight)] = weighted[..]
            && last + 1 == conclusions.len()
        {
            for (_, conclusion) in &mut conclusions {
                conclusion.weight = weight;
            }
        }
        Ok(conclusions)
    }
}
