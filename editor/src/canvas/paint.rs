//! Draws a figure, lit by the chosen member's values.

use egui::emath::TSTransform;
use egui::{Align2, Color32, CornerRadius, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, vec2};
use reflexa_drafting::document::outline::Part;
use reflexa_drafting::document::value::brief_all;

use super::aids::paint_recent;
use super::figure::{Figure, Port, Wire};
use super::node::{HEADER, Node, note_lines};
use super::routing::rounded;
use crate::context::Cx;
use crate::driver::live::Reading;
use crate::theme::Colours;
use crate::widgets::{paint_icon, paint_text};

/// Below these zooms, rows, types and names are too small to read.
pub const ROWS_FROM: f32 = 0.48;
const DETAILS_FROM: f32 = 0.8;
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
    let explanation = &cx.why()?.explanation;
    let path = format!("{}{}", cx.view.prefix, node.key.name);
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
        let mut pitch = 32.0 * self.to_screen.scaling;
        while pitch < 28.0 {
            pitch *= 2.0;
        }
        let origin = self.to_screen.translation - area.min.to_vec2();
        let first = area.min + vec2(origin.x.rem_euclid(pitch), origin.y.rem_euclid(pitch));
        let mut dots = Mesh::default();
        for x in 0..=(area.width() / pitch) as u32 {
            for y in 0..=(area.height() / pitch) as u32 {
                let at = (first + pitch * vec2(x as f32, y as f32)).round();
                dots.add_colored_rect(Rect::from_min_size(at, vec2(1.0, 1.0)), self.colours.line);
            }
        }
        self.painter.add(dots);
    }

    fn wire_colour(&self, figure: &Figure, wire: &Wire, glow: f32, cx: &Cx) -> Color32 {
        let from = &figure.nodes[wire.from.node];
        let to = &figure.nodes[wire.to.node];
        if let Some(why) = cx.why() {
            let carries_a_cause = why.explanation.signals.contains(&from.signals[wire.from.index]);
            let leads_there = carries_a_cause && is_cause(cx, to) == Some(true);
            return if leads_there { self.colours.positive } else { self.colours.line };
        }
        let lit = self.colours.lit(glow);
        if cx.view.selection.contains(&from.key) || cx.view.selection.contains(&to.key) {
            return lit.lerp_to_gamma(self.colours.accent, 0.7 * (1.0 - glow.abs()));
        }
        lit
    }

    /// `hovered` is the output whose wires are pointed at.
    pub fn wires(&self, figure: &Figure, cx: &Cx, hovered: Option<Port>) {
        let zoom = self.to_screen.scaling;
        let mut plain = Mesh::default();
        for wire in &figure.wires {
            let points: Vec<Pos2> = wire.points.iter().map(|&point| self.to_screen * point).collect();
            if !Rect::from_points(&points).intersects(self.painter.clip_rect()) {
                continue;
            }
            let reading = reading(cx, &figure.nodes[wire.from.node], wire.from.index);
            let glow = reading.map_or(0.0, |reading| reading.glow);
            let is_hovered = hovered == Some(wire.from);
            let colour =
                if is_hovered { self.colours.accent } else { self.wire_colour(figure, wire, glow, cx) };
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
        let zoom = self.to_screen.scaling;
        let colours = &self.colours;
        let mut plain = Mesh::default();
        let beneath = self.painter.add(Shape::Noop);
        for node in nodes {
            let rect = self.to_screen * node.rect;
            let has_problem = !cx.marks_on(&node.key).is_empty();
            let outline = if is_cause(cx, node) == Some(true) {
                Stroke::new(2.5, colours.positive)
            } else if cx.view.selection.contains(&node.key) {
                Stroke::new(2.0, colours.accent)
            } else if has_problem {
                Stroke::new(2.0, colours.error)
            } else {
                Stroke::new(1.0, colours.line.lerp_to_gamma(node.colour, 0.55))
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
        let rect = self.to_screen * node.rect;
        let zoom = self.to_screen.scaling;
        let colours = &self.colours;
        self.painter.rect(
            rect,
            3,
            colours.card.lerp_to_gamma(colours.positive, 0.16),
            outline,
            StrokeKind::Outside,
        );
        for (index, line) in note_lines(&node.kind, node.rect.width()).iter().enumerate() {
            let at = rect.min + vec2(8.0, 15.0 + 15.0 * index as f32) * zoom;
            paint_text(
                self.painter,
                at,
                Align2::LEFT_CENTER,
                line,
                (13.2 * zoom, colours.text),
                rect.width(),
            );
        }
    }

    fn card(&self, node: &Node, header: Rect, outline: Stroke, tint: Color32) {
        let rect = self.to_screen * node.rect;
        let zoom = self.to_screen.scaling;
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
        self.title(node, header);
        if node.has_plot
            && let Some(reading) = reading(cx, node, 0)
        {
            paint_recent(self.painter, self.to_screen * node.plot_rect(), reading, &self.colours);
        }
        let output_names: Vec<(f32, f32)> =
            (0..node.outputs.len()).filter_map(|index| self.output(node, index, cx)).collect();
        for (index, row) in node.rows.iter().enumerate() {
            let beside = output_names.iter().find(|(y, _)| *y == row.y).map_or(0.0, |(_, width)| *width);
            self.row(node, index, header.width() - beside);
        }
    }

    fn title(&self, node: &Node, header: Rect) {
        let Self { painter, colours, .. } = self;
        let zoom = self.to_screen.scaling;
        // From afar, the name takes the room of the icon and the type.
        if zoom < DETAILS_FROM {
            let style = ((17.0 * zoom).min(11.0), colours.text);
            paint_text(
                painter,
                header.center(),
                Align2::CENTER_CENTER,
                &node.key.name,
                style,
                header.width(),
            );
            return;
        }
        let icon =
            Rect::from_center_size(header.left_center() + vec2(19.0 * zoom, 0.0), vec2(16.0, 14.0) * zoom);
        paint_icon(painter, icon, &node.kind, node.colour.lerp_to_gamma(colours.text, 0.25));
        let room = header.width() - 34.0 * zoom;
        let at = header.min + vec2(34.0, 11.0) * zoom;
        paint_text(painter, at, Align2::LEFT_CENTER, &node.key.name, (12.5 * zoom, colours.text), room);
        if !self.is_plain {
            let at = header.min + vec2(34.0, 24.0) * zoom;
            paint_text(painter, at, Align2::LEFT_CENTER, &node.kind, (9.0 * zoom, colours.faint), room);
        }
    }

    /// If its name shows, gives its height in the node and the width that the name takes.
    fn output(&self, node: &Node, index: usize, cx: &Cx) -> Option<(f32, f32)> {
        let Self { painter, colours, .. } = self;
        let zoom = self.to_screen.scaling;
        let at = self.to_screen * node.outlet(index);
        let reading = reading(cx, node, index);
        let values = reading.map_or(&[][..], |reading| &reading.values);
        painter.circle_filled(at, 3.5 * zoom, colours.lit(reading.map_or(0.0, |reading| reading.glow)));
        if cx.is_probed(&node.signals[index]) {
            painter.circle_stroke(at, 6.5 * zoom, Stroke::new(1.5, colours.accent));
        }
        if let [only] = values
            && only.abs() >= 1e-3
            && zoom >= 0.8
        {
            let above = at + vec2(6.0, -2.0) * zoom;
            let style = (9.0 * zoom, colours.faint);
            paint_text(painter, above, Align2::LEFT_BOTTOM, &brief_all(values), style, 48.0 * zoom);
        }
        let (port, y) = &node.outputs[index];
        if *y <= HEADER {
            return None;
        }
        let backing = painter.add(Shape::Noop);
        let inside = at - vec2(9.0 * zoom, 0.0);
        let room = node.rect.width() * zoom * 0.7;
        let name = paint_text(painter, inside, Align2::RIGHT_CENTER, port, (10.5 * zoom, colours.text), room);
        if node.has_states && values == [1.0] {
            let lit = name.expand2(vec2(4.0, 0.5) * zoom);
            painter.set(backing, Shape::rect_filled(lit, 4, colours.positive.gamma_multiply(0.35)));
        }
        Some((*y, name.width() + 12.0 * zoom))
    }

    fn row(&self, node: &Node, index: usize, room: f32) {
        let Self { painter, colours, .. } = self;
        let zoom = self.to_screen.scaling;
        let row = &node.rows[index];
        let at = self.to_screen * node.inlet(index);
        if row.has_port && !self.is_plain {
            painter.circle_filled(at, 3.0 * zoom + 1.0, colours.wire);
            painter.circle_filled(at, 3.0 * zoom - 0.3, colours.paper);
        }
        if row.y > HEADER {
            let colour =
                if row.has_port { colours.faint } else { node.colour.lerp_to_gamma(colours.text, 0.4) };
            let inside = at + vec2(9.0 * zoom, 0.0);
            paint_text(
                painter,
                inside,
                Align2::LEFT_CENTER,
                &row.text,
                (10.5 * zoom, colour),
                room - 10.0 * zoom,
            );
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
    paint_recent(ui.painter(), rect, reading, colours);
    ui.weak("Double-click to show it in the scopes");
}
