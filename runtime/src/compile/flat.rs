//! A diagram with its subsystems opened up: one list of nodes, and the wires between them.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::block::Block;
use super::gate::Gate;
use super::include::Included;
use super::params::Params;
use super::roles::Role;
use reflexa_source::document::ports::Setting;
use reflexa_source::formula::Expr;
use reflexa_source::formula::literal::{Limits, Literal};
use reflexa_source::problem::Location;

pub type NodeId = usize;
pub type ScopeId = usize;
pub type WireId = usize;

pub const TOP: ScopeId = 0;

#[derive(Default)]
pub struct Flat {
    pub nodes: Vec<Node>,
    pub wires: Vec<Wire>,
    /// Each comes after its parent.
    pub scopes: Vec<Scope>,
    pub params: Params,
    /// Those of all roles, each name once.
    pub inputs: Vec<Setting>,
    pub roles: Vec<Role>,
    /// For each role, its outermost scope.
    pub tops: Vec<ScopeId>,
}

/// One use of a diagram: the top one, or a subsystem.
pub struct Scope {
    /// Nothing at the top, else the path and a slash.
    pub prefix: String,
    pub file: Rc<Included>,
    pub names: IndexMap<String, Named>,
    pub outputs: IndexMap<String, NodeId>,
    pub role: usize,
    /// The nearest `every` around its blocks.
    pub pace: Option<NodeId>,
    /// The nearest gate around its blocks.
    pub gate: Option<NodeId>,
    /// The nearest one that can reset them.
    pub resetter: Option<NodeId>,
    /// The nearest one that gives them steps of their own, by `every` or a trigger.
    pub stepper: Option<NodeId>,
}

#[derive(Clone, Copy)]
pub enum Named {
    Node(NodeId),
    Subsystem(ScopeId),
}

pub struct Node {
    pub path: Arc<str>,
    pub location: Location,
    /// Whose names and step size its wires use.
    pub scope: ScopeId,
    pub kind: NodeKind,
    pub wires: Range<WireId>,
    /// Something in it had an error, so its widths are unknown.
    pub is_broken: bool,
}

pub enum NodeKind {
    Param(usize),
    /// An input of the run, by its index.
    Input(usize),
    /// A subsystem's input that nothing is wired to.
    Fixed(Literal),
    /// A subsystem's input or param that is wired. A scalar is spread over `spread` elements.
    Inlet {
        spread: usize,
        columns: Option<usize>,
    },
    Block(Block),
    /// The gate of a whole diagram, in a mixed cast.
    Role(usize),
    /// A subsystem's `every`. Gives its step size, its step number, and whether a step is due.
    Pace,
    /// Gives whether a subsystem runs in this step, whether it is enabled, and whether it is to be reset.
    Gate(Gate),
    /// The output of this index, and the subsystem's own gate.
    Outlet {
        index: usize,
        gate: Option<NodeId>,
        zero_when_off: bool,
    },
    Unknown,
}

/// An expression in a node, with the outputs that its names stand for.
#[derive(Clone)]
pub struct Wire {
    pub expr: Expr,
    /// Names it in errors, as in "block `a`, field `in`".
    pub what: String,
    pub limits: Limits,
    pub is_late: bool,
    pub is_steady: bool,
    /// One for each reference; `None` where the name is unknown.
    pub sources: Vec<Option<Port>>,
}

impl Wire {
    pub fn new(expr: Expr, what: String, limits: Limits) -> Self {
        Self { expr, what, limits, is_late: false, is_steady: false, sources: Vec::new() }
    }
}

#[derive(Clone, Copy)]
pub struct Port {
    pub node: NodeId,
    pub output: usize,
}

impl Node {
    /// The `Pace` of a gate, or the `Gate` of an outlet.
    pub fn control(&self) -> Option<NodeId> {
        match &self.kind {
            NodeKind::Gate(gate) => gate.pace,
            NodeKind::Outlet { gate, .. } => *gate,
            _ => None,
        }
    }

    pub fn output_count(&self) -> usize {
        match &self.kind {
            NodeKind::Block(block) => block.block_type.outputs.len(),
            NodeKind::Pace | NodeKind::Gate(_) => 3,
            _ => 1,
        }
    }
}

impl Flat {
    /// The outputs of what a name stands for, each with its own name.
    pub fn ports(&self, named: Named) -> Vec<(&str, Port)> {
        match named {
            Named::Subsystem(inner) => {
                let outputs = self.scopes[inner].outputs.iter();
                outputs.map(|(name, &node)| (name.as_str(), Port { node, output: 0 })).collect()
            }
            Named::Node(node) => match &self.nodes[node].kind {
                NodeKind::Block(block) => {
                    let outputs = block.block_type.outputs.iter().enumerate();
                    outputs.map(|(output, declared)| (&*declared.name, Port { node, output })).collect()
                }
                _ => vec![("out", Port { node, output: 0 })],
            },
        }
    }

    /// The nodes that a node reads, each with whether it does so only to update state.
    pub fn needs(&self, id: NodeId) -> impl Iterator<Item = (NodeId, bool)> {
        let node = &self.nodes[id];
        let wires = self.wires[node.wires.clone()].iter();
        let wired =
            wires.flat_map(|wire| wire.sources.iter().flatten().map(|port| (port.node, wire.is_late)));
        let pace = self.scopes[node.scope].pace;
        wired.chain(pace.into_iter().chain(node.control()).map(|node| (node, false)))
    }
}
