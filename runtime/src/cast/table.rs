//! A cast from a table: a row for each member.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use reflexa_source::problem::{Location, Problems};
use reflexa_source::table::{Cell, Row, Sheet};
use reflexa_source::text::tree;

use super::assignment::{self, Assignment};
use super::roster::{Roles, Roster};
use super::sets::Sets;
use super::tuning::Tuning;
use crate::Error;
use crate::compile::params::Params;

/// The elements that a column means in each role, for those roles that have its param.
type ElementsByRole = Vec<Option<Range<usize>>>;

pub fn read(
    sheet: &Sheet,
    sets: &Sets,
    params: &Params,
    roles: &mut Roles,
    problems: &mut Problems,
) -> Roster {
    let find = |name: &str| find_elements(name, params);
    let columns = sheet.columns(["name", "set", "diagram"], params.names(), find, problems);
    let [name_column, set_column, diagram_column] = columns.fixed;
    let name_column = name_column.unwrap_or(0);
    // The widest come first, so that an element wins over its whole vector.
    let mut param_columns = columns.others;
    param_columns.sort_by_key(|(_, elements)| Reverse(elements.iter().flatten().map(Range::len).max()));

    let mut roster = Roster::default();
    let earlier_errors = problems.errors();
    sheet.for_each_row(problems, |row, problems| {
        let role = match diagram_column {
            Some(column) => roles.find(&row.text(column)),
            None => Some(0),
        };
        let Some(role) = role else { return };
        let mut tuning = Tuning { role, ..Tuning::default() };
        if let Some(column) = set_column {
            tuning.sets = row.check(column, find_sets(&row.text(column), sets), problems).unwrap_or_default();
        }
        for (column, elements) in &param_columns {
            if !row.is_empty(*column) {
                let assignments = read_cell(row, *column, elements[role].clone(), params);
                tuning.own.extend(row.check(*column, assignments, problems).unwrap_or_default());
            }
        }
        let name = row.text(name_column);
        if looks_like_a_footer(&name) {
            let warning = row.place(name_column).warning("this row becomes a member", problems);
            warning.help("if it is a note or a total, remove it".to_owned());
        }
        row.check(name_column, roster.add(&name, Arc::new(tuning)), problems);
    });

    // Rows are also skipped for a diagram that could not be read, which has been reported.
    let is_explained = problems.errors() > earlier_errors || (earlier_errors > 0 && diagram_column.is_some());
    if roster.len() == 0 && !is_explained {
        sheet.place().error("the cast has no members", problems).help("add a row for each".to_owned());
    }
    roster
}

fn find_elements(name: &str, params: &Params) -> Result<ElementsByRole, Error> {
    params.find_all(&params.roles, name)?;
    Ok(params.roles.iter().map(|role| params.find(role, name).ok()).collect())
}

fn looks_like_a_footer(name: &str) -> bool {
    name.starts_with(['#', '`'])
        || name.contains(": ")
        || ["total", "sum", "mean", "average"].contains(&name.to_lowercase().as_str())
}

/// One set's name, or several.
fn find_sets(cell: &str, sets: &Sets) -> Result<Vec<usize>, Error> {
    if sets.0.contains_key(cell) {
        return Ok(vec![sets.find(cell)?]);
    }
    cell.split([' ', ',', ';', '+']).filter(|name| !name.is_empty()).map(|name| sets.find(name)).collect()
}

/// A number, or a vector or a draw as in TOML.
fn read_cell(
    row: &Row,
    column: usize,
    elements: Option<Range<usize>>,
    params: &Params,
) -> Result<Vec<Assignment>, Error> {
    let Some(elements) = elements else {
        let error = Error::new("this member's diagram has no such parameter");
        return Err(error.with_help("leave the cell empty".to_owned()));
    };
    if let Cell::Text(text) = row.cell(column) {
        if text.starts_with(['[', '{']) {
            return read_toml(text, elements, params);
        }
        if elements.len() > 1 && text.contains([',', ' ']) {
            let message =
                format!("`{text}` is ambiguous: it may be one number for every element, or several");
            let help = "write a vector in brackets, as in [1, 2, 0], or one number with a decimal point";
            return Err(Error::new(message).with_help(help.to_owned()));
        }
    }
    assignment::fixed(params, elements, &[row.number(column)?])
}

/// An error has no place, since the caller gives it the cell's.
fn read_toml(text: &str, elements: Range<usize>, params: &Params) -> Result<Vec<Assignment>, Error> {
    let mut problems = Problems::default();
    let assignments = match tree::parse_value(&Location::whole("", text), &mut problems) {
        Some(node) => assignment::read(params, elements, &node, &mut problems),
        None => Vec::new(),
    };
    match problems.finish() {
        Ok(_) => Ok(assignments),
        Err(error) => {
            let first = &error.problems()[0];
            Err(Error::new(first.message()).with_help(first.help().map(str::to_owned)))
        }
    }
}
