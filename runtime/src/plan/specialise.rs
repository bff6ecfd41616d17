//! Makes in advance the choices that shared parameters decide, so that a subsystem that is switched
//! off costs nothing, and one that is switched on costs nothing extra.

use std::collections::HashMap;

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Op, Origin, Work};
use reflexa_blocks::kernels::kernel::evaluate;
use reflexa_blocks::math::is_true;

use super::PlanRequest;
use super::merge::merge_repeats;
use crate::compile::program::Program;

pub struct Specialised {
    pub circuit: Circuit,
    /// The conditions that were taken as given, each with its truth.
    pub assumptions: Vec<(Value, bool)>,
}

pub fn specialise(program: &Program, request: &PlanRequest) -> Specialised {
    let mut specialiser = Specialiser::new(program, request);
    for &index in &program.order {
        specialiser.circuit.resolve_inputs(index);
        let op = specialiser.circuit.ops[index].clone();
        if !specialiser.fold(&op) && op.is_choice {
            specialiser.decide(&op);
        }
    }
    let Specialiser { mut circuit, mut assumptions, .. } = specialiser;
    merge_repeats(&mut circuit, &program.order);
    for (condition, _) in &mut assumptions {
        *condition = circuit.resolve(*condition).unwrap_or(*condition);
    }
    assumptions.sort_by_key(|(condition, _)| condition.index());
    assumptions.dedup();
    for index in 0..circuit.delay_lines.len() {
        let length = circuit.delay_lines[index].length;
        circuit.delay_lines[index].length = circuit.resolve(length).unwrap_or(length);
    }
    Specialised { circuit, assumptions }
}

struct Specialiser {
    circuit: Circuit,
    assumptions: Vec<(Value, bool)>,
    /// For each value, its number if constants and shared parameters fix it.
    known: Vec<Option<f64>>,
    /// The register that each next value is for.
    updated: HashMap<Value, usize>,
}

impl Specialiser {
    fn new(program: &Program, request: &PlanRequest) -> Self {
        let circuit = program.circuit.clone();
        let fixed = |origin: &Origin| match origin {
            Origin::Fixed(number) => Some(*number),
            _ => None,
        };
        let mut known: Vec<Option<f64>> = circuit.origins.iter().map(fixed).collect();
        for (value, &number) in program.param_values.iter().zip(&request.params) {
            known[value.index()] = Some(number);
        }
        for value in &request.varying {
            known[value.index()] = None;
        }
        let registers = circuit.registers.iter().enumerate();
        let updated = registers.filter_map(|(index, register)| Some((register.next?, index))).collect();
        Self { circuit, assumptions: Vec::new(), known, updated }
    }

    /// Computes an operation whose inputs are all known, unless it updates state. Says whether it did.
    fn fold(&mut self, op: &Op) -> bool {
        let Work::Kernel(kernel) = &op.work else { return false };
        if op.outputs.iter().any(|output| self.updated.contains_key(output)) {
            return false;
        }
        let numbers: Option<Vec<f64>> = op.inputs.iter().map(|input| self.known[input.index()]).collect();
        let Some(numbers) = numbers else { return false };
        let results = evaluate(&**kernel, &numbers, op.outputs.len());
        for (output, number) in op.outputs.iter().zip(results) {
            self.known[output.index()] = Some(number);
        }
        true
    }

    /// Replaces a choice whose condition is known by what it chooses.
    fn decide(&mut self, choice: &Op) {
        let condition = choice.inputs[0];
        let Some(truth) = self.known[condition.index()].map(is_true) else { return };
        let output = choice.outputs[0];
        let chosen = if truth { choice.inputs[1] } else { choice.inputs[2] };
        if let Some(&register) = self.updated.get(&output) {
            if self.can_update_a_register(chosen) {
                self.updated.insert(chosen, register);
                self.circuit.registers[register].next = Some(chosen);
            } else if chosen == self.circuit.registers[register].now {
                self.circuit.registers[register].next = None;
            } else {
                // The choice stays, as the operation that updates the register.
                return;
            }
        }
        self.circuit.bind(output, chosen);
        self.assumptions.push((condition, truth));
    }

    /// A next value must be computed on every step, and for no other register.
    fn can_update_a_register(&self, value: Value) -> bool {
        matches!(self.circuit.origins[value.index()], Origin::Op(_))
            && self.known[value.index()].is_none()
            && !self.circuit.is_steady(value)
            && !self.updated.contains_key(&value)
    }
}
