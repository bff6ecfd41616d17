//! Changes of parameters at set times.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::roster::Roster;
use super::tuning::Retune;
use super::{Cast, assignment};
use crate::Error;
use crate::compile::params::Params;
use reflexa_source::document::role_path::within_role;
use reflexa_source::formula::literal::{self, Limits};
use reflexa_source::problem::{Location, Problems};
use reflexa_source::text::tree::Node;
use reflexa_source::time;

#[derive(Clone)]
pub struct Cue {
    pub step: u64,
    pub retune: Retune,
    location: Location,
}

pub struct CueReader<'a> {
    pub cast: &'a Cast,
    pub params: &'a Params,
    pub h: f64,
    /// The members that the cues were written for, if others have taken their place.
    pub replaced: Option<&'a Roster>,
}

impl CueReader<'_> {
    /// The cues in order of time.
    pub fn read(&self, list: &Node, problems: &mut Problems) -> Vec<Cue> {
        let mut cues: Vec<Cue> = list.items().iter().filter_map(|cue| self.cue(cue, problems)).collect();
        cues.sort_by_key(|cue| cue.step);
        warn_of_masked_values(&cues, self.cast, self.params, problems);
        cues
    }

    fn cue(&self, node: &Node, problems: &mut Problems) -> Option<Cue> {
        let errors = problems.errors();
        let [at, members, set, params, clear, fade, _] =
            node.keys("a cue", ["at", "members", "set", "params", "clear", "fade", "doc"], problems);
        if problems.errors() == errors && at.is_none() {
            problems
                .error(&node.location, "the cue has no `at`")
                .help("add its time in seconds, as in `at = 12.5`".to_owned());
        } else if problems.errors() == errors && set.or(params).or(clear).is_none() {
            problems
                .error(&node.location, "the cue changes nothing")
                .help("give it `set`, `params` or `clear`".to_owned());
        }
        let mut steps = |node: Option<&Node>, what| {
            let seconds = literal::read_number(node?, what, problems)?;
            Some(time::steps(
                problems.check(&node?.location, Limits::NOT_NEGATIVE.check(what, seconds))?,
                self.h,
            ))
        };
        let (step, fade_steps) = (steps(at, "`at`"), steps(fade, "`fade`").unwrap_or(0));
        let params = params.map_or(&[][..], |params| params.entries("`params`", problems));
        let clear = clear.map_or(Vec::new(), |clear| clear.texts("a name to clear", problems));
        let members =
            members.map_or_else(|| vec![self.cast.everyone()], |members| self.members(members, problems));
        let roles = self.cast.roles_of(&members, self.params);
        let retune = Retune {
            members,
            sets: set.map(|set| self.cast.sets.read_names(set, problems)),
            params: params
                .iter()
                .flat_map(|param| assignment::read_entry(self.params, &roles, param, problems))
                .collect(),
            clear: (clear.into_iter())
                .filter_map(|(name, location)| {
                    problems.check(location, self.params.find_all(&roles, name).map_err(Error::from))
                })
                .flatten()
                .flatten()
                .collect(),
            fade_steps,
        };
        Some(Cue { step: step?, retune, location: set.unwrap_or(node).location.clone() })
            .filter(|cue| !cue.retune.members.is_empty())
    }

    fn members(&self, node: &Node, problems: &mut Problems) -> Vec<std::ops::Range<usize>> {
        let mut found = Vec::new();
        for (name, location) in node.texts("a member's name", problems) {
            let was_there = self.replaced.is_some_and(|replaced| replaced.lookup(name).is_some());
            if was_there && self.cast.roster.lookup(name).is_none() {
                problems.warning(
                    location,
                    format!("the cue for `{name}` is dropped: the new cast has no such member"),
                );
            } else {
                found.extend(problems.check(location, self.cast.roster.find(name)));
            }
        }
        found
    }
}

fn warn_of_masked_values(cues: &[Cue], cast: &Cast, params: &Params, problems: &mut Problems) {
    let mut tunings = cast.roster.tunings.clone();
    for cue in cues {
        for (message, help) in masked_values(&cue.retune, &mut tunings, cast, params) {
            problems.warning(&cue.location, message).help(help);
        }
    }
}

/// Applies a change to `tunings`. Says which values of its sets are left without effect, and what to do.
pub fn masked_values(
    retune: &Retune,
    tunings: &mut [Arc<super::Tuning>],
    cast: &Cast,
    params: &Params,
) -> Vec<(String, String)> {
    let mut masked = BTreeMap::new();
    retune.apply(tunings, |member, _, new| {
        for element in new.masked(cast).filter(|&element| retune.sets.is_some() && !retune.names(element)) {
            masked.entry(within_role(params.owner(element).0)).or_insert((member, element));
        }
    });
    let describe = |(path, (member, element)): (&str, (usize, usize))| {
        let message = format!("the new set's `{path}` has no effect on `{}`", cast.roster.names[member]);
        match cast.conditions.iter().any(|condition| condition.element == element) {
            true => (message, "`--set` and `--param` win over a member's sets".to_owned()),
            false => (message, format!("a member's own value wins; `clear = [\"{path}\"]` drops it")),
        }
    };
    masked.into_iter().map(describe).collect()
}
