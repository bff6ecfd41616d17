//! Keeps the parameters in memory in step with the members' tunings.

use std::sync::Arc;

use super::Simulation;
use crate::cast::assignment::MemberKeys;
use crate::cast::tuning::{Retune, Tuning};
use crate::exec::Memory;
use crate::plan::PlanRequest;
use crate::{Error, Model};

#[derive(Clone, Copy)]
pub struct Fade {
    pub from: f64,
    pub to: f64,
    pub start: u64,
    pub steps: u64,
}

fn for_each_member(
    model: &Model,
    tunings: &[Arc<Tuning>],
    identities: &[MemberKeys],
    mut visit: impl FnMut(usize, &[f64]),
) {
    let mut values = Vec::new();
    for (member, (tuning, &identity)) in tunings.iter().zip(identities).enumerate() {
        tuning.resolve(&model.cast, &model.program.params, identity, &mut values);
        visit(member, &values);
    }
}

/// The parameters and inputs in which members differ, or will. Knowing those ahead spares a paced
/// run from laying out its memory anew at a cue.
pub fn request(model: &Model, tunings: &[Arc<Tuning>], identities: &[MemberKeys]) -> PlanRequest {
    let (cast, program) = (&model.cast, &model.program);
    let mut varies = vec![false; program.param_values.len()];
    let mut first = Vec::new();
    for_each_member(model, tunings, identities, |member, values| {
        if member == 0 {
            first = values.to_vec();
        }
        varies
            .iter_mut()
            .zip(values.iter().zip(&first))
            .for_each(|(varies, (a, b))| *varies |= a.to_bits() != b.to_bits());
    });
    let mut swapped = vec![false; cast.sets.0.len()];
    for retune in cast.cues.iter().map(|cue| &cue.retune) {
        retune
            .params
            .iter()
            .map(|param| &param.element)
            .chain(&retune.clear)
            .for_each(|&element| varies[element] = true);
        if let Some(sets) = &retune.sets {
            let left = retune
                .members
                .iter()
                .flat_map(|members| &tunings[members.clone()])
                .flat_map(|tuning| &tuning.sets);
            sets.iter().chain(left).for_each(|&set| swapped[set] = true);
        }
    }
    let swapped = cast.sets.0.values().zip(swapped).filter(|(_, is_swapped)| *is_swapped);
    swapped.flat_map(|(set, _)| &set.assignments).for_each(|assignment| varies[assignment.element] = true);

    let params =
        program.param_values.iter().zip(varies).filter(|(_, varies)| *varies).map(|(&value, _)| value);
    let aimed = model.input_table.series.iter().filter(|series| series.is_aimed());
    let varying = params.chain(aimed.map(|series| program.input_values[series.element])).collect();
    PlanRequest { varying, params: first, is_solo: identities.len() == 1, ..PlanRequest::default() }
}

pub fn write_params(memory: &mut Memory, model: &Model, tunings: &[Arc<Tuning>], identities: &[MemberKeys]) {
    let all: Vec<usize> = (0..model.program.param_values.len()).collect();
    let own: Vec<usize> = all
        .iter()
        .copied()
        .filter(|&element| memory.plan().varies(model.program.param_values[element]))
        .collect();
    for_each_member(model, tunings, identities, |member, values| {
        for &element in if member == 0 { &all } else { &own } {
            memory.set_param(element, member, values[element]);
        }
    });
}

impl Simulation {
    pub(super) fn retune(&mut self, retune: &Retune) -> Result<(), Error> {
        let model = self.run.model.clone();
        let (cast, program) = (&model.cast, &model.program);
        let is_named: Vec<bool> =
            (0..program.param_values.len()).map(|element| retune.names(element)).collect();
        let (mut before, mut after, mut changes) = (Vec::new(), Vec::new(), Vec::new());
        let mut tunings = self.run.tunings.clone();
        retune.apply(&mut tunings, |member, old, new| {
            old.resolve(cast, &program.params, self.run.identities[member], &mut before);
            new.resolve(cast, &program.params, self.run.identities[member], &mut after);
            let changed = (0..after.len()).filter(|&element| {
                is_named[element] || before[element].to_bits() != after[element].to_bits()
            });
            changes.extend(changed.map(|element| (element, member, after[element])));
        });

        changes.sort_by_key(|&(element, ..)| element);
        let is_for_all = retune.fade_steps == 0 && retune.members == [cast.everyone()];
        let stays_shared = |of_element: &[(usize, usize, f64)]| {
            is_for_all
                && of_element.len() == tunings.len()
                && of_element.iter().all(|change| change.2.to_bits() == of_element[0].2.to_bits())
        };
        let parting = changes.chunk_by(|a, b| a.0 == b.0).filter(|of_element| !stays_shared(of_element));
        self.let_vary(parting.map(|of_element| program.param_values[of_element[0].0]))?;

        self.run.tunings = tunings;
        for (element, member, to) in changes {
            let from = self.run.memory.param(element, member);
            if retune.fade_steps > 0 && (to - from).is_finite() {
                self.run.fades.insert(
                    (element, member),
                    Fade { from, to, start: self.run.steps_taken, steps: retune.fade_steps },
                );
            } else {
                self.run.fades.swap_remove(&(element, member));
                self.run.memory.set_param(element, member, to);
            }
        }
        Ok(())
    }

    /// Gives each fading parameter its value for the coming step.
    pub(super) fn advance_fades(&mut self) {
        let (memory, step) = (&mut self.run.memory, self.run.steps_taken);
        self.run.fades.retain(|&(element, member), &mut Fade { from, to, start, steps }| {
            let done = step - start;
            memory.set_param(
                element,
                member,
                if done < steps { from + (to - from) * done as f64 / steps as f64 } else { to },
            );
            done < steps
        });
    }
}
