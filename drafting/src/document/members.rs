//! Changes to the audience of the top diagram.

use std::collections::BTreeSet;

use reflexa_runtime::Model;
use reflexa_source::document::Address;
use reflexa_source::document::names::whole_name;
use toml_edit::{Array, InlineTable, Item, Value};

use super::casting::Casting;
use super::saving::relink;
use super::toml::{Toml, detached};
use super::value;

/// The entries of `[members]` that stand for exactly some members.
#[derive(Clone, Debug, Default)]
pub struct Chosen {
    entries: Vec<String>,
    /// Groups that are chosen only in part, and so must become single members first.
    dissolved: Vec<(String, Vec<Casting>)>,
}

impl Chosen {
    pub fn new(model: &Model, members: &BTreeSet<usize>) -> Self {
        let mut chosen = Self::default();
        // Those before this are in a group that has been dealt with.
        let mut next = 0;
        for &index in members {
            let Some(member) = model.member(index) else { continue };
            if index < next {
                continue;
            }
            let Some((group, all)) = member.group() else {
                chosen.entries.push(member.name().to_owned());
                continue;
            };
            next = all.end;
            let within = members.range(all.clone());
            if within.clone().count() == all.len() {
                chosen.entries.push(group.to_owned());
            } else {
                let castings = all.filter_map(|index| model.member(index)).map(Casting::of).collect();
                chosen.dissolved.push((group.to_owned(), castings));
                let within = within.filter_map(|&index| model.member(index));
                chosen.entries.extend(within.map(|member| member.name().to_owned()));
            }
        }
        chosen
    }

    /// What a cue can call them. It needs no group to be dissolved.
    pub fn names(&self) -> &[String] {
        &self.entries
    }

    pub(super) fn single_out(&self, toml: &mut Toml, address: &Address) -> &[String] {
        for (group, members) in &self.dissolved {
            // An earlier edit of the same step has seen to it.
            if toml.get(&["members", group]).is_none() {
                continue;
            }
            // Those after the group move too, so that the order of the trace stays.
            let later: Vec<String> =
                toml.keys(&["members"]).into_iter().skip_while(|name| name != group).skip(1).collect();
            toml.remove(&["members", group]);
            for member in members {
                write_member(toml, address, member);
            }
            for name in later {
                if let Some(item) = toml.remove(&["members", &name]) {
                    toml.insert(&["members", &name], detached(&item));
                }
            }
            let names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
            recast_cues(toml, group, &names);
        }
        &self.entries
    }
}

/// The two ways in which a cast can name a param.
#[derive(Clone, Debug)]
pub struct ParamNames {
    pub path: String,
    pub short: String,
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
    /// `None` leaves it to the sets.
    Param {
        chosen: Chosen,
        names: ParamNames,
        value: Option<Value>,
    },
    /// Makes a set of these values, and has the members use it in place of their own values.
    MakeSet {
        chosen: Chosen,
        name: String,
        values: Vec<(ParamNames, Value)>,
    },
    /// As `MakeSet`, for the last of the members' `sets`. Its other values stay as they are written.
    UpdateSet {
        chosen: Chosen,
        sets: Vec<String>,
        values: Vec<(ParamNames, Value)>,
    },
    /// Takes the tables of a cast's text, which comes from that address.
    LoadToml(String, Address),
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
    for (name, text) in &member.params {
        toml.set(&["members", &member.name, "params", name], value::parse(text));
    }
}

/// The keys of a table that give a parameter, or elements of it.
pub(super) fn keys_of_param(toml: &Toml, table: &[&str], names: &ParamNames) -> Vec<String> {
    let mut keys = toml.keys(table);
    keys.retain(|key| {
        let name = whole_name(key);
        name == names.path || name == names.short
    });
    keys
}

/// Writes values into the last of these sets, and has the members use the sets in place of their own values.
fn keep_in_set(
    toml: &mut Toml,
    members: &[String],
    sets: &[String],
    values: &[(ParamNames, Value)],
) -> Result<(), String> {
    let Some(set) = sets.last() else { return Ok(()) };
    for (names, value) in values {
        for key in keys_of_param(toml, &["sets", set], names) {
            if toml.get(&["sets", set, &key]).is_some_and(Item::is_table_like) {
                return Err(format!(
                    "The set \"{set}\" draws {key}, which one value would replace. Choose another name."
                ));
            }
            if key != names.short {
                toml.remove(&["sets", set, &key]);
            }
        }
        toml.set(&["sets", set, &names.short], value.clone());
    }
    for member in members {
        set_sets(toml, member, sets);
        for (names, _) in values {
            clear_param(toml, member, names, None);
        }
    }
    Ok(())
}

/// Drops a member's own values of a parameter, however they name it; but `kept` stays.
pub(super) fn clear_param(toml: &mut Toml, member: &str, names: &ParamNames, kept: Option<&str>) {
    for key in keys_of_param(toml, &["members", member, "params"], names) {
        if Some(key.as_str()) != kept {
            toml.remove(&["members", member, "params", &key]);
        }
    }
    if toml.keys(&["members", member, "params"]).is_empty() {
        toml.remove(&["members", member, "params"]);
    }
}

/// Has the cues that name `old` name `new`. One that is left with nobody does nothing.
fn recast_cues(toml: &mut Toml, old: &str, new: &[&str]) {
    for members in toml.cues().into_iter().filter_map(|cue| cue.get_mut("members")) {
        let names = super::toml::names(members);
        if !names.contains(&old) {
            continue;
        }
        let mut recast = Array::new();
        for name in names {
            if name == old {
                recast.extend(new.iter().copied());
            } else {
                recast.extend([name]);
            }
        }
        if let Some(members) = members.as_value_mut() {
            super::toml::replace(members, recast.into());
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
                toml.set(&["members", &name], InlineTable::new());
                if count > 1 {
                    toml.set(&["members", &name, "count"], count as i64);
                }
                if let Some((param, value)) = seat {
                    toml.set(&["members", &name, "params", &param], value);
                }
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
                for member in chosen.single_out(toml, address) {
                    set_sets(toml, member, &sets);
                }
            }
            Self::Param { chosen, names, value } => {
                for member in chosen.single_out(toml, address) {
                    if let Some(value) = &value {
                        toml.set(&["members", member, "params", &names.short], value.clone());
                        clear_param(toml, member, &names, Some(&names.short));
                    } else {
                        clear_param(toml, member, &names, None);
                    }
                }
            }
            Self::MakeSet { chosen, name, values } => {
                if name.is_empty() {
                    return Err("Give the set a name.".to_owned());
                }
                if toml.get(&["sets", &name]).is_some() {
                    return Err(format!("There is a set \"{name}\" already. Choose another name."));
                }
                toml.insert(&["sets", &name], toml_edit::table());
                let members = chosen.single_out(toml, address);
                keep_in_set(toml, members, &[name], &values)?;
            }
            Self::UpdateSet { chosen, sets, values } => {
                let members = chosen.single_out(toml, address);
                keep_in_set(toml, members, &sets, &values)?;
            }
            Self::LoadToml(text, from) => {
                let mut cast = Toml::parse(&text)?;
                relink(&mut cast, &from.identity(), address, |target| target);
                load_cast(toml, &cast);
            }
            Self::LoadRows(members) => {
                clear_members(toml, &members.iter().map(|member| member.name.as_str()).collect());
                for member in &members {
                    write_member(toml, address, member);
                }
            }
        }
        Ok(())
    }
}

/// Its sets are merged into the diagram's. Its members and cues, if it has any, replace the diagram's.
fn load_cast(toml: &mut Toml, cast: &Toml) {
    for set in cast.keys(&["sets"]) {
        for param in cast.keys(&["sets", &set]) {
            toml.copy_from(cast, &["sets", &set, &param]);
        }
    }
    let members = cast.keys(&["members"]);
    if !members.is_empty() {
        clear_members(toml, &members.iter().map(String::as_str).collect());
    }
    toml.copy_from(cast, &["members"]);
    toml.copy_from(cast, &["cues"]);
    for set in cast.keys(&["colours"]) {
        toml.copy_from(cast, &["colours", &set]);
    }
}

/// Removes all members, and from the cues those who are not coming back.
pub(super) fn clear_members(toml: &mut Toml, returning: &BTreeSet<&str>) {
    for member in toml.keys(&["members"]).iter().filter(|member| !returning.contains(member.as_str())) {
        recast_cues(toml, member, &[]);
    }
    toml.remove(&["members"]);
}

/// A diagram's sets, members and cues, as a cast's text.
pub fn cast_text(diagram: &str, from: &Address, to: &Address) -> Result<String, String> {
    let diagram = Toml::parse(diagram)?;
    let mut cast = Toml::parse("format = 1\n")?;
    for table in ["sets", "colours", "members", "cues"] {
        cast.copy_from(&diagram, &[table]);
    }
    relink(&mut cast, from, to, |target| target);
    Ok(cast.text())
}
