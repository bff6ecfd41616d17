//! Finds the Goto that a From reads.

use std::collections::{HashMap, HashSet};

use crate::model::{Block, BlockId, Model, SystemId, TOP};

/// Each Goto by its tag and the system that it reaches, with whether it also reaches those within that.
pub struct Tags<'a>(HashMap<(&'a str, SystemId), (BlockId, bool)>);

fn tag<'a>(block: &Block<'a>) -> &'a str {
    block.get("GotoTag").unwrap_or("A")
}

impl<'a> Tags<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        let of_kind = |kind| model.blocks.iter().enumerate().filter(move |(_, block)| block.kind == kind);
        let scopes: HashSet<_> =
            of_kind("GotoTagVisibility").map(|(_, block)| (tag(block), block.system)).collect();
        let mut gotos = HashMap::new();
        for (id, goto) in of_kind("Goto") {
            let visibility = goto.get("TagVisibility").unwrap_or("local");
            let reach = match visibility {
                "global" => Some(TOP),
                "scoped" => model.lineage(goto.system).find(|&system| scopes.contains(&(tag(goto), system))),
                _ => None,
            };
            gotos.insert((tag(goto), goto.system), (id, reach == Some(goto.system)));
            if let Some(system) = reach {
                gotos.entry((tag(goto), system)).or_insert((id, true));
            }
        }
        Self(gotos)
    }

    pub fn goto_of(&self, model: &Model, from: &Block) -> Option<BlockId> {
        model.lineage(from.system).find_map(|system| {
            let &(goto, reaches_inside) = self.0.get(&(tag(from), system))?;
            (reaches_inside || system == from.system).then_some(goto)
        })
    }
}
