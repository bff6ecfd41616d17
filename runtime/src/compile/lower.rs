//! Builds every node into one circuit.

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin};
use reflexa_blocks::hosting::Clock;

use super::channels::connect;
use super::flat::{Flat, NodeId, NodeKind, Port, ScopeId, WireId};
use super::node::{Context, both};
use super::order::Order;
use super::program::Program;
use super::schedule::schedule;
use super::signals::Signals;
use super::widths::Shapes;
use super::wire::{Failure, read_wire};
use reflexa_source::formula::Signal;
use reflexa_source::problem::Problems;

struct Lowering<'a> {
    flat: &'a Flat,
    shapes: &'a Shapes,
    circuit: Circuit,
    top_clock: Clock,
    /// Each node's outputs, once it is built.
    outputs: Vec<Option<Vec<Signal>>>,
    /// For each gate, whether its subsystem and all around it are running.
    running: Vec<Option<Value>>,
    pending: Vec<LateWire>,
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
    problems: &mut Problems,
) -> Option<Program> {
    let mut circuit = Circuit::default();
    let step = circuit.add(Origin::Step);
    let dt = circuit.number(h);
    let top_clock = Clock { time: circuit.map([step, dt], |[k, h]| k * h), step, dt, running: None };
    let is_gate = |kind: &NodeKind| matches!(kind, NodeKind::Gate { .. } | NodeKind::Role(_));
    let running = flat
        .nodes
        .iter()
        .map(|node| is_gate(&node.kind).then(|| circuit.add(Origin::Pending(None))))
        .collect();
    let outputs = vec![None; flat.nodes.len()];
    let mut lowering = Lowering { flat, shapes, circuit, top_clock, outputs, running, pending: Vec::new() };

    // Which node each operation came from, for the one error that only scheduling can find.
    let mut makers = Vec::new();
    for &id in order.nodes.iter().filter(|&&id| shapes.is_sound[id]) {
        if flat.needs(id).all(|(needed, is_late)| is_late || lowering.outputs[needed].is_some()) {
            match lowering.node(id) {
                Ok(outputs) => lowering.outputs[id] = Some(outputs),
                Err(failure) => _ = problems.error(&failure.fault.location, failure.fault.cause),
            }
        }
        makers.resize(lowering.circuit.ops.len(), id);
    }
    if lowering.outputs.iter().any(Option::is_none) {
        return None;
    }
    if let Err(failure) = lowering.close_loops() {
        problems.error(&failure.fault.location, failure.fault.cause);
        return None;
    }
    let Lowering { mut circuit, outputs, pending, .. } = lowering;
    let outputs: Vec<_> = outputs.into_iter().flatten().collect();
    let signals = Signals::name(flat, &mut circuit, &outputs);
    let channels = connect(flat, &circuit, problems)?;
    match schedule(&mut circuit) {
        Ok(order) => Some(Program::new(flat, (circuit, order), &outputs, signals, channels, h, step)),
        Err(stuck) => {
            let maker = stuck.and_then(|op| makers.get(op).copied());
            let node = &flat.nodes[maker.or(pending.first().map(|late| late.node))?];
            let message = format!(
                "a loop at `{}` passes a field that its block declares late, yet reads for an output",
                node.path
            );
            problems.error(&node.location, message);
            None
        }
    }
}

impl Lowering<'_> {
    fn clock(&self, scope: ScopeId) -> Clock {
        let scope = &self.flat.scopes[scope];
        let mut clock = Clock { running: scope.gate.and_then(|gate| self.running[gate]), ..self.top_clock };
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
        is_ready.then(|| read_wire(wire, &mut self.circuit, dt, |port| source(port).unwrap_or(&unreached)))
    }

    fn node(&mut self, id: NodeId) -> Result<Vec<Signal>, Failure> {
        let node = &self.flat.nodes[id];
        let clock = self.clock(node.scope);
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
        if let Some(pending) = self.running[id] {
            let own = outputs[0].elements[0];
            let around = clock.running.filter(|&around| around != pending);
            let running = around.map_or(own, |around| both(&mut self.circuit, around, own));
            self.circuit.bind(pending, running);
        }
        Ok(outputs)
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
        }
        Ok(())
    }
}
