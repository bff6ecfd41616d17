//! Places the nodes: where the file says, or else automatically.

use std::collections::HashMap;

use emath::{Pos2, vec2};
use toml_edit::Item;

use super::Figure;
use super::automatic::{self, Links};

/// All that an automatic layout depends on: the nodes' sizes and their links.
type Shape = (Vec<[u32; 2]>, Links);

/// Automatic layouts, which take a while to make.
#[derive(Default)]
pub struct Cache(HashMap<Shape, Vec<Pos2>>);

impl Cache {
    pub fn place(&mut self, figure: &mut Figure, root: &Item) {
        let given: Vec<Option<Pos2>> = figure.nodes.iter().map(|node| node.key.place(root)).collect();
        let missing: Vec<usize> = (0..given.len()).filter(|&index| given[index].is_none()).collect();
        let automatic = if missing.is_empty() { &[] } else { self.automatic(figure) };
        for (index, node) in figure.nodes.iter_mut().enumerate() {
            let place = given[index].unwrap_or_else(|| automatic[index]);
            node.rect = node.rect.translate(place - node.rect.min);
        }
        // What was added in a text editor to a diagram that is laid out must cover nothing.
        let is_laid_out = 2 * missing.len() < given.len();
        if is_laid_out {
            for index in missing {
                move_clear(figure, index);
            }
        }
    }

    fn automatic(&mut self, figure: &Figure) -> &[Pos2] {
        let sizes = figure.nodes.iter().map(|node| [node.rect.width() as u32, node.rect.height() as u32]);
        let links = figure.wires.iter().map(|wire| (wire.from.node, wire.to.node));
        let shape = (sizes.collect(), links.filter(|(from, to)| from != to).collect());
        self.0.entry(shape).or_insert_with_key(|(_, links)| automatic::places(figure, links))
    }
}

/// Moves a node down until it covers no other.
fn move_clear(figure: &mut Figure, index: usize) {
    let nodes = &mut figure.nodes;
    while let Some(other) =
        (0..nodes.len()).find(|&other| other != index && nodes[other].rect.intersects(nodes[index].rect))
    {
        let down = nodes[other].rect.bottom() + 24.0 - nodes[index].rect.top();
        nodes[index].rect = nodes[index].rect.translate(vec2(0.0, down));
    }
}
