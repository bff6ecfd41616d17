//! Draws tracks against time.

use std::ops::Range;

use egui::{Align2, Color32, ColorImage, Painter, Pos2, Rangef, Rect, Stroke, pos2};
use reflexa_drafting::document::value::brief;
use reflexa_drafting::ticks::{multiples, round_gap};

use crate::driver::track::{Extent, Track};
use crate::theme::{self, Colours};
use crate::widgets::paint_text;

pub fn action_colour(name: &str) -> Color32 {
    theme::hue(if name == "startle" { 7 } else { name.bytes().map(usize::from).sum::<usize>() % 7 })
}

/// The steps that lie along some pixels.
#[derive(Clone, Copy)]
pub struct Axis {
    pub pixels: Rangef,
    pub first: f64,
    pub steps: f64,
}

impl Axis {
    pub fn x(&self, step: f64) -> f32 {
        self.pixels.min + ((step - self.first) / self.steps) as f32 * self.pixels.span()
    }

    pub fn step(&self, x: f32) -> f64 {
        self.first + f64::from((x - self.pixels.min) / self.pixels.span()) * self.steps
    }

    /// The step that the pointer is nearest to, if it is over the plots.
    pub fn cursor(&self, plots: &egui::Response) -> Option<u64> {
        Some(self.step(plots.hover_pos()?.x).round().max(0.0) as u64)
    }

    /// The steps in sight, in at most about `most` slices. They do not shift as the axis scrolls.
    pub fn slices(&self, most: f32) -> impl Iterator<Item = Range<u64>> + use<> {
        let length = (self.steps / f64::from(most.max(1.0))).ceil().max(1.0) as u64;
        (self.first.max(0.0) as u64 / length..=(self.first + self.steps) as u64 / length)
            .map(move |slice| slice * length..(slice + 1) * length)
    }

    /// Round times, with their places.
    pub fn ticks(&self, h: f64) -> impl Iterator<Item = (f64, f32)> {
        let least = self.steps * h * 80.0 / f64::from(self.pixels.span().max(1.0));
        let times = multiples(round_gap(least), self.first.max(0.0) * h, (self.first + self.steps) * h);
        times.map(move |time| (time, self.x(time / h)))
    }
}

/// The lines of one member's track. Each slice shows its whole extent, and one without values is a gap.
pub fn lines(track: &Track, member: usize, axis: &Axis, y: impl Fn(f32) -> f32) -> Vec<Vec<Pos2>> {
    let mut lines = Vec::new();
    let mut line: Vec<Pos2> = Vec::new();
    for slice in axis.slices(axis.pixels.span() / 1.5) {
        let x = axis.x(slice.start as f64);
        let [low, high] = track.over(member..member + 1, slice);
        if low.is_nan() {
            lines.push(std::mem::take(&mut line));
            continue;
        }
        // The nearer end comes first.
        let mut points = [pos2(x, y(low)), pos2(x, y(high))];
        if line.last().is_some_and(|last| (last.y - points[1].y).abs() < (last.y - points[0].y).abs()) {
            points.reverse();
        }
        for point in points {
            match &mut line[..] {
                [.., last] if *last == point => {}
                [.., before, last] if before.y == point.y && last.y == point.y => *last = point,
                _ => line.push(point),
            }
        }
    }
    lines.push(line);
    lines.retain(|line| !line.is_empty());
    lines
}

/// Piece by piece, since a joined line would grow spikes where it turns right round.
pub fn paint_lines(painter: &Painter, lines: Vec<Vec<Pos2>>, stroke: Stroke) {
    // Most pieces are upright, and far cheaper as plain rectangles.
    let mut upright = egui::Mesh::default();
    for mut line in lines {
        // A lone point is a dot.
        if let [only] = line[..] {
            line.push(only);
        }
        for &[a, b] in line.array_windows() {
            if (b.x - a.x <= 2.5 && (a.y - b.y).abs() >= 1.0) || a == b {
                let rect = Rect::from_two_pos(a, b);
                upright.add_colored_rect(
                    rect.expand2(egui::vec2((stroke.width - rect.width()).max(0.0), stroke.width) / 2.0),
                    stroke.color,
                );
            } else {
                painter.line_segment([a, b], stroke);
            }
        }
    }
    painter.add(upright);
}

/// A range to draw in, which takes in 0 and is never empty.
pub fn scale([low, high]: Extent) -> Extent {
    let low = low.min(0.0);
    let high = high.max(0.0);
    if low < high { [low, high] } else { [0.0, 1.0] }
}

pub fn paint_scale(painter: &Painter, rect: Rect, [low, high]: Extent, colours: &Colours) {
    for (value, at, align) in
        [(high, rect.left_top(), Align2::RIGHT_TOP), (low, rect.left_bottom(), Align2::RIGHT_BOTTOM)]
    {
        paint_text(
            painter,
            at - egui::vec2(3.0, 0.0),
            align,
            &brief(value.into()),
            (9.5, colours.faint),
            36.0,
        );
    }
}

/// In place of the scale. Of names that would overlap, the lower stays.
pub fn paint_value_names(
    painter: &Painter,
    rect: Rect,
    names: &[(f64, String)],
    y: impl Fn(f32) -> f32,
    colours: &Colours,
) {
    let mut free_above = f32::INFINITY;
    for (value, name) in names {
        let y = y(*value as f32);
        if y > free_above {
            continue;
        }
        free_above = y - 8.0;
        painter.hline(rect.x_range(), y, (1.0, colours.line.gamma_multiply(0.5)));
        paint_text(
            painter,
            pos2(rect.left() - 3.0, y),
            Align2::RIGHT_CENTER,
            name,
            (9.5, colours.faint),
            56.0,
        );
    }
}

/// Every member as a line of pixels, and the steps that the picture spans.
pub fn raster(
    track: &Track,
    members: usize,
    axis: &Axis,
    height: f32,
    colours: &Colours,
) -> (ColorImage, Range<u64>) {
    let slices: Vec<Range<u64>> = axis.slices(axis.pixels.span() / 2.0).collect();
    let rows = members.min(height.max(1.0) as usize);
    let [low, high] = scale(track.extent);
    let mut image = ColorImage::filled([slices.len(), rows], colours.paper);
    for (column, slice) in slices.iter().enumerate() {
        for row in 0..rows {
            let [least, most] = track.over(row * members / rows..(row + 1) * members / rows, slice.clone());
            let (colour, share) =
                if -least > most { (colours.negative, least / low) } else { (colours.positive, most / high) };
            image[(column, row)] =
                colours.paper.lerp_to_gamma(colour, if share > 0.0 { share.min(1.0) } else { 0.0 });
        }
    }
    (image, slices.first().map_or(0, |slice| slice.start)..slices.last().map_or(0, |slice| slice.end))
}
