//! CSV as a table, however a spreadsheet saved it, and a table as CSV.

use std::collections::BTreeMap;

use csv::StringRecord;

use super::{Cell, Column, ColumnType, Place, Table, heading};
use crate::Error;
use crate::problem::Location;
use crate::text::csv::{looks_like_formula, read_cell};

/// How many rows of titles and notes may stand above the header.
pub const MOST_ROWS_ABOVE: usize = 50;

/// Of two that fit a file equally well, the earlier wins.
pub const ANY_DELIMITER: &[u8] = b",;\t|";

/// Where a table's cells are in its text.
pub struct Layout {
    /// From the header to the end.
    body: Location,
    pub delimiter: u8,
    /// In the body.
    row_starts: Vec<usize>,
    /// For each column with no heading, the first cell that is filled. Such rows are left out of the table.
    pub strays: BTreeMap<usize, Location>,
}

impl Layout {
    pub fn heading(&self, column: usize) -> Location {
        self.locate(0, column)
    }

    pub fn cell(&self, row: usize, column: usize) -> Location {
        self.locate(self.row_starts[row], column)
    }

    /// For a cell that the row lacks, the row's end.
    fn locate(&self, row_start: usize, column: usize) -> Location {
        let rest = self.body.text()[row_start..].trim_start_matches(['\r', '\n']);
        let mut cell = 0..rest.len();
        let mut current_column = 0;
        let mut is_quoted = false;
        for (at, byte) in rest.bytes().enumerate() {
            is_quoted ^= byte == b'"';
            let separates = byte == self.delimiter && !is_quoted;
            if byte == b'\n' || byte == b'\r' || (separates && current_column == column) {
                cell.end = at;
                break;
            }
            if separates {
                cell.start = at + 1;
                current_column += 1;
            }
        }
        if current_column < column {
            cell.start = cell.end;
        }
        let offset = self.body.span.end - rest.len();
        self.body.at(offset + cell.start..offset + cell.end)
    }
}

/// Reading from a string, with rows of any length, cannot fail.
fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn start_of(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.byte() as usize)
}

/// The first row that has the heading `key`, with the delimiter that gives it the most columns.
fn find_header(text: &str, key: &str, delimiters: &[u8]) -> Option<(u8, StringRecord)> {
    let candidates = delimiters.iter().filter_map(|&delimiter| {
        let rows = reader(text, delimiter).into_records().take(MOST_ROWS_ABOVE + 1);
        let header = rows.flatten().find(|row| row.iter().any(|cell| heading::is_key(cell, key)))?;
        Some((delimiter, header))
    });
    candidates.rev().max_by_key(|(_, header)| header.len())
}

/// Where the table starts in a file, and its delimiter.
fn find_body(file: &Location, key: &str, delimiters: &[u8]) -> Result<(usize, u8), Error> {
    if let Some((delimiter, header)) = find_header(file.text(), key, delimiters) {
        return Ok((start_of(&header), delimiter));
    }
    if let Some(found) = find_header_in_comment(file, key)? {
        return Ok(found);
    }
    let mut other_names = heading::names_of_key(key).skip(1);
    let found = other_names.find_map(|key| find_header(file.text(), key, delimiters));
    found.map(|(delimiter, header)| (start_of(&header), delimiter)).ok_or_else(|| no_header(file, key))
}

/// NumPy's `savetxt` writes the header as the last line of a comment, and separates with spaces unless told
/// otherwise.
fn find_header_in_comment(file: &Location, key: &str) -> Result<Option<(usize, u8)>, Error> {
    let text = file.text();
    let comments = text.split_inclusive('\n').take_while(|line| line.starts_with('#'));
    let end: usize = comments.clone().map(str::len).sum();
    let Some(line) = comments.last().map(|line| line.trim_start_matches(['#', ' '])) else { return Ok(None) };
    let Some((delimiter, header)) =
        find_header(line, key, ANY_DELIMITER).or_else(|| find_header(line, key, b" "))
    else {
        return Ok(None);
    };
    let start = end - line.len();
    let first_row = reader(&text[end..], delimiter).into_records().flatten().next();
    if first_row.is_some_and(|row| row.len() == 1 && header.len() > 1) {
        let error = Error::new("the header and the rows have different separators");
        let error = error.with_help("separate both by commas".to_owned());
        return Err(Place::InText(file.at(start..start + line.trim_end().len())).locate(&error));
    }
    Ok(Some((start, delimiter)))
}

fn no_header(file: &Location, key: &str) -> Error {
    let first_line = file.text().lines().find(|line| !line.trim().is_empty()).unwrap_or("");
    let start = file.text().find(first_line).unwrap_or(0);
    let advice = format!("the first row names the columns, and one of them must be `{key}`");
    let error = heading::no_such_column(key, first_line.split([',', ';', '\t']), &advice);
    Place::InText(file.at(start..start + first_line.len())).locate(&error)
}

/// Reads a table whose header has the column `key`. All its columns are texts: `007` may be a name.
pub fn read(name: String, mut text: String, key: &str, delimiters: &[u8]) -> Result<(Table, Layout), Error> {
    if !text.contains('\n') {
        text = text.replace('\r', "\n");
    }
    let file = Location::whole(name, text);
    let (start, delimiter) = find_body(&file, key, delimiters)?;
    let body = file.at(start..file.span.end);
    let mut rows = reader(body.text(), delimiter);
    let mut record = StringRecord::new();
    _ = rows.read_record(&mut record);

    let mut layout =
        Layout { body: body.clone(), delimiter, row_starts: Vec::new(), strays: BTreeMap::new() };
    let mut table = Table::new();
    let mut has_heading = Vec::new();
    for (column, heading) in record.iter().enumerate() {
        table.add(heading.to_owned(), Column::new(ColumnType::Text));
        has_heading.push(!heading::is_missing(column, heading));
    }

    while rows.read_record(&mut record).unwrap_or(false) {
        if let Some(stray) = find_stray(&record, &has_heading) {
            let location = layout.locate(start_of(&record), stray);
            layout.strays.entry(stray).or_insert(location);
            continue;
        }
        layout.row_starts.push(start_of(&record));
        for (index, column) in table.columns.iter_mut().enumerate() {
            column.push(match record.get(index) {
                None | Some("") => Cell::Empty,
                Some(text) => Cell::Text(text),
            });
        }
    }
    Ok((table, layout))
}

/// The column of a cell that needs a heading and has none.
fn find_stray(record: &StringRecord, has_heading: &[bool]) -> Option<usize> {
    (0..record.len()).find(|&column| {
        has_heading.get(column) != Some(&true) && !heading::is_needless(column, read_cell(&record[column]))
    })
}

/// The CSV that has the same cells. Recordings hold this text, so it must stay as it is.
pub fn print(table: &Table) -> String {
    let bytes = write(table).expect("rows of one length can be written to memory");
    String::from_utf8(bytes).expect("the cells are texts")
}

fn write(table: &Table) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(&table.headings)?;
    let mut columns: Vec<_> = table.columns.iter().map(Column::cells).collect();
    for _ in 0..table.rows() {
        for cells in &mut columns {
            let mut text = cells.next().unwrap_or(Cell::Empty).to_text();
            // Reading takes one apostrophe off such a text.
            if text.starts_with('\'') && looks_like_formula(&text) {
                text.to_mut().insert(0, '\'');
            }
            writer.write_field(text.as_bytes())?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    Ok(writer.into_inner()?)
}
