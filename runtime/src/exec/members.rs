//! Runs the code for what members differ in, on one chunk.

use reflexa_blocks::circuit::Work;
use reflexa_blocks::kernels::lanes::{Lanes, Slot};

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
            Instruction::Do(work) => run_rare(work, lanes, slots, delay_buffers, emitter.as_mut()),
            Instruction::Guard(guarded) => {
                if lanes.get(slots[0]).is_idle() {
                    ahead = &ahead[guarded.instructions..];
                    slots_ahead = &slots_ahead[guarded.slots..];
                }
            }
            Instruction::SkipIfUnchanged => {
                if !note_changes(lanes, slots[0], &slots[1..])
                    && let Some((_, slot_count)) = ahead.split_off_first()
                {
                    slots_ahead = &slots_ahead[*slot_count..];
                }
            }
        }
    }
}

/// Apart, so that a kernel is reached without a table of jumps.
#[inline(never)]
fn run_rare(
    work: &Work,
    lanes: &mut Lanes,
    slots: &[Slot],
    delay_buffers: &mut [DelayBuffer],
    emitter: Option<&mut Emitter>,
) {
    match (work, emitter) {
        (Work::Recall(line), _) => delay_buffers[*line].recall(lanes, slots[0], slots[1]),
        (Work::Store(line), _) => delay_buffers[*line].store(lanes, slots[0], slots[1]),
        (Work::Tape(routine), Some(emitter)) => {
            delay_buffers[routine.delay_line].run(routine, lanes, slots, emitter.members.len());
        }
        (Work::Emit(action), Some(emitter)) => emitter.emit(*action, lanes, slots),
        _ => {}
    }
}

/// Brings the copies of some inputs up to date, and says whether any had to be. In `pairs`, each input is
/// followed by its copy.
#[inline(never)]
fn note_changes(lanes: &mut Lanes, has_run: Slot, pairs: &[Slot]) -> bool {
    let mut has_changed = lanes.get(has_run).is_idle();
    lanes.set_uniform(has_run, 1.0);
    for &[input, copy] in pairs.as_chunks().0 {
        if !lanes.get(input).is_same_as(lanes.get(copy)) {
            lanes.copy(input, copy);
            has_changed = true;
        }
    }
    has_changed
}
