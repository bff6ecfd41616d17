//! Takes a range of steps: first what all members share, then each chunk, then the channels.

use std::ops::Range;

use reflexa_blocks::kernels::lanes::{Lanes, Region};

use super::capture::{Capture, CaptureMode};
use super::chunk::{Chunk, Common, Section};
use super::events::{Emitter, Events};
use super::workers::Workers;
use super::{Memory, members};

/// Steps during which nothing comes from outside, so that each chunk can take them all in turn.
#[derive(Clone, Copy)]
pub struct StepRange {
    pub first: u64,
    pub steps: usize,
    pub mode: CaptureMode,
}

impl Memory {
    /// Takes some steps with settled parameters, and leaves their actions in `events`.
    pub fn advance(&mut self, range: StepRange, workers: &mut Workers, events: &mut Events) {
        self.common_mut().advance(range);
        self.last_frame = range.steps - 1;
        workers.hire(self.sections.len() - 1);
        workers.advance(&mut self.sections, &self.common, range);
        if !self.plan().program.channels.is_empty() {
            for first in (0..self.members).step_by(self.members_of_a_run) {
                self.exchange.run(&self.common, &mut self.sections, &(first..first + self.members_of_a_run));
            }
        }
        events.reset(self.common.most_emitted, self.members, self.members, range.steps);
        for chunk in self.chunks() {
            events.append(&chunk.events);
        }
        events.sort(&self.plan().program);
    }

    /// What the last range captured, chunk by chunk.
    pub fn captures(&self) -> impl Iterator<Item = (&Range<usize>, &Capture)> {
        self.chunks().map(|chunk| (&chunk.members, &chunk.capture))
    }

    /// The most steps whose frames, rows and events fit a modest buffer.
    pub fn most_steps(&self, mode: CaptureMode) -> usize {
        const ROW_BYTES: usize = 8 << 20;
        const EVENT_BYTES: usize = 64 << 20;
        /// With fewer, a large audience would spend its time fetching chunks from memory.
        const FEWEST_STEPS: usize = 32;

        let event_bytes = self.members * self.common.most_emitted.bytes();
        let mut steps = (EVENT_BYTES / event_bytes.max(1)).max(FEWEST_STEPS);
        if let CaptureMode::Rows(every) = mode {
            let row_bytes = self.members * self.plan().watched.len() * size_of::<f64>();
            let rows = (ROW_BYTES / row_bytes.max(1)).max(1);
            steps = steps.min(rows.saturating_mul(every as usize));
        }
        steps.clamp(1, self.plan().frame_steps)
    }
}

impl Section {
    pub fn advance(&mut self, common: &Common, range: StepRange) {
        let plan = &*common.plan;
        let offsets = busy_offsets(common, range);
        for chunk in &mut self.chunks {
            chunk.events.reset(common.most_emitted, chunk.members.len(), common.members, range.steps);
            chunk.capture.reset(range.mode, plan, range.steps);
            for offset in offsets.clone() {
                let step = range.first + offset as u64;
                chunk.play_inputs(common, step);
                let groups = chunk.groups();
                let own = [&mut chunk.own, &mut self.scratch];
                let shared = [&common.shared, &common.frame[offset..]];
                let mut lanes = Lanes::members(own, shared, groups, common.vectors);
                let emitter = Emitter { events: &mut chunk.events, step, members: chunk.members.clone() };
                members::run(&plan.own, &mut lanes, &mut chunk.delay_buffers, Some(emitter));
                chunk.capture.observe(range.mode, plan, &lanes, step, &chunk.members);
            }
        }
    }
}

/// The steps, counted from the range's first, on which a chunk has something to do.
/// Where all is shared, those are only the ones that are captured.
fn busy_offsets(common: &Common, range: StepRange) -> impl Iterator<Item = usize> + Clone + use<> {
    let plan = &*common.plan;
    let is_all_shared = plan.own.is_empty() && common.input_table.series.is_empty();
    let watches_pulses = || plan.request.watched.iter().any(|&(_, is_pulse)| is_pulse);
    match range.mode {
        CaptureMode::Nothing if is_all_shared => (0..0).step_by(1),
        CaptureMode::Rows(every) if is_all_shared && !watches_pulses() => {
            let first_row = (every - range.first % every) % every;
            (first_row as usize..range.steps).step_by(every as usize)
        }
        _ => (0..range.steps).step_by(1),
    }
}

impl Chunk {
    /// Sets the inputs in which members differ. The shared code sets the others.
    fn play_inputs(&mut self, common: &Common, step: u64) {
        let Common { plan, input_table, .. } = common;
        for series in &input_table.series {
            let slot = plan.home(plan.program.input_values[series.element]);
            if slot.region != Region::Own {
                continue;
            }
            for (lane, member) in self.members.clone().enumerate() {
                if let Some(value) = input_table.value(series, Some(member), step, plan.program.h) {
                    self.own.set_lane(slot.row as usize, lane, value);
                }
            }
        }
    }
}
