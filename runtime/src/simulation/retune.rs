//! Keeps the parameters in memory in step with the members' tunings.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::run::Run;
use crate::cast::assignment::MemberKeys;
use crate::cast::tuning::{Outcome, Retune, Tuning};
use crate::exec::{Machine, Memory};
use crate::plan::PlanRequest;
use crate::{Error, Model};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Fade {
    pub from: f64,
    pub to: f64,
    pub start: u64,
    pub steps: u64,
}

/// One member's new value of one element.
struct NewValue {
    element: usize,
    member: usize,
    value: f64,
    fade_steps: u64,
}

/// What cues and live changes have done to a member, as one change of its tuning at the start.
/// `None` if they have done nothing.
pub fn live_changes(tuning: &Tuning) -> Option<Retune> {
    if !tuning.is_swapped && tuning.given.is_empty() && tuning.cleared.is_empty() {
        return None;
    }
    Some(Retune {
        sets: tuning.is_swapped.then(|| tuning.sets.clone()),
        params: tuning.given.clone(),
        clear: tuning.cleared.clone(),
        ..Retune::default()
    })
}

/// Shows `visit` each member with its value of every element.
fn for_each_member(
    model: &Model,
    tunings: &[Arc<Tuning>],
    keys: &[MemberKeys],
    mut visit: impl FnMut(usize, &[f64]),
) {
    let mut values = Vec::new();
    for (member, tuning) in tunings.iter().enumerate() {
        tuning.resolve(&model.cast, &model.program.params, keys[member], &mut values);
        visit(member, &values);
    }
}

/// The parameters and inputs in which members differ, or will. Knowing those ahead spares a paced
/// run from laying out its memory anew at a cue.
pub fn request(model: &Model, tunings: &[Arc<Tuning>], keys: &[MemberKeys]) -> PlanRequest {
    let program = &model.program;
    let mut varies = changed_by_cues(model, tunings);
    let mut of_first = Vec::new();
    for_each_member(model, tunings, keys, |member, values| {
        if member == 0 {
            of_first = values.to_vec();
        }
        for ((varies, own), first) in varies.iter_mut().zip(values).zip(&of_first) {
            *varies |= own.to_bits() != first.to_bits();
        }
    });
    let params =
        program.param_values.iter().zip(varies).filter(|(_, varies)| *varies).map(|(&value, _)| value);
    let aimed = model.input_table.series.iter().filter(|series| series.is_aimed());
    let curves = model.cast.scenario.curves.iter().filter(|curve| curve.members.is_some());
    let elements = aimed.map(|series| series.element).chain(curves.flat_map(|curve| curve.elements.clone()));
    let inputs = elements.map(|element| program.input_values[element]);
    PlanRequest {
        varying: params.chain(inputs).collect(),
        params: of_first,
        is_solo: keys.len() == 1,
        ..PlanRequest::default()
    }
}

/// For each element, whether some cue may change it.
fn changed_by_cues(model: &Model, tunings: &[Arc<Tuning>]) -> Vec<bool> {
    let cast = &model.cast;
    let mut is_changed = vec![false; model.program.param_values.len()];
    let mut is_swapped = vec![false; cast.sets.0.len()];
    for retune in cast.scenario.cues.iter().map(|cue| &cue.retune) {
        for &element in retune.params.iter().map(|param| &param.element).chain(&retune.clear) {
            is_changed[element] = true;
        }
        if let Some(new_sets) = &retune.sets {
            let aimed_at = retune.members.iter().flat_map(|members| &tunings[members.clone()]);
            for &set in aimed_at.flat_map(|tuning| &tuning.sets).chain(new_sets) {
                is_swapped[set] = true;
            }
        }
    }
    let swapped = cast.sets.0.values().zip(is_swapped).filter(|(_, is_swapped)| *is_swapped);
    for assignment in swapped.flat_map(|(set, _)| &set.assignments) {
        is_changed[assignment.element] = true;
    }
    is_changed
}

pub fn write_params(memory: &mut Memory, model: &Model, tunings: &[Arc<Tuning>], keys: &[MemberKeys]) {
    let all: Vec<usize> = (0..model.program.param_values.len()).collect();
    let is_own = |element: &usize| memory.plan().varies(model.program.param_values[*element]);
    let own: Vec<usize> = all.iter().copied().filter(is_own).collect();
    for_each_member(model, tunings, keys, |member, values| {
        // The first member writes what all share.
        let elements = if member == 0 { &all } else { &own };
        for &element in elements {
            memory.set_param(element, member, values[element]);
        }
    });
}

impl Run {
    /// Applies changes that are aimed at different members. After an error nothing has changed.
    pub fn retune(&mut self, retunes: &[Retune], machine: Machine) -> Result<(), Error> {
        let mut outcome = Outcome::new();
        let mut new_values = Vec::new();
        for retune in retunes {
            let own = retune.outcome(&self.tunings);
            self.find_new_values(retune, &own, &mut new_values);
            outcome.extend(own);
        }

        new_values.sort_by_key(|new| new.element);
        let is_for_all =
            matches!(retunes, [only] if only.fade_steps == 0 && only.members == [self.model.cast.everyone()]);
        let members = self.tunings.len();
        let stays_shared = |of_element: &[NewValue]| {
            is_for_all
                && of_element.len() == members
                && of_element.iter().all(|new| new.value.to_bits() == of_element[0].value.to_bits())
        };
        let program = self.model.program.clone();
        let parting =
            new_values.chunk_by(|a, b| a.element == b.element).filter(|of_element| !stays_shared(of_element));
        self.let_vary(parting.map(|of_element| program.param_values[of_element[0].element]), machine)?;

        for (member, new) in outcome {
            self.tunings[member] = new;
        }
        for NewValue { element, member, value: to, fade_steps } in new_values {
            let from = self.memory.param(element, member);
            if fade_steps > 0 && (to - from).is_finite() {
                self.fades
                    .insert((element, member), Fade { from, to, start: self.steps_taken, steps: fade_steps });
            } else {
                self.fades.swap_remove(&(element, member));
                self.memory.set_param(element, member, to);
            }
        }
        Ok(())
    }

    /// Lists the values that a change names or alters.
    fn find_new_values(&self, retune: &Retune, outcome: &Outcome, new_values: &mut Vec<NewValue>) {
        let cast = &self.model.cast;
        let params = &self.model.program.params;
        let is_named: Vec<bool> = (0..params.defaults.len()).map(|element| retune.names(element)).collect();
        let mut before = Vec::new();
        let mut after = Vec::new();
        for &(member, ref new) in outcome {
            self.tunings[member].resolve(cast, params, self.identities[member], &mut before);
            new.resolve(cast, params, self.identities[member], &mut after);
            for (element, &value) in after.iter().enumerate() {
                if is_named[element] || before[element].to_bits() != value.to_bits() {
                    new_values.push(NewValue { element, member, value, fade_steps: retune.fade_steps });
                }
            }
        }
    }

    /// Gives each fading parameter its value for the coming step.
    pub fn advance_fades(&mut self) {
        self.fades.retain(|&(element, member), &mut Fade { from, to, start, steps }| {
            let done = self.steps_taken - start;
            let goes_on = done < steps;
            let value = if goes_on { from + (to - from) * done as f64 / steps as f64 } else { to };
            self.memory.set_param(element, member, value);
            goes_on
        });
    }
}
