//! Paths in a mixed cast. All in a member's own diagram starts with a prefix such as `(cleaner)/`.

use super::Address;

/// Before a signal's name, it means that of the top diagram alone.
pub const TOP_ALIAS: &str = "()/";

/// A path as the role's own diagram knows it.
pub fn within_role(path: &str) -> &str {
    path.strip_prefix('(').and_then(|rest| rest.split_once(")/")).map_or(path, |(_, within)| within)
}

/// What starts every path in the same diagram as this one. It is empty for the top diagram.
pub fn role_prefix(path: &str) -> &str {
    &path[..path.len() - within_role(path).len()]
}

/// From the file's name, with a number if that is taken.
pub fn prefix_for(address: &Address, is_taken: impl Fn(&str) -> bool) -> String {
    let path = address.to_path();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|c: char| !c.is_alphanumeric(), "_");
    let mut prefix = format!("({stem})/");
    let mut number = 2;
    while is_taken(&prefix) {
        prefix = format!("({stem}{number})/");
        number += 1;
    }
    prefix
}
