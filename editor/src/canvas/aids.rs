//! Draws what helps to read a figure: frames, stubs, and the plots on blocks.

use egui::{Align2, Painter, Rect, Shape, Stroke, StrokeKind, vec2};

use super::figure::{Figure, Port};
use super::paint::{Brush, ROWS_FROM, reading};
use crate::context::Cx;
use crate::driver::live::{RECENT_STEPS, Reading};
use crate::panels::plot::paint_lines;
use crate::theme::Colours;
use crate::widgets::paint_text;

impl Brush<'_> {
    pub fn frames(&self, figure: &Figure, cx: &Cx) {
        let Self { painter, colours, .. } = self;
        let zoom = self.to_screen.scaling;
        for frame in &figure.frames {
            let rect = self.to_screen * frame.rect;
            let outline = if cx.view.selection.contains(&frame.key) {
                Stroke::new(2.0, colours.accent)
            } else {
                Stroke::new(1.0, frame.colour.gamma_multiply(0.4))
            };
            painter.rect(rect, 8.0 * zoom, frame.colour.gamma_multiply(0.06), outline, StrokeKind::Inside);
            let grip = [rect.max - vec2(10.0, 3.0), rect.max - vec2(3.0, 10.0)];
            painter.line_segment(grip, outline);
            // A title stays readable when the blocks no longer are.
            let style = ((15.0 * zoom).max(12.0), frame.colour.lerp_to_gamma(colours.text, 0.45));
            let at = rect.min + vec2(10.0, 15.0) * zoom;
            paint_text(painter, at, Align2::LEFT_CENTER, &frame.title, style, rect.width() - 12.0 * zoom);
        }
    }

    /// Pointing at a stub shows all that its signal goes to.
    pub fn stubs(&self, figure: &Figure, cx: &Cx, hovered: Option<Port>) {
        let Self { painter, colours, .. } = self;
        let zoom = self.to_screen.scaling;
        if zoom >= ROWS_FROM {
            for (output, ends) in figure.stub_starts() {
                let glow =
                    reading(cx, &figure.nodes[output.node], output.index).map_or(0.0, |reading| reading.glow);
                let [start, end] = ends.map(|end| self.to_screen * end);
                painter.line_segment([start, end], (1.3, colours.lit(glow)));
                let tip = [vec2(0.0, -4.0), vec2(6.0, 0.0), vec2(0.0, 4.0)].map(|corner| end + corner * zoom);
                painter.add(Shape::convex_polygon(tip.into(), colours.lit(glow), Stroke::NONE));
            }
            for tag in &figure.tags {
                let rect = self.to_screen * tag.rect;
                if !self.is_plain && rect.intersects(painter.clip_rect()) {
                    painter.rect_filled(rect, 7.0 * zoom, colours.line);
                    let style = (10.0 * zoom, colours.text);
                    paint_text(
                        painter,
                        rect.center(),
                        Align2::CENTER_CENTER,
                        &tag.text,
                        style,
                        rect.width() + 4.0,
                    );
                }
            }
        }
        for wire in figure.wires.iter().filter(|wire| wire.is_stub && Some(wire.from) == hovered) {
            let (from, to) = figure.ends(wire);
            self.loose_wire(self.to_screen * from, self.to_screen * to);
        }
    }
}

/// A signal's last few seconds.
pub fn paint_recent(painter: &Painter, rect: Rect, reading: &Reading, colours: &Colours) {
    painter.rect_filled(rect, 3, colours.paper);
    let finite = || reading.recent.iter().copied().filter(|value| value.is_finite());
    let low = finite().fold(0.0, f32::min);
    let high = finite().fold(1e-9, f32::max);
    let point = |(age, value): (usize, f32)| {
        rect.shrink(3.0)
            .lerp_inside(vec2(1.0 - age as f32 / RECENT_STEPS as f32, (high - value) / (high - low)))
    };
    let mut line: Vec<_> = finite().rev().enumerate().map(point).collect();
    line.reverse();
    paint_lines(painter, vec![line], Stroke::new(1.2, colours.positive));
}
