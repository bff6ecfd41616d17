//! How far each param can go before the data speaks against it.
//!
//! Near the best point, least squares make each estimate a weighted sum of the residuals. A param is moved,
//! with the others following as the slopes say, until that sum has changed by more than its noise allows.
//! Since the model is run all the way, this also holds for few events, near limits, and for thresholds, where
//! a whole range fits equally.

use super::comparison::{Comparison, Entry, Origin, Repeats};
use super::search::Point;
use super::slopes::{axis, moved, products, slopes};
use super::summary::STRETCHES;
use super::trials::{Halt, Seeds, Trials};
use crate::numbers::{Root, Z_95, dot, square, variance};

/// Past this inflation of a param's variance by the others, they can stand in for it.
const ENTANGLED: f64 = 1e5;
/// The places that are tried at once on each side of an interval.
const RUNGS: usize = 4;

/// In shares of the param's range.
#[derive(Clone, Copy, Default)]
pub struct Interval {
    pub ends: [f64; 2],
    pub is_entangled: bool,
}

/// One param's estimate, as a sum of the residuals.
struct Estimator<'a> {
    comparison: &'a Comparison,
    weights: &'a [f64],
    /// For each residual.
    influence: Vec<f64>,
    /// How the params move along with this one.
    direction: Vec<f64>,
    is_entangled: bool,
    at_best: f64,
    /// The variance that noise in the data itself gives it.
    measured: f64,
    /// How many runs the estimate rests on.
    count: f64,
}

impl Estimator<'_> {
    /// The variance that the data's differences from the fit show, among the entries that pass a test. Errors
    /// can go together in time or within a person, so the greatest of three estimates counts.
    fn shown_variance(&self, residuals: &[f64], counts: impl Fn(bool) -> bool) -> f64 {
        let comparison = self.comparison;
        let noise = comparison.by_group(|index, _| square(residuals[index]));
        let mut apart = 0.0;
        let mut stretches = [0.0; STRETCHES];
        let mut people = indexmap::IndexMap::<&str, f64>::new();
        for ((entry, influence), residual) in comparison.entries.iter().zip(&self.influence).zip(residuals) {
            if let (Origin::Record(record), true) = (entry.origin, counts(entry.is_random)) {
                apart += square(*influence) * noise[entry.group];
                stretches[entry.figure.stretch] += influence * residual;
                *people.entry(&comparison.records[record].person).or_default() += influence * residual;
            }
        }
        let entries = comparison.entries.len() as f64;
        let spare = (entries - self.direction.len() as f64).max(1.0);
        // With few to spare, the noise itself is in doubt. This is Student's t over z, as a series.
        let doubt = 1.0 + (1.21 + (1.44 + 1.3 / spare) / spare) / spare;
        let apart = apart * entries / spare * square(doubt);
        let by_person = people.len() as f64 * variance(people.values().copied());
        apart.max(dot(&stretches, &stretches)).max(if people.len() > 1 { by_person } else { 0.0 })
    }

    /// The variance that the errors of the targets give it. One without any is as exact as its weight says.
    fn of_targets(&self) -> f64 {
        let part = |((entry, influence), weight): ((&Entry, &f64), &f64)| match entry.origin {
            Origin::Target(_) if !entry.is_random => square(*influence),
            Origin::Target(target) => square(influence * weight * self.comparison.targets[target].0.error),
            Origin::Record(_) => 0.0,
        };
        self.comparison.entries.iter().zip(&self.influence).zip(self.weights).map(part).sum()
    }

    /// The variance that the model's own chance gives it, at the point of these runs.
    fn by_chance(&self, repeats: &Repeats) -> f64 {
        let of_run = |run: &Vec<f64>, is_target: bool| -> f64 {
            let parts = self.comparison.entries.iter().zip(run).zip(self.influence.iter().zip(self.weights));
            let parts = parts.filter(|((entry, _), _)| entry.is_target() == is_target);
            let part = |((entry, value), (influence, weight)): ((&Entry, &f64), (&f64, &f64))| {
                (value - entry.figure.value) * influence * weight
            };
            parts.map(part).filter(|part| part.is_finite()).sum()
        };
        let [of_data, of_targets] = [false, true]
            .map(|is_target| variance(Vec::from_iter(repeats.iter().map(|run| of_run(run, is_target)))));
        // The data is one draw. The estimate's own runs add their error to that.
        of_data * (1.0 + 1.0 / self.count) + of_targets / self.count
    }

    fn allowed(&self, repeats: &Repeats) -> f64 {
        Z_95 * (self.measured + self.by_chance(repeats)).sqrt()
    }

    /// 1 at the end of the interval.
    fn strain(&self, repeats: &Repeats) -> f64 {
        let residuals = self.comparison.residuals(&self.comparison.expected(repeats), self.weights);
        match (dot(&self.influence, &residuals) - self.at_best).abs() {
            0.0 => 0.0,
            change => (change / self.allowed(repeats)).min(f64::INFINITY),
        }
    }
}

/// The search for one end of an interval. Distances are from the best point, and each has its strain.
struct End {
    param: usize,
    sign: f64,
    room: f64,
    inside: [f64; 2],
    outside: Option<[f64; 2]>,
    /// The first distance to try.
    usual: f64,
    is_narrowed: bool,
}

impl End {
    /// Distances double until one is outside. The bracket is then narrowed once.
    fn rungs(&mut self) -> Vec<f64> {
        let [inside, _] = self.inside;
        match self.outside {
            None if inside >= self.room => Vec::new(),
            None => {
                let first = if inside > 0.0 { 2.0 * inside } else { self.usual / 2.0 };
                let mut rungs: Vec<f64> =
                    (0..RUNGS).map(|rung| (first * f64::from(1 << rung)).min(self.room)).collect();
                rungs.dedup();
                rungs
            }
            Some(_) if std::mem::replace(&mut self.is_narrowed, true) => Vec::new(),
            Some([outside, _]) => {
                (1..RUNGS).map(|rung| inside + (outside - inside) * rung as f64 / RUNGS as f64).collect()
            }
        }
    }

    /// In rising order.
    fn take(&mut self, distance: f64, strain: f64) {
        if self.outside.is_none_or(|[outside, _]| distance < outside) {
            if strain > 1.0 {
                self.outside = Some([distance, strain])
            } else {
                self.inside = [distance, strain]
            }
        }
    }

    fn distance(&self) -> f64 {
        let [near, low] = self.inside;
        match self.outside {
            None => self.room,
            // It jumps, somewhere in between.
            Some([far, high]) if high > 2.0 => far,
            Some([far, high]) => near + (far - near) * (1.0 - low) / (high - low),
        }
    }
}

/// `repeats` are the best point's runs with these `seeds`. The fit itself rested on `count` others.
pub fn find(
    trials: &Trials,
    best: &Point,
    repeats: &Repeats,
    weights: &[f64],
    seeds: Seeds,
    count: u64,
    is_misfit: bool,
) -> Result<Vec<Interval>, Halt> {
    let comparison = &trials.comparison;
    if comparison.targets.is_empty() && comparison.entries.len() < best.len() + 2 {
        // So few numbers can be met whatever their noise is.
        return Ok(vec![Interval { ends: [0.0, 1.0], is_entangled: false }; best.len()]);
    }
    let slopes = slopes(trials, best, weights, seeds)?;
    let products = products(&slopes);
    let root = Root::of(&products);
    let residuals = trials.residuals(repeats, weights);
    let estimator = |param: usize| {
        let column = root.solve(&axis(best.len(), param));
        let influence: Vec<f64> = (0..weights.len())
            .map(|entry| slopes.iter().zip(&column).map(|(slope, by)| slope[entry] * by).sum())
            .collect();
        let mut estimator = Estimator {
            comparison,
            weights,
            at_best: dot(&influence, &residuals),
            influence,
            direction: column.iter().map(|by| by / column[param]).collect(),
            is_entangled: column[param] * products[param][param] > ENTANGLED,
            measured: 0.0,
            count: count as f64,
        };
        estimator.measured =
            estimator.shown_variance(&residuals, |is_random| !is_random) + estimator.of_targets();
        if is_misfit {
            // The data varies more than the model can.
            let shown = estimator.shown_variance(&residuals, |is_random| is_random);
            estimator.measured += (shown - estimator.by_chance(repeats)).max(0.0);
        }
        estimator
    };
    let estimators: Vec<Estimator> = (0..best.len()).map(estimator).collect();
    let mut ends = Vec::new();
    for (param, estimator) in estimators.iter().enumerate() {
        for (sign, room) in [(-1.0, best[param]), (1.0, 1.0 - best[param])] {
            let usual = estimator.allowed(repeats).max(1e-7).min(room);
            let inside = [if estimator.is_entangled { room } else { 0.0 }, 0.0];
            ends.push(End { param, sign, room, inside, outside: None, usual, is_narrowed: false });
        }
    }
    loop {
        let rungs: Vec<(usize, f64)> = ends
            .iter_mut()
            .enumerate()
            .flat_map(|(end, own)| own.rungs().into_iter().map(move |rung| (end, rung)))
            .collect();
        if rungs.is_empty() {
            break;
        }
        let point = |&(end, distance): &(usize, f64)| {
            moved(best, &estimators[ends[end].param].direction, ends[end].sign * distance)
        };
        let points: Vec<Point> = rungs.iter().map(point).collect();
        trials.run(&points, seeds, |index, repeats| {
            let (end, distance) = rungs[index];
            let strain = estimators[ends[end].param].strain(repeats);
            ends[end].take(distance, strain);
        })?;
    }
    let interval = |(pair, estimator): (&[End], &Estimator)| Interval {
        ends: [&pair[0], &pair[1]].map(|end| {
            if end.outside.is_none() {
                end.sign.max(0.0)
            } else {
                best[end.param] + end.sign * end.distance()
            }
        }),
        is_entangled: estimator.is_entangled,
    };
    Ok(ends.chunks(2).zip(&estimators).map(interval).collect())
}
