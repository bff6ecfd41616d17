//! A diagram as boxes and the wires between them.

mod automatic;
mod hit;
pub mod icons;
pub mod layout;
pub mod node;
pub mod routing;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use emath::{Pos2, Rect, pos2, vec2};

pub use hit::Hit;
use node::{NARROWEST, Node};

use crate::document::outline::{Key, Part, all_keys};
use crate::document::workspace::Workspace;

/// The least room for a wire between two blocks.
const GAP: f32 = 24.0;

/// One output or one row of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Port {
    pub node: usize,
    pub index: usize,
}

pub struct Wire {
    /// An output.
    pub from: Port,
    /// A row.
    pub to: Port,
    pub points: Vec<Pos2>,
}

#[derive(Default)]
pub struct Figure {
    pub nodes: Vec<Node>,
    pub wires: Vec<Wire>,
}

impl Figure {
    pub fn new(workspace: &Workspace, prefix: &str, layouts: &mut layout::Cache) -> Self {
        let Some(address) = workspace.at(prefix) else { return Self::default() };
        let Some(outline) = workspace.outline(address) else { return Self::default() };
        let mut nodes = Vec::new();
        for key in all_keys(outline.root()).into_iter().filter(|key| key.part != Part::Param) {
            let used = match outline.used_by(&key.name) {
                Some(target) if key.part == Part::Block => {
                    workspace.outline(&address.follow(target).identity())
                }
                _ => None,
            };
            let block_type = workspace.type_of(address, &key.name);
            let mut node = Node::new(outline, used.map(|used| &**used), block_type, key);
            node.signals = node.outputs.iter().map(|(port, _)| node.key.signal(prefix, port)).collect();
            nodes.push(node);
        }
        let wires = wires_between(&nodes);
        let mut figure = Self { nodes, wires };
        layouts.place(&mut figure, outline.root());
        figure.keep_apart();
        routing::route(&mut figure, |_| true);
        figure
    }

    /// Where a wire starts, and where it ends.
    pub fn ends(&self, wire: &Wire) -> (Pos2, Pos2) {
        (self.nodes[wire.from.node].outlet(wire.from.index), self.nodes[wire.to.node].inlet(wire.to.index))
    }

    /// A block whose text has grown is cut short before it runs into the next.
    fn keep_apart(&mut self) {
        let mut by_left: Vec<Rect> = self.nodes.iter().map(|node| node.rect).collect();
        by_left.sort_by(|a, b| a.left().total_cmp(&b.left()));
        for rect in self.nodes.iter_mut().map(|node| &mut node.rect) {
            let beyond =
                &by_left[by_left.partition_point(|other| other.left() < rect.left() + NARROWEST + GAP)..];
            let mut near = beyond.iter().take_while(|other| other.left() < rect.right() + GAP);
            if let Some(next) = near.find(|other| other.y_range().intersects(rect.y_range())) {
                rect.max.x = next.left() - GAP;
            }
        }
    }

    pub fn bounds(&self) -> Rect {
        let points = self.wires.iter().flat_map(|wire| &wire.points).map(|&point| Rect::from_pos(point));
        self.nodes
            .iter()
            .map(|node| node.rect)
            .chain(points)
            .reduce(Rect::union)
            .unwrap_or(Rect::from_min_size(Pos2::ZERO, vec2(600.0, 300.0)))
    }

    pub fn places(&self, is_meant: impl Fn(&Key) -> bool) -> Vec<(Key, Pos2)> {
        self.nodes
            .iter()
            .filter(|node| is_meant(&node.key))
            .map(|node| (node.key.clone(), node.rect.min))
            .collect()
    }

    /// The nearest place to `at`, going down, where a new block covers no other.
    pub fn free_place(&self, at: Pos2) -> Pos2 {
        let mut rect = Rect::from_min_size(snapped(at), vec2(136.0, 80.0));
        while let Some(other) = self.nodes.iter().find(|node| node.rect.intersects(rect)) {
            rect = rect.translate(vec2(0.0, other.rect.bottom() + 24.0 - rect.top()));
        }
        rect.min
    }
}

/// They are not routed yet.
fn wires_between(nodes: &[Node]) -> Vec<Wire> {
    let mut by_name = HashMap::new();
    for (index, node) in nodes.iter().enumerate() {
        if node.key.part.is_signal() {
            by_name.insert(node.key.name.as_str(), index);
        }
    }
    let find_output = |name: &str, port: Option<&String>| {
        let node = *by_name.get(name)?;
        let index =
            nodes[node].outputs.iter().position(|(output, _)| port.is_none_or(|port| port == output))?;
        Some(Port { node, index })
    };
    let mut wires = Vec::new();
    for (node, Node { rows, .. }) in nodes.iter().enumerate() {
        for (index, row) in rows.iter().enumerate() {
            for (name, port) in &row.sources {
                if let Some(from) = find_output(name, port.as_ref()) {
                    wires.push(Wire { from, to: Port { node, index }, points: Vec::new() });
                }
            }
        }
    }
    wires
}

pub fn snapped(point: Pos2) -> Pos2 {
    pos2((point.x / 8.0).round() * 8.0, (point.y / 8.0).round() * 8.0)
}
