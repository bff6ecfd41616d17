//! How well a fit does: its errors, what it misses, and the curves of its plot.

use super::comparison::{Comparison, Entry, Origin, Repeats};
use super::summary::Kind;
use crate::numbers::square;

const MOST_PLOTTED_PEOPLE: usize = 8;

/// Root mean squares of one behaviour's differences, in its own unit.
pub struct Errors {
    pub name: String,
    pub fitted: f64,
    /// NaN if nothing was held out.
    pub held_out: f64,
    /// Of the held-out data from the mean of the rest: the error of having no model.
    pub without_model: f64,
}

impl Errors {
    /// Whether the data's mean foretells the held-out data as well.
    pub(super) fn is_poor(&self) -> bool {
        self.held_out > 0.0 && self.held_out >= 0.95 * self.without_model
    }
}

pub struct Reached {
    pub measure: String,
    pub target: f64,
    pub value: f64,
    /// The standard error of the value.
    pub error: f64,
}

/// One person's data over time, and the fit.
pub struct Curve {
    pub name: String,
    pub person: String,
    pub points: Vec<CurvePoint>,
}

pub struct CurvePoint {
    pub time: f64,
    pub observed: f64,
    pub is_held_out: bool,
    pub fitted: f64,
    /// About 95% of runs lie between these.
    pub band: [f64; 2],
}

#[derive(Default)]
pub struct Judgement {
    pub errors: Vec<Errors>,
    pub targets: Vec<Reached>,
    pub curves: Vec<Curve>,
    pub warnings: Vec<String>,
    /// Whether the data lies further from a random model's mean than its own runs do.
    pub is_misfit: bool,
}

/// `None` for what has no level over time.
fn level_name(comparison: &Comparison, entry: &Entry) -> Option<String> {
    let Origin::Record(record) = entry.origin else { return None };
    let name = comparison.records[record].source.name();
    match entry.figure.kind {
        Kind::Value => Some(name.to_owned()),
        Kind::Count => Some(format!("{name} (count)")),
        Kind::Share => Some(format!("{name} (share of the time)")),
        Kind::Change(_) | Kind::Gaps(_) => None,
    }
}

/// The first entry of each group.
fn group_leaders(comparison: &Comparison) -> impl Iterator<Item = &Entry> {
    (0..comparison.groups).filter_map(|group| comparison.entries.iter().find(|entry| entry.group == group))
}

/// For a fit that has not seen what is held out.
pub fn errors(comparison: &Comparison, repeats: &Repeats) -> Vec<Errors> {
    let expected = comparison.expected(repeats);
    let of_part = |is_held_out: bool, value: &dyn Fn(usize, &Entry) -> f64| {
        comparison.by_group(
            |index, entry| if entry.is_held_out() == is_held_out { value(index, entry) } else { f64::NAN },
        )
    };
    let missed = |index: usize, entry: &Entry| square(expected[index] - entry.figure.value);
    let levels = of_part(false, &|_, entry| entry.figure.value);
    let [fitted, held_out] = [of_part(false, &missed), of_part(true, &missed)];
    let without_model = of_part(true, &|_, entry| square(levels[entry.group] - entry.figure.value));
    let errors = |entry: &Entry| {
        let [fitted, held_out, without_model] =
            [&fitted, &held_out, &without_model].map(|all| all[entry.group].sqrt());
        Some(Errors { name: level_name(comparison, entry)?, fitted, held_out, without_model })
    };
    group_leaders(comparison).filter_map(errors).collect()
}

fn band(mut values: Vec<f64>) -> [f64; 2] {
    values.sort_by(f64::total_cmp);
    let outside = values.len() / 40;
    [values[outside], values[values.len() - 1 - outside]]
}

impl Judgement {
    /// From runs of the final estimate that the search has not seen. That rested on `count` runs.
    pub fn add_fit(&mut self, comparison: &Comparison, repeats: &Repeats, count: u64) {
        let expected = comparison.expected(repeats);
        let chance = comparison.chance_variances(repeats);
        for (index, entry) in comparison.entries.iter().enumerate() {
            let (observed, fitted) = (entry.figure.value, expected[index]);
            match (entry.origin, level_name(comparison, entry)) {
                (Origin::Target(target), _) => {
                    let (target, _) = &comparison.targets[target];
                    let error = (chance[index] / repeats.len() as f64).sqrt();
                    let noise = (square(error) + chance[index] / count as f64 + square(target.error)).sqrt();
                    if fitted.is_nan()
                        || (fitted - observed).abs()
                            > (3.0 * noise).max(0.01 * observed.abs()).max(1e-3 * f64::from(observed == 0.0))
                    {
                        self.warnings
                            .push(format!("the fit does not reach the target for `{}`", target.measure));
                    }
                    self.targets.push(Reached {
                        measure: target.measure.clone(),
                        target: observed,
                        value: fitted,
                        error,
                    });
                }
                (Origin::Record(record), Some(name)) => {
                    let point = CurvePoint {
                        time: entry.figure.time,
                        observed,
                        is_held_out: entry.is_held_out(),
                        fitted,
                        band: band(repeats.iter().map(|run| run[index]).collect()),
                    };
                    self.add_point(name, &comparison.records[record].person, point);
                }
                _ => {}
            }
        }
        self.find_misfits(comparison, &expected, &chance, repeats);
    }

    fn add_point(&mut self, name: String, person: &str, point: CurvePoint) {
        let goes_on = |curve: &Curve| curve.points.last().is_some_and(|last| last.time <= point.time);
        if let Some(curve) = self
            .curves
            .iter_mut()
            .rev()
            .find(|curve| curve.name == name && curve.person == person)
            .filter(|curve| goes_on(curve))
        {
            curve.points.push(point);
        } else if self.curves.iter().filter(|curve| curve.name == name).count() < MOST_PLOTTED_PEOPLE {
            self.curves.push(Curve { name, person: person.to_owned(), points: vec![point] });
        }
    }

    fn find_misfits(&mut self, comparison: &Comparison, expected: &[f64], chance: &[f64], repeats: &Repeats) {
        let distances = |values: &dyn Fn(usize, &Entry) -> f64| {
            comparison.by_group(|index, entry| square(values(index, entry) - expected[index]))
        };
        let of_data = distances(&|_, entry| entry.figure.value);
        let of_runs: Vec<Vec<f64>> = repeats.iter().map(|run| distances(&|index, _| run[index])).collect();
        let usual = comparison.by_group(|index, _| chance[index]);
        let mut names = indexmap::IndexSet::new();
        for entry in group_leaders(comparison).filter(|entry| entry.is_random) {
            let Origin::Record(record) = entry.origin else { continue };
            let farthest = of_runs.iter().map(|run| run[entry.group]).fold(0.0, f64::max);
            if of_data[entry.group] > (1.5 * farthest).max(2.0 * usual[entry.group]) {
                self.is_misfit |= !entry.figure.kind.is_pattern();
                names.insert(comparison.records[record].source.name());
            }
        }
        for name in names {
            self.warnings.push(format!(
                "the data of `{name}` is unlike any run of the fit, so the model \
                lacks something, or people differ"
            ));
        }
        let is_exact = |errors: &&Errors| {
            comparison
                .records
                .iter()
                .zip(&comparison.is_random)
                .any(|(record, is_random)| !is_random && record.source.name() == errors.name)
        };
        let poor = self.errors.iter().filter(is_exact).filter(|errors| errors.is_poor());
        let advice = "the model or the ranges may be wrong";
        let warning = |name| format!("the fit foretells `{name}` no better than its mean does; {advice}");
        self.warnings.extend(poor.map(|errors| warning(&errors.name)));
    }
}
