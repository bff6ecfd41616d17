//! Has the audience, and the diagrams that use this one, follow a new name or a deletion.

use reflexa_source::document::Address;

use super::draft::Draft;
use super::outline::{Key, Part};
use super::references::{Fate, respelt};
use super::toml::Toml;

/// `to` is the new name, or `None` for a deletion.
pub fn follow(
    toml: &mut Toml,
    draft: &mut Draft,
    address: &Address,
    key: &Key,
    to: Option<&str>,
) -> Result<(), String> {
    toml.rewrite_param_names(&|path| fate(path, "", key, to));
    for ancestor in draft.ancestors(address, &key.name) {
        let mut outer = draft.open(&ancestor.address)?;
        let before = outer.text();
        let has_a_bare_name = key.part == Part::Param && !ancestor.hides_the_name;
        outer.rewrite_param_names(&|path| {
            let is_bare = has_a_bare_name && !path.starts_with(&ancestor.prefix);
            fate(path, if is_bare { "" } else { &ancestor.prefix }, key, to)
        });
        let block = ancestor.prefix.trim_end_matches('/');
        let is_the_parent = !block.contains('/');
        if is_the_parent {
            follow_port(&mut outer, block, key, to);
        }
        if outer.text() != before {
            draft.write(&ancestor.address, outer.text());
        }
    }
    Ok(())
}

/// What becomes of a param's path, in a diagram from which `prefix` leads to the changed one.
fn fate(path: &str, prefix: &str, key: &Key, to: Option<&str>) -> Fate {
    let Some(rest) = path.strip_prefix(prefix).and_then(|within| within.strip_prefix(&key.name)) else {
        return Fate::Kept;
    };
    let is_meant = match key.part {
        Part::Param => rest.is_empty(),
        Part::Block => rest.starts_with('/'),
        _ => false,
    };
    match to {
        _ if !is_meant => Fate::Kept,
        Some(to) => Fate::Renamed(format!("{prefix}{to}{rest}")),
        None => Fate::Dropped,
    }
}

/// Mends the wires of the subsystem `block`.
fn follow_port(parent: &mut Toml, block: &str, key: &Key, to: Option<&str>) {
    match (key.part, to) {
        (Part::Param | Part::Input, Some(to)) => parent.rename(&["blocks", block], &key.name, to),
        (Part::Param | Part::Input, None) => _ = parent.remove(&["blocks", block, &key.name]),
        (Part::Output, _) => parent.rewrite_all(&mut |found| {
            if found.name != block || found.port.as_ref() != Some(&key.name) {
                return None;
            }
            Some(to.map_or("0".to_owned(), |to| respelt(found, block, Some(to))))
        }),
        (Part::Block | Part::Note, _) => {}
    }
}
