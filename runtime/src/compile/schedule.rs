//! Orders a circuit's operations.

use petgraph::algo::kosaraju_scc;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin};

use super::order::{graph, shortest_loop, stable_order};

fn maker(circuit: &Circuit, value: Value) -> Option<usize> {
    if let Origin::Op(op) = circuit.origins[value.index()] { Some(op) } else { None }
}

/// Replaces pending inputs by what they stand for, and puts each operation after those that it reads.
/// Fails on a loop, with the operations in it, if it has any.
pub fn schedule(circuit: &mut Circuit) -> Result<Vec<usize>, Vec<usize>> {
    for index in 0..circuit.origins.len() {
        if let Origin::Pending(bound) = circuit.origins[index] {
            let Some(value) = bound.and_then(|bound| circuit.resolve(bound)) else { return Err(Vec::new()) };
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
    let graph = graph(circuit.ops.len(), edges);
    let order = stable_order(&graph);
    if order.len() == circuit.ops.len() {
        return Ok(order);
    }
    let way = kosaraju_scc(&graph).iter().find_map(|component| shortest_loop(&graph, component));
    Err(way.unwrap_or_default().into_iter().map(|op| op.index()).collect())
}
