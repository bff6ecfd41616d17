//! Which operations are needed, how often, and for how many members.

use petgraph::graph::NodeIndex;
use petgraph::visit::Dfs;
use reflexa_blocks::Value;
use reflexa_blocks::engine::circuit::{Origin, Start, Work};
use reflexa_blocks::math::is_true;

use super::plan::Demand;
use super::specialise::Specialised;
use crate::compile::graph;
use crate::compile::program::Program;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Class {
    /// Members can differ in it.
    pub varies: bool,
    /// It can change with no change of parameters.
    pub stepwise: bool,
}

pub struct Classes {
    pub values: Vec<Class>,
    /// `None` for an operation that nothing needs.
    pub ops: Vec<Option<Class>>,
    pub ring_varies: Vec<bool>,
}

pub fn classify(program: &Program, specialised: &Specialised, demand: &Demand, watched: &[Value]) -> Classes {
    let Specialised { circuit, assumptions } = specialised;
    let (first_op, first_ring) = (circuit.origins.len(), circuit.origins.len() + circuit.ops.len());
    let mut edges = Vec::new();
    for (node, op) in (first_op..).zip(&circuit.ops) {
        edges.extend(op.inputs.iter().map(|input| (input.index(), node)));
        edges.extend(op.outputs.iter().map(|output| (node, output.index())));
        if let Work::Recall(ring) | Work::Store(ring) = op.work {
            edges.extend([(node, first_ring + ring), (first_ring + ring, node)]);
        }
    }
    edges.extend((first_ring..).zip(&circuit.rings).map(|(node, ring)| (ring.length.index(), node)));
    // A cell and the operation that updates it are of one class.
    for cell in &circuit.cells {
        if let Some(next) = cell.next
            && let Origin::Op(op) = circuit.origins[next.index()]
        {
            edges.extend([(next.index(), cell.now.index()), (cell.now.index(), first_op + op)]);
        }
    }
    let flow = graph(first_ring + circuit.rings.len(), edges.into_iter());
    let reached = |starts: &mut dyn Iterator<Item = usize>| {
        let mut walk = Dfs::empty(&flow);
        walk.stack.extend(starts.map(NodeIndex::new));
        while walk.next(&flow).is_some() {}
        walk.discovered
    };
    let emits = || {
        (first_op..)
            .zip(&circuit.ops)
            .filter(|(_, op)| matches!(op.work, Work::Emit(_)))
            .map(|(node, _)| node)
    };
    let is_personal = |start| start == Start::Heard || !demand.is_solo && !matches!(start, Start::Fixed(_));
    let personal = circuit.cells.iter().filter(|cell| is_personal(cell.start)).map(|cell| cell.now);
    let rings = demand.varying_rings.iter().map(|ring| first_ring + ring);
    let varies = reached(
        &mut demand.varying.iter().copied().chain(personal).map(Value::index).chain(emits()).chain(rings),
    );
    let moving = circuit.cells.iter().map(|cell| cell.now).chain([program.step]).map(Value::index);
    let stepwise = reached(&mut moving.chain(emits()).chain(first_ring..flow.node_count()));
    let class = |node: usize| Class { varies: varies[node], stepwise: stepwise[node] };

    // All state is kept up, so that watching a signal late gives what watching it all along would.
    let mut is_needed = vec![false; circuit.origins.len()];
    let roots =
        circuit.cells.iter().filter_map(|cell| cell.next).chain(circuit.rings.iter().map(|ring| ring.length));
    roots
        .chain(watched.iter().copied())
        .chain(assumptions.iter().map(|&(condition, _)| condition))
        .for_each(|root| is_needed[root.index()] = true);
    let mut ops = vec![None; circuit.ops.len()];
    for &index in program.order.iter().rev() {
        let op = &circuit.ops[index];
        let acts = match op.work {
            Work::Emit(_) => circuit.fixed(op.inputs[0]).is_none_or(is_true),
            Work::Store(_) => true,
            _ => false,
        };
        if acts || op.outputs.iter().any(|output| is_needed[output.index()]) {
            op.inputs.iter().for_each(|input| is_needed[input.index()] = true);
            ops[index] = Some(class(first_op + index));
        }
    }
    let ring_varies = (first_ring..flow.node_count()).map(|node| varies[node]).collect();
    Classes { values: (0..first_op).map(class).collect(), ops, ring_varies }
}
