//! Adds one node to a circuit. Widths are found by doing just this with stand-in values.

use reflexa_blocks::circuit::{Circuit, Origin, Start, StateKey};
use reflexa_blocks::hosting::{self, Clock, Instance};
use reflexa_blocks::hosting::{Arg, Record};
use reflexa_blocks::math::{self, flag};
use reflexa_blocks::{FieldKind, Value};

use super::block::{Block, explain};
use super::flat::{Flat, Node, NodeId, NodeKind, Port, Wire, WireId};
use reflexa_source::formula::literal::Limits;
use reflexa_source::formula::{Fault, Signal, common_width};
use reflexa_source::problem::Location;

/// Marks the registers that hold the top diagram's inputs.
pub const INPUT: &str = "input";

pub struct Failure {
    pub fault: Fault,
    /// False if it stands whatever the widths turn out to be.
    pub concerns_widths: bool,
}

fn misfit(location: &Location, cause: String) -> Failure {
    Failure { fault: Fault { location: location.clone(), cause }, concerns_widths: true }
}

/// The signal on a wire, within its limits.
pub fn read_wire<'s>(
    wire: &Wire,
    circuit: &mut Circuit,
    dt: Value,
    source: impl Fn(Option<Port>) -> &'s Signal,
) -> Result<Signal, Failure> {
    let signal = wire.expr.lower(circuit, dt, |rank| source(wire.sources[rank]));
    let signal =
        signal.map_err(|fault| misfit(&fault.location, format!("{}: {}", wire.what, fault.cause)))?;
    if wire.is_steady && !signal.elements.iter().all(|&value| circuit.is_steady(value)) {
        return Err(misfit(
            &wire.expr.location,
            format!("{} takes numbers and params, but this is a signal", wire.what),
        ));
    }
    let Limits { min, max } = wire.limits;
    if wire.limits == Limits::NONE {
        return Ok(signal);
    }
    Ok(signal.map(|&value| circuit.map([value], move |[x]| math::clamp(x, min, max))))
}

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
    fn node(&self) -> &Node {
        &self.flat.nodes[self.id]
    }

    fn control(&self, output: usize) -> Option<Value> {
        // One that could not be read has a single output, and has had its error.
        self.control?.get(output).map(|signal| signal.elements[0])
    }

    fn scalar(&self) -> Result<Option<Value>, Failure> {
        let Some(signal) = self.wired.first() else { return Ok(None) };
        let wire = &self.flat.wires[self.node().wires.start];
        match signal.elements[..] {
            [value] => Ok(Some(value)),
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
            NodeKind::Input(rank) => vec![self.input(circuit, *rank)],
            NodeKind::Fixed(literal) => vec![literal.map(|&number| circuit.number(number))],
            NodeKind::Inlet { spread, columns } => vec![match self.wired[0].elements[..] {
                [value] => Signal { elements: vec![value; *spread], columns: *columns },
                _ if self.wired[0].width() == *spread => {
                    Signal { columns: self.wired[0].columns.or(*columns), ..self.wired[0].clone() }
                }
                _ => self.wired[0].clone(),
            }],
            NodeKind::Block(block) => self.block(circuit, block)?,
            NodeKind::Role(role) => {
                let key =
                    StateKey { path: self.node().path.clone(), block_type: "role", name: "", element: 0 };
                let register = circuit.register(key, Start::Role(*role));
                scalars(&[circuit.registers[register].now])
            }
            NodeKind::Pace => {
                let (every, clock) = (self.scalar()?.unwrap_or(self.clock.dt), self.clock);
                let [stride, dt] = circuit.map_many([every, clock.dt], |[every, h]| {
                    let stride = math::clamp(math::steps(every, h), 1.0, 1e18);
                    [stride, stride * h]
                });
                let [step, due] = circuit.map_many([clock.step, stride], |[k, stride]| {
                    let step = (k / stride).floor();
                    [step, flag(step * stride == k)]
                });
                scalars(&[dt, step, due])
            }
            NodeKind::Gate { .. } => {
                let enabled = self.scalar()?.unwrap_or_else(|| circuit.number(1.0));
                scalars(&[self.control(2).map_or(enabled, |due| both(circuit, enabled, due)), enabled])
            }
            NodeKind::Outlet { rank, zero_when_off, .. } => {
                vec![self.outlet(circuit, *rank, *zero_when_off)?]
            }
            NodeKind::Unknown => scalars(&[circuit.number(0.0)]),
        })
    }

    fn input(&self, circuit: &mut Circuit, rank: usize) -> Signal {
        let input = &self.flat.inputs[rank];
        let default = input.default.clone().unwrap_or(vec![0.0].into());
        let mut element = 0;
        default.map(|&default| {
            let register = self.register(circuit, INPUT, element, default);
            element += 1;
            if input.between == reflexa_source::document::ports::Between::Pulse {
                let default = circuit.number(default);
                circuit.update(register, default, None);
            }
            circuit.registers[register].now
        })
    }

    fn outlet(&self, circuit: &mut Circuit, rank: usize, zero_when_off: bool) -> Result<Signal, Failure> {
        let output = &self.flat.scopes[self.node().scope].file.diagram.outputs[rank];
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
            if output.pulse || zero_when_off && runs == enabled {
                return circuit.choose(runs, value, zero);
            }
            let register = self.register(circuit, "output", element, 0.0);
            element += 1;
            let held = circuit.choose(runs, value, circuit.registers[register].now);
            circuit.update(register, held, self.clock.running);
            if zero_when_off { circuit.choose(enabled, held, zero) } else { held }
        }))
    }

    fn block(
        &self,
        circuit: &mut Circuit,
        Block { block_type, given, rank, .. }: &Block,
    ) -> Result<Vec<Signal>, Failure> {
        let node = self.node();
        let signal = |wire: WireId| &self.wired[wire - node.wires.start];
        let mut width = 1;
        if block_type.elementwise {
            for wire in given.signals() {
                width = common_width([width, signal(*wire).width()]).map_err(|cause| {
                    let wire = &self.flat.wires[*wire];
                    misfit(
                        &wire.expr.location,
                        format!("{}: {cause}; signals need the same width, or width 1", wire.what),
                    )
                })?;
            }
        }
        let argument = |field: &reflexa_blocks::Field, arg: &Arg<WireId>| match arg {
            Arg::List(rows) if field.kind == FieldKind::Rows => {
                let split = |signal: &Signal| -> Vec<Vec<Value>> {
                    signal
                        .elements
                        .chunks(signal.columns.unwrap_or(signal.width()))
                        .map(<[Value]>::to_vec)
                        .collect()
                };
                Arg::List(rows.iter().flat_map(|&row| split(signal(row))).collect())
            }
            _ => arg.map(&|&wire| signal(wire).elements.clone()),
        };
        let args = block_type
            .fields
            .iter()
            .zip(&given.args)
            .map(|(field, (name, arg))| (*name, argument(field, arg)));
        let given = Record { path: Vec::new(), args: args.collect() };
        let instance = Instance { block_type, path: node.path.clone(), given: &given, clock: self.clock };
        let outputs = hosting::build(circuit, &instance).map_err(|refusal| {
            let (location, cause) =
                explain(&self.flat.scopes[node.scope].file.diagram.blocks[*rank], &refusal);
            Failure { concerns_widths: !block_type.elementwise, ..misfit(&location, cause) }
        })?;
        // A matrix stays one through a block that works element by element.
        let columns = self
            .wired
            .iter()
            .find_map(|signal| signal.columns.filter(|_| block_type.elementwise && signal.width() == width));
        Ok(outputs
            .into_iter()
            .map(|built| Signal { elements: built.elements, columns: built.columns.or(columns) })
            .collect())
    }
}

/// True when both are. Made of choices, so that a plan can drop whichever a parameter decides.
pub fn both(circuit: &mut Circuit, a: Value, b: Value) -> Value {
    let never = circuit.number(0.0);
    let if_a = circuit.choose(a, b, never);
    circuit.choose(b, if_a, never)
}
