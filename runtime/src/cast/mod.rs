//! The audience: its members, their parameters, and the cues that change them.

pub mod assignment;
pub mod cues;
pub mod roster;
mod sets;
mod table;
pub mod tuning;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use assignment::{Assignment, Identity};
use cues::{Cue, CueReader};
use reflexa_blocks::engine::stream;
use roster::Roster;
use sets::Sets;
use tuning::Tuning;

use crate::Error;
use crate::compile::flat::{Flat, TOP};
use crate::document::diagram::{Audience, parse_versioned};
use crate::document::{Address, Document};
use crate::problem::{Problems, Spot};
use crate::text::table::Table;
use crate::text::tree;

/// How a run's audience differs from the diagram's own.
#[derive(Clone, Debug, Default)]
pub struct Casting {
    pub file: Option<PathBuf>,
    pub count: Option<usize>,
    pub sets: Vec<String>,
    /// Names, with values as in TOML.
    pub params: Vec<(String, String)>,
}

#[derive(Clone, Default)]
pub struct Cast {
    pub roster: Roster,
    pub sets: Sets,
    /// What holds for everyone, over their own values.
    pub conditions: Vec<Assignment>,
    pub cues: Vec<Cue>,
}

enum CastFile {
    Toml(Audience),
    Table(Table),
}

fn open(path: &Path, problems: &mut Problems) -> Option<CastFile> {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        return problems.check(None, Table::read(path, "name")).map(CastFile::Table);
    }
    let document = problems.check(None, Document::open(&Address::File(path.to_owned())))?;
    let root = parse_versioned(&Spot::whole(path.display().to_string(), document.text), problems)?;
    let [_, _, _, sets, members, cues] =
        root.keys("a cast", ["format", "title", "doc", "sets", "members", "cues"], problems);
    Some(CastFile::Toml(Audience { sets: sets.cloned(), members: members.cloned(), cues: cues.cloned() }))
}

impl Cast {
    pub fn read(flat: &Flat, casting: &Casting, h: f64, problems: &mut Problems) -> Self {
        let (params, own) = (&flat.params, &flat.scopes[TOP].file.diagram.audience);
        let file = casting.file.as_deref().and_then(|path| open(path, problems));
        let given = match &file {
            Some(CastFile::Toml(audience)) => audience,
            _ => &Audience::default(),
        };
        let mut sets = Sets::of_diagram(flat, problems);
        given.sets.iter().for_each(|table| sets.read(table, params, "", problems));

        // From the diagram's own members to those who take their place.
        let mut rosters = vec![Roster::default()];
        problems.check(None, rosters[0].add("solo", Arc::default()));
        let mut replace = |roster: Roster| {
            rosters.extend((roster.len() > 0).then_some(roster));
            rosters.len() - 1
        };
        let mut read_members = |audience: &Audience| {
            replace(
                audience
                    .members
                    .as_ref()
                    .map_or(Roster::default(), |table| Roster::read(table, &sets, params, problems)),
            )
        };
        let (of_diagram, of_file) = (read_members(own), read_members(given));
        if let Some(CastFile::Table(table)) = &file {
            replace(table::read(table, &sets, params, problems));
        }
        if let Some(count) = casting.count {
            let mut roster = Roster::default();
            let added = roster.add_group("m", count as u64, Arc::default());
            problems.check(
                None,
                if count == 0 { Err(Error::new("an audience needs at least 1 member")) } else { added },
            );
            replace(roster);
        }

        let conditions = conditions(casting, &sets, flat, problems);
        let mut cast = Self { roster: rosters.pop().unwrap_or_default(), sets, conditions, cues: Vec::new() };
        let file_cues =
            given.cues.as_ref().filter(|cues| !cues.items().is_empty()).map(|cues| (cues, of_file));
        if let Some((cues, written_for)) = file_cues.or(own.cues.as_ref().map(|cues| (cues, of_diagram))) {
            cast.cues =
                CueReader { cast: &cast, params, h, replaced: rosters.get(written_for) }.read(cues, problems);
        }
        cast
    }

    pub fn everyone(&self) -> Range<usize> {
        0..self.roster.len()
    }

    pub fn identities(&self, seed: u64) -> Vec<Identity> {
        let identity = |(member, name): (usize, &str)| Identity {
            stream_key: stream::key(seed, name),
            rank: self.roster.group_of(member).map_or(0, |(_, group)| member - group.start) as u64,
        };
        self.roster.names.iter().map(|name| &**name).enumerate().map(identity).collect()
    }
}

fn conditions(casting: &Casting, sets: &Sets, flat: &Flat, problems: &mut Problems) -> Vec<Assignment> {
    let (params, inputs) = (&flat.params, &flat.scopes[TOP].file.diagram.inputs);
    let mut conditions = Vec::new();
    for name in &casting.sets {
        if let Some(set) = problems.check(&Spot::whole("--set", name), sets.find(name)) {
            conditions.extend(&sets.0[set].assignments);
        }
    }
    for (name, value) in &casting.params {
        let flag = Spot::whole("--param", format!("{name}={value}"));
        let elements = problems.check(
            &flag.at(0..name.len()),
            params.find("", name).map_err(|missing| {
                let is_input = inputs.iter().any(|input| input.name == *name);
                if is_input {
                    Error::from(missing).with_help(format!("`{name}` is an input; give it with --inputs"))
                } else {
                    missing.into()
                }
            }),
        );
        let node = tree::parse_value(&flag.at(name.len() + 1..flag.span.end), problems);
        if let (Some(elements), Some(node)) = (elements, node) {
            conditions.extend(assignment::read(params, elements, &node, problems));
        }
    }
    conditions
}
