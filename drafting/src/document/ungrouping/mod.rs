//! Puts a subsystem's blocks in its place.

mod ports;

use std::collections::HashMap;

use emath::{Pos2, Rect, vec2};
use reflexa_source::document::Address;
use reflexa_source::document::names::whole_name;
use toml_edit::Item;

use self::ports::{Port, add_formula, plain_wire};
use super::clipboard::free_names;
use super::draft::Draft;
use super::outline::{Key, Part, all_keys};
use super::references::{Fate, respelt};
use super::saving::relink;
use super::toml::{Toml, detached};
use super::value;
use crate::figure::{Figure, snapped};

/// Gives the things that have taken its place.
pub fn ungroup(
    outer: &mut Toml,
    draft: &mut Draft,
    address: &Address,
    block: &str,
) -> Result<Vec<Key>, String> {
    let own = Key::new(Part::Block, block);
    let used =
        own.field(outer.root(), "use").and_then(Item::as_str).ok_or("Select a subsystem to ungroup.")?;
    let inner_address = address.follow(used).identity();
    let mut inner = draft.open(&inner_address)?;
    relink(&mut inner, &inner_address, address, |target| target);
    let given = outer.get(&own.path()).cloned().unwrap_or_default();
    let is_port =
        |name| [Part::Input, Part::Param].iter().any(|part| inner.get(&[part.table(), name]).is_some());
    if let Some(key) = ["enable", "trigger", "every", "reset"]
        .into_iter()
        .find(|key| given.get(key).is_some() && !is_port(key))
    {
        return Err(format!("{block} has `{key}`, which only a subsystem can have. Remove that first."));
    }
    let places = places_within(draft, address, &inner_address, &own);
    outer.remove_keys(std::slice::from_ref(&own));

    let mut wires = HashMap::new();
    let mut keys = all_keys(inner.root());
    keys.retain(|key| {
        let wire = Port::of(key, &inner, &given).and_then(|port| port.needless_for(outer));
        wires.extend(wire.map(|wire| (key.name.clone(), wire.to_owned())));
        wire.is_none() && key.part != Part::Output
    });
    // What still reads the subsystem must not be taken to mean one of its blocks.
    outer.set(&["blocks", block, "type"], "formula");
    let renamed = free_names(&keys, &inner, outer);
    inner.rewrite_all(&mut |found| {
        let new = wires.get(&found.name).or(renamed.signals.get(&found.name))?;
        Some(respelt(found, new, found.port.as_deref().filter(|_| !wires.contains_key(&found.name))))
    });
    let mut added = Vec::new();
    for (key, new) in keys.iter().zip(&renamed.keys) {
        let new = match Port::of(key, &inner, &given) {
            Some(port) => port.replace(outer, new),
            None => {
                outer.adopt(&inner, key, new);
                new.clone()
            }
        };
        if key.part == Part::Block {
            draft.note_rename(address, &Key::new(Part::Block, format!("{block}/{}", key.name)), &new.name);
        }
        added.push((key.clone(), new));
    }
    added.extend(replace_outputs(outer, &inner, block));
    outer.remove(&own.path());
    let is_wired = |name: &str| {
        Port::of(&Key::new(Part::Param, name), &inner, &given).is_some_and(|port| port.is_wired())
    };
    carry_params(outer, &inner, block, &renamed.signals, is_wired);
    follow_in_ancestors(draft, address, block, &renamed.signals)?;

    added.retain(|(_, new)| new.part != Part::Param);
    let corner = places.values().copied().reduce(Pos2::min).unwrap_or_default();
    for (index, (old, new)) in added.iter().enumerate() {
        let beside = corner + vec2(-160.0, 64.0 * index as f32);
        outer.set(&new.place_path(), value::point(places.get(old).copied().unwrap_or(beside)));
    }
    Ok(added.into_iter().map(|(_, new)| new).collect())
}

/// Where the subsystem's things go: where it was if there is room, or else below everything.
fn places_within(draft: &Draft, outer: &Address, inner: &Address, block: &Key) -> HashMap<Key, Pos2> {
    let [outer, inner] = [outer, inner].map(|address| {
        let used = draft.workspace.instances.iter().find(|(_, known)| known == address);
        used.map(|(prefix, _)| Figure::new(draft.workspace, prefix, &mut Default::default()))
            .unwrap_or_default()
    });
    let is_kept = |(key, _): &(&Key, Rect)| !matches!(key.part, Part::Input | Part::Output);
    let taken = inner.boxes().filter(is_kept).map(|(_, rect)| rect).reduce(Rect::union).unwrap_or(Rect::ZERO);
    let was_at = outer.boxes().find(|(key, _)| *key == block).map_or(Pos2::ZERO, |(_, rect)| rect.min);
    let wanted = Rect::from_min_size(was_at, taken.size());
    let is_in_the_way =
        |(key, rect): (&Key, Rect)| key != block && rect.intersects(wanted) && !rect.contains_rect(wanted);
    let shift = if outer.boxes().any(is_in_the_way) {
        snapped(outer.bounds().left_bottom() + vec2(0.0, 56.0) - inner.bounds().min.to_vec2()).to_vec2()
    } else {
        was_at - taken.min
    };
    inner.boxes().map(|(key, rect)| (key.clone(), rect.min + shift)).collect()
}

/// Has what read the subsystem read its signals. Gives the outputs that have become formulas, with those.
fn replace_outputs(outer: &mut Toml, inner: &Toml, block: &str) -> Vec<(Key, Key)> {
    let mut formulas = Vec::new();
    for (index, name) in inner.keys(&["outputs"]).into_iter().enumerate() {
        let output = Key::new(Part::Output, &name);
        let Some(from) = output.field(inner.root(), "from") else { continue };
        let formula = Key::new(Part::Block, &name).freed(|key| key.is_taken(outer.root()));
        let signal = plain_wire(from).unwrap_or(&formula.name);
        let mut is_read = false;
        outer.rewrite_all(&mut |found| {
            let is_meant =
                found.name == block && found.port.as_ref().map_or(index == 0, |port| *port == name);
            is_read |= is_meant;
            is_meant.then(|| respelt(found, signal, None))
        });
        if is_read && plain_wire(from).is_none() {
            add_formula(outer, &formula.name, detached(from).into_value().unwrap_or(0.into()));
            formulas.push((output, formula));
        }
    }
    formulas
}

/// A param's path in the subsystem, as it is once that is ungrouped.
fn lifted(path: &str, renamed: &HashMap<String, String>) -> String {
    let (name, rest) = path.split_at(path.find(['/', '[']).unwrap_or(path.len()));
    format!("{}{rest}", renamed.get(name).map_or(name, String::as_str))
}

/// Has sets, members and cues name the params as they are now. The subsystem's own sets come along.
fn carry_params(
    outer: &mut Toml,
    inner: &Toml,
    block: &str,
    renamed: &HashMap<String, String>,
    is_wired: impl Fn(&str) -> bool,
) {
    outer.rewrite_param_names(&|path| match path.strip_prefix(&format!("{block}/")) {
        Some(within) => Fate::Renamed(lifted(within, renamed)),
        None => Fate::Kept,
    });
    for set in inner.keys(&["sets"]) {
        let outer_keys = outer.keys(&["sets", &set]);
        for key in inner.keys(&["sets", &set]) {
            let new = lifted(&key, renamed);
            if let Some(item) = inner.get(&["sets", &set, &key])
                && !outer_keys.contains(&new)
                && !is_wired(whole_name(&key))
            {
                outer.insert(&["sets", &set, &new], detached(item));
            }
        }
        // The outer values win, so they come last.
        for key in outer_keys {
            outer.move_last(&["sets", &set, &key]);
        }
    }
}

fn follow_in_ancestors(
    draft: &mut Draft,
    address: &Address,
    block: &str,
    renamed: &HashMap<String, String>,
) -> Result<(), String> {
    for ancestor in draft.ancestors(address) {
        let mut toml = draft.open(&ancestor.address)?;
        let before = toml.text();
        toml.rewrite_param_names(&|path| match path.strip_prefix(&format!("{}{block}/", ancestor.prefix)) {
            Some(within) => Fate::Renamed(format!("{}{}", ancestor.prefix, lifted(within, renamed))),
            None => Fate::Kept,
        });
        if toml.text() != before {
            draft.write(&ancestor.address, toml.text());
        }
    }
    Ok(())
}
