//! Members written out one by one, as a cast would give them.

use indexmap::IndexSet;
use reflexa_runtime::{Member, Model};
use reflexa_source::document::Address;
use reflexa_source::text::csv::next_cell;

use super::saving::link;

#[derive(Clone, Debug)]
pub struct Casting {
    pub name: String,
    /// Unless it plays the top one.
    pub diagram: Option<Address>,
    pub sets: Vec<String>,
    /// Names, with values as in TOML.
    pub params: Vec<(String, String)>,
}

impl Casting {
    /// A member as it starts.
    pub fn of(member: Member) -> Self {
        Self {
            name: member.name().to_owned(),
            diagram: member.diagram().map(|path| Address::new(&path)),
            sets: member.sets().map(str::to_owned).collect(),
            params: member.own_values(),
        }
    }

    pub fn of_all(model: &Model) -> Vec<Self> {
        (0..).map_while(|index| model.member(index)).map(Self::of).collect()
    }
}

/// The cast as CSV, for a file at `to`.
pub fn cast_table(model: &Model, to: &Address) -> Vec<u8> {
    let members = Casting::of_all(model);
    let columns: IndexSet<&str> =
        members.iter().flat_map(|member| &member.params).map(|(name, _)| name.as_str()).collect();
    let is_mixed = members.iter().any(|member| member.diagram.is_some());
    let mut text = b"name,set".to_vec();
    if is_mixed {
        text.extend(b",diagram");
    }
    text.extend(columns.iter().flat_map(|column| next_cell(column)));
    for member in &members {
        text.push(b'\n');
        text.extend(&next_cell(&member.name)[1..]);
        text.extend(next_cell(&member.sets.join(" ")));
        if is_mixed {
            let diagram = member.diagram.as_ref().map(|diagram| link(to, &diagram.identity()));
            text.extend(next_cell(&diagram.unwrap_or_default()));
        }
        for column in &columns {
            let value = member.params.iter().find(|(name, _)| name == column).map_or("", |(_, value)| value);
            if value.parse::<f64>().is_ok() {
                // A negative number is no formula, and needs no guard.
                text.extend(format!(",{value}").bytes());
            } else {
                text.extend(next_cell(value));
            }
        }
    }
    text.push(b'\n');
    text
}
