//! Sorts shared work into phases, so that only feedback loops go step by step.

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin};

use super::shared::{AtOnce, InputRow, Phase, RegisterRows, ScalarOp};
use crate::compile::{Graph, graph};

pub struct SharedOp {
    /// Its place among the circuit's operations.
    pub index: usize,
    pub op: ScalarOp,
}

pub struct SharedRegister {
    /// Its place among the circuit's registers.
    pub index: usize,
    pub rows: RegisterRows,
    /// For an input, its place among the elements of all inputs.
    pub input_element: Option<usize>,
}

/// One half of a phase. They compare in the order in which they run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Stage {
    phase: usize,
    /// The half that takes all steps at once follows the one that goes step by step.
    is_at_once: bool,
}

impl Stage {
    /// The first stage from this one on that takes all steps at once.
    fn next_at_once(self) -> Self {
        Self { is_at_once: true, ..self }
    }

    /// The first stage from this one on that goes step by step.
    fn next_stepwise(self) -> Self {
        if self.is_at_once { Self { phase: self.phase + 1, is_at_once: false } } else { self }
    }
}

/// When an operation or a register is computed.
#[derive(Clone, Copy, Default)]
struct Turn {
    stage: Stage,
    /// Among those that take all steps at once.
    order: usize,
    is_in_loop: bool,
}

/// Gives the phases, and the registers that lag and so are in none. `ops` are in dependency order.
pub fn arrange(
    circuit: &Circuit,
    ops: Vec<SharedOp>,
    registers: &[SharedRegister],
) -> (Vec<Phase>, Vec<RegisterRows>) {
    let lags = find_lagging(registers);
    let turns = find_turns(&data_flow(circuit, &ops, registers), ops.len(), &lags);
    let last_phase = turns.iter().map(|turn| turn.stage.phase).max().unwrap_or(0);
    let mut phases: Vec<Phase> = (0..=last_phase).map(|_| Phase::default()).collect();

    let mut lagging = Vec::new();
    for (index, register) in registers.iter().enumerate() {
        let phase = &mut phases[turns[ops.len() + index].stage.phase];
        if lags[index] {
            lagging.push(register.rows);
        } else {
            phase.registers.push(register.rows);
        }
        if let Some(element) = register.input_element {
            phase.inputs.push(InputRow { row: register.rows.now, element });
        }
    }

    let stand_ins: HashMap<u32, u32> =
        lagging.iter().map(|register| (register.now, register.previous() as u32)).collect();
    let mut ops: Vec<(SharedOp, Turn)> = ops.into_iter().zip(turns).collect();
    // The sort is stable, so those that go step by step stay in dependency order.
    ops.sort_by_key(|(_, turn)| if turn.stage.is_at_once { turn.order } else { 0 });
    for (SharedOp { mut op, .. }, turn) in ops {
        for place in &mut op.places {
            if let Some(&stand_in) = stand_ins.get(place) {
                *place = stand_in;
            }
        }
        let phase = &mut phases[turn.stage.phase];
        if turn.stage.is_at_once {
            phase.at_once.push(AtOnce { op, feeds_itself: turn.is_in_loop });
        } else {
            phase.stepwise.push(op);
        }
    }
    (phases, lagging)
}

/// For each register, whether it is only its next value a step late. Inputs and chained registers are not.
fn find_lagging(registers: &[SharedRegister]) -> Vec<bool> {
    let now_rows: HashSet<u32> = registers.iter().map(|register| register.rows.now).collect();
    let next_rows: HashSet<u32> = registers.iter().map(|register| register.rows.next).collect();
    let lags = |register: &SharedRegister| {
        let is_chained = now_rows.contains(&register.rows.next) || next_rows.contains(&register.rows.now);
        register.input_element.is_none() && !is_chained
    };
    registers.iter().map(lags).collect()
}

/// What feeds what. The nodes are the operations, then the registers, then the circuit's delay lines.
fn data_flow(circuit: &Circuit, ops: &[SharedOp], registers: &[SharedRegister]) -> Graph {
    let first_register = ops.len();
    let first_delay_line = first_register + registers.len();
    let mut node_of_op = vec![None; circuit.ops.len()];
    for (node, op) in ops.iter().enumerate() {
        node_of_op[op.index] = Some(node);
    }
    let mut node_of_register = vec![None; circuit.registers.len()];
    for (node, register) in (first_register..).zip(registers) {
        node_of_register[register.index] = Some(node);
    }
    let maker = |value: Value| match circuit.origins[value.index()] {
        Origin::Op(op) => node_of_op[op],
        Origin::State(register) => node_of_register[register],
        _ => None,
    };

    let mut edges = Vec::new();
    for (node, op) in ops.iter().enumerate() {
        let op = &circuit.ops[op.index];
        for &input in &op.inputs {
            if let Some(from) = maker(input) {
                edges.push((from, node));
            }
        }
        if let Some(delay_line) = op.work.delay_line() {
            edges.push((node, first_delay_line + delay_line));
            edges.push((first_delay_line + delay_line, node));
        }
    }
    for (node, register) in (first_register..).zip(registers) {
        if let Some(from) = circuit.registers[register.index].next.and_then(maker) {
            edges.push((from, node));
        }
    }
    graph(first_delay_line + circuit.delay_lines.len(), edges)
}

/// The earliest turn for each node of [`data_flow`]. `lags` says which registers lag.
fn find_turns(flow: &Graph, op_count: usize, lags: &[bool]) -> Vec<Turn> {
    let registers = op_count..op_count + lags.len();
    let is_lagging = |node: usize| registers.contains(&node) && lags[node - op_count];
    // Until a node's turn is found, its stage is the latest of those that feed it.
    let mut turns = vec![Turn::default(); flow.node_count()];
    for (order, component) in kosaraju_scc(flow).iter().rev().enumerate() {
        let nodes = component.iter().map(|node| node.index());
        let earliest = nodes.clone().map(|node| turns[node].stage).max().unwrap_or_default();
        let working: Vec<usize> = nodes.clone().filter(|&node| !is_lagging(node)).collect();
        let is_at_most_one_op = working.len() <= 1 && working.iter().all(|&node| node < op_count);
        let stage = if is_at_most_one_op { earliest.next_at_once() } else { earliest.next_stepwise() };
        for fed in component.iter().flat_map(|&node| flow.neighbors(node)) {
            let later = &mut turns[fed.index()];
            later.stage = later.stage.max(stage);
        }
        for node in nodes {
            turns[node] = Turn { stage, order, is_in_loop: component.len() > 1 };
        }
    }
    turns
}
