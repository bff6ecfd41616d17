//! Sobol indices as bars, with a plot for each measure.

use reflexa_studies::sensitivity::{Index, Indices};

use super::Picture;
use super::chart::{Chart, MOST_PANELS, Panel, Series};
use crate::colours::hue;

const BAR: f64 = 0.3;

fn panel(of_measure: &[Index]) -> Panel {
    let mut series = Vec::new();
    for (place, index) in of_measure.iter().enumerate() {
        for (order, share) in [index.first, index.total].into_iter().enumerate() {
            let x = place as f64 + BAR * (order as f64 - 0.5);
            series.push(Series::bar(x, BAR, share.value, hue(order)));
            series.push(Series::interval(x, [share.low, share.high]));
        }
    }
    Panel { name: of_measure[0].measure.clone(), series, value_names: Vec::new() }
}

pub fn draw(title: &str, indices: &Indices, width: f32) -> Picture {
    let by_measure = || indices.all.chunk_by(|a, b| a.measure == b.measure);
    let chart = Chart {
        title: title.to_owned(),
        across: "share of the variance, by param".to_owned(),
        categories: by_measure().take(1).flatten().map(|index| index.param.clone()).collect(),
        legend: vec![("first: alone".to_owned(), hue(0)), ("total: with the others".to_owned(), hue(1))],
        panels: by_measure().take(MOST_PANELS).map(panel).collect(),
    };
    chart.draw(width)
}
