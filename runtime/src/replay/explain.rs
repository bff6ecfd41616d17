//! Why a member did something.
//!
//! The run is made again up to the action, noting the member's state. From the action back, an input counts as a
//! cause if it has just changed, and the result would be another without that change.

use std::collections::{HashMap, HashSet};

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Op, Origin, Start, Work};
use reflexa_blocks::kernels::kernel::evaluate;
use reflexa_blocks::math::is_true;

use super::history::History;
use crate::compile::program::Program;
use crate::{Error, Model, Simulation};
use reflexa_source::time;

/// How far back causes are looked for.
const SECONDS: f64 = 30.0;
const MOST_NUMBERS: usize = 4_000_000;
const MOST_EVALUATIONS: usize = 500_000;
/// A change so long ago still counts as just now, since a subsystem may run only every few steps.
const RECENT_SECONDS: f64 = 0.25;

#[derive(Clone, Default)]
pub struct Explanation {
    /// Inputs, params and blocks by path, each with the step of its part; the earliest first, the action last.
    pub chain: Vec<(String, u64)>,
    /// Every name of the signals along the way.
    pub signals: HashSet<String>,
}

/// A value, and the row in which it changed.
type Change = (Value, usize);

struct Past<'a> {
    program: &'a Program,
    noted: HashMap<Value, usize>,
    rows: Vec<Vec<f64>>,
    computed: HashMap<Change, f64>,
}

impl History {
    /// Leaves the simulation somewhere in the past.
    pub fn explain(
        &mut self,
        simulation: &mut Simulation,
        step: u64,
        member: &str,
        block: &str,
    ) -> Result<Explanation, Error> {
        let (h, earlier) = (simulation.model().step_size(), &self.log.entries[..self.log.before(step + 1)]);
        let edited =
            earlier.iter().rev().find(|(_, entry)| entry.revision().is_some()).map_or(0, |(step, _)| *step);
        let reach = time::steps(SECONDS, h)
            .min((MOST_NUMBERS / noted(&simulation.model().program).len()).max(2) as u64);
        let first = step.saturating_sub(reach).max(edited);
        self.seek(simulation, first)?;
        self.catch_up(simulation)?;
        let model = simulation.model().clone();
        let (member, values) = (model.cast.roster.find(member)?.start, noted(&model.program));
        simulation.keep(&values)?;
        let mut rows = Vec::new();
        while simulation.steps_taken() <= step {
            self.catch_up(simulation)?;
            simulation.step()?;
            rows.push((0..values.len()).map(|index| simulation.kept(index, member)).collect());
        }
        let mut past = Past {
            program: &model.program,
            noted: values.into_iter().zip(0..).collect(),
            rows,
            computed: HashMap::new(),
        };
        let causes = past.trace(block, time::steps(RECENT_SECONDS, h) as usize);
        let mut explanation = name(&model, member, &causes, first);
        explanation.chain.retain(|(path, _)| path != block);
        explanation.chain.push((block.to_owned(), step));
        Ok(explanation)
    }
}

/// All else in a step can be computed from these.
fn noted(program: &Program) -> Vec<Value> {
    let recalled =
        program.circuit.ops.iter().filter(|op| matches!(op.work, Work::Recall(_))).map(|op| op.outputs[0]);
    program
        .circuit
        .registers
        .iter()
        .map(|register| register.now)
        .chain(program.param_values.iter().copied())
        .chain(recalled)
        .chain([program.step])
        .collect()
}

fn name(model: &Model, member: usize, causes: &HashMap<Value, usize>, first: u64) -> Explanation {
    let program = &model.program;
    let earliest =
        |values: &[Value]| values.iter().filter_map(|value| Some((*causes.get(value)?, value.index()))).min();
    let inputs =
        program.inputs.list.iter().map(|(input, _)| (input.name.clone(), format!("{}.out", input.name)));
    let params = program.params.by_path.keys().map(|path| (path.clone(), format!("{path}.out")));
    let blocks =
        program.blocks.iter().filter(|block| block.role == model.cast.roster.tunings[member].role).flat_map(
            |block| {
                block
                    .block_type
                    .outputs
                    .iter()
                    .map(|output| (block.path.to_string(), program.own_signal(block, &output.name)))
            },
        );
    let named = inputs.chain(params).chain(blocks);
    let mut links: Vec<_> = named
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

fn result(op: &Op, inputs: &[f64], output: Value) -> f64 {
    let (Work::Kernel(kernel), Some(rank)) = (&op.work, op.outputs.iter().position(|&own| own == output))
    else {
        return f64::NAN;
    };
    evaluate(&**kernel, inputs, op.outputs.len())[rank]
}

impl<'a> Past<'a> {
    fn maker(&self, value: Value) -> Option<&'a Op> {
        let circuit = &self.program.circuit;
        if let Origin::Op(op) = circuit.origins[value.index()] { Some(&circuit.ops[op]) } else { None }
    }

    fn known(&self, value: Value, row: usize) -> Option<f64> {
        let noted = || Some(self.rows[row][*self.noted.get(&value)?]);
        self.program.circuit.fixed(value).or_else(noted).or_else(|| self.computed.get(&(value, row)).copied())
    }

    fn at(&mut self, value: Value, row: usize) -> f64 {
        let mut wanted = vec![value];
        while let Some(&next) = wanted.last() {
            let Some(op) = self.maker(next).filter(|_| self.known(next, row).is_none()) else {
                wanted.pop();
                continue;
            };
            match op
                .inputs
                .iter()
                .find(|&&input| self.maker(input).is_some() && self.known(input, row).is_none())
            {
                Some(&missing) => wanted.push(missing),
                None => {
                    let inputs: Vec<f64> =
                        op.inputs.iter().map(|&input| self.known(input, row).unwrap_or(f64::NAN)).collect();
                    self.computed.insert((next, row), result(op, &inputs, next));
                }
            }
        }
        self.known(value, row).unwrap_or(f64::NAN)
    }

    fn differs(&mut self, value: Value, row: usize, other: usize) -> bool {
        self.at(value, row).to_bits() != self.at(value, other).to_bits()
    }

    /// The last change within `reach` rows, unless that is only the end of a pulse.
    fn last_change(&mut self, value: Value, row: usize, reach: usize) -> Option<usize> {
        let changed =
            (row.saturating_sub(reach).max(1)..=row).rev().find(|&row| self.differs(value, row, row - 1))?;
        (changed < 2 || self.differs(value, changed, changed - 2)).then_some(changed)
    }

    /// The changes that made a computed value what it is.
    fn causes(&mut self, (value, row): Change, reach: usize) -> Vec<Change> {
        let Some(op) = self.maker(value) else { return Vec::new() };
        if let Work::Recall(delay_line) = op.work {
            let store = self
                .program
                .circuit
                .ops
                .iter()
                .find(|op| matches!(op.work, Work::Store(own) if own == delay_line));
            let (stored, recalled) = (store.map_or(value, |op| op.inputs[1]), self.at(value, row));
            let arrival = (1..row)
                .rev()
                .find(|&row| self.at(stored, row) == recalled && self.differs(stored, row, row - 1));
            return arrival.map(|row| (stored, row)).into_iter().collect();
        }
        let inputs: Vec<f64> = op.inputs.iter().map(|&input| self.at(input, row)).collect();
        let changes: Vec<Change> = op
            .inputs
            .iter()
            .filter_map(|&input| Some((input, self.last_change(input, row, reach)?)))
            .collect();
        let now = self.at(value, row).to_bits();
        let matters = |&(changed, when): &Change| {
            let before = self.at(changed, when - 1);
            let undone: Vec<f64> = op
                .inputs
                .iter()
                .zip(&inputs)
                .map(|(&input, &number)| if input == changed { before } else { number })
                .collect();
            result(op, &undone, value).to_bits() != now
        };
        let decisive: Vec<Change> = changes.iter().copied().filter(matters).collect();
        // Where each of two would have done, neither decides alone.
        if decisive.is_empty() {
            changes.into_iter().filter(|&(_, when)| when == row).collect()
        } else {
            decisive
        }
    }

    /// A timer or an integrator changes by itself. This goes back to where something else last had a part.
    fn set_going(&mut self, register: Value, next: Value, row: usize) -> Option<Change> {
        (1..row).rev().map(|row| (next, row)).find(|&start| {
            let (mut open, mut seen, mut is_by_itself) = (vec![start], HashSet::new(), false);
            while let Some(change) = open.pop().filter(|_| self.computed.len() < MOST_EVALUATIONS) {
                if change.0 == register {
                    is_by_itself = true;
                } else if self.noted.contains_key(&change.0) {
                    return true;
                } else if seen.insert(change.0) {
                    open.extend(self.causes(change, 0));
                }
            }
            !is_by_itself
        })
    }

    fn trace(&mut self, block: &str, recent: usize) -> HashMap<Value, usize> {
        let (circuit, last) = (&self.program.circuit, self.rows.len().saturating_sub(1));
        let emits = circuit
            .ops
            .iter()
            .filter(|op| matches!(op.work, Work::Emit(action) if *circuit.actions[action].path == *block));
        let conditions: Vec<Value> =
            emits.map(|op| op.inputs[0]).filter(|&when| is_true(self.at(when, last))).collect();
        let onset =
            |when| (when, (1..=last).rev().find(|&row| self.differs(when, row, row - 1)).unwrap_or(0));
        let (mut open, mut causes) =
            (std::collections::VecDeque::from_iter(conditions.into_iter().map(onset)), HashMap::new());
        while let Some((value, row)) = open.pop_front().filter(|_| self.computed.len() < MOST_EVALUATIONS) {
            if causes.contains_key(&value) || circuit.fixed(value).is_some() {
                continue;
            }
            causes.insert(value, row);
            if let Origin::State(register) = circuit.origins[value.index()] {
                let next = circuit.registers[register]
                    .next
                    .filter(|_| circuit.registers[register].start != Start::Stream);
                open.extend(next.and_then(|next| self.set_going(value, next, row)));
            } else {
                open.extend(self.causes((value, row), recent));
            }
        }
        causes
    }
}
