//! Draws a chart, with the chosen member's active states lit.

use egui::{Align2, Painter, Pos2, Rect, Response, Shape, Stroke, StrokeKind, Ui, vec2};
use reflexa_drafting::document::outline::{Key, Part};
use reflexa_drafting::figure::chart::{Arrow, LINE};

use super::{ChartPage, Drag};
use crate::context::{ChartPart, Cx};
use crate::widgets::{label_area, paint_text};

impl ChartPage {
    pub(super) fn paint(&self, ui: &Ui, response: &Response, painter: &Painter, cx: &Cx) {
        painter.rect_filled(response.rect, 4, cx.colours.paper);
        let pointer = ui.input(|input| input.pointer.latest_pos()).unwrap_or_default();
        let point = self.to_screen.inverse() * pointer;
        let mut order = self.chart.outside_in();
        let mut target = None;
        if let Some(Drag::Move(moving, _)) = self.drag {
            order.sort_by_key(|&state| self.chart.is_within(state, moving));
            target = self.nest_at(moving, point);
        }
        for state in order {
            self.state(ui, painter, state, target == Some(state), cx);
        }
        for arrow in &self.chart.arrows {
            self.arrow(ui, painter, arrow, cx);
        }
        if let Some(Drag::Connect(from)) = self.drag {
            paint_arrow(
                painter,
                vec![self.to_screen * self.dot(from), pointer],
                Stroke::new(2.0, cx.colours.accent),
            );
        }
        if let Some(mark) = cx.marks_on(&Key::new(Part::Block, &self.block)).first() {
            let at = response.rect.left_bottom() + vec2(8.0, -6.0);
            let style = (12.5, cx.colours.error);
            paint_text(
                painter,
                at,
                Align2::LEFT_BOTTOM,
                mark.problem.message(),
                style,
                response.rect.width() - 16.0,
            );
        }
    }

    fn state(&self, ui: &Ui, painter: &Painter, index: usize, is_target: bool, cx: &Cx) {
        let state = &self.chart.states[index];
        let colours = cx.colours;
        let zoom = self.to_screen.scaling;
        let rect = self.to_screen * state.rect;
        let signal = cx.signal(&Key::new(Part::Block, &self.block), &state.name);
        let is_active = cx.live.wires.get(&signal).is_some_and(|reading| reading.values == [1.0]);
        let has_parts = self.chart.states.iter().any(|other| other.parent == Some(index));
        let fill = if has_parts { colours.panel } else { colours.card };
        let glow = if has_parts { 0.08 } else { 0.3 };
        let outline = if is_target || cx.view.in_chart == Some(ChartPart::State(state.name.clone())) {
            Stroke::new(2.0, colours.accent)
        } else {
            Stroke::new(1.2, if is_active { colours.positive } else { colours.wire })
        };
        let fill = fill.lerp_to_gamma(colours.positive, if is_active { glow } else { 0.0 });
        painter.rect(rect, 12.0 * zoom, fill, outline, StrokeKind::Inside);
        let style = ((13.5 * zoom).max(10.0), colours.text);
        let at =
            rect.min + vec2(12.0, if has_parts || !state.caption.is_empty() { 15.0 } else { 24.0 }) * zoom;
        let name =
            paint_text(painter, at, Align2::LEFT_CENTER, &state.name, style, rect.width() - 12.0 * zoom);
        let at = if has_parts { name.right_center() + vec2(8.0, 1.0) } else { at + vec2(0.0, 18.0 * zoom) };
        paint_text(
            painter,
            at,
            Align2::LEFT_CENTER,
            &state.caption,
            (10.5 * zoom, colours.faint),
            rect.right() - at.x,
        );
        if state.is_first {
            let start = rect.min + vec2(-12.0, -12.0) * zoom;
            painter.circle_filled(start, 4.0 * zoom, colours.text);
            paint_arrow(
                painter,
                vec![start, rect.min + vec2(3.0, 3.0) * zoom],
                Stroke::new(1.2, colours.text),
            );
        }
        let dot = self.to_screen * self.dot(index);
        painter.circle(dot, 4.0, colours.paper, (1.5, colours.accent));
        let title = format!("state {}", state.name);
        label_area(ui, self.to_screen * self.heading(index), &title);
        label_area(ui, Rect::from_pos(dot).expand(4.0), &format!("{title}, dot"));
        if is_active {
            label_area(ui, Rect::from_pos(rect.min).expand(1.0), &format!("{title} is active"));
        }
    }

    fn arrow(&self, ui: &Ui, painter: &Painter, arrow: &Arrow, cx: &Cx) {
        let colours = cx.colours;
        let is_selected = cx.view.in_chart == Some(ChartPart::Transition(arrow.transition));
        let stroke =
            if is_selected { Stroke::new(2.2, colours.accent) } else { Stroke::new(1.4, colours.faint) };
        paint_arrow(painter, arrow.points.iter().map(|&point| self.to_screen * point).collect(), stroke);
        let zoom = self.to_screen.scaling;
        let rect = self.to_screen * arrow.label_rect;
        let style = (11.5 * zoom, if is_selected { colours.accent } else { colours.text });
        for (index, line) in arrow.lines.iter().enumerate() {
            let backing = painter.add(Shape::Noop);
            let at = rect.center_top() + vec2(0.0, LINE * zoom * index as f32);
            let words = paint_text(painter, at, Align2::CENTER_TOP, line, style, rect.width() + 12.0);
            painter
                .set(backing, Shape::rect_filled(words.expand(1.0), 3, colours.paper.gamma_multiply(0.85)));
        }
        let from = arrow.from.map_or("any", |from| &self.chart.states[from].name);
        label_area(
            ui,
            rect,
            &format!(
                "transition {} from {from} to {}",
                arrow.transition + 1,
                self.chart.states[arrow.to].name
            ),
        );
    }
}

fn paint_arrow(painter: &Painter, points: Vec<Pos2>, stroke: Stroke) {
    if let [.., before, tip] = points[..] {
        let back = (before - tip).normalized() * 9.0;
        let head = vec![tip, tip + back + back.rot90() * 0.42, tip + back - back.rot90() * 0.42];
        painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
    }
    painter.line(points, stroke);
}
