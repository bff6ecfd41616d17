//! The transitions of a chart, bowed around its states, with their labels apart.

use std::collections::HashMap;

use emath::{Pos2, Rect, Vec2, vec2};
use toml_edit::Item;

use super::Chart;
use crate::document::toml::{entries, find, names};
use crate::document::value;
use crate::figure::node::wrapped;

/// The height of a label's line.
pub const LINE: f32 = 14.0;
const LETTERS: usize = 20;
const MOST_LINES: usize = 3;
const PIECES: usize = 20;

pub struct Arrow {
    /// Its place among the transitions. One that leaves several states has an arrow from each.
    pub transition: usize,
    /// `None` for any state beside its target.
    pub from: Option<usize>,
    pub to: usize,
    /// Of its label.
    pub lines: Vec<String>,
    pub label_rect: Rect,
    pub points: Vec<Pos2>,
}

impl Arrow {
    fn label_size(&self) -> Vec2 {
        let letters = self.lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        vec2((letters as f32 * 5.8 + 10.0).min(150.0), LINE * self.lines.len().max(1) as f32)
    }
}

impl Chart {
    pub(super) fn read_arrows(&mut self, machine: &Item) {
        let Some(transitions) = find(machine, &["transitions"]) else { return };
        for (transition, key) in entries(transitions).iter().enumerate() {
            let field = |name| find(transitions, &[key, name]);
            let Some(to) = field("to").and_then(|to| self.index_of(to.as_str()?)) else { continue };
            let when = field("when").map(value::show);
            let after = field("after").map(|after| format!("after {} s", value::show(after)));
            let label = Vec::from_iter(when.into_iter().chain(after)).join(", ");
            let sources: Vec<Option<usize>> = match field("from") {
                Some(from) => {
                    names(from).into_iter().filter_map(|name| self.index_of(name)).map(Some).collect()
                }
                None => vec![None],
            };
            for from in sources {
                let text = if from.is_some() { label.clone() } else { format!("from any: {label}") };
                let mut lines = wrapped(&text, LETTERS);
                lines.truncate(MOST_LINES);
                self.arrows.push(Arrow {
                    transition,
                    from,
                    to,
                    lines,
                    label_rect: Rect::ZERO,
                    points: Vec::new(),
                });
            }
        }
    }

    pub fn route(&mut self) {
        let mut counts: HashMap<(Option<usize>, usize), f32> = HashMap::new();
        for index in 0..self.arrows.len() {
            let Arrow { from, to, .. } = self.arrows[index];
            let count = counts.entry((from, to)).or_default();
            self.arrows[index].points = match from {
                Some(from) if self.states[from].rect.intersects(self.states[to].rect) => {
                    self.looped(from, to, *count)
                }
                Some(from) => self.between(from, to, *count),
                None => self.out_of_nowhere(to, *count),
            };
            self.arrows[index].label_rect = self.room_for_label(index);
            *count += 1.0;
        }
    }

    /// From the side that faces away from the chart's middle. `count` is of the arrows like it before it.
    fn out_of_nowhere(&self, to: usize, count: f32) -> Vec<Pos2> {
        let rect = self.states[to].rect;
        let middle = self.states.iter().map(|state| state.rect).fold(rect, Rect::union).center();
        let (edge, outward) = if rect.center().y > middle.y + 1.0 {
            (rect.center_bottom(), 1.0)
        } else {
            (rect.center_top(), -1.0)
        };
        let end = edge + vec2(20.0 * count, 0.0);
        vec![end + vec2(0.0, outward * (26.0 + 40.0 * count)), end]
    }

    /// From a state to itself, to a part of it, or to one that it is a part of.
    fn looped(&self, from: usize, to: usize, count: f32) -> Vec<Pos2> {
        let rects = [from, to].map(|state| self.states[state].rect);
        let inner = if rects[0].area() < rects[1].area() { rects[0] } else { rects[1] };
        let [start, end] = rects.map(|rect| Pos2::new(inner.center().x, rect.bottom()));
        let tip = start.max(end) + vec2(0.0, 64.0 + 40.0 * count);
        bowed(start - vec2(20.0, 0.0), tip, end + vec2(20.0, 0.0))
    }

    /// It bows to its left, so that the way back is apart from it, and further if a state is in the way.
    fn between(&self, from: usize, to: usize, count: f32) -> Vec<Pos2> {
        let [start, end] = [from, to].map(|state| self.states[state].rect);
        let left = (end.center() - start.center()).normalized().rot90();
        let middle = edge_towards(start, end.center()).lerp(edge_towards(end, start.center()), 0.5);
        let has_a_way_back = self.arrows.iter().any(|arrow| arrow.from == Some(to) && arrow.to == from);
        let least = if has_a_way_back { 44.0 } else { 12.0 } + 56.0 * count;
        let curve = |further: f32| {
            let pull = middle + left * (least + further);
            bowed(edge_towards(start, pull), pull, edge_towards(end, pull))
        };
        let is_in_the_way = |other: &usize| {
            [from, to].iter().all(|&end| !self.is_within(end, *other) && !self.is_within(*other, end))
        };
        let others: Vec<Rect> = (0..self.states.len())
            .filter(is_in_the_way)
            .map(|other| self.states[other].rect.expand(8.0))
            .collect();
        let is_clear =
            |points: &Vec<Pos2>| points.iter().all(|&point| others.iter().all(|rect| !rect.contains(point)));
        [0.0, 50.0, 100.0, -130.0, 160.0, -200.0, 240.0]
            .into_iter()
            .map(curve)
            .find(is_clear)
            .unwrap_or_else(|| curve(0.0))
    }

    /// As near to the arrow's middle as it can be without covering a state or an earlier label.
    fn room_for_label(&self, index: usize) -> Rect {
        let arrow = &self.arrows[index];
        let size = arrow.label_size();
        if let [start, end] = arrow.points[..] {
            return Rect::from_center_size(start + (start - end).normalized() * size.y / 2.0, size);
        }
        let innermost = (0..self.states.len())
            .filter(|&state| self.states.iter().all(|other| other.parent != Some(state)));
        let labels = self.arrows[..index].iter().map(|earlier| earlier.label_rect);
        let taken: Vec<Rect> = innermost.map(|state| self.states[state].rect).chain(labels).collect();
        let at = |piece: usize| Rect::from_center_size(arrow.points[piece], size);
        let is_free = |rect: &Rect| taken.iter().all(|other| !other.intersects(*rect));
        [10, 8, 12, 6, 14, 4, 16].into_iter().map(at).find(is_free).unwrap_or(at(PIECES / 2))
    }

    pub fn arrow_at(&self, point: Pos2) -> Option<&Arrow> {
        let is_near = |pair: &[Pos2]| Rect::from_two_pos(pair[0], pair[1]).distance_to_pos(point) < 7.0;
        self.arrows
            .iter()
            .find(|arrow| arrow.points.windows(2).any(is_near) || arrow.label_rect.contains(point))
    }
}

/// Where the line from a box's centre to a point leaves it.
fn edge_towards(rect: Rect, point: Pos2) -> Pos2 {
    let way = point - rect.center();
    rect.center() + way * (rect.size() / 2.0 / way.abs()).min_elem().min(1.0)
}

fn bowed(start: Pos2, pull: Pos2, end: Pos2) -> Vec<Pos2> {
    let at = |share: f32| start.lerp(pull, share).lerp(pull.lerp(end, share), share);
    (0..=PIECES).map(|piece| at(piece as f32 / PIECES as f32)).collect()
}
