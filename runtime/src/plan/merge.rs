//! Has a function that is applied to the same values in several places computed once.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Work};
use reflexa_blocks::kernels::kernel::identity;

/// Makes the outputs of each repeated operation stand for those of the first, so that nothing needs it.
pub fn merge_repeats(circuit: &mut Circuit, order: &[usize]) {
    let next_values: HashSet<Value> = circuit.registers.iter().filter_map(|register| register.next).collect();
    let mut firsts = HashMap::new();
    for &index in order {
        circuit.resolve_inputs(index);
        let op = &circuit.ops[index];
        let Work::Kernel(kernel) = &op.work else { continue };
        let Some(function) = identity(&**kernel) else { continue };
        // Each register has an operation of its own, and a choice that is decided stands for something else.
        let is_plain =
            |output: &Value| !next_values.contains(output) && circuit.resolve(*output) == Some(*output);
        if !op.outputs.iter().all(is_plain) {
            continue;
        }
        match firsts.entry((function, op.inputs.clone())) {
            Entry::Vacant(entry) => _ = entry.insert(op.outputs.clone()),
            Entry::Occupied(first) => {
                for (output, &earlier) in op.outputs.clone().into_iter().zip(first.get()) {
                    circuit.bind(output, earlier);
                }
            }
        }
    }
}
