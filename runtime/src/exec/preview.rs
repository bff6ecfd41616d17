//! Computes a step without keeping it.

use indexmap::IndexSet;
use reflexa_blocks::Value;
use reflexa_blocks::kernels::lanes::{Region, Slot};

use super::events::Events;
use super::workers::Workers;
use super::{Memory, StepRange};

/// Values of one step, held apart from the memory that they were computed in.
#[derive(Clone, Default)]
pub struct Readings {
    pub values: IndexSet<Value>,
    /// By value, then member.
    pub numbers: Vec<f64>,
}

/// Room to work in. Reuse one, and a preview allocates nothing.
#[derive(Default)]
pub struct PreviewRoom {
    registers: Vec<f64>,
    events: Events,
}

impl Memory {
    /// Takes a step, copies all that is readable into `readings`, and puts the state back as it was.
    /// The values of the step before are lost.
    pub fn preview(
        &mut self,
        step: StepRange,
        workers: &mut Workers,
        room: &mut PreviewRoom,
        readings: &mut Readings,
    ) {
        let plan = self.common.plan.clone();
        let homes = plan.program.circuit.registers.iter().map(|register| plan.home(register.now));
        room.registers.clear();
        for home in homes.clone() {
            self.read_each(home, 0..self.copies(home), |_, value| room.registers.push(value));
        }

        self.freeze_delay_lines(true);
        self.advance(step, workers, &mut room.events);
        self.freeze_delay_lines(false);

        readings.values.clear();
        readings.values.extend(plan.readable.keys());
        readings.numbers.clear();
        for &slot in plan.readable.values() {
            self.read_each(slot, 0..self.members, |_, value| readings.numbers.push(value));
        }

        let mut rest = &room.registers[..];
        for home in homes {
            let (own, others) = rest.split_at(self.copies(home));
            self.write_each(home, |member| own[member]);
            rest = others;
        }
    }

    /// How many numbers a slot holds.
    fn copies(&self, slot: Slot) -> usize {
        if slot.region == Region::Own { self.members } else { 1 }
    }

    fn freeze_delay_lines(&mut self, is_frozen: bool) {
        for buffer in &mut self.common_mut().delay_buffers {
            buffer.set_frozen(is_frozen);
        }
        for buffer in self.chunks_mut().flat_map(|chunk| &mut chunk.delay_buffers) {
            buffer.set_frozen(is_frozen);
        }
    }
}
