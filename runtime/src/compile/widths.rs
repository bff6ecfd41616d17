//! Finds the width of every signal. Around a feedback loop, widths start at 1 and grow until they agree.

use std::collections::VecDeque;

use petgraph::graph::NodeIndex;
use petgraph::visit::Dfs;
use reflexa_blocks::circuit::{Circuit, Origin};
use reflexa_blocks::hosting::Arg;
use reflexa_blocks::hosting::Clock;

use super::flat::{Flat, NodeId, NodeKind, Port, Wire};
use super::node::{Context, Failure, read_wire};
use super::order::{Order, graph};
use reflexa_source::formula::{Fault, Signal, too_many_values};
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

/// A circuit to try things in, whose first value stands in for any other.
fn trial() -> (Circuit, reflexa_blocks::Value) {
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
        let (mut circuit, dt) = trial();
        read_wire(wire, &mut circuit, dt, |port| self.port(port)).unwrap_or_else(|_| self.scalar.clone())
    }

    /// The shapes of a node's outputs, and how many values it adds.
    fn try_node(&self, flat: &Flat, id: NodeId) -> Result<(Vec<Signal>, usize), Failure> {
        let (mut circuit, any) = trial();
        let node = &flat.nodes[id];
        let wires = flat.wires[node.wires.clone()].iter();
        let wired = wires
            .map(|wire| read_wire(wire, &mut circuit, any, |port| self.port(port)))
            .collect::<Result<_, _>>()?;
        let clock = Clock { time: any, step: any, dt: any, running: None };
        let control = node.control().map(|control| &self.outputs[control][..]);
        let outputs = Context { flat, id, clock, wired, control }.build(&mut circuit)?;
        let size = circuit.origins.len().max(outputs.iter().map(Signal::width).sum());
        Ok((outputs.iter().map(|signal| signal.map(|_| any)).collect(), size))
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
    let scalar = Signal::from(vec![trial().1]);
    let outputs = flat.nodes.iter().map(|node| vec![scalar.clone(); node.output_count()]).collect();
    let mut shapes = Shapes { outputs, scalar, is_sound: vec![true; count] };

    let mut failures: Vec<Option<Failure>> = (0..count).map(|_| None).collect();
    let mut changes_left: Vec<usize> = (0..count).map(|id| MOST_CHANGES + flat.needs(id).count()).collect();
    let (mut queue, mut is_queued) = (VecDeque::from(order.nodes.clone()), vec![true; count]);
    let (mut sizes, mut size) = (vec![0; count], 0);
    while let Some(id) = queue.pop_front() {
        is_queued[id] = false;
        let node = &flat.nodes[id];
        if order.in_loop[id] || is_incomplete(&node.kind) {
            continue;
        }
        let outputs = match shapes.try_node(flat, id) {
            Ok((outputs, own_size)) => {
                size = size + own_size - std::mem::replace(&mut sizes[id], own_size);
                failures[id] = None;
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
        if size > limits::VALUES {
            return refuse_size(flat, id, problems);
        } else if outputs == shapes.outputs[id] {
            continue;
        } else if changes_left[id] == 0 {
            let cause = format!("the width of `{}` grows each time round its feedback loop", node.path);
            failures[id] = Some(Failure {
                fault: Fault { location: node.location.clone(), cause },
                concerns_widths: true,
            });
            continue;
        }
        (shapes.outputs[id], changes_left[id]) = (outputs, changes_left[id] - 1);
        let fed = feeds.neighbors(NodeIndex::new(id)).map(NodeIndex::index);
        queue.extend(fed.filter(|&next| !std::mem::replace(&mut is_queued[next], true)));
    }

    // Behind an error, widths are guesses, and a complaint about them would only mislead.
    let mut walk = Dfs::empty(&feeds);
    let mut spoil = |id: NodeId, is_sound: &mut [bool]| {
        walk.move_to(NodeIndex::new(id));
        while let Some(node) = walk.next(&feeds) {
            is_sound[node.index()] = false;
        }
    };
    (0..count)
        .filter(|&id| flat.nodes[id].is_broken || order.in_loop[id])
        .for_each(|id| spoil(id, &mut shapes.is_sound));
    for &id in &order.nodes {
        if let Some(Failure { fault, concerns_widths }) = failures[id].take() {
            if shapes.is_sound[id] || !concerns_widths && !flat.nodes[id].is_broken {
                problems.error(&fault.location, fault.cause);
            }
            spoil(id, &mut shapes.is_sound);
        }
    }
    Some(shapes)
}

fn refuse_size(flat: &Flat, id: NodeId, problems: &mut Problems) -> Option<Shapes> {
    problems.error(&flat.nodes[id].location, too_many_values());
    None
}
