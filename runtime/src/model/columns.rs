//! The columns of a trace: which numbers a pattern means, and what they are called.

use indexmap::IndexMap;
use reflexa_blocks::Value;
use reflexa_source::problem::Problems;
use reflexa_source::suggest::suggestion;
use wildmatch::WildMatch;

use crate::Error;
use crate::compile::params::split_indices;
use crate::compile::program::Program;

/// By name, each with whether it is a pulse.
pub type Columns = IndexMap<String, (Value, bool)>;

/// One element of one of a program's signals.
pub struct Column {
    pub name: String,
    pub signal: usize,
    pub element: usize,
}

/// `matrix_columns` is the length of a row, for a matrix.
pub fn column_name(
    signal: &str,
    labels: &[String],
    matrix_columns: Option<usize>,
    width: usize,
    element: usize,
) -> String {
    match (labels.get(element), matrix_columns) {
        (Some(label), _) => format!("{signal}[{label}]"),
        (None, Some(columns)) => format!("{signal}[{}][{}]", element / columns, element % columns),
        (None, None) if width == 1 => signal.to_owned(),
        (None, None) => format!("{signal}[{element}]"),
    }
}

fn of_signal(program: &Program, signal: usize) -> impl Iterator<Item = Column> {
    let (name, named) = program.signals.get_index(signal).expect("the index is one of the program's");
    let labels = named.labels.as_deref().unwrap_or_default();
    let width = named.signal.width();
    (0..width).map(move |element| Column {
        name: column_name(name, labels, named.signal.columns, width, element),
        signal,
        element,
    })
}

fn by_name(program: &Program, columns: impl IntoIterator<Item = Column>) -> Columns {
    let entry = |column: Column| {
        let named = &program.signals[column.signal];
        (column.name, (named.signal.elements[column.element], named.is_pulse))
    };
    columns.into_iter().map(entry).collect()
}

pub fn outputs(program: &Program) -> Columns {
    by_name(program, (0..program.output_count).flat_map(|signal| of_signal(program, signal)))
}

/// The columns of all the patterns, or an error for each that matches nothing.
pub fn select(program: &Program, patterns: &[String]) -> Result<Columns, Error> {
    let mut problems = Problems::default();
    let found = patterns.iter().filter_map(|pattern| problems.check(None, find(program, pattern)));
    let columns = by_name(program, found.flatten());
    problems.finish()?;
    Ok(columns)
}

/// The columns of one pattern. There is at least one.
pub fn find(program: &Program, pattern: &str) -> Result<Vec<Column>, Error> {
    let (base, indices) = pattern.split_at(pattern.find('[').unwrap_or(pattern.len()));
    let mut found = matching(program, pattern, base);
    // A subsystem's param can go by its bare name.
    if found.is_empty()
        && let Ok(elements) = program.params.find("", pattern)
    {
        let (path, _) = program.params.owner(elements.start);
        found = matching(program, &format!("{path}{indices}"), path);
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let help = match program.signals.get_index_of(base) {
        Some(signal) => suggestion(pattern, of_signal(program, signal).map(|column| column.name)),
        None => {
            let signals = program.signals.iter().filter(|(_, named)| !named.is_alias);
            suggestion(pattern, signals.map(|(name, _)| name))
        }
    };
    Err(Error::new(format!("no signal matches `{pattern}`")).with_help(help))
}

/// `base` is the pattern without its indices.
fn matching(program: &Program, pattern: &str, base: &str) -> Vec<Column> {
    let whole_pattern = WildMatch::new(pattern);
    if let Some((signal, _, named)) = program.signals.get_full(base) {
        let (name, indices) = split_indices(pattern);
        let indexed = if name == base { named.signal.locate(name, &indices).unwrap_or(0..0) } else { 0..0 };
        let is_meant =
            |column: &Column| indexed.contains(&column.element) || whole_pattern.matches(&column.name);
        return of_signal(program, signal).filter(is_meant).collect();
    }
    let base_pattern = WildMatch::new(base);
    let mut found = Vec::new();
    for (signal, (name, named)) in program.signals.iter().enumerate() {
        if !named.is_alias && base_pattern.matches(name) {
            let is_meant = |column: &Column| base == pattern || whole_pattern.matches(&column.name);
            found.extend(of_signal(program, signal).filter(is_meant));
        }
    }
    found
}
