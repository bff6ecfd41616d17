//! What an export carries beside its data.

use reflexa_source::atomic_file::cannot_write;
use std::io;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::WriteError;
use crate::Simulation;
use reflexa_source::atomic_file::write_file;
use reflexa_source::document::role_path::within_role;

/// The key in a Parquet file's metadata.
pub(super) const ABOUT_KEY: &str = "reflexa";

/// Columns of your own for an export, and a note of what produced it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Labels {
    pub(super) columns: Vec<(String, String)>,
    pub(super) about: Option<Map<String, Value>>,
}

fn number(value: f64) -> Value {
    if value.is_finite() { json!(value) } else { json!(value.to_string()) }
}

impl Labels {
    /// Adds a column after the others, with this text in every row.
    pub fn column(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.columns.push((name.into(), text.into()));
        self
    }

    /// Adds the version, the seed, the step and every member's parameters as they are now. Parquet keeps this JSON
    /// in its metadata under `reflexa`; any other file gets it beside it, with `.about.json` added to its name.
    pub fn about(mut self, simulation: &Simulation) -> Self {
        let model = simulation.model();
        let member = |(index, name): (usize, &str)| {
            let (sets, own) = simulation.tuning(index);
            let params = model.params_of(index).map(|(path, param)| {
                let values: Vec<Value> = param.elements().map(&own).map(number).collect();
                (
                    within_role(path).to_owned(),
                    if let [only] = &values[..] { only.clone() } else { values.into() },
                )
            });
            json!({ "name": name, "sets": sets, "params": Map::from_iter(params) })
        };
        let about = json!({
            "reflexa": env!("CARGO_PKG_VERSION"),
            "title": model.title(),
            "seed": model.seed,
            "cast_seed": model.cast_seed.unwrap_or(model.seed),
            "step": model.step_size(),
            "duration": number(model.duration),
            "members": Vec::from_iter(model.members().enumerate().map(member)),
        });
        self.about.get_or_insert_default().extend(about.as_object().cloned().unwrap_or_default());
        self
    }

    /// Adds a text to that note, such as the command that was run.
    pub fn remark(mut self, key: &str, text: &str) -> Self {
        self.about.get_or_insert_default().insert(key.to_owned(), text.into());
        self
    }

    /// Turns the note of one run into that of a sweep which starts with it.
    pub(crate) fn of_sweep(mut self, run: u64, factors: Map<String, Value>) -> Self {
        let about = self.about.get_or_insert_default();
        let mut first = Map::from_iter([("run".to_owned(), json!(run))]);
        first.extend(["seed", "cast_seed", "members"].iter().filter_map(|key| about.remove_entry(*key)));
        about.extend([("factors".to_owned(), factors.into()), ("first_run".to_owned(), first.into())]);
        self
    }

    pub(super) fn json(&self) -> Option<String> {
        self.about.as_ref().and_then(|about| serde_json::to_string_pretty(about).ok())
    }

    /// The export's own columns and these must all have names of their own.
    pub(super) fn check<'a>(&'a self, own: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let mut seen = std::collections::HashSet::new();
        let twice =
            own.chain(self.columns.iter().map(|(name, _)| name.as_str())).find(|name| !seen.insert(*name));
        twice.map_or(Ok(()), |name| Err(io::Error::other(format!("two columns are called `{name}`"))))
    }

    /// A stream has no place beside it. Our note of a file that has been replaced would mislead, so it goes.
    pub(super) fn write_beside(&self, path: &Path) -> Result<(), WriteError> {
        let beside = path.with_added_extension("about.json");
        let is_ours =
            |text: Vec<u8>| serde_json::from_slice(&text).is_ok_and(|old: Value| old["reflexa"].is_string());
        match self.json() {
            _ if !path.is_file() => Ok(()),
            Some(json) => write_file(&beside, (json + "\n").as_bytes()),
            None if std::fs::read(&beside).is_ok_and(is_ours) => {
                std::fs::remove_file(&beside).map_err(cannot_write(&beside))
            }
            None => Ok(()),
        }
    }
}
