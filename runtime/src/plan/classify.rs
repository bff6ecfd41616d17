//! Which operations are needed, how often, and for how many members.

use petgraph::graph::NodeIndex;
use petgraph::visit::Dfs;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin, Start, Work};
use reflexa_blocks::math::is_true;

use super::PlanRequest;
use super::specialise::Specialised;
use crate::compile::program::Program;
use crate::compile::{Graph, graph};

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
    let circuit = &specialised.circuit;
    let flow = Flow::new(circuit);
    let varies = flow.reached_from(flow.sources_of_difference(request));
    let stepwise = flow.reached_from(flow.sources_of_change(program.step));
    let class = |node: usize| Class { varies: varies[node], stepwise: stepwise[node] };

    let mut ops = vec![None; circuit.ops.len()];
    for op in needed_ops(program, specialised, watched) {
        ops[op] = Some(class(flow.first_op + op));
    }
    Classes {
        values: (0..flow.first_op).map(class).collect(),
        ops,
        delay_line_varies: varies[flow.first_delay_line..].to_vec(),
    }
}

/// What passes its class on to what. The nodes are the values, then the operations, then the delay lines.
struct Flow<'a> {
    circuit: &'a Circuit,
    graph: Graph,
    first_op: usize,
    first_delay_line: usize,
}

impl<'a> Flow<'a> {
    fn new(circuit: &'a Circuit) -> Self {
        let first_op = circuit.origins.len();
        let first_delay_line = first_op + circuit.ops.len();
        let mut edges = Vec::new();
        for (node, op) in (first_op..).zip(&circuit.ops) {
            edges.extend(op.inputs.iter().map(|input| (input.index(), node)));
            edges.extend(op.outputs.iter().map(|output| (node, output.index())));
            if let Some(delay_line) = op.work.delay_line() {
                edges.push((node, first_delay_line + delay_line));
                edges.push((first_delay_line + delay_line, node));
            }
        }
        for (node, delay_line) in (first_delay_line..).zip(&circuit.delay_lines) {
            edges.push((delay_line.length.index(), node));
        }
        // A register and the operation that updates it are of one class.
        for register in &circuit.registers {
            if let Some(next) = register.next
                && let Origin::Op(op) = circuit.origins[next.index()]
            {
                edges.push((next.index(), register.now.index()));
                edges.push((register.now.index(), first_op + op));
            }
        }
        let graph = graph(first_delay_line + circuit.delay_lines.len(), edges);
        Self { circuit, graph, first_op, first_delay_line }
    }

    /// The nodes of the operations that emit actions.
    fn emitters(&self) -> impl Iterator<Item = usize> {
        let ops = (self.first_op..).zip(&self.circuit.ops);
        ops.filter(|(_, op)| matches!(op.work, Work::Emit(_))).map(|(node, _)| node)
    }

    /// The nodes in which members can differ, whatever feeds them.
    fn sources_of_difference(&self, request: &PlanRequest) -> Vec<usize> {
        let mut nodes: Vec<usize> = request.varying.iter().map(|value| value.index()).collect();
        for register in &self.circuit.registers {
            let is_personal = match register.start {
                Start::Fixed(_) => false,
                Start::Heard => true,
                Start::Stream | Start::Role(_) => !request.is_solo,
            };
            if is_personal {
                nodes.push(register.now.index());
            }
        }
        nodes.extend(self.emitters());
        nodes.extend(request.varying_delay_lines.iter().map(|line| self.first_delay_line + line));
        nodes
    }

    /// The nodes that can change from step to step, whatever feeds them.
    fn sources_of_change(&self, step: Value) -> Vec<usize> {
        let mut nodes = vec![step.index()];
        nodes.extend(self.circuit.registers.iter().map(|register| register.now.index()));
        nodes.extend(self.emitters());
        nodes.extend(self.first_delay_line..self.graph.node_count());
        nodes
    }

    /// For each node, whether it is one of `sources` or fed by one.
    fn reached_from(&self, sources: Vec<usize>) -> Vec<bool> {
        let mut is_reached = vec![false; self.graph.node_count()];
        let mut walk = Dfs::empty(&self.graph);
        walk.stack.extend(sources.into_iter().map(NodeIndex::new));
        while let Some(node) = walk.next(&self.graph) {
            is_reached[node.index()] = true;
        }
        is_reached
    }
}

/// All state is kept up, so that watching a signal late gives what watching it all along would.
fn needed_ops(program: &Program, specialised: &Specialised, watched: &[Value]) -> Vec<usize> {
    let Specialised { circuit, assumptions } = specialised;
    let mut roots = watched.to_vec();
    roots.extend(circuit.registers.iter().filter_map(|register| register.next));
    roots.extend(circuit.delay_lines.iter().map(|delay_line| delay_line.length));
    roots.extend(assumptions.iter().map(|&(condition, _)| condition));
    let mut is_needed = vec![false; circuit.origins.len()];
    for root in roots {
        is_needed[root.index()] = true;
    }

    let mut needed = Vec::new();
    for &index in program.order.iter().rev() {
        let op = &circuit.ops[index];
        let has_effect = match op.work {
            Work::Emit(_) => circuit.fixed(op.inputs[0]).is_none_or(is_true),
            Work::Store(_) => true,
            _ => false,
        };
        if has_effect || op.outputs.iter().any(|output| is_needed[output.index()]) {
            for input in &op.inputs {
                is_needed[input.index()] = true;
            }
            needed.push(index);
        }
    }
    needed
}
