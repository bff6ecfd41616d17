//! Describes how to run a program for one audience and one choice of watched signals: a place in memory for
//! every value, and the code that computes it. It runs nothing.

mod classify;
pub mod code;
mod merge;
mod phases;
mod planner;
mod sequence;
pub mod shared;
mod specialise;

use std::sync::Arc;

use indexmap::IndexMap;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::Origin;
use reflexa_blocks::kernels::lanes::{Region, Slot};

use self::classify::Classes;
use self::code::Code;
use self::shared::{ScalarOp, SharedCode};
use crate::compile::program::Program;

#[derive(Clone, Default)]
pub struct PlanRequest {
    /// The parameters and registers in which members may differ.
    pub varying: Vec<Value>,
    /// The delay lines in which they already do.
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
