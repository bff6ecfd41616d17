//! Orders a circuit's operations.

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin};

use super::order::{graph, stable_order};

fn maker(circuit: &Circuit, value: Value) -> Option<usize> {
    if let Origin::Op(op) = circuit.origins[value.index()] { Some(op) } else { None }
}

/// Replaces pending inputs by what they stand for, and puts each operation after those that it reads.
/// Fails on a loop, with an operation in or behind it if there is one.
pub fn schedule(circuit: &mut Circuit) -> Result<Vec<usize>, Option<usize>> {
    for index in 0..circuit.origins.len() {
        if let Origin::Pending(bound) = circuit.origins[index] {
            let Some(value) = bound.and_then(|bound| circuit.resolve(bound)) else { return Err(None) };
            circuit.origins[index] = Origin::Pending(Some(value));
        }
    }
    for input in circuit.ops.iter_mut().flat_map(|op| &mut op.inputs) {
        if let Origin::Pending(Some(value)) = circuit.origins[input.index()] {
            *input = value;
        }
    }
    let mut edges = Vec::new();
    for (reader, op) in circuit.ops.iter().enumerate() {
        edges
            .extend(op.inputs.iter().filter_map(|&input| maker(circuit, input)).map(|maker| (maker, reader)));
    }
    let order = stable_order(&graph(circuit.ops.len(), edges));
    let mut is_ordered = vec![false; circuit.ops.len()];
    for &op in &order {
        is_ordered[op] = true;
    }
    match is_ordered.iter().position(|is_ordered| !is_ordered) {
        None => Ok(order),
        stuck => Err(stuck),
    }
}
