//! Finds and rewrites the names in a file's formulas and in its audience.

use std::collections::HashSet;

use reflexa_runtime::blocks::{Field, FieldKind};
use reflexa_source::document::diagram::USUAL_SOUND_INPUT;
use reflexa_source::formula::{Reference, references};
use toml_edit::{InlineTable, Item, TableLike, Value};

use super::outline::{Key, Part, all_keys, type_of};
use super::toml::{Toml, detached, entries, find, keep_if_emptied, keys, rename_key, replace};
use super::value;

/// The paths of the signals in one field of a table, and in the tables within that.
pub fn signal_paths(table: &Item, field: &Field) -> Vec<Vec<String>> {
    let Some(given) = find(table, &[field.name]) else { return Vec::new() };
    let name = field.name.to_owned();
    match field.kind {
        FieldKind::Signal | FieldKind::Operands | FieldKind::Rows => vec![vec![name]],
        FieldKind::Values if given.is_str() => vec![vec![name]],
        FieldKind::Values => entries(given).into_iter().map(|key| vec![name.clone(), key]).collect(),
        FieldKind::Records | FieldKind::Sequence => {
            let mut paths = Vec::new();
            for key in entries(given) {
                let Some(inner) = find(given, &[&key]) else { continue };
                for within in field.entries.iter().flat_map(|entry| signal_paths(inner, entry)) {
                    paths.push([vec![name.clone(), key.clone()], within].concat());
                }
            }
            paths
        }
        _ => Vec::new(),
    }
}

/// The paths of the formulas within a block or an output.
fn formula_paths(part: Part, item: &Item) -> Vec<Vec<String>> {
    let path = |keys: &[&str]| keys.iter().map(|&key| key.to_owned()).collect::<Vec<_>>();
    let of_field = |field: String| {
        let declared = type_of(item).and_then(|block| block.fields.iter().find(|known| known.name == field));
        match (field.as_str(), declared) {
            ("type" | "use" | "doc", _) => vec![],
            (key @ ("enable" | "trigger"), _) if find(item, &[key, "when"]).is_some() => {
                vec![path(&[key, "when"])]
            }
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

pub fn rewrite_value(value: &mut Value, rewrite: &mut Rewrite) {
    if let Some(items) = value.as_array_mut() {
        for item in items.iter_mut() {
            rewrite_value(item, rewrite);
        }
        return;
    }
    let Some(old) = value.as_str() else { return };
    let mut new = old.to_owned();
    for reference in references(old).iter().rev() {
        if let Some(text) = rewrite(reference) {
            new.replace_range(reference.span.clone(), &text);
        }
    }
    if new != old {
        replace(value, if new == "0" { value::number(0.0) } else { new.into() });
    }
}

/// A reference with another name and port, and the same indices.
pub fn respelt(reference: &Reference, name: &str, port: Option<&str>) -> String {
    let indices: String = reference.indices.iter().map(|index| format!("[{index}]")).collect();
    let slice = reference.slice.map_or(String::new(), |slice| slice.to_string());
    format!("{name}{}{indices}{slice}", port.map_or(String::new(), |port| format!(".{port}")))
}

/// What an edit does to a param that the audience names.
#[derive(PartialEq)]
pub enum Fate {
    Kept,
    Renamed(String),
    Dropped,
}

/// Gives the fate of a name.
pub type Judge<'a> = dyn Fn(&str) -> Fate + 'a;

fn rewrite_keys(item: Option<&mut Item>, judge: &Judge) {
    let Some(item) = item else { return };
    let Some(table): Option<&mut dyn TableLike> = item.as_table_like_mut() else { return };
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        match judge(&key) {
            Fate::Kept => {}
            Fate::Renamed(new) => rename_key(table, &key, &new),
            Fate::Dropped => _ = table.remove(&key),
        }
    }
    keep_if_emptied(item);
}

fn rewrite_names(item: Option<&mut Item>, judge: &Judge) {
    let Some(names) = item.and_then(Item::as_array_mut) else { return };
    names.retain(|name| name.as_str().map(judge) != Some(Fate::Dropped));
    for name in names.iter_mut() {
        if let Some(Fate::Renamed(new)) = name.as_str().map(judge) {
            replace(name, new.into());
        }
    }
}

impl Toml {
    pub fn rewrite_in(&mut self, key: &Key, rewrite: &mut Rewrite) {
        for inner in self.get(&key.path()).map_or(Vec::new(), |item| formula_paths(key.part, item)) {
            let path: Vec<&str> = key.path().into_iter().chain(inner.iter().map(String::as_str)).collect();
            if let Some(value) = self.get_mut(&path).and_then(Item::as_value_mut) {
                rewrite_value(value, rewrite);
            }
        }
    }

    pub fn rewrite_all(&mut self, rewrite: &mut Rewrite) {
        for key in all_keys(self.root()) {
            self.rewrite_in(&key, rewrite);
        }
    }

    /// Renames or drops the params that sets, members and cues name. `judge` gets a name without its indices.
    pub fn rewrite_param_names(&mut self, judge: &Judge) {
        let with_indices = |key: &str| with_indices(key, judge);
        for set in self.keys(&["sets"]) {
            rewrite_keys(self.get_mut(&["sets", &set]), &with_indices);
        }
        for member in self.keys(&["members"]) {
            rewrite_keys(self.get_mut(&["members", &member, "params"]), &with_indices);
        }
        for cue in self.cues() {
            rewrite_keys(cue.get_mut("params"), &with_indices);
            rewrite_names(cue.get_mut("clear"), &with_indices);
        }
    }

    /// Renames something, and all that refers to it within the file.
    pub fn rename_key(&mut self, key: &Key, to: &str) {
        self.rename(&[key.part.table()], &key.name, to);
        let place = key.place_path();
        if !key.part.is_annotation() {
            self.rename(&place[..place.len() - 1], &key.name, to);
        }
        if key.part.is_signal() {
            self.rename(&["view"], &key.name, to);
            self.rewrite_all(&mut |found| {
                (found.name == key.name).then(|| respelt(found, to, found.port.as_deref()))
            });
        }
    }

    /// Has what reads an output of a block follow its new name, or else read 0.
    pub fn rename_output(&mut self, block: &str, from: &str, to: Option<&str>) {
        self.rewrite_all(&mut |found| {
            let is_meant = found.name == block && found.port.as_deref() == Some(from);
            is_meant.then(|| to.map_or("0".to_owned(), |to| respelt(found, block, Some(to))))
        });
    }

    /// Removes things with their places and views, and leaves what refers to them.
    pub fn remove_keys(&mut self, keys: &[Key]) {
        let names = |is_meant: &dyn Fn(Part) -> bool| -> HashSet<&str> {
            keys.iter().filter(|key| is_meant(key.part)).map(|key| key.name.as_str()).collect()
        };
        for part in Part::ALL {
            self.remove_all(&[part.table()], &names(&|own| own == part));
        }
        self.remove_all(&["layout", "outputs"], &names(&|part| part == Part::Output));
        self.remove_all(&["layout"], &names(&Part::is_signal));
        self.remove_all(&["view"], &names(&Part::is_signal));
    }

    /// Removes things. What was wired to them gets 0.
    pub fn delete_keys(&mut self, keys: &[Key]) {
        self.remove_keys(keys);
        let signals: HashSet<&str> =
            keys.iter().filter(|key| key.part.is_signal()).map(|key| key.name.as_str()).collect();
        self.rewrite_all(&mut |found| signals.contains(found.name.as_str()).then(|| "0".to_owned()));
    }

    /// Takes something from another file under a new name, with its view.
    pub fn adopt(&mut self, from: &Self, key: &Key, new: &Key) {
        let views = key.view_path().zip(new.view_path());
        for (old, new) in views.into_iter().chain([(key.path(), new.path())]) {
            if let Some(item) = from.get(&old) {
                self.insert(&new, detached(item));
            }
        }
    }

    /// Renames or drops the inputs that cues name. `judge` is as for params.
    pub fn rewrite_input_names(&mut self, judge: &Judge) {
        let judge = |key: &str| with_indices(key, judge);
        for cue in self.cues() {
            rewrite_keys(cue.get_mut("inputs"), &judge);
            let into = cue.get("into").and_then(Item::as_str).unwrap_or(USUAL_SOUND_INPUT);
            match judge(into) {
                _ if !cue.contains_key("sound") => {}
                Fate::Renamed(new) => _ = cue.insert("into", toml_edit::value(new)),
                Fate::Dropped => {
                    cue.remove("sound");
                    cue.remove("into");
                    cue.entry("inputs").or_insert(toml_edit::value(InlineTable::new()));
                }
                Fate::Kept => {}
            }
        }
    }
}

fn with_indices(key: &str, judge: &Judge) -> Fate {
    let (name, indices) = key.split_at(key.find('[').unwrap_or(key.len()));
    match judge(name) {
        Fate::Renamed(new) => Fate::Renamed(new + indices),
        other => other,
    }
}
