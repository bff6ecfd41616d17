//! Computes what all members share, which with one member is nearly everything.
//!
//! Each value has a row with a number for each step of a stretch. Work outside feedback loops is done for all those
//! steps at once, on vector instructions. Only what is in a loop goes step by step.

use petgraph::algo::kosaraju_scc;
use reflexa_blocks::Value;
use reflexa_blocks::engine::circuit::{Circuit, Origin, Work};
use reflexa_blocks::engine::lanes::Vectors;
use reflexa_blocks::engine::rows::GROUP;

use super::tape::Tape;
use crate::compile::graph;

/// An operation, with the places of its inputs and then its outputs.
pub type Line = (Work, Box<[u32]>);

#[inline(always)]
pub fn run_line((work, places): &Line, numbers: &mut [f64], tapes: &mut [Tape]) {
    match work {
        Work::Kernel(kernel) => kernel.run_one(numbers, places),
        Work::Recall(ring) => {
            numbers[places[1] as usize] = tapes[*ring].recall_one(numbers[places[0] as usize])
        }
        Work::Store(ring) => tapes[*ring].store_one(numbers[places[0] as usize], numbers[places[1] as usize]),
        Work::Emit(_) => {}
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    /// Where it is kept between stretches.
    pub home: u32,
    pub now: u32,
    /// The row of its next value; its own if it has none.
    pub next: u32,
}

#[derive(Default)]
struct Phase {
    cells: Vec<Cell>,
    /// Cells that a table of inputs can set, each with the table's element.
    inputs: Vec<(u32, usize)>,
    stepwise: Vec<Line>,
    /// What follows from those, outside any loop.
    at_once: Vec<Line>,
}

#[derive(Default)]
pub struct SharedCode {
    phases: Vec<Phase>,
    /// The homes of values that change only with parameters, each with a row to fill.
    pub steady: Vec<(u32, u32)>,
    pub step: u32,
}

/// For each operation and then each cell: twice its phase, and 1 more if it can take all steps at once.
fn ranks(circuit: &Circuit, ops: &[usize], cells: &[usize]) -> Vec<usize> {
    let (mut of_op, mut of_cell) = (vec![None; circuit.ops.len()], vec![None; circuit.cells.len()]);
    ops.iter().enumerate().for_each(|(node, &op)| of_op[op] = Some(node));
    cells.iter().zip(ops.len()..).for_each(|(&cell, node)| of_cell[cell] = Some(node));
    let maker = |value: Value| match circuit.origins[value.index()] {
        Origin::Op(op) => of_op[op],
        Origin::State(cell) => of_cell[cell],
        _ => None,
    };
    let first_ring = ops.len() + cells.len();
    let mut edges = Vec::new();
    for (node, op) in ops.iter().map(|&op| &circuit.ops[op]).enumerate() {
        edges.extend(op.inputs.iter().filter_map(|&input| Some((maker(input)?, node))));
        if let Work::Recall(ring) | Work::Store(ring) = op.work {
            edges.extend([(node, first_ring + ring), (first_ring + ring, node)]);
        }
    }
    edges.extend(
        cells
            .iter()
            .zip(ops.len()..)
            .filter_map(|(&cell, node)| Some((maker(circuit.cells[cell].next?)?, node))),
    );
    let flow = graph(first_ring + circuit.rings.len(), edges.into_iter());
    let mut ranks = vec![0usize; flow.node_count()];
    for part in kosaraju_scc(&flow).iter().rev() {
        let least = part.iter().map(|node| ranks[node.index()]).max().unwrap_or(0);
        let is_free = part.len() == 1 && part[0].index() < ops.len();
        let rank = if is_free { least | 1 } else { least.next_multiple_of(2) };
        for later in part.iter().copied().chain(part.iter().flat_map(|&node| flow.neighbors(node))) {
            ranks[later.index()] = rank.max(ranks[later.index()]);
        }
    }
    ranks
}

impl SharedCode {
    /// `ops` are in dependency order. Each comes with its places, as each cell does; one that is an input, with its element.
    pub fn new(circuit: &Circuit, ops: Vec<(usize, Line)>, cells: Vec<(usize, Cell, Option<usize>)>) -> Self {
        let ranks = ranks(
            circuit,
            &Vec::from_iter(ops.iter().map(|op| op.0)),
            &Vec::from_iter(cells.iter().map(|cell| cell.0)),
        );
        let mut phases = Vec::from_iter((0..=ranks.iter().max().unwrap_or(&0) / 2).map(|_| Phase::default()));
        for ((_, cell, element), rank) in cells.into_iter().zip(&ranks[ops.len()..]) {
            phases[rank / 2].cells.push(cell);
            phases[rank / 2].inputs.extend(element.map(|element| (cell.now, element)));
        }
        for ((_, line), rank) in ops.into_iter().zip(&ranks) {
            let Phase { stepwise, at_once, .. } = &mut phases[rank / 2];
            if rank % 2 == 0 { stepwise } else { at_once }.push(line);
        }
        Self { phases, ..Self::default() }
    }

    /// `recorded` gives an input's element on a step of the stretch, if a table sets it.
    pub fn run(
        &self,
        [homes, rows]: [&mut [f64]; 2],
        tapes: &mut [Tape],
        (steps, vectors): (usize, Vectors),
        recorded: Option<impl Fn(usize, usize) -> Option<f64>>,
    ) {
        let cells = || self.phases.iter().flat_map(|phase| &phase.cells);
        // Each row has room for the step before its first.
        cells().for_each(|cell| rows[cell.next as usize - 1] = homes[cell.home as usize]);
        for Phase { cells, inputs, stepwise, at_once } in &self.phases {
            for at in (0..steps).take_while(|_| !cells.is_empty() || !stepwise.is_empty()) {
                let numbers = &mut rows[at..];
                cells.iter().for_each(|cell| numbers[cell.now as usize] = numbers[cell.next as usize - 1]);
                if let Some(recorded) = &recorded {
                    for &(place, element) in inputs {
                        numbers[place as usize] = recorded(element, at).unwrap_or(numbers[place as usize]);
                    }
                }
                stepwise.iter().for_each(|line| run_line(line, numbers, tapes));
            }
            for line in at_once {
                match line {
                    (Work::Kernel(kernel), places) if steps >= GROUP => {
                        kernel.run_along(rows, places, steps, vectors)
                    }
                    _ => (0..steps).for_each(|at| run_line(line, &mut rows[at..], tapes)),
                }
            }
        }
        cells().for_each(|cell| homes[cell.home as usize] = rows[cell.next as usize + steps - 1]);
    }
}
