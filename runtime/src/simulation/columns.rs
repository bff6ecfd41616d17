//! Which signals are watched, and what their elements are called.

use indexmap::IndexMap;
use reflexa_blocks::Value;
use wildmatch::WildMatch;

use crate::Error;
use crate::compile::params::split_indices;
use crate::compile::program::{NamedSignal, Program};
use reflexa_source::problem::Problems;
use reflexa_source::suggest::suggestion;

/// By name, each with whether it is a pulse.
pub type Columns = IndexMap<String, (Value, bool)>;

pub fn columns_of<'a>(
    name: &'a str,
    named: &'a NamedSignal,
) -> impl Iterator<Item = (String, (Value, bool))> {
    named.signal.elements.iter().enumerate().map(move |(index, &value)| {
        let column = match (&named.labels, named.signal.columns) {
            (Some(labels), _) => format!("{name}[{}]", labels[index]),
            (None, Some(columns)) => format!("{name}[{}][{}]", index / columns, index % columns),
            (None, None) if named.signal.width() == 1 => name.to_owned(),
            (None, None) => format!("{name}[{index}]"),
        };
        (column, (value, named.is_pulse))
    })
}

pub fn outputs(program: &Program) -> Columns {
    program
        .signals
        .iter()
        .take(program.output_count)
        .flat_map(|(name, named)| columns_of(name, named))
        .collect()
}

pub fn select(program: &Program, patterns: &[String]) -> Result<Columns, Error> {
    let (mut columns, mut problems) = (Columns::new(), Problems::default());
    for pattern in patterns {
        let mut found = matching(program, pattern);
        if found.is_empty()
            && let Ok(elements) = program.params.find("", pattern)
        {
            let indices = pattern.find('[').map_or("", |start| &pattern[start..]);
            found = matching(program, &format!("{}{indices}", program.params.owner(elements.start).0));
        }
        if found.is_empty() {
            let base = pattern.split('[').next().unwrap_or(pattern);
            let help = match program.signals.get(base) {
                Some(named) => suggestion(pattern, columns_of(base, named).map(|(column, _)| column)),
                None => suggestion(
                    pattern,
                    program.signals.iter().filter(|(_, named)| !named.is_alias).map(|(name, _)| name),
                ),
            };
            problems.error(None, format!("no signal matches `{pattern}`")).help(help);
        }
        columns.extend(found);
    }
    problems.finish().map(|_| columns)
}

fn matching(program: &Program, pattern: &str) -> Vec<(String, (Value, bool))> {
    let base = pattern.split('[').next().unwrap_or(pattern);
    if let Some(named) = program.signals.get(base) {
        let (name, indices) = split_indices(pattern);
        let range = named.signal.locate(name, &indices).ok().filter(|_| name == base).unwrap_or(0..0);
        let glob = WildMatch::new(pattern);
        let is_meant =
            |(index, (column, _)): &(usize, (String, _))| range.contains(index) || glob.matches(column);
        return columns_of(base, named).enumerate().filter(is_meant).map(|(_, column)| column).collect();
    }
    let (whole, part) = (WildMatch::new(pattern), WildMatch::new(base));
    let signals = program.signals.iter().filter(|(name, named)| !named.is_alias && part.matches(name));
    signals
        .flat_map(|(name, named)| columns_of(name, named))
        .filter(|(column, _)| base == pattern || whole.matches(column))
        .collect()
}
