//! Runs a function of any number of values, one member at a time.

use std::cell::RefCell;

use super::kernel::Kernel;
use super::lanes::{Lanes, Slot};
use super::rows::{GROUP, Row};
use crate::math::is_true;

thread_local! {
    /// Grown on a routine's first step, whether or not it has work then, so that later steps allocate
    /// nothing.
    static MEMORY: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Takes a condition, the results that stand where it is false, and the function's inputs.
pub struct Routine<F> {
    /// From the inputs to the results, which start as those that stand, with some memory to work in.
    pub function: F,
    pub results: usize,
    pub scratch: usize,
}

impl<F: Fn(&[f64], &mut [f64], &mut [f64]) + Send + Sync + 'static> Kernel for Routine<F> {
    fn run_one(&self, numbers: &mut [f64], places: &[u32]) {
        let (taken, outputs) = places.split_at(places.len() - self.results);
        MEMORY.with_borrow_mut(|memory| {
            memory.resize(memory.len().max(self.scratch + taken.len()), 0.0);
            let (scratch, given) = memory[..self.scratch + taken.len()].split_at_mut(self.scratch);
            for (value, &place) in given.iter_mut().zip(taken) {
                *value = numbers[place as usize];
            }
            let (standing, inputs) = given.split_at_mut(1 + self.results);
            if is_true(standing[0]) {
                (self.function)(inputs, &mut standing[1..], scratch);
            }
            for (&place, &result) in outputs.iter().zip(&standing[1..]) {
                numbers[place as usize] = result;
            }
        });
    }

    fn run(&self, lanes: &mut Lanes, slots: &[Slot]) {
        let (taken, outputs) = slots.split_at(slots.len() - self.results);
        MEMORY.with_borrow_mut(|memory| {
            let size = self.scratch + 2 * taken.len() + lanes.groups() * GROUP * self.results;
            memory.resize(memory.len().max(size), 0.0);
            if !(lanes.get(taken[0]).is_idle() && taken[1..=self.results] == *outputs) {
                self.compute(lanes, taken, outputs, memory);
            }
        });
    }
}

impl<F: Fn(&[f64], &mut [f64], &mut [f64])> Routine<F> {
    /// All is read before anything is written, since an output may take an input's place.
    fn compute(&self, lanes: &mut Lanes, taken: &[Slot], outputs: &[Slot], mut memory: &mut [f64]) {
        // The other inputs may not have been computed.
        let taken = if lanes.get(taken[0]).is_idle() { &taken[..=self.results] } else { taken };
        let is_varying = taken.iter().any(|&slot| matches!(lanes.get(slot), Row::Varying(_)));
        let count = if is_varying { lanes.groups() * GROUP } else { 1 };
        let width = self.results;
        let [scratch, mut given, mut last, results] = [self.scratch, taken.len(), taken.len(), count * width]
            .map(|size| memory.split_off_mut(..size).unwrap_or_default());
        for lane in 0..count {
            for (value, &slot) in given.iter_mut().zip(taken) {
                *value = lanes.get(slot).lane(lane);
            }
            if lane > 0 && given.iter().zip(&*last).all(|(a, b)| a.to_bits() == b.to_bits()) {
                results.copy_within((lane - 1) * width..lane * width, lane * width);
            } else {
                let own = &mut results[lane * width..][..width];
                own.copy_from_slice(&given[1..=width]);
                if is_true(given[0]) {
                    (self.function)(&given[1 + width..], own, scratch);
                }
            }
            std::mem::swap(&mut given, &mut last);
        }
        for (index, &slot) in outputs.iter().enumerate() {
            let values = results[index..].iter().step_by(width);
            if values.clone().all(|value| value.to_bits() == results[index].to_bits()) {
                lanes.set_uniform(slot, results[index]);
            } else {
                let cells = lanes.overwrite(slot).iter_mut().flat_map(|group| &mut group.0);
                for (cell, &value) in cells.zip(values) {
                    *cell = value;
                }
            }
        }
    }
}
