//! Users' text in a cell of CSV.

/// Whether a spreadsheet would run this text as a formula.
pub fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// A comma and a cell that holds the text, guarded so that a spreadsheet shows it and does not run it.
pub fn next_cell(text: &str) -> Box<[u8]> {
    let guard = if looks_like_formula(text) { "'" } else { "" };
    let cell = if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!(",\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!(",{guard}{text}")
    };
    cell.into_bytes().into()
}

/// A cell without the spaces around it, nor the quotes that a space before them left in place.
pub(crate) fn trim_cell(cell: &str) -> &str {
    let trimmed = cell.trim();
    if cell.starts_with(' ')
        && let Some(opened) = trimmed.strip_prefix('"')
        && let Some(quoted) = opened.strip_suffix('"')
    {
        return quoted;
    }
    trimmed
}

/// A cell's text, trimmed, and without the guard that [`next_cell`] gives it.
pub(crate) fn read_cell(cell: &str) -> &str {
    // Most cells of a large table need nothing.
    if let [first, .., last] = cell.as_bytes()
        && first.is_ascii_alphanumeric()
        && last.is_ascii_alphanumeric()
    {
        return cell;
    }
    let cell = trim_cell(cell);
    match cell.strip_prefix('\'') {
        Some(guarded) if looks_like_formula(guarded) => guarded,
        _ => cell,
    }
}

/// As [`read_cell`], for a format that has no guards, so that a leading apostrophe is part of the text.
pub(crate) fn read_unguarded_cell(cell: &str) -> &str {
    if cell.starts_with('\'') { cell.trim_end() } else { read_cell(cell) }
}
