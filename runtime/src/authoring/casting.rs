//! Members written out one by one, as a cast would give them.

use indexmap::{IndexMap, IndexSet};

use super::{Address, member_name, short_name};
use crate::Model;
use crate::cast::assignment::{Assignment, MemberKeys, Rule};
use reflexa_source::text::csv::next_cell;

#[derive(Clone, Debug)]
pub struct Casting {
    pub name: String,
    /// Unless it plays the top one.
    pub diagram: Option<Address>,
    pub sets: Vec<String>,
    /// Names, with values as in TOML.
    pub params: Vec<(String, String)>,
}

/// A member as it starts. Draws stay draws, and a seat in a grid becomes a fixed place.
pub fn casting(model: &Model, member: usize) -> Casting {
    let (cast, params) = (&model.cast, &model.program.params);
    let (tuning, rank) = (
        &cast.roster.tunings[member],
        cast.roster.group_of(member).map_or(0, |(_, group)| member - group.start),
    );
    let text = |assignment: &Assignment| match assignment.rule {
        Rule::Normal { mean, sd } => format!("{{ normal = [{mean:?}, {sd:?}] }}"),
        Rule::Uniform { min, max } => format!("{{ uniform = [{min:?}, {max:?}] }}"),
        _ => format!(
            "{:?}",
            assignment.value(
                params,
                MemberKeys { stream_key: 0, cast_key: 0, place: rank as u64, role: tuning.role }
            )
        )
        .to_lowercase(),
    };
    let texts: IndexMap<usize, String> = tuning.own.iter().map(|own| (own.element, text(own))).collect();
    let mut written = IndexMap::new();
    for (&element, own) in &texts {
        let (path, param) = params.owner(element);
        let (name, index) = (short_name(model, path), element - param.first);
        let whole: Option<Vec<&str>> =
            param.elements().map(|element| texts.get(&element).map(String::as_str)).collect();
        match (whole.as_deref(), param.default.columns) {
            (Some([_]), _) => written.insert(name.to_owned(), own.clone()),
            (Some(all), _) => written.insert(name.to_owned(), format!("[{}]", all.join(", "))),
            (None, Some(columns)) => {
                written.insert(format!("{name}[{}][{}]", index / columns, index % columns), own.clone())
            }
            (None, None) => written.insert(format!("{name}[{index}]"), own.clone()),
        };
    }
    let sets = tuning.sets.iter().filter_map(|&set| Some(cast.sets.0.get_index(set)?.0.clone())).collect();
    let diagram = (tuning.role > 0).then(|| model.program.roles[tuning.role].address.clone());
    Casting {
        name: member_name(model, member).to_owned(),
        diagram,
        sets,
        params: written.into_iter().collect(),
    }
}

/// The cast as CSV.
pub fn cast_table(model: &Model) -> Vec<u8> {
    let members: Vec<Casting> = (0..model.members().len()).map(|member| casting(model, member)).collect();
    let columns: IndexSet<&str> =
        members.iter().flat_map(|member| &member.params).map(|(name, _)| name.as_str()).collect();
    let is_mixed = members.iter().any(|member| member.diagram.is_some());
    let mut text = if is_mixed { &b"name,set,diagram"[..] } else { b"name,set" }.to_vec();
    text.extend(columns.iter().flat_map(|column| next_cell(column)));
    for member in &members {
        text.push(b'\n');
        text.extend(&next_cell(&member.name)[1..]);
        text.extend(next_cell(&member.sets.join(" ")));
        if is_mixed {
            text.extend(next_cell(&member.diagram.as_ref().map_or(String::new(), Address::to_string)));
        }
        for column in &columns {
            let value = member.params.iter().find(|(name, _)| name == column).map_or("", |(_, value)| value);
            // A negative number is no formula, and needs no guard.
            text.extend(if value.parse::<f64>().is_ok() {
                format!(",{value}").into_bytes().into()
            } else {
                next_cell(value)
            });
        }
    }
    text.push(b'\n');
    text
}
