//! The memory of a run, and how a thread steps its share of it.

use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::engine::lanes::{Lanes, Region, Vectors};
use reflexa_blocks::engine::rows::{GROUP, Group, Rows};

use super::events::{Emitter, Events};
use super::plan::Plan;
use super::tap::{Capture, Tap};
use super::tape::Tape;
use crate::recorded::Recorded;

/// What all members share. Threads only read it.
#[derive(Clone)]
pub struct Common {
    pub plan: Arc<Plan>,
    pub recorded: Arc<Recorded>,
    pub vectors: Vectors,
    pub shared: Vec<Group>,
    pub tapes: Vec<Tape>,
    /// One for each step of the present stretch.
    pub frames: Vec<Group>,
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
    pub fn frame(&self, index: usize) -> &[Group] {
        let size = self.plan.size(Region::Frame);
        &self.frames[index * size..][..size]
    }

    /// Takes the stretch's steps for what all members share, leaving a frame of each.
    pub fn advance(&mut self, stretch: Stretch) {
        let (plan, program) = (&*self.plan, &*self.plan.program);
        let size = plan.size(Region::Frame);
        self.frames.resize(self.frames.len().max(stretch.steps * size), Group::default());
        for (step, frame) in (stretch.first..).zip(self.frames.chunks_mut(size).take(stretch.steps)) {
            frame[plan.home(program.step).row as usize] = Group::splat(step as f64);
            for series in &self.recorded.series {
                let slot = plan.home(program.input_values[series.element]);
                if slot.region == Region::Shared
                    && let Some(value) = self.recorded.value(series, None, step, program.h)
                {
                    self.shared[slot.row as usize] = Group::splat(value);
                }
            }
            plan.step.shared.run(
                &mut Lanes::shared(&mut self.shared, frame, self.vectors),
                &mut self.tapes,
                None,
            );
        }
    }
}

impl Chunk {
    pub fn groups(&self) -> usize {
        self.members.len().div_ceil(GROUP)
    }

    fn play_inputs(&mut self, common: &Common, step: u64) {
        let Common { plan, recorded, .. } = common;
        for series in &recorded.series {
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
        for chunk in &mut self.chunks {
            chunk.events.reset(common.most_emitted, chunk.members.len() * stretch.steps);
            chunk.tap.reset(stretch.capture, plan, stretch.steps);
            for (index, step) in (stretch.first..).take(stretch.steps).enumerate() {
                chunk.play_inputs(common, step);
                let (groups, shared) = (chunk.groups(), [&common.shared, common.frame(index)]);
                let mut lanes =
                    Lanes::members([&mut chunk.own, &mut self.scratch], shared, groups, common.vectors);
                let emitter = Emitter { events: &mut chunk.events, step, members: chunk.members.clone() };
                plan.step.own.run(&mut lanes, &mut chunk.tapes, Some(emitter));
                chunk.tap.observe(stretch.capture, plan, &lanes, step, &chunk.members);
            }
        }
    }
}
