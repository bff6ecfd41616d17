//! What may be called what.

use crate::formula::{continues_name, starts_name};
use crate::problem::Problems;
use crate::text::tree::Entry;

const IN_FORMULAS: [&str; 6] = ["pi", "dt", "and", "or", "not", "if"];
pub const TABLE_COLUMNS: [&str; 4] = ["time", "member", "name", "set"];
pub const SUBSYSTEM_KEYS: [&str; 5] = ["type", "use", "enable", "every", "doc"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Param,
    Input,
    Block,
    Output,
}

impl NameKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Param => "parameter",
            Self::Input => "input",
            Self::Block => "block",
            Self::Output => "output",
        }
    }

    /// Why something of this kind cannot have the name.
    pub fn objection(self, name: &str) -> Option<&'static str> {
        if !name.starts_with(starts_name) || !name.chars().all(continues_name) {
            Some("a name has only letters, digits and `_`, and does not start with a digit")
        } else if IN_FORMULAS.contains(&name) {
            Some("formulas reserve that word")
        } else if self != Self::Block && TABLE_COLUMNS.contains(&name) {
            Some("traces and casts reserve that word for a column")
        } else if matches!(self, Self::Param | Self::Input) && SUBSYSTEM_KEYS.contains(&name) {
            Some("subsystems reserve that word")
        } else {
            None
        }
    }

    pub fn check(self, entry: &Entry, problems: &mut Problems) {
        let name = &entry.key;
        if let Some(objection) = self.objection(name) {
            let letters: String = name.chars().map(|c| if continues_name(c) { c } else { '_' }).collect();
            let other = if self.objection(&letters).is_none() { letters } else { format!("my_{letters}") };
            let message = format!("the {} cannot be called `{name}`: {objection}", self.noun());
            problems.error(&entry.location, message).help(format!("try `{other}`"));
        }
    }
}

/// The name without its indices: `seat` for `seat[0]`.
pub fn whole_name(name: &str) -> &str {
    name.split_once('[').map_or(name, |(whole, _)| whole)
}
