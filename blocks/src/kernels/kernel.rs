//! Turns functions of one member into loops over many.

use std::any::{Any, TypeId};
use std::cell::Cell;

use super::lanes::{Lanes, Slot, Vectors};
use super::rows::{GROUP, Group, Row};
use crate::math::{flag, is_true, pick};

/// A pure function from the values in the first slots to those in the rest.
pub trait Kernel: Any + Send + Sync {
    fn run(&self, lanes: &mut Lanes, slots: &[Slot]);

    /// For one member, whose values are at these places among the numbers.
    fn run_one(&self, numbers: &mut [f64], places: &[u32]);

    /// As `run_one` for several steps, where each value has a number for each from its place on.
    /// A step may read what the one before it wrote.
    fn run_in_turn(&self, numbers: &mut [f64], places: &[u32], steps: usize) {
        for at in 0..steps {
            self.run_one(&mut numbers[at..], places);
        }
    }

    /// As `run_in_turn`, for steps that do not depend on each other.
    fn run_along(&self, numbers: &mut [f64], places: &[u32], steps: usize, _: Vectors) {
        self.run_in_turn(numbers, places, steps);
    }
}

/// Two kernels with the same identity compute the same function. One that holds data has none.
pub fn identity(kernel: &dyn Kernel) -> Option<TypeId> {
    (size_of_val(kernel) == 0).then(|| (kernel as &dyn Any).type_id())
}

/// Runs a kernel for one member.
pub fn evaluate(kernel: &dyn Kernel, inputs: &[f64], outputs: usize) -> Vec<f64> {
    let mut numbers = inputs.to_vec();
    numbers.resize(inputs.len() + outputs, 0.0);
    kernel.run_one(&mut numbers, &Vec::from_iter(0..(inputs.len() + outputs) as u32));
    numbers.split_off(inputs.len())
}

pub(super) trait Groupwise<const I: usize, const O: usize> {
    fn compute(&self, inputs: &[Group; I]) -> [Group; O];

    fn compute_one(&self, inputs: [f64; I]) -> [f64; O];

    #[inline(always)]
    fn compute_at(&self, numbers: &mut [f64], places: &[u32]) {
        let places = &places[..I + O];
        let results = self.compute_one(std::array::from_fn(|i| numbers[places[i] as usize]));
        for o in 0..O {
            numbers[places[I + o] as usize] = results[o];
        }
    }

    /// What a step takes from the one before stays in a register, since the way through memory is slower.
    #[inline(always)]
    fn compute_in_turn(&self, numbers: &mut [f64], places: &[u32], steps: usize) {
        let cells = Cell::from_mut(numbers).as_slice_of_cells();
        let (from, to) = places[..I + O].split_at(I);
        let inputs: [_; I] = std::array::from_fn(|i| &cells[from[i] as usize..][..steps]);
        let outputs: [_; O] = std::array::from_fn(|o| &cells[to[o] as usize..][..steps]);
        let is_fed_back: [[bool; O]; I] =
            std::array::from_fn(|i| std::array::from_fn(|o| from[i] + 1 == to[o]));
        let mut results: [f64; O] = std::array::from_fn(|o| cells[to[o] as usize - 1].get());
        for at in 0..steps {
            let mut arguments = [0.0; I];
            for i in 0..I {
                arguments[i] = inputs[i][at].get();
                for o in 0..O {
                    if is_fed_back[i][o] {
                        arguments[i] = results[o];
                    }
                }
            }
            results = self.compute_one(arguments);
            for o in 0..O {
                outputs[o][at].set(results[o]);
            }
        }
    }
}

/// The methods of a kernel that go by one member's numbers.
macro_rules! by_numbers {
    ($self:ident => $work:expr) => {
        #[inline]
        fn run_one(&$self, numbers: &mut [f64], places: &[u32]) {
            $work.compute_at(numbers, places);
        }

        fn run_in_turn(&$self, numbers: &mut [f64], places: &[u32], steps: usize) {
            $work.compute_in_turn(numbers, places, steps);
        }

        fn run_along(&$self, numbers: &mut [f64], places: &[u32], steps: usize, vectors: Vectors) {
            vectors.along(numbers, places, steps, $work);
        }
    };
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

    #[inline(always)]
    fn compute_one(&self, inputs: [f64; I]) -> [f64; O] {
        self.0(inputs)
    }
}

impl<F: Fn([f64; I]) -> [f64; O] + Send + Sync + 'static, const I: usize, const O: usize> Kernel
    for Map<F, I, O>
{
    by_numbers!(self => self);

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

    #[inline(always)]
    fn compute_one(&self, inputs: [f64; I]) -> [f64; O] {
        if is_true(inputs[0]) { self.0(inputs) } else { std::array::from_fn(|o| inputs[1 + o]) }
    }
}

impl<F: Fn([f64; I]) -> [f64; O] + Send + Sync + 'static, const I: usize, const O: usize> Kernel
    for MapWhen<F, I, O>
{
    by_numbers!(self => self);

    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        let passed = &slots[1..=O];
        let outputs = &slots[I..];
        let would_overwrite = || (0..O).any(|o| passed[o + 1..].contains(&outputs[o]));
        if lanes.get(slots[0]).is_idle() && !would_overwrite() {
            for (&from, &to) in passed.iter().zip(outputs) {
                lanes.copy(from, to);
            }
        } else {
            lanes.apply(slots, self);
        }
    }
}

pub struct Identity;

impl Kernel for Identity {
    by_numbers!(self => &Map(|only: [f64; 1]| only));

    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        lanes.copy(slots[0], slots[1]);
    }
}

/// The second input where the first is true, else the third.
pub struct Choose;

#[inline(always)]
fn choose([when, then, otherwise]: [f64; 3]) -> [f64; 1] {
    [pick(is_true(when), then, otherwise)]
}

impl Kernel for Choose {
    by_numbers!(self => &Map(choose));

    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        match lanes.get(slots[0]) {
            Row::Uniform(when) => lanes.copy(slots[if is_true(when) { 1 } else { 2 }], slots[3]),
            Row::Varying(_) => lanes.apply(slots, &Map(choose)),
        }
    }
}

pub struct And;

#[inline(always)]
fn both([a, b]: [f64; 2]) -> [f64; 1] {
    [flag(is_true(a) & is_true(b))]
}

impl Kernel for And {
    by_numbers!(self => &Map(both));

    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        if lanes.get(slots[0]).is_idle() || lanes.get(slots[1]).is_idle() {
            lanes.set_uniform(slots[2], 0.0);
        } else {
            lanes.apply(slots, &Map(both));
        }
    }
}
