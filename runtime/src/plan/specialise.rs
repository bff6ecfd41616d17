//! Makes in advance the choices that shared parameters decide, so that a subsystem that is switched
//! off costs nothing, and one that is switched on costs nothing extra.

use std::collections::HashMap;

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin, Work};
use reflexa_blocks::kernels::kernel::evaluate;
use reflexa_blocks::math::is_true;

use super::PlanRequest;
use crate::compile::program::Program;

pub struct Specialised {
    pub circuit: Circuit,
    /// The conditions that were taken as given, each with its truth.
    pub assumptions: Vec<(Value, bool)>,
}

pub fn specialise(program: &Program, request: &PlanRequest) -> Specialised {
    let mut circuit = program.circuit.clone();
    let fixed = |origin: &Origin| if let Origin::Fixed(number) = origin { Some(*number) } else { None };
    let mut known: Vec<Option<f64>> = circuit.origins.iter().map(fixed).collect();
    program
        .param_values
        .iter()
        .zip(&request.params)
        .for_each(|(value, &number)| known[value.index()] = Some(number));
    request.varying.iter().for_each(|value| known[value.index()] = None);
    let mut updated: HashMap<Value, usize> = circuit
        .registers
        .iter()
        .enumerate()
        .filter_map(|(index, register)| Some((register.next?, index)))
        .collect();

    let mut assumptions = Vec::new();
    for &index in &program.order {
        let mut op = circuit.ops[index].clone();
        op.inputs.iter_mut().for_each(|input| *input = circuit.resolve(*input).unwrap_or(*input));
        let is_update = op.outputs.iter().any(|output| updated.contains_key(output));
        let numbers: Option<Vec<f64>> = op.inputs.iter().map(|input| known[input.index()]).collect();
        if let (Work::Kernel(kernel), Some(numbers), false) = (&op.work, numbers, is_update) {
            let results = evaluate(&**kernel, &numbers, op.outputs.len());
            op.outputs.iter().zip(results).for_each(|(output, number)| known[output.index()] = Some(number));
        } else if op.is_choice
            && let Some(truth) = known[op.inputs[0].index()].map(is_true)
        {
            let (output, chosen) = (op.outputs[0], op.inputs[if truth { 1 } else { 2 }]);
            if let Some(&register) = updated.get(&output) {
                let can_update = matches!(circuit.origins[chosen.index()], Origin::Op(_))
                    && known[chosen.index()].is_none()
                    && !circuit.is_steady(chosen)
                    && !updated.contains_key(&chosen);
                if can_update {
                    updated.insert(chosen, register);
                    circuit.registers[register].next = Some(chosen);
                } else if chosen == circuit.registers[register].now {
                    circuit.registers[register].next = None;
                } else {
                    circuit.ops[index] = op;
                    continue;
                }
            }
            circuit.bind(output, chosen);
            assumptions.push((op.inputs[0], truth));
        }
        circuit.ops[index] = op;
    }
    assumptions.sort_by_key(|(condition, _)| condition.index());
    assumptions.dedup();
    for index in 0..circuit.delay_lines.len() {
        let length = circuit.delay_lines[index].length;
        circuit.delay_lines[index].length = circuit.resolve(length).unwrap_or(length);
    }
    Specialised { circuit, assumptions }
}
