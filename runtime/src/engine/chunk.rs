//! The memory of a run, and how a thread steps its share of it.

use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::engine::lanes::{Lanes, Region, Vectors};
use reflexa_blocks::engine::rows::{GROUP, Rows};

use super::events::{Emitter, Events};
use super::plan::Plan;
use super::shared::run_line;
use super::tap::{Capture, Tap};
use super::tape::Tape;
use crate::recorded::Recorded;

/// What all members share. Threads only read it.
#[derive(Clone)]
pub struct Common {
    pub plan: Arc<Plan>,
    pub recorded: Arc<Recorded>,
    pub vectors: Vectors,
    pub shared: Vec<f64>,
    pub tapes: Vec<Tape>,
    /// Rows with a number for each step of the present stretch.
    pub frame: Vec<f64>,
    /// As [`most_emitted`](super::events::most_emitted).
    pub most_emitted: (usize, usize),
}

/// Members whose state fits in cache together.
#[derive(Clone)]
pub struct Chunk {
    pub members: Range<usize>,
    pub own: Rows,
    pub tapes: Vec<Tape>,
    /// Whether a parameter has changed since what depends on it was computed.
    pub is_unsettled: bool,
    pub events: Events,
    pub tap: Tap,
}

/// One thread's chunks.
#[derive(Clone, Default)]
pub struct Section {
    pub chunks: Vec<Chunk>,
    pub scratch: Rows,
}

/// Steps during which nothing comes from outside, so that each chunk can take them all in turn.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub first: u64,
    pub steps: usize,
    pub capture: Capture,
}

impl Common {
    /// Recomputes what depends only on the parameters that all members share.
    pub fn settle(&mut self) {
        self.plan.settle_shared.iter().for_each(|line| run_line(line, &mut self.shared, &mut []));
        for &(home, row) in &self.plan.shared.steady {
            self.frame[row as usize..][..self.plan.frame_steps].fill(self.shared[home as usize]);
        }
    }

    /// Takes the stretch's steps for what all members share.
    pub fn advance(&mut self, Stretch { first, steps, .. }: Stretch) {
        let Self { plan, recorded, shared, frame, tapes, vectors, .. } = self;
        frame[plan.shared.step as usize..][..steps]
            .iter_mut()
            .zip(first..)
            .for_each(|(number, step)| *number = step as f64);
        let value = |element, at: usize| {
            let series = &recorded.series
                [recorded.series.binary_search_by_key(&element, |series| series.element).ok()?];
            recorded.value(series, None, first + at as u64, plan.program.h)
        };
        plan.shared.run(
            [shared, frame],
            tapes,
            (steps, *vectors),
            (!recorded.series.is_empty()).then_some(value),
        );
    }
}

impl Chunk {
    pub fn groups(&self) -> usize {
        self.members.len().div_ceil(GROUP)
    }

    fn play_inputs(&mut self, common: &Common, step: u64) {
        let Common { plan, recorded, .. } = common;
        for series in &*recorded.series {
            let slot = plan.home(plan.program.input_values[series.element]);
            for (lane, member) in self.members.clone().enumerate().take_while(|_| slot.region == Region::Own)
            {
                if let Some(value) = recorded.value(series, Some(member), step, plan.program.h) {
                    self.own.set_lane(slot.row as usize, lane, value);
                }
            }
        }
    }
}

impl Section {
    pub fn advance(&mut self, common: &Common, stretch: Stretch) {
        let plan = &*common.plan;
        // Where all is shared, a step may leave nothing to do here.
        let is_idle = plan.own.is_empty() && common.recorded.series.is_empty();
        let (skipped, stride) = match stretch.capture {
            Capture::Nothing if is_idle => (stretch.steps, 1),
            Capture::Rows(every) if is_idle && plan.demand.watched.iter().all(|(_, is_pulse)| !is_pulse) => {
                (((every - stretch.first % every) % every) as usize, every as usize)
            }
            _ => (0, 1),
        };
        for chunk in &mut self.chunks {
            chunk.events.reset(common.most_emitted, chunk.members.len(), stretch.steps);
            chunk.tap.reset(stretch.capture, plan, stretch.steps);
            for index in (skipped..stretch.steps).step_by(stride) {
                let step = stretch.first + index as u64;
                chunk.play_inputs(common, step);
                let (groups, shared) = (chunk.groups(), [&common.shared, &common.frame[index..]]);
                let mut lanes =
                    Lanes::members([&mut chunk.own, &mut self.scratch], shared, groups, common.vectors);
                let emitter = Emitter { events: &mut chunk.events, step, members: chunk.members.clone() };
                plan.own.run(&mut lanes, &mut chunk.tapes, Some(emitter));
                chunk.tap.observe(stretch.capture, plan, &lanes, step, &chunk.members);
            }
        }
    }
}
