//! Columns that are no inputs, such as a tracker or an exported trace has.

use reflexa_source::document::names::whole_name;
use reflexa_source::problem::Problems;
use reflexa_source::suggest::listed;
use reflexa_source::table::{Sheet, loosely};

use crate::compile::program::Inputs;

const MOST_LISTED: usize = 8;
/// What a column `member` is often called instead.
const FOR_PEOPLE: [&str; 4] = ["person", "name", "participant", "subject"];

/// A heading without its index.
fn base(heading: &str) -> String {
    loosely(whole_name(heading))
}

/// Whether two names differ only in numbers and short codes, as `AU12_r` and `AU15_c` do.
fn are_of_one_series(a: &str, b: &str) -> bool {
    let words = |name| str::split(name, |c: char| !c.is_alphabetic()).filter(|word| word.len() > 2);
    words(a).eq(words(b))
}

/// Passes them over with one warning. What stays, to be refused, is a heading that is nearly an input's name,
/// and every heading of a table that has nothing for any input.
pub fn pass_over_unused_columns(sheet: &mut Sheet, inputs: &Inputs, problems: &mut Problems) {
    let bases: Vec<String> = sheet.headings().map(|(_, heading)| base(heading)).collect();
    let is_meant = |base: &String, name: &String| {
        let is_sibling = base != name && bases.contains(name) && are_of_one_series(base, name);
        !is_sibling && strsim::osa_distance(base, name) <= name.len() / 4
    };
    let mut names: Vec<String> = inputs.names().map(loosely).collect();
    if !bases.iter().any(|base| names.iter().any(|name| is_meant(base, name))) {
        return;
    }
    names.extend(["time", "member"].map(str::to_owned));
    let mut columns = Vec::new();
    let mut headings = Vec::new();
    for ((column, heading), base) in sheet.headings().zip(&bases) {
        if !names.iter().any(|name| is_meant(base, name)) {
            columns.push(column);
            headings.push(heading);
        }
    }
    let Some(&first) = columns.first() else { return };
    let mut list = listed(headings.iter().take(MOST_LISTED));
    if headings.len() > MOST_LISTED {
        list += &format!(" and {} more", headings.len() - MOST_LISTED);
    }
    let message = format!("columns that are no inputs are passed over: {list}");
    let lacks_members = bases.iter().all(|base| base != "member");
    let names_people =
        headings.iter().find(|heading| lacks_members && FOR_PEOPLE.contains(&base(heading).as_str()));
    let help = names_people
        .map(|heading| format!("every row is for everyone, unless you call `{heading}` `member`"));
    sheet.heading_place(first).warning(&message, problems).help(help);
    sheet.pass_over(&columns);
}
