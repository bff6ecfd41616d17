//! Who is in the audience.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::assignment;
use super::sets::Sets;
use super::shares::{Deal, SetChoice};
use super::tuning::Tuning;
use crate::Error;
use crate::compile::flat::Flat;
use crate::compile::params::Params;
use crate::compile::roles::{self, Role};
use reflexa_source::document::Address;
use reflexa_source::limits;
use reflexa_source::problem::Problems;
use reflexa_source::suggest::suggestion;
use reflexa_source::text::tree::Node;

#[derive(Clone, Default)]
pub struct Roster {
    pub names: IndexSet<Box<str>>,
    /// In the order of their members.
    pub groups: IndexMap<String, Range<usize>>,
    /// Each member's tuning at the start.
    pub tunings: Vec<Arc<Tuning>>,
    pub deals: Vec<Deal>,
}

/// Finds the role for what a member gives as `diagram`.
pub struct Roles<'a> {
    all: &'a [Role],
    from: &'a Address,
    known: HashMap<String, Option<usize>>,
}

impl<'a> Roles<'a> {
    pub fn new(flat: &'a Flat, from: &'a Address) -> Self {
        Self { all: &flat.roles, from, known: HashMap::from([(String::new(), Some(0))]) }
    }

    /// `None` if the diagram could not be read, which has had its error.
    pub fn find(&mut self, diagram: &str) -> Option<usize> {
        *self
            .known
            .entry(diagram.to_owned())
            .or_insert_with(|| roles::find(self.all, &self.from.follow(diagram)))
    }
}

impl Roster {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    fn claim(&self, name: &str, count: u64) -> Result<(), Error> {
        if name.trim().is_empty() {
            Err(Error::new("a member needs a name"))
        } else if self.names.contains(name) || self.groups.contains_key(name) {
            Err(Error::new(format!("there is already a member or group `{name}`"))
                .with_help("rename one of them".to_owned()))
        } else if count > (limits::MEMBERS - self.len()) as u64 {
            Err(Error::new(format!(
                "the cast is over the limit of {} members",
                limits::grouped(limits::MEMBERS as u64)
            )))
        } else {
            Ok(())
        }
    }

    pub fn add(&mut self, name: &str, tuning: Arc<Tuning>) -> Result<(), Error> {
        self.claim(name, 1)?;
        self.names.insert(name.into());
        self.tunings.push(tuning);
        Ok(())
    }

    /// Adds `name_1` to `name_count`.
    pub fn add_group(&mut self, name: &str, count: u64, tuning: Arc<Tuning>) -> Result<(), Error> {
        self.claim(name, count)?;
        let first = self.len();
        let added = (1..=count).try_for_each(|number| self.add(&format!("{name}_{number}"), tuning.clone()));
        self.groups.insert(name.to_owned(), first..self.len());
        added
    }

    /// Gives sets to the members from `first` on.
    pub fn choose_sets(&mut self, first: usize, choice: SetChoice) {
        let Some(tuning) = self.tunings.get(first) else { return };
        match choice.for_all() {
            Some(sets) => {
                let tuning = Arc::new(Tuning { sets, ..Tuning::clone(tuning) });
                self.tunings[first..].fill(tuning);
            }
            None => self.deals.push(Deal { members: first..self.len(), choice }),
        }
    }

    pub fn lookup(&self, name: &str) -> Option<Range<usize>> {
        self.groups
            .get(name)
            .cloned()
            .or_else(|| self.names.get_index_of(name).map(|member| member..member + 1))
    }

    /// The members that a name or a group's name means.
    pub fn find(&self, name: &str) -> Result<Range<usize>, Error> {
        const MOST_COMPARED: usize = 10_000;
        self.lookup(name).ok_or_else(|| {
            let known = self.groups.keys().map(String::as_str).chain(self.names.iter().map(|name| &**name));
            Error::new(format!("there is no member or group `{name}`"))
                .with_help(suggestion(name, known.take(MOST_COMPARED)))
        })
    }

    /// The name and the members of the group that a member is in.
    pub fn group_of(&self, member: usize) -> Option<(&str, &Range<usize>)> {
        let (name, members) =
            self.groups.get_index(self.groups.partition_point(|_, members| members.end <= member))?;
        members.contains(&member).then_some((name, members))
    }

    /// Reads a `members` table.
    pub fn read(
        table: &Node,
        sets: &Sets,
        params: &Params,
        roles: &mut Roles,
        problems: &mut Problems,
    ) -> Self {
        let mut roster = Self::default();
        for entry in table.entries("`members`", problems) {
            let what = format!("member `{}`", entry.key);
            advise_on_misplaced_param(&entry.value, &what, params, problems);
            let [set, own, count, diagram, _] =
                entry.value.keys(&what, ["set", "params", "count", "diagram", "doc"], problems);
            let role = match diagram {
                Some(diagram) => diagram.text("`diagram`", problems).and_then(|text| roles.find(text)),
                None => Some(0),
            };
            // Where the diagram could not be read, its sets and params are unknown.
            let mut tuning = Tuning::default();
            let mut choice = None;
            if let Some(role) = role {
                tuning.role = role;
                let own = own.map_or(&[][..], |own| own.entries("`params`", problems));
                choice = set.map(|set| SetChoice::read(set, sets, problems));
                for param in own {
                    tuning.own.extend(assignment::read_entry(
                        params,
                        &params.roles[role..=role],
                        param,
                        problems,
                    ));
                }
            }
            let tuning = Arc::new(tuning);
            let first = roster.len();
            let added = match count {
                Some(count) => roster.add_group(
                    &entry.key,
                    count.whole_number("`count`", 1, problems).unwrap_or(1),
                    tuning,
                ),
                None => roster.add(&entry.key, tuning),
            };
            problems.check(&entry.location, added);
            if let Some(choice) = choice {
                roster.choose_sets(first, choice);
            }
        }
        roster
    }
}

/// For a param that stands beside `set` and `count`, and not within `params`.
fn advise_on_misplaced_param(member: &Node, what: &str, params: &Params, problems: &mut Problems) {
    let is_misplaced = |key: &str| {
        !matches!(key, "set" | "params" | "count" | "diagram" | "doc") && params.find("", key).is_ok()
    };
    if let Some(param) = member.entries(what, problems).iter().find(|entry| is_misplaced(&entry.key)) {
        let help = format!("write `params = {{ {} = ... }}`", param.key);
        problems.error(&param.location, format!("{what} takes no key `{}`", param.key)).help(help);
    }
}
