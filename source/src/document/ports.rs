//! The params, inputs and outputs that a diagram declares.

use super::feature::Feature;
use super::names::NameKind;
use crate::formula::Expr;
use crate::formula::literal::{self, Limits, Literal};
use crate::problem::{Location, Problems};
use crate::text::tree::{Entry, Node};

/// What a recorded input does between its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Between {
    Hold,
    Linear,
    Pulse,
}

/// A param or an input.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub location: Location,
    /// `None` if it could not be read.
    pub default: Option<Literal>,
    pub limits: Limits,
    pub unit: String,
    pub doc: String,
    pub between: Between,
    pub hears: Option<Feature>,
    /// For the elements of a vector or the columns of a matrix, and for a matrix's rows.
    pub labels: Vec<String>,
    pub rows: Vec<String>,
    pub value_names: ValueNames,
}

/// What the values of a signal stand for, in rising order.
pub type ValueNames = Vec<(f64, String)>;

pub struct Output {
    pub name: String,
    pub location: Location,
    pub from: Option<Expr>,
    /// `None` if it does not say.
    pub pulse: Option<bool>,
    pub labels: Option<(Vec<String>, Location)>,
    pub value_names: ValueNames,
    pub unit: String,
    pub doc: String,
}

fn text(node: Option<&Node>, what: &str, problems: &mut Problems) -> String {
    node.and_then(|node| node.text(what, problems)).unwrap_or_default().to_owned()
}

impl Setting {
    pub fn read(entry: &Entry, kind: NameKind, problems: &mut Problems) -> Self {
        kind.check(entry, problems);
        let node = &entry.value;
        let what = format!("{} `{}`", kind.noun(), entry.key);
        let errors = problems.errors();
        let [value, min, max, unit, doc, labels, value_names, between, hears, rows] = if !node.is_table() {
            [Some(node), None, None, None, None, None, None, None, None, None]
        } else if kind == NameKind::Input {
            let keys = ["default", "min", "max", "unit", "doc", "labels", "names", "between", "hears"];
            let [default, min, max, unit, doc, labels, names, between, hears] =
                node.keys(&what, keys, problems);
            [default, min, max, unit, doc, labels, names, between, hears, None]
        } else {
            let keys = ["value", "min", "max", "unit", "doc", "labels", "names", "rows"];
            let [value, min, max, unit, doc, labels, names, rows] = node.keys(&what, keys, problems);
            [value, min, max, unit, doc, labels, names, None, None, rows]
        };
        let hears =
            hears.and_then(|node| node.choice(&format!("`hears` of {what}"), &Feature::NAMES, problems));
        let hears = hears.and_then(Feature::named);
        let limits = read_limits(node, min, max, &what, problems);
        let default = match value {
            Some(value) => {
                let default = literal::read(value, &what, problems);
                if default.is_some() {
                    limits.check_fixed(value, &what, problems);
                }
                default
            }
            None if kind == NameKind::Input => {
                Some(vec![hears.map_or(0.0, Feature::at_rest).clamp(limits.min, limits.max)].into())
            }
            // A misspelt `value` has had its error.
            None if problems.errors() > errors => None,
            None => {
                problems
                    .error(&entry.location, format!("{what} has no `value`"))
                    .help("add one, as in `value = 1`".to_owned());
                None
            }
        };
        let label_count = default.as_ref().map(|default| default.columns.unwrap_or(default.width()));
        let row_count =
            default.as_ref().map(|default| default.columns.map_or(0, |columns| default.width() / columns));
        let mut names = |key: &str, node: Option<&Node>, count: Option<usize>| {
            let Some(node) = node else { return Vec::new() };
            let names = read_labels(node, &what, problems);
            if let Some(count) = count
                && count != names.len()
            {
                problems.error(
                    &node.location,
                    format!("{what}: `{key}` has {} names, but there are {count} to name", names.len()),
                );
            }
            names
        };
        let labels = names("labels", labels, label_count);
        let rows = names("rows", rows, row_count);
        let words = ["hold", "linear", "pulse"];
        let between =
            match between.and_then(|node| node.choice(&format!("`between` of {what}"), &words, problems)) {
                Some("linear") => Between::Linear,
                Some("pulse") => Between::Pulse,
                None if hears == Some(Feature::Syllable) => Between::Pulse,
                _ => Between::Hold,
            };
        let unit = text(unit, "`unit`", problems);
        let doc = text(doc, "`doc`", problems);
        Self {
            name: entry.key.clone(),
            location: entry.location.clone(),
            default,
            limits,
            unit,
            doc,
            between,
            hears,
            labels,
            rows,
            value_names: read_value_names(value_names, &what, problems),
        }
    }
}

impl Output {
    pub fn read(entry: &Entry, problems: &mut Problems) -> Self {
        NameKind::Output.check(entry, problems);
        let node = &entry.value;
        let what = format!("output `{}`", entry.key);
        let errors = problems.errors();
        let [from, pulse, labels, value_names, unit, doc] = if node.is_table() {
            node.keys(&what, ["from", "pulse", "labels", "names", "unit", "doc"], problems)
        } else {
            [Some(node), None, None, None, None, None]
        };
        if from.is_none() && problems.errors() == errors {
            problems
                .error(&entry.location, format!("{what} has no `from`"))
                .help("add `from = \"a_block\"`".to_owned());
        }
        Self {
            unit: text(unit, "`unit`", problems),
            doc: text(doc, "`doc`", problems),
            name: entry.key.clone(),
            location: entry.location.clone(),
            from: from.and_then(|from| Expr::read(from, &what, problems)),
            pulse: pulse.and_then(|pulse| pulse.boolean("`pulse`", problems)),
            labels: labels.map(|labels| (read_labels(labels, &what, problems), labels.location.clone())),
            value_names: read_value_names(value_names, &what, problems),
        }
    }
}

/// `setting` is the table that has them.
fn read_limits(
    setting: &Node,
    min: Option<&Node>,
    max: Option<&Node>,
    what: &str,
    problems: &mut Problems,
) -> Limits {
    let mut read = |node: Option<&Node>| literal::read_number(node?, &format!("a limit of {what}"), problems);
    let min = read(min).unwrap_or(f64::NEG_INFINITY);
    let max = read(max).unwrap_or(f64::INFINITY);
    if min <= max {
        return Limits { min, max };
    }
    problems.error(&setting.location, format!("{what}: min, {min}, is not at or below max, {max}"));
    Limits::NONE
}

fn read_labels(node: &Node, what: &str, problems: &mut Problems) -> Vec<String> {
    let mut labels = indexmap::IndexSet::new();
    let mut all = Vec::new();
    for (label, location) in node.texts("a label", problems) {
        if !labels.insert(label) {
            problems.error(location, format!("{what} has the label `{label}` twice"));
        }
        all.push(label.to_owned());
    }
    all
}

/// A list names the values from 0, and a table gives each name its value.
fn read_value_names(node: Option<&Node>, what: &str, problems: &mut Problems) -> ValueNames {
    let Some(node) = node else { return Vec::new() };
    if !node.is_table() {
        let names = node.texts("a value's name", problems).into_iter();
        return (0..).map(f64::from).zip(names.map(|(name, _)| name.to_owned())).collect();
    }
    let mut names = ValueNames::new();
    for entry in node.entries(what, problems) {
        let value = literal::read_number(&entry.value, &format!("the value of `{}`", entry.key), problems);
        names.extend(value.map(|value| (value, entry.key.clone())));
    }
    names.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some([(value, _), _]) = names.array_windows().find(|[a, b]| a.0 == b.0) {
        problems.error(&node.location, format!("{what} has two names for {value}"));
    }
    names
}
