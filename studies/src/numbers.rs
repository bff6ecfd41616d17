//! The little statistics and linear algebra that studies need. A library's would not give the same bits on
//! every processor.

use reflexa_runtime::blocks::random::{self, Stream};

/// The normal quantile that leaves 2.5% on each side.
pub const Z_95: f64 = 1.959963984540054;

/// NaN for no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Of a sample. 0 for fewer than two values.
pub fn variance(values: impl IntoIterator<Item = f64, IntoIter: Clone>) -> f64 {
    let values = values.into_iter();
    let centre = mean(values.clone());
    let count = values.clone().count() as f64;
    if count < 2.0 { 0.0 } else { values.map(|value| square(value - centre)).sum::<f64>() / (count - 1.0) }
}

pub fn square(x: f64) -> f64 {
    x * x
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Random numbers for one purpose, which follow from the model's seed.
pub fn stream(seed: u64, purpose: &str) -> Stream {
    Stream::new(random::key(seed, purpose), 0, 0)
}

/// One of a series of seeds for runs. No two series have one in common, but by a very rare chance.
pub fn seed_of(seed: u64, series: &str, index: u64) -> u64 {
    random::key(seed, series).wrapping_add(index)
}

/// A coordinate of a point of a scrambled Sobol sequence, from 0 to 1.
pub fn scattered(seed: u64, point: u64, axis: usize) -> f64 {
    // The library's sequence has 65,536 points, so a longer one goes on with another scrambling.
    let scrambling = seed_of(seed, "scatter", point >> 16) as u32;
    sobol_burley::sample(point as u32 & 0xffff, axis as u32, scrambling).into()
}

/// The lower triangle `l` of a symmetric matrix `l l'`, by Cholesky's method.
pub struct Root(Vec<Vec<f64>>);

impl Root {
    /// A matrix that is singular within rounding is taken as only just not so.
    pub fn of(matrix: &[Vec<f64>]) -> Self {
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for (index, given) in matrix.iter().enumerate() {
            let mut row = Vec::new();
            for (column, above) in rows.iter().enumerate() {
                row.push((given[column] - dot(&row, above)) / above[column]);
            }
            row.push((given[index] - dot(&row, &row)).max(1e-12 * given[index]).max(1e-200).sqrt());
            rows.push(row);
        }
        Self(rows)
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    /// The reverse of [`times`](Self::times).
    pub fn under(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = Vec::new();
        for (index, row) in self.0.iter().enumerate() {
            solution.push((vector[index] - dot(row, &solution)) / row[index]);
        }
        solution
    }

    /// The vector that the whole matrix turns into this one.
    pub fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = self.under(vector);
        for (index, row) in self.0.iter().enumerate().rev() {
            solution[index] /= row[index];
            for earlier in 0..index {
                solution[earlier] -= row[earlier] * solution[index];
            }
        }
        solution
    }
}
