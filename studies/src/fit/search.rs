//! CMA-ES within the unit cube, after Hansen, "The CMA Evolution Strategy: A Tutorial".
//!
//! The `cmaes` crate asks for one candidate at a time, where a generation must be run as one audience.

use reflexa_runtime::blocks::math::{exp, ln};
use reflexa_runtime::blocks::random::Stream;

use crate::numbers::{Root, dot, square};

/// Each coordinate is from 0 to 1.
pub type Point = Vec<f64>;

#[derive(Clone)]
pub struct Strategy {
    pub mean: Point,
    pub step: f64,
    covariance: Vec<Vec<f64>>,
    step_path: Vec<f64>,
    shape_path: Vec<f64>,
    /// For the better half of a generation.
    weights: Vec<f64>,
    pub generations: usize,
}

impl Strategy {
    pub fn new(mean: Point, step: f64, population: usize) -> Self {
        let size = mean.len();
        let parents = population / 2;
        let weights: Vec<f64> =
            (1..=parents).map(|rank| ln(parents as f64 + 0.5) - ln(rank as f64)).collect();
        let total: f64 = weights.iter().sum();
        Self {
            mean,
            step,
            covariance: (0..size)
                .map(|row| (0..size).map(|column| f64::from(row == column)).collect())
                .collect(),
            step_path: vec![0.0; size],
            shape_path: vec![0.0; size],
            weights: weights.iter().map(|weight| weight / total).collect(),
            generations: 0,
        }
    }

    /// The standard deviation along the axis where that is greatest.
    pub fn reach(&self) -> f64 {
        self.step * (0..self.mean.len()).map(|axis| self.covariance[axis][axis]).fold(0.0, f64::max).sqrt()
    }

    /// A candidate that falls outside the cube is moved onto it.
    pub fn ask(&self, chance: &mut Stream) -> Vec<Point> {
        let root = Root::of(&self.covariance);
        let candidate = |_| {
            let normal: Vec<f64> = self.mean.iter().map(|_| chance.normal(0.0, 1.0)).collect();
            let offsets = root.times(&normal);
            self.mean
                .iter()
                .zip(offsets)
                .map(|(mean, offset)| (mean + self.step * offset).clamp(0.0, 1.0))
                .collect()
        };
        (0..2 * self.weights.len()).map(candidate).collect()
    }

    /// Takes the generation's candidates, the best first.
    pub fn tell(&mut self, ranked: &[&Point]) {
        let size = self.mean.len() as f64;
        let parents = 1.0 / dot(&self.weights, &self.weights);
        let offset =
            |point: &&Point| point.iter().zip(&self.mean).map(|(x, mean)| (x - mean) / self.step).collect();
        let offsets: Vec<Vec<f64>> = ranked.iter().take(self.weights.len()).map(offset).collect();
        let weighted = |of: &dyn Fn(&[f64]) -> f64| {
            offsets.iter().zip(&self.weights).map(|(y, weight)| weight * of(y)).sum()
        };
        let shift: Vec<f64> = (0..self.mean.len()).map(|axis| weighted(&|y| y[axis])).collect();

        let step_rate = (parents + 2.0) / (size + parents + 5.0);
        follow(&mut self.step_path, &Root::of(&self.covariance).under(&shift), step_rate, parents);
        let usual_length = size.sqrt() * (1.0 - 1.0 / (4.0 * size) + 1.0 / (21.0 * size * size));
        let length = dot(&self.step_path, &self.step_path).sqrt() / usual_length;
        // While the step grows fast, the shape must not grow with it.
        let is_steady = length < 1.4 + 2.0 / (size + 1.0);
        let shape_rate = (4.0 + parents / size) / (size + 4.0 + 2.0 * parents / size);
        follow(&mut self.shape_path, &shift, shape_rate, if is_steady { parents } else { 0.0 });

        let of_path = 2.0 / (square(size + 1.3) + parents);
        let of_parents =
            (2.0 * (parents - 2.0 + 1.0 / parents) / (square(size + 2.0) + parents)).min(1.0 - of_path);
        for (i, row) in self.covariance.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                let spread: f64 = weighted(&|y| y[i] * y[j]);
                *entry *= 1.0 - of_path - of_parents;
                *entry += of_path * self.shape_path[i] * self.shape_path[j] + of_parents * spread;
            }
        }
        for (mean, shift) in self.mean.iter_mut().zip(shift) {
            *mean = (*mean + self.step * shift).clamp(0.0, 1.0);
        }
        let damping = 1.0 + step_rate + 2.0 * (((parents - 1.0) / (size + 1.0)).sqrt() - 1.0).max(0.0);
        self.step *= exp((step_rate / damping * (length - 1.0)).min(1.0));
        // No step need be longer than the cube.
        self.step /= self.reach().max(1.0);
        self.generations += 1;
    }
}

/// An evolution path forgets at a rate, and takes a shift in.
fn follow(path: &mut [f64], shift: &[f64], rate: f64, parents: f64) {
    for (path, shift) in path.iter_mut().zip(shift) {
        *path = (1.0 - rate) * *path + (rate * (2.0 - rate) * parents).sqrt() * shift;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers::stream;

    #[test]
    fn it_follows_rosenbrock_s_valley_to_its_end() {
        let cost = |point: &Point| -> f64 {
            let x: Vec<f64> = point.iter().map(|share| 4.0 * share - 2.0).collect();
            x.array_windows().map(|[a, b]| 100.0 * square(b - a * a) + square(1.0 - a)).sum()
        };
        let mut strategy = Strategy::new(vec![0.5; 5], 0.1, 16);
        let mut chance = stream(1, "test");
        while strategy.generations < 400 && strategy.reach() > 1e-9 {
            let candidates = strategy.ask(&mut chance);
            let mut ranked: Vec<&Point> = candidates.iter().collect();
            ranked.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
            strategy.tell(&ranked);
        }
        assert!(strategy.mean.iter().all(|share| (share - 0.75).abs() < 1e-6), "{:?}", strategy.mean);
    }
}
