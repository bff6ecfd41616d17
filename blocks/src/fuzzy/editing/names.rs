//! Adding and renaming terms and variables.

use std::ops::Range;

use super::{RuleFile, Splice};
use crate::fuzzy::term::Curve;

impl RuleFile<'_> {
    /// Those that the file has; a `.fis` file's complements are made up.
    pub fn terms_of(self, variable: usize) -> Range<usize> {
        let all = self.base.variables[variable].terms.clone();
        let is_written = |term: &usize| !matches!(self.base.terms[*term].curve, Curve::Complement(..));
        all.start..all.start + all.filter(is_written).count()
    }

    /// A triangle through three places, or else the middle one as a single value.
    pub fn with_new_term(self, variable: usize, name: &str, [left, peak, right]: [f64; 3]) -> Option<String> {
        let terms = self.terms_of(variable);
        let last = &self.base.terms[terms.clone().next_back()?];
        let number = terms.len() + 1;
        let statement = match (self.is_fis(), last.is_curve()) {
            (true, true) => format!("MF{number}='{name}':'trimf',[{left} {peak} {right}]"),
            (true, false) => format!("MF{number}='{name}':'constant',[{peak}]"),
            (false, true) => format!("TERM {name} := ({left}, 0) ({peak}, 1) ({right}, 0);"),
            (false, false) => format!("TERM {name} := {peak};"),
        };
        let mut splices = vec![self.after(last.span.start..last.written.end, &statement)];
        if self.is_fis() {
            splices.extend(self.recount(last.span.start, "NumMFs", number));
        }
        Some(self.spliced(splices))
    }

    /// For a term that no rule names. In a `.fis` file it must be the last, since rules go by number.
    pub fn without_term(self, variable: usize, term: usize) -> Option<String> {
        let own = &self.base.terms[term];
        let terms = self.terms_of(variable);
        let earlier = &self.text[..own.span.start];
        if terms.len() == 1 || (self.is_fis() && term + 1 != terms.end) {
            return None;
        }
        let start = earlier.to_ascii_uppercase().rfind(if self.is_fis() { "MF" } else { "TERM" })?;
        let mut splices = vec![self.removal(start..own.written.end)];
        if self.is_fis() {
            splices.extend(self.recount(start, "NumMFs", terms.len() - 1));
        }
        Some(self.spliced(splices))
    }

    pub fn with_term_named(self, variable: usize, term: usize, name: &str) -> String {
        let own = &self.base.terms[term];
        if self.is_fis() {
            return self.spliced(vec![(own.span.clone(), format!("'{name}'"))]);
        }
        let mut splices = vec![(own.span.clone(), name.to_owned())];
        for rule in &self.base.rules {
            let tokens = self.tokens(rule.span.clone());
            let mut subject = "";
            for (index, token) in tokens.iter().enumerate() {
                if tokens.get(index + 1).is_some_and(|next| next.is("IS")) {
                    subject = token.text;
                } else if subject == self.base.variables[variable].name && token.text == own.name {
                    splices.push((token.span(), name.to_owned()));
                }
            }
        }
        self.spliced(splices)
    }

    pub fn with_variable_named(self, variable: usize, name: &str) -> String {
        let own = &self.base.variables[variable];
        if self.is_fis() {
            return self.spliced(vec![(own.span.clone(), name.to_owned())]);
        }
        let tokens = self.tokens(self.function_block());
        let mut splices = Vec::new();
        for pair in tokens.windows(2).filter(|pair| pair[1].text == own.name) {
            let is_something_else =
                ["TERM", "IS", "FUNCTION_BLOCK", "RULEBLOCK"].iter().any(|word| pair[0].is(word));
            if !is_something_else {
                splices.push((pair[1].span(), name.to_owned()));
            }
        }
        self.spliced(splices)
    }

    /// The part of the file that was read.
    fn function_block(self) -> Range<usize> {
        let within = self.base.variables.first().map_or(0, |variable| variable.span.start);
        let tokens = self.tokens(0..self.text.len());
        let start = tokens.iter().rfind(|token| token.start < within && token.is("FUNCTION_BLOCK"));
        let end = tokens.iter().find(|token| token.start > within && token.is("END_FUNCTION_BLOCK"));
        start.map_or(0, |token| token.start)..end.map_or(self.text.len(), |token| token.start)
    }

    /// It is low at 0 and high at 1. `None` for a `.fis` file.
    pub fn with_new_variable(self, name: &str, is_input: bool) -> Option<String> {
        let tokens = self.tokens(self.function_block());
        let opener =
            tokens.iter().position(|token| token.is(if is_input { "VAR_INPUT" } else { "VAR_OUTPUT" }))?;
        let closer = tokens[opener..].iter().find(|token| token.is("END_VAR"))?;
        let rules = tokens.iter().find(|token| token.is("RULEBLOCK"))?;
        let section = if is_input {
            format!(
                "FUZZIFY {name}\n    TERM low := (0, 1) (1, 0);\n    TERM high := (0, 0) (1, 1);\nEND_FUZZIFY"
            )
        } else {
            let terms = "TERM low := (-0.5, 0) (0, 1) (0.5, 0);\n    TERM high := (0.5, 0) (1, 1) (1.5, 0);";
            format!("DEFUZZIFY {name}\n    {terms}\n    METHOD : COG;\n    DEFAULT := 0;\nEND_DEFUZZIFY")
        };
        let splices: Vec<Splice> = vec![
            (closer.start..closer.start, format!("    {name} : REAL;\n")),
            (rules.start..rules.start, format!("{section}\n\n")),
        ];
        Some(self.spliced(splices))
    }
}
