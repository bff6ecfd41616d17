//! The actions that members emit.

use std::ops::Range;

use reflexa_blocks::kernels::lanes::{Lanes, Slot};
use reflexa_blocks::kernels::rows::GROUP;
use reflexa_blocks::math::is_true;

use crate::compile::program::Program;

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

/// The most events, and values in them, that one member can emit in a step.
pub fn most_emitted(program: &Program) -> (usize, usize) {
    let actions = &program.circuit.actions;
    (actions.len(), actions.iter().flat_map(|action| &action.values).map(|(_, width)| width).sum())
}

impl Events {
    /// Empties the list, with room for the worst case, though in a large audience only for that of two steps.
    /// Pages that stay unused cost nothing.
    pub fn reset(&mut self, (events, values): (usize, usize), members: usize, steps: usize) {
        let member_steps = (members * steps).min((2 * members).max(4096));
        self.list.clear();
        self.values.clear();
        self.list.reserve(events * member_steps);
        self.values.reserve(values * member_steps);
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
        for group in (0..lanes.groups()).filter(|&group| when.group(group).any_true()) {
            for lane in
                (group * GROUP..self.members.len()).take(GROUP).filter(|&lane| is_true(when.lane(lane)))
            {
                let (member, values) = ((self.members.start + lane) as u32, self.events.values.len());
                self.events.list.push(Event { step: self.step, member, action: action as u32, values });
                self.events.values.extend(slots[1..].iter().map(|&slot| lanes.get(slot).lane(lane)));
            }
        }
    }
}
