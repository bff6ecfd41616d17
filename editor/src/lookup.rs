//! What several panels ask of the running model.

use reflexa_drafting::document::members::ParamNames;
use reflexa_runtime::replay::Revision;
use reflexa_runtime::{MemberState, Model, Variable};
use reflexa_source::document::names::whole_name;
use reflexa_source::document::role_path::within_role;

/// Empty for a member who is gone.
pub fn member_name(model: &Model, member: usize) -> &str {
    model.member(member).map_or("", |member| member.name())
}

/// What starts the paths in the diagram that a member plays.
pub fn prefix_of(model: &Model, member: usize) -> &str {
    model.member(member).map_or("", |member| member.prefix())
}

/// Those of the diagram that a member plays.
pub fn params_of(model: &Model, member: usize) -> Vec<Variable> {
    model.member(member).map_or(Vec::new(), |member| member.params().collect())
}

pub fn param_names(param: &Variable) -> ParamNames {
    ParamNames { path: within_role(param.name()).to_owned(), short: param.short_name().to_owned() }
}

/// The param that is the place of a member's first `body`.
pub fn seat_param(model: &Model, member: usize) -> Option<Variable> {
    let mut blocks = model.block_instances();
    let body = blocks.find(|block| block.block_type().name == "body" && block.is_played_by(member))?;
    let place = body.output("place")?;
    model.member(member)?.params().find(|param| param.is_same_as(&place))
}

/// Whether a member's value is not that of its sets.
pub fn is_own_value(state: &MemberState, param: &Variable) -> bool {
    state.value(param) != state.value_of_sets(param)
}

/// The signal of exactly this name. It is quick where there is none.
pub fn signal(model: &Model, name: &str) -> Option<Variable> {
    if model.has_signal(name) { model.signal(name).ok() } else { None }
}

/// `slope` for `slope.out`, where both mean the same.
pub fn plain_name<'a>(model: &Model, name: &'a str) -> &'a str {
    if let Some(bare) = name.strip_suffix(".out")
        && let (Some(full), Some(plain)) = (signal(model, name), signal(model, bare))
        && full.is_same_as(&plain)
    {
        return bare;
    }
    name
}

/// What a value of a signal stands for, if it has a name.
pub fn value_name(signal: &Variable, value: f64) -> Option<&str> {
    signal
        .value_names()
        .iter()
        .find(|(named, _)| *named as f32 == value as f32)
        .map(|(_, name)| name.as_str())
}

pub fn hears_a_voice(model: &Model) -> bool {
    model.inputs().any(|input| input.hears().is_some())
}

/// What a probe is called in the `edited` model. An output keeps its name when a block of that name moves.
pub fn renamed_probe(probe: &str, revision: &Revision, edited: &Model) -> String {
    let whole = whole_name(probe);
    if edited.outputs().any(|output| output.name() == whole) {
        probe.to_owned()
    } else {
        revision.rename(probe)
    }
}
