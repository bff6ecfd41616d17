//! Finds the width of every signal. Around a feedback loop, widths start at 1 and grow until they agree.

use std::collections::VecDeque;

use petgraph::graph::NodeIndex;
use petgraph::visit::Dfs;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin};
use reflexa_blocks::hosting::{Arg, Clock};

use super::flat::{Flat, NodeId, NodeKind, Port, Wire};
use super::node::Context;
use super::order::{Graph, Order, graph};
use super::wire::{Failure, misfit, read_wire};
use reflexa_source::formula::{Signal, too_many_values};
use reflexa_source::limits;
use reflexa_source::problem::Problems;

/// How often a node's widths may change, beyond once for each thing that it reads.
const MOST_CHANGES: usize = 64;

pub struct Shapes {
    /// Each node's outputs, with the stand-in as every element.
    outputs: Vec<Vec<Signal>>,
    scalar: Signal,
    /// False for a node with an error, and for all that it feeds.
    pub is_sound: Vec<bool>,
}

/// What a node would be, with the widths that are known so far.
struct Trial {
    outputs: Vec<Signal>,
    /// How many values it adds.
    size: usize,
    /// An error that stands unless those widths grow.
    doubt: Option<Failure>,
}

/// A circuit to try things in, whose first value stands in for any other.
fn scratch_circuit() -> (Circuit, Value) {
    let mut circuit = Circuit::default();
    let stand_in = circuit.add(Origin::Param);
    (circuit, stand_in)
}

impl Shapes {
    fn port(&self, port: Option<Port>) -> &Signal {
        port.map_or(&self.scalar, |port| &self.outputs[port.node][port.output])
    }

    /// A signal of the shape that a wire has.
    pub fn of_wire(&self, wire: &Wire) -> Signal {
        let (mut circuit, dt) = scratch_circuit();
        read_wire(wire, &mut circuit, dt, |port| self.port(port)).unwrap_or_else(|_| self.scalar.clone())
    }

    /// A stand-in for a wire that reads elements which its sources do not have yet.
    fn guess(&self, wire: &Wire, circuit: &mut Circuit, any: Value) -> Option<Signal> {
        let mut wire = wire.clone();
        for (reference, source) in wire.expr.references_mut().zip(&mut wire.sources) {
            if reference.pick(self.port(*source)).is_ok() {
                continue;
            }
            // The width of a slice is open, and a single number goes with any.
            if reference.slice.is_some() {
                return Some(self.scalar.clone());
            }
            reference.indices.clear();
            *source = None;
        }
        read_wire(&wire, circuit, any, |port| self.port(port)).ok()
    }

    fn try_node(&self, flat: &Flat, id: NodeId) -> Result<Trial, Failure> {
        let (mut circuit, any) = scratch_circuit();
        let node = &flat.nodes[id];
        let mut wired = Vec::new();
        let mut doubt = None;
        for wire in &flat.wires[node.wires.clone()] {
            match read_wire(wire, &mut circuit, any, |port| self.port(port)) {
                Ok(signal) => wired.push(signal),
                // Its source may grow wide enough only once this node has its own width.
                Err(failure) if wire.is_late => {
                    let Some(signal) = self.guess(wire, &mut circuit, any) else { return Err(failure) };
                    wired.push(signal);
                    doubt = doubt.or(Some(failure));
                }
                Err(failure) => return Err(doubt.unwrap_or(failure)),
            }
        }
        let clock = Clock { time: any, step: any, dt: any, running: None, reset: None };
        let control = node.control().map(|control| &self.outputs[control][..]);
        let outputs = match (Context { flat, id, clock, wired, control }).build(&mut circuit) {
            Ok(outputs) => outputs,
            Err(failure) => return Err(doubt.unwrap_or(failure)),
        };
        let size = circuit.origins.len().max(outputs.iter().map(Signal::width).sum());
        Ok(Trial { outputs: outputs.iter().map(|signal| signal.map(|_| any)).collect(), size, doubt })
    }
}

/// Whether a block lacks a field that its code counts on.
fn is_incomplete(kind: &NodeKind) -> bool {
    let NodeKind::Block(block) = kind else { return false };
    block
        .block_type
        .fields
        .iter()
        .zip(&block.given.args)
        .any(|(field, (_, arg))| field.required && matches!(arg, Arg::Absent))
}

/// `None` if the diagram is too large.
pub fn infer(flat: &Flat, order: &Order, problems: &mut Problems) -> Option<Shapes> {
    let count = flat.nodes.len();
    let feeds = graph(count, (0..count).flat_map(|to| flat.needs(to).map(move |(from, _)| (from, to))));
    let scalar = Signal::from(vec![scratch_circuit().1]);
    let outputs = flat.nodes.iter().map(|node| vec![scalar.clone(); node.output_count()]).collect();
    let mut shapes = Shapes { outputs, scalar, is_sound: vec![true; count] };

    let mut failures: Vec<Option<Failure>> = (0..count).map(|_| None).collect();
    let mut changes_left: Vec<usize> = (0..count).map(|id| MOST_CHANGES + flat.needs(id).count()).collect();
    let mut queue = VecDeque::from(order.nodes.clone());
    let mut is_queued = vec![true; count];
    let mut sizes = vec![0; count];
    let mut total_size = 0;
    while let Some(id) = queue.pop_front() {
        is_queued[id] = false;
        let node = &flat.nodes[id];
        if order.in_loop[id] || is_incomplete(&node.kind) {
            continue;
        }
        let outputs = match shapes.try_node(flat, id) {
            Ok(Trial { outputs, size: own_size, doubt }) => {
                total_size = total_size - sizes[id] + own_size;
                sizes[id] = own_size;
                failures[id] = doubt;
                outputs
            }
            Err(failure) if failure.fault.cause.ends_with(&too_many_values()) => {
                return refuse_size(flat, id, problems);
            }
            Err(failure) => {
                failures[id] = Some(failure);
                continue;
            }
        };
        if total_size > limits::VALUES {
            return refuse_size(flat, id, problems);
        }
        if outputs == shapes.outputs[id] {
            continue;
        }
        if changes_left[id] == 0 {
            let cause = format!("the width of `{}` grows each time round its feedback loop", node.path);
            failures[id] = Some(misfit(&node.location, cause));
            continue;
        }
        shapes.outputs[id] = outputs;
        changes_left[id] -= 1;
        for next in feeds.neighbors(NodeIndex::new(id)).map(NodeIndex::index) {
            if !is_queued[next] {
                is_queued[next] = true;
                queue.push_back(next);
            }
        }
    }
    shapes.is_sound = report(failures, flat, order, &feeds, problems);
    Some(shapes)
}

/// Gives, for each node, whether it is sound. Behind an error, widths are guesses, and a complaint about them
/// would only mislead.
fn report(
    mut failures: Vec<Option<Failure>>,
    flat: &Flat,
    order: &Order,
    feeds: &Graph,
    problems: &mut Problems,
) -> Vec<bool> {
    let mut is_sound = vec![true; flat.nodes.len()];
    let mut walk = Dfs::empty(feeds);
    let mut spoil = |id: NodeId, is_sound: &mut [bool]| {
        walk.move_to(NodeIndex::new(id));
        while let Some(node) = walk.next(feeds) {
            is_sound[node.index()] = false;
        }
    };
    for (id, node) in flat.nodes.iter().enumerate() {
        if node.is_broken || order.in_loop[id] {
            spoil(id, &mut is_sound);
        }
    }
    for &id in &order.nodes {
        if let Some(Failure { fault, concerns_widths }) = failures[id].take() {
            if is_sound[id] || (!concerns_widths && !flat.nodes[id].is_broken) {
                problems.error(&fault.location, fault.cause);
            }
            spoil(id, &mut is_sound);
        }
    }
    is_sound
}

fn refuse_size(flat: &Flat, id: NodeId, problems: &mut Problems) -> Option<Shapes> {
    problems.error(&flat.nodes[id].location, too_many_values());
    None
}
