//! One output over one or two inputs, with the other inputs as they are for the chosen member.

use std::sync::Arc;

use egui::{Align2, Mesh, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use reflexa_drafting::document::value::brief;
use reflexa_runtime::blocks::fuzzy::RuleBase;

use super::Editing;
use crate::graph::{Graph, extent};
use crate::job::Job;
use crate::theme::Colours;
use crate::widgets::{choose, named, paint_text};

const CELLS: usize = 28;

#[derive(Clone, Default, PartialEq)]
struct Wish {
    /// The file, and the function block in it.
    source: [String; 2],
    /// The two inputs and the output, by their places among the variables.
    axes: [usize; 3],
    extents: [[f64; 2]; 2],
    /// Of all the inputs, with 0 for those on the axes.
    inputs: Vec<f64>,
}

#[derive(Default)]
pub struct Surface {
    /// Among the inputs, the inputs again, and the outputs.
    chosen: [Option<usize>; 3],
    turn: f32,
    wish: Wish,
    job: Job<Vec<f64>>,
    /// Row by row.
    heights: Vec<f64>,
}

fn share(index: usize) -> f64 {
    index as f64 / CELLS as f64
}

fn sample(base: &RuleBase, wish: &Wish) -> Vec<f64> {
    let [across, back, up] = wish.axes;
    let mut inputs = wish.inputs.clone();
    let mut heights = Vec::new();
    for row in 0..=if across == back { 0 } else { CELLS } {
        inputs[back] = egui::lerp(wish.extents[1][0]..=wish.extents[1][1], share(row));
        for column in 0..=CELLS {
            inputs[across] = egui::lerp(wish.extents[0][0]..=wish.extents[0][1], share(column));
            heights.push(base.explain(&inputs).variables[up]);
        }
    }
    heights
}

impl Surface {
    pub fn show(&mut self, ui: &mut Ui, editing: &Editing, base: &Arc<RuleBase>) {
        if base.inputs().is_empty() || base.outputs().is_empty() {
            return;
        }
        let axes = ui.horizontal(|ui| self.choose_axes(ui, base)).inner;
        let now = &editing.explanation.variables;
        let extent_of = |variable: usize| extent(base.extent(&base.variables[variable], now));
        let held = |input: usize| match brief(now[input]).parse::<f64>() {
            _ if axes.contains(&input) => 0.0,
            Ok(value) if value.is_finite() => value,
            _ => extent_of(input)[0].midpoint(extent_of(input)[1]),
        };
        let inputs = (0..base.input_count).map(held).collect();
        let extents = [axes[0], axes[1]].map(extent_of);
        let wish = Wish { source: [editing.file.text.to_owned(), base.name.clone()], axes, extents, inputs };
        if let Some(Ok(heights)) = self.job.take_result("surface") {
            self.heights = heights;
        }
        if wish != self.wish && !self.job.is_running() {
            self.wish = wish.clone();
            let base = base.clone();
            self.job = Job::start(move |_| Ok(sample(&base, &wish)));
        }
        let names = axes.map(|variable| base.variables[variable].name.as_str());
        let title = format!("Surface of {}", names[2]);
        let heights = extent(self.heights.iter().copied());
        if self.heights.len() == CELLS + 1 {
            let graph = Graph::new(ui, &title, ui.available_height(), [extents[0], heights]);
            let point = |(index, &height)| [egui::lerp(extents[0][0]..=extents[0][1], share(index)), height];
            graph.label(names[0]);
            graph.line(
                &Vec::from_iter(self.heights.iter().enumerate().map(point)),
                Stroke::new(2.0, graph.colours.accent),
            );
            graph.mark(now[axes[0]]);
        } else if !self.heights.is_empty() {
            let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::drag());
            self.turn = (self.turn + response.drag_delta().x / 150.0).clamp(-0.6, 0.9);
            let view = View {
                rect: named(response, &title).rect,
                angle: 0.6 + self.turn,
                extents: [extents[0], extents[1], heights],
                colours: editing.cx.colours,
            };
            view.paint(&painter, &self.heights, names, axes.map(|variable| now[variable]));
        }
    }

    fn choose_axes(&mut self, ui: &mut Ui, base: &RuleBase) -> [usize; 3] {
        let inputs = base.input_count;
        let mut axes = [0, inputs - 1, inputs];
        for (axis, word, name) in [
            (2, "", "Surface's output"),
            (0, "over", "Surface's first input"),
            (1, "and", "Surface's second input"),
        ] {
            let (variables, first) = if axis == 2 { (base.outputs(), inputs) } else { (base.inputs(), 0) };
            if let Some(chosen) = self.chosen[axis].filter(|&chosen| chosen < variables.len()) {
                axes[axis] = first + chosen;
            }
            if axis == 1 && inputs == 1 {
                continue;
            }
            ui.weak(word);
            let names = variables.iter().map(|variable| &variable.name);
            self.chosen[axis] =
                choose(ui, name, &base.variables[axes[axis]].name, 90.0, names).or(self.chosen[axis]);
        }
        if inputs > 2 {
            ui.weak("The other inputs are as they are now.");
        }
        axes
    }
}

/// The unit cube, seen from above and aside.
struct View {
    rect: Rect,
    angle: f32,
    extents: [[f64; 2]; 3],
    colours: Colours,
}

impl View {
    fn at(&self, [x, y, z]: [f32; 3]) -> Pos2 {
        let ground = egui::emath::Rot2::from_angle(self.angle) * vec2(x - 0.5, y - 0.5);
        let size = vec2(self.rect.width().min(1.8 * self.rect.height()), self.rect.height());
        self.rect.center() + vec2(0.55 * ground.x, -0.32 * ground.y - 0.4 * (z - 0.5)) * size
    }

    fn share(&self, axis: usize, value: f64) -> f32 {
        let [low, high] = self.extents[axis];
        ((value - low) / (high - low)).clamp(0.0, 1.0) as f32
    }

    fn paint(&self, painter: &Painter, heights: &[f64], names: [&str; 3], now: [f64; 3]) {
        painter.rect_filled(self.rect, 4, self.colours.paper);
        let floor =
            [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]].map(|[x, y]| self.at([x, y, 0.0]));
        painter.line(floor.into(), (1.0, self.colours.line));
        let edges = [
            ([0.0, 0.0, 0.0], [1.0, 0.0, 0.0], vec2(26.0, 14.0)),
            ([0.0, 0.0, 0.0], [0.0, 1.0, 0.0], vec2(-26.0, 14.0)),
            ([0.0, 1.0, 0.0], [0.0, 1.0, 1.0], vec2(-34.0, -6.0)),
        ];
        for (axis, (from, to, aside)) in edges.into_iter().enumerate() {
            self.axis(painter, axis, names[axis], [self.at(from), self.at(to)], aside);
        }
        // The far cells come first, so that the near ones cover them.
        for cell in (0..CELLS * CELLS).rev() {
            let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(across, back)| {
                let column = cell % CELLS + across;
                let row = cell / CELLS + back;
                [share(column) as f32, share(row) as f32, self.share(2, heights[row * (CELLS + 1) + column])]
            });
            if corners.iter().all(|[_, _, z]| z.is_finite()) {
                self.cell(painter, corners);
            }
        }
        if now.iter().all(|value| value.is_finite()) {
            let point = self.at([0, 1, 2].map(|axis| self.share(axis, now[axis])));
            painter.circle(point, 5.0, self.colours.text, (2.0, self.colours.paper));
        }
    }

    fn axis(&self, painter: &Painter, axis: usize, name: &str, [from, to]: [Pos2; 2], aside: Vec2) {
        painter.line_segment([from, to], (1.0, self.colours.wire));
        let [low, high] = self.extents[axis].map(brief);
        for (share, text, colour) in [
            (0.0, &*low, self.colours.faint),
            (0.5, name, self.colours.text),
            (1.0, &high, self.colours.faint),
        ] {
            let aside = if share == 0.5 { 1.5 * aside } else { 0.7 * aside };
            paint_text(
                painter,
                from.lerp(to, share) + aside,
                Align2::CENTER_CENTER,
                text,
                (12.0, colour),
                110.0,
            );
        }
    }

    fn cell(&self, painter: &Painter, corners: [[f32; 3]; 4]) {
        let mut mesh = Mesh::default();
        for corner @ [_, _, z] in corners {
            mesh.colored_vertex(self.at(corner), self.colours.accent.lerp_to_gamma(self.colours.positive, z));
        }
        mesh.add_triangle(0, 1, 2);
        mesh.add_triangle(0, 2, 3);
        painter.add(mesh);
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            painter.line_segment(
                [self.at(corners[from]), self.at(corners[to])],
                (0.5, self.colours.paper.gamma_multiply(0.5)),
            );
        }
    }
}
