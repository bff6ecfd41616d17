//! A fit's result as sets, and as a cast whose members use them.

use std::collections::BTreeSet;

use reflexa_runtime::{Model, Setup};
use reflexa_source::document::Address;
use reflexa_source::document::names::whole_name;
use reflexa_studies::fit::{FITTED, Fitted, SPREAD};
use toml_edit::{Array, Value};

use super::casting::Casting;
use super::members::{Chosen, MemberEdit, ParamNames, cast_text, clear_param, keys_of_param};
use super::toml::{Toml, detached};
use super::value;
use super::workspace::Workspace;

pub type Values = Vec<(String, Value)>;

/// That for everyone is first.
pub fn sets(fitted: &Fitted) -> Vec<(String, Values)> {
    let mut sets = Vec::new();
    for group in &fitted.groups {
        let values = group.estimates.iter().map(|estimate| (estimate.param.clone(), estimate.value.into()));
        sets.push((group.set(), values.collect()));
    }
    if !fitted.spread.is_empty() {
        sets.push((SPREAD.to_owned(), parsed(&fitted.spread)));
    }
    sets
}

fn parsed(texts: &[(String, String)]) -> Values {
    texts.iter().map(|(name, text)| (name.clone(), value::parse(text))).collect()
}

/// Who a fit was made with, and what was held fixed for them.
pub struct Audience<'a> {
    pub setup: &'a Setup,
    pub model: &'a Model,
    /// The text of a TOML cast, and where it is.
    pub cast: Option<(String, Address)>,
    /// Whether a TOML file has the members. If so, their groups and shares stay as they are written.
    pub is_written: bool,
    pub sets: &'a [String],
    /// Values as in TOML.
    pub params: &'a [(String, String)],
}

impl Audience<'_> {
    /// The text of a cast at `to`, which runs as the fit did.
    pub fn fitted_cast(&self, fitted: &Fitted, to: &Address) -> Result<String, String> {
        let mut with_cues = self.as_cast(to, true)?;
        let cues_replace_sets = with_cues.cues().iter().any(|cue| cue.contains_key("set"));
        // A set for each person may dissolve groups, and then the cues that name those must follow.
        let mut toml =
            if cues_replace_sets || fitted.groups.len() > 1 { with_cues } else { self.as_cast(to, false)? };
        let mut sets = sets(fitted);
        // Under the fit's own values, lest they hide one.
        sets[0].1.splice(0..0, parsed(self.params));
        for (name, values) in &sets {
            toml.remove(&["sets", name]);
            for (param, value) in values {
                toml.set(&["sets", name, param], value.clone());
            }
        }
        let people = fitted.groups.iter().filter_map(|group| self.model.member_index(&group.person));
        for person in people {
            Chosen::new(self.model, &BTreeSet::from([person])).single_out(&mut toml, to);
        }
        for member in toml.keys(&["members"]) {
            for set in self.sets {
                add_set(&mut toml, &["members", &member, "set"], set);
            }
            self.give(&mut toml, &member, (FITTED, &sets[0].1), cues_replace_sets);
        }
        for cue in toml.entries(&["cues"]) {
            let path = ["cues", &cue, "set"];
            if toml.get(&path).is_some() {
                for set in self.sets {
                    add_set(&mut toml, &path, set);
                }
            }
        }
        for (group, (set, values)) in fitted.groups.iter().zip(&sets).skip(1) {
            if toml.get(&["members", &group.person]).is_some() {
                self.give(&mut toml, &group.person, (set, values), cues_replace_sets);
            }
        }
        Ok(toml.text())
    }

    fn as_cast(&self, to: &Address, takes_cues: bool) -> Result<Toml, String> {
        let workspace = Workspace::of_setup(self.setup);
        let diagram = workspace.text(&workspace.top).unwrap_or_default();
        let mut toml = Toml::parse(&cast_text(diagram, &workspace.top, to)?)?;
        // The diagram goes on giving these itself.
        for table in ["sets", "colours"].into_iter().chain((!takes_cues).then_some("cues")) {
            toml.remove(&[table]);
        }
        if let Some((text, from)) = self.cast.clone() {
            MemberEdit::LoadToml(text, from).apply(&mut toml, to)?;
        }
        if !self.is_written || toml.keys(&["members"]).is_empty() {
            MemberEdit::LoadRows(Casting::of_all(self.model)).apply(&mut toml, to)?;
        }
        Ok(toml)
    }

    /// Has a member use a set, which its own values would hide. If the values `must_outlast` the member's
    /// sets, they become its own too.
    fn give(&self, toml: &mut Toml, member: &str, (set, values): (&str, &Values), must_outlast: bool) {
        add_set(toml, &["members", member, "set"], set);
        for (name, value) in values {
            let whole = whole_name(name);
            let Ok(param) = self.model.param(whole) else { continue };
            let names = ParamNames { path: param.name().to_owned(), short: param.short_name().to_owned() };
            let given = values.iter().filter(|(other, _)| other.starts_with(&format!("{whole}[")));
            if name == whole || given.count() == param.width() {
                clear_param(toml, member, &names, None);
            } else if !keys_of_param(toml, &["members", member, "params"], &names).is_empty() {
                // The other elements stay the member's own.
                toml.set(&["members", member, "params", name], value.clone());
            }
        }
        if must_outlast {
            for (name, value) in values {
                toml.set(&["members", member, "params", name], value.clone());
            }
        }
    }
}

/// Makes it the last of the sets at a path.
fn add_set(toml: &mut Toml, path: &[&str], set: &str) {
    let mut list = match toml.get(path).and_then(|choice| detached(choice).into_value().ok()) {
        Some(Value::Array(list)) => list,
        only => Array::from_iter(only),
    };
    list.retain(|known| known.as_str() != Some(set));
    list.push(set);
    list.fmt();
    toml.set(path, list);
}
