//! A cast from a spreadsheet: a row for each member.

use std::ops::Range;
use std::sync::Arc;

use super::assignment::{self, Assignment};
use super::roster::{Roles, Roster};
use super::sets::Sets;
use super::tuning::Tuning;
use crate::Error;
use crate::compile::params::Params;
use reflexa_source::problem::{Location, Problems};
use reflexa_source::table::{Row, Table};
use reflexa_source::text::tree;

pub fn read(
    table: &Table,
    sets: &Sets,
    params: &Params,
    roles: &mut Roles,
    problems: &mut Problems,
) -> Roster {
    // The elements that a column means in each role.
    let find = |name: &str| {
        params.find_all(&params.roles, name)?;
        Ok(Vec::from_iter(params.roles.iter().map(|role| params.find(role, name).ok())))
    };
    let ([name, set, diagram], mut columns) =
        table.columns(["name", "set", "diagram"], params.names(), find, problems);
    // An element wins over its whole vector.
    columns.sort_by_key(|(_, elements)| std::cmp::Reverse(elements.iter().flatten().map(Range::len).max()));
    let (mut roster, errors) = (Roster::default(), problems.errors());
    table.for_each_row(problems, |row, problems| {
        let Some(role) = diagram.map_or(Some(0), |column| roles.find(row.text(column))) else { return };
        let mut tuning = Tuning { role, ..Tuning::default() };
        if let Some(set) = set {
            tuning.sets = row.check(set, find_sets(row.text(set), sets), problems).unwrap_or_default();
        }
        for (column, elements) in columns.iter().filter(|(column, _)| !row.text(*column).is_empty()) {
            let lacking = || {
                Error::new("this member's diagram has no such parameter")
                    .with_help("leave the cell empty".to_owned())
            };
            let assignments = elements[role]
                .clone()
                .ok_or_else(lacking)
                .and_then(|elements| read_cell(row, *column, elements, params));
            tuning.own.extend(row.check(*column, assignments, problems).unwrap_or_default());
        }
        let name = name.unwrap_or(0);
        if looks_like_a_footer(row.text(name)) {
            problems
                .warning(&row.location(name), "this row becomes a member")
                .help("if it is a note or a total, remove it".to_owned());
        }
        row.check(name, roster.add(row.text(name), Arc::new(tuning)), problems);
    });
    if roster.len() == 0 && problems.errors() == errors && (errors == 0 || diagram.is_none()) {
        problems
            .error(&table.header().location(0), "the cast has no members")
            .help("add a row for each".to_owned());
    }
    roster
}

fn looks_like_a_footer(name: &str) -> bool {
    name.starts_with(['#', '`'])
        || name.contains(": ")
        || ["total", "sum", "mean", "average"].contains(&name.to_lowercase().as_str())
}

/// One set's name, or several.
fn find_sets(cell: &str, sets: &Sets) -> Result<Vec<usize>, Error> {
    if let Some(only) = sets.0.contains_key(cell).then(|| sets.find(cell)) {
        return Ok(vec![only?]);
    }
    cell.split([' ', ',', ';', '+']).filter(|name| !name.is_empty()).map(|name| sets.find(name)).collect()
}

/// A number, or a vector or a draw as in TOML.
fn read_cell(
    row: &Row,
    column: usize,
    elements: Range<usize>,
    params: &Params,
) -> Result<Vec<Assignment>, Error> {
    let text = row.text(column);
    if !text.starts_with(['[', '{']) {
        if elements.len() > 1 && text.contains([',', ' ']) {
            let error = Error::new(format!(
                "`{text}` is ambiguous: it may be one number for every element, or several"
            ));
            return Err(error.with_help(
                "write a vector in brackets, as in [1, 2, 0], or one number with a decimal point".to_owned(),
            ));
        }
        return assignment::fixed(params, elements, &[row.number(column)?]);
    }
    let mut problems = Problems::default();
    let node = tree::parse_value(&Location::whole("", text), &mut problems);
    let assignments =
        node.map_or(Vec::new(), |node| assignment::read(params, elements, &node, &mut problems));
    problems.finish().map(|_| assignments).map_err(|error| {
        let first = &error.problems()[0];
        Error::new(first.message()).with_help(first.help().map(str::to_owned))
    })
}
