//! Which of a node's fields show as rows, and what they say.

use reflexa_runtime::blocks::{BlockType, Field, FieldKind};
use reflexa_source::formula::references;
use toml_edit::{Item, Value};

use super::node::Row;
use crate::document::edit::{Entry, Target};
use crate::document::outline::{Key, Outline, Part};
use crate::document::references::signal_paths;
use crate::document::toml::{find, keys};
use crate::document::value;

pub struct RowReader<'a> {
    outline: &'a Outline,
    key: &'a Key,
    /// The node's table.
    item: &'a Item,
    pub rows: Vec<Row>,
    spare_operand: Option<Target>,
}

impl<'a> RowReader<'a> {
    pub fn new(outline: &'a Outline, key: &'a Key, item: &'a Item) -> Self {
        Self { outline, key, item, rows: Vec::new(), spare_operand: None }
    }

    /// Where a wire goes that is dropped on the node itself: a free port if there is one, or else the first.
    pub fn spare(&self) -> Option<Target> {
        let ports = || self.rows.iter().filter(|row| row.has_port);
        let row = ports().find(|row| row.sources.is_empty()).or(ports().next());
        self.spare_operand.clone().or(row.map(|row| row.target.clone()))
    }

    fn target(&self, field: &str, entry: Entry) -> Target {
        Target { entry, ..Target::new(self.key, field) }
    }

    fn add_sources(&self, value: &Value, found: &mut Vec<(String, Option<String>)>) {
        if let Some(items) = value.as_array() {
            for item in items {
                self.add_sources(item, found);
            }
        }
        for reference in references(value.as_str().unwrap_or("")) {
            let is_param = self.outline.has(Part::Param, &reference.name);
            let source = (reference.name, reference.port);
            if !is_param && !found.contains(&source) {
                found.push(source);
            }
        }
    }

    fn row(&self, target: Target, label: &str, given: Option<&Item>) -> Row {
        let mut sources = Vec::new();
        if let Some(value) = given.and_then(Item::as_value) {
            self.add_sources(value, &mut sources);
        }
        let shown = given.map_or(String::new(), value::show);
        let is_plain_wire =
            sources.len() == 1 && shown.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
        let text = if is_plain_wire || given.is_none() || shown == label {
            label.to_owned()
        } else if label.is_empty() {
            shown.trim().to_owned()
        } else {
            format!("{label} = {shown}")
        };
        Row { target, text, sources, has_port: true, y: 0.0 }
    }

    fn add_field(&mut self, field: &str, label: &str) {
        let row = self.row(Target::new(self.key, field), label, find(self.item, &[field]));
        self.rows.push(row);
    }

    pub fn read_output(&mut self) {
        let mut row =
            self.row(Target::new(self.key, "from"), "", self.key.field(self.outline.root(), "from"));
        // It is not wired yet.
        if row.text == "0" {
            row.text.clear();
        }
        self.rows.push(row);
    }

    pub fn read_subsystem(&mut self, used: &Outline) {
        for input in used.names(Part::Input) {
            self.add_field(&input, &input);
        }
        for param in used.names(Part::Param) {
            // A param that only hands the parent's on would say nothing.
            if find(self.item, &[&param]).is_some_and(|given| given.as_str() != Some(&param)) {
                self.add_field(&param, &param);
            }
        }
        for key in ["every", "enable", "trigger", "reset"] {
            if used.has(Part::Input, key) || used.has(Part::Param, key) {
                continue;
            }
            if let Some(when) = find(self.item, &[key, "when"]) {
                let row = self.row(self.target(key, Entry::named("when")), key, Some(when));
                self.rows.push(row);
            } else if find(self.item, &[key]).is_some() {
                self.add_field(key, key);
            }
        }
    }

    pub fn read_block(&mut self, block: &BlockType) {
        for field in &block.fields {
            match (field.kind, find(self.item, &[field.name])) {
                (FieldKind::Operands, Some(given)) => self.add_operands(block, field, given),
                (FieldKind::Records | FieldKind::Sequence, _) => self.add_inner_signals(field),
                (FieldKind::Values, Some(given)) if !given.is_table_like() => {
                    self.add_operands(block, field, given)
                }
                (FieldKind::Values, Some(given)) => self.add_values(block, field, given),
                (FieldKind::Signal | FieldKind::Rows | FieldKind::Operands, given)
                    if given.is_some() || field.required =>
                {
                    let needs_no_label = block.fields.len() == 1 && field.name != "rate";
                    self.add_field(field.name, if needs_no_label { "" } else { field.name });
                }
                (_, Some(given)) if field.name != "signs" => self.add_words(field, given),
                _ => {}
            }
        }
    }

    fn add_operands(&mut self, block: &BlockType, field: &Field, given: &Item) {
        let operands: Vec<Item> = match given.as_array() {
            Some(items) => items.iter().map(Item::from).collect(),
            None => vec![given.clone()],
        };
        let signs = find(self.item, &["signs"]).and_then(Item::as_str).unwrap_or("");
        let usual_sign = if block.name == "sum" { "+" } else { "" };
        for (index, operand) in operands.iter().enumerate() {
            let sign = signs.get(index..=index).unwrap_or(usual_sign);
            let mut row = self.row(self.target(field.name, Entry::Item(index)), sign, Some(operand));
            row.text = format!("{sign} {}", value::show(operand)).trim().to_owned();
            self.rows.push(row);
        }
        let unused = operands.iter().position(|operand| operand.as_integer() == Some(0));
        self.spare_operand = Some(self.target(field.name, Entry::Item(unused.unwrap_or(operands.len()))));
    }

    /// Of the signals in a block's inner tables, those that are wired. Each is named after its table.
    fn add_inner_signals(&mut self, field: &Field) {
        for path in signal_paths(self.item, field) {
            let keys: Vec<&str> = path.iter().map(String::as_str).collect();
            let Some((last, to_table)) = keys.split_last() else { continue };
            let beside = |key| find(find(self.item, to_table)?, &[key])?.as_str();
            let label = if let Some(state) = beside("to") {
                format!("to {state}")
            } else {
                format!("{} {last}", beside("happens").unwrap_or(keys[1]))
            };
            let target = self.target(field.name, Entry::Within(path[1..].to_vec()));
            let row = self.row(target, &label, find(self.item, &keys));
            if !row.sources.is_empty() {
                self.rows.push(row);
            }
        }
    }

    fn add_values(&mut self, block: &BlockType, field: &Field, given: &Item) {
        for name in keys(given, &[]) {
            let row = self.row(self.target(field.name, Entry::named(&name)), &name, find(given, &[&name]));
            // A name that is an output too needs no second row, unless it is wired.
            let is_output = block.outputs.iter().any(|output| !output.repeats_field && output.name == name);
            if !is_output || !row.sources.is_empty() {
                self.rows.push(row);
            }
        }
    }

    /// A field that cannot be wired.
    fn add_words(&mut self, field: &Field, given: &Item) {
        let text = if let Some(words) = given.as_table_like() {
            words.iter().map(|(_, word)| value::show(word)).collect::<Vec<_>>().join(" ")
        } else if given.is_integer() || given.is_bool() {
            format!("{} {}", field.name, value::show(given))
        } else if field.kind == FieldKind::File {
            value::show(given).rsplit('/').next().unwrap_or_default().to_owned()
        } else {
            value::show(given)
        };
        let target = Target::new(self.key, field.name);
        self.rows.push(Row { target, text, sources: Vec::new(), has_port: false, y: 0.0 });
    }
}
