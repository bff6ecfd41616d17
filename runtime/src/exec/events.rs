//! The actions that members emit.

use std::ops::Range;

use reflexa_blocks::kernels::lanes::{Lanes, Slot};
use reflexa_blocks::kernels::rows::GROUP;
use reflexa_blocks::math::is_true;

use crate::compile::program::Program;

/// The steps of single members that room is kept for. Pages that stay unused cost only addresses.
const FEWEST_RESERVED: usize = 1 << 15;
const MOST_RESERVED: usize = 1 << 17;

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub step: u64,
    pub member: u32,
    pub action: u32,
    /// Where its values start.
    pub values: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Events {
    pub list: Vec<Event>,
    pub values: Vec<f64>,
}

/// The most that one member can emit in a step.
#[derive(Clone, Copy)]
pub struct MostEmitted {
    events: usize,
    values: usize,
}

impl MostEmitted {
    pub fn of(program: &Program) -> Self {
        let actions = &program.circuit.actions;
        let values = actions.iter().flat_map(|action| &action.values).map(|(_, width)| width).sum();
        Self { events: actions.len(), values }
    }

    pub fn bytes(self) -> usize {
        self.events * size_of::<Event>() + self.values * size_of::<f64>()
    }
}

impl Events {
    /// Empties the list, with room for the worst case of `members` out of an `audience`, up to a bound on
    /// the room for all. Past that, the list grows when it must.
    pub fn reset(&mut self, most: MostEmitted, members: usize, audience: usize, steps: usize) {
        let for_all = (audience * steps).min((2 * audience).clamp(FEWEST_RESERVED, MOST_RESERVED));
        let member_steps = (for_all * members).div_ceil(audience);
        self.list.clear();
        self.values.clear();
        self.list.reserve(most.events * member_steps);
        self.values.reserve(most.values * member_steps);
    }

    pub fn append(&mut self, other: &Self) {
        let offset = self.values.len();
        self.list.extend(other.list.iter().map(|event| Event { values: event.values + offset, ..*event }));
        self.values.extend(&other.values);
    }

    /// By time, then member, then block path.
    pub fn sort(&mut self, program: &Program) {
        self.list.sort_unstable_by_key(|event| {
            (event.step, event.member, program.action_order[event.action as usize])
        });
    }
}

/// Takes the events of one chunk in one step.
pub struct Emitter<'a> {
    pub events: &'a mut Events,
    pub step: u64,
    pub members: Range<usize>,
}

impl Emitter<'_> {
    pub fn emit(&mut self, action: usize, lanes: &Lanes, slots: &[Slot]) {
        let when = lanes.get(slots[0]);
        if when.is_idle() {
            return;
        }
        for group in 0..lanes.groups() {
            if !when.group(group).any_true() {
                continue;
            }
            let end = self.members.len().min((group + 1) * GROUP);
            for lane in group * GROUP..end {
                if is_true(when.lane(lane)) {
                    self.events.list.push(Event {
                        step: self.step,
                        member: (self.members.start + lane) as u32,
                        action: action as u32,
                        values: self.events.values.len(),
                    });
                    self.events.values.extend(slots[1..].iter().map(|&slot| lanes.get(slot).lane(lane)));
                }
            }
        }
    }
}
