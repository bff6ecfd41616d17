//! Quick looks into a run, for the editor.

use super::Simulation;
use crate::compile::params::Param;

/// A member's parameters as they are now, element by element.
pub struct MemberState {
    pub sets: Vec<usize>,
    pub values: Vec<f64>,
    /// What its sets alone would give.
    pub of_sets: Vec<f64>,
}

impl MemberState {
    pub fn differs_from_sets(&self, param: &Param) -> bool {
        self.values.get(param.elements()) != self.of_sets.get(param.elements())
    }
}

pub fn member_states(simulation: &Simulation) -> Vec<MemberState> {
    let run = &simulation.run;
    let params = &run.model.program.params;
    let state = |member: usize| {
        let (tuning, mut of_sets) = (&run.tunings[member], params.defaults.clone());
        tuning
            .of_sets(&run.model.cast)
            .for_each(|set| of_sets[set.element] = set.value(params, run.identities[member]));
        let values = (0..of_sets.len()).map(|element| run.memory.param(element, member)).collect();
        MemberState { sets: tuning.sets.clone(), values, of_sets }
    };
    (0..run.tunings.len()).map(state).collect()
}

impl Simulation {
    /// The names of a member's sets, and its value of each element of the parameters.
    pub(crate) fn tuning(&self, member: usize) -> (Vec<&str>, impl Fn(usize) -> f64) {
        let sets = self.run.tunings[member].sets.iter().filter_map(|&set| self.run.model.sets().nth(set));
        (sets.collect(), move |element| self.run.memory.param(element, member))
    }
}

pub fn column_index(simulation: &Simulation, column: &str) -> Option<usize> {
    simulation.run.columns.get_index_of(column)
}

/// As [`Simulation::value`], by places that must exist.
pub fn read(simulation: &Simulation, column: usize, member: usize) -> f64 {
    simulation.run.memory.read(simulation.run.memory.plan().watched[column], member)
}
