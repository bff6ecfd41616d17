//! Moves state from one layout of memory to another.

use reflexa_blocks::kernels::lanes::{Region, Slot};

use super::Memory;
use super::delay_line::DelayBuffer;

/// What in the new memory continues what in the old.
pub struct Carry {
    /// Places, old and new. Where members differ in the old, they must be able to in the new.
    pub slots: Vec<(Slot, Slot)>,
    pub delay_lines: Vec<(usize, usize)>,
    /// For each new member, the old one.
    pub members: Vec<Option<usize>>,
}

impl Carry {
    /// Each new member that continues an old one, with that one.
    fn continuing_members(&self) -> impl Iterator<Item = (usize, usize)> {
        self.members.iter().enumerate().filter_map(|(member, &old_member)| Some((member, old_member?)))
    }
}

impl Memory {
    pub fn carry(&mut self, old: &Self, carry: &Carry) {
        let (own, shared): (Vec<_>, Vec<_>) =
            carry.slots.iter().partition(|(_, to)| to.region == Region::Own);
        for (from, to) in shared {
            self.write(to, 0, old.read(from, 0));
        }
        for (member, old_member) in carry.continuing_members() {
            for &(from, to) in &own {
                self.write(to, member, old.read(from, old_member));
            }
        }
        let row_groups = self.plan().row_groups;
        for &(from, to) in &carry.delay_lines {
            if !self.plan().classes.delay_line_varies[to] {
                self.common_mut().delay_buffers[to] = old.common.delay_buffers[from].clone();
                continue;
            }
            for (member, old_member) in carry.continuing_members() {
                let (old_buffer, old_lane) = old.delay_buffer(from, old_member);
                let (chunk, lane) = self.chunk_mut(member);
                chunk.delay_buffers[to].grow(old_buffer.rows(), row_groups);
                chunk.delay_buffers[to].carry(lane, old_buffer, old_lane);
            }
        }
    }

    /// The buffer that holds a member's past, and its lane in that.
    fn delay_buffer(&self, delay_line: usize, member: usize) -> (&DelayBuffer, usize) {
        if self.plan().classes.delay_line_varies[delay_line] {
            let (chunk, lane) = self.chunk(member);
            (&chunk.delay_buffers[delay_line], lane)
        } else {
            (&self.common.delay_buffers[delay_line], 0)
        }
    }

    /// Takes over from memory of the same program and members, which only had another plan.
    pub fn carry_all(&mut self, old: &Self) {
        let old_plan = old.plan();
        let plan = self.plan();
        let mut slots = Vec::new();
        for (value, &to) in &plan.readable {
            let Some(&from) = old_plan.readable.get(value) else { continue };
            // Numbers that the new plan fixes, or computes once, do not take a member's last value.
            let stays_in_frame = from.region == Region::Frame && to.region == Region::Frame;
            if to.region == Region::Own || stays_in_frame {
                slots.push((from, to));
            }
        }
        for value in plan.program.held_values() {
            slots.push((old_plan.home(value), plan.home(value)));
        }
        let carry = Carry {
            slots,
            delay_lines: (0..plan.program.circuit.delay_lines.len()).map(|line| (line, line)).collect(),
            members: (0..self.members).map(Some).collect(),
        };
        self.carry(old, &carry);
        if old_plan.request.watched == self.plan().request.watched {
            self.carry_pulse_sums(old);
        }
    }

    /// For memory with the same members and columns: the pulses since the last row still count.
    pub fn carry_pulse_sums(&mut self, old: &Self) {
        for (chunk, old_chunk) in self.chunks_mut().zip(old.chunks()) {
            chunk.capture.sums.clone_from(&old_chunk.capture.sums);
        }
    }
}
