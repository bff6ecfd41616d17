//! Changes to the states and transitions of a state machine.

use emath::Pos2;
use toml_edit::{Array, InlineTable, Item, Value};

use super::outline::Part;
use super::toml::{Toml, names};
use super::value;

#[derive(Clone, Debug)]
pub enum StateEdit {
    Add(String),
    Place(Vec<(String, Pos2)>),
    Rename(String, String),
    /// With its transitions. Its parts move up into its place.
    Delete(String),
    /// `None` makes it one of the outermost.
    Nest(String, Option<String>),
    /// Has the state that it is a part of, or the machine, start in it.
    MakeFirst(String),
    /// From the first to the second, after a second.
    Connect(String, String),
}

impl StateEdit {
    pub fn apply(self, toml: &mut Toml, block: &str) -> Result<(), String> {
        let states = ["blocks", block, "states"];
        match self {
            Self::Add(name) => toml.set(&["blocks", block, "states", &name], InlineTable::new()),
            Self::Place(places) => {
                for (name, place) in places {
                    toml.set(&["view", block, "states", &name], value::point(place));
                }
            }
            Self::Rename(from, to) => {
                let is_taken = ["states", "outputs"]
                    .iter()
                    .any(|table| toml.get(&["blocks", block, table, &to]).is_some());
                let rivalry = (is_taken || to == "out").then_some("that name is taken");
                if let Some(objection) = Part::Output.objection(&to).or(rivalry) {
                    return Err(format!("A state cannot be called \"{to}\": {objection}."));
                }
                toml.rename(&states, &from, &to);
                toml.rename(&["view", block, "states"], &from, &to);
                renest(toml, block, &from, Some(&to));
                follow_transitions(toml, block, &from, Some(&to));
                toml.rename_output(block, &from, Some(&to));
            }
            Self::Delete(name) => {
                if toml.keys(&states).len() == 1 {
                    return Err("A state machine needs one state at least.".to_owned());
                }
                let state = toml.remove(&["blocks", block, "states", &name]).unwrap_or_default();
                toml.remove_and_prune(&["view", block, "states", &name], 0);
                renest(toml, block, &name, state.get("within").and_then(Item::as_str));
                follow_transitions(toml, block, &name, None);
                toml.rename_output(block, &name, None);
            }
            Self::Nest(name, within) => nest(toml, block, &name, within.as_deref()),
            Self::MakeFirst(name) => {
                let parent = |state: &str| toml.get(&["blocks", block, "states", state, "within"])?.as_str();
                let mut earlier: Vec<String> =
                    toml.keys(&states).into_iter().take_while(|other| *other != name).collect();
                earlier.retain(|other| parent(other) == parent(&name));
                for other in earlier {
                    toml.move_last(&["blocks", block, "states", &other]);
                }
            }
            Self::Connect(from, to) => {
                let path = ["blocks", block, "transitions"];
                let count = toml.entries(&path).len();
                if toml.get(&path).is_none() {
                    toml.set(&path, Array::new());
                }
                let keys = [("from", Value::from(from)), ("to", to.into()), ("after", 1.into())];
                let added = Value::from(InlineTable::from_iter(keys));
                toml.insert(&["blocks", block, "transitions", &count.to_string()], added.into());
            }
        }
        Ok(())
    }
}

fn nest(toml: &mut Toml, block: &str, state: &str, within: Option<&str>) {
    let path = ["blocks", block, "states", state, "within"];
    match within {
        Some(within) => toml.set(&path, within),
        None => _ = toml.remove(&path),
    }
}

/// Moves the parts of one state into another.
fn renest(toml: &mut Toml, block: &str, from: &str, to: Option<&str>) {
    for state in toml.keys(&["blocks", block, "states"]) {
        if toml.get(&["blocks", block, "states", &state, "within"]).and_then(Item::as_str) == Some(from) {
            nest(toml, block, &state, to);
        }
    }
}

/// A transition that has lost an end goes.
fn follow_transitions(toml: &mut Toml, block: &str, from: &str, to: Option<&str>) {
    for index in toml.entries(&["blocks", block, "transitions"]).iter().rev() {
        for end in ["from", "to"] {
            let path = ["blocks", block, "transitions", index, end];
            let Some(given) = toml.get(&path).filter(|given| names(given).contains(&from)) else { continue };
            let left: Array = names(given)
                .into_iter()
                .filter_map(|name| if name == from { to } else { Some(name) })
                .collect();
            match (to, given.is_array()) {
                _ if left.is_empty() => {
                    toml.remove(&path[..4]);
                    break;
                }
                (Some(to), false) => toml.set(&path, to),
                _ => toml.set(&path, left),
            }
        }
    }
}
