//! A flat list of instructions, and the loop that runs it.

use reflexa_blocks::circuit::Work;
use reflexa_blocks::kernels::lanes::{Lanes, Slot};

use crate::exec::delay_line::DelayBuffer;
use crate::exec::events::Emitter;

enum Instruction {
    Do(Work),
    /// Skips this many instructions and slots if its own slot is true for nobody.
    Guard {
        instructions: usize,
        slots: usize,
    },
}

#[derive(Default)]
pub struct Code {
    /// Each with its number of slots.
    instructions: Vec<(Instruction, usize)>,
    slots: Vec<Slot>,
    /// The lengths of both lists just after each guard that has not ended.
    open_guards: Vec<(usize, usize)>,
}

impl Code {
    pub fn push(&mut self, work: Work, slots: &[Slot]) {
        self.instructions.push((Instruction::Do(work), slots.len()));
        self.slots.extend(slots);
    }

    pub fn begin_guard(&mut self, condition: Slot) {
        self.instructions.push((Instruction::Guard { instructions: 0, slots: 0 }, 1));
        self.slots.push(condition);
        self.open_guards.push((self.instructions.len(), self.slots.len()));
    }

    pub fn end_guard(&mut self) {
        if let Some((instructions, slots)) = self.open_guards.pop() {
            self.instructions[instructions - 1].0 = Instruction::Guard {
                instructions: self.instructions.len() - instructions,
                slots: self.slots.len() - slots,
            };
        }
    }

    pub fn append(&mut self, mut other: Self) {
        self.instructions.append(&mut other.instructions);
        self.slots.append(&mut other.slots);
    }

    pub fn is_empty(&self) -> bool {
        self.instructions.is_empty()
    }

    pub fn run(&self, lanes: &mut Lanes, delay_buffers: &mut [DelayBuffer], mut emitter: Option<Emitter>) {
        let (mut ahead, mut slots_ahead) = (&self.instructions[..], &self.slots[..]);
        while let Some((instruction, count)) = ahead.split_off_first() {
            let slots;
            (slots, slots_ahead) = slots_ahead.split_at(*count);
            match instruction {
                Instruction::Do(Work::Kernel(kernel)) => kernel.run(lanes, slots),
                Instruction::Do(Work::Recall(delay_line)) => {
                    delay_buffers[*delay_line].recall(lanes, slots[0], slots[1])
                }
                Instruction::Do(Work::Store(delay_line)) => {
                    delay_buffers[*delay_line].store(lanes, slots[0], slots[1])
                }
                Instruction::Do(Work::Emit(action)) => {
                    emitter.iter_mut().for_each(|emitter| emitter.emit(*action, lanes, slots))
                }
                Instruction::Guard { .. } if !lanes.get(slots[0]).is_idle() => {}
                Instruction::Guard { instructions, slots } => {
                    (ahead, slots_ahead) = (&ahead[*instructions..], &slots_ahead[*slots..])
                }
            }
        }
    }
}
