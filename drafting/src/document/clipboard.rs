//! Copying and pasting, as TOML text.

use std::collections::{BTreeSet, HashMap, HashSet};

use emath::{Pos2, Rect};
use reflexa_source::document::Address;

use super::outline::{Key, Namer, Part, all_keys};
use super::references::respelt;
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
        copy.adopt(&source, key, key);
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
    let mut keys = all_keys(copy.root());
    keys.retain(|key| key.part != Part::Param || into.get(&key.path()).is_none());
    let renamed = free_names(&keys, &copy, into);
    copy.rewrite_all(&mut |found| {
        renamed.signals.get(&found.name).map(|new| respelt(found, new, found.port.as_deref()))
    });
    let places: Vec<Pos2> = keys.iter().filter_map(|key| key.place(copy.root())).collect();
    let corner = Rect::from_points(&places).min;
    for (index, (key, new)) in keys.iter().zip(&renamed.keys).enumerate() {
        into.adopt(&copy, key, new);
        let offset =
            key.place(copy.root()).map_or(emath::vec2(0.0, 96.0 * index as f32), |place| place - corner);
        if key.part != Part::Param {
            into.set(&new.place_path(), value::point(at + offset));
        }
    }
    let mut added = renamed.keys;
    added.retain(|key| key.part != Part::Param);
    if added.is_empty() { Err("The clipboard has no blocks in it.".to_owned()) } else { Ok(added) }
}

/// What some things of one file are to be called in another.
#[derive(Default)]
pub struct Renamed {
    pub keys: Vec<Key>,
    /// The names that change, of those that formulas can name.
    pub signals: HashMap<String, String>,
}

pub fn free_names(keys: &[Key], from: &Toml, into: &Toml) -> Renamed {
    let mut renamed = Renamed::default();
    let mut namer = Namer::default();
    let mut given = HashSet::new();
    for key in keys {
        let new = namer.free(key, |other| {
            let is_anothers = other != key && (other.is_taken(from.root()) || given.contains(&other.name));
            other.is_taken(into.root()) || is_anothers
        });
        if new != *key && key.part.is_signal() {
            renamed.signals.insert(key.name.clone(), new.name.clone());
        }
        given.insert(new.name.clone());
        renamed.keys.push(new);
    }
    renamed
}
