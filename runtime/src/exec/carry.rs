//! Moves state from one layout of memory to another.

use reflexa_blocks::kernels::lanes::{Region, Slot};

use super::Memory;

/// What in the new memory continues what in the old.
pub struct Carry {
    /// Places, old and new. Where members differ in the old, they must be able to in the new.
    pub slots: Vec<(Slot, Slot)>,
    pub delay_lines: Vec<(usize, usize)>,
    /// For each new member, the old one.
    pub members: Vec<Option<usize>>,
}

impl Memory {
    pub fn carry(&mut self, old: &Self, carry: &Carry) {
        let (own, common): (Vec<_>, Vec<_>) =
            carry.slots.iter().partition(|(_, to)| to.region == Region::Own);
        common.iter().for_each(|&(from, to)| self.write(to, 0, old.read(from, 0)));
        let pairs = || carry.members.iter().enumerate().filter_map(|(member, was)| Some((member, (*was)?)));
        for (member, was) in pairs() {
            own.iter().for_each(|&(from, to)| self.write(to, member, old.read(from, was)));
        }
        let row = self.plan().row_groups;
        for &(from, to) in &carry.delay_lines {
            if !self.plan().classes.delay_line_varies[to] {
                self.common_mut().delay_buffers[to] = old.common.delay_buffers[from].clone();
                continue;
            }
            let source = |was: usize| match old.plan().classes.delay_line_varies[from] {
                true => (&old.chunk(was).0.delay_buffers[from], old.chunk(was).1),
                false => (&old.common.delay_buffers[from], 0),
            };
            for (member, was) in pairs() {
                let ((chunk, lane), (tape, from_lane)) = (self.chunk_mut(member), source(was));
                chunk.delay_buffers[to].grow(tape.rows(), row);
                chunk.delay_buffers[to].carry(lane, tape, from_lane);
            }
        }
    }

    /// Takes over from memory of the same program and members, which only had another plan.
    pub fn carry_all(&mut self, old: &Self) {
        let (from, to) = (old.plan(), self.common.plan.clone());
        let circuit = &to.program.circuit;
        let readable =
            to.readable.iter().filter_map(|(value, &slot)| Some((*from.readable.get(value)?, slot)));
        // Numbers that the new plan fixes, or computes once, do not take a member's last value.
        let readable = readable.filter(|(from, to)| {
            to.region == Region::Own || (from.region, to.region) == (Region::Frame, Region::Frame)
        });
        let kept = circuit
            .registers
            .iter()
            .map(|register| register.now)
            .chain(to.program.param_values.iter().copied());
        let carry = Carry {
            slots: readable.chain(kept.map(|value| (from.home(value), to.home(value)))).collect(),
            delay_lines: (0..circuit.delay_lines.len()).map(|delay_line| (delay_line, delay_line)).collect(),
            members: (0..self.members).map(Some).collect(),
        };
        self.carry(old, &carry);
        if from.request.watched == to.request.watched {
            self.carry_pulse_sums(old);
        }
    }

    /// For memory with the same members and columns: the pulses since the last row still count.
    pub fn carry_pulse_sums(&mut self, old: &Self) {
        self.chunks_mut()
            .zip(old.chunks())
            .for_each(|(new, old)| new.capture.sums.clone_from(&old.capture.sums));
    }
}
