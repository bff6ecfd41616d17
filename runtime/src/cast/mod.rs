//! The audience: its members, their parameters, and the cues that change them.

pub mod assignment;
pub mod cues;
pub mod roster;
mod sets;
pub mod source;
mod table;
pub mod tuning;

use std::ops::Range;
use std::sync::Arc;

use assignment::{Assignment, MemberKeys};
use cues::{Cue, CueReader};
use reflexa_blocks::random;
use roster::{Roles, Roster};
use sets::Sets;
use source::{CastFile, Casting};
use tuning::Tuning;

use crate::Error;
use crate::compile::flat::{Flat, TOP};
use crate::compile::params::Params;
use crate::compile::program::Inputs;
use reflexa_source::document::Address;
use reflexa_source::document::diagram::Audience;
use reflexa_source::problem::{Location, Problems};

use reflexa_source::text::tree;

#[derive(Clone, Default)]
pub struct Cast {
    pub roster: Roster,
    pub sets: Sets,
    /// What holds for everyone, over their own values.
    pub conditions: Vec<Assignment>,
    pub cues: Vec<Cue>,
    /// Where several runs go side by side, who each lane is.
    pub lanes: Option<Arc<[MemberKeys]>>,
}

impl Cast {
    pub fn read(flat: &Flat, casting: &Casting, file: &CastFile, h: f64, problems: &mut Problems) -> Self {
        let (params, top) = (&flat.params, &flat.scopes[TOP].file);
        let (own, given) = (&top.diagram.audience, &file.audience);
        let mut sets = Sets::of_diagram(flat, problems);
        given.sets.iter().for_each(|table| sets.read(table, params, None, problems));

        // From the diagram's own members to those who take their place.
        let mut rosters = vec![Roster::default()];
        problems.check(None, rosters[0].add("solo", Arc::default()));
        let mut replace = |roster: Roster| {
            rosters.extend((roster.len() > 0).then_some(roster));
            rosters.len() - 1
        };
        let mut read_members = |audience: &Audience, from: &Address| {
            let read = |table| Roster::read(table, &sets, params, &mut Roles::new(flat, from), problems);
            replace(audience.members.as_ref().map_or(Roster::default(), read))
        };
        let (of_diagram, of_file) =
            (read_members(own, &top.address), read_members(given, &casting.address()));
        if let Some(table) = &file.table {
            replace(table::read(table, &sets, params, &mut Roles::new(flat, &casting.address()), problems));
        }
        let crowd = top
            .diagram
            .crowd
            .iter()
            .flat_map(|param| assignment::read_entry(params, &params.roles[..1], param, problems));
        let crowd = Tuning { own: crowd.collect(), ..Tuning::default() };
        if let Some(count) = casting.count {
            let mut roster = Roster::default();
            let added = roster.add_group("m", count as u64, Arc::new(crowd));
            problems.check(
                None,
                if count == 0 { Err(Error::new("an audience needs at least 1 member")) } else { added },
            );
            replace(roster);
        }

        let conditions = conditions(casting, &sets, params, &Inputs::new(&flat.inputs), problems);
        let mut cast = Self {
            roster: rosters.pop().unwrap_or_default(),
            sets,
            conditions,
            cues: Vec::new(),
            lanes: None,
        };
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

    /// The prefixes of the roles that some members play.
    pub fn roles_of(&self, members: &[Range<usize>], params: &Params) -> Vec<String> {
        let plays = |role: usize| {
            members
                .iter()
                .flat_map(|members| &self.roster.tunings[members.clone()])
                .any(|tuning| tuning.role == role)
        };
        let played: Vec<String> = (0..params.roles.len())
            .filter(|&role| plays(role))
            .map(|role| params.roles[role].clone())
            .collect();
        if played.is_empty() { params.roles.clone() } else { played }
    }

    pub fn identities(&self, seed: u64, cast_seed: Option<u64>) -> Arc<[MemberKeys]> {
        if let Some(lanes) = &self.lanes {
            return lanes.clone();
        }
        let identity = |(member, name): (usize, &str)| MemberKeys {
            stream_key: random::key(seed, name),
            cast_key: random::key(cast_seed.unwrap_or(seed), name),
            place: self.roster.group_of(member).map_or(0, |(_, group)| member - group.start) as u64,
            role: self.roster.tunings[member].role,
        };
        self.roster.names.iter().map(|name| &**name).enumerate().map(identity).collect()
    }
}

pub fn conditions(
    casting: &Casting,
    sets: &Sets,
    params: &Params,
    inputs: &Inputs,
    problems: &mut Problems,
) -> Vec<Assignment> {
    let mut conditions = Vec::new();
    for name in &casting.sets {
        if let Some(set) = problems.check(&Location::whole("--set", name), sets.find(name)) {
            conditions.extend(&sets.0[set].assignments);
        }
    }
    for (name, value) in &casting.params {
        let flag = Location::whole("--param", format!("{name}={value}"));
        let elements = problems.check(
            &flag.at(0..name.len()),
            params.find_all(&params.roles, name).map_err(|missing| {
                let is_input = inputs.names().any(|input| input == name);
                if is_input {
                    Error::from(missing).with_help(format!("`{name}` is an input; give it with --inputs"))
                } else {
                    missing.into()
                }
            }),
        );
        let node = tree::parse_value(&flag.at(name.len() + 1..flag.span.end), problems);
        if let (Some(elements), Some(node)) = (elements, node) {
            conditions.extend(
                elements.into_iter().flat_map(|elements| assignment::read(params, elements, &node, problems)),
            );
        }
    }
    conditions
}
