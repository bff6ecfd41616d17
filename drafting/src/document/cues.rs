//! Changes to the list of cues.

use std::path::PathBuf;

use reflexa_runtime::transcript::{Cue, Curve};
use reflexa_source::document::Address;
use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Value};

use super::saving::link;
use super::toml::Toml;
use super::value;

#[derive(Clone, Debug)]
pub enum CueEdit {
    /// It comes last in the file.
    Add(InlineTable),
    /// Has a cue, by its place in the file, play a file.
    Sound(usize, PathBuf),
    Remove(usize),
}

impl CueEdit {
    pub fn apply(self, toml: &mut Toml, address: &Address) {
        match self {
            Self::Add(mut cue) => {
                if toml.entries(&["cues"]).is_empty() {
                    toml.insert(&["cues"], Item::ArrayOfTables(ArrayOfTables::new()));
                }
                cue.decor_mut().clear();
                toml.insert(&["cues", ""], Item::Table(cue.into_table()));
            }
            Self::Sound(index, path) => {
                let file = link(address, &Address::File(path).identity());
                toml.set(&["cues", &index.to_string(), "sound"], file);
            }
            Self::Remove(index) => _ = toml.remove(&["cues", &index.to_string()]),
        }
    }
}

/// An input's value in a cue: a plain number, if that says the same.
pub fn curve_value(curve: &Curve) -> Value {
    if let [[0.0, only]] = curve.points[..] {
        return value::number(only);
    }
    let mut table = InlineTable::from_iter([("points", value::rows(curve.points.as_flattened(), Some(2)))]);
    if !curve.is_linear {
        table.insert("between", "hold".into());
    }
    table.into()
}

/// `doc` is what the timeline calls it.
pub fn written(cue: &Cue, doc: Option<&str>) -> InlineTable {
    let names = |names: &[String]| Value::from(Array::from_iter(names));
    let inputs: InlineTable = cue.inputs.iter().map(|(name, curve)| (name, curve_value(curve))).collect();
    let params: InlineTable =
        cue.params.iter().map(|(name, values)| (name, value::numbers(values))).collect();
    let entries = [
        ("at", Some(value::number(cue.at))),
        ("doc", doc.map(Value::from)),
        ("members", cue.members.as_deref().map(names)),
        ("set", cue.sets.as_deref().map(names)),
        ("params", (!params.is_empty()).then(|| params.into())),
        ("clear", (!cue.clear.is_empty()).then(|| names(&cue.clear))),
        ("fade", (cue.fade > 0.0).then(|| value::number(cue.fade))),
        ("inputs", (!inputs.is_empty()).then(|| inputs.into())),
    ];
    entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}
