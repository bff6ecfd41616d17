//! From the log of a run to cues.

use indexmap::IndexMap;
use reflexa_source::time;

use super::Cue;
use crate::replay::{Log, Revision};
use crate::simulation::take_over::renamed_set;
use crate::{Change, Error, Model};

/// Changes of inputs that are further apart than so many seconds get a cue each.
const PAUSE: f64 = 1.0;

#[derive(Default)]
pub struct Transcript {
    pub cues: Vec<Cue>,
    /// The members whose sets were swapped by an edit, each with the sets that it had before.
    pub first_sets: IndexMap<String, Vec<String>>,
}

/// The log's changes, and those of its edits that swapped sets.
pub fn of_log(log: &Log) -> Result<Transcript, Error> {
    let mut transcript = Transcript::default();
    let mut model = log.start().load()?;
    let h = model.step_size();
    // The steps of the first and the last change in the latest cue of inputs, and that cue's place.
    let mut burst: Option<(u64, u64, usize)> = None;
    for (step, change) in log.changes() {
        let cue = || Cue { at: time::seconds(step, h), members: change.members.clone(), ..Cue::default() };
        if change.sets.is_some() || !change.params.is_empty() || !change.clear.is_empty() {
            let Change { sets, params, clear, fade, .. } = change.clone();
            transcript.cues.push(Cue { sets, params, clear, fade, ..cue() });
        }
        if change.inputs.is_empty() {
            continue;
        }
        let going_on = burst.filter(|&(_, last, index)| {
            time::seconds(step - last, h) <= PAUSE && transcript.cues[index].members == change.members
        });
        let (first, _, index) = going_on.unwrap_or_else(|| {
            transcript.cues.push(cue());
            (step, step, transcript.cues.len() - 1)
        });
        burst = Some((first, step, index));
        transcript.cues[index].add_inputs(change, time::seconds(step - first, h), &model);
    }
    for (step, revision) in log.revisions() {
        let edited = revision.setup.load()?;
        let at = time::seconds(step, h);
        transcript.follow(revision, at);
        transcript.add_swaps(&model, &edited, at, revision.fade);
        model = edited;
    }
    transcript.cues.retain_mut(|cue| cue.keep_what_is_in(&model));
    transcript.first_sets.retain(|_, sets| sets.iter().all(|set| model.sets().any(|known| known == set)));
    Ok(transcript)
}

impl Cue {
    /// False if nothing is left of it.
    fn keep_what_is_in(&mut self, model: &Model) -> bool {
        self.inputs.retain(|name, _| model.input(name).is_ok());
        self.params.retain(|(name, _)| model.param(name).is_ok());
        self.clear.retain(|name| model.param(name).is_ok());
        self.sets.take_if(|sets| sets.iter().any(|set| model.sets().all(|known| known != set)));
        if let Some(members) = &mut self.members {
            members.retain(|name| model.find_members(name).is_ok());
        }
        let does_something =
            self.sets.is_some() || self.inputs.len() + self.params.len() + self.clear.len() > 0;
        does_something && self.members.as_ref().is_none_or(|members| !members.is_empty())
    }

    fn add_inputs(&mut self, change: &Change, time: f64, model: &Model) {
        for (name, values) in &change.inputs {
            let is_pulse = model.input(name).is_ok_and(|input| input.is_pulse());
            for (index, &value) in values.iter().enumerate() {
                let name = if values.len() > 1 { format!("{name}[{index}]") } else { name.clone() };
                let points = &mut self.inputs.entry(name).or_default().points;
                if is_pulse || points.last().is_none_or(|[_, last]| last.to_bits() != value.to_bits()) {
                    points.push([time, value]);
                }
            }
        }
    }
}

impl Transcript {
    /// Gives the new names of an edit to all that came before it.
    fn follow(&mut self, revision: &Revision, at: f64) {
        let rename_sets = |sets: &mut Vec<String>| {
            for set in sets {
                *set = renamed_set(set, revision.renamed.iter().map(|(from, to)| (&**from, &**to)));
            }
        };
        for sets in self.first_sets.values_mut() {
            rename_sets(sets);
        }
        for cue in self.cues.iter_mut().filter(|cue| cue.at <= at) {
            cue.inputs = cue.inputs.drain(..).map(|(name, curve)| (revision.rename(&name), curve)).collect();
            for name in cue.params.iter_mut().map(|(name, _)| name).chain(&mut cue.clear) {
                *name = revision.rename(name);
            }
            if let Some(sets) = &mut cue.sets {
                rename_sets(sets);
            }
        }
    }

    fn add_swaps(&mut self, before: &Model, after: &Model, at: f64, fade: f64) {
        let sets_in = |model: &Model, name: &str| -> Option<Vec<String>> {
            Some(model.member(model.member_index(name)?)?.sets().map(str::to_owned).collect())
        };
        let mut swapped: IndexMap<Vec<String>, Vec<String>> = IndexMap::new();
        for name in after.members() {
            let (Some(old), Some(new)) = (sets_in(before, name), sets_in(after, name)) else { continue };
            // A set that was renamed, deleted or just made is no swap.
            let has = |model: &Model, set: &String| model.sets().any(|known| known == set);
            if old != new && old.iter().chain(&new).all(|set| has(before, set) && has(after, set)) {
                self.first_sets.entry(name.to_owned()).or_insert(old);
                swapped.entry(new).or_default().push(name.to_owned());
            }
        }
        for (sets, members) in swapped {
            self.cues.push(Cue { at, members: Some(members), sets: Some(sets), fade, ..Cue::default() });
        }
    }
}
