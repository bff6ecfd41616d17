//! Warns of what compiles, but probably does not do what was meant.

use std::collections::HashMap;

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin};
use reflexa_blocks::hosting::Refusal;
use reflexa_source::formula::Signal;
use reflexa_source::problem::Problems;

use super::block::explain;
use super::flat::{Flat, NodeId, NodeKind, Port, TOP, Wire};

/// Passes on the warnings of the block that was just built.
pub fn warn_of_fields(circuit: &mut Circuit, flat: &Flat, id: NodeId, problems: &mut Problems) {
    let node = &flat.nodes[id];
    let NodeKind::Block(block) = &node.kind else { return };
    let entry = &flat.scopes[node.scope].file.diagram.blocks[block.index];
    for warning in circuit.warnings.drain(..) {
        let (location, message) = explain(entry, &Refusal::new(warning.field, warning.cause.to_owned()));
        problems.warning(&location, message).help(warning.help.to_owned());
    }
}

/// Warns of each output of the run that passes pulses on, and does not say whether it is one.
pub fn warn_of_unmarked_pulses(flat: &Flat, outputs: &[Vec<Signal>], problems: &mut Problems) {
    let is_pulse = |port: Port| match &flat.nodes[port.node].kind {
        NodeKind::Block(block) => block.block_type.outputs[port.output].pulse,
        NodeKind::Outlet { index, .. } => {
            flat.scopes[flat.nodes[port.node].scope].file.diagram.outputs[*index].pulse == Some(true)
        }
        _ => false,
    };
    let top = &flat.scopes[TOP];
    for (declared, &node) in top.file.diagram.outputs.iter().zip(top.outputs.values()) {
        if declared.pulse.is_none()
            && let [wire] = &flat.wires[flat.nodes[node].wires.clone()]
            && let [Some(source)] = wire.sources[..]
            && is_pulse(source)
            && outputs[source.node][source.output] == outputs[node][0]
        {
            let name = &declared.name;
            let message = format!("output `{name}` carries pulses, which --every and measures would miss");
            let help = format!("write `{name} = {{ from = {}, pulse = true }}`", wire.expr.location.text());
            problems.warning(&declared.location, message).help(help);
        }
    }
}

/// Looks at the `%` in the wire that was just read. `defaults` has those of the params.
pub fn warn_of_remainders(
    circuit: &mut Circuit,
    wire: &Wire,
    time: Value,
    defaults: &HashMap<Value, f64>,
    problems: &mut Problems,
) {
    for [dividend, divisor] in std::mem::take(&mut circuit.remainders) {
        let period = circuit.fixed(divisor).or(defaults.get(&divisor).copied());
        if period.is_some_and(|period| period.fract().abs() > 0.0) && follows(circuit, dividend, time) {
            let cause = "with rounding, `%` of the clock and a fraction can give nearly that fraction for 0";
            let help = "write `mod(time, period)`, which allows for rounding, or use a `pulse` block";
            problems.warning(&wire.expr.location, format!("{}: {cause}", wire.what)).help(help.to_owned());
        }
    }
}

/// Whether a value is the time, or is made from that and params in a few operations.
fn follows(circuit: &Circuit, mut value: Value, time: Value) -> bool {
    for _ in 0..3 {
        let Origin::Op(op) = circuit.origins[value.index()] else { break };
        let mut signals = circuit.ops[op].inputs.iter().filter(|&&input| !circuit.is_steady(input));
        match (signals.next(), signals.next()) {
            (Some(&only), None) if value != time => value = only,
            _ => break,
        }
    }
    value == time
}
