//! Plots above one another, on one horizontal axis.

use ecolor::Color32;
use emath::{Pos2, Rect, pos2, vec2};

use super::{Anchor, Picture, cut_short};
use crate::colours::LIGHT;

/// Further plots would be too small to read.
pub const MOST_PANELS: usize = 16;
const WIDTH: f32 = 800.0;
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

#[derive(Default)]
pub struct Chart {
    pub title: String,
    pub across: String,
    /// The names of 0, 1 and so on along the axis, where those are no quantities.
    pub categories: Vec<String>,
    pub legend: Vec<(String, Color32)>,
    pub panels: Vec<(String, Vec<Series>)>,
}

/// Never empty.
fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let [low, high] = values
        .filter(|value| value.is_finite())
        .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)]);
    let [low, high] = [low.clamp(-1e300, 1e300), high.clamp(-1e300, 1e300)];
    match high - low {
        span if span > 1e-9 * high.abs() && span > 1e-300 => [low, high],
        span if span < 0.0 || low == 0.0 => [0.0, 1.0],
        _ => [low - 0.5 * low.abs(), high + 0.5 * low.abs()],
    }
}

/// Round numbers, about so many, each with its text.
fn ticks([low, high]: [f64; 2], count: f64) -> Vec<(f64, String)> {
    let decade = 10f64.powf(((high - low) / count).log10().floor());
    let gap = [1.0, 2.0, 5.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|gap| (high - low) / gap <= count)
        .unwrap_or(10.0 * decade);
    let label = |tick: i64| {
        let value: f64 = format!("{:.11e}", tick as f64 * gap).parse().unwrap_or(0.0);
        (
            value,
            if value == 0.0 || (1e-4..1e6).contains(&value.abs()) {
                value.to_string()
            } else {
                format!("{value:e}")
            },
        )
    };
    ((low / gap - 1e-9).ceil() as i64..=(high / gap + 1e-9).floor() as i64).take(40).map(label).collect()
}

impl Chart {
    pub fn draw(&self) -> Picture {
        let (mut keys, mut at) = (Vec::new(), pos2(LEFT, 40.0));
        for (name, colour) in &self.legend {
            let name = cut_short(name, 48);
            let width = 34.0 + 6.4 * name.chars().count() as f32;
            at = if at.x + width > WIDTH { pos2(LEFT, at.y + 16.0) } else { at };
            keys.push((at, name, *colour));
            at.x += width;
        }
        let (top, height) = (
            at.y + if keys.is_empty() { -8.0 } else { 12.0 },
            (420.0 / self.panels.len().max(1) as f32).clamp(96.0, 300.0),
        );
        let bottom = top + height * self.panels.len() as f32;
        let mut picture =
            Picture::new(Rect::from_min_max(Pos2::ZERO, pos2(WIDTH, bottom + 46.0)), &self.title);
        picture.text(pos2(LEFT, 18.0), Anchor::Start, &cut_short(&self.title, 90), 14.0, LIGHT.text);
        for (at, name, colour) in keys {
            picture.line([at, at + vec2(14.0, 0.0)], 3.0, colour);
            picture.text(at + vec2(20.0, 0.0), Anchor::Start, &name, 11.0, LIGHT.text);
        }
        let (across, marks) = self.horizontal_axis();
        let x = |value: f64| {
            LEFT + ((value - across[0]) / (across[1] - across[0])) as f32 * (WIDTH - LEFT - 24.0)
        };
        for (index, (name, series)) in self.panels.iter().enumerate() {
            let area = Rect::from_x_y_ranges(
                LEFT..=WIDTH - 24.0,
                top + height * index as f32 + 24.0..=top + height * (index + 1) as f32,
            );
            picture.text(
                area.left_top() - vec2(0.0, 10.0),
                Anchor::Start,
                &cut_short(name, 100),
                11.5,
                LIGHT.text,
            );
            for (value, _) in &marks {
                picture.line([pos2(x(*value), area.top()), pos2(x(*value), area.bottom())], 0.5, LIGHT.line);
            }
            panel(&mut picture, area, series, x);
        }
        marks.iter().for_each(|(value, text)| {
            picture.text(pos2(x(*value), bottom + 12.0), Anchor::Middle, text, 10.5, LIGHT.text)
        });
        picture.text(
            pos2((LEFT + WIDTH - 24.0) / 2.0, bottom + 32.0),
            Anchor::Middle,
            &self.across,
            11.5,
            LIGHT.text,
        );
        picture
    }

    fn horizontal_axis(&self) -> ([f64; 2], Vec<(f64, String)>) {
        let count = self.categories.len();
        if count == 0 {
            let across = extent(
                self.panels
                    .iter()
                    .flat_map(|(_, series)| series)
                    .flat_map(|series| &series.points)
                    .map(|point| point[0]),
            );
            return (across, ticks(across, 10.0));
        }
        let named = self.categories.iter().enumerate().step_by(count.div_ceil(16));
        (
            [-0.5, count as f64 - 0.5],
            named.map(|(index, name)| (index as f64, cut_short(name, 110 / count.min(16)))).collect(),
        )
    }
}

fn panel(picture: &mut Picture, area: Rect, series: &[Series], x: impl Fn(f64) -> f32) {
    let range @ [low, high] = extent(series.iter().flat_map(|series| &series.points).map(|point| point[1]));
    let y = |value: f64| {
        area.bottom() - 4.0 - ((value.clamp(low, high) - low) / (high - low)) as f32 * (area.height() - 8.0)
    };
    // One number alone would give no scale.
    let roomy = f64::from(area.height() / 22.0).min(7.0);
    let marks = Some(ticks(range, roomy)).filter(|marks| marks.len() > 1);
    for (value, text) in marks.unwrap_or_else(|| ticks(range, 5.0)) {
        picture.line([pos2(area.left(), y(value)), pos2(area.right(), y(value))], 0.5, LIGHT.line);
        picture.text(pos2(area.left() - 6.0, y(value)), Anchor::End, &text, 10.0, LIGHT.faint);
    }
    picture.line([area.left_top(), area.left_bottom(), area.right_bottom()], 0.8, LIGHT.faint);
    for Series { style, colour, points } in series {
        for run in
            points.split(|point| !point.iter().all(|value| value.is_finite())).filter(|run| !run.is_empty())
        {
            let mut places: Vec<Pos2> = run.iter().map(|point| pos2(x(point[0]), y(point[1]))).collect();
            places.dedup();
            match *style {
                Style::Dots(radius) => {
                    places.into_iter().for_each(|place| picture.dot(place, radius, *colour))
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
