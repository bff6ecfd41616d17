//! Builds every node into one circuit.

use std::collections::HashMap;

use reflexa_blocks::circuit::{Circuit, Origin};
use reflexa_blocks::hosting::Clock;
use reflexa_blocks::{Solver, Value};

use super::channels::connect;
use super::flat::{Flat, NodeId, NodeKind, Port, ScopeId, WireId};
use super::node::{Context, both};
use super::order::Order;
use super::program::Program;
use super::schedule::schedule;
use super::signals::Signals;
use super::widths::Shapes;
use super::wire::{Failure, read_wire};
use super::{pitfalls, runge_kutta};
use reflexa_source::formula::{Signal, too_many_values};
use reflexa_source::problem::Problems;

struct Lowering<'a> {
    flat: &'a Flat,
    shapes: &'a Shapes,
    problems: &'a mut Problems,
    circuit: Circuit,
    top_clock: Clock,
    /// Each node's outputs, once it is built.
    outputs: Vec<Option<Vec<Signal>>>,
    /// For each gate, whether its subsystem and all around it are running.
    running: Vec<Option<Value>>,
    /// For each gate that can reset, whether it or one around it does.
    resets: Vec<Option<Value>>,
    pending: Vec<LateWire>,
    /// The node that each operation came from.
    makers: Vec<NodeId>,
    param_defaults: HashMap<Value, f64>,
}

/// A wire that closes a feedback loop, and so is read before its source is built.
struct LateWire {
    node: NodeId,
    wire: WireId,
    stand_ins: Signal,
}

pub fn lower(
    flat: &Flat,
    order: &Order,
    shapes: &Shapes,
    h: f64,
    solver: Solver,
    problems: &mut Problems,
) -> Option<Program> {
    let mut lowering = Lowering::new(flat, shapes, h, solver, problems);
    for &id in order.nodes.iter().filter(|&&id| shapes.is_sound[id]) {
        if flat.needs(id).all(|(needed, is_late)| is_late || lowering.outputs[needed].is_some()) {
            match lowering.node(id) {
                Ok(outputs) => lowering.outputs[id] = Some(outputs),
                Err(failure) => _ = lowering.problems.error(&failure.fault.location, failure.fault.cause),
            }
        }
        lowering.makers.resize(lowering.circuit.ops.len(), id);
    }
    if lowering.outputs.iter().any(Option::is_none) {
        return None;
    }
    if let Err(failure) = lowering.close_loops() {
        lowering.problems.error(&failure.fault.location, failure.fault.cause);
        return None;
    }
    let outputs: Vec<_> = std::mem::take(&mut lowering.outputs).into_iter().flatten().collect();
    pitfalls::warn_of_unmarked_pulses(flat, &outputs, lowering.problems);
    let signals = Signals::name(flat, &mut lowering.circuit, &outputs);
    let channels = connect(flat, &lowering.circuit, lowering.problems)?;
    let mut order = lowering.schedule()?;
    if solver == Solver::Rk4 {
        lowering.add_stages(&order)?;
        order = lowering.schedule()?;
    }
    let step = lowering.top_clock.step;
    Some(Program::new(flat, (lowering.circuit, order), &outputs, signals, channels, h, step))
}

impl<'a> Lowering<'a> {
    fn new(flat: &'a Flat, shapes: &'a Shapes, h: f64, solver: Solver, problems: &'a mut Problems) -> Self {
        let mut circuit = Circuit::for_solver(solver);
        let step = circuit.add(Origin::Step);
        let dt = circuit.number(h);
        let time = circuit.map([step, dt], |[k, h]| k * h);
        let mut pending_for = |is_wanted: fn(&NodeKind) -> bool| -> Vec<Option<Value>> {
            let wanted = flat.nodes.iter().map(|node| is_wanted(&node.kind));
            wanted.map(|is_wanted| is_wanted.then(|| circuit.add(Origin::Pending(None)))).collect()
        };
        Self {
            running: pending_for(|kind| matches!(kind, NodeKind::Gate(_) | NodeKind::Role(_))),
            resets: pending_for(|kind| matches!(kind, NodeKind::Gate(gate) if gate.can_reset())),
            flat,
            shapes,
            problems,
            circuit,
            top_clock: Clock { time, step, dt, running: None, reset: None },
            outputs: vec![None; flat.nodes.len()],
            pending: Vec::new(),
            makers: Vec::new(),
            param_defaults: HashMap::new(),
        }
    }

    fn clock(&self, scope: ScopeId) -> Clock {
        let scope = &self.flat.scopes[scope];
        let mut clock = Clock {
            running: scope.gate.and_then(|gate| self.running[gate]),
            reset: scope.resetter.and_then(|gate| self.resets[gate]),
            ..self.top_clock
        };
        if let Some(pace) = scope.pace.and_then(|pace| self.outputs[pace].as_ref()) {
            clock.dt = pace[0].elements[0];
            clock.step = pace[1].elements[0];
        }
        clock
    }

    /// `None` if something that the wire reads is not built yet.
    fn read(&mut self, wire: WireId, dt: Value) -> Option<Result<Signal, Failure>> {
        let wire = &self.flat.wires[wire];
        let source = |port: Option<Port>| Some(&self.outputs[port?.node].as_ref()?[port?.output]);
        let unreached = Signal::from(vec![dt]);
        let is_ready = wire.sources.iter().all(|&port| source(port).is_some());
        if !is_ready {
            return None;
        }
        let signal = read_wire(wire, &mut self.circuit, dt, |port| source(port).unwrap_or(&unreached));
        let time = self.top_clock.time;
        pitfalls::warn_of_remainders(&mut self.circuit, wire, time, &self.param_defaults, self.problems);
        Some(signal)
    }

    fn node(&mut self, id: NodeId) -> Result<Vec<Signal>, Failure> {
        let node = &self.flat.nodes[id];
        let mut clock = self.clock(node.scope);
        if let NodeKind::Outlet { gate: Some(gate), .. } = node.kind {
            // A held output outlasts its own subsystem's reset.
            clock.reset = self.clock(self.flat.nodes[gate].scope).reset;
        }
        let mut wired = Vec::new();
        for wire in node.wires.clone() {
            if let Some(signal) = self.read(wire, clock.dt) {
                wired.push(signal?);
            } else {
                let shape = self.shapes.of_wire(&self.flat.wires[wire]);
                let stand_ins = shape.map(|_| self.circuit.add(Origin::Pending(None)));
                wired.push(stand_ins.clone());
                self.pending.push(LateWire { node: id, wire, stand_ins });
            }
        }
        let control = node.control().and_then(|control| self.outputs[control].as_deref());
        let outputs = Context { flat: self.flat, id, clock, wired, control }.build(&mut self.circuit)?;
        pitfalls::warn_of_fields(&mut self.circuit, self.flat, id, self.problems);
        if let NodeKind::Param(index) = node.kind {
            let defaults = self.flat.params.by_path[index].default.elements.iter().copied();
            self.param_defaults.extend(outputs[0].elements.iter().copied().zip(defaults));
        }
        self.bind_gate(id, &outputs, clock);
        Ok(outputs)
    }

    /// Joins what a gate says with the clock `around` it.
    fn bind_gate(&mut self, id: NodeId, outputs: &[Signal], around: Clock) {
        let circuit = &mut self.circuit;
        if let Some(pending) = self.running[id] {
            let own = outputs[0].elements[0];
            let around = around.running.filter(|&around| around != pending);
            let running = around.map_or(own, |around| both(circuit, around, own));
            circuit.bind(pending, running);
        }
        if let Some(pending) = self.resets[id] {
            let own = outputs[2].elements[0];
            let own = around.running.map_or(own, |running| both(circuit, running, own));
            let reset = around.reset.map_or(own, |outer| circuit.choose(outer, outer, own));
            circuit.bind(pending, reset);
        }
    }

    /// Fails on the one kind of loop that the order of the nodes cannot show.
    fn schedule(&mut self) -> Option<Vec<usize>> {
        let way = match schedule(&mut self.circuit) {
            Ok(order) => return Some(order),
            Err(way) => way,
        };
        let mut nodes: Vec<NodeId> = way.iter().filter_map(|&op| self.makers.get(op).copied()).collect();
        if nodes.is_empty() {
            nodes.push(self.pending.first()?.node);
        }
        nodes.dedup();
        if nodes.len() == 1 || nodes.last() != nodes.first() {
            nodes.push(nodes[0]);
        }
        let names: Vec<&str> = nodes.iter().map(|&node| &*self.flat.nodes[node].path).collect();
        let message = format!("a feedback loop with no lag in it: {}", names.join(" -> "));
        let help =
            "a field in it that is usually late reaches its block's output at once here; add a `delay`";
        self.problems.error(&self.flat.nodes[nodes[0]].location, message).help(help.to_owned());
        None
    }

    fn add_stages(&mut self, order: &[usize]) -> Option<()> {
        let stepper = |op: usize| self.flat.scopes[self.flat.nodes[*self.makers.get(op)?].scope].stepper;
        if !runge_kutta::add_stages(&mut self.circuit, order, self.top_clock.time, stepper) {
            self.problems.error(None, format!("with the solver's stages, {}", too_many_values()));
            return None;
        }
        Some(())
    }

    fn close_loops(&mut self) -> Result<(), Failure> {
        for index in 0..self.pending.len() {
            let LateWire { node, wire, .. } = self.pending[index];
            let dt = self.clock(self.flat.nodes[node].scope).dt;
            if let Some(signal) = self.read(wire, dt).transpose()? {
                for (&stand_in, &value) in self.pending[index].stand_ins.elements.iter().zip(&signal.elements)
                {
                    self.circuit.bind(stand_in, value);
                }
            }
            self.makers.resize(self.circuit.ops.len(), node);
        }
        Ok(())
    }
}
