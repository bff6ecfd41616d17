//! Adds one node to a circuit. Widths are found by doing just this with stand-in values.

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin, Start, StateKey};
use reflexa_blocks::hosting::Clock;
use reflexa_blocks::math::{self, flag, is_true};
use reflexa_source::document::ports::Between;
use reflexa_source::formula::Signal;

use super::flat::{Flat, Node, NodeId, NodeKind, WireId};
use super::gate::{Edges, Gate};
use super::wire::{Failure, misfit};

/// Marks the registers that hold the top diagram's inputs.
pub const INPUT: &str = "input";

/// What a node is built from.
pub struct Context<'a> {
    pub flat: &'a Flat,
    pub id: NodeId,
    pub clock: Clock,
    /// The signal on each of the node's wires.
    pub wired: Vec<Signal>,
    /// The outputs of the `Pace` of a gate, or of the `Gate` of an outlet.
    pub control: Option<&'a [Signal]>,
}

impl Context<'_> {
    pub fn node(&self) -> &Node {
        &self.flat.nodes[self.id]
    }

    fn control(&self, output: usize) -> Option<Value> {
        // One that could not be read has a single output, and has had its error.
        self.control?.get(output).map(|signal| signal.elements[0])
    }

    fn scalar(&self, wire: WireId) -> Result<Value, Failure> {
        let signal = self.signal(wire);
        let wire = &self.flat.wires[wire];
        match signal.elements[..] {
            [value] => Ok(value),
            _ => Err(misfit(
                &wire.expr.location,
                format!("{} has width {}, but takes one number", wire.what, signal.width()),
            )),
        }
    }

    fn register(&self, circuit: &mut Circuit, block_type: &'static str, element: usize, start: f64) -> usize {
        circuit.register(
            StateKey { path: self.node().path.clone(), block_type, name: "", element },
            Start::Fixed(start),
        )
    }

    /// The node's outputs.
    pub fn build(&self, circuit: &mut Circuit) -> Result<Vec<Signal>, Failure> {
        let scalars = |values: &[Value]| values.iter().map(|&value| vec![value].into()).collect();
        Ok(match &self.node().kind {
            NodeKind::Param(index) => {
                vec![self.flat.params.by_path[*index].default.map(|_| circuit.add(Origin::Param))]
            }
            NodeKind::Input(index) => vec![self.input(circuit, *index)],
            NodeKind::Fixed(literal) => vec![literal.map(|&number| circuit.number(number))],
            NodeKind::Inlet { spread, columns } => vec![self.inlet(*spread, *columns)],
            NodeKind::Block(block) => self.block(circuit, block)?,
            NodeKind::Role(role) => {
                let key =
                    StateKey { path: self.node().path.clone(), block_type: "role", name: "", element: 0 };
                let register = circuit.register(key, Start::Role(*role));
                scalars(&[circuit.registers[register].now])
            }
            NodeKind::Pace => scalars(&self.pace(circuit)?),
            NodeKind::Gate(gate) => scalars(&self.gate(circuit, gate)?),
            NodeKind::Outlet { index, zero_when_off, .. } => {
                vec![self.outlet(circuit, *index, *zero_when_off)?]
            }
            NodeKind::Unknown => scalars(&[circuit.number(0.0)]),
        })
    }

    /// A single number is repeated to the width that the subsystem declares.
    fn inlet(&self, width: usize, columns: Option<usize>) -> Signal {
        let wired = &self.wired[0];
        match wired.elements[..] {
            [value] => Signal { elements: vec![value; width], columns },
            _ if wired.width() == width => Signal { columns: wired.columns.or(columns), ..wired.clone() },
            _ => wired.clone(),
        }
    }

    /// A subsystem's own step size, the number of its own step, and whether it is due.
    fn pace(&self, circuit: &mut Circuit) -> Result<[Value; 3], Failure> {
        let every = self.scalar(self.node().wires.start)?;
        let [stride, dt] = circuit.map_many([every, self.clock.dt], |[every, h]| {
            let stride = math::clamp(math::steps(every, h), 1.0, 1e18);
            [stride, stride * h]
        });
        let [step, due] = circuit.map_many([self.clock.step, stride], |[k, stride]| {
            let step = (k / stride).floor();
            [step, flag(step * stride == k)]
        });
        Ok([dt, step, due])
    }

    /// Whether a subsystem runs on this step, whether it is enabled, and whether it is to be reset.
    fn gate(&self, circuit: &mut Circuit, gate: &Gate) -> Result<[Value; 3], Failure> {
        let enabled = match gate.enable {
            Some(wire) => circuit.sample(self.scalar(wire)?),
            None => circuit.number(1.0),
        };
        let due = match gate.trigger {
            Some((wire, edges)) => Some(self.edge(circuit, self.scalar(wire)?, edges)),
            None => self.control(2),
        };
        let runs = due.map_or(enabled, |due| both(circuit, enabled, due));
        let mut reset = match gate.reset {
            Some(wire) => self.scalar(wire)?,
            None => circuit.number(0.0),
        };
        if gate.resets_while_off {
            let always = circuit.number(1.0);
            reset = circuit.choose(enabled, reset, always);
        }
        Ok([runs, enabled, reset])
    }

    /// As the block `edge` finds it.
    fn edge(&self, circuit: &mut Circuit, signal: Value, Edges { rising, falling }: Edges) -> Value {
        let register = self.register(circuit, "trigger", 0, 0.0);
        let signal = circuit.sample(signal);
        let [has_turned, is] =
            circuit.map_many([signal, circuit.registers[register].now], move |[is, was]| {
                let counts = if is_true(is) { rising } else { falling };
                [flag(counts & (is_true(is) != is_true(was))), flag(is_true(is))]
            });
        circuit.update(register, is, self.clock.running, self.clock.reset);
        has_turned
    }

    fn input(&self, circuit: &mut Circuit, index: usize) -> Signal {
        let input = &self.flat.inputs[index];
        let default = input.default.clone().unwrap_or(vec![0.0].into());
        let mut element = 0;
        default.map(|&default| {
            let register = self.register(circuit, INPUT, element, default);
            element += 1;
            if input.between == Between::Pulse {
                let default = circuit.number(default);
                circuit.update(register, default, None, None);
            }
            circuit.registers[register].now
        })
    }

    fn outlet(&self, circuit: &mut Circuit, index: usize, zero_when_off: bool) -> Result<Signal, Failure> {
        let output = &self.flat.scopes[self.node().scope].file.diagram.outputs[index];
        let signal = &self.wired[0];
        if let Some((labels, location)) = &output.labels
            && labels.len() != signal.width()
        {
            return Err(misfit(
                location,
                format!("output `{}` has width {}, but {} labels", output.name, signal.width(), labels.len()),
            ));
        }
        let (Some(runs), Some(enabled)) = (self.control(0), self.control(1)) else {
            return Ok(signal.clone());
        };
        let zero = circuit.number(0.0);
        let mut element = 0;
        Ok(signal.map(|&value| {
            // A held pulse would be counted on every step.
            if output.pulse == Some(true) || zero_when_off && runs == enabled {
                return circuit.choose(runs, value, zero);
            }
            let register = self.register(circuit, "output", element, 0.0);
            element += 1;
            let held = circuit.choose(runs, value, circuit.registers[register].now);
            circuit.update(register, held, self.clock.running, self.clock.reset);
            if zero_when_off { circuit.choose(enabled, held, zero) } else { held }
        }))
    }
}

/// True when both are. Made of choices, so that a plan can drop whichever a parameter decides.
pub fn both(circuit: &mut Circuit, a: Value, b: Value) -> Value {
    let never = circuit.number(0.0);
    let if_a = circuit.choose(a, b, never);
    circuit.choose(b, if_a, never)
}
