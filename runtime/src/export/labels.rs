//! What an export carries beside its data.

use std::io;
use std::path::Path;

use reflexa_source::atomic_file::{cannot_write, write_file};
use reflexa_source::document::role_path::within_role;
use serde_json::{Map, Value, json};

use super::WriteError;
use crate::Simulation;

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

    /// Adds the version, the seed, the step and every member's parameters as they are now. Parquet keeps this
    /// JSON in its metadata under `reflexa`; any other file gets it beside it, with `.about.json` added to
    /// its name.
    pub fn about(mut self, simulation: &Simulation) -> Self {
        let model = simulation.model();
        let member = |(index, name): (usize, &str)| {
            let state = simulation.member_state(index)?;
            let mut params = Map::new();
            for param in model.member(index)?.params() {
                let value = match state.value(&param) {
                    &[only] => number(only),
                    several => several.iter().copied().map(number).collect(),
                };
                params.insert(within_role(param.name()).to_owned(), value);
            }
            let sets: Vec<&str> = state.sets().collect();
            Some(json!({ "name": name, "sets": sets, "params": params }))
        };
        let members: Vec<Value> = model.members().enumerate().filter_map(member).collect();
        let about = json!({
            "reflexa": env!("CARGO_PKG_VERSION"),
            "title": model.title(),
            "seed": model.seed(),
            "cast_seed": model.cast_seed(),
            "step": model.step_size(),
            "duration": number(model.duration()),
            "members": members,
        });
        self.about.get_or_insert_default().extend(about.as_object().cloned().unwrap_or_default());
        self
    }

    /// Adds a text to that note, such as the command that was run.
    pub fn remark(mut self, key: &str, text: &str) -> Self {
        self.about.get_or_insert_default().insert(key.to_owned(), text.into());
        self
    }

    /// As [`about`](Self::about), for a study of many runs: the levels of each of its factors, and the seeds
    /// and members of its first run, which has this number.
    pub fn about_study<'a>(
        self,
        first: &Simulation,
        number: u64,
        factors: impl IntoIterator<Item = (&'a str, &'a [String])>,
    ) -> Self {
        let mut labels = self.about(first);
        let about = labels.about.get_or_insert_default();
        let mut first_run = Map::from_iter([("run".to_owned(), json!(number))]);
        for key in ["seed", "cast_seed", "members"] {
            first_run.extend(about.remove_entry(key));
        }
        let factors = factors.into_iter().map(|(name, levels)| (name.to_owned(), json!(levels)));
        about.insert("factors".to_owned(), factors.collect());
        about.insert("first_run".to_owned(), first_run.into());
        labels
    }

    pub(super) fn json(&self) -> Option<String> {
        self.about.as_ref().and_then(|about| serde_json::to_string_pretty(about).ok())
    }

    /// The export's own columns and these must all have names of their own.
    pub(super) fn check<'a>(&'a self, own: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let mut seen = std::collections::HashSet::new();
        for name in own.chain(self.columns.iter().map(|(name, _)| name.as_str())) {
            if !seen.insert(name) {
                return Err(io::Error::other(format!("two columns are called `{name}`")));
            }
        }
        Ok(())
    }

    /// A stream has no place beside it. Our note of a file that has been replaced would mislead, so it goes.
    pub(super) fn write_beside(&self, path: &Path) -> Result<(), WriteError> {
        if !path.is_file() {
            return Ok(());
        }
        let beside = path.with_added_extension("about.json");
        let is_ours =
            |text: Vec<u8>| serde_json::from_slice(&text).is_ok_and(|old: Value| old["reflexa"].is_string());
        match self.json() {
            Some(json) => write_file(&beside, (json + "\n").as_bytes()),
            None if std::fs::read(&beside).is_ok_and(is_ours) => {
                std::fs::remove_file(&beside).map_err(cannot_write(&beside))
            }
            None => Ok(()),
        }
    }
}
