//! A flat list of instructions, and the loop that runs it.

use reflexa_blocks::engine::circuit::Work;
use reflexa_blocks::engine::lanes::{Lanes, Slot};

use super::events::Emitter;
use super::tape::Tape;

#[derive(Default)]
pub struct Code {
    /// Each with its number of slots.
    instructions: Vec<(Work, usize)>,
    slots: Vec<Slot>,
}

impl Code {
    pub fn push(&mut self, work: Work, slots: &[Slot]) {
        self.instructions.push((work, slots.len()));
        self.slots.extend(slots);
    }

    pub fn append(&mut self, mut other: Self) {
        self.instructions.append(&mut other.instructions);
        self.slots.append(&mut other.slots);
    }

    pub fn run(&self, lanes: &mut Lanes, tapes: &mut [Tape], mut emitter: Option<Emitter>) {
        let mut rest = &self.slots[..];
        for (work, count) in &self.instructions {
            let slots;
            (slots, rest) = rest.split_at(*count);
            match work {
                Work::Kernel(kernel) => kernel.run(lanes, slots),
                Work::Recall(ring) => tapes[*ring].recall(lanes, slots[0], slots[1]),
                Work::Store(ring) => tapes[*ring].store(lanes, slots[0], slots[1]),
                Work::Emit(action) => {
                    emitter.iter_mut().for_each(|emitter| emitter.emit(*action, lanes, slots))
                }
            }
        }
    }
}
