//! `reflexa describe`.

use std::collections::BTreeSet;
use std::path::Path;

use reflexa_drafting::document::value::brief_all;
use reflexa_runtime::{Setup, Variable};

use crate::console::{self, Failure};

pub fn describe(diagram: &Path) -> Result<(), Failure> {
    let model = Setup::new(diagram).sound_reader(reflexa_links::sound_levels).load()?;
    let actions: BTreeSet<&str> = model.actions().map(|action| action.name()).collect();
    let sections: [(&str, Vec<String>); 5] = [
        ("Inputs", model.inputs().map(line).collect()),
        ("Params", model.params().map(line).collect()),
        ("Outputs", model.outputs().map(line).collect()),
        ("Actions", actions.into_iter().map(str::to_owned).collect()),
        ("Sets", model.sets().map(str::to_owned).collect()),
    ];
    let mut text = format!("{}\n", model.title());
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("\n{heading}:\n  {}\n", lines.join("\n  "));
    }
    console::print(&text)
}

/// Such as `tau = 0.5 (s): How fast it fades`.
fn line(variable: Variable) -> String {
    let mut line = variable.short_name().to_owned();
    match variable.default() {
        [] => {}
        [only] => line += &format!(" = {only}"),
        several => line += &format!(" = [{}]", brief_all(several)),
    }
    if !variable.unit().is_empty() {
        line += &format!(" ({})", variable.unit());
    }
    if !variable.doc().is_empty() {
        line += &format!(": {}", variable.doc());
    }
    line
}
