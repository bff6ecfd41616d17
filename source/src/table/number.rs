//! Numbers as spreadsheets write them in different countries.

use super::{Cell, Column, Table};
use crate::text::csv::trim_cell;

/// What a table's cells show about its decimal mark.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    point: bool,
    comma: bool,
    /// Spreadsheets separate with semicolons where the comma is the decimal mark.
    pub semicolons: bool,
    /// The table was printed from typed columns, whose numbers have points whatever the texts have.
    pub is_printed: bool,
}

/// Whether `mark` could be a thousands separator in `digits`, as in `12,345` but not `0,125`.
fn could_group(digits: &str, mark: char) -> bool {
    let mut parts = digits.trim_start_matches(['-', '+']).split(mark);
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let leads = parts
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0') && is_number(first));
    leads && digits.contains(mark) && parts.all(|part| part.len() == 3 && is_number(part))
}

impl Marks {
    pub fn of(table: &Table) -> Self {
        let mut marks = Self::default();
        // With no comma anywhere, no cell is in doubt.
        let has_commas = table.headings.iter().any(|heading| heading.contains(','))
            || table.columns.iter().any(|column| column.contains(b','));
        if !has_commas {
            return marks;
        }
        for heading in &table.headings {
            marks.learn(trim_cell(heading));
        }
        for cell in table.columns.iter().flat_map(Column::cells) {
            match cell {
                Cell::Text(text) => marks.learn(trim_cell(text)),
                // As it would in CSV, which is what a recording holds.
                Cell::Number(number) if !marks.point && number.fract() != 0.0 => marks.learn(&cell.to_text()),
                _ => {}
            }
        }
        marks
    }

    fn learn(&mut self, cell: &str) {
        let Some(at) = cell.rfind(['.', ',']) else { return };
        let mark = char::from(cell.as_bytes()[at]);
        let is_known = if mark == '.' { &mut self.point } else { &mut self.comma };
        if !*is_known && !could_group(cell, mark) && with_decimal_mark(cell, mark).is_some() {
            *is_known = true;
        }
    }

    /// The number in a cell, or why it is none.
    pub fn read(self, cell: &str) -> Result<f64, String> {
        let only_commas = self.comma && !self.point;
        if (!only_commas || self.is_printed)
            && let Ok(number) = cell.parse::<f64>()
            && !number.is_nan()
        {
            return Ok(number);
        }
        for (word, number) in [("true", 1.0), ("false", 0.0)] {
            if cell.eq_ignore_ascii_case(word) {
                return Ok(number);
            }
        }
        let plain = cell.replace('\u{2212}', "-");
        let ambiguous = |mark| {
            format!("`{cell}` is ambiguous: the {mark} may be a decimal mark or a thousands separator")
        };
        let mark = if could_group(&plain, ',') {
            match (self.comma, self.point) {
                (true, false) => ',',
                (false, true) => '.',
                (false, false) if self.semicolons => ',',
                _ => return Err(ambiguous("comma")),
            }
        } else if only_commas && could_group(&plain, '.') {
            return Err(ambiguous("point") + ", since other cells have decimal commas");
        } else {
            plain.chars().rfind(|c| matches!(c, '.' | ',')).unwrap_or('.')
        };
        with_decimal_mark(&plain, mark).ok_or_else(|| format!("`{cell}` is not a number"))
    }
}

fn with_decimal_mark(text: &str, mark: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let separator = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\'']
        .into_iter()
        .find(|&separator| could_group(whole, separator));
    let whole = separator.map_or(whole.to_owned(), |separator| whole.replace(separator, ""));
    let plain = if fraction.is_empty() { whole } else { format!("{whole}.{fraction}") };
    plain.parse().ok().filter(|number: &f64| !number.is_nan())
}

#[cfg(test)]
mod tests {
    use super::Marks;

    fn read(cell: &str, beside: &str) -> Result<f64, String> {
        let mut marks = Marks::default();
        marks.learn(beside);
        marks.read(cell)
    }

    #[test]
    fn plain_forms_need_no_context() {
        let cells = ["1.5", "1,5", "0,125", "−2", "1,234.5", "1.234,5", "1 234,5", "1,5E-3", "TRUE"];
        let expected = [1.5, 1.5, 0.125, -2.0, 1234.5, 1234.5, 1234.5, 0.0015, 1.0];
        assert_eq!(cells.map(|cell| read(cell, "").unwrap()), expected);
    }

    #[test]
    fn three_digits_after_a_mark_follow_the_other_cells() {
        assert_eq!(read("1,250", "0,5"), Ok(1.25));
        assert_eq!(read("1,250", "0.5"), Ok(1250.0));
        assert_eq!(read("1.250", "7"), Ok(1.25));
        assert!(read("1,250", "7").unwrap_err().contains("ambiguous"));
        assert!(read("1.250", "0,5").unwrap_err().contains("ambiguous"));
    }

    #[test]
    fn words_are_not_numbers() {
        for cell in ["NaN", "N/A", "1,2,3", "5%", "-", ","] {
            assert!(read(cell, "").is_err(), "{cell}");
        }
    }
}
