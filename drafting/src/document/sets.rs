//! Changes to the parameter sets.

use reflexa_source::document::Address;
use toml_edit::{Array, Item, Value};

use super::draft::Draft;
use super::toml::{Toml, detached, rename_key, replace};

#[derive(Clone, Debug)]
pub enum SetEdit {
    /// An empty set, or one with these keys and values.
    Add(String, Vec<(String, Value)>),
    Rename(String, String),
    /// Its members, and the cues that swap to it, go without.
    Delete(String),
}

impl SetEdit {
    /// A subsystem's set merges with those of its name, so every diagram in use follows.
    pub fn apply(self, top: &mut Toml, draft: &mut Draft, address: &Address) -> Result<(), String> {
        let others: Vec<Address> =
            draft.workspace.addresses().filter(|other| *other != address).cloned().collect();
        if let Self::Add(name, _) | Self::Rename(_, name) = &self {
            let has_it =
                |other: &Address| draft.open(other).is_ok_and(|toml| toml.get(&["sets", name]).is_some());
            if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c == ',') {
                return Err(format!("A set cannot be called \"{name}\": its name must be one word."));
            }
            if others.iter().chain([address]).any(has_it) {
                return Err(format!("There is a set \"{name}\" already. Choose another name."));
            }
        }
        let (from, to) = match self {
            Self::Add(name, values) => {
                top.insert(&["sets", &name], toml_edit::table());
                for (key, value) in values {
                    top.set(&["sets", &name, &key], value);
                }
                return Ok(());
            }
            Self::Rename(from, to) => {
                draft.renames.push((format!("set {from}"), format!("set {to}")));
                (from, Some(to))
            }
            Self::Delete(name) => (name, None),
        };
        follow(top, &from, to.as_deref());
        for other in others {
            // A file of rules is no TOML.
            let Ok(mut toml) = draft.open(&other) else { continue };
            if toml.get(&["sets", &from]).is_some() {
                follow(&mut toml, &from, to.as_deref());
                draft.write(&other, toml.text());
            }
        }
        Ok(())
    }
}

fn follow(toml: &mut Toml, from: &str, to: Option<&str>) {
    for table in ["sets", "colours"] {
        match to {
            Some(to) => toml.rename(&[table], from, to),
            None => _ = toml.remove(&[table, from]),
        }
    }
    let mut users = vec![vec!["crowd".to_owned()]];
    for table in ["members", "cues"] {
        users.extend(toml.entries(&[table]).into_iter().map(|entry| vec![table.to_owned(), entry]));
    }
    for user in users {
        let path: Vec<&str> = user.iter().map(String::as_str).chain(["set"]).collect();
        let Some(choice) = toml.get_mut(&path) else { continue };
        // Shares with a header of their own are written anew, so only if they must be.
        if !choice.is_value() && !choice.to_string().contains(from) {
            continue;
        }
        let Ok(mut value) = detached(choice).into_value() else { continue };
        if !follow_choice(&mut value, from, to) {
            value = Array::new().into();
        }
        match choice.as_value_mut() {
            Some(old) => replace(old, value),
            None => *choice = Item::Value(value),
        }
    }
}

/// A choice is a name, a table of shares, or a list of those. False if nothing is left of it.
fn follow_choice(choice: &mut Value, from: &str, to: Option<&str>) -> bool {
    match (&mut *choice, to) {
        (Value::Array(items), _) => {
            let stays: Vec<bool> = items.iter_mut().map(|item| follow_choice(item, from, to)).collect();
            for index in (0..stays.len()).rev().filter(|&index| !stays[index]) {
                items.remove(index);
                items.fmt();
            }
        }
        (Value::InlineTable(shares), Some(to)) => rename_key(shares, from, to),
        (Value::InlineTable(shares), None) if shares.contains_key(from) => {
            shares.remove(from);
            shares.fmt();
            return !shares.is_empty();
        }
        (Value::String(name), Some(to)) if name.value() == from => replace(choice, to.into()),
        (Value::String(name), None) => return name.value() != from,
        _ => {}
    }
    true
}
