//! What one file declares, checked as far as it can be without its blocks' types and subsystems.

use std::collections::HashMap;

use super::names::Role;
use super::ports::{Output, Setting};
use crate::formula::literal;
use crate::problem::{Problems, Spot};
use crate::text::tree::{self, Entry, Node};
use crate::{Error, time};

const FORMAT: u64 = 1;

/// The tables that a cast file can hold too.
#[derive(Default)]
pub struct Audience {
    pub sets: Option<Node>,
    pub members: Option<Node>,
    pub cues: Option<Node>,
}

pub struct Diagram {
    pub title: Option<String>,
    pub step: f64,
    pub duration: f64,
    pub seed: u64,
    pub params: Vec<Setting>,
    pub inputs: Vec<Setting>,
    pub blocks: Vec<Entry>,
    pub outputs: Vec<Output>,
    pub audience: Audience,
    /// The params of members who are asked for by their number alone.
    pub crowd: Vec<Entry>,
}

/// Parses a diagram or a cast. Of a newer format nothing else is checked, as it would all mislead.
pub fn parse_versioned(file: &Spot, problems: &mut Problems) -> Option<Node> {
    let root = tree::parse(file, problems)?;
    if let Some(node) = root.get("format")
        && let Some(format) = node.whole_number("`format`", 1, problems)
        && format > FORMAT
    {
        let message =
            format!("the file has format {format}, but this version of Reflexa reads format {FORMAT}");
        problems.error(&node.spot, message).help("open it with a newer Reflexa".to_owned());
        return None;
    }
    Some(root)
}

fn entries<'n>(table: Option<&'n Node>, what: &str, problems: &mut Problems) -> &'n [Entry] {
    table.map_or(&[], |table| table.entries(what, problems))
}

impl Diagram {
    pub fn read(file: &Spot, problems: &mut Problems) -> Option<Self> {
        let root = parse_versioned(file, problems)?;
        #[rustfmt::skip]
        let [_, title, doc, step, duration, seed, params, inputs, blocks, outputs, sets, members, cues, crowd, layout, notes] = root.keys(
            "a diagram",
            ["format", "title", "doc", "step", "duration", "seed", "params", "inputs", "blocks", "outputs",
             "sets", "members", "cues", "crowd", "layout", "notes"],
            problems,
        );
        let mut seconds = |node: Option<&Node>, what: &str, check: fn(f64) -> Result<f64, Error>| {
            let number = literal::read_number(node?, what, problems)?;
            problems.check(&node?.spot, check(number))
        };
        let step = seconds(step, "`step`", time::check_step).unwrap_or(0.01);
        let duration = seconds(duration, "`duration`", time::check_duration).unwrap_or(10.0);
        doc.and_then(|doc| doc.text("`doc`", problems));
        let mut settings = |table, what, role| {
            entries(table, what, problems).iter().map(|entry| Setting::read(entry, role, problems)).collect()
        };
        let diagram = Self {
            step,
            duration,
            params: settings(params, "`params`", Role::Param),
            inputs: settings(inputs, "`inputs`", Role::Input),
            title: title.and_then(|title| title.text("`title`", problems)).map(str::to_owned),
            seed: seed.and_then(|seed| seed.whole_number("`seed`", 0, problems)).unwrap_or(0),
            blocks: entries(blocks, "`blocks`", problems).to_vec(),
            outputs: entries(outputs, "`outputs`", problems)
                .iter()
                .map(|entry| Output::read(entry, problems))
                .collect(),
            crowd: entries(crowd, "`crowd`", problems).to_vec(),
            audience: Audience { sets: sets.cloned(), members: members.cloned(), cues: cues.cloned() },
        };
        diagram.blocks.iter().for_each(|block| Role::Block.check(block, problems));
        let names = diagram.unique_names(problems);
        for entry in entries(layout, "`layout`", problems) {
            if entry.key == "outputs" && entry.value.is_table() {
                for output in entry.value.entries("", problems) {
                    check_layout(
                        output,
                        diagram.outputs.iter().any(|known| known.name == output.key),
                        problems,
                    );
                }
            } else {
                check_layout(entry, names.contains_key(entry.key.as_str()), problems);
            }
        }
        for note in entries(notes, "`notes`", problems) {
            let [text, at] = note.value.keys("a note", ["text", "at"], problems);
            text.and_then(|text| text.text("`text`", problems));
            at.into_iter().for_each(|at| check_place(at, problems));
        }
        Some(diagram)
    }

    fn unique_names(&self, problems: &mut Problems) -> HashMap<&str, Role> {
        let params = self.params.iter().map(|param| (&param.name, &param.spot, Role::Param));
        let inputs = self.inputs.iter().map(|input| (&input.name, &input.spot, Role::Input));
        let blocks = self.blocks.iter().map(|block| (&block.key, &block.spot, Role::Block));
        let mut roles = HashMap::new();
        for (name, spot, role) in params.chain(inputs).chain(blocks) {
            if let Some(earlier) = roles.insert(name.as_str(), role) {
                let message =
                    format!("the {} `{name}` has the same name as the {}", role.noun(), earlier.noun());
                problems
                    .error(spot, message)
                    .help("params, inputs and blocks share their names; rename one".to_owned());
            }
        }
        roles
    }
}

fn check_layout(entry: &Entry, is_known: bool, problems: &mut Problems) {
    if !is_known {
        let message = format!("the layout places `{}`, which the diagram does not have", entry.key);
        problems.warning(&entry.spot, message).help("remove the line".to_owned());
    }
    check_place(&entry.value, problems);
}

fn check_place(node: &Node, problems: &mut Problems) {
    if literal::read(node, "a place", problems).is_some_and(|place| place.width() != 2) {
        problems.error(&node.spot, "a place must be `[x, y]`");
    }
}
