//! Users' text in CSV.

use crate::table::looks_like_formula;

/// A comma and a cell that holds the text, guarded so that a spreadsheet shows it and does not run it.
pub fn next_cell(text: &str) -> Box<[u8]> {
    let guard = if looks_like_formula(text) { "'" } else { "" };
    match text.contains([',', ';', '"', '\t', '\r', '\n']) {
        true => format!(",\"{guard}{}\"", text.replace('"', "\"\"")),
        false => format!(",{guard}{text}"),
    }
    .into_bytes()
    .into()
}
