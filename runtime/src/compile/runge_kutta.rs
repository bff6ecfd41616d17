//! The classical Runge-Kutta method, as more operations in the circuit.
//!
//! What leads from the continuous states and the time to their rates is repeated for each further stage. The
//! engine then needs to know nothing of solvers.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Work};
use reflexa_source::limits;

use super::flat::NodeId;

/// How far into the step the later stages lie.
const STAGES: [f64; 3] = [0.5, 0.5, 1.0];

/// An operation that advances a state by its slope.
struct Integration {
    op: usize,
    state: Value,
    dt: Value,
    rate: Value,
}

/// States that advance together, and the operations between them.
#[derive(Default)]
struct Group {
    integrations: Vec<Integration>,
    ops: Vec<usize>,
}

/// Gives each integration the mean slope of its stages. `stepper` tells the operations of subsystems with
/// steps of their own: each of those advances apart, with all that comes from outside held.
///
/// The circuit must be scheduled in `order`, and needs a new schedule afterwards. False if it would grow too
/// large.
pub fn add_stages(
    circuit: &mut Circuit,
    order: &[usize],
    time: Value,
    stepper: impl Fn(usize) -> Option<NodeId>,
) -> bool {
    let mut groups = IndexMap::<Option<NodeId>, Group>::new();
    for &op in &circuit.integrations {
        let [state, dt, rate] = std::array::from_fn(|index| circuit.ops[op].inputs[index]);
        groups.entry(stepper(op)).or_default().integrations.push(Integration { op, state, dt, rate });
    }
    for &op in order {
        if let Some(group) = groups.get_mut(&stepper(op)) {
            group.ops.push(op);
        }
    }
    let mut added = 0;
    for group in groups.values_mut() {
        group.keep_moving_ops(circuit, time);
        let outputs: usize = group.ops.iter().map(|&op| circuit.ops[op].outputs.len()).sum();
        added += STAGES.len() * (outputs + group.integrations.len());
    }
    if circuit.origins.len() + added > limits::VALUES {
        return false;
    }
    for group in groups.values() {
        group.add_stages(circuit, time);
    }
    true
}

impl Group {
    /// Keeps the operations that follow a state or the time, and feed a rate.
    fn keep_moving_ops(&mut self, circuit: &Circuit, time: Value) {
        let mut moving: HashSet<Value> = self.integrations.iter().map(|each| each.state).collect();
        moving.insert(time);
        self.ops.retain(|&op| {
            let op = &circuit.ops[op];
            let makes_a_state = op.outputs.iter().any(|output| moving.contains(output));
            let can_move = matches!(op.work, Work::Kernel(_)) && !op.is_discrete && !makes_a_state;
            let moves = can_move && op.inputs.iter().any(|input| moving.contains(input));
            if moves {
                moving.extend(&op.outputs);
            }
            moves
        });

        let mut needed: HashSet<Value> = self.integrations.iter().map(|each| each.rate).collect();
        self.ops.reverse();
        self.ops.retain(|&op| {
            let op = &circuit.ops[op];
            let is_needed = op.outputs.iter().any(|output| needed.contains(output));
            if is_needed {
                needed.extend(&op.inputs);
            }
            is_needed
        });
        self.ops.reverse();
    }

    fn add_stages(&self, circuit: &mut Circuit, time: Value) {
        let mut slopes = vec![Vec::from_iter(self.integrations.iter().map(|each| each.rate))];
        for share in STAGES {
            slopes.push(self.stage(circuit, time, share, &slopes[slopes.len() - 1]));
        }
        for (index, integration) in self.integrations.iter().enumerate() {
            let four = std::array::from_fn(|stage| slopes[stage][index]);
            let mean = circuit.map(four, |[k1, k2, k3, k4]| (k1 + 2.0 * (k2 + k3) + k4) / 6.0);
            circuit.ops[integration.op].inputs[2] = mean;
        }
    }

    /// The rates after a share of the step along some slopes.
    fn stage(&self, circuit: &mut Circuit, time: Value, share: f64, slopes: &[Value]) -> Vec<Value> {
        let later = circuit.map([time, self.integrations[0].dt], move |[time, h]| time + share * h);
        let mut staged = HashMap::from([(time, later)]);
        for (&Integration { state, dt, .. }, &slope) in self.integrations.iter().zip(slopes) {
            staged.insert(state, circuit.map([state, dt, slope], move |[x, h, slope]| x + share * h * slope));
        }
        for &op in &self.ops {
            let inputs = circuit.ops[op].inputs.iter().map(|input| *staged.get(input).unwrap_or(input));
            let outputs = circuit.repeat(op, inputs.collect());
            staged.extend(circuit.ops[op].outputs.iter().copied().zip(outputs));
        }
        self.integrations.iter().map(|each| *staged.get(&each.rate).unwrap_or(&each.rate)).collect()
    }
}
