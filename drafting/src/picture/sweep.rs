//! A sweep's measures against one factor, with a colour for each level of another.

use std::collections::BTreeMap;

use reflexa_runtime::sweep::{Point, Sweep};

use super::Picture;
use super::chart::{Chart, MOST_PANELS, Series, Style, pale};
use crate::colours::hue;

const MOST_COLOURS: usize = 8;

/// A pale dot for each run's mean over its members, and a strong one for the mean of those.
pub fn draw(sweep: &Sweep, points: &[Point]) -> Picture {
    let factors = sweep.factors();
    let numbers = |factor: usize| {
        factors[factor]
            .levels
            .iter()
            .map(|level| level.parse().ok().filter(|x: &f64| x.is_finite()))
            .collect::<Option<Vec<f64>>>()
    };
    let mut varied: Vec<usize> = (0..factors.len()).collect();
    varied.sort_by_key(|&factor| {
        (factors[factor].levels.len() == 1, factors[factor].is_seed(), numbers(factor).is_none())
    });
    let across = varied[0];
    let can_colour = |&&factor: &&usize| {
        (2..=MOST_COLOURS).contains(&factors[factor].levels.len())
            && !factors[factor].is_seed()
            && !factors[factor].is_drawn()
    };
    let (coloured, quantities) = (varied[1..].iter().find(can_colour).copied(), numbers(across));
    let colours = coloured.map_or(1, |factor| factors[factor].levels.len());
    let series = |measure: usize, colour: usize| {
        let beside = 0.08 * (colour as f64 - (colours - 1) as f64 / 2.0);
        let x = |level: usize| quantities.as_ref().map_or(level as f64 + beside, |numbers| numbers[level]);
        let own = points.iter().filter(|point| {
            coloured.is_none_or(|factor| point.levels[factor] == colour) && point.means[measure].is_finite()
        });
        let mut totals = BTreeMap::<usize, [f64; 2]>::new();
        for point in own.clone() {
            let [sum, count] = totals.entry(point.levels[across]).or_default();
            (*sum, *count) = (*sum + point.means[measure], *count + 1.0);
        }
        let mut means: Vec<[f64; 2]> =
            totals.into_iter().map(|(level, [sum, count])| [x(level), sum / count]).collect();
        means.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let line =
            if quantities.is_some() && !factors[across].is_drawn() { means.clone() } else { Vec::new() };
        [
            Series {
                style: Style::Dots(2.0),
                colour: pale(hue(colour)),
                points: own.map(|point| [x(point.levels[across]), point.means[measure]]).collect(),
            },
            Series { style: Style::Line, colour: hue(colour), points: line },
            Series { style: Style::Dots(3.0), colour: hue(colour), points: means },
        ]
    };
    let panel = |(measure, name): (usize, &str)| {
        (name.to_owned(), (0..colours).flat_map(|colour| series(measure, colour)).collect())
    };
    let keys = coloured.iter().flat_map(|&factor| {
        factors[factor].levels.iter().map(move |level| format!("{} = {level}", factors[factor].name))
    });
    let chart = Chart {
        title: sweep.model.title().to_owned(),
        across: factors[across].name.clone(),
        categories: if quantities.is_some() { Vec::new() } else { factors[across].levels.clone() },
        legend: keys.zip((0..).map(hue)).collect(),
        panels: sweep.measures().take(MOST_PANELS).enumerate().map(panel).collect(),
    };
    chart.draw()
}
