//! The parts that memory is made of: what all members share, and the chunks of what each has for itself.

use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::kernels::lanes::{Region, Vectors};
use reflexa_blocks::kernels::rows::{GROUP, Rows};

use super::capture::Capture;
use super::delay_line::DelayBuffer;
use super::events::{Events, MostEmitted};
use crate::input_table::InputTable;
use crate::plan::Plan;

/// What all members share. Threads only read it.
#[derive(Clone)]
pub struct Common {
    pub plan: Arc<Plan>,
    pub input_table: Arc<InputTable>,
    pub vectors: Vectors,
    pub shared: Vec<f64>,
    pub delay_buffers: Vec<DelayBuffer>,
    /// Rows with a number for each step of the present range.
    pub frame: Vec<f64>,
    pub most_emitted: MostEmitted,
    pub members: usize,
}

/// Members whose state fits in cache together.
#[derive(Clone)]
pub struct Chunk {
    pub members: Range<usize>,
    pub own: Rows,
    pub delay_buffers: Vec<DelayBuffer>,
    /// Whether a parameter has changed since what depends on it was computed.
    pub is_unsettled: bool,
    pub events: Events,
    pub capture: Capture,
}

/// One thread's chunks.
#[derive(Clone, Default)]
pub struct Section {
    pub chunks: Vec<Chunk>,
    pub scratch: Rows,
}

fn empty_delay_buffers(plan: &Plan) -> Vec<DelayBuffer> {
    vec![DelayBuffer::default(); plan.program.circuit.delay_lines.len()]
}

impl Common {
    pub fn new(plan: Arc<Plan>, input_table: Arc<InputTable>, vectors: Vectors, members: usize) -> Self {
        Self {
            members,
            input_table,
            vectors,
            shared: vec![0.0; plan.size(Region::Shared)],
            delay_buffers: empty_delay_buffers(&plan),
            frame: vec![0.0; plan.size(Region::Frame)],
            most_emitted: MostEmitted::of(&plan.program),
            plan,
        }
    }

    /// About how many groups its numbers take.
    pub fn groups(&self) -> usize {
        let delay_rows: usize = self.delay_buffers.iter().map(DelayBuffer::rows).sum();
        (self.shared.len() + self.frame.len()) / GROUP + delay_rows
    }
}

impl Chunk {
    pub fn new(plan: &Plan, members: Range<usize>) -> Self {
        Self {
            members,
            own: Rows::new(plan.size(Region::Own), plan.row_groups),
            delay_buffers: empty_delay_buffers(plan),
            is_unsettled: true,
            events: Events::default(),
            capture: Capture::default(),
        }
    }

    /// The groups that its members fill in each row.
    pub fn groups(&self) -> usize {
        self.members.len().div_ceil(GROUP)
    }

    /// All its rows, with those of its delay lines.
    pub fn rows(&self) -> usize {
        let delay_rows: usize = self.delay_buffers.iter().map(DelayBuffer::rows).sum();
        self.own.count() + delay_rows
    }
}
