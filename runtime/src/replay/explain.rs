//! Why a member did something. The run is made again up to the action, noting the member's state.

use std::collections::{HashMap, HashSet};

use reflexa_blocks::Value;
use reflexa_source::time;

use super::causes::{Past, values_to_note};
use super::history::History;
use crate::{Error, Model, Simulation};

/// How far back causes are looked for.
const SECONDS: f64 = 30.0;
const MOST_NUMBERS: usize = 4_000_000;
/// A change so long ago still counts as just now, since a subsystem may run only every few steps.
const RECENT_SECONDS: f64 = 0.25;

/// What led to an action.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explanation {
    /// Inputs, params and blocks by path, each with the step of its part; the earliest first, the action
    /// last.
    pub chain: Vec<(String, u64)>,
    /// Every name of the signals along the way.
    pub signals: HashSet<String>,
}

impl History {
    /// Finds what led the block at a path to emit an action for a member on a step.
    /// It leaves the simulation somewhere in the past.
    pub fn explain(
        &mut self,
        simulation: &mut Simulation,
        step: u64,
        member: &str,
        block: &str,
    ) -> Result<Explanation, Error> {
        let first = self.first_step_to_note(simulation.model(), step);
        self.seek(simulation, first)?;
        self.catch_up(simulation)?;
        let model = simulation.model().clone();
        let member = model.find_members(member)?.start;
        let values = values_to_note(&model.program);

        let kept_before = simulation.kept.clone();
        simulation.kept.add(&model, values.iter().copied());
        let rows = self.note_rows(simulation, step, member, &values);
        simulation.kept = kept_before;

        let recent = time::steps(RECENT_SECONDS, model.step_size()) as usize;
        let causes = Past::new(&model.program, values, rows?).causes_of_action(block, recent);
        let mut explanation = name_causes(&model, member, &causes, first);
        explanation.chain.retain(|(path, _)| path != block);
        explanation.chain.push((block.to_owned(), step));
        Ok(explanation)
    }

    /// Not before the last edit, nor so far back that the notes would be too many.
    fn first_step_to_note(&self, model: &Model, step: u64) -> u64 {
        let earlier = &self.log().entries[..self.log().before(step.saturating_add(1))];
        let last_edit = earlier.iter().rev().find(|(_, entry)| entry.revision().is_some());
        let most_rows = (MOST_NUMBERS / values_to_note(&model.program).len()).max(2);
        let reach = time::steps(SECONDS, model.step_size()).min(most_rows as u64);
        step.saturating_sub(reach).max(last_edit.map_or(0, |(step, _)| *step))
    }

    /// Takes the steps up to `last`, and gives a member's values in each.
    fn note_rows(
        &mut self,
        simulation: &mut Simulation,
        last: u64,
        member: usize,
        values: &[Value],
    ) -> Result<Vec<Vec<f64>>, Error> {
        let mut rows = Vec::new();
        while simulation.steps_taken() <= last {
            self.catch_up(simulation)?;
            simulation.retrace(1)?;
            rows.push(values.iter().map(|&value| simulation.kept_value(value, member)).collect());
        }
        Ok(rows)
    }
}

/// `causes` has the row in which each value had its part, counted from the step `first`.
fn name_causes(model: &Model, member: usize, causes: &HashMap<Value, usize>, first: u64) -> Explanation {
    let program = &model.program;
    let earliest =
        |values: &[Value]| values.iter().filter_map(|value| Some((*causes.get(value)?, value.index()))).min();

    // Each path with the name of one of its signals.
    let settings = program.inputs.names().chain(program.params.by_path.keys().map(String::as_str));
    let mut named: Vec<(String, String)> =
        settings.map(|path| (path.to_owned(), format!("{path}.out"))).collect();
    for block in program.blocks.iter().filter(|block| block.role == model.role_of(member)) {
        for output in &block.block_type.outputs {
            named.push((block.path.to_string(), program.own_signal(block, &output.name)));
        }
    }
    let mut links: Vec<_> = named
        .into_iter()
        .filter_map(|(path, signal)| Some((earliest(&program.signals.get(&signal)?.signal.elements)?, path)))
        .collect();
    links.sort_by_key(|(when, _)| *when);
    let mut seen = HashSet::new();
    links.retain(|(_, path)| seen.insert(path.clone()));

    let signals = program.signals.iter().filter(|(_, named)| earliest(&named.signal.elements).is_some());
    Explanation {
        chain: links.into_iter().map(|((row, _), path)| (path, first + row as u64)).collect(),
        signals: signals.map(|(name, _)| name.clone()).collect(),
    }
}
