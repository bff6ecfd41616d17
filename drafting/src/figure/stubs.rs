//! Named stubs, which stand in for long wires.

use std::collections::BTreeSet;

use emath::{Pos2, Rect, vec2};

use super::node::{HEADER, LETTER};
use super::{Figure, Port, Wire};

/// A wire is a stub past this length, if its block asks for stubs.
const SHORT: f32 = 160.0;
/// And past this, unless its block asks for none.
const LONG: f32 = 720.0;
pub const LENGTH: f32 = 10.0;
const WIDEST_TAG: f32 = 120.0;

/// The names of the signals that come to a row by stubs.
pub struct Tag {
    /// The first of those wires.
    pub wire: usize,
    pub text: String,
    pub rect: Rect,
}

impl Figure {
    pub(super) fn wants_stub(&self, wire: &Wire) -> bool {
        let (from, to) = self.ends(wire);
        let length = (to.x - from.x).abs() + (to.y - from.y).abs();
        match self.nodes[wire.from.node].has_stubs {
            Some(true) => length > SHORT || to.x < from.x,
            Some(false) => false,
            None => length > LONG,
        }
    }

    /// The signal's name, as short as it can be.
    fn tag_text(&self, output: Port) -> String {
        let node = &self.nodes[output.node];
        let repeats_itself = node.outputs[output.index].0 == node.key.name;
        if repeats_itself { node.key.name.clone() } else { node.reference(output.index) }
    }

    /// Whether the row that a wire goes to shows the signal's name anyway.
    fn is_spelt_out(&self, wire: &Wire) -> bool {
        let from = &self.nodes[wire.from.node];
        let row = &self.nodes[wire.to.node].rows[wire.to.index];
        let is_its_name = |word: &str| {
            word == from.reference(wire.from.index) || (wire.from.index == 0 && word == from.key.name)
        };
        row.y > HEADER && row.text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).any(is_its_name)
    }

    pub(super) fn make_tags(&mut self) {
        let mut tags: Vec<(Port, Tag)> = Vec::new();
        for (index, wire) in self.wires.iter().enumerate() {
            if !wire.is_stub || self.is_spelt_out(wire) {
                continue;
            }
            let name = self.tag_text(wire.from);
            match tags.last_mut() {
                Some((to, tag)) if *to == wire.to => tag.text += &format!(", {name}"),
                _ => tags.push((wire.to, Tag { wire: index, text: name, rect: Rect::ZERO })),
            }
        }
        for (to, tag) in &mut tags {
            let width = (tag.text.chars().count() as f32 * LETTER + 10.0).min(WIDEST_TAG);
            let end = self.nodes[to.node].inlet(to.index) - vec2(LENGTH, 0.0);
            tag.rect = Rect::from_min_size(end - vec2(width, 7.0), vec2(width, 14.0));
        }
        self.tags = tags.into_iter().map(|(_, tag)| tag).collect();
    }

    /// Where the stubs leave their blocks, each with its output. One that has a wire too needs none.
    pub fn stub_starts(&self) -> impl Iterator<Item = (Port, [Pos2; 2])> {
        let mut outputs: BTreeSet<Port> = self.wires.iter().map(|wire| wire.from).collect();
        for wire in self.wires.iter().filter(|wire| !wire.is_stub) {
            outputs.remove(&wire.from);
        }
        outputs.into_iter().map(|output| {
            let start = self.nodes[output.node].outlet(output.index);
            (output, [start, start + vec2(LENGTH, 0.0)])
        })
    }
}
