//! Follows an action back through one member's past.
//!
//! An input of an operation counts as a cause if it has just changed, and the result would be another without
//! that.

use std::collections::{HashMap, HashSet, VecDeque};

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Op, Origin, Start, Work};
use reflexa_blocks::kernels::kernel::evaluate;
use reflexa_blocks::math::is_true;

use crate::compile::program::Program;

const MOST_EVALUATIONS: usize = 500_000;

/// A value, and a row: mostly the one in which it changed.
type Moment = (Value, usize);

/// One member's values over some steps, a row for each.
pub struct Past<'a> {
    program: &'a Program,
    /// The place in a row of each value that was noted.
    noted: HashMap<Value, usize>,
    rows: Vec<Vec<f64>>,
    computed: HashMap<Moment, f64>,
}

/// All else in a step can be computed from these.
pub fn values_to_note(program: &Program) -> Vec<Value> {
    let recalls = program.circuit.ops.iter().filter(|op| op.work.delay_line().is_some());
    let mut values: Vec<Value> = program.circuit.registers.iter().map(|register| register.now).collect();
    values.extend(&program.param_values);
    values.extend(recalls.flat_map(|op| &op.outputs));
    values.push(program.step);
    values
}

fn result(op: &Op, inputs: &[f64], output: Value) -> f64 {
    match (&op.work, op.outputs.iter().position(|&own| own == output)) {
        (Work::Kernel(kernel), Some(index)) => evaluate(&**kernel, inputs, op.outputs.len())[index],
        _ => f64::NAN,
    }
}

impl<'a> Past<'a> {
    pub fn new(program: &'a Program, noted: Vec<Value>, rows: Vec<Vec<f64>>) -> Self {
        Self { program, noted: noted.into_iter().zip(0..).collect(), rows, computed: HashMap::new() }
    }

    /// The values that had a part in what a block emitted in the last row, each with the row of its part.
    /// A change within `recent` rows counts as just now.
    pub fn causes_of_action(&mut self, block: &str, recent: usize) -> HashMap<Value, usize> {
        let circuit = &self.program.circuit;
        let last = self.rows.len().saturating_sub(1);
        let mut open = VecDeque::new();
        for op in &circuit.ops {
            let is_of_block =
                matches!(op.work, Work::Emit(action) if *circuit.actions[action].path == *block);
            if is_of_block && is_true(self.at(op.inputs[0], last)) {
                let onset = self.latest_change(op.inputs[0], last);
                open.push_back((op.inputs[0], onset.unwrap_or(0)));
            }
        }

        let mut causes = HashMap::new();
        while self.may_go_on()
            && let Some((value, row)) = open.pop_front()
        {
            if causes.contains_key(&value) || circuit.fixed(value).is_some() {
                continue;
            }
            causes.insert(value, row);
            if let Origin::State(register) = circuit.origins[value.index()] {
                let register = &circuit.registers[register];
                if let Some(next) = register.next
                    && register.start != Start::Stream
                {
                    open.extend(self.set_going(value, next, row));
                }
            } else {
                open.extend(self.causes((value, row), recent));
            }
        }
        causes
    }

    fn may_go_on(&self) -> bool {
        self.computed.len() < MOST_EVALUATIONS
    }

    fn maker(&self, value: Value) -> Option<&'a Op> {
        let circuit = &self.program.circuit;
        if let Origin::Op(op) = circuit.origins[value.index()] { Some(&circuit.ops[op]) } else { None }
    }

    fn known(&self, value: Value, row: usize) -> Option<f64> {
        let noted = || Some(self.rows[row][*self.noted.get(&value)?]);
        self.program.circuit.fixed(value).or_else(noted).or_else(|| self.computed.get(&(value, row)).copied())
    }

    /// The operation that must be run to learn a value, unless that is known.
    fn pending(&self, value: Value, row: usize) -> Option<&'a Op> {
        if self.known(value, row).is_some() { None } else { self.maker(value) }
    }

    /// Computes a value with a stack of its own, since a chain of operations can be very long.
    fn at(&mut self, value: Value, row: usize) -> f64 {
        let mut wanted = vec![value];
        while let Some(&next) = wanted.last() {
            let Some(op) = self.pending(next, row) else {
                wanted.pop();
                continue;
            };
            if let Some(&missing) = op.inputs.iter().find(|&&input| self.pending(input, row).is_some()) {
                wanted.push(missing);
                continue;
            }
            let inputs: Vec<f64> =
                op.inputs.iter().map(|&input| self.known(input, row).unwrap_or(f64::NAN)).collect();
            self.computed.insert((next, row), result(op, &inputs, next));
        }
        self.known(value, row).unwrap_or(f64::NAN)
    }

    fn differs(&mut self, value: Value, row: usize, other: usize) -> bool {
        self.at(value, row).to_bits() != self.at(value, other).to_bits()
    }

    fn latest_change(&mut self, value: Value, row: usize) -> Option<usize> {
        (1..=row).rev().find(|&row| self.differs(value, row, row - 1))
    }

    /// The last change within `reach` rows, unless that is only the end of a pulse.
    fn last_change(&mut self, value: Value, row: usize, reach: usize) -> Option<usize> {
        let earliest = row.saturating_sub(reach).max(1);
        let changed = (earliest..=row).rev().find(|&row| self.differs(value, row, row - 1))?;
        (changed < 2 || self.differs(value, changed, changed - 2)).then_some(changed)
    }

    /// The changes that made a computed value what it is.
    fn causes(&mut self, (value, row): Moment, reach: usize) -> Vec<Moment> {
        let Some(op) = self.maker(value) else { return Vec::new() };
        if let Work::Recall(delay_line) = op.work {
            return self.arrival(delay_line, value, row).into_iter().collect();
        }
        if let Work::Tape(_) = op.work {
            // What went onto the tape at any time may count.
            let inputs = op.inputs[op.conditional.clone()].iter();
            return inputs.filter_map(|&input| Some((input, self.latest_change(input, row)?))).collect();
        }
        let inputs: Vec<f64> = op.inputs.iter().map(|&input| self.at(input, row)).collect();
        let changes: Vec<Moment> = op
            .inputs
            .iter()
            .filter_map(|&input| Some((input, self.last_change(input, row, reach)?)))
            .collect();
        let now = self.at(value, row).to_bits();
        let mut decisive = Vec::new();
        for &(changed, when) in &changes {
            let before = self.at(changed, when - 1);
            let undo = |(&input, &number): (&Value, &f64)| if input == changed { before } else { number };
            let undone: Vec<f64> = op.inputs.iter().zip(&inputs).map(undo).collect();
            if result(op, &undone, value).to_bits() != now {
                decisive.push((changed, when));
            }
        }
        // Where each of two would have done, neither decides alone.
        if decisive.is_empty() {
            changes.into_iter().filter(|&(_, when)| when == row).collect()
        } else {
            decisive
        }
    }

    /// When what a delay line now gives went into it.
    fn arrival(&mut self, delay_line: usize, recalled: Value, row: usize) -> Option<Moment> {
        let is_store = |op: &&Op| matches!(op.work, Work::Store(own) if own == delay_line);
        let stored = self.program.circuit.ops.iter().find(is_store)?.inputs[1];
        let number = self.at(recalled, row);
        let arrival =
            (1..row).rev().find(|&row| self.at(stored, row) == number && self.differs(stored, row, row - 1));
        arrival.map(|row| (stored, row))
    }

    /// A timer or an integrator changes by itself. This goes back to where something else last had a part.
    fn set_going(&mut self, register: Value, next: Value, row: usize) -> Option<Moment> {
        (1..row).rev().map(|row| (next, row)).find(|&update| !self.is_by_itself(register, update))
    }

    /// Whether a register's own value is all that made it change in an update.
    fn is_by_itself(&mut self, register: Value, update: Moment) -> bool {
        let mut open = vec![update];
        let mut seen = HashSet::new();
        let mut has_met_itself = false;
        while self.may_go_on()
            && let Some((value, row)) = open.pop()
        {
            if value == register {
                has_met_itself = true;
            } else if self.noted.contains_key(&value) {
                return false;
            } else if seen.insert(value) {
                open.extend(self.causes((value, row), 0));
            }
        }
        has_met_itself
    }
}
