//! Changes of parameters and inputs at set times.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::curves::{Curve, CurveReader, outlast_earlier};
use super::roster::Roster;
use super::sounds::Sounds;
use super::tuning::{Outcome, Retune};
use super::{Cast, assignment};
use crate::Error;
use crate::compile::params::Params;
use crate::compile::program::Inputs;
use reflexa_source::document::diagram::USUAL_SOUND_INPUT;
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

/// All that the cues do, each list in order of time.
#[derive(Clone, Default)]
pub struct Scenario {
    pub cues: Vec<Cue>,
    pub curves: Vec<Curve>,
    /// Each file with the seconds in which it plays.
    pub sounds: Vec<(PathBuf, Range<f64>)>,
}

impl Scenario {
    /// For a run of so many seconds.
    pub fn warn_of_late_cues(&self, duration: f64, h: f64, problems: &mut Problems) {
        let starts = self.cues.iter().map(|cue| cue.step).chain(self.curves.iter().map(|curve| curve.start));
        if let Some(late) = starts.filter(|&step| step > time::steps(duration, h)).min() {
            let message =
                format!("a cue comes at {} s, but the run ends at {duration} s", time::seconds(late, h));
            problems
                .warning(None, message)
                .help("times are in seconds; --duration makes the run longer".to_owned());
        }
    }
}

pub struct CueReader<'a> {
    pub cast: &'a Cast,
    pub params: &'a Params,
    pub inputs: &'a Inputs,
    pub sounds: &'a Sounds,
    pub h: f64,
    /// The members that the cues were written for, if others have taken their place.
    pub replaced: Option<&'a Roster>,
}

impl CueReader<'_> {
    pub fn read(&self, list: &Node, problems: &mut Problems) -> Scenario {
        let mut scenario = Scenario::default();
        for cue in list.items() {
            self.cue(cue, &mut scenario, problems);
        }
        scenario.cues.sort_by_key(|cue| cue.step);
        scenario.curves.sort_by_key(|curve| curve.start);
        outlast_earlier(&mut scenario.curves);
        warn_of_masked_values(&scenario.cues, self.cast, self.params, problems);
        scenario
    }

    fn cue(&self, node: &Node, scenario: &mut Scenario, problems: &mut Problems) {
        let errors = problems.errors();
        let [at, members, set, params, clear, fade, inputs, sound, into, _] = node.keys(
            "a cue",
            ["at", "members", "set", "params", "clear", "fade", "inputs", "sound", "into", "doc"],
            problems,
        );
        let retunes = set.or(params).or(clear).is_some();
        if problems.errors() == errors && at.is_none() {
            problems
                .error(&node.location, "the cue has no `at`")
                .help("add its time in seconds, as in `at = 12.5`".to_owned());
        } else if problems.errors() == errors && !retunes && inputs.or(sound).is_none() {
            problems
                .error(&node.location, "the cue changes nothing")
                .help("give it `set`, `params`, `clear`, `inputs` or `sound`".to_owned());
        } else if let Some(fade) = fade.filter(|_| !retunes) {
            problems
                .warning(&fade.location, "only params fade, and the cue changes none")
                .help("an input can follow a curve, as in { points = [[0, 0], [2, 1]] }".to_owned());
        }
        let step = at.and_then(|at| self.steps(at, "`at`", problems)).unwrap_or(0);
        let fade_steps = fade.and_then(|fade| self.steps(fade, "`fade`", problems)).unwrap_or(0);
        let params = params.map_or(&[][..], |params| params.entries("`params`", problems));
        let clear = clear.map_or(Vec::new(), |clear| clear.texts("a name to clear", problems));
        let aimed = members.map(|members| self.members(members, problems));
        let members = aimed.clone().unwrap_or_else(|| vec![self.cast.everyone()]);
        let roles = self.cast.roles_of(&members, self.params);
        let sets = set.map(|set| self.cast.sets.read_names(set, problems));
        let mut retune = Retune { members, sets, fade_steps, ..Retune::default() };
        for param in params {
            retune.params.extend(assignment::read_entry(self.params, &roles, param, problems));
        }
        for (name, location) in clear {
            let found = self.params.find_all(&roles, name).map_err(Error::from);
            for elements in problems.check(location, found).unwrap_or_default() {
                retune.clear.extend(elements);
            }
        }
        let curves = CurveReader { inputs: self.inputs, members: aimed, start: step, h: self.h };
        let first = scenario.curves.len();
        for input in inputs.map_or(&[][..], |inputs| inputs.entries("`inputs`", problems)) {
            scenario.curves.extend(curves.read(input, problems).unwrap_or_default());
        }
        if let Some(sound) = sound {
            self.sound(sound, into, &curves, scenario, problems);
        }
        // So a sound keeps its place and its valence, even after another has interrupted it.
        let end = scenario.curves[first..].iter().map(Curve::end).max().unwrap_or(0);
        for curve in &mut scenario.curves[first..] {
            curve.hold_until(end);
        }
        if retunes && !retune.members.is_empty() {
            scenario.cues.push(Cue { step, retune, location: set.unwrap_or(node).location.clone() });
        }
    }

    fn sound(
        &self,
        sound: &Node,
        into: Option<&Node>,
        curves: &CurveReader,
        scenario: &mut Scenario,
        problems: &mut Problems,
    ) {
        let name = into.and_then(|into| into.text("`into`", problems)).unwrap_or(USUAL_SOUND_INPUT);
        let input = problems.check(&into.unwrap_or(sound).location, self.inputs.find(name));
        let file = sound.text("`sound`", problems).and_then(|file| self.sounds.get(file));
        let (Some((input, elements)), Some((path, levels))) = (input, file) else { return };
        scenario.curves.push(curves.of_sound(input, elements.start, levels));
        let start = time::seconds(curves.start, self.h);
        scenario.sounds.push((path.clone(), start..start + time::seconds(levels.len() as u64, self.h)));
    }

    /// Reads a time in seconds.
    fn steps(&self, node: &Node, what: &str, problems: &mut Problems) -> Option<u64> {
        let seconds = literal::read_number(node, what, problems)?;
        let seconds = problems.check(&node.location, Limits::NOT_NEGATIVE.check(what, seconds))?;
        Some(time::steps(seconds, self.h))
    }

    fn members(&self, node: &Node, problems: &mut Problems) -> Vec<Range<usize>> {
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
        let outcome = cue.retune.outcome(&tunings);
        for (message, help) in masked_values(&cue.retune, &outcome, cast, params) {
            problems.warning(&cue.location, message).help(help);
        }
        for (member, new) in outcome {
            tunings[member] = new;
        }
    }
}

/// Which values of a change's sets are left without effect, and what to do.
pub fn masked_values(
    retune: &Retune,
    outcome: &Outcome,
    cast: &Cast,
    params: &Params,
) -> Vec<(String, String)> {
    let mut masked = BTreeMap::new();
    for (member, new) in outcome {
        for element in new.masked(cast).filter(|&element| retune.sets.is_some() && !retune.names(element)) {
            masked.entry(within_role(params.owner(element).0)).or_insert((*member, element));
        }
    }
    let describe = |(path, (member, element)): (&str, (usize, usize))| {
        let message = format!("the new set's `{path}` has no effect on `{}`", cast.roster.names[member]);
        if cast.conditions.iter().any(|condition| condition.element == element) {
            (message, "`--set` and `--param` win over a member's sets".to_owned())
        } else {
            (message, format!("a member's own value wins; `clear = [\"{path}\"]` drops it"))
        }
    };
    masked.into_iter().map(describe).collect()
}
