//! What an import says at its end.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use reflexa_runtime::Problem;

use crate::model::one_line;

/// A time with its unit, and with an exponent where its zeros could not be counted.
pub(crate) fn seconds(time: f64) -> String {
    if time == 0.0 || (1e-9..1e15).contains(&time.abs()) {
        format!("{time} s")
    } else {
        format!("{time:e} s")
    }
}

/// Whether it is an error other than a gap or a variable without a value, which the account names anyway.
pub(crate) fn is_news(problem: &Problem) -> bool {
    let message = problem.message();
    problem.is_error() && !message.contains("field `cause`") && !message.ends_with("has no `value`")
}

/// Each cause once, with the blocks or the names that it concerns.
#[derive(Clone, Debug, Default)]
pub struct Notes(IndexMap<String, IndexSet<String>>);

impl Notes {
    fn add(&mut self, cause: &str, subject: Option<&str>) {
        const LONGEST: usize = 300;
        let cause = one_line(cause);
        let shown = cause.chars().take(LONGEST).chain(cause.chars().nth(LONGEST).map(|_| '…'));
        self.0.entry(shown.collect()).or_default().extend(subject.map(one_line));
    }

    /// A sentence for each cause.
    pub fn lines(&self) -> Vec<String> {
        let line = |(cause, subjects): (&String, &IndexSet<String>)| {
            let names: Vec<String> = subjects.iter().map(|subject| format!("`{subject}`")).collect();
            if names.is_empty() {
                let (first, rest) = cause.split_at(cause.ceil_char_boundary(1));
                let first = if cause.starts_with("the ") { first.to_uppercase() } else { first.to_owned() };
                format!("{first}{rest}.")
            } else {
                format!("{}: {cause}.", names.join(", "))
            }
        };
        self.0.iter().map(line).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Account {
    /// What was carried over, in a few sentences.
    pub carried_over: Vec<String>,
    pub approximations: Notes,
    pub tasks: Notes,
    pub(crate) commented_out: usize,
    /// The paths of the blocks that are gaps.
    pub(crate) gaps: IndexSet<String>,
    /// What halving the step has shown.
    pub(crate) step_test: String,
}

impl Account {
    pub(crate) fn approximate(&mut self, cause: &str, subject: Option<&str>) {
        self.approximations.add(cause, subject);
    }

    pub(crate) fn left_to_do(&mut self, cause: &str, subject: Option<&str>) {
        self.tasks.add(cause, subject);
    }

    pub(crate) fn gap(&mut self, cause: &str, path: &str) {
        self.gaps.insert(path.to_owned());
        self.left_to_do(&format!("a gap, since {cause}"), Some(path));
    }

    /// Each heading that has something under it.
    pub fn sections(&self) -> Vec<(&'static str, Vec<String>)> {
        let mut sections = vec![
            ("Carried over", self.carried_over.clone()),
            ("Approximate", self.approximations.lines()),
            ("Left to do", self.tasks.lines()),
        ];
        sections.retain(|(_, lines)| !lines.is_empty());
        sections
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (heading, lines) in self.sections() {
            writeln!(f, "{heading}:")?;
            for line in lines {
                writeln!(f, "- {line}")?;
            }
        }
        Ok(())
    }
}
