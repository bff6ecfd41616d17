//! A sheet of an `.xlsx`, `.xls` or `.ods` workbook as a table.

use std::error::Error;
use std::io::Cursor;

use calamine::{Data, Range, Reader, SheetType, SheetVisible};

use super::csv::MOST_ROWS_ABOVE;
use super::{Cell, Column, ColumnType, Table, heading};
use crate::limits;
use crate::problem::Problems;
use crate::suggest::listed;

const SECONDS_IN_A_DAY: f64 = 86_400.0;

/// Reads the first visible sheet that has the column `key`. Messages call the file `name`.
pub fn read(name: &str, bytes: &[u8], key: &str, problems: &mut Problems) -> Result<Table, Box<dyn Error>> {
    if let Ok(archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        limits::check_unpacked(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| "it is damaged, locked by a password, or no .xlsx, .xls or .ods workbook")?;

    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let cells = workbook.worksheet_range(&sheet.name)?;
            if !cells.is_empty() {
                sheets.push((sheet.name, find_header(&cells, key), cells));
            }
        }
    }
    let mut with_key = sheets.iter().filter(|(_, header, _)| header.is_some());
    // With no such sheet, the first one shows which column is missing.
    let (sheet, header, cells) = with_key.next().or(sheets.first()).ok_or("all its sheets are empty")?;
    let others: Vec<&String> = with_key.map(|(other, ..)| other).collect();
    if !others.is_empty() {
        let message = format!("{name}: the sheet `{sheet}` is read, and not {}", listed(others));
        problems.warning(None, message).help("to read another sheet, move it to the front".to_owned());
    }
    // Formulas only tell why a cell is empty, so one that the library cannot spell out does no harm.
    let formulas = workbook.worksheet_formula(sheet).unwrap_or_default();
    Ok(to_table(cells, &formulas, header.unwrap_or(0)))
}

/// Its row, counted from the first that is in use.
fn find_header(cells: &Range<Data>, key: &str) -> Option<usize> {
    heading::names_of_key(key).find_map(|key| {
        let is_key = |cell: &Data| matches!(cell, Data::String(text) if heading::is_key(text, key));
        cells.rows().take(MOST_ROWS_ABOVE + 1).position(|row| row.iter().any(is_key))
    })
}

fn to_table(cells: &Range<Data>, formulas: &Range<String>, header: usize) -> Table {
    let (top, _) = cells.start().unwrap_or_default();
    let (bottom, right) = cells.end().unwrap_or_default();
    let header = top + header as u32;
    let mut table = Table { rows_above: header as usize + 1, ..Table::new() };
    for column in 0..=right {
        let at = |row| cells.get_value((row, column)).unwrap_or(&Data::Empty);
        let has_text = (header + 1..=bottom).any(|row| matches!(at(row), Data::String(_) | Data::Bool(_)));
        let kind = if has_text { ColumnType::Text } else { ColumnType::Number };
        table.add(at(header).to_string(), Column::new(kind));

        let index = column as usize;
        for row in header + 1..=bottom {
            let has_formula = formulas.get_value((row, column)).is_some_and(|formula| !formula.is_empty());
            match read_cell(at(row), has_formula) {
                Ok(Cell::Number(number)) if has_text => {
                    table.columns[index].push(Cell::Text(&number.to_string()))
                }
                Ok(cell) => table.columns[index].push(cell),
                Err(held) => table.push_unreadable(index, held),
            }
        }
    }
    table
}

/// The cell, or what it holds that cannot be read.
fn read_cell(data: &Data, has_formula: bool) -> Result<Cell<'_>, &'static str> {
    match data {
        Data::Empty if has_formula => {
            Err("a formula that was never worked out; open the workbook in a spreadsheet, and save it")
        }
        Data::Empty => Ok(Cell::Empty),
        Data::Int(number) => Ok(Cell::Number(*number as f64)),
        Data::Float(number) => Ok(Cell::Number(*number)),
        Data::String(text) => Ok(Cell::Text(text)),
        Data::Bool(truth) => Ok(Cell::Text(if *truth { "true" } else { "false" })),
        // It is kept in days, whose digits below a microsecond are noise.
        Data::DateTime(days) if days.is_duration() => {
            Ok(Cell::Number((days.as_f64() * SECONDS_IN_A_DAY * 1e6).round() / 1e6))
        }
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            Err("a date or a time of day; give times in seconds")
        }
        Data::Error(_) => Err("the error of a formula; mend that"),
    }
}
