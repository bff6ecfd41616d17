//! A hash of what a diagram computes. Its comments, docs, title and layout do not count.

use xxhash_rust::xxh3::Xxh3;

use crate::text::tree::{Node, NodeValue};

/// `tables` are the diagram's params, inputs, blocks and outputs.
pub fn digest(tables: [Option<&Node>; 4]) -> u64 {
    let mut hasher = Xxh3::new();
    for table in tables {
        add_text(&mut hasher, "table");
        let Some(NodeValue::Table(entries)) = table.map(|table| &table.kind) else { continue };
        for entry in entries {
            add_text(&mut hasher, &entry.key);
            add_node(&mut hasher, &entry.value, &["doc", "unit", "use"]);
        }
    }
    hasher.digest()
}

fn add_text(hasher: &mut Xxh3, text: &str) {
    hasher.update(&(text.len() as u64).to_le_bytes());
    hasher.update(text.as_bytes());
}

/// Leaves out the node's own keys that are among `ignored`.
fn add_node(hasher: &mut Xxh3, node: &Node, ignored: &[&str]) {
    match &node.kind {
        NodeValue::Text(text) => add_text(hasher, text),
        NodeValue::Integer(number) => hasher.update(&(*number as f64).to_le_bytes()),
        NodeValue::Float(number) => hasher.update(&number.to_le_bytes()),
        NodeValue::Boolean(truth) => hasher.update(&f64::from(*truth).to_le_bytes()),
        NodeValue::List(items) => {
            for item in items {
                add_node(hasher, item, &[]);
            }
        }
        NodeValue::Table(entries) => {
            for entry in entries.iter().filter(|entry| !ignored.contains(&entry.key.as_str())) {
                add_text(hasher, &entry.key);
                add_node(hasher, &entry.value, &[]);
            }
        }
        NodeValue::Unusable => {}
    }
    add_text(hasher, "end");
}
