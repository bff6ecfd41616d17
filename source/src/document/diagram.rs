//! What one file declares, checked as far as it can be without its blocks' types and subsystems.

use std::collections::HashMap;

use reflexa_blocks::Solver;

use super::appearance;
use super::digest::digest;
use super::names::NameKind;
use super::ports::{Output, Setting};
use crate::formula::literal;
use crate::problem::{Location, Problems};
use crate::text::tree::{self, Entry, Node};
use crate::{Error, time};

const FORMAT: u64 = 1;

/// In seconds, for a diagram that does not say.
pub const USUAL_STEP: f64 = 0.01;
pub const USUAL_DURATION: f64 = 10.0;

/// Where a sound goes unless it is told otherwise.
pub const USUAL_SOUND_INPUT: &str = "amplitude";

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
    pub solver: Solver,
    pub params: Vec<Setting>,
    pub inputs: Vec<Setting>,
    pub blocks: Vec<Entry>,
    pub outputs: Vec<Output>,
    pub audience: Audience,
    /// The params of members who are asked for by their number alone.
    pub crowd: Vec<Entry>,
    /// A hash of what it computes.
    pub digest: u64,
}

/// Parses a diagram or a cast. Of a newer format nothing else is checked, as it would all mislead.
pub fn parse_versioned(file: &Location, problems: &mut Problems) -> Option<Node> {
    let root = tree::parse(file, problems)?;
    if let Some(node) = root.get("format")
        && let Some(format) = node.whole_number("`format`", 1, problems)
        && format > FORMAT
    {
        let message =
            format!("the file has format {format}, but this version of Reflexa reads format {FORMAT}");
        problems.error(&node.location, message).help("open it with a newer Reflexa".to_owned());
        return None;
    }
    Some(root)
}

pub fn entries<'n>(table: Option<&'n Node>, what: &str, problems: &mut Problems) -> &'n [Entry] {
    table.map_or(&[], |table| table.entries(what, problems))
}

impl Diagram {
    pub fn read(file: &Location, problems: &mut Problems) -> Option<Self> {
        let root = parse_versioned(file, problems)?;
        let [_, title, doc, step, duration, seed, solver, tables @ ..] = root.keys(
            "a diagram",
            [
                "format", "title", "doc", "step", "duration", "seed", "solver", "params", "inputs", "blocks",
                "outputs", "sets", "members", "cues", "crowd", "layout", "notes", "frames", "view",
                "colours",
            ],
            problems,
        );
        let [params, inputs, blocks, outputs, sets, members, cues, crowd, appearance @ ..] = tables;
        let mut seconds = |node: Option<&Node>, what: &str, check: fn(f64) -> Result<f64, Error>| {
            let number = literal::read_number(node?, what, problems)?;
            problems.check(&node?.location, check(number))
        };
        let step = seconds(step, "`step`", time::check_step).unwrap_or(USUAL_STEP);
        let duration = seconds(duration, "`duration`", time::check_duration).unwrap_or(USUAL_DURATION);
        doc.and_then(|doc| doc.text("`doc`", problems));
        let mut settings = |table, what, kind| {
            entries(table, what, problems).iter().map(|entry| Setting::read(entry, kind, problems)).collect()
        };
        let diagram = Self {
            step,
            duration,
            digest: digest([params, inputs, blocks, outputs]),
            params: settings(params, "`params`", NameKind::Param),
            inputs: settings(inputs, "`inputs`", NameKind::Input),
            title: title.and_then(|title| title.text("`title`", problems)).map(str::to_owned),
            seed: seed.and_then(|seed| seed.whole_number("`seed`", 0, problems)).unwrap_or(0),
            solver: solver
                .and_then(|solver| Solver::named(solver.choice("`solver`", Solver::NAMES, problems)?))
                .unwrap_or_default(),
            blocks: entries(blocks, "`blocks`", problems).to_vec(),
            outputs: entries(outputs, "`outputs`", problems)
                .iter()
                .map(|entry| Output::read(entry, problems))
                .collect(),
            crowd: entries(crowd, "`crowd`", problems).to_vec(),
            audience: Audience { sets: sets.cloned(), members: members.cloned(), cues: cues.cloned() },
        };
        for block in &diagram.blocks {
            NameKind::Block.check(block, problems);
        }
        let names = diagram.unique_names(problems);
        appearance::check(appearance, &names, &diagram.outputs, problems);
        Some(diagram)
    }

    fn unique_names(&self, problems: &mut Problems) -> HashMap<&str, NameKind> {
        let params = self.params.iter().map(|param| (&param.name, &param.location, NameKind::Param));
        let inputs = self.inputs.iter().map(|input| (&input.name, &input.location, NameKind::Input));
        let blocks = self.blocks.iter().map(|block| (&block.key, &block.location, NameKind::Block));
        let mut kinds = HashMap::new();
        for (name, location, kind) in params.chain(inputs).chain(blocks) {
            if let Some(earlier) = kinds.insert(name.as_str(), kind) {
                let message =
                    format!("the {} `{name}` has the same name as the {}", kind.noun(), earlier.noun());
                problems
                    .error(location, message)
                    .help("params, inputs and blocks share their names; rename one".to_owned());
            }
        }
        kinds
    }
}
