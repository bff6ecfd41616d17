//! Hands a run over to an edited model, with its state kept.

use std::collections::HashMap;
use std::sync::Arc;

use reflexa_blocks::circuit::{Start, StateKey};

use super::{Run, Simulation, columns, retune};
use crate::cast::assignment::Assignment;
use crate::cast::tuning::{Retune, Tuning};
use crate::compile::INPUT;
use crate::exec::Memory;
use crate::exec::carry::Carry;
use crate::plan::PlanRequest;
use crate::{Error, Model};

/// A path after some renames, in turn. A renamed subsystem takes all that is in it along.
pub fn renamed<'a>(path: &str, renames: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    renames.fold(path.to_owned(), |path, (from, to)| {
        let rest =
            path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with(['/', '.', '[']));
        rest.map(|rest| format!("{to}{rest}")).unwrap_or(path)
    })
}

/// The old model and the new, and what was renamed between them.
struct Edit<'a> {
    old: &'a Model,
    new: &'a Model,
    renamed: &'a [(&'a str, &'a str)],
}

impl Edit<'_> {
    fn rename(&self, path: &str) -> String {
        renamed(path, self.renamed.iter().copied())
    }

    fn element(&self, element: usize) -> Option<usize> {
        self.old.program.params.counterpart(element, &self.new.program.params, |path| self.rename(path))
    }

    /// Pairs the indices of things whose keys match.
    fn pair<'k>(
        &self,
        old: impl Iterator<Item = &'k StateKey>,
        new: impl Iterator<Item = &'k StateKey>,
    ) -> Vec<(usize, usize)> {
        let mut new: HashMap<&StateKey, usize> = new.zip(0..).collect();
        let renamed = old.map(|key| StateKey { path: self.rename(&key.path).into(), ..key.clone() });
        renamed.enumerate().filter_map(|(from, key)| Some((from, new.remove(&key)?))).collect()
    }

    /// What cues and live changes have done to a member, done again to its new tuning.
    fn tuning(&self, old: &Tuning, new: &Arc<Tuning>) -> Arc<Tuning> {
        if !old.is_swapped && old.given.is_empty() && old.cleared.is_empty() {
            return new.clone();
        }
        let set = |&set: &usize| self.new.cast.sets.find(self.old.cast.sets.0.get_index(set)?.0).ok();
        let given = |given: &Assignment| Some(Assignment { element: self.element(given.element)?, ..*given });
        Arc::new(new.after(&Retune {
            sets: old.is_swapped.then(|| old.sets.iter().filter_map(set).collect()),
            params: old.given.iter().filter_map(given).collect(),
            clear: old.cleared.iter().filter_map(|&element| self.element(element)).collect(),
            ..Retune::default()
        }))
    }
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
        let old = &self.run;
        if model.step_size() != old.model.step_size() {
            return Err(Error::new("the step size cannot change during a run")
                .with_help("start the run again".to_owned()));
        }
        let edit = Edit { old: &old.model, new: model, renamed };
        let members: Vec<Option<usize>> =
            model.members().map(|name| old.model.cast.roster.names.get_index_of(name)).collect();
        let tunings: Vec<_> = (members.iter().zip(&model.cast.roster.tunings))
            .map(|(was, new)| was.map_or_else(|| new.clone(), |was| edit.tuning(&old.tunings[was], new)))
            .collect();
        let identities = model.identities();

        let patterns: Option<Vec<String>> = old.patterns.as_ref().map(|patterns| {
            let renamed = patterns.iter().map(|pattern| edit.rename(pattern));
            renamed
                .filter(|pattern| columns::select(&model.program, std::slice::from_ref(pattern)).is_ok())
                .collect()
        });
        let columns = patterns.as_ref().map_or_else(
            || Ok(columns::outputs(&model.program)),
            |patterns| columns::select(&model.program, patterns),
        )?;

        let mut values = Vec::new();
        let mut fades: indexmap::IndexMap<_, _> = (old.fades.iter())
            .filter_map(|(&(element, was), &fade)| {
                let element = edit.element(element)?;
                let member = model.cast.roster.names.get_index_of(&old.model.cast.roster.names[was])?;
                tunings[member].resolve(&model.cast, &model.program.params, identities[member], &mut values);
                (values[element] == fade.to).then_some(((element, member), fade))
            })
            .collect();

        let steps = reflexa_source::time::steps(fade, model.step_size());
        let elements: Vec<_> = (0..old.model.program.param_values.len())
            .filter_map(|was| Some((was, edit.element(was)?)))
            .collect();
        for (member, was) in members
            .iter()
            .enumerate()
            .filter(|_| steps > 0)
            .filter_map(|(member, was)| Some((member, (*was)?)))
        {
            tunings[member].resolve(&model.cast, &model.program.params, identities[member], &mut values);
            for &(old_element, element) in &elements {
                let (from, to) = (old.memory.param(old_element, was), values[element]);
                if from != to && (to - from).is_finite() {
                    fades.entry((element, member)).or_insert(retune::Fade {
                        from,
                        to,
                        start: old.steps_taken,
                        steps,
                    });
                }
            }
        }

        let (from, to) = (&old.model.program.circuit, &model.program.circuit);
        let mut registers = edit.pair(
            from.registers.iter().map(|register| &register.key),
            to.registers.iter().map(|register| &register.key),
        );
        // An input whose default was edited takes the new one.
        registers.retain(|&(was, is)| {
            to.registers[is].key.block_type != INPUT || from.registers[was].start == to.registers[is].start
        });
        registers.retain(|&(_, is)| !matches!(to.registers[is].start, Start::Role(_)));

        // Newcomers start afresh, and so differ from the rest in all but what the room gives everyone.
        let has_newcomers = members.contains(&None);
        let differs = |&&(was, is): &&(usize, usize)| {
            old.memory.plan().varies(from.registers[was].now)
                || has_newcomers && to.registers[is].key.block_type != INPUT
        };
        let PlanRequest { mut varying, params, is_solo, .. } = retune::request(model, &tunings, &identities);
        varying.extend(registers.iter().filter(differs).map(|&(_, is)| to.registers[is].now));
        varying.extend(fades.keys().map(|&(element, _)| model.program.param_values[element]));
        let delay_lines = edit.pair(
            from.delay_lines.iter().map(|delay_line| &delay_line.key),
            to.delay_lines.iter().map(|delay_line| &delay_line.key),
        );
        let varying_delay_lines = delay_lines
            .iter()
            .filter(|&&(was, _)| old.memory.plan().classes.delay_line_varies[was])
            .map(|&(_, is)| is)
            .collect();

        let request = PlanRequest {
            varying,
            varying_delay_lines,
            params,
            watched: columns.values().copied().collect(),
            kept: Vec::new(),
            is_solo,
        };
        let mut memory = Memory::new(
            &model.program,
            &model.input_table,
            model.memory_limit,
            request,
            &identities,
            self.machine,
        )?;
        retune::write_params(&mut memory, model, &tunings, &identities);
        let (before, after) = (old.memory.plan(), memory.plan());
        let slots = registers
            .iter()
            .map(|&(was, is)| (before.home(from.registers[was].now), after.home(to.registers[is].now)))
            .collect();
        memory.carry(&old.memory, &Carry { slots, delay_lines, members });
        if columns.len() == old.columns.len() && model.members().eq(old.model.members()) {
            memory.carry_pulse_sums(&old.memory);
        }
        memory.settle()?;

        let steps_taken = old.steps_taken;
        let next_cue = model.cast.cues.partition_point(|cue| cue.step < steps_taken);
        let columns = Arc::new(columns);
        self.run = Run {
            model: model.clone(),
            memory,
            identities,
            tunings,
            fades,
            patterns,
            columns,
            steps_taken,
            next_cue,
            has_values: false,
        };
        self.events.list.clear();
        Ok(())
    }
}
