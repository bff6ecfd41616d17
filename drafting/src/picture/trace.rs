//! A run's signals over time, gathered in flat memory.

use reflexa_runtime::{Batch, Simulation};

use super::Picture;
pub use super::chart::MOST_PANELS;
use super::chart::{Chart, Panel, Series, Style, pale};
use crate::colours::hue;

/// With more members, their mean and their range are drawn.
const MOST_LINES: usize = 8;
const MOST_SLICES: usize = 1600;

/// A stretch of time, with the least and the greatest value of each curve, so that no spike is lost.
struct Slice {
    time: f64,
    rows: u64,
    extents: Vec<[f64; 2]>,
}

pub struct TracePlot {
    title: String,
    /// Each with the names of its values.
    columns: Vec<(String, Vec<(f64, String)>)>,
    members: Vec<String>,
    slices: Vec<Slice>,
    rows_a_slice: u64,
}

fn widen(extent: &mut [f64; 2], [low, high]: [f64; 2]) {
    *extent = [extent[0].min(low), extent[1].max(high)];
}

fn widen_members(extents: &mut [[f64; 2]], values: &[f64]) {
    for (extent, &value) in extents.iter_mut().zip(values) {
        if value.is_finite() {
            widen(extent, [value; 2]);
        }
    }
}

/// The first extent is that of the members, and the second that of their mean.
fn widen_crowd(extents: &mut [[f64; 2]], values: &[f64]) {
    let mut sum = 0.0;
    let mut count = 0.0;
    for &value in values.iter().filter(|value| value.is_finite()) {
        widen(&mut extents[0], [value; 2]);
        sum += value;
        count += 1.0;
    }
    widen(&mut extents[1], [sum / count; 2]);
}

impl TracePlot {
    pub fn new(simulation: &Simulation) -> Self {
        let column = |name: &str| {
            let value_names = simulation.model().signal(name).map(|signal| signal.value_names().to_vec());
            (name.to_owned(), value_names.unwrap_or_default())
        };
        Self {
            title: simulation.model().title().to_owned(),
            columns: simulation.columns().take(MOST_PANELS).map(column).collect(),
            members: simulation.model().members().take(MOST_LINES + 1).map(str::to_owned).collect(),
            slices: Vec::new(),
            rows_a_slice: 1,
        }
    }

    fn is_crowd(&self) -> bool {
        self.members.len() > MOST_LINES
    }

    /// Each member has one; a crowd has its range and its mean.
    fn curves(&self) -> usize {
        if self.is_crowd() { 2 } else { self.members.len() }
    }

    pub fn add(&mut self, batch: &Batch) {
        let curves = self.curves();
        let is_crowd = self.is_crowd();
        for (row, time) in batch.times().enumerate() {
            if self.slices.last().is_none_or(|slice| slice.rows >= self.rows_a_slice) {
                self.thin();
                self.slices.push(Slice {
                    time,
                    rows: 0,
                    extents: vec![[f64::NAN; 2]; curves * self.columns.len()],
                });
            }
            let Some(slice) = self.slices.last_mut() else { continue };
            slice.rows += 1;
            for (column, extents) in slice.extents.chunks_mut(curves).enumerate() {
                let values = batch.values(row, column);
                if is_crowd {
                    widen_crowd(extents, values);
                } else {
                    widen_members(extents, values);
                }
            }
        }
    }

    /// Halves the slices, once there are too many.
    fn thin(&mut self) {
        if self.slices.len() < MOST_SLICES {
            return;
        }
        let mut slices = std::mem::take(&mut self.slices).into_iter();
        while let (Some(mut first), Some(second)) = (slices.next(), slices.next()) {
            for (extent, other) in first.extents.iter_mut().zip(second.extents) {
                widen(extent, other);
            }
            self.slices.push(first);
        }
        self.rows_a_slice *= 2;
    }

    fn series(&self, column: usize, curve: usize) -> Series {
        let extents =
            self.slices.iter().map(|slice| (slice.time, slice.extents[column * self.curves() + curve]));
        if self.is_crowd() && curve == 0 {
            let known = extents.filter(|(_, [low, _])| low.is_finite());
            let lower_edge = known.clone().map(|(time, [low, _])| [time, low]);
            let upper_edge = known.rev().map(|(time, [_, high])| [time, high]);
            let points = lower_edge.chain(upper_edge);
            return Series { style: Style::Area, colour: pale(hue(0)), points: points.collect() };
        }
        let mut points = Vec::<[f64; 2]>::new();
        for (time, [low, high]) in extents {
            let is_falling = points.last().is_some_and(|last| last[1] > (low + high) / 2.0);
            points.extend(if is_falling { [[time, high], [time, low]] } else { [[time, low], [time, high]] });
        }
        Series { style: Style::Line, colour: hue(if self.is_crowd() { 0 } else { curve }), points }
    }

    pub fn draw(&self) -> Picture {
        let legend = match self.members.len() {
            1 => Vec::new(),
            _ if self.is_crowd() => {
                vec![("mean of the members".to_owned(), hue(0)), ("their range".to_owned(), pale(hue(0)))]
            }
            _ => self.members.iter().cloned().zip((0..).map(hue)).collect(),
        };
        let panel = |(column, (name, value_names)): (usize, (String, _))| Panel {
            name,
            series: (0..self.curves()).map(|curve| self.series(column, curve)).collect(),
            value_names,
        };
        let panels = self.columns.iter().cloned().enumerate().map(panel).collect();
        Chart { title: self.title.clone(), across: "time (s)".to_owned(), legend, panels, ..Chart::default() }
            .draw(super::USUAL_WIDTH)
    }
}
