//! Orders a circuit's operations.

use reflexa_blocks::Value;
use reflexa_blocks::engine::circuit::{Circuit, Origin};

use super::order::{graph, stable_order};

fn maker(circuit: &Circuit, value: Value) -> Option<usize> {
    if let Origin::Op(op) = circuit.origins[value.index()] { Some(op) } else { None }
}

/// Replaces pending inputs by what they stand for, and puts each operation after those that it reads.
/// Fails on a loop, with an operation in or behind it if there is one.
pub fn schedule(circuit: &mut Circuit) -> Result<Vec<usize>, Option<usize>> {
    for index in 0..circuit.origins.len() {
        if let Origin::Pending(bound) = circuit.origins[index] {
            circuit.origins[index] =
                Origin::Pending(Some(bound.and_then(|bound| circuit.resolve(bound)).ok_or(None)?));
        }
    }
    for input in circuit.ops.iter_mut().flat_map(|op| &mut op.inputs) {
        if let Origin::Pending(Some(value)) = circuit.origins[input.index()] {
            *input = value;
        }
    }
    let reads =
        circuit.ops.iter().enumerate().flat_map(|(to, op)| op.inputs.iter().map(move |&input| (input, to)));
    let order = stable_order(&graph(
        circuit.ops.len(),
        reads.filter_map(|(input, to)| Some((maker(circuit, input)?, to))),
    ));
    let mut is_ordered = vec![false; circuit.ops.len()];
    order.iter().for_each(|&op| is_ordered[op] = true);
    match is_ordered.iter().position(|is_ordered| !is_ordered) {
        None => Ok(order),
        stuck => Err(stuck),
    }
}

/// Has each update that nothing else reads wait for the last reader of the state that it replaces,
/// so that it can be written in place.
pub fn schedule_updates(circuit: &Circuit, order: &[usize]) -> Vec<usize> {
    let (mut rank, mut last_read) =
        (vec![(None, false); circuit.ops.len()], vec![None; circuit.origins.len()]);
    // A choice that has been made reads nothing any more.
    let stands = |op: usize| circuit.ops[op].outputs.iter().all(|&output| maker(circuit, output).is_some());
    let mut order: Vec<usize> = order.iter().copied().filter(|&op| stands(op)).collect();
    for (at, &op) in order.iter().enumerate() {
        rank[op].0 = Some(at);
        circuit.ops[op].inputs.iter().for_each(|input| last_read[input.index()] = Some(at));
    }
    for cell in &circuit.cells {
        if let Some(op) = cell.next.and_then(|next| maker(circuit, next))
            && circuit.ops[op].outputs.iter().all(|output| last_read[output.index()].is_none())
        {
            rank[op] = rank[op].max((last_read[cell.now.index()], true));
        }
    }
    order.sort_by_key(|&op| rank[op]);
    order
}
