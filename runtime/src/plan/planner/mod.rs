//! Makes a [`Plan`]: gives each value a place as the code that uses it is written.

mod own_step;
mod shared_step;

use std::collections::HashMap;
use std::sync::Arc;

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Origin};
use reflexa_blocks::kernels::lanes::{Region, Slot};
use reflexa_blocks::kernels::rows::GROUP;

use super::classify::{Class, Classes, classify};
use super::code::Code;
use super::shared::ScalarOp;
use super::specialise::specialise;
use super::{Plan, PlanRequest};
use crate::compile::program::Program;

const MOST_FRAME_STEPS: usize = 128;
const FRAME_BYTES: usize = 8 << 20;

impl Plan {
    pub fn new(program: Arc<Program>, request: PlanRequest, row_groups: usize) -> Self {
        let specialised = specialise(&program, &request);
        let circuit = &specialised.circuit;
        let mut asked: Vec<Value> = request.watched.iter().map(|&(value, _)| value).collect();
        asked.extend(&request.kept);
        let resolved: Vec<Value> =
            asked.iter().map(|&value| circuit.resolve(value).unwrap_or(value)).collect();
        let classes = classify(&program, &specialised, &request, &resolved);
        let ops_of = |class: Class| -> Vec<usize> {
            program.order.iter().copied().filter(|&op| classes.ops[op] == Some(class)).collect()
        };
        let frame_steps = frame_steps(&program, &classes);
        let mut planner = Planner::new(circuit, &classes, frame_steps);

        // First, so that a chunk's rows lie in the order in which a step reads them.
        let own_step = planner.own_step(&ops_of(Class { varies: true, stepwise: true }), &resolved);
        let asked_slots: Vec<Slot> = resolved.iter().map(|&value| planner.readable(value)).collect();
        let shared = planner.shared_step(&program, &ops_of(Class { varies: false, stepwise: true }));
        let settle_shared = planner.settle_shared(&ops_of(Class { varies: false, stepwise: false }));
        let settle_own = planner.settle_own(&ops_of(Class { varies: true, stepwise: false }));
        let delay_lengths = circuit.delay_lines.iter().map(|line| planner.home(line.length)).collect();
        let assumptions = specialised
            .assumptions
            .iter()
            .map(|&(condition, truth)| (planner.home(condition), truth))
            .collect();
        // These have a place even if no code uses them.
        for value in program.held_values().chain([program.step]) {
            planner.home(value);
        }

        let Planner { sizes, homes, copies: mut own, .. } = planner;
        own.append(own_step);
        let watched = asked_slots[..request.watched.len()].to_vec();
        Self {
            program,
            request,
            settle_shared,
            settle_own,
            shared,
            own,
            frame_steps,
            sizes,
            row_groups,
            homes,
            watched,
            readable: asked.into_iter().zip(asked_slots).collect(),
            delay_lengths,
            assumptions,
            classes,
        }
    }
}

fn frame_steps(program: &Program, classes: &Classes) -> usize {
    let rows = classes.values.iter().filter(|class| class.stepwise && !class.varies).count();
    let room = FRAME_BYTES / (size_of::<f64>() * rows.max(1));
    // Members who hear each other move in lockstep.
    if room < GROUP || !program.channels.is_empty() {
        return 1;
    }
    room.min(MOST_FRAME_STEPS) / GROUP * GROUP
}

struct Planner<'a> {
    circuit: &'a Circuit,
    classes: &'a Classes,
    sizes: [usize; 4],
    homes: Vec<Option<Slot>>,
    frame_steps: usize,
    /// Copies of registers as they were at the start of the step.
    before_update: HashMap<Value, Slot>,
    /// Makes those copies, for the registers in which members differ.
    copies: Code,
}

impl<'a> Planner<'a> {
    fn new(circuit: &'a Circuit, classes: &'a Classes, frame_steps: usize) -> Self {
        Self {
            circuit,
            classes,
            sizes: [0; 4],
            homes: vec![None; circuit.origins.len()],
            frame_steps,
            before_update: HashMap::new(),
            copies: Code::default(),
        }
    }

    fn allocate(&mut self, region: Region) -> Slot {
        let size = &mut self.sizes[region as usize];
        let mut length = 1;
        if region == Region::Frame {
            // A row of the frame starts with room for the step before.
            *size += 1;
            length = self.frame_steps;
        }
        let slot = Slot { region, row: *size as u32 };
        *size += length;
        slot
    }

    fn is_register(&self, value: Value) -> bool {
        matches!(self.circuit.origins[value.index()], Origin::State(_))
    }

    fn varies(&self, value: Value) -> bool {
        self.classes.values[value.index()].varies
    }

    /// The value's place; a lasting one is made if it has none.
    fn home(&mut self, value: Value) -> Slot {
        if let Some(slot) = self.homes[value.index()] {
            return slot;
        }
        let class = self.classes.values[value.index()];
        let region = if class.varies {
            Region::Own
        } else if class.stepwise && !self.is_register(value) {
            Region::Frame
        } else {
            Region::Shared
        };
        let slot = self.allocate(region);
        self.homes[value.index()] = Some(slot);
        slot
    }

    /// A place that still has this step's value once state is updated.
    fn readable(&mut self, value: Value) -> Slot {
        let home = self.home(value);
        if !self.is_register(value) {
            return home;
        }
        if let Some(&known) = self.before_update.get(&value) {
            return known;
        }
        let slot = if home.region == Region::Own {
            let copy = self.allocate(Region::Own);
            self.copies.push_copy(home, copy);
            copy
        } else {
            self.allocate(Region::Frame)
        };
        self.before_update.insert(value, slot);
        slot
    }

    /// The homes of an operation's inputs and then its outputs.
    fn homes_of(&mut self, op: usize) -> Vec<Slot> {
        let op = &self.circuit.ops[op];
        op.inputs.iter().chain(&op.outputs).map(|&value| self.home(value)).collect()
    }

    fn settle_own(&mut self, ops: &[usize]) -> Code {
        let mut code = Code::default();
        for &op in ops {
            let slots = self.homes_of(op);
            code.push(self.circuit.ops[op].work.clone(), &slots);
        }
        code
    }

    fn settle_shared(&mut self, ops: &[usize]) -> Vec<ScalarOp> {
        let mut code = Vec::new();
        for &op in ops {
            let places = self.homes_of(op).iter().map(|slot| slot.row).collect();
            code.push(ScalarOp { work: self.circuit.ops[op].work.clone(), places });
        }
        code
    }
}
