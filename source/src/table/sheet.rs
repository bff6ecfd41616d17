//! A table as the readers of casts and inputs see it: columns by their meaning, and rows with their places.

use std::borrow::Cow;
use std::sync::Arc;

use super::number::Marks;
use super::{Cell, Contents, Place, Table, csv, heading};
use crate::Error;
use crate::problem::{Location, Problems};
use crate::text::csv::{read_cell, read_unguarded_cell, trim_cell};

enum Origin {
    Csv(csv::Layout),
    Typed { name: String },
}

/// A table, and where it came from.
pub struct Sheet {
    table: Arc<Table>,
    origin: Origin,
    marks: Marks,
    /// The key's column and its proper name, if it is called otherwise.
    renamed_key: Option<(usize, String)>,
    /// The columns that are read: those with a heading, other than notes.
    in_use: Vec<usize>,
}

/// What a sheet's columns mean.
pub struct Columns<const N: usize, T> {
    /// The column of each fixed heading, if the sheet has it.
    pub fixed: [Option<usize>; N],
    /// The other columns, each with what it stands for.
    pub others: Vec<(usize, T)>,
}

pub struct Row<'a> {
    sheet: &'a Sheet,
    index: usize,
    cells: &'a [Cell<'a>],
}

impl Sheet {
    /// The table must have the column `key`. Errors call it `name`.
    pub fn new(name: String, contents: Contents, key: &str) -> Result<Self, Error> {
        match contents {
            Contents::Csv(text) => {
                let (table, layout) = csv::read(name, text, key, csv::ANY_DELIMITER)?;
                let mut marks = Marks::of(&table);
                marks.semicolons = layout.delimiter == b';';
                Ok(Self::with(Arc::new(table), Origin::Csv(layout), marks, key))
            }
            Contents::Printed(text) => {
                let (table, layout) = csv::read(name, text, key, b",")?;
                let mut marks = Marks::of(&table);
                marks.is_printed = true;
                Ok(Self::with(Arc::new(table), Origin::Csv(layout), marks, key))
            }
            Contents::Typed(table) => {
                check_shape(&table, key).map_err(|error| Place::Described(name.clone()).locate(&error))?;
                let marks = Marks::of(&table);
                Ok(Self::with(table, Origin::Typed { name }, marks, key))
            }
        }
    }

    /// The table must have at least one of some columns.
    pub fn with_any(name: String, contents: Contents, headings: &[String]) -> Result<Self, Error> {
        Self::new(name, contents, &heading::any_of(headings))
    }

    fn with(table: Arc<Table>, origin: Origin, marks: Marks, key: &str) -> Self {
        let is_in_use = |&column: &usize| {
            let heading = &table.headings[column];
            !heading::is_missing(column, heading) && !heading::marks_notes(heading)
        };
        let in_use = (0..table.columns.len()).filter(is_in_use).collect();
        let is_renamed = |&column: &usize| !heading::is_key(&table.headings[column], key);
        let renamed_key =
            heading::find_key(&table.headings, key).filter(is_renamed).map(|column| (column, key.to_owned()));
        Self { table, origin, marks, renamed_key, in_use }
    }

    fn heading(&self, column: usize) -> &str {
        match &self.renamed_key {
            Some((renamed, key)) if *renamed == column => key,
            _ => trim_cell(&self.table.headings[column]),
        }
    }

    /// The columns that are read.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.in_use.iter().map(|&column| (column, self.heading(column)))
    }

    pub fn heading_place(&self, column: usize) -> Place {
        match &self.origin {
            Origin::Csv(layout) => Place::InText(layout.heading(column)),
            Origin::Typed { name } => Place::Described(format!("{name}, column `{}`", self.heading(column))),
        }
    }

    fn cell_place(&self, row: usize, column: usize) -> Place {
        match &self.origin {
            Origin::Csv(layout) => Place::InText(layout.cell(row, column)),
            Origin::Typed { name } => {
                let number = self.table.rows_above + row + 1;
                let heading = trim_cell(&self.table.headings[column]);
                Place::Described(format!("{name}, row {number}, column `{heading}`"))
            }
        }
    }

    /// For a problem of the table as a whole.
    pub fn place(&self) -> Place {
        match &self.origin {
            Origin::Csv(layout) => Place::InText(layout.heading(0)),
            Origin::Typed { name } => Place::Described(name.clone()),
        }
    }

    pub fn pass_over(&mut self, columns: &[usize]) {
        self.in_use.retain(|column| !columns.contains(column));
    }

    pub fn column(&self, key: &str) -> Option<usize> {
        self.headings().find(|(_, heading)| heading::loosely(heading) == key).map(|(column, _)| column)
    }

    /// Sorts the columns into those of the `fixed` headings and the others, for each of which `find` says
    /// what it stands for. `names` are the names that `find` knows.
    pub fn columns<'a, const N: usize, T: PartialEq>(
        &self,
        fixed: [&'a str; N],
        names: impl Iterator<Item = &'a str> + Clone,
        find: impl Fn(&str) -> Result<T, Error>,
        problems: &mut Problems,
    ) -> Columns<N, T> {
        let mut columns = Columns { fixed: [None; N], others: Vec::new() };
        for (column, heading) in self.headings() {
            let (base, indices) = heading.split_at(heading.find('[').unwrap_or(heading.len()));
            let valid = fixed.into_iter().chain(names.clone());
            let name = heading::match_name(base.trim_end(), valid).unwrap_or(base);
            let earlier = if let Some(index) = fixed.iter().position(|fixed| *fixed == name) {
                columns.fixed[index].replace(column)
            } else {
                match find(&format!("{name}{indices}")) {
                    Ok(meaning) => columns.add_other(column, meaning),
                    Err(error) => {
                        self.heading_place(column).note(&with_advice(error, name, &fixed), problems);
                        continue;
                    }
                }
            };
            if let Some(earlier) = earlier {
                let message = format!("columns {} and {} are both `{heading}`", earlier + 1, column + 1);
                self.heading_place(column).error(&message, problems).help("remove one of them".to_owned());
            }
        }
        columns
    }

    /// Visits each row that has something in it.
    pub fn for_each_row(&self, problems: &mut Problems, mut visit: impl FnMut(&Row, &mut Problems)) {
        self.report_strays(problems);
        if self.report_unreadable_cells(problems) {
            return;
        }
        let columns = &self.table.columns;
        let with_line_breaks: Vec<usize> =
            self.in_use.iter().copied().filter(|&column| columns[column].contains(b'\n')).collect();
        let mut readers: Vec<_> = self.in_use.iter().map(|&column| columns[column].cells()).collect();
        let mut cells = vec![Cell::Empty; columns.len()];
        for index in 0..self.table.rows() {
            if problems.is_full() {
                break;
            }
            for (&column, reader) in self.in_use.iter().zip(&mut readers) {
                cells[column] = self.tidy(reader.next().unwrap_or(Cell::Empty));
            }
            let row = Row { sheet: self, index, cells: &cells };
            if let Some(&column) = with_line_breaks.iter().find(|&&column| row.text(column).contains('\n')) {
                self.report_line_break(&row.place(column), problems);
            } else if self.in_use.iter().any(|&column| !row.is_empty(column)) {
                visit(&row, problems);
            }
        }
    }

    fn tidy<'a>(&self, cell: Cell<'a>) -> Cell<'a> {
        let Cell::Text(text) = cell else { return cell };
        let text = match self.origin {
            Origin::Csv(_) => read_cell(text),
            Origin::Typed { .. } => read_unguarded_cell(text),
        };
        if text.is_empty() { Cell::Empty } else { Cell::Text(text) }
    }

    fn report_strays(&self, problems: &mut Problems) {
        let Origin::Csv(layout) = &self.origin else { return };
        let help = "give its column a heading; \
                    a cell that holds the separator, as a decimal comma may, needs quotes";
        for location in layout.strays.values() {
            problems.error(location, "this cell is in no column").help(help.to_owned());
        }
    }

    /// Whether a column that is read has any.
    fn report_unreadable_cells(&self, problems: &mut Problems) -> bool {
        let mut has_any = false;
        for (column, &(row, held)) in &self.table.unreadable {
            if self.in_use.contains(column) {
                let help = "a heading that starts with # marks a column that is passed over";
                let place = self.cell_place(row, *column);
                place.error(&format!("this cell holds {held}"), problems).help(help.to_owned());
                has_any = true;
            }
        }
        has_any
    }

    fn report_line_break(&self, place: &Place, problems: &mut Problems) {
        let help = match self.origin {
            Origin::Csv(_) => "a cell holds one line; is a closing quote missing?",
            Origin::Typed { .. } => "a cell holds one line",
        };
        place.error("this cell runs on into the next line", problems).help(help.to_owned());
    }
}

/// What the reader of CSV sees to as it goes.
fn check_shape(table: &Table, key: &str) -> Result<(), Error> {
    let headings = || table.headings.iter().map(String::as_str);
    if heading::find_key(&table.headings, key).is_none() {
        return Err(heading::no_such_column(key, headings(), &format!("add a column `{key}`")));
    }
    let first_rows = table.columns[0].len();
    for (index, (heading, column)) in headings().zip(&table.columns).enumerate() {
        if column.len() != first_rows {
            let message = format!(
                "column `{heading}` has length {}, but column `{}` has length {first_rows}",
                column.len(),
                table.headings[0]
            );
            let help = "give each column a cell for every row; a NaN or an empty text leaves a gap";
            return Err(Error::new(message).with_help(help.to_owned()));
        }
        let is_needless = |cell: Cell| heading::is_needless(index, read_unguarded_cell(&cell.to_text()));
        if heading::is_missing(index, heading) && !column.cells().all(is_needless) {
            let error = Error::new(format!("column {} has no heading", index + 1));
            return Err(error.with_help("give it one, or remove it".to_owned()));
        }
    }
    Ok(())
}

/// Adds to the error for a heading that names nothing.
fn with_advice(error: Error, name: &str, fixed: &[&str]) -> Error {
    let name = heading::loosely(name);
    match fixed.iter().find(|fixed| strsim::osa_distance(fixed, &name) <= 1) {
        Some(near) => error.with_help(format!("did you mean `{near}`?")),
        None => error.with_last_resort("a heading that starts with # marks a column of your own notes"),
    }
}

impl<const N: usize, T: PartialEq> Columns<N, T> {
    /// Gives an earlier column that means the same, if there is one.
    fn add_other(&mut self, column: usize, meaning: T) -> Option<usize> {
        let earlier = self.others.iter().find(|(_, other)| *other == meaning).map(|&(column, _)| column);
        self.others.push((column, meaning));
        earlier
    }
}

impl<'a> Row<'a> {
    #[inline]
    pub fn cell(&self, column: usize) -> Cell<'a> {
        self.cells[column]
    }

    #[inline]
    pub fn is_empty(&self, column: usize) -> bool {
        matches!(self.cells[column], Cell::Empty)
    }

    pub fn text(&self, column: usize) -> Cow<'a, str> {
        self.cells[column].to_text()
    }

    pub fn number(&self, column: usize) -> Result<f64, Error> {
        let read = match self.cells[column] {
            Cell::Number(number) if !number.is_nan() => Ok(number),
            Cell::Whole(number) => Ok(number as f64),
            other => self.sheet.marks.read(&other.to_text()),
        };
        read.map_err(|cause| {
            let message = match self.sheet.origin {
                Origin::Csv(_) => format!("column `{}`: {cause}", self.sheet.heading(column)),
                // Its place names the column.
                Origin::Typed { .. } => cause,
            };
            let help = "write a plain number such as 1250 or 1.25, or leave the cell empty";
            Error::new(message).with_help(help.to_owned())
        })
    }

    pub fn place(&self, column: usize) -> Place {
        self.sheet.cell_place(self.index, column)
    }

    /// For what can only point into a text. A cell of a typed table is then a text of its own.
    pub fn location(&self, column: usize) -> Location {
        match self.place(column) {
            Place::InText(location) => location,
            Place::Described(place) => Location::whole(place, self.text(column)),
        }
    }

    /// The value, or `None` after noting the error at a cell.
    pub fn check<T>(&self, column: usize, result: Result<T, Error>, problems: &mut Problems) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.place(column).note(&error, problems);
                None
            }
        }
    }
}
