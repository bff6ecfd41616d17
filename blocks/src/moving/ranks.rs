//! Percentiles, from a search tree in which each step is a node that knows the size of its subtree.
//!
//! It is a treap, as in Seidel and Aragon's "Randomized search trees", with a hash of the step as priority.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::Span;
use crate::circuit::tape::Tape;

/// The cells of the tape that a step takes.
pub const CELLS: u64 = 4;
const VALUE: u64 = 0;
/// It is 0 for a step that is not in the tree, because it has no value or a NaN.
const SIZE: u64 = 1;
const LEFT: u64 = 2;
const RIGHT: u64 = 3;

/// Steps count from 1.
const NONE: u64 = 0;

pub struct Ranks<'a> {
    pub tape: &'a mut dyn Tape,
    pub root: u64,
    /// How many are in the window.
    pub nans: u64,
}

fn priority(node: u64) -> u64 {
    SplitMix64::seed_from_u64(node).next_u64()
}

impl Ranks<'_> {
    /// Moves the window from one span to the next, whose newest step may have no value.
    pub fn advance(&mut self, from: Span, to: Span, value: Option<f64>) {
        for step in from.dropped + 1..=to.dropped {
            if self.value(step).is_nan() {
                self.nans -= 1;
            } else if self.size(step) > 0 {
                self.root = self.remove(self.root, step);
            }
        }
        self.tape.write(to.newest * CELLS + VALUE, value.unwrap_or(0.0));
        self.set(to.newest, SIZE, 0);
        match value {
            Some(value) if value.is_nan() => self.nans += 1,
            Some(_) => self.root = self.insert(self.root, to.newest),
            None => {}
        }
    }

    /// Between the two nearest ranks, as NumPy interpolates by default.
    pub fn percentile(&self, percent: f64) -> f64 {
        if self.nans > 0 || percent.is_nan() {
            return f64::NAN;
        } else if self.root == NONE {
            return 0.0;
        }
        let rank = percent / 100.0 * (self.size(self.root) - 1) as f64;
        let below = self.select(rank.floor() as u64);
        let above = self.select(rank.ceil() as u64);
        match rank.fract() {
            _ if below == above => below,
            share if share < 0.5 => below + (above - below) * share,
            share => above - (above - below) * (1.0 - share),
        }
    }

    /// The value that has so many below it.
    fn select(&self, mut rank: u64) -> f64 {
        let mut node = self.root;
        loop {
            let left = self.get(node, LEFT);
            let smaller = self.size(left);
            if rank == smaller {
                return self.value(node);
            } else if rank < smaller {
                node = left;
            } else {
                rank -= smaller + 1;
                node = self.get(node, RIGHT);
            }
        }
    }

    /// Like the functions after it, it gives the new top of the subtree.
    fn insert(&mut self, top: u64, node: u64) -> u64 {
        if top == NONE || priority(node) > priority(top) {
            let [left, right] = self.split(top, node);
            self.set(node, LEFT, left);
            return self.attach(node, RIGHT, right);
        }
        let side = self.side(top, node);
        let child = self.insert(self.get(top, side), node);
        self.attach(top, side, child)
    }

    fn remove(&mut self, top: u64, node: u64) -> u64 {
        if top == node {
            return self.join(self.get(node, LEFT), self.get(node, RIGHT));
        }
        let side = self.side(top, node);
        let child = self.remove(self.get(top, side), node);
        self.attach(top, side, child)
    }

    /// Into what comes before a node and what comes after it.
    fn split(&mut self, top: u64, node: u64) -> [u64; 2] {
        if top == NONE {
            return [NONE; 2];
        }
        let side = self.side(top, node);
        let [before, after] = self.split(self.get(top, side), node);
        if side == LEFT {
            [before, self.attach(top, LEFT, after)]
        } else {
            [self.attach(top, RIGHT, before), after]
        }
    }

    fn join(&mut self, before: u64, after: u64) -> u64 {
        if before == NONE || after == NONE {
            before.max(after)
        } else if priority(before) > priority(after) {
            let right = self.join(self.get(before, RIGHT), after);
            self.attach(before, RIGHT, right)
        } else {
            let left = self.join(before, self.get(after, LEFT));
            self.attach(after, LEFT, left)
        }
    }

    fn attach(&mut self, parent: u64, side: u64, child: u64) -> u64 {
        self.set(parent, side, child);
        let size = self.size(self.get(parent, LEFT)) + self.size(self.get(parent, RIGHT)) + 1;
        self.set(parent, SIZE, size);
        parent
    }

    /// On which side of `top` a node belongs. Equal values are in order of time.
    fn side(&self, top: u64, node: u64) -> u64 {
        if self.value(node).total_cmp(&self.value(top)).then(node.cmp(&top)).is_lt() { LEFT } else { RIGHT }
    }

    fn value(&self, node: u64) -> f64 {
        self.tape.read(node * CELLS + VALUE)
    }

    fn size(&self, node: u64) -> u64 {
        if node == NONE { 0 } else { self.get(node, SIZE) }
    }

    fn get(&self, node: u64, cell: u64) -> u64 {
        self.tape.read(node * CELLS + cell) as u64
    }

    fn set(&mut self, node: u64, cell: u64, number: u64) {
        self.tape.write(node * CELLS + cell, number as f64);
    }
}
