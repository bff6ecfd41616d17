//! A hash that tells one compiled diagram from another, so that a snapshot meets only its own.

use std::collections::HashMap;
use std::sync::Arc;

use reflexa_blocks::hosting::Arg;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::flat::{Flat, NodeKind};

/// The circuit's closures cannot be hashed, so this takes what they were built from.
pub fn digest(flat: &Flat) -> u64 {
    let mut hasher = Xxh3::new();
    for scope in &flat.scopes {
        hasher.update(&scope.file.diagram.digest.to_le_bytes());
    }
    // Many blocks can share one large file.
    let mut of_file = HashMap::new();
    for node in &flat.nodes {
        let NodeKind::Block(block) = &node.kind else { continue };
        for (_, arg) in &block.given.args {
            if let Arg::File(text) = arg {
                let digest = of_file
                    .entry(Arc::as_ptr(text))
                    .or_insert_with(|| xxh3_64(text.replace('\r', "").as_bytes()));
                hasher.update(&digest.to_le_bytes());
            }
        }
    }
    hasher.digest()
}
