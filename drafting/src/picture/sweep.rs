//! A sweep's measures against one factor, with a colour for each level of another.

use std::collections::BTreeMap;

use reflexa_studies::{Factor, Point, Sweep};

use super::Picture;
use super::chart::{Chart, MOST_PANELS, Panel, Series, Style, pale};
use crate::colours::hue;

const MOST_COLOURS: usize = 8;

/// Its levels, if all are numbers.
fn quantities(factor: &Factor) -> Option<Vec<f64>> {
    factor.levels.iter().map(|level| level.parse().ok().filter(|x: &f64| x.is_finite())).collect()
}

fn can_colour(factor: &Factor) -> bool {
    (2..=MOST_COLOURS).contains(&factor.levels.len()) && !factor.is_seed() && !factor.is_bundled()
}

/// Which factor goes where.
struct Plan<'a> {
    factors: &'a [Factor],
    across: usize,
    /// The levels along the axis, unless they are categories.
    quantities: Option<Vec<f64>>,
    coloured: Option<usize>,
}

impl<'a> Plan<'a> {
    fn new(factors: &'a [Factor]) -> Self {
        // The best for the axis is varied, is not the seed, and has numbers.
        let mut best_first: Vec<usize> = (0..factors.len()).collect();
        best_first.sort_by_key(|&index| {
            let factor = &factors[index];
            (factor.levels.len() == 1, factor.is_seed(), quantities(factor).is_none())
        });
        let across = best_first[0];
        let coloured = best_first[1..].iter().copied().find(|&index| can_colour(&factors[index]));
        Self { factors, across, quantities: quantities(&factors[across]), coloured }
    }

    fn colours(&self) -> usize {
        self.coloured.map_or(1, |factor| self.factors[factor].levels.len())
    }

    /// Within a category, the colours stand side by side.
    fn x(&self, level: usize, colour: usize) -> f64 {
        match &self.quantities {
            Some(numbers) => numbers[level],
            None => level as f64 + 0.08 * (colour as f64 - (self.colours() - 1) as f64 / 2.0),
        }
    }

    fn series(&self, points: &[Point], measure: usize, colour: usize) -> [Series; 3] {
        let mut runs = Vec::new();
        let mut by_level = BTreeMap::<usize, Vec<f64>>::new();
        for point in points {
            let level = point.levels[self.across];
            let value = point.means[measure];
            if value.is_finite() && self.coloured.is_none_or(|factor| point.levels[factor] == colour) {
                runs.push([self.x(level, colour), value]);
                by_level.entry(level).or_default().push(value);
            }
        }
        let mut means = Vec::new();
        for (level, values) in by_level {
            means.push([self.x(level, colour), values.iter().sum::<f64>() / values.len() as f64]);
        }
        means.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let is_joined = self.quantities.is_some() && !self.factors[self.across].is_bundled();
        let line = if is_joined { means.clone() } else { Vec::new() };
        [
            Series { style: Style::Dots(2.0), colour: pale(hue(colour)), points: runs },
            Series { style: Style::Line, colour: hue(colour), points: line },
            Series { style: Style::Dots(3.0), colour: hue(colour), points: means },
        ]
    }
}

/// A pale dot for each run's mean over its members, and a strong one for the mean of those.
pub fn draw(sweep: &Sweep, points: &[Point], width: f32) -> Picture {
    let plan = Plan::new(sweep.factors());
    let across = &plan.factors[plan.across];
    let mut chart =
        Chart { title: sweep.model.title().to_owned(), across: across.name.clone(), ..Chart::default() };
    if plan.quantities.is_none() {
        chart.categories = across.levels.clone();
    }
    if let Some(coloured) = plan.coloured {
        let factor = &plan.factors[coloured];
        for (index, level) in factor.levels.iter().enumerate() {
            chart.legend.push((format!("{} = {level}", factor.name), hue(index)));
        }
    }
    for (measure, name) in sweep.measures().take(MOST_PANELS).enumerate() {
        let series = (0..plan.colours()).flat_map(|colour| plan.series(points, measure, colour));
        chart.panels.push(Panel { name: name.to_owned(), series: series.collect(), value_names: Vec::new() });
    }
    chart.draw(width)
}
