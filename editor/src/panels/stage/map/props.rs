//! Draws the shapes of the `prop` block.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Shape, Stroke, Vec2};
use reflexa_stage::{Prop, Shape as PropShape};

use super::from_above;
use super::people::{Person, direction};
use super::projection::Map;
use crate::theme::{self, Colours};

/// In the order of the theme's hues.
const COLOURS: [&str; 8] = ["blue", "orange", "green", "pink", "violet", "yellow", "teal", "red"];
const BOARD: f32 = 0.08;

/// How far it reaches down the screen, in metres.
pub fn depth(prop: &Prop) -> f32 {
    match prop.kind.shape {
        PropShape::Board | PropShape::Jet => prop.size * prop.heading.sin().abs().max(BOARD),
        PropShape::Door | PropShape::Screen => prop.size * prop.heading.cos().abs().max(BOARD),
        _ => prop.size,
    }
}

pub fn paint(painter: &Painter, map: &Map, prop: &Prop, time: f32, colours: &Colours) {
    let at = map.to_screen(from_above(prop.place));
    let r = prop.size * map.scale;
    let ahead = direction(prop.heading);
    if !(prop.shown > 0.0 && r > 0.0 && r < 1e5 && at.is_finite()) {
        return;
    }
    let mut painter = painter.clone();
    painter.multiply_opacity(prop.shown);
    let colour = COLOURS.iter().position(|name| *name == prop.kind.colour).map_or(theme::PORT, theme::hue);
    let light = colour.lerp_to_gamma(Color32::WHITE, 0.35);
    let edge = Stroke::new(1.0, colour.lerp_to_gamma(Color32::BLACK, 0.4));
    let slab = |length: f32, width: f32| {
        [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
            .map(|(x, y)| at + ahead * x * length + ahead.rot90() * y * width)
            .to_vec()
    };
    let round = |count: u32| {
        (0..count)
            .map(move |index| (index as f32, direction(prop.heading + index as f32 * TAU / count as f32)))
    };
    match prop.kind.shape {
        PropShape::Box | PropShape::House => {
            _ = painter.add(Shape::convex_polygon(slab(r, 0.65 * r), colour, edge))
        }
        PropShape::Lectern => _ = painter.add(Shape::closed_line(slab(0.35 * r, 1.3 * r), (1.5, colour))),
        PropShape::Door | PropShape::Screen => {
            _ = painter.add(Shape::convex_polygon(slab(BOARD * r, r), colour, edge))
        }
        PropShape::Board | PropShape::Jet => {
            _ = painter.add(Shape::convex_polygon(slab(r, BOARD * r), colour, edge))
        }
        PropShape::Area => {
            _ = painter.add(Shape::convex_polygon(
                slab(r, r),
                colour.gamma_multiply(0.05),
                (1.0, colour.gamma_multiply(0.5)),
            ));
        }
        PropShape::Ring => _ = painter.circle(at, r, colour.gamma_multiply(0.12), (2.0, colour)),
        PropShape::Dome => {
            painter.circle(at, r, colour, edge);
            for (_, out) in round(8) {
                painter.line_segment([at, at + out * r], edge);
            }
            painter.circle(at, 0.3 * r, light, edge);
        }
        PropShape::Tree => {
            for (_, out) in round(7) {
                painter.circle(at + out * 0.6 * r, 0.4 * r, colour, edge);
            }
            painter.circle_filled(at, 0.68 * r, colour);
            painter.circle_filled(at - Vec2::splat(0.15 * r), 0.35 * r, light.gamma_multiply(0.5));
        }
        PropShape::Blot => {
            for (index, out) in round(5) {
                painter.circle_filled(at + out * 0.5 * r, (0.55 - 0.07 * index) * r, colour);
            }
        }
        PropShape::Flame => {
            for ring in 1..=6 {
                painter.circle_filled(at, r * (1.0 + 0.25 * ring as f32), colour.gamma_multiply(0.04));
            }
            for (share, colour) in
                [(1.0, theme::hue(7)), (0.7, colour), (0.4, Color32::from_rgb(0xff, 0xe0, 0x70))]
            {
                for (index, out) in round(9) {
                    let tip = out * share * r * (0.9 + 0.2 * (time * 9.0 + index * 2.4 + share * 5.0).sin());
                    let side = out.rot90() * 0.5 * share * r;
                    painter.add(Shape::convex_polygon(
                        vec![at + side, at + tip, at - side],
                        colour,
                        Stroke::NONE,
                    ));
                }
            }
        }
        PropShape::Rotor | PropShape::Helicopter => {
            for (_, out) in round(4) {
                painter.add(Shape::convex_polygon(
                    vec![at, at + out * r, at + (out * 0.8 + out.rot90() * 0.4) * r],
                    light,
                    edge,
                ));
            }
            painter.circle(at, 0.18 * r, colour, edge);
        }
        PropShape::Person => {
            Person { actor: &prop.actor(0.0, true), at, radius: r / 1.55, colour }
                .paint(&painter, colours.error);
        }
        PropShape::Disc => _ = painter.circle(at, r, colour, edge),
    }
}
