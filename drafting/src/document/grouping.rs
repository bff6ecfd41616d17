//! Moves some blocks into a subsystem of their own.

use std::collections::BTreeMap;

use emath::Pos2;
use reflexa_source::document::Address;
use reflexa_source::formula::Reference;
use toml_edit::InlineTable;

use super::outline::{Key, Part};
use super::references::{Fate, respelt};
use super::saving::relink;
use super::toml::{Toml, detached};
use super::value;

/// The signals that cross the new border one way: each with the name of its port.
#[derive(Default)]
struct Crossings(BTreeMap<String, String>);

impl Crossings {
    fn port(&mut self, part: Part, found: &Reference, is_taken: impl Fn(&Key) -> bool) -> String {
        let signal = found.port.as_ref().map_or(found.name.clone(), |port| format!("{}.{port}", found.name));
        let wanted = Key::new(part, signal.replace('.', "_"));
        let free = wanted.freed(|key| is_taken(key) || self.0.values().any(|name| *name == key.name));
        self.0.entry(signal).or_insert(free.name).clone()
    }
}

/// Replaces `blocks` by the block `name`, which uses `address`. Gives the text of that new diagram.
pub fn group(
    outer: &mut Toml,
    outer_address: &Address,
    blocks: &[String],
    name: &str,
    address: &Address,
) -> Result<String, String> {
    let mut inner = Toml::parse("format = 1\n")?;
    inner.set(&["title"], name);
    let keys: Vec<Key> = blocks.iter().map(|block| Key::new(Part::Block, block)).collect();
    let corner = keys.iter().filter_map(|key| key.place(outer.root())).reduce(Pos2::min);
    for key in &keys {
        inner.adopt(outer, key, key);
    }
    outer.remove_keys(&keys);
    relink(&mut inner, outer_address, address, |target| target);

    let mut inputs = Crossings::default();
    let mut params = Crossings::default();
    let is_param = |name: &str| outer.get(&["params", name]).is_some();
    inner.rewrite_all(&mut |found| {
        if blocks.contains(&found.name) {
            return None;
        }
        let port = if is_param(&found.name) {
            params.port(Part::Param, found, |key| blocks.contains(&key.name))
        } else {
            inputs.port(Part::Input, found, |key| blocks.contains(&key.name) || is_param(&key.name))
        };
        Some(respelt(found, &port, None))
    });
    let mut outputs = Crossings::default();
    outer.rewrite_all(&mut |found| {
        if !blocks.contains(&found.name) {
            return None;
        }
        Some(respelt(found, name, Some(&outputs.port(Part::Output, found, |_| false))))
    });
    outer.rewrite_param_names(&|path| match path.split_once('/') {
        Some((first, _)) if blocks.iter().any(|block| block == first) => {
            Fate::Renamed(format!("{name}/{path}"))
        }
        _ => Fate::Kept,
    });

    outer.set(&["blocks", name, "use"], address.to_string());
    for (signal, port) in &params.0 {
        if let Some(item) = outer.get(&["params", signal]) {
            inner.insert(&["params", port], detached(item));
        }
    }
    for port in inputs.0.values() {
        inner.set(&["inputs", port], InlineTable::from_iter([("default", 0)]));
    }
    for (signal, port) in inputs.0.iter().chain(&params.0) {
        outer.set(&["blocks", name, port], signal);
    }
    for (signal, port) in &outputs.0 {
        inner.set(&["outputs", port], signal);
    }
    outer.set(&["layout", name], value::point(corner.unwrap_or(Pos2::ZERO)));
    Ok(inner.text())
}
