//! Computes what all members share, which with one member is nearly everything.
//!
//! Each value has a row with a number for each step of a range. Work outside feedback loops is done for all those
//! steps at once, on vector instructions. A loop of one operation runs by itself, and only longer loops go step by step.

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin, Work};
use reflexa_blocks::kernels::lanes::Vectors;
use reflexa_blocks::kernels::rows::GROUP;

use crate::compile::graph;
use crate::exec::delay_line::DelayBuffer;

/// An operation, with the places of its inputs and then its outputs.
pub type ScalarOp = (Work, Box<[u32]>);

#[inline(always)]
pub fn run_scalar((work, places): &ScalarOp, numbers: &mut [f64], delay_buffers: &mut [DelayBuffer]) {
    match work {
        Work::Kernel(kernel) => kernel.run_one(numbers, places),
        Work::Recall(delay_line) => {
            numbers[places[1] as usize] = delay_buffers[*delay_line].recall_one(numbers[places[0] as usize])
        }
        Work::Store(delay_line) => {
            delay_buffers[*delay_line].store_one(numbers[places[0] as usize], numbers[places[1] as usize])
        }
        Work::Emit(_) => {}
    }
}

#[derive(Clone, Copy)]
pub struct RegisterRows {
    /// Where it is kept between stretches.
    pub home: u32,
    pub now: u32,
    /// The row of its next value; its own if it has none.
    pub next: u32,
}

#[derive(Default)]
struct Phase {
    registers: Vec<RegisterRows>,
    /// Cells that a table of inputs can set, each with the table's element.
    inputs: Vec<(u32, usize)>,
    stepwise: Vec<ScalarOp>,
    /// What follows from those, each with whether it feeds itself.
    at_once: Vec<(ScalarOp, bool)>,
}

#[derive(Default)]
pub struct SharedCode {
    phases: Vec<Phase>,
    /// Cells that are only their next value a step late. Operations read that row, and their own is filled last.
    lagging: Vec<RegisterRows>,
    /// The homes of values that change only with parameters, each with a row to fill.
    pub steady: Vec<(u32, u32)>,
    pub step: u32,
}

/// When an operation or a register is computed.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// Twice its phase, and 1 more if it can take all steps at once.
    rank: usize,
    /// Among those that can.
    order: usize,
    is_in_loop: bool,
}

/// For each operation and then each register. `lags` says which registers lag.
fn turns(circuit: &Circuit, ops: &[usize], registers: &[usize], lags: &[bool]) -> Vec<Turn> {
    let (mut of_op, mut of_register) = (vec![None; circuit.ops.len()], vec![None; circuit.registers.len()]);
    ops.iter().enumerate().for_each(|(node, &op)| of_op[op] = Some(node));
    registers.iter().zip(ops.len()..).for_each(|(&register, node)| of_register[register] = Some(node));
    let maker = |value: Value| match circuit.origins[value.index()] {
        Origin::Op(op) => of_op[op],
        Origin::State(register) => of_register[register],
        _ => None,
    };
    let first_delay_line = ops.len() + registers.len();
    let mut edges = Vec::new();
    for (node, op) in ops.iter().map(|&op| &circuit.ops[op]).enumerate() {
        edges.extend(op.inputs.iter().filter_map(|&input| Some((maker(input)?, node))));
        if let Work::Recall(delay_line) | Work::Store(delay_line) = op.work {
            edges.extend([(node, first_delay_line + delay_line), (first_delay_line + delay_line, node)]);
        }
    }
    edges.extend(
        registers
            .iter()
            .zip(ops.len()..)
            .filter_map(|(&register, node)| Some((maker(circuit.registers[register].next?)?, node))),
    );
    let flow = graph(first_delay_line + circuit.delay_lines.len(), edges.into_iter());
    let mut turns = vec![Turn::default(); flow.node_count()];
    for (order, part) in kosaraju_scc(&flow).iter().rev().enumerate() {
        let least = part.iter().map(|node| turns[node.index()].rank).max().unwrap_or(0);
        let is_lagging =
            |node: &usize| (ops.len()..first_delay_line).contains(node) && lags[node - ops.len()];
        let mut working = part.iter().map(|node| node.index()).filter(|node| !is_lagging(node));
        let is_free = working.next().is_none_or(|only| only < ops.len()) && working.next().is_none();
        let rank = if is_free { least | 1 } else { least.next_multiple_of(2) };
        for later in part.iter().flat_map(|&node| flow.neighbors(node)) {
            turns[later.index()].rank = rank.max(turns[later.index()].rank);
        }
        part.iter().for_each(|node| turns[node.index()] = Turn { rank, order, is_in_loop: part.len() > 1 });
    }
    turns
}

impl SharedCode {
    /// `ops` are in dependency order. Each comes with its places, as each register does; one that is an input, with its element.
    pub fn new(
        circuit: &Circuit,
        ops: Vec<(usize, ScalarOp)>,
        registers: Vec<(usize, RegisterRows, Option<usize>)>,
    ) -> Self {
        let (nows, nexts): (HashSet<u32>, HashSet<u32>) =
            registers.iter().map(|(_, register, _)| (register.now, register.next)).unzip();
        let lags = |(_, register, element): &(usize, RegisterRows, Option<usize>)| {
            element.is_none() && !nows.contains(&register.next) && !nexts.contains(&register.now)
        };
        let turns = turns(
            circuit,
            &Vec::from_iter(ops.iter().map(|op| op.0)),
            &Vec::from_iter(registers.iter().map(|register| register.0)),
            &Vec::from_iter(registers.iter().map(lags)),
        );
        let last = turns.iter().map(|turn| turn.rank / 2).max().unwrap_or(0);
        let (mut phases, mut lagging) = (Vec::from_iter((0..=last).map(|_| Phase::default())), Vec::new());
        for (entry @ &(_, register, element), turn) in registers.iter().zip(&turns[ops.len()..]) {
            if lags(entry) { &mut lagging } else { &mut phases[turn.rank / 2].registers }.push(register);
            phases[turn.rank / 2].inputs.extend(element.map(|element| (register.now, element)));
        }
        let stand_ins: HashMap<u32, u32> =
            lagging.iter().map(|register| (register.now, register.next - 1)).collect();
        let mut lines = Vec::from_iter(ops.into_iter().map(|(_, line)| line).zip(turns));
        lines.sort_by_key(|(_, turn)| turn.rank % 2 * turn.order);
        for (mut line, turn) in lines {
            line.1.iter_mut().for_each(|place| *place = *stand_ins.get(place).unwrap_or(place));
            let Phase { stepwise, at_once, .. } = &mut phases[turn.rank / 2];
            if turn.rank % 2 == 0 { stepwise.push(line) } else { at_once.push((line, turn.is_in_loop)) }
        }
        Self { phases, lagging, ..Self::default() }
    }

    /// `input_table` gives an input's element on a step of the range, if a table sets it.
    pub fn run(
        &self,
        [homes, rows]: [&mut [f64]; 2],
        delay_buffers: &mut [DelayBuffer],
        (steps, vectors): (usize, Vectors),
        input_table: Option<impl Fn(usize, usize) -> Option<f64>>,
    ) {
        let registers = || self.phases.iter().flat_map(|phase| &phase.registers).chain(&self.lagging);
        // Each row has room for the step before its first.
        registers().for_each(|register| rows[register.next as usize - 1] = homes[register.home as usize]);
        for Phase { registers, inputs, stepwise, at_once } in &self.phases {
            for at in (0..steps).take_while(|_| !registers.is_empty() || !stepwise.is_empty()) {
                let numbers = &mut rows[at..];
                registers.iter().for_each(|register| {
                    numbers[register.now as usize] = numbers[register.next as usize - 1]
                });
                if let Some(input_table) = &input_table {
                    for &(place, element) in inputs {
                        numbers[place as usize] = input_table(element, at).unwrap_or(numbers[place as usize]);
                    }
                }
                stepwise.iter().for_each(|line| run_scalar(line, numbers, delay_buffers));
            }
            for (line, feeds_itself) in at_once {
                match line {
                    (Work::Kernel(kernel), places) if *feeds_itself => {
                        kernel.run_in_turn(rows, places, steps)
                    }
                    (Work::Kernel(kernel), places) if steps >= GROUP => {
                        kernel.run_along(rows, places, steps, vectors)
                    }
                    _ => (0..steps).for_each(|at| run_scalar(line, &mut rows[at..], delay_buffers)),
                }
            }
        }
        for &RegisterRows { now, next, .. } in &self.lagging {
            rows.copy_within(next as usize - 1..next as usize - 1 + steps, now as usize);
        }
        registers()
            .for_each(|register| homes[register.home as usize] = rows[register.next as usize + steps - 1]);
    }
}
