//! The code for what members differ in: a flat list of instructions on rows.

use std::sync::Arc;

use reflexa_blocks::circuit::Work;
use reflexa_blocks::kernels::kernel::Identity;
use reflexa_blocks::kernels::lanes::Slot;

pub enum Instruction {
    Do(Work),
    /// Skips this much if its own slot is true for nobody.
    Guard(Extent),
    /// Skips the next instruction if its inputs are as when it last ran. The slots are one that is true once
    /// it has run, and then each input with a copy of it.
    SkipIfUnchanged,
}

/// The length of some code.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub instructions: usize,
    pub slots: usize,
}

#[derive(Default)]
pub struct Code {
    /// Each with its number of slots.
    pub instructions: Vec<(Instruction, usize)>,
    /// Those of all instructions, end to end.
    pub slots: Vec<Slot>,
    /// The code's length just after each guard that has not ended.
    open_guards: Vec<Extent>,
}

impl Code {
    pub(super) fn push(&mut self, work: Work, slots: &[Slot]) {
        self.instructions.push((Instruction::Do(work), slots.len()));
        self.slots.extend(slots);
    }

    pub(super) fn push_copy(&mut self, from: Slot, to: Slot) {
        self.push(Work::Kernel(Arc::new(Identity)), &[from, to]);
    }

    pub(super) fn skip_next_if_unchanged(&mut self, slots: &[Slot]) {
        self.instructions.push((Instruction::SkipIfUnchanged, slots.len()));
        self.slots.extend(slots);
    }

    pub(super) fn begin_guard(&mut self, condition: Slot) {
        self.instructions.push((Instruction::Guard(Extent::default()), 1));
        self.slots.push(condition);
        self.open_guards.push(Extent { instructions: self.instructions.len(), slots: self.slots.len() });
    }

    pub(super) fn end_guard(&mut self) {
        if let Some(start) = self.open_guards.pop() {
            let guarded = Extent {
                instructions: self.instructions.len() - start.instructions,
                slots: self.slots.len() - start.slots,
            };
            let (guard, _) = &mut self.instructions[start.instructions - 1];
            *guard = Instruction::Guard(guarded);
        }
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.instructions.append(&mut other.instructions);
        self.slots.append(&mut other.slots);
    }

    pub fn is_empty(&self) -> bool {
        self.instructions.is_empty()
    }
}
