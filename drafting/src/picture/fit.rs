//! A fit over its data, or else beside its targets.

use reflexa_studies::fit::{Curve, CurvePoint, Fitted, Reached};

use super::Picture;
use super::chart::{Chart, MOST_PANELS, Panel, Series, Style, pale};
use crate::colours::hue;

/// More would only hide each other.
const MOST_DOTS: usize = 1500;
const DATA: usize = 0;
const FIT: usize = 1;
const HELD_OUT: usize = 2;

fn over_time(curve: &Curve) -> Panel {
    let line =
        |height: fn(&CurvePoint) -> f64| curve.points.iter().map(move |point| [point.time, height(point)]);
    let band = line(|point| point.band[1]).chain(line(|point| point.band[0]).rev());
    let radius = if curve.points.len() > 200 { 1.2 } else { 2.5 };
    let dots = |is_held_out: bool, colour: usize| {
        let shown = curve.points.iter().step_by(curve.points.len().div_ceil(MOST_DOTS).max(1));
        let own = shown.filter(|point| point.is_held_out == is_held_out);
        let points = own.map(|point| [point.time, point.observed]).collect();
        Series { style: Style::Dots(radius), colour: hue(colour), points }
    };
    let is_random = curve.points.iter().any(|point| point.band[0] < point.band[1]);
    let series = vec![
        Series {
            style: Style::Area,
            colour: pale(hue(FIT)),
            points: band.filter(|[_, height]| is_random && height.is_finite()).collect(),
        },
        dots(false, DATA),
        dots(true, HELD_OUT),
        Series { style: Style::Line, colour: hue(FIT), points: line(|point| point.fitted).collect() },
    ];
    let whose = if curve.person.is_empty() { String::new() } else { format!(", {}", curve.person) };
    Panel { name: format!("{}{whose}", curve.name), series, value_names: Vec::new() }
}

fn beside_target(reached: &Reached) -> Panel {
    let series = vec![
        Series::bar(0.0, 0.3, reached.target, hue(DATA)),
        Series::bar(1.0, 0.3, reached.value, hue(FIT)),
        Series::interval(1.0, [-1.0, 1.0].map(|side| reached.value + side * 2.0 * reached.error)),
    ];
    Panel { name: reached.measure.clone(), series, value_names: Vec::new() }
}

/// Where people were fitted one by one, each is drawn with their own fit.
pub fn draw(title: &str, fitted: &Fitted, width: f32) -> Picture {
    let mut chart = Chart { title: title.to_owned(), ..Chart::default() };
    let groups = fitted.groups.iter().skip(usize::from(fitted.groups.len() > 1));
    chart.panels =
        groups.flat_map(|group| &group.judgement.curves).take(MOST_PANELS).map(over_time).collect();
    if chart.panels.is_empty() {
        chart.categories = vec!["target".to_owned(), "fit".to_owned()];
        chart.panels =
            fitted.groups[0].judgement.targets.iter().take(MOST_PANELS).map(beside_target).collect();
    } else {
        chart.across = "time (s)".to_owned();
        let keys = [("data", DATA), ("held out", HELD_OUT), ("fit", FIT)];
        chart.legend = keys.map(|(name, colour)| (name.to_owned(), hue(colour))).to_vec();
    }
    chart.draw(width)
}
