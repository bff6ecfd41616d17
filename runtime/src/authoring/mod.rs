//! What the project's own editor needs beyond the public API. It may change in any release.

#![allow(missing_docs)]

mod casting;
mod definitions;

use std::ops::Range;

pub use casting::{Casting, cast_table, casting};

use crate::Model;
pub use crate::compile::params::Param;
pub use crate::compile::program::Placed;
pub use crate::compile::roles::is_absent;
pub use crate::realtime::pacer::Pacer;
pub use crate::replay::explain::Explanation;
pub use crate::replay::history::History;
pub use crate::replay::log::{Log, Revision};
pub use crate::replay::playback::{Excerpt, Playback};
pub use crate::replay::{Recording, Tracing};
pub use crate::simulation::inspect::{MemberState, column_index, member_states, read};
pub use definitions::{defined_blocks, rule_base};
pub use reflexa_source::atomic_file::write_file;
pub use reflexa_source::document::names::NameKind;
pub use reflexa_source::document::ports::{Between, Setting};
pub use reflexa_source::document::role_path::{prefix_for, role_prefix, within_role};
pub use reflexa_source::document::{Address, Document};
pub use reflexa_source::formula::{Reference, references};
pub use reflexa_source::text::xml::escape as escape_xml;

/// Whether a run of one model can go on as another.
pub fn can_take_over(old: &Model, new: &Model) -> bool {
    (old.step_size(), old.seed) == (new.step_size(), new.seed)
}

/// The rank of the diagram that a member plays.
pub fn role_of(model: &Model, member: usize) -> usize {
    model.cast.roster.tunings.get(member).map_or(0, |tuning| tuning.role)
}

pub fn prefix_of(model: &Model, member: usize) -> &str {
    &model.program.roles[role_of(model, member)].prefix
}

pub fn params(model: &Model) -> impl Iterator<Item = (&str, &Param)> {
    model.program.params.by_path.iter().map(|(path, param)| (path.as_str(), param))
}

/// Those of the diagram that a member plays.
pub fn params_of(model: &Model, member: usize) -> impl Iterator<Item = (&str, &Param)> {
    model.params_of(member)
}

/// A parameter's bare name, if that means it, and else its path in its own diagram.
pub fn short_name<'a>(model: &Model, path: &'a str) -> &'a str {
    let (bare, find) = (path.rsplit('/').next().unwrap_or(path), |name| {
        model.program.params.find(role_prefix(path), name).ok()
    });
    if find(bare) == find(within_role(path)) { bare } else { within_role(path) }
}

pub fn inputs(model: &Model) -> impl Iterator<Item = &Setting> {
    model.program.inputs.list.iter().map(|(input, _)| input)
}

/// The blocks of one type, in all roles.
pub fn blocks_of_type<'a>(model: &'a Model, name: &'a str) -> impl Iterator<Item = &'a Placed> {
    model.program.blocks.iter().filter(move |block| block.block_type.name == name)
}

pub fn blocks_with_states(model: &Model) -> impl Iterator<Item = &Placed> {
    model.program.blocks.iter().filter(|block| block.block_type.has_states)
}

/// The name of a block's output, apart from any namesake in another role.
pub fn own_signal(model: &Model, block: &Placed, port: &str) -> String {
    model.program.own_signal(block, port)
}

pub fn is_same(one: &Model, other: &Model) -> bool {
    one.is_same(other)
}

/// The parameter that is the place of a member's first `body`.
pub fn seat_param(model: &Model, member: usize) -> Option<(&str, &Param)> {
    let body = blocks_of_type(model, "body").find(|body| body.role == role_of(model, member))?;
    let place = &model.program.signals.get(&own_signal(model, body, "place"))?.signal.elements;
    params_of(model, member).find(|(_, param)| model.program.param_values[param.elements()] == place[..])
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
