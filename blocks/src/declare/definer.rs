//! Lets a block's fields decide its outputs, before any signal is known.

use std::any::Any;
use std::collections::HashSet;
use std::sync::Arc;

use crate::declare::args::Record;
use crate::declare::builder::instance::Refusal;
use crate::{BlockType, Output};

pub struct Definer<'a> {
    pub given: &'a Record<()>,
    pub block: BlockType,
    pub refusals: Vec<Refusal>,
    names: HashSet<String>,
}

/// The type as it is for one block. `None` if it is the same for all.
pub fn define(block_type: &BlockType, given: &Record<()>) -> Option<Result<BlockType, Vec<Refusal>>> {
    let define = block_type.define?;
    let names = block_type.outputs.iter().map(|output| output.name.to_string()).collect();
    let mut definer = Definer { given, block: block_type.clone(), refusals: Vec::new(), names };
    define(&mut definer);
    Some(if definer.refusals.is_empty() { Ok(definer.block) } else { Err(definer.refusals) })
}

/// What was made of one block's fields.
pub fn definition<T: Any + Send + Sync>(block_type: &BlockType) -> Option<Arc<T>> {
    block_type.definition.clone()?.downcast().ok()
}

impl Definer<'_> {
    pub fn refuse(&mut self, record: &Record<()>, field: &'static str, cause: String) {
        self.refusals.push(Refusal { within: record.path.clone(), ..Refusal::new(field, cause) });
    }

    /// Takes a name, which nothing else in the block may have.
    pub fn claim(&mut self, record: &Record<()>, field: &'static str, name: &str) {
        if name.starts_with(char::is_numeric)
            || name.is_empty()
            || !name.chars().all(|c| c.is_alphanumeric() || c == '_')
        {
            self.refuse(
                record,
                field,
                format!(
                    "`{name}` cannot be a name: a name has only letters, digits and `_`, \
                     and does not start with a digit"
                ),
            );
        } else if !self.names.insert(name.to_owned()) {
            self.refuse(
                record,
                field,
                format!("the block has something else called `{name}`; choose another name"),
            );
        }
    }

    pub fn output(&mut self, record: &Record<()>, field: &'static str, name: &str, doc: &'static str) {
        self.claim(record, field, name);
        self.block.outputs.push(Output::new(name.to_owned(), doc));
    }

    /// Refuses each name that is not among the valid ones.
    pub fn check<'n>(
        &mut self,
        (record, field): (&Record<()>, &'static str),
        names: impl IntoIterator<Item = &'n str>,
        noun: &str,
        valid: &[&str],
    ) {
        for name in names.into_iter().filter(|name| !valid.contains(name)) {
            self.refusals.push(Refusal {
                within: record.path.clone(),
                choices: Some((name.to_owned(), valid.iter().map(|&name| name.to_owned()).collect())),
                ..Refusal::new(field, format!("there is no {noun} `{name}`"))
            });
        }
    }
}
