//! A design of the user's own: a table with a row for each setting.

use std::path::Path;

use reflexa_runtime::{Error, Model};
use reflexa_source::limits::{self, grouped};
use reflexa_source::problem::Problems;
use reflexa_source::table::{Contents, Row, Sheet};

const FIXED: [&str; 3] = ["name", "set", "seed"];

/// Each column's heading, with its cells as in TOML. An empty cell leaves the value as it is.
pub fn read(path: &Path, model: &Model) -> Result<Vec<(String, Vec<String>)>, Error> {
    let variables: Vec<_> = model.params().chain(model.inputs()).collect();
    let names = variables.iter().flat_map(|variable| [variable.name(), variable.short_name()]);
    let elements =
        variables.iter().flat_map(|variable| variable.elements()).map(|element| element.name().to_owned());
    let keys: Vec<String> = names.clone().chain(FIXED).map(str::to_owned).chain(elements).collect();

    let mut problems = Problems::default();
    let file = path.display().to_string();
    let sheet = Sheet::with_any(file.clone(), Contents::read_with_any(path, &keys, &mut problems)?, &keys)?;
    let find = |name: &str| {
        model.param(name).or_else(|error| model.input(name).map_err(|_| error)).map(|_| name.to_owned())
    };
    let found = sheet.columns(FIXED, names, find, &mut problems);
    let fixed =
        FIXED.into_iter().zip(found.fixed).filter_map(|(name, column)| Some((column?, name.to_owned())));
    let columns: Vec<(usize, String)> = fixed.chain(found.others).collect();

    let mut cells = vec![Vec::new(); columns.len()];
    sheet.for_each_row(&mut problems, |row, problems| {
        for ((column, name), cells) in columns.iter().zip(&mut cells) {
            cells.extend(row.check(*column, cell(row, *column, name, model), problems));
        }
    });
    problems.finish()?;
    match cells.first().map_or(0, Vec::len) as u64 {
        0 => Err(Error::new(format!("the design {file} has no rows"))),
        1..=limits::LEVELS => Ok(columns.into_iter().map(|(_, name)| name).zip(cells).collect()),
        _ => Err(Error::new(format!(
            "the design {file} is over the limit of {} rows",
            grouped(limits::LEVELS)
        ))),
    }
}

fn cell(row: &Row, column: usize, name: &str, model: &Model) -> Result<String, Error> {
    let text = row.text(column).into_owned();
    let variant = reflexa_runtime::Variant::new("");
    let level = match name {
        "seed" if text.is_empty() => return Ok(model.seed().to_string()),
        "seed" if text.parse::<u64>().is_err() => {
            return Err(Error::new(format!("`{text}` is no whole number from 0")));
        }
        _ if text.is_empty() || name == "name" || name == "seed" => return Ok(text),
        "set" => {
            return text
                .split_whitespace()
                .fold(variant, |variant, set| variant.set(set))
                .check(model)
                .map(|()| text);
        }
        _ if text.starts_with(['[', '{']) => text,
        _ => row.number(column)?.to_string(),
    };
    let variant =
        if model.param(name).is_ok() { variant.param(name, &level) } else { variant.input(name, &level) };
    // The place is to be the cell's, not that of a flag.
    variant.check(model).map_err(|error| Error::new(error.problems()[0].message()))?;
    Ok(level)
}
