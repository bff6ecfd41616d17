//! Moves state from one layout of memory to another.

use std::collections::HashMap;

use reflexa_blocks::engine::lanes::{Region, Slot};

use super::Memory;

/// What in the new memory continues what in the old.
pub struct Carry {
    /// Places, old and new. Where members differ in the old, they must be able to in the new.
    pub slots: Vec<(Slot, Slot)>,
    pub rings: Vec<(usize, usize)>,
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
        for &(from, to) in &carry.rings {
            if !self.plan().classes.ring_varies[to] {
                self.common_mut().tapes[to] = old.common.tapes[from].clone();
                continue;
            }
            let source = |was: usize| match old.plan().classes.ring_varies[from] {
                true => (&old.chunk(was).0.tapes[from], old.chunk(was).1),
                false => (&old.common.tapes[from], 0),
            };
            for (member, was) in pairs() {
                let ((chunk, lane), (tape, from_lane)) = (self.chunk_mut(member), source(was));
                chunk.tapes[to].grow(tape.rows(), row);
                chunk.tapes[to].carry(lane, tape, from_lane);
            }
        }
    }

    /// Takes over from memory of the same program and members, which only had another plan.
    pub fn carry_all(&mut self, old: &Self) {
        let (from, to) = (old.plan(), self.common.plan.clone());
        let circuit = &to.program.circuit;
        let was_watched: HashMap<_, _> =
            from.demand.watched.iter().map(|&(value, _)| value).zip(&from.watched).collect();
        let watched = to
            .demand
            .watched
            .iter()
            .zip(&to.watched)
            .filter_map(|((value, _), &slot)| Some((**was_watched.get(value)?, slot)));
        // Numbers that the new plan fixes, or computes once, do not take a member's last value.
        let watched = watched.filter(|(from, to)| {
            to.region == Region::Own || (from.region, to.region) == (Region::Frame, Region::Frame)
        });
        let kept = circuit.cells.iter().map(|cell| cell.now).chain(to.program.param_values.iter().copied());
        let carry = Carry {
            slots: watched.chain(kept.map(|value| (from.home(value), to.home(value)))).collect(),
            rings: (0..circuit.rings.len()).map(|ring| (ring, ring)).collect(),
            members: (0..self.members).map(Some).collect(),
        };
        self.carry(old, &carry);
        if from.demand.watched == to.demand.watched {
            self.carry_pulse_sums(old);
        }
    }

    /// For memory with the same members and columns: the pulses since the last row still count.
    pub fn carry_pulse_sums(&mut self, old: &Self) {
        self.chunks_mut().zip(old.chunks()).for_each(|(new, old)| new.tap.sums.clone_from(&old.tap.sums));
    }
}
