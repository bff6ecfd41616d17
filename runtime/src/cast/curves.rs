//! What cues give to inputs: a value, or a curve in time.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::math::interpolate;
use reflexa_source::document::ports::{Between, Setting};
use reflexa_source::formula::literal;
use reflexa_source::problem::Problems;
use reflexa_source::text::tree::{Entry, Node};
use reflexa_source::time;
use serde::Serialize;

use super::assignment::spread;
use crate::compile::program::Inputs;

#[derive(Clone, Copy, Serialize)]
struct Point {
    /// Both count from the cue.
    step: u64,
    time: f64,
    value: f64,
}

/// It gives its value on every step from its first point to its last.
#[derive(Clone, Serialize)]
pub struct Curve {
    pub elements: Range<usize>,
    /// `None` for everyone.
    pub members: Option<Vec<Range<usize>>>,
    pub start: u64,
    /// At least one.
    points: Arc<[Point]>,
    is_linear: bool,
    /// A pulse has no value between its points.
    is_pulse: bool,
}

impl Curve {
    /// The points up to a step that is not before the start, and those after it.
    fn split(&self, step: u64) -> (&[Point], &[Point]) {
        self.points.split_at(self.points.partition_point(|point| point.step <= step - self.start))
    }

    /// The step of its last point.
    pub fn end(&self) -> u64 {
        self.start.saturating_add(self.points[self.points.len() - 1].step)
    }

    /// Has a plain value last until a step. A true curve stays as it is.
    pub fn hold_until(&mut self, end: u64) {
        if let [only] = *self.points
            && !self.is_pulse
            && end > self.end()
        {
            self.points = [only, Point { step: end - self.start, ..only }].into();
            self.is_linear = false;
        }
    }

    pub fn value(&self, step: u64, h: f64) -> Option<f64> {
        let since = step.checked_sub(self.start)?;
        let (past, future) = self.split(step);
        let last = past.last()?;
        match future.first() {
            Some(next) if self.is_linear && !self.is_pulse => {
                Some(interpolate([last.time, last.value], [next.time, next.value], since as f64 * h))
            }
            Some(_) if !self.is_pulse => Some(last.value),
            _ => (last.step == since).then_some(last.value),
        }
    }

    /// The first step after this one on which it gives a value.
    pub fn next_step(&self, step: u64) -> Option<u64> {
        let (past, future) = if step < self.start { (&[][..], &*self.points) } else { self.split(step) };
        let next = self.start.saturating_add(future.first()?.step);
        Some(if past.is_empty() || self.is_pulse { next } else { step + 1 })
    }
}

/// Has each plain value last as long as the earlier curves that it interrupts, which would else undo it
/// on the next step. The curves are in order of time.
pub fn outlast_earlier(curves: &mut [Curve]) {
    let mut ends: HashMap<usize, u64> = HashMap::new();
    for curve in curves {
        let earlier =
            curve.elements.clone().filter_map(|element| ends.get(&element).copied()).max().unwrap_or(0);
        curve.hold_until(earlier);
        let end = curve.end();
        ends.extend(curve.elements.clone().map(|element| (element, end.max(earlier))));
    }
}

/// Reads the curves of one cue.
pub struct CurveReader<'a> {
    pub inputs: &'a Inputs,
    pub members: Option<Vec<Range<usize>>>,
    pub start: u64,
    pub h: f64,
}

impl CurveReader<'_> {
    fn curve(&self, input: &Setting, elements: Range<usize>, points: &[[f64; 2]], is_linear: bool) -> Curve {
        let point =
            |&[time, value]: &[f64; 2]| Point { step: time::steps(time.max(0.0), self.h), time, value };
        Curve {
            elements,
            members: self.members.clone(),
            start: self.start,
            points: points.iter().map(point).collect(),
            is_linear,
            is_pulse: input.between == Between::Pulse,
        }
    }

    /// Reads `name = value`, or `name = { points = [[time, value], ..] }`.
    pub fn read(&self, entry: &Entry, problems: &mut Problems) -> Option<Vec<Curve>> {
        let (input, elements) = problems.check(&entry.location, self.inputs.find(&entry.key))?;
        let what = format!("input `{}`", entry.key);
        let node = &entry.value;
        if node.is_table() {
            let [points, between] = node.keys(&what, ["points", "between"], problems);
            let between =
                between.and_then(|between| between.choice("`between`", &["linear", "hold"], problems));
            let points = read_points(points.unwrap_or(node), input, &what, problems)?;
            return Some(vec![self.curve(input, elements, &points, between != Some("hold"))]);
        }
        let given = literal::read(node, &what, problems)?;
        let values = problems.check(&node.location, spread(&what, &given.elements, elements.len()))?;
        let mut curves = Vec::new();
        for (element, value) in elements.zip(values) {
            let value = problems.check(&node.location, input.limits.check(&what, value))?;
            curves.push(self.curve(input, element..element + 1, &[[0.0, value]], false));
        }
        Some(curves)
    }

    /// A sound's level for each step, then silence. Of a vector, it goes into the first element.
    pub fn of_sound(&self, input: &Setting, element: usize, levels: &[f64]) -> Curve {
        let mut points = Vec::new();
        for (step, level) in (0..).zip(levels.iter().chain(&[0.0])) {
            points.push([time::seconds(step, self.h), level.min(input.limits.max).max(input.limits.min)]);
        }
        self.curve(input, element..element + 1, &points, false)
    }
}

fn read_points(list: &Node, input: &Setting, what: &str, problems: &mut Problems) -> Option<Vec<[f64; 2]>> {
    let mut points: Vec<[f64; 2]> = Vec::new();
    for node in list.items() {
        let pair =
            if node.is_table() { Vec::new() } else { literal::read(node, "a point", problems)?.elements };
        let &[time, value] = &pair[..] else { break };
        if !time.is_finite() || points.last().is_some_and(|[earlier, _]| time < *earlier) {
            problems.error(&node.location, format!("{what}: the points must be in order of time"));
            return None;
        }
        points.push([time, problems.check(&node.location, input.limits.check(what, value))?]);
    }
    if points.is_empty() || points.len() < list.items().len() {
        let help = "write pairs of seconds and values, as in { points = [[0, 0], [2, 1]] }".to_owned();
        problems.error(&list.location, format!("{what}: this is not a valid curve")).help(help);
        return None;
    }
    Some(points)
}
