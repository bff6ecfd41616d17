//! Hands a run over to an edited model, with its state kept.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use reflexa_blocks::circuit::{Start, StateKey};
use reflexa_source::time;

use super::Simulation;
use super::retune::{self, Fade};
use super::run::{Run, Values, allocate};
use crate::cast::assignment::{Assignment, MemberKeys};
use crate::cast::tuning::{Retune, Tuning};
use crate::compile::INPUT;
use crate::exec::Machine;
use crate::exec::carry::Carry;
use crate::exec::preview::Readings;
use crate::model::columns;
use crate::plan::PlanRequest;
use crate::{Error, Model};

/// A path after some renames, in turn. A renamed subsystem takes all that is in it along.
pub fn renamed<'a>(path: &str, renames: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut path = path.to_owned();
    for (from, to) in renames {
        if let Some(rest) = path.strip_prefix(from)
            && (rest.is_empty() || rest.starts_with(['/', '.', '[']))
        {
            path = format!("{to}{rest}");
        }
    }
    path
}

/// Among the renames, a set's name follows "set ", as no path can.
pub fn renamed_set<'a>(name: &str, renames: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut name = name;
    for (from, to) in renames {
        if from.strip_prefix("set ") == Some(name) {
            name = to.strip_prefix("set ").unwrap_or(to);
        }
    }
    name.to_owned()
}

impl Simulation {
    /// Goes on with an edited model. Blocks and members that it still has keep their state, and
    /// live changes stay in force. `renamed` pairs old paths with new ones, in the order of the renaming.
    ///
    /// After an error, the old model goes on.
    pub fn take_over(&mut self, model: &Model, renamed: &[(&str, &str)]) -> Result<(), Error> {
        self.take_over_fading(model, renamed, 0.0)
    }

    /// As `take_over`, with the parameters that the edit changes moving over some seconds.
    pub(crate) fn take_over_fading(
        &mut self,
        model: &Model,
        renamed: &[(&str, &str)],
        fade: f64,
    ) -> Result<(), Error> {
        if model.step_size() != self.run.model.step_size() {
            let error = Error::new("the step size cannot change during a run");
            return Err(error.with_help("start the run again".to_owned()));
        }
        let members = model.members().map(|name| self.run.model.member_index(name)).collect();
        let edit = Edit { old: &self.run, new: model, renamed, members };
        self.run = edit.into_run(time::steps(fade, model.step_size()), self.machine)?;
        self.events.list.clear();
        Ok(())
    }
}

/// The old run and the new model, and what was renamed between them.
struct Edit<'a> {
    old: &'a Run,
    new: &'a Model,
    renamed: &'a [(&'a str, &'a str)],
    /// For each new member, the old one.
    members: Vec<Option<usize>>,
}

impl Edit<'_> {
    fn into_run(self, fade_steps: u64, machine: Machine) -> Result<Run, Error> {
        let old = self.old;
        let model = self.new;
        let from = &old.model.program.circuit;
        let to = &model.program.circuit;
        let tunings = self.tunings();
        let identities = model.member_keys();
        let fades = self.fades(&tunings, &identities, fade_steps);
        let patterns = old.patterns.as_deref().map(|patterns| self.patterns(patterns));
        let columns = match &patterns {
            Some(patterns) => columns::select(&model.program, patterns)?,
            None => columns::outputs(&model.program),
        };
        let registers = self.registers();
        let delay_lines = self
            .pair(from.delay_lines.iter().map(|line| &line.key), to.delay_lines.iter().map(|line| &line.key));

        let mut request = retune::request(model, &tunings, &identities);
        request.watched = columns.values().copied().collect();
        request.varying.extend(fades.keys().map(|&(element, _)| model.program.param_values[element]));
        self.keep_differences(&registers, &delay_lines, &mut request);
        let mut memory = allocate(model, request, &identities, machine)?;
        retune::write_params(&mut memory, model, &tunings, &identities);

        let before = old.memory.plan();
        let after = memory.plan();
        let homes = |&(was, is): &(usize, usize)| {
            (before.home(from.registers[was].now), after.home(to.registers[is].now))
        };
        let slots = registers.iter().map(homes).collect();
        memory.carry(&old.memory, &Carry { slots, delay_lines, members: self.members });
        if columns.len() == old.columns.len() && model.members().eq(old.model.members()) {
            memory.carry_pulse_sums(&old.memory);
        }
        memory.settle()?;

        Ok(Run {
            model: model.clone(),
            memory,
            identities,
            tunings,
            fades,
            patterns,
            columns: Arc::new(columns),
            steps_taken: old.steps_taken,
            next_cue: model.cast.scenario.cues.partition_point(|cue| cue.step < old.steps_taken),
            is_stopped: old.is_stopped,
            values: Values::Missing,
            readings: Readings::default(),
        })
    }

    fn rename(&self, path: &str) -> String {
        renamed(path, self.renamed.iter().copied())
    }

    /// What an element of the old params is among the new.
    fn element(&self, element: usize) -> Option<usize> {
        self.old.model.program.params.counterpart(element, &self.new.program.params, |path| self.rename(path))
    }

    /// What is still there to watch.
    fn patterns(&self, old: &[String]) -> Vec<String> {
        let renamed = old.iter().map(|pattern| self.rename(pattern));
        renamed.filter(|pattern| columns::find(&self.new.program, pattern).is_ok()).collect()
    }

    /// Pairs the indices of things whose keys match, old and new.
    fn pair<'k>(
        &self,
        old: impl Iterator<Item = &'k StateKey>,
        new: impl Iterator<Item = &'k StateKey>,
    ) -> Vec<(usize, usize)> {
        let mut new: HashMap<&StateKey, usize> = new.zip(0..).collect();
        let renamed = old.map(|key| StateKey { path: self.rename(&key.path).into(), ..key.clone() });
        renamed.enumerate().filter_map(|(was, key)| Some((was, new.remove(&key)?))).collect()
    }

    /// The registers that keep their values, old and new.
    fn registers(&self) -> Vec<(usize, usize)> {
        let from = &self.old.model.program.circuit.registers;
        let to = &self.new.program.circuit.registers;
        let mut pairs = self.pair(from.iter().map(|old| &old.key), to.iter().map(|new| &new.key));
        pairs.retain(|&(was, is)| {
            let has_new_default = to[is].key.block_type == INPUT && from[was].start != to[is].start;
            !has_new_default && !matches!(to[is].start, Start::Role(_))
        });
        pairs
    }

    /// Asks for room for all in which the members differ already.
    fn keep_differences(
        &self,
        registers: &[(usize, usize)],
        delay_lines: &[(usize, usize)],
        request: &mut PlanRequest,
    ) {
        let from = &self.old.model.program.circuit.registers;
        let to = &self.new.program.circuit.registers;
        let plan = self.old.memory.plan();
        // Newcomers start afresh, and so differ from the rest in all but the inputs.
        let has_newcomers = self.members.contains(&None);
        for &(was, is) in registers {
            if plan.varies(from[was].now) || has_newcomers && to[is].key.block_type != INPUT {
                request.varying.push(to[is].now);
            }
        }
        for &(was, is) in delay_lines {
            if plan.classes.delay_line_varies[was] {
                request.varying_delay_lines.push(is);
            }
        }
    }

    /// The new cast's tunings, with what cues and live changes have done to each member done again.
    fn tunings(&self) -> Vec<Arc<Tuning>> {
        let mut tunings = self.new.cast.roster.tunings.clone();
        for (tuning, was) in tunings.iter_mut().zip(&self.members) {
            if let Some(changes) = was.and_then(|was| retune::live_changes(&self.old.tunings[was])) {
                *tuning = Arc::new(tuning.after(&self.translate(changes)));
            }
        }
        tunings
    }

    /// The same change in the new model, as far as that has its sets and params.
    fn translate(&self, old: Retune) -> Retune {
        let set = |set: usize| {
            let name = renamed_set(self.old.model.set_name(set)?, self.renamed.iter().copied());
            self.new.cast.sets.find(&name).ok()
        };
        let param = |given: Assignment| Some(Assignment { element: self.element(given.element)?, ..given });
        Retune {
            sets: old.sets.map(|sets| sets.into_iter().filter_map(set).collect()),
            params: old.params.into_iter().filter_map(param).collect(),
            clear: old.clear.into_iter().filter_map(|element| self.element(element)).collect(),
            ..Retune::default()
        }
    }

    /// The fades that still lead where they should, and one of `steps` for each value that the edit changes.
    fn fades(
        &self,
        tunings: &[Arc<Tuning>],
        keys: &[MemberKeys],
        steps: u64,
    ) -> IndexMap<(usize, usize), Fade> {
        let resolve = |member: usize, values: &mut Vec<f64>| {
            tunings[member].resolve(&self.new.cast, &self.new.program.params, keys[member], values);
        };
        let mut fades = IndexMap::new();
        let mut values = Vec::new();
        for (&(old_element, was), &fade) in &self.old.fades {
            let Some(element) = self.element(old_element) else { continue };
            let Some(member) = self.new.member_index(&self.old.model.cast.roster.names[was]) else {
                continue;
            };
            resolve(member, &mut values);
            if values[element] == fade.to {
                fades.insert((element, member), fade);
            }
        }
        if steps == 0 {
            return fades;
        }

        let old_elements = 0..self.old.model.program.param_values.len();
        let elements: Vec<_> = old_elements.filter_map(|old| Some((old, self.element(old)?))).collect();
        for (member, was) in self.members.iter().enumerate() {
            let Some(was) = *was else { continue };
            resolve(member, &mut values);
            for &(old_element, element) in &elements {
                let from = self.old.memory.param(old_element, was);
                let to = values[element];
                if from != to && (to - from).is_finite() {
                    fades.entry((element, member)).or_insert(Fade {
                        from,
                        to,
                        start: self.old.steps_taken,
                        steps,
                    });
                }
            }
        }
        fades
    }
}
