//! Runs the code for what members differ in, on one chunk.

use reflexa_blocks::circuit::Work;
use reflexa_blocks::kernels::lanes::Lanes;

use super::delay_line::DelayBuffer;
use super::events::Emitter;
use crate::plan::code::{Code, Instruction};

/// Only a step has an `emitter`, and only a step touches state.
pub fn run(code: &Code, lanes: &mut Lanes, delay_buffers: &mut [DelayBuffer], mut emitter: Option<Emitter>) {
    let mut ahead = &code.instructions[..];
    let mut slots_ahead = &code.slots[..];
    while let Some((instruction, slot_count)) = ahead.split_off_first() {
        let (slots, rest) = slots_ahead.split_at(*slot_count);
        slots_ahead = rest;
        match instruction {
            Instruction::Do(Work::Kernel(kernel)) => kernel.run(lanes, slots),
            Instruction::Do(Work::Recall(line)) => delay_buffers[*line].recall(lanes, slots[0], slots[1]),
            Instruction::Do(Work::Store(line)) => delay_buffers[*line].store(lanes, slots[0], slots[1]),
            Instruction::Do(Work::Tape(routine)) => {
                if let Some(emitter) = &emitter {
                    delay_buffers[routine.delay_line].run(routine, lanes, slots, emitter.members.len());
                }
            }
            Instruction::Do(Work::Emit(action)) => {
                if let Some(emitter) = &mut emitter {
                    emitter.emit(*action, lanes, slots);
                }
            }
            Instruction::Guard(guarded) => {
                if lanes.get(slots[0]).is_idle() {
                    ahead = &ahead[guarded.instructions..];
                    slots_ahead = &slots_ahead[guarded.slots..];
                }
            }
        }
    }
}
