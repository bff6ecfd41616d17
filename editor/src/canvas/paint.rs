//! Draws a figure, lit by the chosen member's values.

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, CornerRadius, FontId, Mesh, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, pos2, vec2,
};

use super::figure::Figure;
use super::node::{HEADER, Node};
use super::routing::rounded;
use crate::context::Cx;
use crate::document::outline::Part;
use crate::document::value::brief_all;
use crate::driver::live::Reading;
use crate::theme::Colours;
use crate::widgets::paint_text;

/// Below these zooms, rows and then names are too small to read.
pub const ROWS_FROM: f32 = 0.48;
const NAMES_FROM: f32 = 0.22;

pub struct Brush<'a> {
    pub painter: &'a Painter,
    pub to_screen: TSTransform,
    pub colours: Colours,
    /// Whether to draw square corners on whole pixels, which is several times cheaper.
    pub is_plain: bool,
}

pub fn reading<'a>(cx: &Cx<'a>, node: &Node, output: usize) -> Option<&'a Reading> {
    cx.live.wires.get(node.signals.get(output)?)
}

/// Whether a node is on the chain that led to the chosen action; `None` if no action is chosen.
fn is_cause(cx: &Cx, node: &Node) -> Option<bool> {
    let (explanation, path) = (&cx.why()?.explanation, format!("{}{}", cx.view.prefix, node.key.name));
    let is_in = |(cause, _): &(String, u64)| {
        cause.strip_prefix(&path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    Some(match node.key.part {
        Part::Block => explanation.chain.iter().any(is_in),
        _ => node.signals.iter().any(|signal| explanation.signals.contains(signal)),
    })
}

impl Brush<'_> {
    pub fn grid(&self) {
        let area = self.painter.clip_rect();
        let pitch = (0..)
            .map(|doubling| 32.0 * self.to_screen.scaling * 2f32.powi(doubling))
            .find(|&pitch| pitch >= 28.0)
            .unwrap_or(32.0);
        let first = area.min
            + vec2(
                (self.to_screen.translation.x - area.left()).rem_euclid(pitch),
                (self.to_screen.translation.y - area.top()).rem_euclid(pitch),
            );
        let mut dots = Mesh::default();
        for (x, y) in (0..=(area.width() / pitch) as u32)
            .flat_map(|x| (0..=(area.height() / pitch) as u32).map(move |y| (x, y)))
        {
            dots.add_colored_rect(
                Rect::from_min_size((first + pitch * vec2(x as f32, y as f32)).round(), vec2(1.0, 1.0)),
                self.colours.line,
            );
        }
        self.painter.add(dots);
    }

    /// `hovered` is the output whose wires are pointed at.
    pub fn wires(&self, figure: &Figure, cx: &Cx, hovered: Option<(usize, usize)>) {
        let zoom = self.to_screen.scaling;
        let mut plain = Mesh::default();
        for wire in &figure.wires {
            let points: Vec<Pos2> = wire.points.iter().map(|&point| self.to_screen * point).collect();
            if !Rect::from_points(&points).intersects(self.painter.clip_rect()) {
                continue;
            }
            let reading = reading(cx, &figure.nodes[wire.from.0], wire.from.1);
            let glow = reading.map_or(0.0, |reading| reading.glow);
            let is_chosen = [wire.from.0, wire.to.0]
                .iter()
                .any(|&node| cx.view.selection.contains(&figure.nodes[node].key));
            let (from, to) = (&figure.nodes[wire.from.0], &figure.nodes[wire.to.0]);
            let leads_there = cx.why().map(|why| {
                why.explanation.signals.contains(&from.signals[wire.from.1]) && is_cause(cx, to) == Some(true)
            });
            let colour = match hovered == Some(wire.from) {
                true => self.colours.accent,
                false if leads_there == Some(true) => self.colours.positive,
                false if leads_there == Some(false) => self.colours.line,
                false if is_chosen => {
                    self.colours.lit(glow).lerp_to_gamma(self.colours.accent, 0.7 * (1.0 - glow.abs()))
                }
                false => self.colours.lit(glow),
            };
            let is_vector = reading.is_some_and(|reading| reading.values.len() > 1);
            let width = (if is_vector { 2.2 } else { 1.3 } + 0.6 * glow.abs()) * zoom.clamp(0.6, 1.5);
            if !self.is_plain {
                self.painter.line(rounded(&points, 6.0 * zoom), Stroke::new(width, colour));
                continue;
            }
            for stretch in points.windows(2).map(|ends| Rect::from_two_pos(ends[0].floor(), ends[1].floor()))
            {
                plain.add_colored_rect(
                    Rect::from_min_max(stretch.min, stretch.max + vec2(1.0, 1.0) * width.round().max(1.0)),
                    colour,
                );
            }
        }
        self.painter.add(plain);
    }

    pub fn nodes(&self, nodes: &[&Node], cx: &Cx) {
        let (zoom, colours) = (self.to_screen.scaling, &self.colours);
        let (mut plain, beneath) = (Mesh::default(), self.painter.add(egui::Shape::Noop));
        for node in nodes {
            let (rect, has_problem) = (self.to_screen * node.rect, !cx.marks_on(&node.key).is_empty());
            let outline = match (cx.view.selection.contains(&node.key), has_problem) {
                _ if is_cause(cx, node) == Some(true) => Stroke::new(2.5, colours.positive),
                (true, _) => Stroke::new(2.0, colours.accent),
                (_, true) => Stroke::new(2.0, colours.error),
                _ => Stroke::new(1.0, colours.line.lerp_to_gamma(node.colour, 0.55)),
            };
            let header = rect.with_max_y(rect.top() + HEADER * zoom);
            let tint = colours.card.lerp_to_gamma(node.colour, if zoom < NAMES_FROM { 0.7 } else { 0.26 });
            if node.key.part == Part::Note {
                self.note(node, outline);
            } else if !self.is_plain {
                self.card(node, header, outline, tint);
                self.details(node, header, cx);
            } else {
                for (rect, colour) in
                    [(rect.expand(outline.width), outline.color), (rect, colours.card), (header, tint)]
                {
                    plain.add_colored_rect(Rect::from_min_max(rect.min.round(), rect.max.round()), colour);
                }
                if zoom >= ROWS_FROM {
                    self.details(node, header, cx);
                } else if zoom >= NAMES_FROM {
                    let size = (20.0 * zoom).min(11.0);
                    paint_text(
                        self.painter,
                        header.center(),
                        Align2::CENTER_CENTER,
                        &node.key.name,
                        (size, colours.text),
                        rect.width(),
                    );
                }
            }
            if is_cause(cx, node) == Some(false) {
                self.painter.rect_filled(rect.expand(5.0 * zoom), 6, colours.paper.gamma_multiply(0.55));
            }
            if has_problem {
                self.painter.circle_filled(rect.right_top(), 8.0, colours.error);
                paint_text(
                    self.painter,
                    rect.right_top(),
                    Align2::CENTER_CENTER,
                    "!",
                    (13.0, Color32::WHITE),
                    16.0,
                );
            }
        }
        self.painter.set(beneath, plain);
    }

    fn note(&self, node: &Node, outline: Stroke) {
        let (rect, zoom, colours) = (self.to_screen * node.rect, self.to_screen.scaling, &self.colours);
        self.painter.rect(
            rect,
            3,
            colours.card.lerp_to_gamma(colours.positive, 0.16),
            outline,
            StrokeKind::Outside,
        );
        let font = FontId::proportional((24.0 * zoom).round().max(2.0) / 2.0);
        let text = self.painter.layout(node.kind.clone(), font, colours.text, rect.width() - 16.0 * zoom);
        self.painter.galley(rect.min + vec2(8.0, 9.0) * zoom, text, colours.text);
    }

    fn card(&self, node: &Node, header: Rect, outline: Stroke, tint: Color32) {
        let (rect, zoom) = (self.to_screen * node.rect, self.to_screen.scaling);
        let radius =
            (zoom * if matches!(node.key.part, Part::Input | Part::Output) { 16.0 } else { 6.0 }) as u8;
        if node.is_subsystem {
            self.painter.rect_filled(rect.translate(vec2(5.0, 5.0) * zoom), radius, self.colours.line);
        }
        // Two fills take fewer vertices than a fill and a stroke.
        self.painter.rect_filled(rect.expand(outline.width), radius + outline.width as u8, outline.color);
        self.painter.rect_filled(rect, radius, tint);
        if node.rect.height() > HEADER && node.key.part == Part::Block {
            self.painter.rect_filled(
                rect.with_min_y(header.bottom()),
                CornerRadius { nw: 0, ne: 0, sw: radius, se: radius },
                self.colours.card,
            );
        }
    }

    fn details(&self, node: &Node, header: Rect, cx: &Cx) {
        let (zoom, colours, painter) = (self.to_screen.scaling, &self.colours, self.painter);
        let icon =
            Rect::from_center_size(header.left_center() + vec2(19.0 * zoom, 0.0), vec2(16.0, 14.0) * zoom);
        crate::widgets::paint_icon(painter, icon, &node.kind, node.colour.lerp_to_gamma(colours.text, 0.25));
        let (left, room) = (header.left() + 34.0 * zoom, header.width() - 34.0 * zoom);
        paint_text(
            painter,
            pos2(left, header.top() + 11.0 * zoom),
            Align2::LEFT_CENTER,
            &node.key.name,
            (12.5 * zoom, colours.text),
            room,
        );
        if !self.is_plain {
            paint_text(
                painter,
                pos2(left, header.top() + 24.0 * zoom),
                Align2::LEFT_CENTER,
                &node.kind,
                (9.0 * zoom, colours.faint),
                room,
            );
        }

        let mut taken = Vec::new();
        for (index, (port, y)) in node.outputs.iter().enumerate() {
            let (at, reading) = (self.to_screen * node.outlet(index), reading(cx, node, index));
            painter.circle_filled(at, 3.5 * zoom, colours.lit(reading.map_or(0.0, |reading| reading.glow)));
            if cx.is_probed(&node.signals[index]) {
                painter.circle_stroke(at, 6.5 * zoom, Stroke::new(1.5, colours.accent));
            }
            if *y > HEADER {
                let backing = painter.add(egui::Shape::Noop);
                let name = paint_text(
                    painter,
                    at - vec2(9.0 * zoom, 0.0),
                    Align2::RIGHT_CENTER,
                    port,
                    (10.5 * zoom, colours.text),
                    header.width() * 0.7,
                );
                if node.has_states && reading.is_some_and(|reading| reading.values == [1.0]) {
                    painter.set(
                        backing,
                        egui::Shape::rect_filled(
                            name.expand2(vec2(4.0, 0.5) * zoom),
                            4,
                            colours.positive.gamma_multiply(0.35),
                        ),
                    );
                }
                taken.push((*y, name.width() + 12.0 * zoom));
            }
            if let Some([only]) = reading
                .map(|reading| &reading.values[..])
                .filter(|values| zoom >= 0.8 && values[0].abs() >= 1e-3)
            {
                paint_text(
                    painter,
                    at + vec2(6.0, -2.0) * zoom,
                    Align2::LEFT_BOTTOM,
                    &brief_all(&[*only]),
                    (9.0 * zoom, colours.faint),
                    48.0 * zoom,
                );
            }
        }
        for (index, row) in node.rows.iter().enumerate() {
            let at = self.to_screen * node.inlet(index);
            if row.has_port && !self.is_plain {
                painter.circle_filled(at, 3.0 * zoom + 1.0, colours.wire);
                painter.circle_filled(at, 3.0 * zoom - 0.3, colours.paper);
            }
            let room = header.width()
                - 10.0 * zoom
                - taken.iter().find(|(y, _)| *y == row.y).map_or(0.0, |(_, width)| *width);
            if row.y > HEADER {
                let colour =
                    if row.has_port { colours.faint } else { node.colour.lerp_to_gamma(colours.text, 0.4) };
                paint_text(
                    painter,
                    at + vec2(9.0 * zoom, 0.0),
                    Align2::LEFT_CENTER,
                    &row.text,
                    (10.5 * zoom, colour),
                    room,
                );
            }
        }
    }

    pub fn loose_wire(&self, from: Pos2, to: Pos2) {
        let pull = vec2(((to.x - from.x).abs() / 2.0).max(24.0), 0.0);
        let stroke = Stroke::new(2.0, self.colours.accent);
        self.painter.add(egui::epaint::CubicBezierShape::from_points_stroke(
            [from, from + pull, to - pull, to],
            false,
            Color32::TRANSPARENT,
            stroke,
        ));
    }
}

/// A signal's value and recent past, for a tooltip.
pub fn tooltip(ui: &mut Ui, name: &str, reading: Option<&Reading>, colours: &Colours) {
    ui.strong(name);
    let Some(reading) = reading else {
        ui.weak("No value yet");
        return;
    };
    ui.label(brief_all(&reading.values));
    let (rect, _) = ui.allocate_exact_size(vec2(200.0, 44.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, 3, colours.paper);
    let finite = || reading.recent.iter().copied().filter(|value| value.is_finite());
    let (low, high) = (finite().fold(0.0, f32::min), finite().fold(1e-9, f32::max));
    let point = |(age, value): (usize, f32)| {
        rect.shrink(3.0).lerp_inside(vec2(1.0 - age as f32 / 300.0, (high - value) / (high - low)))
    };
    ui.painter().line(finite().rev().enumerate().map(point).collect(), Stroke::new(1.2, colours.positive));
    ui.weak("Double-click to show it in the scopes");
}
