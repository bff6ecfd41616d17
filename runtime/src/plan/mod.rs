//! Gives every value a place in memory, for one audience and one choice of watched signals.

mod classify;
pub mod code;
mod sequence;
pub mod shared;
mod specialise;

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin, Work};
use reflexa_blocks::kernels::kernel::Identity;
use reflexa_blocks::kernels::lanes::{Region, Slot};
use reflexa_blocks::kernels::rows::GROUP;

use self::classify::{Class, Classes, classify};
use self::code::Code;
use self::sequence::{Item, sequence};
use self::shared::{RegisterRows, ScalarOp, SharedCode};
use self::specialise::specialise;
use crate::compile::program::Program;

#[derive(Clone, Default)]
pub struct PlanRequest {
    /// The parameters and registers in which members may differ.
    pub varying: Vec<Value>,
    /// The delay_lines in which they already do.
    pub varying_delay_lines: Vec<usize>,
    /// The value of each parameter element; only the shared ones count.
    pub params: Vec<f64>,
    /// What can be read after a step, each with whether it is a pulse.
    pub watched: Vec<(Value, bool)>,
    /// What can be read too, but is in no trace.
    pub kept: Vec<Value>,
    /// With one member, not even chance makes members differ.
    pub is_solo: bool,
}

const LONGEST_STRETCH: usize = 128;
const FRAME_BYTES: usize = 8 << 20;

pub struct Plan {
    pub program: Arc<Program>,
    pub request: PlanRequest,
    /// Run when parameters have changed.
    pub settle_shared: Vec<ScalarOp>,
    pub settle_own: Code,
    /// Run on each step.
    pub shared: SharedCode,
    pub own: Code,
    /// The most steps that a row of the frame holds.
    pub frame_steps: usize,
    /// The rows in each region.
    sizes: [usize; 4],
    /// The groups in a row of a chunk.
    pub row_groups: usize,
    homes: Vec<Option<Slot>>,
    /// Where each watched value is after a step.
    pub watched: Vec<Slot>,
    /// Likewise for all that is watched or kept, by its value.
    pub readable: IndexMap<Value, Slot>,
    pub delay_lengths: Vec<Slot>,
    /// The plan holds while these conditions keep their truth.
    pub assumptions: Vec<(Slot, bool)>,
    pub classes: Classes,
}

impl Plan {
    pub fn new(program: Arc<Program>, request: PlanRequest, row_groups: usize) -> Self {
        let specialised = specialise(&program, &request);
        let circuit = &specialised.circuit;
        let asked: Vec<Value> =
            request.watched.iter().map(|&(value, _)| value).chain(request.kept.iter().copied()).collect();
        let watched: Vec<Value> =
            asked.iter().map(|&value| circuit.resolve(value).unwrap_or(value)).collect();
        let classes = classify(&program, &specialised, &request, &watched);
        let moving = classes.values.iter().filter(|class| class.stepwise && !class.varies).count();
        // Members who hear each other move in lockstep.
        let frame_steps = match FRAME_BYTES / (size_of::<f64>() * moving.max(1)) {
            room @ GROUP.. if program.channels.is_empty() => room.min(LONGEST_STRETCH) / GROUP * GROUP,
            _ => 1,
        };
        let mut planner = Planner {
            frame_steps,
            circuit,
            classes: &classes,
            sizes: [0; 4],
            homes: vec![None; circuit.origins.len()],
            before_update: HashMap::new(),
            copies: Code::default(),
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
        let readable = asked.into_iter().zip(watched.iter().copied()).collect();
        watched.truncate(request.watched.len());
        let shared = planner.shared_step(&program, &of_class(false, true));
        let settle_shared =
            of_class(false, false).into_iter().map(|op| planner.line(op, Planner::home)).collect();
        let settle_own = planner.plain(&of_class(true, false));
        let delay_lengths =
            circuit.delay_lines.iter().map(|delay_line| planner.home(delay_line.length)).collect();
        let assumptions = specialised
            .assumptions
            .iter()
            .map(|&(condition, truth)| (planner.home(condition), truth))
            .collect();
        let registers = circuit.registers.iter().map(|register| register.now);
        registers
            .chain(program.param_values.iter().copied())
            .chain([program.step])
            .for_each(|value| _ = planner.home(value));

        let Planner { sizes, homes, copies: mut own_step, .. } = planner;
        own_step.append(own);
        Self {
            program,
            request,
            settle_shared,
            settle_own,
            shared,
            own: own_step,
            frame_steps,
            sizes,
            row_groups,
            homes,
            watched,
            readable,
            delay_lengths,
            assumptions,
            classes,
        }
    }

    pub fn size(&self, region: Region) -> usize {
        self.sizes[region as usize]
    }

    /// The place of a parameter, a register or the step number, which always have one.
    pub fn home(&self, value: Value) -> Slot {
        self.homes[value.index()].expect("the plan places every parameter and register")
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
    frame_steps: usize,
    /// Copies of registers as they were at the start of the step, and the code that makes those of members.
    before_update: HashMap<Value, Slot>,
    copies: Code,
}

fn copy(code: &mut Code, from: Slot, to: Slot) {
    code.push(Work::Kernel(Arc::new(Identity)), &[from, to]);
}

impl Planner<'_> {
    fn allocate(&mut self, region: Region) -> Slot {
        let size = &mut self.sizes[region as usize];
        // A row of the frame starts with room for the step before.
        let (before, length) = if region == Region::Frame { (1, self.frame_steps) } else { (0, 1) };
        *size += before + length;
        Slot { region, row: (*size - length) as u32 }
    }

    fn is_register(&self, value: Value) -> bool {
        matches!(self.circuit.origins[value.index()], Origin::State(_))
    }

    /// The value's place; a lasting one is made if it has none.
    fn home(&mut self, value: Value) -> Slot {
        let slot = self.homes[value.index()].unwrap_or_else(|| {
            self.allocate(match self.classes.values[value.index()] {
                Class { varies: true, .. } => Region::Own,
                Class { stepwise: true, .. } if !self.is_register(value) => Region::Frame,
                _ => Region::Shared,
            })
        });
        *self.homes[value.index()].insert(slot)
    }

    /// A place that still has this step's value once state is updated.
    fn readable(&mut self, value: Value) -> Slot {
        let home = self.home(value);
        if !self.is_register(value) {
            return home;
        } else if let Some(&known) = self.before_update.get(&value) {
            return known;
        }
        let is_own = home.region == Region::Own;
        let slot = self.allocate(if is_own { Region::Own } else { Region::Frame });
        if is_own {
            copy(&mut self.copies, home, slot);
        }
        self.before_update.insert(value, slot);
        slot
    }

    /// Where the members' code reads a value. It runs after the shared code has updated its registers.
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

    fn line(&mut self, op: usize, mut place: impl FnMut(&mut Self, Value) -> Slot) -> ScalarOp {
        let op = &self.circuit.ops[op];
        (op.work.clone(), op.inputs.iter().chain(&op.outputs).map(|&value| place(self, value).row).collect())
    }

    fn shared_step(&mut self, program: &Program, ops: &[usize]) -> SharedCode {
        let mut steady = IndexMap::new();
        let mut in_frame = |planner: &mut Self, value: Value| match planner.readable(value) {
            home if home.region == Region::Frame => home,
            home => *steady.entry(home.row).or_insert_with(|| planner.allocate(Region::Frame)),
        };
        let ops = ops.iter().map(|&op| (op, self.line(op, &mut in_frame))).collect();
        let (elements, mut registers) =
            (HashMap::<_, _>::from_iter(program.input_values.iter().zip(0..)), Vec::new());
        for (index, register) in self
            .circuit
            .registers
            .iter()
            .enumerate()
            .filter(|(_, register)| !self.classes.values[register.now.index()].varies)
        {
            let [now, next] =
                [register.now, register.next.unwrap_or(register.now)].map(|value| in_frame(self, value).row);
            registers.push((
                index,
                RegisterRows { home: self.home(register.now).row, now, next },
                elements.get(&register.now).copied(),
            ));
        }
        let mut code = SharedCode::new(self.circuit, ops, registers);
        (code.step, code.steady) =
            (self.home(program.step).row, steady.into_iter().map(|(home, slot)| (home, slot.row)).collect());
        code
    }

    /// Code that updates state in place where it can, and reuses scratch rows so that they stay in cache.
    fn own_step(&mut self, ops: &[usize], watched: &[Value]) -> Code {
        let circuit = self.circuit;
        let items = sequence(
            circuit,
            ops,
            watched.iter().copied().chain(circuit.registers.iter().filter_map(|register| register.next)),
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
        let replaces: HashMap<Value, Value> = circuit
            .registers
            .iter()
            .filter(|register| self.classes.values[register.now.index()].varies)
            .filter_map(|register| Some((register.next?, register.now)))
            .collect();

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
                let register = replaces.get(&output).copied();
                let slot = match register {
                    Some(now) if last_use[now.index()] <= at => self.home(now),
                    _ => {
                        if let Some(now) = register {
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
