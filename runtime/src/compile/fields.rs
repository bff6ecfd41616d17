//! Checks a block's table against the declaration of its type.

use std::sync::Arc;

use reflexa_blocks::hosting::{Arg, Record};
use reflexa_blocks::{Field, FieldKind};

use super::flat::{Wire, WireId};
use super::loader::Loader;
use reflexa_source::document::Address;
use reflexa_source::formula::Expr;
use reflexa_source::formula::literal::{self, Limits};
use reflexa_source::limits;
use reflexa_source::problem::{Location, Problems};
use reflexa_source::text::tree::{Entry, Node, NodeValue};

/// Reads the fields of one block, adding its expressions to `wires`.
pub struct TableReader<'a, 'f> {
    pub block: &'a str,
    pub type_name: &'a str,
    /// The diagram, from which files are found.
    pub address: &'a Address,
    pub files: &'a mut Loader<'f>,
    /// The file that a field has named.
    pub file: Option<Location>,
    pub wires: &'a mut Vec<Wire>,
    pub problems: &'a mut Problems,
}

fn is_index(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_digit())
}

/// `None` after an error.
fn check_count(count: usize, node: &Node, what: &str, problems: &mut Problems) -> Option<()> {
    if count > limits::TABLES {
        let most = limits::grouped(limits::TABLES as u64);
        problems.error(&node.location, format!("{what} is over the limit of {most} entries"));
        return None;
    }
    Some(())
}

/// Names a field in an error, as in "block `a`, field `states.idle.outputs`".
pub fn describe(block: &str, within: &[String], field: &str) -> String {
    let mut path = String::new();
    for key in within {
        path += &if is_index(key) { format!("[{key}]") } else { format!(".{key}") };
    }
    path += &format!(".{field}");
    format!("block `{block}`, field `{}`", &path[1..])
}

impl TableReader<'_, '_> {
    /// `location` stands for the table as a whole.
    pub fn record(
        &mut self,
        table: &Node,
        location: &Location,
        fields: &[Field],
        path: Vec<String>,
    ) -> Record<WireId> {
        self.check_keys(table, location, fields, &path);
        let mut args = Vec::new();
        for field in fields {
            let given = table.get(field.name).and_then(|node| self.given(field, node, &path));
            args.push((field.name, given.unwrap_or_else(|| self.field(field, &path).default(location))));
        }
        Record { path, args }
    }

    fn check_keys(&mut self, table: &Node, location: &Location, fields: &[Field], path: &[String]) {
        let what = match path {
            [] => format!("block `{}` ({})", self.block, self.type_name),
            [within @ .., field, last] if is_index(last) => {
                format!("{}, entry {last},", describe(self.block, within, field))
            }
            [within @ .., last] => format!("{},", describe(self.block, within, last)),
        };
        let is_known = |key: &str| {
            key == "doc" || (key == "type" && path.is_empty()) || fields.iter().any(|field| field.name == key)
        };
        let mut misspelt = 0;
        for entry in table.entries(&what, self.problems).iter().filter(|entry| !is_known(&entry.key)) {
            misspelt += 1;
            let draft = self.problems.error(&entry.location, format!("{what} has no field `{}`", entry.key));
            match entry.key.as_str() {
                "enable" | "every" | "trigger" => {
                    draft.help("only a subsystem has it; put the block in one".to_owned())
                }
                typed => draft.suggest(typed, fields.iter().map(|field| field.name)),
            }
        }
        let is_missing =
            |field: &&Field| field.required && table.is_table() && table.get(field.name).is_none();
        // A misspelt field has had its error, and is not also missing.
        for field in fields.iter().filter(is_missing).skip(misspelt) {
            self.problems
                .error(location, format!("{what} needs the field `{}`", field.name))
                .help(format!("add `{} = ...`: {}", field.name, field.doc));
        }
    }

    fn field<'r>(&'r mut self, field: &'r Field, within: &[String]) -> FieldReader<'r> {
        FieldReader {
            field,
            what: describe(self.block, within, field.name),
            wires: self.wires,
            problems: self.problems,
        }
    }

    fn given(&mut self, field: &Field, node: &Node, within: &[String]) -> Option<Arg<WireId>> {
        let what = describe(self.block, within, field.name);
        let tables: Vec<(String, &Location, &Node)> = match field.kind {
            FieldKind::File => {
                let address = self.address.follow(node.text(&what, self.problems)?);
                let (file, text) = self.files.open(&address, &node.location, self.problems)?;
                self.file = Some(file);
                return Some(Arg::File(text));
            }
            FieldKind::Records => node
                .entries(&what, self.problems)
                .iter()
                .map(|entry| (entry.key.clone(), &entry.location, &entry.value))
                .collect(),
            FieldKind::Sequence => node
                .items()
                .iter()
                .zip(0..)
                .map(|(item, index)| (index.to_string(), &item.location, item))
                .collect(),
            _ => return self.field(field, within).given(node),
        };
        check_count(tables.len(), node, &what, self.problems)?;
        let read = |(key, location, table)| {
            self.record(table, location, &field.entries, [within, &[field.name.to_owned(), key]].concat())
        };
        Some(Arg::Records(tables.into_iter().map(read).collect()))
    }
}

struct FieldReader<'a> {
    field: &'a Field,
    what: String,
    wires: &'a mut Vec<Wire>,
    problems: &'a mut Problems,
}

impl FieldReader<'_> {
    fn wire(&mut self, node: &Node) -> Option<WireId> {
        let limits = Limits { min: self.field.min, max: self.field.max };
        let wire = Wire::new(Expr::read(node, &self.what, self.problems)?, self.what.clone(), limits);
        limits.check_fixed(node, &self.what, self.problems);
        self.wires.push(Wire { is_late: self.field.late, is_steady: self.field.steady, ..wire });
        Some(self.wires.len() - 1)
    }

    fn default(&mut self, location: &Location) -> Arg<WireId> {
        match (self.field.kind, &self.field.default) {
            (FieldKind::Choice(words), _) => Arg::Text(words.first().copied().unwrap_or_default().to_owned()),
            (FieldKind::Count, Some(default)) => {
                Arg::Count(default.first().map_or(1, |&count| count as usize))
            }
            (FieldKind::Signal, Some(default)) => {
                let node = |kind| Node { location: location.clone(), kind };
                let numbers = default.iter().map(|&number| node(NodeValue::Float(number))).collect();
                self.wire(&node(NodeValue::List(numbers))).map_or(Arg::Absent, Arg::Signal)
            }
            _ => Arg::Absent,
        }
    }

    fn given(&mut self, node: &Node) -> Option<Arg<WireId>> {
        let what = self.what.clone();
        Some(match self.field.kind {
            FieldKind::Operands | FieldKind::Rows if !node.items().is_empty() => self.list(node)?,
            FieldKind::Values if self.field.may_be_list && !node.is_table() => self.list(node)?,
            FieldKind::Values => {
                let entries = node.entries(&what, self.problems);
                check_count(entries.len(), node, &what, self.problems)?;
                let value = |entry: &Entry| Some((entry.key.clone(), self.wire(&entry.value)?));
                Arg::Values(entries.iter().filter_map(value).collect())
            }
            FieldKind::Words => {
                let entries = node.entries(&what, self.problems).iter();
                let word = |entry: &Entry| {
                    Some((entry.key.clone(), entry.value.text(&what, self.problems)?.to_owned()))
                };
                Arg::Words(entries.filter_map(word).collect())
            }
            FieldKind::Choice(words) => Arg::Text(node.choice(&what, words, self.problems)?.to_owned()),
            FieldKind::Text => Arg::Text(node.text(&what, self.problems)?.to_owned()),
            FieldKind::Names => Arg::Names(
                node.texts(&what, self.problems).into_iter().map(|(name, _)| name.to_owned()).collect(),
            ),
            FieldKind::Flag => Arg::Flag(node.boolean(&what, self.problems)?),
            FieldKind::Points => Arg::Points(self.points(node)?),
            FieldKind::Count => {
                let count = node.whole_number(&what, 1, self.problems)? as f64;
                let limits = Limits { min: self.field.min, max: self.field.max.min(limits::WIDTH as f64) };
                Arg::Count(self.problems.check(&node.location, limits.check(&what, count))? as usize)
            }
            _ => Arg::Signal(self.wire(node)?),
        })
    }

    fn list(&mut self, node: &Node) -> Option<Arg<WireId>> {
        let wires: Vec<Option<WireId>> = node.items().iter().map(|item| self.wire(item)).collect();
        Some(Arg::List(wires.into_iter().collect::<Option<_>>()?))
    }

    fn points(&mut self, node: &Node) -> Option<Arc<[[f64; 2]]>> {
        let what = &self.what;
        let is_pair = |item: &Node| matches!(&item.kind, NodeValue::List(pair) if pair.len() == 2);
        let odd = if node.items().is_empty() {
            Some(node)
        } else {
            node.items().iter().find(|item| !is_pair(item))
        };
        if let Some(odd) = odd {
            let help = "write a list of pairs, such as [[0, 0], [1, 0.5]]";
            self.problems
                .error(&odd.location, format!("{what}: this is not a pair of numbers"))
                .help(help.to_owned());
            return None;
        }
        let mut points: Vec<[f64; 2]> = Vec::new();
        for item in node.items() {
            let x = literal::read_number(&item.items()[0], what, self.problems);
            let y = literal::read_number(&item.items()[1], what, self.problems);
            let (Some(x), Some(y)) = (x, y) else { continue };
            if !(x.is_finite() && y.is_finite()) {
                self.problems.error(&item.location, format!("{what}: a point must be finite"));
            } else if let Some([last, _]) = points.last()
                && x < *last
            {
                let message = format!("{what}: {x} comes after {last}");
                self.problems
                    .error(&item.location, message)
                    .help("put the points in order of their first number".to_owned());
            } else {
                points.push([x, y]);
            }
        }
        (points.len() == node.items().len()).then(|| points.into())
    }
}
