//! The tables that say how a diagram looks. They change no result.

use std::collections::HashMap;

use super::diagram::entries;
use super::names::NameKind;
use super::ports::Output;
use crate::formula::literal;
use crate::problem::Problems;
use crate::text::tree::{Entry, Node};

pub fn check(
    [layout, notes, frames, view, colours]: [Option<&Node>; 5],
    names: &HashMap<&str, NameKind>,
    outputs: &[Output],
    problems: &mut Problems,
) {
    for entry in entries(layout, "`layout`", problems) {
        if entry.key == "outputs" && entry.value.is_table() {
            for output in entry.value.entries("", problems) {
                check_place(output, outputs.iter().any(|known| known.name == output.key), problems);
            }
        } else {
            check_place(entry, names.contains_key(entry.key.as_str()), problems);
        }
    }
    for note in entries(notes, "`notes`", problems) {
        let [text, at, width] = note.value.keys("a note", ["text", "at", "width"], problems);
        text.and_then(|text| text.text("`text`", problems));
        width.and_then(|width| literal::read_number(width, "`width`", problems));
        check_pair(at, PLACE, problems);
    }
    for frame in entries(frames, "`frames`", problems) {
        let [title, at, size] = frame.value.keys("a frame", ["title", "at", "size"], problems);
        title.and_then(|title| title.text("`title`", problems));
        check_pair(at, PLACE, problems);
        check_pair(size, ["a size", "`[width, height]`"], problems);
    }
    for entry in entries(view, "`view`", problems) {
        check_view(entry, names.contains_key(entry.key.as_str()), problems);
    }
    for entry in entries(colours, "`colours`", problems) {
        let is_hex =
            |digits: &str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        if let Some(colour) = entry.value.text("a colour", problems)
            && !colour.strip_prefix('#').is_some_and(is_hex)
        {
            problems.error(&entry.value.location, "a colour must be like \"#3f97e8\"");
        }
    }
}

const PLACE: [&str; 2] = ["a place", "`[x, y]`"];

fn check_place(entry: &Entry, is_known: bool, problems: &mut Problems) {
    if !is_known {
        let message = format!("the layout places `{}`, which the diagram does not have", entry.key);
        problems.warning(&entry.location, message).help("remove the line".to_owned());
    }
    check_pair(Some(&entry.value), PLACE, problems);
}

fn check_view(entry: &Entry, is_known: bool, problems: &mut Problems) {
    if !is_known {
        let message = format!("the view names `{}`, which the diagram does not have", entry.key);
        problems.warning(&entry.location, message).help("remove the line".to_owned());
    }
    let [stubs, plot, states] = entry.value.keys("a view", ["stubs", "plot", "states"], problems);
    stubs.and_then(|stubs| stubs.boolean("`stubs`", problems));
    plot.and_then(|plot| plot.boolean("`plot`", problems));
    for state in entries(states, "`states`", problems) {
        check_pair(Some(&state.value), PLACE, problems);
    }
}

fn check_pair(node: Option<&Node>, [what, form]: [&str; 2], problems: &mut Problems) {
    if let Some(node) = node
        && literal::read(node, what, problems).is_some_and(|pair| pair.width() != 2)
    {
        problems.error(&node.location, format!("{what} must be {form}"));
    }
}
