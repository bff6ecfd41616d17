//! Plots above one another, on one horizontal axis.

use ecolor::Color32;
use emath::{Pos2, Rect, pos2, vec2};

use super::{Anchor, Picture, cut_short};
use crate::colours::LIGHT;
use crate::ticks::{multiples, round_gap};

/// Further plots would be too small to read.
pub const MOST_PANELS: usize = 16;
pub const USUAL_WIDTH: f32 = 800.0;
const LEFT: f32 = 64.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// A point that is no number is a gap.
    Line,
    Dots(f32),
    Area,
}

pub struct Series {
    pub style: Style,
    pub colour: Color32,
    pub points: Vec<[f64; 2]>,
}

impl Series {
    pub fn bar(x: f64, width: f64, height: f64, colour: Color32) -> Self {
        let [left, right] = [x - width / 2.0, x + width / 2.0];
        Self {
            style: Style::Area,
            colour,
            points: vec![[left, 0.0], [left, height], [right, height], [right, 0.0]],
        }
    }

    pub fn interval(x: f64, ends: [f64; 2]) -> Self {
        Self { style: Style::Line, colour: LIGHT.text, points: ends.map(|end| [x, end]).to_vec() }
    }
}

pub struct Panel {
    pub name: String,
    pub series: Vec<Series>,
    /// They take the place of the numbers on its axis.
    pub value_names: Vec<(f64, String)>,
}

#[derive(Default)]
pub struct Chart {
    pub title: String,
    pub across: String,
    /// The names of 0, 1 and so on along the axis, where those are no quantities.
    pub categories: Vec<String>,
    pub legend: Vec<(String, Color32)>,
    pub panels: Vec<Panel>,
}

/// The least and the greatest of the finite values, moved apart if they are as good as equal.
fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    for value in values.filter(|value| value.is_finite()) {
        low = low.min(value);
        high = high.max(value);
    }
    let low = low.clamp(-1e300, 1e300);
    let high = high.clamp(-1e300, 1e300);
    let span = high - low;
    if span > 1e-9 * high.abs() && span > 1e-300 {
        [low, high]
    } else if span < 0.0 || low == 0.0 {
        [0.0, 1.0]
    } else {
        [low - 0.5 * low.abs(), high + 0.5 * low.abs()]
    }
}

/// Round numbers, about so many, each with its text.
pub fn ticks([low, high]: [f64; 2], count: f64) -> Vec<(f64, String)> {
    let label = |value: f64| {
        let is_plain = value == 0.0 || (1e-4..1e6).contains(&value.abs());
        if is_plain { value.to_string() } else { format!("{value:e}") }
    };
    let values = multiples(round_gap((high - low) / count), low, high);
    values.take(40).map(|value| (value, label(value))).collect()
}

/// An entry of the legend, at its place.
struct LegendKey {
    at: Pos2,
    name: String,
    colour: Color32,
}

impl Chart {
    pub fn draw(&self, width: f32) -> Picture {
        let right = width - 24.0;
        let keys = self.legend_keys(width);
        let top = keys.last().map_or(32.0, |key| key.at.y + 12.0);
        let height = (420.0 / self.panels.len().max(1) as f32).clamp(96.0, 300.0);
        let bottom = top + height * self.panels.len() as f32;
        let mut picture =
            Picture::new(Rect::from_min_max(Pos2::ZERO, pos2(width, bottom + 46.0)), &self.title);
        picture.text(pos2(LEFT, 18.0), Anchor::Start, &cut_short(&self.title, 90), 14.0, LIGHT.text);
        for LegendKey { at, name, colour } in keys {
            picture.line([at, at + vec2(14.0, 0.0)], 3.0, colour);
            picture.text(at + vec2(20.0, 0.0), Anchor::Start, &name, 11.0, LIGHT.text);
        }

        let ([first, last], marks) = self.horizontal_axis();
        let x = |value: f64| LEFT + ((value - first) / (last - first)) as f32 * (right - LEFT);
        for (index, panel) in self.panels.iter().enumerate() {
            let ys = top + height * index as f32 + 24.0..=top + height * (index + 1) as f32;
            let area = Rect::from_x_y_ranges(LEFT..=right, ys);
            let above = area.left_top() - vec2(0.0, 10.0);
            picture.text(above, Anchor::Start, &cut_short(&panel.name, 100), 11.5, LIGHT.text);
            for (value, _) in &marks {
                picture.line([pos2(x(*value), area.top()), pos2(x(*value), area.bottom())], 0.5, LIGHT.line);
            }
            draw_panel(&mut picture, area, panel, x);
        }
        for (value, text) in &marks {
            picture.text(pos2(x(*value), bottom + 12.0), Anchor::Middle, text, 10.5, LIGHT.text);
        }
        picture.text(
            pos2((LEFT + right) / 2.0, bottom + 32.0),
            Anchor::Middle,
            &self.across,
            11.5,
            LIGHT.text,
        );
        picture
    }

    fn legend_keys(&self, room: f32) -> Vec<LegendKey> {
        let mut keys = Vec::new();
        let mut at = pos2(LEFT, 40.0);
        for (name, colour) in &self.legend {
            let name = cut_short(name, 48);
            let width = 34.0 + 6.4 * name.chars().count() as f32;
            if at.x + width > room {
                at = pos2(LEFT, at.y + 16.0);
            }
            keys.push(LegendKey { at, name, colour: *colour });
            at.x += width;
        }
        keys
    }

    /// Its ends, and its marks.
    fn horizontal_axis(&self) -> ([f64; 2], Vec<(f64, String)>) {
        let count = self.categories.len();
        if count == 0 {
            let points = self.panels.iter().flat_map(|panel| &panel.series).flat_map(|series| &series.points);
            let across = extent(points.map(|point| point[0]));
            return (across, ticks(across, 10.0));
        }
        let letters = 110 / count.min(16);
        let named = self.categories.iter().enumerate().step_by(count.div_ceil(16));
        let marks = named.map(|(index, name)| (index as f64, cut_short(name, letters))).collect();
        ([-0.5, count as f64 - 0.5], marks)
    }
}

fn draw_panel(picture: &mut Picture, area: Rect, panel: &Panel, x: impl Fn(f64) -> f32) {
    let Panel { series, value_names, .. } = panel;
    let heights = series.iter().flat_map(|series| &series.points).map(|point| point[1]);
    let [low, high] = extent(heights.chain(value_names.iter().map(|(value, _)| *value)));
    let y = |value: f64| {
        area.bottom() - 4.0 - ((value.clamp(low, high) - low) / (high - low)) as f32 * (area.height() - 8.0)
    };
    let mut marks = ticks([low, high], f64::from(area.height() / 22.0).min(7.0));
    if !value_names.is_empty() {
        marks = value_names.iter().map(|(value, name)| (*value, cut_short(name, 11))).collect();
        // Of names that would overlap, the lower stays.
        marks.dedup_by(|upper, lower| y(lower.0) - y(upper.0) < 9.0);
    } else if marks.len() < 2 {
        // One number alone would give no scale.
        marks = ticks([low, high], 5.0);
    }
    for (value, text) in marks {
        picture.line([pos2(area.left(), y(value)), pos2(area.right(), y(value))], 0.5, LIGHT.line);
        picture.text(pos2(area.left() - 6.0, y(value)), Anchor::End, &text, 10.0, LIGHT.faint);
    }
    picture.line([area.left_top(), area.left_bottom(), area.right_bottom()], 0.8, LIGHT.faint);

    let is_gap = |point: &[f64; 2]| !point[0].is_finite() || !point[1].is_finite();
    for Series { style, colour, points } in series {
        for stretch in points.split(is_gap).filter(|stretch| !stretch.is_empty()) {
            let mut places: Vec<Pos2> = stretch.iter().map(|point| pos2(x(point[0]), y(point[1]))).collect();
            places.dedup();
            match *style {
                Style::Dots(radius) => {
                    for place in places {
                        picture.dot(place, radius, *colour);
                    }
                }
                Style::Line if places.len() == 1 => picture.dot(places[0], 1.2, *colour),
                Style::Line => picture.line(places, 1.3, *colour),
                Style::Area => picture.line(places, 0.0, *colour),
            }
        }
    }
}

pub fn pale(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(Color32::WHITE, 0.7)
}
