//! Changes to a file of rules that leave the rest of its text as it was. Each gives the new text.

mod handles;
mod names;
mod rules;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use rules::{Clause, Sentence};

use super::tokens::{self, Token};
use super::{RuleBase, fis};

/// A text, with what was read from it.
#[derive(Clone, Copy)]
pub struct RuleFile<'a> {
    pub text: &'a str,
    pub base: &'a RuleBase,
}

/// A part of the text, with what is to take its place.
type Splice = (Range<usize>, String);

impl<'a> RuleFile<'a> {
    pub fn is_fis(self) -> bool {
        fis::is_fis(self.text)
    }

    fn spliced(self, mut splices: Vec<Splice>) -> String {
        let mut text = self.text.to_owned();
        splices.sort_by_key(|(span, _)| span.start);
        for (span, new) in splices.into_iter().rev() {
            let new = if self.text.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
            text.replace_range(span, &new);
        }
        text
    }

    fn tokens(self, span: Range<usize>) -> Vec<Token<'a>> {
        let tokens = tokens::split(&self.text[span.clone()]).unwrap_or_default();
        tokens.into_iter().map(|token| Token { start: token.start + span.start, ..token }).collect()
    }

    fn line_around(self, at: usize) -> Range<usize> {
        let start = self.text[..at].rfind(['\n', '\r']).map_or(0, |before| before + 1);
        start..self.text[at..].find(['\n', '\r']).map_or(self.text.len(), |length| at + length)
    }

    fn past_semicolon(self, end: usize) -> usize {
        self.text[end..].trim_start().strip_prefix(';').map_or(end, |rest| self.text.len() - rest.len())
    }

    /// Puts a statement on a line of its own after another, and after that one's comment.
    fn after(self, other: Range<usize>, statement: &str) -> Splice {
        let end = self.past_semicolon(other.end);
        let rest = end..self.line_around(end).end;
        let is_last = tokens::split(&self.text[rest.clone()]).is_ok_and(|tokens| tokens.is_empty());
        let at = if is_last { rest.end } else { end };
        let line = &self.text[self.line_around(other.start)];
        (at..at, format!("\n{}{statement}", &line[..line.len() - line.trim_start().len()]))
    }

    /// Takes a statement out. Its line goes too, unless that has something else on it.
    fn removal(self, statement: Range<usize>) -> Splice {
        let own = statement.start..self.past_semicolon(statement.end);
        let lines = self.line_around(own.start).start..self.line_around(own.end).end;
        let is_alone = self.text[lines.clone()].trim() == &self.text[own.clone()];
        let before = &self.text[..lines.start];
        let start = before.strip_suffix("\r\n").or(before.strip_suffix('\n')).map_or(lines.start, str::len);
        (if is_alone { start..lines.end } else { own }, String::new())
    }

    /// In a `.fis` file, gives a new value to a key such as `NumRules`, in the section that has `within`.
    fn recount(self, within: usize, key: &str, count: usize) -> Option<Splice> {
        let section = self.text[..within].rfind("\n[").unwrap_or(0);
        let found = section + self.text[section..].to_ascii_lowercase().find(&key.to_ascii_lowercase())?;
        Some((found..self.line_around(found).end, format!("{key}={count}")))
    }
}
