//! A diagram as boxes and the wires between them.

mod automatic;
pub mod chart;
pub mod frame;
mod hit;
pub mod icons;
pub mod layout;
pub mod node;
pub mod routing;
mod rows;
pub mod stubs;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use emath::{Pos2, Rect, Vec2, pos2, vec2};
use reflexa_source::document::Address;

use frame::Frame;
pub use hit::Hit;
use node::{NARROWEST, Node};
use stubs::Tag;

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
    /// Whether only its ends are drawn. Its points are then those of its last bit.
    pub is_stub: bool,
    pub points: Vec<Pos2>,
}

#[derive(Default)]
pub struct Figure {
    pub nodes: Vec<Node>,
    pub wires: Vec<Wire>,
    pub tags: Vec<Tag>,
    pub frames: Vec<Frame>,
}

impl Figure {
    pub fn new(workspace: &Workspace, prefix: &str, layouts: &mut layout::Cache) -> Self {
        let Some(address) = workspace.at(prefix) else { return Self::default() };
        let Some(outline) = workspace.outline(address) else { return Self::default() };
        let mut nodes = nodes(workspace, address);
        for node in &mut nodes {
            node.signals = node.outputs.iter().map(|(port, _)| node.key.signal(prefix, port)).collect();
        }
        let wires = wires_between(&nodes);
        let mut figure = Self { nodes, wires, tags: Vec::new(), frames: Frame::all(outline) };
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
            .chain(self.tags.iter().map(|tag| tag.rect))
            .chain(self.frames.iter().map(|frame| frame.rect))
            .reduce(Rect::union)
            .unwrap_or(Rect::from_min_size(Pos2::ZERO, vec2(600.0, 300.0)))
    }

    /// The nodes and the frames.
    pub fn boxes(&self) -> impl Iterator<Item = (&Key, Rect)> {
        let nodes = self.nodes.iter().map(|node| (&node.key, node.rect));
        nodes.chain(self.frames.iter().map(|frame| (&frame.key, frame.rect)))
    }

    pub fn places(&self, is_meant: impl Fn(&Key) -> bool) -> Vec<(Key, Pos2)> {
        self.boxes().filter(|(key, _)| is_meant(key)).map(|(key, rect)| (key.clone(), rect.min)).collect()
    }

    /// Some things, with all that lies in the frames among them.
    pub fn with_contents(&self, keys: &BTreeSet<Key>) -> BTreeSet<Key> {
        let mut all = keys.clone();
        for frame in self.frames.iter().filter(|frame| keys.contains(&frame.key)) {
            let inside = self.boxes().filter(|(_, rect)| frame.rect.contains_rect(*rect));
            all.extend(inside.map(|(key, _)| key.clone()));
        }
        all
    }

    /// Moves some things, and their wires with them.
    pub fn shift(&mut self, keys: &BTreeSet<Key>, by: Vec2) {
        for frame in self.frames.iter_mut().filter(|frame| keys.contains(&frame.key)) {
            frame.rect = frame.rect.translate(by);
        }
        let is_moving: Vec<bool> = self.nodes.iter().map(|node| keys.contains(&node.key)).collect();
        for node in self.nodes.iter_mut().filter(|node| keys.contains(&node.key)) {
            node.rect = node.rect.translate(by);
        }
        routing::route(self, |wire| is_moving[wire.from.node] || is_moving[wire.to.node]);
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

/// Those of a diagram, each at the origin.
pub fn nodes(workspace: &Workspace, address: &Address) -> Vec<Node> {
    let Some(outline) = workspace.outline(address) else { return Vec::new() };
    let is_node = |key: &Key| !matches!(key.part, Part::Param | Part::Frame);
    let node = |key: Key| {
        let used = match outline.used_by(&key.name) {
            Some(target) if key.part == Part::Block => workspace.outline(&address.follow(target).identity()),
            _ => None,
        };
        Node::new(outline, used.map(|used| &**used), workspace.type_of(address, &key.name), key)
    };
    all_keys(outline.root()).into_iter().filter(is_node).map(node).collect()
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
                    wires.push(Wire { from, to: Port { node, index }, is_stub: false, points: Vec::new() });
                }
            }
        }
    }
    wires
}

pub fn snapped(point: Pos2) -> Pos2 {
    pos2((point.x / 8.0).round() * 8.0, (point.y / 8.0).round() * 8.0)
}
