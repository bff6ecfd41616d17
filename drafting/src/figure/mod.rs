//! A diagram as boxes and the wires between them.

mod hit;
pub mod icons;
pub mod layout;
pub mod node;
pub mod routing;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use emath::{Pos2, Rect, pos2, vec2};

pub use hit::Hit;
use node::{NARROWEST, Node, node};

use crate::document::outline::{Key, Part, all_keys};
use crate::document::workspace::Workspace;

/// The least room for a wire between two blocks.
const GAP: f32 = 24.0;

pub struct Wire {
    /// A node and its output.
    pub from: (usize, usize),
    /// A node and its row.
    pub to: (usize, usize),
    pub points: Vec<Pos2>,
}

#[derive(Default)]
pub struct Figure {
    pub nodes: Vec<Node>,
    pub wires: Vec<Wire>,
}

impl Figure {
    pub fn new(workspace: &Workspace, prefix: &str, layouts: &mut layout::Cache) -> Self {
        let Some((address, outline)) =
            workspace.at(prefix).and_then(|address| Some((address, workspace.outline(address)?)))
        else {
            return Self::default();
        };
        let used = |block: &str| {
            workspace.outline(&address.follow(outline.used_by(block)?).identity()).map(|used| &**used)
        };
        let drawn = all_keys(outline.root()).into_iter().filter(|key| key.part != Part::Param);
        let mut nodes: Vec<Node> = drawn
            .map(|key| {
                node(
                    outline,
                    used(&key.name).filter(|_| key.part == Part::Block),
                    workspace.type_of(address, &key.name),
                    key,
                )
            })
            .collect();
        for node in &mut nodes {
            node.signals = node.outputs.iter().map(|(port, _)| node.key.signal(prefix, port)).collect();
        }
        let by_name: HashMap<&str, usize> = nodes
            .iter()
            .zip(0..)
            .filter(|(node, _)| node.key.part.is_signal())
            .map(|(node, index)| (&*node.key.name, index))
            .collect();
        let mut wires = Vec::new();
        for (to, node) in nodes.iter().enumerate() {
            for (row, (name, port)) in node
                .rows
                .iter()
                .enumerate()
                .flat_map(|(index, row)| row.sources.iter().map(move |source| (index, source)))
            {
                let from = by_name.get(name.as_str()).and_then(|&from| {
                    Some((
                        from,
                        nodes[from]
                            .outputs
                            .iter()
                            .position(|(output, _)| port.as_ref().is_none_or(|port| port == output))?,
                    ))
                });
                wires.extend(from.map(|from| Wire { from, to: (to, row), points: Vec::new() }));
            }
        }
        let mut figure = Self { nodes, wires };
        layouts.place(&mut figure, outline.root());
        figure.keep_apart();
        routing::route(&mut figure, |_| true);
        figure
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

pub fn snapped(point: Pos2) -> Pos2 {
    pos2((point.x / 8.0).round() * 8.0, (point.y / 8.0).round() * 8.0)
}
