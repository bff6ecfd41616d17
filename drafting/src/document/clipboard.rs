//! Copying and pasting, as TOML text.

use std::collections::BTreeSet;

use emath::{Pos2, Rect};
use reflexa_source::document::Address;

use super::outline::{Key, Part, all_keys};
use super::saving::relink;
use super::toml::Toml;
use super::value;

/// Some things of a file at their places, with the params that they use.
pub fn copy(text: &str, from: &Address, placed: &[(Key, Pos2)]) -> Result<String, String> {
    let mut source = Toml::parse(text)?;
    let mut copy = Toml::parse("")?;
    let mut params = BTreeSet::new();
    for (key, _) in placed {
        source.rewrite_in(key, &mut |found| {
            params.insert(Key::new(Part::Param, &found.name));
            None
        });
    }
    for key in params.iter().chain(placed.iter().map(|(key, _)| key)) {
        copy.copy_from(&source, &key.path());
    }
    for (key, place) in placed {
        copy.set(&key.place_path(), value::point(*place));
    }
    relink(&mut copy, from, &nowhere(), |target| target);
    Ok(copy.text())
}

/// From here, every link to a file is absolute.
fn nowhere() -> Address {
    Address::Bundled(String::new())
}

/// Adds copied text with its top left corner at `at`. Names that are taken get a number, and wires
/// among the copies follow. Gives what was added.
pub fn paste(into: &mut Toml, address: &Address, text: &str, at: Pos2) -> Result<Vec<Key>, String> {
    let mut copy = Toml::parse(text).map_err(|_| "The clipboard does not hold a diagram's text.")?;
    relink(&mut copy, &nowhere(), address, |target| target);
    let mut added = Vec::new();
    for key in all_keys(copy.root()) {
        if key.part == Part::Param && into.get(&key.path()).is_some() {
            continue;
        }
        let free =
            key.freed(|other| other.is_taken(into.root()) || (*other != key && other.is_taken(copy.root())));
        if free != key {
            copy.rename_key(&key, &free.name);
        }
        added.push(free);
    }
    let places: Vec<Pos2> = added.iter().filter_map(|key| key.place(copy.root())).collect();
    let corner = Rect::from_points(&places).min;
    for (index, key) in added.iter().enumerate() {
        into.copy_from(&copy, &key.path());
        let offset =
            key.place(copy.root()).map_or(emath::vec2(0.0, 96.0 * index as f32), |place| place - corner);
        if key.part != Part::Param {
            into.set(&key.place_path(), value::point(at + offset));
        }
    }
    added.retain(|key| key.part != Part::Param);
    if added.is_empty() { Err("The clipboard has no blocks in it.".to_owned()) } else { Ok(added) }
}
