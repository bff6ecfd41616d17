//! Lays a diagram out in columns, with its signals going from left to right.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dagre::graph::Graph;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use emath::{Pos2, Rect, Vec2, pos2, vec2};
use petgraph::graph::DiGraph;

use super::node::HEADER;
use super::{Figure, Wire, snapped};
use crate::document::outline::Part;

/// Past this, a layered layout would take seconds, and nodes go in plain columns.
const MOST_LAYERED: usize = 300;

/// Even, since every other one goes from right to left.
const ROUNDS: usize = 12;

const LONGEST_LINE: f32 = 1200.0;

/// With more going from one line to the next, a fold is harder to read than a long line.
const MOST_FOLDED_SIGNALS: usize = 4;

/// Pairs of nodes, the first of which is wired to the second.
pub type Links = BTreeSet<(usize, usize)>;

/// The top left corner of each node.
pub fn places(figure: &Figure, links: &Links) -> Vec<Pos2> {
    if figure.nodes.len() > MOST_LAYERED {
        return in_plain_columns(figure);
    }
    let onward = without_feedback(links);
    let centres = layered_centres(figure, &onward);
    let (wired, apart): (Vec<usize>, Vec<usize>) =
        (0..centres.len()).partition(|&index| links.iter().any(|&(from, to)| from == index || to == index));
    let mut by_x: BTreeMap<i32, Vec<usize>> = BTreeMap::new();
    for &index in &wired {
        by_x.entry(centres[index].x as i32).or_default().push(index);
    }
    let mut columns: Vec<Vec<usize>> = by_x.into_values().collect();

    // dagre knows nothing of ports, so wires between the same two columns would cross.
    let mut tops: Vec<f32> =
        figure.nodes.iter().zip(&centres).map(|(node, centre)| centre.y - node.rect.height() / 2.0).collect();
    for round in 0..ROUNDS {
        columns.reverse();
        for column in &mut columns {
            line_up(figure, &onward, column, &mut tops, round + 1 == ROUNDS);
        }
    }
    let mut places = side_by_side(figure, &columns, &tops);
    fold(figure, &columns, &mut places);
    put_below(figure, &wired, &apart, &mut places);
    places
}

/// In a loop, the file's order tells which way is onward. dagre would cut it anywhere, and string it out in
/// one long line.
fn without_feedback(links: &Links) -> Links {
    let loops = petgraph::algo::kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(links));
    let mut loop_of = HashMap::new();
    for (index, nodes) in loops.iter().enumerate() {
        loop_of.extend(nodes.iter().map(|node| (node.index(), index)));
    }
    links.iter().copied().filter(|(from, to)| from < to || loop_of[from] != loop_of[to]).collect()
}

fn layered_centres(figure: &Figure, onward: &Links) -> Vec<Pos2> {
    let mut graph: Graph<NodeLabel, EdgeLabel> = Graph::new();
    for (index, node) in figure.nodes.iter().enumerate() {
        let Vec2 { x, y } = node.rect.size();
        let label = NodeLabel { width: x.into(), height: y.into(), ..NodeLabel::default() };
        graph.set_node(index.to_string(), Some(label));
    }
    for &(from, to) in onward {
        // Inputs and outputs stay close to the block that they belong to.
        let is_port = figure.nodes[from].key.part == Part::Input || figure.nodes[to].key.part == Part::Output;
        let label = EdgeLabel { weight: if is_port { 1 } else { 2 }, ..EdgeLabel::default() };
        graph.set_edge(from.to_string(), to.to_string(), Some(label), None);
    }
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        nodesep: 24.0,
        edgesep: 8.0,
        ranksep: 56.0,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));
    let centre = |index: usize| {
        let label = graph.node(&index.to_string())?;
        Some(pos2(label.x? as f32, label.y? as f32))
    };
    (0..figure.nodes.len()).map(|index| centre(index).unwrap_or_default()).collect()
}

/// How many different signals some wires carry.
fn count_signals(figure: &Figure, is_meant: impl Fn(&Wire) -> bool) -> usize {
    figure.wires.iter().filter(|wire| is_meant(wire)).map(|wire| wire.from).collect::<BTreeSet<_>>().len()
}

/// Leaves room between the columns for the wires that turn there.
fn side_by_side(figure: &Figure, columns: &[Vec<usize>], tops: &[f32]) -> Vec<Pos2> {
    let mut places = vec![Pos2::ZERO; tops.len()];
    let mut left = 0.0;
    for (number, column) in columns.iter().enumerate() {
        let width = column.iter().map(|&index| figure.nodes[index].rect.width()).fold(0.0, f32::max);
        for &index in column {
            // A node that nothing goes into stands to the right.
            let node = &figure.nodes[index];
            let indent = if node.rows.is_empty() { width - node.rect.width() } else { 0.0 };
            places[index] = snapped(pos2(left + indent, tops[index]));
        }
        let next = columns.get(number + 1).map_or(&[][..], Vec::as_slice);
        let turning =
            count_signals(figure, |wire| column.contains(&wire.from.node) || next.contains(&wire.to.node));
        left += width + 32.0 + 5.0 * turning.min(16) as f32;
    }
    places
}

fn bounds<'a>(figure: &Figure, nodes: impl IntoIterator<Item = &'a usize>, places: &[Pos2]) -> Rect {
    let rects =
        nodes.into_iter().map(|&index| Rect::from_min_size(places[index], figure.nodes[index].rect.size()));
    rects.fold(Rect::NOTHING, Rect::union)
}

/// Nodes with no wire go in rows under the rest, clear of the feedback that runs there.
fn put_below(figure: &Figure, wired: &[usize], apart: &[usize], places: &mut [Pos2]) {
    let above = if wired.is_empty() { Rect::ZERO } else { bounds(figure, wired, places) };
    let mut next = above.left_bottom() + vec2(0.0, 56.0);
    let mut bottom = above.bottom();
    for &index in apart {
        let size = figure.nodes[index].rect.size();
        if next.x + size.x > above.left() + above.width().max(LONGEST_LINE / 2.0) {
            next = pos2(above.left(), bottom + 32.0);
        }
        places[index] = snapped(next);
        next.x += size.x + 32.0;
        bottom = bottom.max(next.y + size.y);
    }
}

/// Breaks a long thin diagram into two lines, near the middle and where few signals cross.
fn fold(figure: &Figure, columns: &[Vec<usize>], places: &mut [Pos2]) {
    let bounds_of = |columns: &[Vec<usize>]| bounds(figure, columns.iter().flatten(), places);
    let whole = bounds_of(columns);
    let is_long_and_thin = whole.width() > LONGEST_LINE && whole.aspect_ratio() > 3.0;
    if !is_long_and_thin {
        return;
    }
    let crossing = |cut: usize| {
        let is_before = |index: usize| columns[..cut].iter().any(|column| column.contains(&index));
        count_signals(figure, |wire| is_before(wire.from.node) != is_before(wire.to.node))
    };
    let cost = |&cut: &usize| {
        let longer_line = bounds_of(&columns[..cut]).width().max(bounds_of(&columns[cut..]).width());
        (longer_line + 60.0 * crossing(cut) as f32) as u32
    };
    let Some(cut) = (1..columns.len()).min_by_key(cost) else { return };
    if crossing(cut) > MOST_FOLDED_SIGNALS {
        return;
    }
    let upper = bounds_of(&columns[..cut]);
    let lower = bounds_of(&columns[cut..]);
    let lower_top = upper.bottom() + 48.0 + 6.0 * crossing(cut) as f32;
    let shift = snapped(pos2(upper.left() - lower.left(), lower_top - lower.top())).to_vec2();
    for &index in columns[cut..].iter().flatten() {
        places[index] += shift;
    }
}

/// The top at which a node's wires are as level as can be: on average, or with one of them `straight`.
fn wanted_top(figure: &Figure, onward: &Links, index: usize, tops: &[f32], straight: bool) -> f32 {
    let mut levels = Vec::new();
    for Wire { from, to, .. } in &figure.wires {
        if (from.node != index && to.node != index) || !onward.contains(&(from.node, to.node)) {
            continue;
        }
        let (_, output_y) = figure.nodes[from.node].outputs[from.index];
        let drop = output_y - figure.nodes[to.node].rows[to.index].y;
        levels.push(if from.node == index { tops[to.node] - drop } else { tops[from.node] + drop });
    }
    if levels.is_empty() {
        return tops[index];
    }
    let mean = levels.iter().sum::<f32>() / levels.len() as f32;
    if !straight {
        return mean;
    }
    levels.into_iter().min_by(|a, b| (a - mean).abs().total_cmp(&(b - mean).abs())).unwrap_or(mean)
}

/// Nodes of a column that touch, and so move as one.
struct Stack {
    /// The sum of the tops that its nodes want for it.
    wanted: f32,
    nodes: usize,
    height: f32,
}

impl Stack {
    fn top(&self) -> f32 {
        self.wanted / self.nodes as f32
    }

    fn on(self, below: Self) -> Self {
        Self {
            wanted: self.wanted + below.wanted - self.height * below.nodes as f32,
            nodes: self.nodes + below.nodes,
            height: self.height + below.height,
        }
    }
}

/// Moves a column's nodes as near to level with the ports that they are wired to as they can be without
/// touching.
fn line_up(figure: &Figure, onward: &Links, column: &mut [usize], tops: &mut [f32], straightens: bool) {
    let wanted: HashMap<usize, f32> =
        column.iter().map(|&index| (index, wanted_top(figure, onward, index, tops, straightens))).collect();
    let height = |index: usize| figure.nodes[index].rect.height();
    let centre = |index: usize| wanted[&index] + height(index) / 2.0;
    column.sort_by(|&a, &b| centre(a).total_cmp(&centre(b)));

    let room = |index: usize| {
        let margin = if height(index) > HEADER { 24.0 } else { 16.0 };
        (height(index) / 8.0).ceil() * 8.0 + margin
    };
    let mut stacks: Vec<Stack> = Vec::new();
    for &index in &*column {
        let mut stack = Stack { wanted: wanted[&index], nodes: 1, height: room(index) };
        while let Some(above) = stacks.pop_if(|above| above.top() + above.height > stack.top()) {
            stack = above.on(stack);
        }
        stacks.push(stack);
    }
    let mut rest = column.iter();
    for stack in stacks {
        let mut top = stack.top();
        for &index in rest.by_ref().take(stack.nodes) {
            tops[index] = top;
            top += room(index);
        }
    }
}

/// About twice as wide as high.
fn in_plain_columns(figure: &Figure) -> Vec<Pos2> {
    const COLUMN_WIDTH: f32 = 272.0;
    let area: f32 = figure.nodes.iter().map(|node| (node.rect.height() + 24.0) * COLUMN_WIDTH).sum();
    let height = (area / 2.0).sqrt();
    let mut places = Vec::new();
    let mut next = Pos2::ZERO;
    for node in &figure.nodes {
        if next.y > height {
            next = pos2(next.x + COLUMN_WIDTH, 0.0);
        }
        places.push(snapped(next));
        next.y += node.rect.height() + 24.0;
    }
    places
}
