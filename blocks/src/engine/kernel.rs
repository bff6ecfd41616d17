//! Turns functions of one member into loops over many.

use super::lanes::{Lanes, Region, Slot, Vectors};
use super::rows::{GROUP, Group, Row};
use crate::math::{flag, is_true, pick};

/// A pure function from the values in the first slots to those in the rest.
pub trait Kernel: Send + Sync {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]);
}

/// Runs a kernel for one member.
pub fn evaluate(kernel: &dyn Kernel, inputs: &[f64], outputs: usize) -> Vec<f64> {
    let mut memory: Vec<Group> = inputs.iter().copied().map(Group::splat).collect();
    memory.resize(inputs.len() + outputs, Group::default());
    let slots: Vec<Slot> = (0..memory.len() as u32).map(|row| Slot { region: Region::Shared, row }).collect();
    kernel.run(&mut Lanes::shared(&mut memory, &mut [], Vectors::BASELINE), &slots);
    memory[inputs.len()..].iter().map(|group| group.0[0]).collect()
}

pub(super) trait Groupwise<const I: usize, const O: usize> {
    fn compute(&self, inputs: &[Group; I]) -> [Group; O];
}

#[inline(always)]
fn compute_lane<const I: usize, const O: usize>(
    function: &impl Fn([f64; I]) -> [f64; O],
    inputs: &[Group; I],
    outputs: &mut [Group; O],
    lane: usize,
) {
    let mut arguments = [0.0; I];
    for i in 0..I {
        arguments[i] = inputs[i].0[lane];
    }
    let results = function(arguments);
    for o in 0..O {
        outputs[o].0[lane] = results[o];
    }
}

/// A function of one member, applied to all.
pub struct Map<F, const I: usize, const O: usize>(pub F);

impl<F: Fn([f64; I]) -> [f64; O], const I: usize, const O: usize> Groupwise<I, O> for Map<F, I, O> {
    #[inline(always)]
    fn compute(&self, inputs: &[Group; I]) -> [Group; O] {
        let mut outputs = [Group::default(); O];
        for lane in 0..GROUP {
            compute_lane(&self.0, inputs, &mut outputs, lane);
        }
        outputs
    }
}

impl<F: Fn([f64; I]) -> [f64; O] + Send + Sync, const I: usize, const O: usize> Kernel for Map<F, I, O> {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        lanes.apply(slots, self);
    }
}

/// A function applied where the first input is true. Elsewhere the next `O` inputs pass through.
pub struct MapWhen<F, const I: usize, const O: usize>(pub F);

impl<F: Fn([f64; I]) -> [f64; O], const I: usize, const O: usize> MapWhen<F, I, O> {
    /// Apart, so that the common path stays in registers.
    #[cold]
    #[inline(never)]
    fn compute_true_lanes(&self, inputs: [Group; I], mut outputs: [Group; O]) -> [Group; O] {
        for lane in (0..GROUP).filter(|&lane| is_true(inputs[0].0[lane])) {
            compute_lane(&self.0, &inputs, &mut outputs, lane);
        }
        outputs
    }
}

impl<F: Fn([f64; I]) -> [f64; O], const I: usize, const O: usize> Groupwise<I, O> for MapWhen<F, I, O> {
    #[inline(always)]
    fn compute(&self, inputs: &[Group; I]) -> [Group; O] {
        const { assert!(I > O) };
        let mut outputs = [Group::default(); O];
        outputs.copy_from_slice(&inputs[1..=O]);
        if inputs[0].any_true() { self.compute_true_lanes(*inputs, outputs) } else { outputs }
    }
}

impl<F: Fn([f64; I]) -> [f64; O] + Send + Sync, const I: usize, const O: usize> Kernel for MapWhen<F, I, O> {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        let (passed, outputs) = (&slots[1..=O], &slots[I..]);
        let would_overwrite = || (0..O).any(|o| passed[o + 1..].contains(&outputs[o]));
        if lanes.get(slots[0]).is_idle() && !would_overwrite() {
            passed.iter().zip(outputs).for_each(|(&from, &to)| lanes.copy(from, to));
        } else {
            lanes.apply(slots, self);
        }
    }
}

pub struct Identity;

impl Kernel for Identity {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        lanes.copy(slots[0], slots[1]);
    }
}

/// The second input where the first is true, else the third.
pub struct Choose;

impl Kernel for Choose {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        match lanes.get(slots[0]) {
            Row::Even(when) => lanes.copy(slots[if is_true(when) { 1 } else { 2 }], slots[3]),
            Row::Spread(_) => lanes.apply(
                slots,
                &Map(|[when, then, otherwise]: [f64; 3]| [pick(is_true(when), then, otherwise)]),
            ),
        }
    }
}

pub struct And;

impl Kernel for And {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        if lanes.get(slots[0]).is_idle() || lanes.get(slots[1]).is_idle() {
            lanes.set_even(slots[2], 0.0);
        } else {
            lanes.apply(slots, &Map(|[a, b]: [f64; 2]| [flag(is_true(a) & is_true(b))]));
        }
    }
}
