//! The blocks whose fields decide their outputs, as far as can be told from one diagram.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use reflexa_blocks::BlockType;
use reflexa_source::document::Address;
use reflexa_source::document::diagram::Diagram;
use reflexa_source::problem::Problems;

use super::Setup;
use crate::compile::block::BlockReader;
use crate::compile::loader::Loader;

impl Setup {
    /// The types of one diagram's blocks whose fields decide their outputs, such as state machines, by block
    /// name.
    ///
    /// It is for editors, and works while the diagram has errors: a block that has one is left out.
    pub fn defined_blocks(&self, diagram: impl AsRef<Path>) -> HashMap<String, Arc<BlockType>> {
        let address = Address::new(diagram.as_ref());
        let mut loader = Loader::new(&self.stand_ins);
        let mut ignored = Problems::default();
        let file = loader.read(&address, &address.identity(), None, &mut ignored);
        let Some(diagram) = file.and_then(|file| Diagram::read(&file, &mut ignored)) else {
            return HashMap::new();
        };
        let mut reader = BlockReader::new(&self.catalog, &mut loader);
        let mut defined = HashMap::new();
        for entry in &diagram.blocks {
            if let Some(block) = reader.read(0, entry, &address, &mut Vec::new(), &mut ignored)
                && !block.block_type.further_outputs.is_empty()
            {
                defined.insert(entry.key.clone(), block.block_type);
            }
        }
        defined
    }
}
