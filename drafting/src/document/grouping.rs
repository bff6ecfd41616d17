//! Moves some blocks into a subsystem of their own.

use std::collections::BTreeMap;

use emath::{Pos2, pos2};
use reflexa_runtime::authoring::{Address, Reference};
use toml_edit::InlineTable;

use super::outline::{Key, Part};
use super::references::respelt;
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
    let (mut inner, mut corner) = (Toml::parse("format = 1\n")?, Pos2::new(f32::MAX, f32::MAX));
    inner.set(&["title"], name);
    for block in blocks.iter().map(|block| Key::new(Part::Block, block)) {
        corner = block.place(outer.root()).map_or(corner, |place| corner.min(place));
        outer.remove(&block.place_path());
        outer.remove(&block.path()).into_iter().for_each(|item| inner.insert(&block.path(), detached(&item)));
    }
    relink(&mut inner, outer_address, address, |target| target);

    let (mut inputs, mut params, mut outputs) =
        (Crossings::default(), Crossings::default(), Crossings::default());
    let is_param = |name: &str| outer.get(&["params", name]).is_some();
    inner.rewrite_all(&mut |found| {
        let (crossings, part) =
            if is_param(&found.name) { (&mut params, Part::Param) } else { (&mut inputs, Part::Input) };
        let is_taken = |key: &Key| blocks.contains(&key.name) || part == Part::Input && is_param(&key.name);
        (!blocks.contains(&found.name)).then(|| respelt(found, &crossings.port(part, found, is_taken), None))
    });
    outer.rewrite_all(&mut |found| {
        blocks
            .contains(&found.name)
            .then(|| respelt(found, name, Some(&outputs.port(Part::Output, found, |_| false))))
    });
    outer.rewrite_param_names(&|path| {
        path.split_once('/')
            .filter(|(first, _)| blocks.iter().any(|block| block == first))
            .map(|_| Some(format!("{name}/{path}")))
    });

    outer.set(&["blocks", name, "use"], address.to_string());
    for (signal, port) in &params.0 {
        outer
            .get(&["params", signal])
            .into_iter()
            .for_each(|item| inner.insert(&["params", port], detached(item)));
    }
    inputs.0.values().for_each(|port| inner.set(&["inputs", port], InlineTable::from_iter([("default", 0)])));
    inputs.0.iter().chain(&params.0).for_each(|(signal, port)| outer.set(&["blocks", name, port], signal));
    outputs.0.iter().for_each(|(signal, port)| inner.set(&["outputs", port], signal));
    outer.set(&["layout", name], value::point(if corner.x < f32::MAX { corner } else { pos2(0.0, 0.0) }));
    Ok(inner.text())
}
