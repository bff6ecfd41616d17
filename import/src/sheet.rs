//! One diagram in the making, and its text.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use reflexa_drafting::document::outline::Key;
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use crate::draft::Draft;
use crate::model::Annotation;

#[derive(Clone, Default)]
pub struct Sheet {
    /// The title, and what else stands before the first table.
    pub head: Draft,
    pub params: IndexMap<String, Draft>,
    pub inputs: IndexMap<String, Draft>,
    pub blocks: IndexMap<String, Draft>,
    pub outputs: IndexMap<String, Draft>,
    /// Where things were in Simulink.
    pub bounds: Vec<(Key, [f64; 4])>,
    /// The signals whose wires are drawn whole, however long they are.
    pub drawn: BTreeSet<String>,
    pub annotations: Vec<Annotation>,
}

impl Sheet {
    pub fn titled(title: &str) -> Self {
        Self { head: Draft::default().word("format", 1).word("title", title), ..Self::default() }
    }

    /// The names that it reads, but does not have.
    pub fn free_names(&self) -> BTreeSet<String> {
        let read = self.blocks.values().chain(self.outputs.values()).flat_map(|draft| &draft.reads);
        read.filter(|name| !self.blocks.contains_key(*name) && !self.inputs.contains_key(*name))
            .cloned()
            .collect()
    }

    pub fn document(&self) -> DocumentMut {
        let mut document = DocumentMut::from(self.head.fields.clone().into_table());
        add_table(&mut document, "params", entries(&self.params, "value"));
        add_table(&mut document, "inputs", entries(&self.inputs, "default"));
        let mut blocks: Table = self.blocks.iter().map(|(name, draft)| (name, block(draft))).collect();
        blocks.set_implicit(true);
        add_table(&mut document, "blocks", blocks);
        add_table(&mut document, "outputs", entries(&self.outputs, "from"));
        let mut views: IndexMap<_, _> =
            self.blocks.iter().map(|(name, draft)| (name, draft.view.clone())).collect();
        for name in &self.drawn {
            views.entry(name).or_default().get_or_insert("stubs", false);
        }
        add_table(&mut document, "view", views.into_iter().filter(|(_, view)| !view.is_empty()).collect());
        document
    }
}

pub fn add_table(document: &mut DocumentMut, name: &str, table: Table) {
    if !table.is_empty() {
        document.insert(name, Item::Table(table));
    }
}

/// An entry that has only its `main` key is written as the bare value.
fn entries(drafts: &IndexMap<String, Draft>, main: &str) -> Table {
    let entry = |fields: &InlineTable| match fields.get(main) {
        Some(value) if fields.len() == 1 => value.clone(),
        _ => Value::from(fields.clone()),
    };
    drafts.iter().map(|(name, draft)| (name, entry(&draft.fields))).collect()
}

fn block(draft: &Draft) -> Item {
    let mut table = draft.fields.clone().into_table();
    if let Some(states) = table.get_mut("states")
        && let Ok(lines) = std::mem::take(states).into_table()
    {
        *states = Item::Table(lines);
    }
    Item::Table(table)
}
