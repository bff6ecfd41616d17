//! A state machine as boxes within boxes, and the arrows between them.

mod arrows;

use std::f32::consts::{PI, TAU};

use emath::{Pos2, Rect, Vec2, vec2};
use toml_edit::Item;

pub use self::arrows::{Arrow, LINE};
use super::snapped;
use crate::document::toml::{find, keys};
use crate::document::value;

/// The height of a state's name.
pub const HEADING: f32 = 26.0;
const PADDING: f32 = 20.0;
const GAP: Vec2 = vec2(150.0, 96.0);
const LARGEST_RING: usize = 6;
const DEEPEST: usize = 32;

pub struct State {
    pub name: String,
    pub parent: Option<usize>,
    pub depth: usize,
    pub rect: Rect,
    /// Whether its parent starts in it, and in it alone.
    pub is_first: bool,
    /// What it does, or how its parts behave.
    pub caption: String,
}

#[derive(Default)]
pub struct Chart {
    pub states: Vec<State>,
    pub arrows: Vec<Arrow>,
}

impl Chart {
    pub fn new(root: &Item, block: &str) -> Self {
        let Some(machine) = find(root, &["blocks", block]) else { return Self::default() };
        let mut chart = Self { states: read_states(machine), arrows: Vec::new() };
        chart.arrange(None);
        for index in 0..chart.states.len() {
            let state = &mut chart.states[index];
            if let Some(place) = find(root, &["view", block, "states", &state.name]).and_then(value::as_point)
            {
                state.rect = Rect::from_min_size(place, state.rect.size());
            }
        }
        chart.read_arrows(machine);
        chart.settle();
        chart
    }

    fn parts(&self, parent: Option<usize>) -> Vec<usize> {
        (0..self.states.len()).filter(|&index| self.states[index].parent == parent).collect()
    }

    pub fn is_within(&self, state: usize, other: usize) -> bool {
        std::iter::successors(Some(state), |&inner| self.states[inner].parent).any(|outer| outer == other)
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.name == name)
    }

    /// Moves a state with all its parts, and nothing else.
    pub fn shift(&mut self, state: usize, by: Vec2) {
        for index in 0..self.states.len() {
            if self.is_within(index, state) {
                self.states[index].rect = self.states[index].rect.translate(by);
            }
        }
    }

    /// Puts a few parts on a ring, where no arrow crosses a box. More go to and fro in rows.
    fn arrange(&mut self, parent: Option<usize>) {
        let parts = self.parts(parent);
        for &part in &parts {
            self.arrange(Some(part));
        }
        let largest = parts.iter().map(|&part| self.states[part].rect.size()).fold(Vec2::ZERO, Vec2::max);
        let count = parts.len().max(2) as f32;
        let radius = (largest + GAP) / (2.0 * (PI / count).sin());
        for (number, &part) in parts.iter().enumerate() {
            let centre = if parts.len() <= LARGEST_RING {
                Vec2::angled(PI + TAU * number as f32 / count) * radius
            } else {
                to_and_fro(number, count.sqrt().ceil() as usize) * (largest + GAP * 0.72)
            };
            let rect = self.states[part].rect;
            self.shift(part, snapped((centre - rect.size() / 2.0).to_pos2()) - rect.min);
        }
        if let Some(parent) = parent {
            self.wrap(parent);
        }
    }

    fn wrap(&mut self, parent: usize) {
        let parts = self.parts(Some(parent)).into_iter().map(|part| self.states[part].rect);
        if let Some(inside) = parts.reduce(Rect::union) {
            self.states[parent].rect = inside.expand(PADDING).with_min_y(inside.top() - PADDING - HEADING);
        }
    }

    /// Has each state surround its parts, and draws the arrows anew.
    pub fn settle(&mut self) {
        for state in self.outside_in().into_iter().rev() {
            self.wrap(state);
        }
        self.route();
    }

    pub fn outside_in(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.states.len()).collect();
        order.sort_by_key(|&index| self.states[index].depth);
        order
    }

    /// The innermost state at a point, of those that `is_meant` picks.
    pub fn state_at(&self, point: Pos2, is_meant: impl Fn(usize) -> bool) -> Option<usize> {
        self.outside_in()
            .into_iter()
            .rfind(|&index| is_meant(index) && self.states[index].rect.contains(point))
    }

    pub fn bounds(&self) -> Rect {
        let labels =
            self.arrows.iter().flat_map(|arrow| [arrow.label_rect, Rect::from_points(&arrow.points)]);
        self.states.iter().map(|state| state.rect).chain(labels).reduce(Rect::union).unwrap_or(Rect::ZERO)
    }

    pub fn places(&self) -> Vec<(String, Pos2)> {
        self.states.iter().map(|state| (state.name.clone(), state.rect.min)).collect()
    }
}

fn read_states(machine: &Item) -> Vec<State> {
    let names = keys(machine, &["states"]);
    let field = |state: usize, field| find(machine, &["states", &names[state], field]);
    let is_set = |item: Option<&Item>| item.and_then(Item::as_bool) == Some(true);
    let parent_of = |&state: &usize| {
        let within = field(state, "within")?.as_str()?;
        names.iter().position(|name| name == within)
    };
    let mut states: Vec<State> = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let above = std::iter::successors(parent_of(&index), parent_of).take(DEEPEST).count();
        // A state that is within itself is the compiler's to report.
        let depth = above % DEEPEST;
        let parent = parent_of(&index).filter(|_| depth > 0);
        let is_parallel =
            is_set(parent.map_or(find(machine, &["parallel"]), |parent| field(parent, "parallel")));
        let flags = ["parallel", "history"].into_iter().filter(|flag| is_set(field(index, flag)));
        let action = field(index, "action").and_then(Item::as_str);
        let caption = Vec::from_iter(flags.chain(action)).join(", ");
        let width = (name.chars().count() as f32 * 7.5 + 32.0).clamp(96.0, 240.0);
        states.push(State {
            name: name.clone(),
            parent,
            depth,
            rect: Rect::from_min_size(Pos2::ZERO, vec2(width, 48.0)),
            is_first: !is_parallel && states.iter().all(|earlier| earlier.parent != parent),
            caption,
        });
    }
    states
}

/// A column and a row.
fn to_and_fro(number: usize, columns: usize) -> Vec2 {
    let row = number / columns;
    let column = if row.is_multiple_of(2) { number % columns } else { columns - 1 - number % columns };
    vec2(column as f32, row as f32)
}
