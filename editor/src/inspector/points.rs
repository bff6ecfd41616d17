//! A curve through points that can be dragged, added and removed.

use egui::{Stroke, Ui};

use crate::graph::{Graph, Point, extent};
use crate::widgets::hint;

/// More would cover each other.
const MOST_HANDLES: usize = 80;

pub struct Points<'a> {
    pub name: &'a str,
    /// What the horizontal axis is.
    pub across: &'a str,
    pub points: &'a [Point],
    pub is_linear: bool,
    /// Of the values, and the least place along the axis.
    pub limits: (f64, f64),
    pub start: f64,
    /// Where along the axis the run is.
    pub now: f64,
}

impl Points<'_> {
    /// Gives all the points once one is changed.
    pub fn show(&self, ui: &mut Ui) -> Option<Vec<Point>> {
        let points = self.points;
        let [left, right] = extent(points.iter().map(|[x, _]| *x));
        let heights = extent(points.iter().map(|[_, y]| *y));
        let graph = Graph::new(ui, &format!("Curve of {}", self.name), 130.0, [[left, right], heights]);
        graph.label(self.across);
        graph.line(&self.corners(), Stroke::new(1.6, graph.colours.accent));
        if (left..=right).contains(&self.now) {
            graph.mark(self.now);
        }
        if points.len() > MOST_HANDLES {
            hint(ui, &format!("{} points, which are too many to drag.", points.len()));
            return None;
        }
        let mut changed = points.to_vec();
        for (index, &point) in points.iter().enumerate() {
            let name = format!("Point {} of {}", index + 1, self.name);
            let (handle, goal) = graph.handle(ui, &name, point, graph.colours.accent);
            if let Some([x, y]) = goal {
                let before = points[..index].last().map_or(self.start, |[x, _]| *x);
                let after = points.get(index + 1).map_or(f64::INFINITY, |[x, _]| *x);
                changed[index] = [x.max(before).min(after), y.max(self.limits.0).min(self.limits.1)];
            }
            if (handle.double_clicked() || handle.secondary_clicked()) && points.len() > 2 {
                changed.remove(index);
            }
        }
        if graph.response.double_clicked()
            && let Some(pointer) = graph.response.interact_pointer_pos()
        {
            let [x, y] = graph.point_at(pointer);
            let new = [x.max(self.start), y.max(self.limits.0).min(self.limits.1)];
            changed.insert(changed.partition_point(|[other, _]| *other <= new[0]), new);
        }
        hint(ui, "Drag a point. Double-click to add or remove one.");
        (changed != points).then_some(changed)
    }

    fn corners(&self) -> Vec<Point> {
        let mut corners: Vec<Point> = Vec::new();
        // Of a long table, no more are drawn than could be seen.
        for &point in self.points.iter().step_by(1 + self.points.len() / 2000) {
            if let Some(&[_, held]) = corners.last().filter(|_| !self.is_linear) {
                corners.push([point[0], held]);
            }
            corners.push(point);
        }
        corners
    }
}
