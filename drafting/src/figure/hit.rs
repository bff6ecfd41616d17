//! What lies at a point of a figure.

use emath::{Pos2, Rect};

use super::node::HEADER;
use super::{Figure, Port};
use crate::document::edit::{Edit, Entry, Target};

/// What is under the pointer: a node, with one of its outputs or rows; or a wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Outlet(Port),
    Inlet(Port),
    Node(usize),
    Wire(usize),
    /// A frame's title.
    Frame(usize),
    /// The corner by which a frame is resized.
    Corner(usize),
    Nothing,
}

fn distance_to_segment(point: Pos2, a: Pos2, b: Pos2) -> f32 {
    Rect::from_two_pos(a, b).distance_to_pos(point)
}

impl Figure {
    /// `reach` is how near a port or a wire counts as on it.
    pub fn hit(&self, point: Pos2, reach: f32) -> Hit {
        if let Some(port) = self.port_near(point, reach) {
            return port;
        }
        if let Some(node) = self.nodes.iter().rposition(|node| node.rect.contains(point)) {
            return Hit::Node(node);
        }
        if let Some(wire) = self.wire_at(point, reach) {
            return Hit::Wire(wire);
        }
        for (index, frame) in self.frames.iter().enumerate().rev() {
            if frame.rect.right_bottom().distance(point) <= 1.5 * reach {
                return Hit::Corner(index);
            }
            if frame.title_rect().contains(point) {
                return Hit::Frame(index);
            }
        }
        Hit::Nothing
    }

    pub fn wire_at(&self, point: Pos2, reach: f32) -> Option<usize> {
        if let Some(tag) = self.tags.iter().find(|tag| tag.rect.contains(point)) {
            return Some(tag.wire);
        }
        let is_on = |points: &[Pos2]| {
            points.windows(2).any(|pair| distance_to_segment(point, pair[0], pair[1]) <= reach / 2.0)
        };
        self.wires.iter().position(|wire| is_on(&wire.points))
    }

    fn port_near(&self, point: Pos2, reach: f32) -> Option<Hit> {
        let mut ports = Vec::new();
        for (node, near) in self.nodes.iter().enumerate() {
            if !near.rect.expand(reach).contains(point) {
                continue;
            }
            for index in 0..near.outputs.len() {
                ports.push((near.outlet(index).distance(point), Hit::Outlet(Port { node, index })));
            }
            for index in (0..near.rows.len()).filter(|&row| near.rows[row].has_port) {
                ports.push((near.inlet(index).distance(point), Hit::Inlet(Port { node, index })));
            }
        }
        let (distance, nearest) = ports.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance <= reach).then_some(nearest)
    }

    /// The output that a hit shows the signal of.
    pub fn signal_at(&self, hit: Hit) -> Option<Port> {
        match hit {
            Hit::Outlet(output) => Some(output),
            Hit::Wire(wire) => Some(self.wires[wire].from),
            _ => None,
        }
    }

    /// The field that a wire dropped at a point goes to.
    pub fn target_at(&self, hit: Hit, point: Pos2) -> Option<Target> {
        match hit {
            Hit::Inlet(row) => Some(self.nodes[row.node].rows[row.index].target.clone()),
            Hit::Node(node) => {
                let node = &self.nodes[node];
                let y = point.y - node.rect.top();
                let row = node.rows.iter().find(|row| row.has_port && y > HEADER && (row.y - y).abs() <= 8.0);
                row.map(|row| row.target.clone()).or(node.spare.clone())
            }
            _ => None,
        }
    }

    /// Takes a wire off its field. A field that must have a value gets 0.
    pub fn unplug(&self, wire: usize) -> Edit {
        let row = self.wires[wire].to;
        let node = &self.nodes[row.node];
        let target = node.rows[row.index].target.clone();
        let value = (!node.is_subsystem || target.entry != Entry::Whole).then(|| 0.into());
        Edit::Set(target, value)
    }
}
