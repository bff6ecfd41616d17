//! What a column's heading says.

use crate::Error;
use crate::suggest::listed;
use crate::text::csv::trim_cell;

/// Letter case and the kind of space do not tell headings apart.
pub fn loosely(heading: &str) -> String {
    heading.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

/// A key that any of these headings is.
pub fn any_of(headings: &[String]) -> String {
    headings.iter().map(|heading| loosely(heading)).collect::<Vec<_>>().join("\n")
}

pub fn is_key(heading: &str, key: &str) -> bool {
    let heading = loosely(trim_cell(heading));
    key.lines().any(|key| key == heading)
}

/// What the column `key` may be called, the first choice first. Face trackers call their time `timestamp`.
pub fn names_of_key(key: &str) -> impl Iterator<Item = &str> {
    std::iter::once(key).chain((key == "time").then_some("timestamp"))
}

/// The column that is the key.
pub fn find_key(headings: &[String], key: &str) -> Option<usize> {
    names_of_key(key).find_map(|key| headings.iter().position(|heading| is_key(heading, key)))
}

/// Whether it marks a column of the user's own notes.
pub fn marks_notes(heading: &str) -> bool {
    trim_cell(heading).starts_with('#')
}

/// Whether there is none, or only the one that pandas makes up for its row numbers.
pub fn is_missing(column: usize, heading: &str) -> bool {
    let heading = trim_cell(heading);
    heading.is_empty() || (column == 0 && heading == "Unnamed: 0")
}

/// Whether a cell may stand under no heading: it is empty, or the row's number that data frames write first.
pub fn is_needless(column: usize, cell: &str) -> bool {
    cell.is_empty() || (column == 0 && cell.parse::<u64>().is_ok())
}

/// The valid name that a heading stands for: the same one, or else the only one that is loosely so.
pub fn match_name<'a>(heading: &str, valid: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    if let Some(same) = valid.clone().find(|name| *name == heading) {
        return Some(same);
    }
    let heading = loosely(heading);
    let mut similar = valid.filter(|name| loosely(name) == heading);
    let first = similar.next()?;
    similar.all(|other| other == first).then_some(first)
}

/// The error for a table that lacks the column `key`. The `advice` is given if no heading is like it.
pub fn no_such_column<'a>(key: &str, headings: impl Iterator<Item = &'a str>, advice: &str) -> Error {
    if key.contains('\n') {
        let error = Error::new("the table has none of the columns that it needs");
        return error.with_help(format!("its headings should be among {}", listed(key.lines())));
    }
    let is_near = |heading: &&str| {
        heading.len() < 40 && (loosely(heading).contains(key) || strsim::osa_distance(heading, key) <= 2)
    };
    let help = match headings.map(trim_cell).find(is_near) {
        Some(near) => format!("if `{near}` is that column, call it `{key}`"),
        None => advice.to_owned(),
    };
    Error::new(format!("the table has no column `{key}`")).with_help(help)
}
