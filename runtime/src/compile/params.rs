//! The parameters of a flattened diagram, and how they are named from outside.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexMap;
use reflexa_blocks::random;

use crate::Error;
use reflexa_source::document::ports::{Setting, ValueNames};
use reflexa_source::document::role_path::within_role;
use reflexa_source::formula::literal::{Limits, Literal};
use reflexa_source::suggest::{listed, suggestion};

#[derive(Clone, Debug)]
pub struct Param {
    pub default: Literal,
    pub limits: Limits,
    pub unit: String,
    pub doc: String,
    /// For the elements of a vector or the columns of a matrix, and for a matrix's rows.
    pub labels: Vec<String>,
    pub rows: Vec<String>,
    pub value_names: ValueNames,
    /// Its first element's place among the elements of all parameters.
    pub first: usize,
    /// Keys the streams that its values are drawn from.
    pub stream_key: u64,
}

impl Param {
    pub fn element_labels(&self) -> Option<Vec<String>> {
        (self.default.columns.is_none() && self.labels.len() == self.default.width())
            .then(|| self.labels.clone())
    }

    pub fn elements(&self) -> Range<usize> {
        self.first..self.first + self.default.width()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Params {
    pub by_path: IndexMap<String, Param>,
    /// The default of each element.
    pub defaults: Vec<f64>,
    /// The prefix of each role.
    pub roles: Vec<String>,
    /// The parameter of each element.
    owners: Vec<usize>,
    /// The paths under each last part, with whether a wire has taken that parameter's place.
    by_name: HashMap<String, Vec<(String, bool)>>,
}

pub enum NotSettable {
    Wired(Error),
    Unknown(Error),
    /// The name is known, but not as it is written.
    Unclear(Error),
}

impl From<NotSettable> for Error {
    fn from(cause: NotSettable) -> Self {
        match cause {
            NotSettable::Wired(error) | NotSettable::Unknown(error) | NotSettable::Unclear(error) => error,
        }
    }
}

/// The top diagram has no prefix, but other roles are not within it.
fn is_within(path: &str, prefix: &str) -> bool {
    path.starts_with(prefix) && (!prefix.is_empty() || within_role(path) == path)
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `seat[0]` as `seat` and its indices.
pub fn split_indices(name: &str) -> (&str, Vec<usize>) {
    let split = || {
        let (base, indices) = name.strip_suffix(']')?.split_once('[')?;
        let indices: Option<Vec<usize>> =
            indices.split("][").map(|index| index.trim().parse().ok()).collect();
        Some((base.trim_end(), indices?))
    };
    split().unwrap_or((name, Vec::new()))
}

impl Params {
    pub fn add(&mut self, path: &str, default: Literal, declared: &Setting) -> usize {
        let index = self.by_path.len();
        let first = self.defaults.len();
        self.defaults.extend(&default.elements);
        self.owners.resize(self.defaults.len(), index);
        self.by_name.entry(last_part(path).to_owned()).or_default().push((path.to_owned(), false));
        // Apart from the streams of blocks, which are keyed from 0.
        let stream_key = random::key(1, within_role(path));
        let Setting { limits, unit, doc, labels, rows, value_names, .. } = declared.clone();
        let param = Param { default, limits, unit, doc, labels, rows, value_names, first, stream_key };
        self.by_path.insert(path.to_owned(), param);
        index
    }

    pub fn add_wired(&mut self, path: &str) {
        self.by_name.entry(last_part(path).to_owned()).or_default().push((path.to_owned(), true));
    }

    /// The path and the parameter that an element belongs to.
    pub fn owner(&self, element: usize) -> (&str, &Param) {
        let (path, param) = self.by_path.get_index(self.owners[element]).expect("each element has an owner");
        (path, param)
    }

    /// The same element in another diagram's parameters.
    pub fn counterpart(
        &self,
        element: usize,
        other: &Self,
        rename: impl Fn(&str) -> String,
    ) -> Option<usize> {
        let (path, param) = self.owner(element);
        let twin =
            other.by_path.get(&rename(path)).filter(|twin| twin.default.width() == param.default.width())?;
        Some(twin.first + element - param.first)
    }

    /// Every way to name a parameter from the top.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.by_path.keys().flat_map(|path| [within_role(path), last_part(path)])
    }

    /// The elements that a name such as `face/speed`, `speed` or `seat[0]` means within `prefix`.
    pub fn find(&self, prefix: &str, name: &str) -> Result<Range<usize>, NotSettable> {
        let (base, indices) = split_indices(name);
        let param = self.find_whole(prefix, base)?;
        let range =
            param.default.locate(base, &indices).map_err(|cause| NotSettable::Unclear(Error::new(cause)))?;
        Ok(param.first + range.start..param.first + range.end)
    }

    /// As `find`, within each prefix that has the name. At least one must.
    pub fn find_all(&self, prefixes: &[String], name: &str) -> Result<Vec<Range<usize>>, NotSettable> {
        let mut found = Vec::new();
        let mut unknown = None;
        for prefix in prefixes {
            match self.find(prefix, name) {
                Err(error @ NotSettable::Unknown(_)) => _ = unknown.get_or_insert(error),
                other => found.push(other?),
            }
        }
        match unknown {
            Some(error) if found.is_empty() => Err(error),
            _ => Ok(found),
        }
    }

    fn find_whole(&self, prefix: &str, name: &str) -> Result<&Param, NotSettable> {
        let full = format!("{prefix}{name}");
        if let Some(param) = self.by_path.get(&full) {
            return Ok(param);
        }
        let namesakes = self.by_name.get(last_part(name)).map_or(&[][..], Vec::as_slice);
        let is_exact = name.contains('/') || namesakes.iter().any(|(path, _)| *path == full);
        let meant = || {
            namesakes
                .iter()
                .filter(|(path, _)| if is_exact { *path == full } else { is_within(path, prefix) })
        };
        let free: Vec<&str> =
            meant().filter(|(_, is_wired)| !is_wired).map(|(path, _)| path.as_str()).collect();
        if let [path] = free[..] {
            return Ok(&self.by_path[path]);
        }
        if !free.is_empty() {
            let help = format!("choose from {}", listed(free.iter().map(|path| &path[prefix.len()..])));
            let error = Error::new(format!("several subsystems have a parameter `{name}`"));
            return Err(NotSettable::Unclear(error.with_help(help)));
        }
        if let Some((path, _)) = meant().next() {
            let error = Error::new(format!("the parameter `{path}` is wired, so it cannot be set"));
            return Err(NotSettable::Wired(error.with_help("set what it is wired to".to_owned())));
        }
        let within = self.by_path.keys().filter(|path| is_within(path, prefix));
        let help = suggestion(name, within.map(|path| &path[prefix.len()..]));
        Err(NotSettable::Unknown(Error::new(format!("there is no parameter `{name}`")).with_help(help)))
    }
}
