//! The memory of a run, and how a thread steps its share of it.

use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::kernels::lanes::{Lanes, Region, Vectors};
use reflexa_blocks::kernels::rows::{GROUP, Rows};

use super::capture::{Capture, CaptureMode};
use super::delay_line::DelayBuffer;
use super::events::{Emitter, Events};
use crate::input_table::InputTable;
use crate::plan::Plan;
use crate::plan::shared::run_scalar;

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
    /// As [`most_emitted`](super::events::most_emitted).
    pub most_emitted: (usize, usize),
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

/// Steps during which nothing comes from outside, so that each chunk can take them all in turn.
#[derive(Clone, Copy)]
pub struct StepRange {
    pub first: u64,
    pub steps: usize,
    pub mode: CaptureMode,
}

impl Common {
    /// Recomputes what depends only on the parameters that all members share.
    pub fn settle(&mut self) {
        self.plan.settle_shared.iter().for_each(|line| run_scalar(line, &mut self.shared, &mut []));
        for &(home, row) in &self.plan.shared.steady {
            self.frame[row as usize..][..self.plan.frame_steps].fill(self.shared[home as usize]);
        }
    }

    /// Takes the range's steps for what all members share.
    pub fn advance(&mut self, StepRange { first, steps, .. }: StepRange) {
        let Self { plan, input_table, shared, frame, delay_buffers, vectors, .. } = self;
        frame[plan.shared.step as usize..][..steps]
            .iter_mut()
            .zip(first..)
            .for_each(|(number, step)| *number = step as f64);
        let value = |element, at: usize| {
            let series = &input_table.series
                [input_table.series.binary_search_by_key(&element, |series| series.element).ok()?];
            input_table.value(series, None, first + at as u64, plan.program.h)
        };
        plan.shared.run(
            [shared, frame],
            delay_buffers,
            (steps, *vectors),
            (!input_table.series.is_empty()).then_some(value),
        );
    }
}

impl Chunk {
    pub fn groups(&self) -> usize {
        self.members.len().div_ceil(GROUP)
    }

    fn play_inputs(&mut self, common: &Common, step: u64) {
        let Common { plan, input_table, .. } = common;
        for series in &*input_table.series {
            let slot = plan.home(plan.program.input_values[series.element]);
            for (lane, member) in self.members.clone().enumerate().take_while(|_| slot.region == Region::Own)
            {
                if let Some(value) = input_table.value(series, Some(member), step, plan.program.h) {
                    self.own.set_lane(slot.row as usize, lane, value);
                }
            }
        }
    }
}

impl Section {
    pub fn advance(&mut self, common: &Common, range: StepRange) {
        let plan = &*common.plan;
        // Where all is shared, a step may leave nothing to do here.
        let is_idle = plan.own.is_empty() && common.input_table.series.is_empty();
        let (skipped, stride) = match range.mode {
            CaptureMode::Nothing if is_idle => (range.steps, 1),
            CaptureMode::Rows(every)
                if is_idle && plan.request.watched.iter().all(|(_, is_pulse)| !is_pulse) =>
            {
                (((every - range.first % every) % every) as usize, every as usize)
            }
            _ => (0, 1),
        };
        for chunk in &mut self.chunks {
            chunk.events.reset(common.most_emitted, chunk.members.len(), range.steps);
            chunk.capture.reset(range.mode, plan, range.steps);
            for index in (skipped..range.steps).step_by(stride) {
                let step = range.first + index as u64;
                chunk.play_inputs(common, step);
                let (groups, shared) = (chunk.groups(), [&common.shared, &common.frame[index..]]);
                let mut lanes =
                    Lanes::members([&mut chunk.own, &mut self.scratch], shared, groups, common.vectors);
                let emitter = Emitter { events: &mut chunk.events, step, members: chunk.members.clone() };
                plan.own.run(&mut lanes, &mut chunk.delay_buffers, Some(emitter));
                chunk.capture.observe(range.mode, plan, &lanes, step, &chunk.members);
            }
        }
    }
}
