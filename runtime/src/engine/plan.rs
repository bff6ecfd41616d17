//! Gives every value a place in memory, for one audience and one choice of watched signals.

use std::collections::HashMap;
use std::sync::Arc;

use reflexa_blocks::Value;
use reflexa_blocks::engine::circuit::{Circuit, Origin, Work};
use reflexa_blocks::engine::kernel::Identity;
use reflexa_blocks::engine::lanes::{Region, Slot};

use super::classify::{Class, Classes, classify};
use super::code::Code;
use super::sequence::{Item, sequence};
use super::specialise::specialise;
use crate::compile::program::Program;

#[derive(Clone, Default)]
pub struct Demand {
    /// The parameters and cells in which members may differ.
    pub varying: Vec<Value>,
    /// The rings in which they already do.
    pub varying_rings: Vec<usize>,
    /// The value of each parameter element; only the shared ones count.
    pub params: Vec<f64>,
    /// What can be read after a step, each with whether it is a pulse.
    pub watched: Vec<(Value, bool)>,
    /// What can be read too, but is in no trace.
    pub kept: Vec<Value>,
}

/// Code for what is computed once, and for what is computed for each member.
#[derive(Default)]
pub struct Pass {
    pub shared: Code,
    pub own: Code,
}

pub struct Plan {
    pub program: Arc<Program>,
    pub demand: Demand,
    /// Run when parameters have changed.
    pub settle: Pass,
    pub step: Pass,
    /// The rows in each region.
    sizes: [usize; 4],
    /// The groups in a row of a chunk.
    pub row_groups: usize,
    homes: Vec<Option<Slot>>,
    /// Where each watched value is after a step.
    pub watched: Vec<Slot>,
    pub kept: Vec<Slot>,
    pub ring_lengths: Vec<Slot>,
    /// The plan holds while these conditions keep their truth.
    pub assumptions: Vec<(Slot, bool)>,
    pub classes: Classes,
}

impl Plan {
    pub fn new(program: Arc<Program>, demand: Demand, row_groups: usize) -> Self {
        let specialised = specialise(&program, &demand);
        let circuit = &specialised.circuit;
        let readable = demand.watched.iter().map(|(value, _)| value).chain(&demand.kept);
        let watched: Vec<Value> = readable.map(|&value| circuit.resolve(value).unwrap_or(value)).collect();
        let classes = classify(&program, &specialised, &demand, &watched);
        let mut planner = Planner {
            circuit,
            classes: &classes,
            sizes: [0; 4],
            homes: vec![None; circuit.origins.len()],
            before_update: HashMap::new(),
            copies: Pass::default(),
        };
        let of_class = |varies, stepwise| -> Vec<usize> {
            program
                .order
                .iter()
                .copied()
                .filter(|&op| classes.ops[op] == Some(Class { varies, stepwise }))
                .collect()
        };
        // First, so that a chunk's rows lie in the order in which a step reads them.
        let own = planner.own_step(&of_class(true, true), &watched);
        let mut watched: Vec<Slot> = watched.iter().map(|&value| planner.readable(value)).collect();
        let kept = watched.split_off(demand.watched.len());
        let shared = planner.shared_step(&of_class(false, true));
        let settle = Pass {
            shared: planner.plain(&of_class(false, false)),
            own: planner.plain(&of_class(true, false)),
        };
        let ring_lengths = circuit.rings.iter().map(|ring| planner.home(ring.length)).collect();
        let assumptions = specialised
            .assumptions
            .iter()
            .map(|&(condition, truth)| (planner.home(condition), truth))
            .collect();
        let cells = circuit.cells.iter().map(|cell| cell.now);
        cells
            .chain(program.param_values.iter().copied())
            .chain([program.step])
            .for_each(|value| _ = planner.home(value));

        let Planner { sizes, homes, copies: mut step, .. } = planner;
        step.shared.append(shared);
        step.own.append(own);
        Self {
            program,
            demand,
            settle,
            step,
            sizes,
            row_groups,
            homes,
            watched,
            kept,
            ring_lengths,
            assumptions,
            classes,
        }
    }

    pub fn size(&self, region: Region) -> usize {
        self.sizes[region as usize]
    }

    /// The place of a parameter, a cell or the step number, which always have one.
    pub fn home(&self, value: Value) -> Slot {
        self.homes[value.index()].expect("the plan places every parameter and cell")
    }

    pub fn varies(&self, value: Value) -> bool {
        self.classes.values[value.index()].varies
    }

    /// The constants that the code reads.
    pub fn numbers(&self) -> impl Iterator<Item = (Slot, f64)> {
        self.homes.iter().zip(&self.program.circuit.origins).filter_map(|pair| match pair {
            (Some(slot), Origin::Fixed(number)) => Some((*slot, *number)),
            _ => None,
        })
    }
}

struct Planner<'a> {
    circuit: &'a Circuit,
    classes: &'a Classes,
    sizes: [usize; 4],
    homes: Vec<Option<Slot>>,
    /// Copies of cells as they were at the start of the step, and the code that makes them.
    before_update: HashMap<Value, Slot>,
    copies: Pass,
}

fn copy(code: &mut Code, from: Slot, to: Slot) {
    code.push(Work::Kernel(Arc::new(Identity)), &[from, to]);
}

impl Planner<'_> {
    fn allocate(&mut self, region: Region) -> Slot {
        let size = &mut self.sizes[region as usize];
        let slot = Slot { region, row: *size as u32 };
        *size += 1;
        slot
    }

    fn is_cell(&self, value: Value) -> bool {
        matches!(self.circuit.origins[value.index()], Origin::State(_))
    }

    /// The value's place; a lasting one is made if it has none.
    fn home(&mut self, value: Value) -> Slot {
        let slot = self.homes[value.index()].unwrap_or_else(|| {
            self.allocate(match self.classes.values[value.index()] {
                Class { varies: true, .. } => Region::Own,
                Class { stepwise: true, .. } if !self.is_cell(value) => Region::Frame,
                _ => Region::Shared,
            })
        });
        *self.homes[value.index()].insert(slot)
    }

    /// A place that still has this step's value once state is updated.
    fn readable(&mut self, value: Value) -> Slot {
        let home = self.home(value);
        if !self.is_cell(value) {
            return home;
        } else if let Some(&known) = self.before_update.get(&value) {
            return known;
        }
        let is_own = home.region == Region::Own;
        let slot = self.allocate(if is_own { Region::Own } else { Region::Frame });
        copy(if is_own { &mut self.copies.own } else { &mut self.copies.shared }, home, slot);
        self.before_update.insert(value, slot);
        slot
    }

    /// Where the members' code reads a value. It runs after the shared code has updated its cells.
    fn operand(&mut self, value: Value) -> Slot {
        if self.classes.values[value.index()].varies { self.home(value) } else { self.readable(value) }
    }

    /// Code in which every value has a place of its own.
    fn plain(&mut self, ops: &[usize]) -> Code {
        let mut code = Code::default();
        for op in ops.iter().map(|&op| &self.circuit.ops[op]) {
            let slots: Vec<Slot> =
                op.inputs.iter().chain(&op.outputs).map(|&value| self.home(value)).collect();
            code.push(op.work.clone(), &slots);
        }
        code
    }

    fn updates(&self, varies: bool) -> Vec<(Value, Value)> {
        let cells =
            self.circuit.cells.iter().filter(|cell| self.classes.values[cell.now.index()].varies == varies);
        cells.filter_map(|cell| Some((cell.now, cell.next?))).collect()
    }

    fn shared_step(&mut self, ops: &[usize]) -> Code {
        let mut code = self.plain(ops);
        for (now, next) in self.updates(false) {
            copy(&mut code, self.home(next), self.home(now));
        }
        code
    }

    /// Code that updates state in place where it can, and reuses scratch rows so that they stay in cache.
    fn own_step(&mut self, ops: &[usize], watched: &[Value]) -> Code {
        let circuit = self.circuit;
        let items = sequence(
            circuit,
            ops,
            watched.iter().copied().chain(circuit.cells.iter().filter_map(|cell| cell.next)),
        );
        let mut last_use = vec![0; circuit.origins.len()];
        for (at, item) in items.iter().enumerate() {
            if let Item::Op(op) = *item {
                circuit.ops[op]
                    .inputs
                    .iter()
                    .chain(&circuit.ops[op].outputs)
                    .for_each(|value| last_use[value.index()] = at);
            }
        }
        let mut is_watched = vec![false; circuit.origins.len()];
        watched.iter().for_each(|value| is_watched[value.index()] = true);
        let replaces: HashMap<Value, Value> =
            self.updates(true).into_iter().map(|(now, next)| (next, now)).collect();

        let (mut code, mut commits, mut free) = (Code::default(), Vec::new(), Vec::new());
        for (at, item) in items.into_iter().enumerate() {
            let op = match item {
                Item::Op(op) => &circuit.ops[op],
                Item::Guard(condition) => {
                    code.begin_guard(self.operand(condition));
                    continue;
                }
                Item::End => {
                    code.end_guard();
                    continue;
                }
            };
            let mut slots: Vec<Slot> = op.inputs.iter().map(|&input| self.operand(input)).collect();
            let release = |values: &[Value], slots: &[Slot], last_use: &mut [usize], free: &mut Vec<Slot>| {
                for (value, slot) in
                    values.iter().zip(slots).filter(|(_, slot)| slot.region == Region::Scratch)
                {
                    if last_use[value.index()] == at {
                        last_use[value.index()] = usize::MAX;
                        free.push(*slot);
                    }
                }
            };
            release(&op.inputs, &slots, &mut last_use, &mut free);
            for &output in &op.outputs {
                let cell = replaces.get(&output).copied();
                let slot = match cell {
                    Some(now) if last_use[now.index()] <= at => self.home(now),
                    _ => {
                        if let Some(now) = cell {
                            last_use[output.index()] = usize::MAX;
                            commits.push((output, now));
                        }
                        match is_watched[output.index()] {
                            true => self.allocate(Region::Own),
                            false => free.pop().unwrap_or_else(|| self.allocate(Region::Scratch)),
                        }
                    }
                };
                self.homes[output.index()] = Some(slot);
                slots.push(slot);
            }
            release(&op.outputs, &slots[op.inputs.len()..], &mut last_use, &mut free);
            code.push(op.work.clone(), &slots);
        }
        for (next, now) in commits {
            copy(&mut code, self.home(next), self.home(now));
        }
        code
    }
}
