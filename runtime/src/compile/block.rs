//! From a block's table to its node, with the type made to fit its fields.

use std::collections::HashMap;
use std::sync::Arc;

use reflexa_blocks::BlockType;
use reflexa_blocks::hosting::{Arg, Record};
use reflexa_blocks::hosting::{Refusal, define};

use super::Catalog;
use super::fields::{TableReader, describe};
use super::flat::{Wire, WireId};
use super::loader::Loader;
use reflexa_source::document::Address;
use reflexa_source::problem::{Location, Problems};
use reflexa_source::text::tree::Entry;

pub struct Block {
    pub block_type: Arc<BlockType>,
    pub given: Record<WireId>,
    /// Its place among its diagram's blocks.
    pub rank: usize,
    pub doc: String,
}

pub struct BlockReader<'a, 'f> {
    catalog: &'a Catalog,
    files: &'a mut Loader<'f>,
    /// Types that were made from a file, by all that went into them, so that a file is read once however often it is used.
    made: HashMap<String, Arc<BlockType>>,
}

/// Where a block's field is refused, and the message.
pub fn explain(block: &Entry, refusal: &Refusal) -> (Location, String) {
    let (mut node, mut location) = (&block.value, &block.location);
    let wrong_name = refusal.choices.iter().map(|(name, _)| name.as_str());
    for key in refusal.within.iter().map(String::as_str).chain([refusal.field]).chain(wrong_name) {
        let item =
            || key.parse().ok().filter(|_| !node.is_table()).and_then(|index: usize| node.items().get(index));
        let Some(inner) = node.get(key).or_else(item) else { break };
        (node, location) = (inner, &inner.location);
    }
    (location.clone(), format!("{}: {}", describe(&block.key, &refusal.within, refusal.field), refusal.cause))
}

impl<'a, 'f> BlockReader<'a, 'f> {
    pub fn new(catalog: &'a Catalog, files: &'a mut Loader<'f>) -> Self {
        Self { catalog, files, made: HashMap::new() }
    }

    /// Adds the block's expressions to `wires`. `None` if even its outputs are unknown.
    pub fn read(
        &mut self,
        (rank, block): (usize, &Entry),
        address: &Address,
        wires: &mut Vec<Wire>,
        problems: &mut Problems,
    ) -> Option<Block> {
        let (declared, errors) = (self.declared(block, problems)?, problems.errors());
        let mut reader = TableReader {
            block: &block.key,
            type_name: declared.name,
            address,
            files: self.files,
            file: None,
            wires,
            problems,
        };
        let (given, file) =
            (reader.record(&block.value, &block.location, &declared.fields, Vec::new()), reader.file);
        let doc = block.value.get("doc").and_then(|doc| doc.text("`doc`", problems)).unwrap_or_default();
        let doc = doc.to_owned();
        if problems.errors() > errors {
            return declared.further_outputs.is_empty().then_some(Block {
                block_type: declared,
                given,
                rank,
                doc,
            });
        }
        let key = file.as_ref().map(|file| {
            let others = given
                .args
                .iter()
                .filter(|(_, arg)| !matches!(arg, Arg::File(_)))
                .map(|(_, arg)| arg.map(&|_| ()));
            format!("{} {:p} {:?}", declared.name, Arc::as_ptr(&file.source), Vec::from_iter(others))
        });
        let block_type = match key.as_ref().and_then(|key| self.made.get(key)) {
            Some(made) => made.clone(),
            None => match define(&declared, &given.map(&|_| ())) {
                None => declared,
                Some(Ok(defined)) => Arc::new(defined),
                Some(Err(refusals)) => {
                    refusals.iter().for_each(|refusal| report(block, file.as_ref(), refusal, problems));
                    return None;
                }
            },
        };
        self.made.extend(key.map(|key| (key, block_type.clone())));
        for (field, (_, arg)) in
            block_type.fields.iter().zip(&given.args).filter(|(field, _)| field.entries.is_empty())
        {
            arg.signals().for_each(|&wire| wires[wire].is_late = field.late);
        }
        Some(Block { block_type, given, rank, doc })
    }

    fn declared(&self, block: &Entry, problems: &mut Problems) -> Option<Arc<BlockType>> {
        let what = format!("block `{}`", block.key);
        if !block.value.is_table() {
            return block.value.mismatch(&what, "a table with a `type`", problems);
        } else if block.value.get("use").is_some() {
            // Its file could not be read, which has had its error.
            return None;
        }
        let Some(typed) = block.value.get("type") else {
            let help = "add `type = \"...\"` (`reflexa blocks` lists them), or `use = \"file.toml\"` for a subsystem";
            problems.error(&block.location, format!("{what} has no `type`")).help(help.to_owned());
            return None;
        };
        let name = typed.text("`type`", problems)?;
        let Some(block_type) = self.catalog.get(name) else {
            problems
                .error(&typed.location, format!("{what}: there is no type `{name}`"))
                .suggest(name, self.catalog.keys());
            return None;
        };
        Some(block_type.clone())
    }
}

fn report(block: &Entry, file: Option<&Location>, refusal: &Refusal, problems: &mut Problems) {
    let (location, message) = match file.zip(refusal.span.clone()) {
        Some((file, span)) => (file.at(span), refusal.cause.clone()),
        None => explain(block, refusal),
    };
    let draft = problems.error(&location, message);
    if let Some((typed, valid)) = &refusal.choices {
        draft.suggest(typed, valid);
    }
}
