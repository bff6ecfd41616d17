//! Which operations are needed, how often, and for how many members.

use petgraph::graph::NodeIndex;
use petgraph::visit::Dfs;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Origin, Start, Work};
use reflexa_blocks::math::is_true;

use super::PlanRequest;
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
    pub delay_line_varies: Vec<bool>,
}

pub fn classify(
    program: &Program,
    specialised: &Specialised,
    request: &PlanRequest,
    watched: &[Value],
) -> Classes {
    let Specialised { circuit, assumptions } = specialised;
    let (first_op, first_delay_line) = (circuit.origins.len(), circuit.origins.len() + circuit.ops.len());
    let mut edges = Vec::new();
    for (node, op) in (first_op..).zip(&circuit.ops) {
        edges.extend(op.inputs.iter().map(|input| (input.index(), node)));
        edges.extend(op.outputs.iter().map(|output| (node, output.index())));
        if let Work::Recall(delay_line) | Work::Store(delay_line) = op.work {
            edges.extend([(node, first_delay_line + delay_line), (first_delay_line + delay_line, node)]);
        }
    }
    edges.extend(
        (first_delay_line..)
            .zip(&circuit.delay_lines)
            .map(|(node, delay_line)| (delay_line.length.index(), node)),
    );
    // A register and the operation that updates it are of one class.
    for register in &circuit.registers {
        if let Some(next) = register.next
            && let Origin::Op(op) = circuit.origins[next.index()]
        {
            edges.extend([(next.index(), register.now.index()), (register.now.index(), first_op + op)]);
        }
    }
    let flow = graph(first_delay_line + circuit.delay_lines.len(), edges.into_iter());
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
    let is_personal = |start| start == Start::Heard || !request.is_solo && !matches!(start, Start::Fixed(_));
    let personal =
        circuit.registers.iter().filter(|register| is_personal(register.start)).map(|register| register.now);
    let delay_lines = request.varying_delay_lines.iter().map(|delay_line| first_delay_line + delay_line);
    let varies = reached(
        &mut request
            .varying
            .iter()
            .copied()
            .chain(personal)
            .map(Value::index)
            .chain(emits())
            .chain(delay_lines),
    );
    let moving =
        circuit.registers.iter().map(|register| register.now).chain([program.step]).map(Value::index);
    let stepwise = reached(&mut moving.chain(emits()).chain(first_delay_line..flow.node_count()));
    let class = |node: usize| Class { varies: varies[node], stepwise: stepwise[node] };

    // All state is kept up, so that watching a signal late gives what watching it all along would.
    let mut is_needed = vec![false; circuit.origins.len()];
    let roots = circuit
        .registers
        .iter()
        .filter_map(|register| register.next)
        .chain(circuit.delay_lines.iter().map(|delay_line| delay_line.length));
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
    let delay_line_varies = (first_delay_line..flow.node_count()).map(|node| varies[node]).collect();
    Classes { values: (0..first_op).map(class).collect(), ops, delay_line_varies }
}
