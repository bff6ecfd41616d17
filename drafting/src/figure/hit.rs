//! What lies at a point of a figure.

use emath::{Pos2, Rect};

use super::Figure;
use super::node::HEADER;
use crate::document::edit::{Edit, Entry, Target};

/// What is under the pointer: a node, with one of its outputs or rows; or a wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Outlet(usize, usize),
    Inlet(usize, usize),
    Node(usize),
    Wire(usize),
    Nothing,
}

fn distance_to_segment(point: Pos2, a: Pos2, b: Pos2) -> f32 {
    Rect::from_two_pos(a, b).distance_to_pos(point)
}

impl Figure {
    /// `reach` is how near a port or a wire counts as on it.
    pub fn hit(&self, point: Pos2, reach: f32) -> Hit {
        let near = self.nodes.iter().enumerate().filter(|(_, node)| node.rect.expand(reach).contains(point));
        let ports = near.clone().flat_map(|(index, node)| {
            let outlets =
                (0..node.outputs.len()).map(move |output| (node.outlet(output), Hit::Outlet(index, output)));
            outlets.chain(
                (0..node.rows.len())
                    .filter(|&row| node.rows[row].has_port)
                    .map(move |row| (node.inlet(row), Hit::Inlet(index, row))),
            )
        });
        let nearest = ports
            .map(|(at, hit)| (at.distance(point), hit))
            .filter(|(distance, _)| *distance <= reach)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let node = || {
            near.clone().rev().find(|(_, node)| node.rect.contains(point)).map(|(index, _)| Hit::Node(index))
        };
        let is_on = |points: &[Pos2]| {
            points.windows(2).any(|pair| distance_to_segment(point, pair[0], pair[1]) <= reach / 2.0)
        };
        let wire = || self.wires.iter().position(|wire| is_on(&wire.points)).map(Hit::Wire);
        nearest.map(|(_, hit)| hit).or_else(node).or_else(wire).unwrap_or(Hit::Nothing)
    }

    /// The output that a hit shows the signal of.
    pub fn signal_at(&self, hit: Hit) -> Option<(usize, usize)> {
        match hit {
            Hit::Outlet(node, output) => Some((node, output)),
            Hit::Wire(wire) => Some(self.wires[wire].from),
            _ => None,
        }
    }

    /// The field that a wire dropped at a point goes to.
    pub fn target_at(&self, hit: Hit, point: Pos2) -> Option<Target> {
        match hit {
            Hit::Inlet(node, row) => Some(self.nodes[node].rows[row].target.clone()),
            Hit::Node(node) => {
                let (node, y) = (&self.nodes[node], point.y - self.nodes[node].rect.top());
                let row = node.rows.iter().find(|row| row.has_port && y > HEADER && (row.y - y).abs() <= 8.0);
                row.map(|row| row.target.clone()).or(node.spare.clone())
            }
            _ => None,
        }
    }

    /// Takes a wire off its field. A field that must have a value gets 0.
    pub fn unplug(&self, wire: usize) -> Edit {
        let (node, row) = (&self.nodes[self.wires[wire].to.0], self.wires[wire].to.1);
        let target = node.rows[row].target.clone();
        let value = (!node.is_subsystem || target.entry != Entry::Whole).then(|| 0.into());
        Edit::Set(target, value)
    }
}
