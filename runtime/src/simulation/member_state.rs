//! A member's sets and params as they are at one moment of a run.

use std::sync::Arc;

use super::Simulation;
use crate::cast::assignment::MemberKeys;
use crate::cast::tuning::Tuning;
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

/// How every member is tuned at one moment, in little room.
#[cfg(feature = "export")]
pub struct Tunings {
    pub model: Model,
    tunings: Vec<Arc<Tuning>>,
    identities: Arc<[MemberKeys]>,
    /// The values that are on their way to those of the tunings, by element and member.
    fading: std::collections::HashMap<(usize, usize), f64>,
}

impl Simulation {
    /// How the member at this index is tuned now.
    pub fn member_state(&self, member: usize) -> Option<MemberState> {
        let run = &self.run;
        let tuning = run.tunings.get(member)?;
        let elements = 0..run.model.program.params.defaults.len();
        let values = elements.map(|element| run.memory.param(element, member)).collect();
        Some(MemberState::new(&run.model, tuning, run.identities[member], values))
    }

    #[cfg(feature = "export")]
    pub(crate) fn tunings(&self) -> Tunings {
        let run = &self.run;
        let now =
            |&(element, member): &(usize, usize)| ((element, member), run.memory.param(element, member));
        Tunings {
            model: run.model.clone(),
            tunings: run.tunings.clone(),
            identities: run.identities.clone(),
            fading: run.fades.keys().map(now).collect(),
        }
    }
}

#[cfg(feature = "export")]
impl Tunings {
    pub fn member_state(&self, member: usize) -> Option<MemberState> {
        let tuning = self.tunings.get(member)?;
        let keys = self.identities[member];
        let mut values = Vec::new();
        tuning.resolve(&self.model.cast, &self.model.program.params, keys, &mut values);
        for (element, value) in values.iter_mut().enumerate() {
            *value = self.fading.get(&(element, member)).copied().unwrap_or(*value);
        }
        Some(MemberState::new(&self.model, tuning, keys, values))
    }
}

impl MemberState {
    fn new(model: &Model, tuning: &Tuning, keys: MemberKeys, values: Vec<f64>) -> Self {
        let params = &model.program.params;
        let mut values_of_sets = params.defaults.clone();
        for assignment in tuning.of_sets(&model.cast) {
            values_of_sets[assignment.element] = assignment.value(params, keys);
        }
        Self { model: model.clone(), role: tuning.role, sets: tuning.sets.clone(), values, values_of_sets }
    }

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
