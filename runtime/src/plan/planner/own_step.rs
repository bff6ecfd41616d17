//! Writes the code for a step of what members differ in.
//!
//! It updates state in place where it can, and reuses scratch rows so that they stay in cache.

use std::collections::{HashMap, HashSet};

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Op};
use reflexa_blocks::kernels::lanes::{Region, Slot};

use super::Planner;
use crate::plan::code::Code;
use crate::plan::sequence::{Item, sequence};

/// The last use of a value whose row is not to be freed.
const NEVER: usize = usize::MAX;

impl Planner<'_> {
    /// `watched` are the values that must be readable after the step.
    pub(super) fn own_step(&mut self, ops: &[usize], watched: &[Value]) -> Code {
        let circuit = self.circuit;
        let next_values = circuit.registers.iter().filter_map(|register| register.next);
        let items = sequence(circuit, ops, watched.iter().copied().chain(next_values));
        let replaces = circuit
            .registers
            .iter()
            .filter(|register| self.varies(register.now))
            .filter_map(|register| Some((register.next?, register.now)))
            .collect();
        let writer = StepWriter {
            planner: self,
            watched: watched.iter().copied().collect(),
            replaces,
            last_use: last_uses(circuit, &items),
            free_rows: Vec::new(),
            late_updates: Vec::new(),
            code: Code::default(),
        };
        writer.write(&items)
    }
}

/// For each value, the position of the last item that reads or writes it.
fn last_uses(circuit: &Circuit, items: &[Item]) -> Vec<usize> {
    let mut last_use = vec![0; circuit.origins.len()];
    for (position, item) in items.iter().enumerate() {
        if let Item::Op(op) = *item {
            let op = &circuit.ops[op];
            for value in op.inputs.iter().chain(&op.outputs) {
                last_use[value.index()] = position;
            }
        }
    }
    last_use
}

struct StepWriter<'p, 'a> {
    planner: &'p mut Planner<'a>,
    watched: HashSet<Value>,
    /// The register that each next value is for.
    replaces: HashMap<Value, Value>,
    last_use: Vec<usize>,
    /// Scratch rows whose values are no longer needed.
    free_rows: Vec<Slot>,
    /// Next values that came while their registers were still to be read. They are copied in at the end.
    late_updates: Vec<Value>,
    code: Code,
}

impl StepWriter<'_, '_> {
    fn write(mut self, items: &[Item]) -> Code {
        let circuit = self.planner.circuit;
        for (position, item) in items.iter().enumerate() {
            match *item {
                Item::Op(op) => self.write_op(&circuit.ops[op], position),
                Item::Guard(condition) => {
                    let condition = self.input_slot(condition);
                    self.code.begin_guard(condition);
                }
                Item::End => self.code.end_guard(),
            }
        }
        for next in self.late_updates {
            let from = self.planner.home(next);
            let to = self.planner.home(self.replaces[&next]);
            self.code.push_copy(from, to);
        }
        self.code
    }

    fn write_op(&mut self, op: &Op, position: usize) {
        let mut slots: Vec<Slot> = op.inputs.iter().map(|&input| self.input_slot(input)).collect();
        self.release(&op.inputs, &slots, position);
        let is_remembered =
            op.is_costly && !op.outputs.iter().any(|output| self.replaces.contains_key(output));
        if is_remembered {
            self.remember(&slots);
        }
        for &output in &op.outputs {
            let slot = if is_remembered {
                self.planner.allocate(Region::Own)
            } else {
                self.output_slot(output, position)
            };
            self.planner.homes[output.index()] = Some(slot);
            slots.push(slot);
        }
        self.release(&op.outputs, &slots[op.inputs.len()..], position);
        self.code.push(op.work.clone(), &slots);
    }

    /// Has the next operation run only when one of its inputs has changed.
    fn remember(&mut self, inputs: &[Slot]) {
        let mut slots = vec![self.planner.allocate(Region::Own)];
        for &input in inputs {
            slots.extend([input, self.planner.allocate(Region::Own)]);
        }
        self.code.skip_next_if_unchanged(&slots);
    }

    /// This code runs after the shared code has updated its registers.
    fn input_slot(&mut self, value: Value) -> Slot {
        if self.planner.varies(value) { self.planner.home(value) } else { self.planner.readable(value) }
    }

    fn output_slot(&mut self, output: Value, position: usize) -> Slot {
        if let Some(&register) = self.replaces.get(&output) {
            if self.last_use[register.index()] <= position {
                return self.planner.home(register);
            }
            self.last_use[output.index()] = NEVER;
            self.late_updates.push(output);
        }
        if self.watched.contains(&output) {
            return self.planner.allocate(Region::Own);
        }
        self.free_rows.pop().unwrap_or_else(|| self.planner.allocate(Region::Scratch))
    }

    /// Frees the scratch rows of the values that are last used at `position`.
    fn release(&mut self, values: &[Value], slots: &[Slot], position: usize) {
        for (value, &slot) in values.iter().zip(slots) {
            if slot.region == Region::Scratch && self.last_use[value.index()] == position {
                // An operation may read one value twice.
                self.last_use[value.index()] = NEVER;
                self.free_rows.push(slot);
            }
        }
    }
}
