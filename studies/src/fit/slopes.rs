//! How the residuals change with each param, and a step that goes by that.

use super::search::Point;
use super::trials::{Halt, Seeds, Trials};
use crate::numbers::{Root, dot};

pub fn moved(point: &Point, direction: &[f64], by: f64) -> Point {
    point.iter().zip(direction).map(|(share, along)| (share + by * along).clamp(0.0, 1.0)).collect()
}

pub fn axis(size: usize, index: usize) -> Vec<f64> {
    (0..size).map(|other| f64::from(other == index)).collect()
}

/// For each param, how the residuals change with it, over the shortest reach at which they clearly do.
pub fn slopes(trials: &Trials, best: &Point, weights: &[f64], seeds: Seeds) -> Result<Vec<Vec<f64>>, Halt> {
    let is_random = seeds.count() > 1;
    let random = || trials.comparison.entries.iter().filter(|entry| entry.is_random);
    // A change of params can shuffle the runs' chances, and so seem to change their mean.
    let shuffled: f64 =
        random().map(|entry| if entry.is_target() { 2.0 } else { 2.0 / seeds.count() as f64 }).sum();
    let mut slopes = vec![vec![0.0; weights.len()]; best.len()];
    let mut open: Vec<usize> = (0..best.len()).collect();
    let mut reach = if is_random { 0.01 } else { 1e-6 };
    while !open.is_empty() {
        let ends = |&index: &usize| [-reach, reach].map(|by| moved(best, &axis(best.len(), index), by));
        let points: Vec<Point> = open.iter().flat_map(ends).collect();
        let mut residuals = Vec::new();
        trials.run(&points, seeds, |_, repeats| residuals.push(trials.residuals(repeats, weights)))?;
        let mut pairs = points.chunks(2).zip(residuals.chunks(2));
        open.retain(|&index| {
            let Some((points, pair)) = pairs.next() else { return false };
            let change: Vec<f64> = pair[1].iter().zip(&pair[0]).map(|(above, below)| above - below).collect();
            let size = dot(&change, &change);
            if size.is_finite() {
                slopes[index] =
                    change.iter().map(|change| change / (points[1][index] - points[0][index])).collect();
            }
            size < 16.0 + 10.0 * shuffled && reach < 1.0
        });
        reach *= if is_random { 3.0 } else { 8.0 };
    }
    Ok(slopes)
}

pub fn products(slopes: &[Vec<f64>]) -> Vec<Vec<f64>> {
    slopes.iter().map(|a| slopes.iter().map(|b| dot(a, b)).collect()).collect()
}

/// Goes on from where a search has ended, by Gauss and Newton's method.
///
/// A search can stall in a narrow valley. And chance roughens a random model's cost, so that it ends in some
/// dent near the best. Slopes that are taken over a wide reach do not see the dents.
pub fn polished(trials: &Trials, mut best: Point, weights: &[f64], seeds: Seeds) -> Result<Point, Halt> {
    let is_random = seeds.count() > 1;
    // With the residuals' own seeds, the errors of both would go together, and favour a calmer model.
    let others = if is_random { Seeds::Series("slopes", 2 * seeds.count()) } else { seeds };
    for _ in 0..if is_random { 2 } else { 20 } {
        let slopes = slopes(trials, &best, weights, others)?;
        let residuals = trials.residuals(&trials.repeats(&best, seeds)?, weights);
        let cost = dot(&residuals, &residuals);
        let gradient: Vec<f64> = slopes.iter().map(|slope| dot(slope, &residuals)).collect();
        let step = Root::of(&products(&slopes)).solve(&gradient);
        let expected_gain = dot(&step, &gradient);
        let dents = if is_random { 1.0 + 6.0 * (cost / seeds.count() as f64).sqrt() } else { 0.0 };
        let tries = [1.0, 0.5, 0.2, 0.05].map(|share| moved(&best, &step, -share));
        let costs = trials.costs(&tries, seeds, weights)?;
        let Some((point, _)) = tries.into_iter().zip(costs).find(|(_, tried)| *tried < cost + dents) else {
            break;
        };
        best = point;
        if expected_gain < if is_random { 1.0 } else { 0.01 * cost / residuals.len() as f64 } {
            break;
        }
    }
    Ok(best)
}
