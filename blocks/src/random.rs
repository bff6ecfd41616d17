//! Random streams, each small enough to be one number of a member's state.

use rand_distr::{Distribution, Exp1, Poisson, StandardNormal, StandardUniform};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Folds a name into a key. The algorithm is fixed: every saved trace depends on it.
pub fn key(start: u64, name: &str) -> u64 {
    let mix = |key: u64, word: u64| SplitMix64::seed_from_u64(key ^ word).next_u64();
    name.bytes().fold(mix(mix(start, 0), name.len() as u64), |key, byte| mix(key, byte.into()))
}

pub struct Stream(SplitMix64);

impl Stream {
    /// The stream of one member and one element of a block or parameter.
    pub fn new(member_key: u64, path_key: u64, element: usize) -> Self {
        let next = |state: u64| SplitMix64::seed_from_u64(state).next_u64();
        Self(SplitMix64::seed_from_u64(next(next(next(member_key) ^ path_key) ^ element as u64)))
    }

    pub fn from_state(state: f64) -> Self {
        Self(SplitMix64::seed_from_u64(state.to_bits()))
    }

    /// The generator's bits. They may be copied, but not computed with.
    pub fn state(&self) -> f64 {
        f64::from_le_bytes(self.0.state())
    }

    pub fn uniform(&mut self, min: f64, max: f64) -> f64 {
        let share: f64 = StandardUniform.sample(&mut self.0);
        min + (max - min) * share
    }

    pub fn normal(&mut self, mean: f64, sd: f64) -> f64 {
        mean + sd * portable_tail(StandardNormal.sample(&mut self.0))
    }

    /// From the mean and the standard deviation of its logarithm.
    pub fn lognormal(&mut self, mean: f64, sd: f64) -> f64 {
        crate::math::exp(self.normal(mean, sd))
    }

    pub fn exponential(&mut self, mean: f64) -> f64 {
        mean * portable_tail(Exp1.sample(&mut self.0))
    }

    pub fn poisson(&mut self, mean: f64) -> f64 {
        // Past the distribution's range, the spread is nothing beside the mean.
        Poisson::new(mean).map_or(mean, |poisson| poisson.sample(&mut self.0))
    }
}

/// rand_distr draws far tails with the system's logarithm, whose last bit varies; rounding hides it.
fn portable_tail(draw: f64) -> f64 {
    if draw.abs() > 3.5 { f64::from(draw as f32) } else { draw }
}
