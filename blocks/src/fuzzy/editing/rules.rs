//! Rules as rows of choices.

use std::ops::Range;

use super::RuleFile;
use crate::fuzzy::tokens::Cursor;

/// A variable and one of its terms, by their places in the rule base.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clause {
    pub variable: usize,
    pub term: usize,
    pub is_negated: bool,
}

/// A rule with no brackets or hedges, and one kind of joint.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    pub premises: Vec<Clause>,
    pub is_or: bool,
    pub conclusions: Vec<Clause>,
}

impl RuleFile<'_> {
    /// `None` for a rule that is too intricate.
    pub fn sentence(self, rule: usize) -> Option<Sentence> {
        if self.is_fis() { self.fis_sentence(rule) } else { Some(self.fcl_sentence(rule)?.0) }
    }

    /// With where it stands, which leaves out the rule's number and its weight.
    fn fcl_sentence(self, rule: usize) -> Option<(Sentence, Range<usize>)> {
        let span = self.base.rules[rule].span.clone();
        let tokens = self.tokens(span.clone());
        let start = tokens.iter().position(|token| token.is("IF"))?;
        let end = tokens.iter().position(|token| token.is("WITH")).unwrap_or(tokens.len());
        let words = tokens.get(start..end)?;
        let has_comment =
            words.windows(2).any(|pair| !self.text[pair[0].span().end..pair[1].start].trim().is_empty());
        if has_comment || tokens.len() > end + 2 {
            return None;
        }
        let mut cursor = Cursor::new(&words[1..], span.end);
        let mut sentence = Sentence { premises: vec![self.clause(&mut cursor)?], ..Sentence::default() };
        sentence.is_or = cursor.peek(0).is("OR");
        while cursor.take(if sentence.is_or { "OR" } else { "AND" }) {
            sentence.premises.push(self.clause(&mut cursor)?);
        }
        cursor.require("THEN").ok()?;
        while sentence.conclusions.is_empty() || cursor.take(",") || cursor.take("AND") {
            sentence.conclusions.push(self.clause(&mut cursor)?);
        }
        cursor.ahead.is_empty().then_some((sentence, words[0].start..words.last()?.span().end))
    }

    fn clause(self, cursor: &mut Cursor) -> Option<Clause> {
        let name = cursor.next().text;
        let variable = self.base.variables.iter().position(|variable| variable.name == name)?;
        cursor.require("IS").ok()?;
        let is_negated = cursor.take("NOT");
        let name = cursor.next().text;
        let term =
            self.base.variables[variable].terms.clone().find(|&term| self.base.terms[term].name == name)?;
        Some(Clause { variable, term, is_negated })
    }

    /// A number for each variable, then the weight and the joint.
    fn fis_parts(&self, rule: usize) -> Vec<&str> {
        let parts = self.text[self.base.rules[rule].span.clone()].split([' ', '\t', ',', '(', ')', ':']);
        parts.filter(|part| !part.is_empty()).collect()
    }

    fn fis_sentence(self, rule: usize) -> Option<Sentence> {
        let parts = self.fis_parts(rule);
        let mut sentence = Sentence { is_or: parts.last() == Some(&"2"), ..Sentence::default() };
        for (index, (variable, part)) in self.base.variables.iter().zip(parts).enumerate() {
            let set: f64 = part.parse().ok()?;
            if set != 0.0 {
                let term = variable.terms.start + set.abs() as usize - 1;
                let is_premise = index < self.base.input_count;
                let side = if is_premise { &mut sentence.premises } else { &mut sentence.conclusions };
                side.push(Clause { variable: index, term, is_negated: set < 0.0 });
            }
        }
        Some(sentence)
    }

    fn fcl_text(self, sentence: &Sentence) -> String {
        let phrases = |clauses: &[Clause], joint: &str| {
            let phrase = |clause: &Clause| {
                let not = if clause.is_negated { "NOT " } else { "" };
                let variable = &self.base.variables[clause.variable].name;
                format!("{variable} IS {not}{}", self.base.terms[clause.term].name)
            };
            clauses.iter().map(phrase).collect::<Vec<_>>().join(joint)
        };
        let premises = phrases(&sentence.premises, if sentence.is_or { " OR " } else { " AND " });
        format!("IF {premises} THEN {}", phrases(&sentence.conclusions, ", "))
    }

    fn fis_text(self, sentence: &Sentence, weight: &str) -> String {
        let mut sets = vec!["0".to_owned(); self.base.variables.len()];
        for clause in sentence.premises.iter().chain(&sentence.conclusions) {
            let number = clause.term - self.base.variables[clause.variable].terms.start + 1;
            sets[clause.variable] = format!("{}{number}", if clause.is_negated { "-" } else { "" });
        }
        let (inputs, outputs) = sets.split_at(self.base.input_count);
        format!("{}, {} ({weight}) : {}", inputs.join(" "), outputs.join(" "), 1 + u8::from(sentence.is_or))
    }

    pub fn with_sentence(self, rule: usize, sentence: &Sentence) -> Option<String> {
        let splice = if self.is_fis() {
            let weight = *self.fis_parts(rule).get(self.base.variables.len())?;
            (self.base.rules[rule].span.clone(), self.fis_text(sentence, weight))
        } else {
            (self.fcl_sentence(rule)?.1, self.fcl_text(sentence))
        };
        Some(self.spliced(vec![splice]))
    }

    /// It comes after the last.
    pub fn with_new_rule(self, sentence: &Sentence) -> Option<String> {
        let rules = &self.base.rules;
        let last = rules.last()?.span.clone();
        if self.is_fis() {
            let mut splices = vec![self.after(last, &self.fis_text(sentence, "1"))];
            splices.extend(self.recount(0, "NumRules", rules.len() + 1));
            return Some(self.spliced(splices));
        }
        let numbers =
            rules.iter().filter_map(|rule| self.tokens(rule.span.clone()).get(1)?.text.parse().ok());
        let number = numbers.max().unwrap_or(0usize).max(rules.len()).saturating_add(1);
        Some(self.spliced(vec![self.after(last, &format!("RULE {number} : {};", self.fcl_text(sentence)))]))
    }

    pub fn without_rule(self, rule: usize) -> String {
        let mut splices = vec![self.removal(self.base.rules[rule].span.clone())];
        if self.is_fis() {
            splices.extend(self.recount(0, "NumRules", self.base.rules.len() - 1));
        }
        self.spliced(splices)
    }
}
