//! What the project's own editor needs beyond the public API. It may change in any release.

#![allow(missing_docs)]

mod casting;

use std::io::Write;
use std::ops::Range;
use std::path::Path;

pub use casting::{Casting, cast_table, casting};

use crate::Model;
pub use crate::compile::params::Param;
pub use crate::document::names::Role;
pub use crate::document::ports::{Between, Setting};
pub use crate::document::{Address, Document};
use crate::export::WriteError;
use crate::export::file::Destination;
pub use crate::formula::{Reference, references};
pub use crate::realtime::pacer::Pacer;
pub use crate::simulation::inspect::{MemberState, column_index, member_states, read};
pub use crate::simulation::log::{Excerpt, Log, Revision};

/// Replaces a file by a whole new one, or leaves it as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    let written =
        Destination::create(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()));
    written.map_err(WriteError::at(path))
}

/// Whether a run of one model can go on as another.
pub fn can_take_over(old: &Model, new: &Model) -> bool {
    (old.step_size(), old.seed) == (new.step_size(), new.seed)
}

pub fn params(model: &Model) -> impl Iterator<Item = (&str, &Param)> {
    model.program.params.by_path.iter().map(|(path, param)| (path.as_str(), param))
}

/// A parameter's bare name, if that means it, and else its path.
pub fn short_name<'a>(model: &Model, path: &'a str) -> &'a str {
    let (bare, find) =
        (path.rsplit('/').next().unwrap_or(path), |name| model.program.params.find("", name).ok());
    if find(bare) == find(path) { bare } else { path }
}

pub fn inputs(model: &Model) -> impl Iterator<Item = &Setting> {
    model.program.inputs.list.iter().map(|(input, _)| input)
}

/// The path of the first `body` block.
pub fn body(model: &Model) -> Option<&str> {
    model.blocks().find(|(_, block_type)| *block_type == "body").map(|(path, _)| path)
}

/// The parameter that is the body's place.
pub fn seat_param(model: &Model) -> Option<&str> {
    let place = &model.program.signals.get(&format!("{}.place", body(model)?))?.signal.elements;
    params(model)
        .find(|(_, param)| model.program.param_values[param.elements()] == place[..])
        .map(|(path, _)| path)
}

pub fn signal_names(model: &Model) -> impl Iterator<Item = &str> {
    model.program.signals.iter().filter(|(_, named)| !named.is_alias).map(|(name, _)| name.as_str())
}

/// `slope` for `slope.out`, where both mean the same.
pub fn plain_name<'a>(model: &Model, signal: &'a str) -> &'a str {
    let is_alias = model.program.signals.get(signal).is_some_and(|named| named.is_alias);
    signal.strip_suffix(".out").filter(|_| is_alias).unwrap_or(signal)
}

/// The columns of the signal of exactly this name.
pub fn columns_of(model: &Model, signal: &str) -> Vec<String> {
    let named = model.program.signals.get(signal).into_iter();
    named
        .flat_map(|named| crate::simulation::columns::columns_of(signal, named))
        .map(|(column, _)| column)
        .collect()
}

pub fn member_name(model: &Model, member: usize) -> &str {
    model.cast.roster.names.get_index(member).map_or("", |name| name)
}

pub fn member_index(model: &Model, name: &str) -> Option<usize> {
    model.cast.roster.names.get_index_of(name)
}

pub fn has_member_or_group(model: &Model, name: &str) -> bool {
    model.cast.roster.lookup(name).is_some()
}

pub fn group_of(model: &Model, member: usize) -> Option<(&str, &Range<usize>)> {
    model.cast.roster.group_of(member)
}
