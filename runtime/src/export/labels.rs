//! What an export carries beside its data.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use reflexa_source::atomic_file::{Destination, cannot_write, is_stream};
use serde::Deserialize;
use serde_json::json;

use super::WriteError;
use super::about::{About, Members, Part, number};
use crate::Simulation;

/// The key in a Parquet file's metadata.
pub(super) const ABOUT_KEY: &str = "reflexa";

/// Columns of your own for an export, and a note of what produced it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Labels {
    pub(super) columns: Vec<(String, String)>,
    pub(super) about: Option<About>,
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
        let facts = [
            ("reflexa", json!(env!("CARGO_PKG_VERSION"))),
            ("title", json!(model.title())),
            ("seed", json!(model.seed())),
            ("cast_seed", json!(model.cast_seed())),
            ("step", json!(model.step_size())),
            ("solver", json!(model.solver().name())),
            ("duration", number(model.duration())),
        ];
        let about = self.about.get_or_insert_default();
        about.extend(facts.map(|(key, value)| (key.to_owned(), Part::Plain(value))));
        about.insert("members".to_owned(), Part::Members(Members(Arc::new(simulation.tunings()))));
        self
    }

    /// Adds a text to that note, such as the command that was run.
    pub fn remark(mut self, key: &str, text: &str) -> Self {
        self.about.get_or_insert_default().insert(key.to_owned(), Part::Plain(text.into()));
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
        let mut first_run = About::from([("run".to_owned(), Part::Plain(json!(number)))]);
        for key in ["seed", "cast_seed", "members"] {
            first_run.extend(about.remove_entry(key));
        }
        let factors = factors.into_iter().map(|(name, levels)| (name.to_owned(), json!(levels)));
        about.insert("factors".to_owned(), Part::Plain(factors.collect()));
        about.insert("first_run".to_owned(), Part::Nested(first_run));
        labels
    }

    /// For Parquet, which takes it as one text.
    pub(super) fn json(&self) -> Option<String> {
        self.about.as_ref().and_then(|about| serde_json::to_string(about).ok())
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
        if is_stream(path) {
            return Ok(());
        }
        let beside = path.with_added_extension("about.json");
        let written = match &self.about {
            Some(about) => write_about(about, &beside),
            None if is_ours(&beside) => std::fs::remove_file(&beside),
            None => Ok(()),
        };
        written.map_err(cannot_write(&beside))
    }
}

fn write_about(about: &About, path: &Path) -> io::Result<()> {
    let mut file = BufWriter::new(Destination::create(path)?);
    serde_json::to_writer_pretty(&mut file, about)?;
    file.write_all(b"\n")?;
    file.into_inner()?.commit()
}

fn is_ours(note: &Path) -> bool {
    #[derive(Deserialize)]
    struct Signed {
        #[serde(rename = "reflexa")]
        _version: String,
    }
    File::open(note).is_ok_and(|file| serde_json::from_reader::<_, Signed>(BufReader::new(file)).is_ok())
}
