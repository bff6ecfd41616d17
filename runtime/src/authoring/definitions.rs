//! The blocks whose fields decide their outputs, as far as can be told from one diagram.

use std::collections::HashMap;
use std::sync::Arc;

use reflexa_blocks::BlockType;
use reflexa_blocks::fuzzy::RuleBase;

use super::Address;
use crate::compile::block::BlockReader;
use crate::compile::core_catalog;
use crate::compile::loader::Loader;
use reflexa_source::document::diagram::Diagram;
use reflexa_source::problem::{Location, Problems};

/// By name, leaving out those that have an error. `texts` stand in for the files that they name.
pub fn defined_blocks(
    address: &Address,
    text: &str,
    texts: &HashMap<Address, String>,
) -> HashMap<String, Arc<BlockType>> {
    let (catalog, mut files, problems) = (core_catalog(), Loader::new(texts), &mut Problems::default());
    let blocks =
        Diagram::read(&Location::whole("", text), problems).map_or(Vec::new(), |diagram| diagram.blocks);
    let mut reader = BlockReader::new(&catalog, &mut files);
    let read = blocks.iter().filter_map(|block| {
        let read = reader.read((0, block), address, &mut Vec::new(), problems)?;
        (!read.block_type.further_outputs.is_empty()).then(|| (block.key.clone(), read.block_type))
    });
    read.collect()
}

pub fn rule_base(block_type: &BlockType) -> Option<Arc<RuleBase>> {
    reflexa_blocks::hosting::definition(block_type)
}
