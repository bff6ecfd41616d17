//! The audience: its members, their parameters, and the cues that change them.

pub mod assignment;
pub mod cues;
pub mod curves;
pub mod roster;
mod sets;
mod shares;
pub mod sounds;
pub mod source;
mod table;
pub mod tuning;

use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::random;
use reflexa_source::problem::{Location, Problems};
use reflexa_source::text::tree;

use self::assignment::{Assignment, MemberKeys};
use self::cues::{CueReader, Scenario};
use self::roster::{Roles, Roster};
use self::sets::Sets;
use self::shares::SetChoice;
use self::sounds::Sounds;
use self::source::{CastFile, Casting};
use self::tuning::Tuning;
use crate::Error;
use crate::compile::flat::{Flat, TOP};
use crate::compile::params::Params;
use crate::compile::program::Inputs;

#[derive(Clone, Default)]
pub struct Cast {
    pub roster: Roster,
    pub sets: Sets,
    /// What holds for everyone, over their own values.
    pub conditions: Vec<Assignment>,
    pub scenario: Scenario,
    /// Where several runs go side by side, who each lane is.
    pub lanes: Option<Arc<[MemberKeys]>>,
    /// How many runs go side by side.
    pub runs: usize,
}

impl Cast {
    pub fn read(
        flat: &Flat,
        casting: &Casting,
        file: &CastFile,
        sounds: &Sounds,
        h: f64,
        seed: u64,
        problems: &mut Problems,
    ) -> Self {
        let params = &flat.params;
        let top = &flat.scopes[TOP].file;
        let own = &top.diagram.audience;
        let given = &file.audience;
        let mut sets = Sets::of_diagram(flat, problems);
        if let Some(table) = &given.sets {
            sets.read(table, params, None, problems);
        }

        // Each roster takes the place of the one before it.
        let mut rosters = Rosters::solo(problems);
        if let Some(members) = &own.members {
            let mut roles = Roles::new(flat, &top.address);
            rosters.push(Roster::read(members, &sets, params, &mut roles, problems));
        }
        let of_diagram = rosters.latest();
        let cast_address = casting.address();
        if let Some(members) = &given.members {
            let mut roles = Roles::new(flat, &cast_address);
            rosters.push(Roster::read(members, &sets, params, &mut roles, problems));
        }
        let of_file = rosters.latest();
        if let Some(sheet) = &file.table {
            let mut roles = Roles::new(flat, &cast_address);
            rosters.push(table::read(sheet, &sets, params, &mut roles, problems));
        }
        let crowd = Crowd::read(flat, &sets, problems);
        if let Some(count) = casting.count {
            if rosters.latest() != of_diagram {
                let message = format!("--members takes the place of the members of {cast_address}");
                let help = "their sets and params are not used; --set gives a set to everyone";
                problems.warning(None, message).help(help.to_owned());
            }
            rosters.push(crowd.roster(count, problems));
        }

        let inputs = &Inputs::new(&flat.inputs);
        let conditions = conditions(casting, &sets, params, inputs, problems);
        let Rosters(mut replaced) = rosters;
        let mut roster = replaced.pop().unwrap_or_default();
        roster.tunings = roster.dealt(casting.seed.unwrap_or(seed));
        let mut cast = Self { roster, sets, conditions, scenario: Scenario::default(), lanes: None, runs: 1 };
        let written_for = if file.cues().is_some() { of_file } else { of_diagram };
        if let Some(cues) = file.cues().or(own.cues.as_ref()) {
            let reader =
                CueReader { cast: &cast, params, inputs, sounds, h, replaced: replaced.get(written_for) };
            cast.scenario = reader.read(cues, problems);
        }
        cast
    }

    pub fn everyone(&self) -> Range<usize> {
        0..self.roster.len()
    }

    /// The prefixes of the roles that some members play.
    pub fn roles_of(&self, members: &[Range<usize>], params: &Params) -> Vec<String> {
        let is_played = |role: usize| {
            let mut tunings = members.iter().flat_map(|members| &self.roster.tunings[members.clone()]);
            tunings.any(|tuning| tuning.role == role)
        };
        let mut played = Vec::new();
        for (role, prefix) in params.roles.iter().enumerate() {
            if is_played(role) {
                played.push(prefix.clone());
            }
        }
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

/// From the default member to those who take its place.
struct Rosters(Vec<Roster>);

impl Rosters {
    fn solo(problems: &mut Problems) -> Self {
        let mut solo = Roster::default();
        problems.check(None, solo.add("solo", Arc::default()));
        Self(vec![solo])
    }

    /// An empty roster replaces nobody.
    fn push(&mut self, roster: Roster) {
        if roster.len() > 0 {
            self.0.push(roster);
        }
    }

    fn latest(&self) -> usize {
        self.0.len() - 1
    }
}

/// What the top diagram gives to members who are only counted.
#[derive(Default)]
struct Crowd {
    tuning: Tuning,
    sets: SetChoice,
}

impl Crowd {
    fn read(flat: &Flat, sets: &Sets, problems: &mut Problems) -> Self {
        let params = &flat.params;
        let mut crowd = Self::default();
        for entry in &flat.scopes[TOP].file.diagram.crowd {
            if entry.key == "set" {
                crowd.sets = SetChoice::read(&entry.value, sets, problems);
            } else {
                crowd.tuning.own.extend(assignment::read_entry(params, &params.roles[..1], entry, problems));
            }
        }
        crowd
    }

    fn roster(self, count: usize, problems: &mut Problems) -> Roster {
        let mut roster = Roster::default();
        if count == 0 {
            problems.error(None, "an audience needs at least 1 member");
        } else {
            problems.check(None, roster.add_group("m", count as u64, Arc::new(self.tuning)));
            roster.choose_sets(0, self.sets);
        }
        roster
    }
}

/// What `--set` and `--param` give to everyone.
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
        let found = params.find_all(&params.roles, name).map_err(|missing| {
            let error = Error::from(missing);
            if inputs.names().any(|input| input == name) {
                return error.with_help(format!(
                    "`{name}` is an input; give it with --input, or with --inputs from a table"
                ));
            }
            let help = error.problems()[0].help().unwrap_or("`reflexa describe` lists the params").to_owned();
            error.with_help(help)
        });
        let ranges = problems.check(&flag.at(0..name.len()), found);
        let node = tree::parse_value(&flag.at(name.len() + 1..flag.span.end), problems);
        let (Some(ranges), Some(node)) = (ranges, node) else { continue };
        for elements in ranges {
            conditions.extend(assignment::read(params, elements, &node, problems));
        }
    }
    conditions
}
