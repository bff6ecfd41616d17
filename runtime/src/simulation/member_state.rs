//! A member's sets and params as they are at one moment of a run.

use std::sync::Arc;

use super::Simulation;
use crate::model::variable::Target;
use crate::{Model, Variable};

/// A member's sets and params at one moment of a run, after all cues and changes so far.
#[derive(Clone)]
pub struct MemberState {
    model: Model,
    role: usize,
    sets: Vec<usize>,
    /// By the elements of all params.
    values: Vec<f64>,
    values_of_sets: Vec<f64>,
}

impl Simulation {
    /// How the member at this index is tuned now.
    pub fn member_state(&self, member: usize) -> Option<MemberState> {
        let run = &self.run;
        let tuning = run.tunings.get(member)?;
        let params = &run.model.program.params;
        let mut values_of_sets = params.defaults.clone();
        for assignment in tuning.of_sets(&run.model.cast) {
            values_of_sets[assignment.element] = assignment.value(params, run.identities[member]);
        }
        Some(MemberState {
            model: run.model.clone(),
            role: tuning.role,
            sets: tuning.sets.clone(),
            values: (0..params.defaults.len()).map(|element| run.memory.param(element, member)).collect(),
            values_of_sets,
        })
    }
}

impl MemberState {
    /// The names of its sets. Later ones win.
    pub fn sets(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.sets.iter().filter_map(|&set| self.model.set_name(set))
    }

    /// Its value of a param. It is empty for anything but a param of this member's diagram, in this model.
    pub fn value(&self, param: &Variable) -> &[f64] {
        self.pick(&self.values, param)
    }

    /// As [`value`](Self::value), for what the param's default and the member's sets alone would give.
    pub fn value_of_sets(&self, param: &Variable) -> &[f64] {
        self.pick(&self.values_of_sets, param)
    }

    fn pick<'a>(&self, all: &'a [f64], param: &Variable) -> &'a [f64] {
        match &param.target {
            Target::Param(by_role) if Arc::ptr_eq(&param.program, &self.model.program) => {
                by_role[self.role].clone().map_or(&[], |elements| &all[elements])
            }
            _ => &[],
        }
    }
}
