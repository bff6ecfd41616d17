//! CSV tables, however a spreadsheet saved them.

mod number;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;

use csv::StringRecord;

use self::number::Marks;
use crate::Error;
use crate::problem::{Location, Problems};

/// How many rows of titles and notes may stand above the header.
const MOST_ROWS_ABOVE: usize = 50;

#[derive(Clone)]
pub struct Table {
    /// From the header to the end.
    body: Location,
    delimiter: u8,
    marks: Marks,
    header: StringRecord,
    passed_over: Vec<usize>,
}

pub struct Row<'a> {
    table: &'a Table,
    cells: &'a StringRecord,
}

fn records(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn start_of(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.byte() as usize)
}

/// A cell without the spaces around it, nor the quotes that a space before them left in place.
fn clean(cell: &str) -> &str {
    let trimmed = cell.trim();
    let quoted = cell.starts_with(' ').then(|| trimmed.strip_prefix('"')?.strip_suffix('"')).flatten();
    quoted.unwrap_or(trimmed)
}

/// Letter case and the kind of space do not tell headings apart.
fn loosely(heading: &str) -> String {
    heading.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

/// The valid name that a heading stands for: the same one, or else the only one that is loosely so.
fn match_heading<'a>(heading: &str, valid: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    valid.clone().find(|name| *name == heading).or_else(|| {
        let heading = loosely(heading);
        let mut similar = valid.filter(|name| loosely(name) == heading);
        similar.next().filter(|first| similar.all(|other| other == *first))
    })
}

/// Whether a heading marks a column of the user's own notes.
pub fn heads_notes(heading: &str) -> bool {
    clean(heading).starts_with('#')
}

/// Whether a spreadsheet would run this text as a formula.
pub fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

impl Table {
    /// Reads a table whose header has the column `key`.
    pub fn parse(name: String, text: String, key: &str) -> Result<Self, Error> {
        let file = Location::whole(name, if text.contains('\n') { text } else { text.replace('\r', "\n") });
        let headers = b",;\t|".iter().filter_map(|&delimiter| {
            let rows = records(file.text(), delimiter).into_records().take(MOST_ROWS_ABOVE + 1);
            let header = rows.flatten().find(|row| row.iter().any(|cell| loosely(clean(cell)) == key))?;
            Some((delimiter, header))
        });
        let Some((delimiter, header)) = headers.rev().max_by_key(|(_, header)| header.len()) else {
            return Err(no_header(&file, key));
        };
        let body = file.at(start_of(&header)..file.span.end);
        let mut marks = Marks::default();
        marks.semicolons = delimiter == b';';
        if body.text().contains(if delimiter == b',' { '"' } else { ',' }) {
            for record in records(body.text(), delimiter).into_records().flatten() {
                record.iter().for_each(|cell| marks.learn(clean(cell)));
            }
        }
        let mut header = header;
        header.set_position(None);
        let notes = header.iter().enumerate().filter(|(_, heading)| heads_notes(heading));
        Ok(Self { passed_over: notes.map(|(column, _)| column).collect(), body, delimiter, marks, header })
    }

    pub fn header(&self) -> Row<'_> {
        Row { table: self, cells: &self.header }
    }

    /// The columns that have a heading, without the index that data frames write first.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        let all = self.header.iter().map(clean).enumerate();
        all.filter(|&(column, heading)| {
            !heading.is_empty()
                && (column, heading) != (0, "Unnamed: 0")
                && !self.passed_over.contains(&column)
        })
    }

    pub fn passing_over(&self, columns: Vec<usize>) -> Self {
        Self { passed_over: [columns, self.passed_over.clone()].concat(), ..self.clone() }
    }

    pub fn column(&self, key: &str) -> Option<usize> {
        self.headings().find(|(_, heading)| loosely(heading) == key).map(|(column, _)| column)
    }

    /// Sorts the columns: first those of the `fixed` headings, then the rest, each with the elements
    /// that `find` says its heading means. `names` are the names that `find` knows.
    pub fn columns<'a, const N: usize, T: PartialEq>(
        &self,
        fixed: [&'a str; N],
        names: impl Iterator<Item = &'a str> + Clone,
        find: impl Fn(&str) -> Result<T, Error>,
        problems: &mut Problems,
    ) -> ([Option<usize>; N], Vec<(usize, T)>) {
        let (mut of_fixed, mut others) = ([None; N], Vec::<(usize, T)>::new());
        for (column, heading) in self.headings() {
            let (base, indices) = heading.split_at(heading.find('[').unwrap_or(heading.len()));
            let name = match_heading(base.trim_end(), fixed.into_iter().chain(names.clone())).unwrap_or(base);
            let earlier = if let Some(rank) = fixed.iter().position(|fixed| *fixed == name) {
                of_fixed[rank].replace(column)
            } else {
                let found = find(&format!("{name}{indices}")).map_err(|error| {
                    match fixed.iter().find(|fixed| strsim::osa_distance(fixed, &loosely(name)) <= 1) {
                        Some(near) => error.with_help(format!("did you mean `{near}`?")),
                        None => error.with_last_resort(
                            "a heading that starts with # marks a column of your own notes",
                        ),
                    }
                });
                let Some(elements) = self.header().check(column, found, problems) else { continue };
                let earlier = others.iter().find(|(_, other)| *other == elements).map(|(column, _)| *column);
                others.push((column, elements));
                earlier
            };
            if let Some(earlier) = earlier {
                let message = format!("columns {} and {} are both `{heading}`", earlier + 1, column + 1);
                problems
                    .error(&self.header().location(column), message)
                    .help("remove one of them".to_owned());
            }
        }
        (of_fixed, others)
    }

    /// Visits each row below the header that has something in it.
    pub fn for_each_row(&self, problems: &mut Problems, mut visit: impl FnMut(&Row, &mut Problems)) {
        let mut reader = records(self.body.text(), self.delimiter);
        let mut cells = StringRecord::new();
        let mut is_data = vec![false; self.header.len()];
        self.headings().for_each(|(column, _)| is_data[column] = true);
        let (mut is_header, mut strays) = (true, std::collections::HashSet::new());
        // Reading from a string with rows of any length cannot fail.
        while reader.read_record(&mut cells).unwrap_or(false) && !problems.is_full() {
            let row = Row { table: self, cells: &cells };
            let is_filled =
                |column: &usize| !row.text(*column).is_empty() && !self.passed_over.contains(column);
            let filled = || (0..cells.len()).filter(is_filled);
            let is_index = |column| column == 0 && row.text(0).parse::<u64>().is_ok();
            if std::mem::take(&mut is_header) {
                continue;
            } else if let Some(stray) = (0..cells.len())
                .find(|column| is_data.get(*column) != Some(&true) && is_filled(column) && !is_index(*column))
            {
                let help = "give its column a heading; a cell that holds the separator, as a decimal comma may, needs quotes";
                if strays.insert(stray) {
                    problems.error(&row.location(stray), "this cell is in no column").help(help.to_owned());
                }
            } else if cells.as_slice().contains('\n')
                && let Some(open) = filled().find(|&column| row.text(column).contains('\n'))
            {
                let help = "a cell holds one line; is a closing quote missing?";
                problems
                    .error(&row.location(open), "this cell runs on into the next line")
                    .help(help.to_owned());
            } else if filled().any(|column| is_data[column]) {
                visit(&row, problems);
            }
        }
    }
}

fn no_header(file: &Location, key: &str) -> Error {
    let first_line = file.text().lines().find(|line| !line.trim().is_empty()).unwrap_or("");
    let start = file.text().find(first_line).unwrap_or(0);
    let mut cells = first_line.split([',', ';', '\t']).map(clean);
    let help = match cells
        .find(|cell| cell.len() < 40 && (loosely(cell).contains(key) || strsim::osa_distance(cell, key) <= 2))
    {
        Some(near) => format!("if `{near}` is that column, call it `{key}`"),
        None => format!("the first row names the columns, and one of them must be `{key}`"),
    };
    let mut problems = Problems::default();
    problems
        .error(&file.at(start..start + first_line.len()), format!("the table has no column `{key}`"))
        .help(help);
    problems.into_error()
}

impl Row<'_> {
    pub fn text(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or("");
        if let [first, .., last] = cell.as_bytes()
            && first.is_ascii_alphanumeric()
            && last.is_ascii_alphanumeric()
        {
            return cell;
        }
        let cell = clean(cell);
        // An exported trace guards such names with an apostrophe.
        cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
    }

    pub fn number(&self, column: usize) -> Result<f64, Error> {
        self.table.marks.read(self.text(column)).map_err(|cause| {
            let help = "write a plain number such as 1250 or 1.25, or leave the cell empty";
            Error::new(format!("column `{}`: {cause}", self.table.header().text(column)))
                .with_help(help.to_owned())
        })
    }

    /// Where a cell is; for one that the row lacks, the row's end.
    pub fn location(&self, column: usize) -> Location {
        let body = &self.table.body;
        let rest = body.text()[start_of(self.cells)..].trim_start_matches(['\r', '\n']);
        let (mut start, mut end, mut passed, mut quoted) = (0, rest.len(), 0, false);
        for (at, byte) in rest.bytes().enumerate() {
            quoted ^= byte == b'"';
            let separates = byte == self.table.delimiter && !quoted;
            if byte == b'\n' || byte == b'\r' || separates && passed == column {
                end = at;
                break;
            } else if separates {
                (start, passed) = (at + 1, passed + 1);
            }
        }
        let offset = body.span.end - rest.len();
        body.at(offset + if passed == column { start } else { end }..offset + end)
    }

    /// The value, or `None` after noting the error at a cell.
    pub fn check<T>(&self, column: usize, result: Result<T, Error>, problems: &mut Problems) -> Option<T> {
        result.map_err(|error| problems.check::<T>(&self.location(column), Err(error))).ok()
    }
}
