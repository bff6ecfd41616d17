//! A small pair of axes, with curves on it and points to drag.

use egui::{
    Align2, Color32, CursorIcon, Id, Mesh, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, pos2, vec2,
};
use reflexa_drafting::document::value::brief;
use reflexa_drafting::ticks::round_gap;

use crate::theme::{self, Colours};
use crate::widgets::{named, paint_text};

/// The width of the numbers at the left.
const SCALE: f32 = 30.0;
/// The room above the curves, for their names.
const HEAD: f32 = 20.0;

pub type Point = [f64; 2];

/// The least and the greatest value along each axis.
pub type Extents = [[f64; 2]; 2];

pub struct Graph {
    pub painter: Painter,
    pub response: Response,
    pub rect: Rect,
    pub extents: Extents,
    pub colours: Colours,
}

/// All of some numbers, and never empty.
pub fn extent(numbers: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = numbers.into_iter().filter(|number| number.is_finite());
    let [low, high] = finite.fold([f64::NAN; 2], |[low, high], number| [low.min(number), high.max(number)]);
    match high - low {
        width if width > 0.0 => [low, high],
        0.0 => [low.min(0.0), high.max(low.min(0.0) + 1.0)],
        _ => [0.0, 1.0],
    }
}

impl Graph {
    /// While a point is dragged, the axes stay as they were, so that it does not chase them.
    pub fn new(ui: &mut Ui, name: &str, height: f32, mut extents: Extents) -> Self {
        let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), height), Sense::click());
        let response = named(response, name);
        let own_handle: Option<Id> = ui.data(|data| data.get_temp(response.id));
        match ui.data(|data| data.get_temp(response.id)) {
            Some(earlier) if own_handle.is_some() && ui.ctx().dragged_id() == own_handle => extents = earlier,
            _ => _ = ui.data_mut(|data| data.insert_temp(response.id, extents)),
        }
        let colours = theme::colours(ui.ctx());
        let paper =
            Rect::from_min_max(response.rect.min + vec2(SCALE, 0.0), response.rect.max - vec2(0.0, 13.0));
        painter.rect_filled(paper, 3, colours.paper);
        let graph = Self {
            painter,
            response,
            rect: paper.shrink(8.0).with_min_y(paper.top() + HEAD),
            extents,
            colours,
        };
        let [[left, right], [low, high]] = extents;
        for height in [low, high] {
            graph.note(
                pos2(paper.left() - 3.0, graph.at([left, height]).y),
                Align2::RIGHT_CENTER,
                &brief(height),
            );
        }
        graph.note(paper.left_bottom(), Align2::LEFT_TOP, &brief(left));
        graph.note(paper.right_bottom(), Align2::RIGHT_TOP, &brief(right));
        graph
    }

    pub fn note(&self, at: Pos2, align: Align2, text: &str) {
        paint_text(&self.painter, at, align, text, (10.0, self.colours.faint), self.rect.width());
    }

    /// Names the horizontal axis.
    pub fn label(&self, across: &str) {
        self.note(self.rect.center_bottom() + vec2(0.0, 8.0), Align2::CENTER_TOP, across);
    }

    pub fn at(&self, point: Point) -> Pos2 {
        let [x, y] = [0, 1].map(|axis| {
            let [low, high] = self.extents[axis];
            let share = (point[axis] - low) / (high - low);
            if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) as f32 }
        });
        self.rect.lerp_inside(vec2(x, 1.0 - y))
    }

    /// It is rounded to what a person would type.
    pub fn point_at(&self, on_screen: Pos2) -> Point {
        let shares = [on_screen.x - self.rect.left(), self.rect.bottom() - on_screen.y];
        [0, 1].map(|axis| {
            let [low, high] = self.extents[axis];
            let exact = low + f64::from(shares[axis] / self.rect.size()[axis]) * (high - low);
            round_to(exact, (high - low) / 150.0)
        })
    }

    pub fn line(&self, points: &[Point], stroke: Stroke) {
        for &[from, to] in points.array_windows() {
            if from[1].is_finite() && to[1].is_finite() {
                self.painter.line_segment([self.at(from), self.at(to)], stroke);
            }
        }
    }

    pub fn sampled(&self, height: impl Fn(f64) -> f64) -> Vec<Point> {
        let [[low, high], _] = self.extents;
        let places = (0..=120).map(|sample| egui::lerp(low..=high, f64::from(sample) / 120.0));
        places.map(|x| [x, height(x)]).collect()
    }

    /// Between the axis and a curve, up to `level`.
    pub fn fill(&self, points: &[Point], level: f64, colour: Color32) {
        let mut strip = Mesh::default();
        for &[x, y] in points {
            strip.colored_vertex(self.at([x, 0.0]), colour);
            strip.colored_vertex(self.at([x, y.min(level)]), colour);
        }
        for last in 2..2 * points.len() as u32 {
            strip.add_triangle(last - 2, last - 1, last);
        }
        self.painter.add(strip);
    }

    /// An upright line at the present value.
    pub fn mark(&self, x: f64) {
        if x.is_finite() {
            self.painter.vline(
                self.at([x, 0.0]).x,
                self.rect.expand(4.0).y_range(),
                (1.2, self.colours.text),
            );
        }
    }

    /// Gives its response, and where it is being dragged to.
    pub fn handle(&self, ui: &Ui, name: &str, point: Point, colour: Color32) -> (Response, Option<Point>) {
        let centre = self.at(point);
        let id = self.response.id.with(name);
        let response =
            named(ui.interact(Rect::from_pos(centre).expand(6.0), id, Sense::click_and_drag()), name);
        let is_held = response.hovered() || response.dragged();
        self.painter.circle(centre, if is_held { 5.5 } else { 3.5 }, self.colours.paper, (1.8, colour));
        if is_held {
            let text = format!("{}, {}", brief(point[0]), brief(point[1]));
            self.note(
                self.rect.center_bottom() + vec2(self.rect.width() / 3.0, 8.0),
                Align2::CENTER_TOP,
                &text,
            );
        }
        if response.dragged() {
            ui.data_mut(|data| data.insert_temp(self.response.id, id));
        }
        let goal =
            response.interact_pointer_pos().filter(|_| response.dragged()).map(|goal| self.point_at(goal));
        (response.on_hover_cursor(CursorIcon::Grab), goal.filter(|goal| *goal != point))
    }
}

/// To a multiple of a round gap of at least this size.
pub fn round_to(number: f64, least_gap: f64) -> f64 {
    let gap = round_gap(least_gap);
    let rounded = (number / gap).round() * gap;
    // Adding 0 turns -0 into 0.
    format!("{rounded:.12e}").parse().unwrap_or(number) + 0.0
}
