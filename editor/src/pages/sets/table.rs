//! What the sets give, gathered from the top diagram and all that it uses.

use std::collections::BTreeMap;
use std::ops::Range;

use reflexa_drafting::document::toml::{detached, find, keys};
use reflexa_drafting::document::workspace::Workspace;
use reflexa_runtime::{Model, Variable};
use toml_edit::Value;

pub struct Row {
    /// As the top diagram can write it.
    pub name: String,
    pub param: Option<Variable>,
}

pub struct Given {
    pub value: Value,
    /// How the top diagram spells it; `None` if it is a subsystem that gives it.
    pub key: Option<String>,
    /// Where the top diagram has it.
    pub span: Option<Range<usize>>,
}

pub struct Set {
    pub name: String,
    pub doc: String,
    /// By the rows' names.
    pub values: BTreeMap<String, Given>,
}

#[derive(Default)]
pub struct Table {
    pub rows: Vec<Row>,
    pub sets: Vec<Set>,
}

impl Table {
    /// The params in `wanted` come first.
    pub fn read(workspace: &Workspace, model: &Model, wanted: &[String]) -> Self {
        let mut table = Self::default();
        for name in wanted.iter().filter(|name| model.param(name).is_ok()) {
            table.add_row(model, name);
        }
        // The outer diagrams come first, and their values win.
        for (prefix, address) in &workspace.instances {
            let Some(outline) = workspace.outline(address) else { continue };
            for name in keys(outline.root(), &["sets"]) {
                let set = table.add_set(&name);
                for key in keys(outline.root(), &["sets", &name]) {
                    let given = find(outline.root(), &["sets", &name, &key]).map(detached);
                    let Some(Ok(value)) = given.map(toml_edit::Item::into_value) else { continue };
                    let path = format!("{prefix}{key}");
                    if key == "doc" && table.sets[set].doc.is_empty() {
                        value.as_str().unwrap_or_default().clone_into(&mut table.sets[set].doc);
                    } else if key != "doc" && (prefix.is_empty() || model.param(&path).is_ok()) {
                        let row = table.add_row(model, &path);
                        let written =
                            find(outline.root(), &["sets", &name, &key]).filter(|_| prefix.is_empty());
                        let span = written.and_then(toml_edit::Item::span);
                        let key = prefix.is_empty().then_some(key);
                        table.sets[set].values.entry(row).or_insert(Given { value, key, span });
                    }
                }
            }
        }
        table
    }

    fn add_set(&mut self, name: &str) -> usize {
        self.sets.iter().position(|set| set.name == name).unwrap_or_else(|| {
            self.sets.push(Set { name: name.to_owned(), doc: String::new(), values: BTreeMap::new() });
            self.sets.len() - 1
        })
    }

    /// Gives its name, which is the same for every way of spelling the param.
    fn add_row(&mut self, model: &Model, path: &str) -> String {
        let (whole, indices) = path.split_at(path.find('[').unwrap_or(path.len()));
        let name =
            model.param(whole).map_or(path.to_owned(), |param| format!("{}{indices}", param.short_name()));
        if self.rows.iter().all(|row| row.name != name) {
            self.rows.push(Row { name: name.clone(), param: model.param(path).ok() });
        }
        name
    }

    pub fn free_name(&self, stem: &str) -> String {
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        crate::pages::free_name(stem, self.sets.iter().map(|set| &set.name))
    }
}
