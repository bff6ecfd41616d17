//! Has the audience, and the diagrams that use this one, follow new names or deletions.

use std::collections::HashMap;

use reflexa_source::document::Address;

use super::draft::Draft;
use super::outline::{Key, Part};
use super::references::{Fate, respelt};
use super::toml::Toml;

/// Each thing's new name, or `None` for a deletion.
pub type Changes<'a> = HashMap<&'a Key, Option<&'a str>>;

pub fn follow(
    toml: &mut Toml,
    draft: &mut Draft,
    address: &Address,
    changes: &Changes,
) -> Result<(), String> {
    toml.rewrite_param_names(&|path| fate(path, "", changes));
    toml.rewrite_input_names(&|name| match changes.get(&Key::new(Part::Input, name)) {
        Some(Some(to)) => Fate::Renamed((*to).to_owned()),
        Some(None) => Fate::Dropped,
        None => Fate::Kept,
    });
    for ancestor in draft.ancestors(address) {
        let mut outer = draft.open(&ancestor.address)?;
        let before = outer.text();
        outer.rewrite_param_names(&|path| {
            let is_bare = !path.contains('/') && !ancestor.nearer_params.contains(path);
            fate(path, if is_bare { "" } else { &ancestor.prefix }, changes)
        });
        let block = ancestor.prefix.trim_end_matches('/');
        let is_the_parent = !block.contains('/');
        if is_the_parent {
            follow_ports(&mut outer, block, changes);
        }
        if outer.text() != before {
            draft.write(&ancestor.address, outer.text());
        }
    }
    Ok(())
}

/// What becomes of a param's path, in a diagram from which `prefix` leads to the changed one.
fn fate(path: &str, prefix: &str, changes: &Changes) -> Fate {
    let Some(within) = path.strip_prefix(prefix) else { return Fate::Kept };
    let (name, rest) = within.split_at(within.find('/').unwrap_or(within.len()));
    let part = if rest.is_empty() { Part::Param } else { Part::Block };
    match changes.get(&Key::new(part, name)) {
        Some(Some(to)) => Fate::Renamed(format!("{prefix}{to}{rest}")),
        Some(None) => Fate::Dropped,
        None => Fate::Kept,
    }
}

/// Mends the wires of the subsystem `block`.
fn follow_ports(parent: &mut Toml, block: &str, changes: &Changes) {
    for (key, to) in changes {
        match (key.part, to) {
            (Part::Param | Part::Input, Some(to)) => parent.rename(&["blocks", block], &key.name, to),
            (Part::Param | Part::Input, None) => _ = parent.remove(&["blocks", block, &key.name]),
            _ => {}
        }
    }
    parent.rewrite_all(&mut |found| {
        let port = found.port.as_ref().filter(|_| found.name == block)?;
        let to = changes.get(&Key::new(Part::Output, port))?;
        Some(to.map_or("0".to_owned(), |to| respelt(found, block, Some(to))))
    });
}
