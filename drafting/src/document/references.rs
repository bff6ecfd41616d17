//! Finds and rewrites the names in a file's formulas and in its audience.

use reflexa_runtime::authoring::{Reference, references};
use reflexa_runtime::blocks::{Field, FieldKind};
use toml_edit::{Item, TableLike, Value};

use super::outline::{Key, Part, type_of};
use super::toml::{Toml, entries, find, keys, rename_key, replace};
use super::value;

/// The paths of the signals in one field of a table, and in the tables within that.
pub fn signal_paths(table: &Item, field: &Field) -> Vec<Vec<String>> {
    let Some(given) = find(table, &[field.name]) else { return Vec::new() };
    let of_entry = |key: String| -> Vec<Vec<String>> {
        let inner = find(given, &[&key])
            .into_iter()
            .flat_map(|inner| field.entries.iter().flat_map(|entry| signal_paths(inner, entry)));
        inner.map(|path| [vec![key.clone()], path].concat()).collect()
    };
    let within = match field.kind {
        FieldKind::Signal | FieldKind::Operands | FieldKind::Rows => vec![Vec::new()],
        FieldKind::Values => keys(given, &[]).into_iter().map(|key| vec![key]).collect(),
        FieldKind::Records | FieldKind::Sequence => entries(given).into_iter().flat_map(of_entry).collect(),
        _ => Vec::new(),
    };
    within.into_iter().map(|path| [vec![field.name.to_owned()], path].concat()).collect()
}

/// The paths of the formulas within a block or an output.
fn formula_paths(part: Part, item: &Item) -> Vec<Vec<String>> {
    let path = |keys: &[&str]| keys.iter().map(|&key| key.to_owned()).collect::<Vec<_>>();
    let of_field = |field: String| {
        let declared = type_of(item).and_then(|block| block.fields.iter().find(|known| known.name == field));
        match (field.as_str(), declared) {
            ("type" | "use" | "doc", _) => vec![],
            ("enable", _) if find(item, &["enable", "when"]).is_some() => vec![path(&["enable", "when"])],
            (_, Some(declared)) => signal_paths(item, declared),
            (_, None) => vec![path(&[&field])],
        }
    };
    match part {
        Part::Block => keys(item, &[]).into_iter().flat_map(of_field).collect(),
        Part::Output => vec![path(if item.is_table_like() { &["from"] } else { &[] })],
        _ => vec![],
    }
}

/// Gives a reference's new text, or `None` to leave it.
pub type Rewrite<'a> = dyn FnMut(&Reference) -> Option<String> + 'a;

fn rewrite_value(value: &mut Value, rewrite: &mut Rewrite) {
    if let Some(items) = value.as_array_mut() {
        return items.iter_mut().for_each(|item| rewrite_value(item, rewrite));
    }
    let Some(old) = value.as_str() else { return };
    let mut new = old.to_owned();
    for reference in references(old).iter().rev() {
        rewrite(reference).into_iter().for_each(|text| new.replace_range(reference.span.clone(), &text));
    }
    if new != old {
        replace(value, if new == "0" { value::number(0.0) } else { new.into() });
    }
}

/// A reference with another name and port, and the same indices.
pub fn respelt(reference: &Reference, name: &str, port: Option<&str>) -> String {
    let indices: String = reference.indices.iter().map(|index| format!("[{index}]")).collect();
    format!("{name}{}{indices}", port.map_or(String::new(), |port| format!(".{port}")))
}

impl Toml {
    pub fn rewrite_in(&mut self, key: &Key, rewrite: &mut Rewrite) {
        for inner in self.get(&key.path()).map_or(Vec::new(), |item| formula_paths(key.part, item)) {
            let path: Vec<&str> = key.path().into_iter().chain(inner.iter().map(String::as_str)).collect();
            self.get_mut(&path)
                .and_then(Item::as_value_mut)
                .into_iter()
                .for_each(|value| rewrite_value(value, rewrite));
        }
    }

    pub fn rewrite_all(&mut self, rewrite: &mut Rewrite) {
        super::outline::all_keys(self.root()).iter().for_each(|key| self.rewrite_in(key, rewrite));
    }

    /// Renames or drops the params that sets, members and cues name. `change` gets a name without its
    /// indices, and gives `Some(None)` to drop it.
    pub fn rewrite_param_names(&mut self, change: &dyn Fn(&str) -> Option<Option<String>>) {
        let changed = |key: &str| {
            let (name, indices) = key.split_at(key.find('[').unwrap_or(key.len()));
            change(name).map(|new| new.map(|new| new + indices))
        };
        let rewrite = |item: Option<&mut Item>| {
            let Some(table): Option<&mut dyn TableLike> = item.and_then(Item::as_table_like_mut) else {
                return;
            };
            for key in table.iter().map(|(key, _)| key.to_owned()).collect::<Vec<_>>() {
                match changed(&key) {
                    Some(Some(new)) => rename_key(table, &key, &new),
                    Some(None) => _ = table.remove(&key),
                    None => {}
                }
            }
        };
        self.keys(&["sets"]).iter().for_each(|set| rewrite(self.get_mut(&["sets", set])));
        self.keys(&["members"])
            .iter()
            .for_each(|member| rewrite(self.get_mut(&["members", member, "params"])));
        for cue in self.cues() {
            rewrite(cue.get_mut("params"));
            if let Some(names) = cue.get_mut("clear").and_then(Item::as_array_mut) {
                names.retain(|name| name.as_str().and_then(changed) != Some(None));
                for name in names.iter_mut() {
                    name.as_str()
                        .and_then(changed)
                        .flatten()
                        .into_iter()
                        .for_each(|new| replace(name, new.into()));
                }
            }
        }
    }

    /// Renames something, and all that refers to it within the file.
    pub fn rename_key(&mut self, key: &Key, to: &str) {
        self.rename(&[key.part.table()], &key.name, to);
        let place = key.place_path();
        if key.part != Part::Note {
            self.rename(&place[..place.len() - 1], &key.name, to);
        }
        if key.part.is_signal() {
            self.rewrite_all(&mut |found| {
                (found.name == key.name).then(|| respelt(found, to, found.port.as_deref()))
            });
        }
    }

    /// Removes something. What was wired to it gets 0.
    pub fn delete_key(&mut self, key: &Key) {
        self.remove(&key.place_path());
        self.remove(&key.path());
        if key.part.is_signal() {
            self.rewrite_all(&mut |found| (found.name == key.name).then(|| "0".to_owned()));
        }
    }
}
