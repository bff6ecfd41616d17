//! Changes to the audience of the top diagram.

use std::collections::BTreeSet;

use reflexa_runtime::Model;
use reflexa_runtime::authoring::{self, Address, Casting};
use toml_edit::{Array, InlineTable, Item, Value};

use super::toml::{Toml, detached};
use super::value;

const AUDIENCE: [&str; 3] = ["sets", "members", "cues"];

/// The entries of `[members]` that stand for exactly some members.
#[derive(Clone, Debug, Default)]
pub struct Chosen {
    entries: Vec<String>,
    /// Groups that are chosen only in part, and so must become single members first.
    dissolved: Vec<(String, Vec<Casting>)>,
}

impl Chosen {
    pub fn new(model: &Model, members: &BTreeSet<usize>) -> Self {
        let (mut chosen, mut next) = (Self::default(), 0);
        for &member in members {
            match authoring::group_of(model, member) {
                Some((group, all)) if members.range(all.clone()).count() == all.len() && member >= next => {
                    chosen.entries.push(group.to_owned());
                    next = all.end;
                }
                _ if member < next => {}
                Some((group, all)) => {
                    chosen.dissolved.push((
                        group.to_owned(),
                        all.clone().map(|member| authoring::casting(model, member)).collect(),
                    ));
                    chosen.entries.extend(
                        members
                            .range(all.clone())
                            .map(|&member| authoring::member_name(model, member).to_owned()),
                    );
                    next = all.end;
                }
                None => chosen.entries.push(authoring::member_name(model, member).to_owned()),
            }
        }
        chosen
    }

    fn single_out(&self, toml: &mut Toml, address: &Address) -> &[String] {
        for (group, members) in &self.dissolved {
            // Those after the group move too, so that the order of the trace stays.
            let later: Vec<String> =
                toml.keys(&["members"]).into_iter().skip_while(|name| name != group).skip(1).collect();
            toml.remove(&["members", group]);
            members.iter().for_each(|member| write_member(toml, address, member));
            for name in later {
                toml.remove(&["members", &name])
                    .into_iter()
                    .for_each(|item| toml.insert(&["members", &name], detached(&item)));
            }
            recast_cues(toml, group, &members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>());
        }
        &self.entries
    }
}

#[derive(Clone, Debug)]
pub enum MemberEdit {
    /// One member, or a group of several, with a value for a parameter.
    Add {
        name: String,
        count: usize,
        seat: Option<(String, Value)>,
    },
    Remove(Chosen),
    Rename(Chosen, String),
    Sets(Chosen, Vec<String>),
    /// A parameter's path and its shortest name. `None` leaves it to the sets.
    Param {
        chosen: Chosen,
        names: [String; 2],
        value: Option<Value>,
    },
    /// Makes a set of these values, and has the members use it in place of their own values.
    MakeSet {
        chosen: Chosen,
        name: String,
        values: Vec<([String; 2], Value)>,
    },
    /// Takes the tables of a cast's text.
    LoadToml(String),
    LoadRows(Vec<Casting>),
}

fn set_sets(toml: &mut Toml, member: &str, sets: &[String]) {
    match sets {
        [] => _ = toml.remove(&["members", member, "set"]),
        [only] => toml.set(&["members", member, "set"], only),
        _ => toml.set(&["members", member, "set"], Array::from_iter(sets)),
    }
}

fn write_member(toml: &mut Toml, address: &Address, member: &Casting) {
    toml.set(&["members", &member.name], InlineTable::new());
    if let Some(diagram) = &member.diagram {
        toml.set(&["members", &member.name, "diagram"], super::saving::link(address, diagram));
    }
    set_sets(toml, &member.name, &member.sets);
    member
        .params
        .iter()
        .for_each(|(name, text)| toml.set(&["members", &member.name, "params", name], value::parse(text)));
}

/// Drops a member's own values of a parameter, however they name it; but `kept` stays.
fn clear_param(toml: &mut Toml, member: &str, names: &[String; 2], kept: Option<&str>) {
    for key in toml.keys(&["members", member, "params"]) {
        if Some(key.as_str()) != kept && names.iter().any(|name| key.split('[').next() == Some(name)) {
            toml.remove(&["members", member, "params", &key]);
        }
    }
    if toml.keys(&["members", member, "params"]).is_empty() {
        toml.remove(&["members", member, "params"]);
    }
}

/// Has the cues that name `old` name `new`. One that is left with nobody does nothing.
fn recast_cues(toml: &mut Toml, old: &str, new: &[&str]) {
    for members in toml.cues().into_iter().filter_map(|cue| cue.get_mut("members")?.as_value_mut()) {
        let names: Vec<&str> = members.as_array().map_or(members.as_str().into_iter().collect(), |names| {
            names.iter().filter_map(Value::as_str).collect()
        });
        if names.contains(&old) {
            let names: Array = names
                .iter()
                .flat_map(|name| if *name == old { new } else { std::slice::from_ref(name) })
                .copied()
                .collect();
            super::toml::replace(members, names.into());
        }
    }
}

impl MemberEdit {
    pub fn apply(self, toml: &mut Toml, address: &Address) -> Result<(), String> {
        if toml.keys(&["members"]).is_empty() && !matches!(self, Self::Add { count: 2.., .. }) {
            toml.set(&["members", "solo"], InlineTable::new());
        }
        match self {
            Self::Add { name, count, seat } => {
                toml.set(
                    &["members", &name],
                    InlineTable::from_iter((count > 1).then_some(("count", count as i64))),
                );
                seat.into_iter()
                    .for_each(|(param, value)| toml.set(&["members", &name, "params", &param], value));
            }
            Self::Remove(chosen) => {
                for member in chosen.single_out(toml, address) {
                    toml.remove(&["members", member]);
                    recast_cues(toml, member, &[]);
                }
            }
            Self::Rename(chosen, to) => {
                let [member] = chosen.single_out(toml, address) else {
                    return Err("Choose one member to rename.".to_owned());
                };
                if to.is_empty() || toml.get(&["members", &to]).is_some() {
                    return Err(format!("A member cannot be called \"{to}\": the name is empty or taken."));
                }
                toml.rename(&["members"], member, &to);
                recast_cues(toml, member, &[&to]);
            }
            Self::Sets(chosen, sets) => {
                chosen.single_out(toml, address).iter().for_each(|member| set_sets(toml, member, &sets))
            }
            Self::Param { chosen, names, value } => {
                for member in chosen.single_out(toml, address) {
                    value
                        .iter()
                        .for_each(|value| toml.set(&["members", member, "params", &names[1]], value.clone()));
                    clear_param(toml, member, &names, value.as_ref().map(|_| names[1].as_str()));
                }
            }
            Self::MakeSet { chosen, name, values } => {
                if name.is_empty() {
                    return Err("Give the set a name.".to_owned());
                }
                toml.insert(&["sets", &name], toml_edit::table());
                values.iter().for_each(|(names, value)| toml.set(&["sets", &name, &names[1]], value.clone()));
                for member in chosen.single_out(toml, address) {
                    set_sets(toml, member, std::slice::from_ref(&name));
                    values.iter().for_each(|(names, _)| clear_param(toml, member, names, None));
                }
            }
            Self::LoadToml(text) => {
                let cast = Toml::parse(&text)?;
                for set in cast.keys(&["sets"]) {
                    for param in cast.keys(&["sets", &set]) {
                        cast.get(&["sets", &set, &param])
                            .into_iter()
                            .for_each(|item| toml.insert(&["sets", &set, &param], detached(item)));
                    }
                }
                let members = cast.keys(&["members"]);
                if !members.is_empty() {
                    clear_members(toml, &members.iter().map(String::as_str).collect());
                }
                AUDIENCE[1..].iter().for_each(|table| {
                    cast.get(&[table]).into_iter().for_each(|item| toml.insert(&[table], detached(item)))
                });
            }
            Self::LoadRows(members) => {
                clear_members(toml, &members.iter().map(|member| member.name.as_str()).collect());
                members.iter().for_each(|member| write_member(toml, address, member));
            }
        }
        Ok(())
    }
}

/// Removes all members, and from the cues those who are not coming back.
fn clear_members(toml: &mut Toml, returning: &BTreeSet<&str>) {
    for member in toml.keys(&["members"]).iter().filter(|member| !returning.contains(member.as_str())) {
        recast_cues(toml, member, &[]);
    }
    toml.remove(&["members"]);
}

/// A diagram's sets, members and cues, as a cast's text.
pub fn cast_text(diagram: &str) -> Result<String, String> {
    let (diagram, mut cast) = (Toml::parse(diagram)?, Toml::parse("format = 1\n")?);
    let present = AUDIENCE.into_iter().filter_map(|table| Some((table, diagram.get(&[table])?)));
    present.for_each(|(table, item): (_, &Item)| cast.insert(&[table], detached(item)));
    Ok(cast.text())
}
