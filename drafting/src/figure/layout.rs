//! Places the nodes that the file does not.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dagre::graph::Graph;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use emath::{Pos2, Rect, Vec2, pos2, vec2};
use petgraph::graph::DiGraph;
use toml_edit::Item;

use super::node::HEADER;
use super::{Figure, Wire, snapped};
use crate::document::outline::Part;

/// Past this, a layered layout would take seconds, and nodes go in plain columns.
const MOST_LAYERED: usize = 300;

/// Even, since every other one goes from right to left.
const ROUNDS: usize = 12;

const LONGEST_LINE: f32 = 1200.0;

/// With more going from one line to the next, a fold is harder to read than a long line.
const MOST_FOLDED_SIGNALS: f32 = 4.0;

type Links = BTreeSet<(usize, usize)>;
type Shape = (Vec<[u32; 2]>, Links);

/// Layouts by the sizes and links that they were made for.
#[derive(Default)]
pub struct Cache(HashMap<Shape, Vec<Pos2>>);

impl Cache {
    pub fn place(&mut self, figure: &mut Figure, root: &Item) {
        let given: Vec<Option<Pos2>> = figure.nodes.iter().map(|node| node.key.place(root)).collect();
        let mut places: Vec<Pos2> = given.iter().map(|place| place.unwrap_or_default()).collect();
        let missing = given.iter().filter(|place| place.is_none()).count();
        if missing > 0 {
            let sizes = figure
                .nodes
                .iter()
                .map(|node| [node.rect.width() as u32, node.rect.height() as u32])
                .collect();
            let links = figure
                .wires
                .iter()
                .map(|wire| (wire.from.0, wire.to.0))
                .filter(|(from, to)| from != to)
                .collect();
            let automatic =
                self.0.entry((sizes, links)).or_insert_with_key(|(_, links)| automatic(figure, links));
            places =
                given.iter().zip(automatic).map(|(given, automatic)| given.unwrap_or(*automatic)).collect();
        }
        figure
            .nodes
            .iter_mut()
            .zip(places)
            .for_each(|(node, place)| node.rect = node.rect.translate(place - node.rect.min));
        // What was added in a text editor to a diagram that is laid out must cover nothing.
        for index in (0..given.len()).filter(|&index| given[index].is_none() && 2 * missing < given.len()) {
            let covered = |figure: &Figure| {
                (0..given.len()).find(|&other| {
                    other != index && figure.nodes[other].rect.intersects(figure.nodes[index].rect)
                })
            };
            while let Some(other) = covered(figure) {
                let down = figure.nodes[other].rect.bottom() + 24.0 - figure.nodes[index].rect.top();
                figure.nodes[index].rect = figure.nodes[index].rect.translate(vec2(0.0, down));
            }
        }
    }
}

fn automatic(figure: &Figure, links: &Links) -> Vec<Pos2> {
    if figure.nodes.len() > MOST_LAYERED {
        return in_columns(figure);
    }
    let mut graph: Graph<NodeLabel, EdgeLabel> = Graph::new();
    for (index, node) in figure.nodes.iter().enumerate() {
        let Vec2 { x, y } = node.rect.size();
        graph.set_node(
            index.to_string(),
            Some(NodeLabel { width: x.into(), height: y.into(), ..NodeLabel::default() }),
        );
    }
    let onward = without_feedback(links);
    for &(from, to) in &onward {
        // Inputs and outputs stay close to the block that they belong to.
        let is_port = figure.nodes[from].key.part == Part::Input || figure.nodes[to].key.part == Part::Output;
        graph.set_edge(
            from.to_string(),
            to.to_string(),
            Some(EdgeLabel { weight: if is_port { 1 } else { 2 }, ..EdgeLabel::default() }),
            None,
        );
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
        graph.node(&index.to_string()).and_then(|label| Some(pos2(label.x? as f32, label.y? as f32)))
    };
    let centres: Vec<Pos2> = (0..figure.nodes.len()).map(|index| centre(index).unwrap_or_default()).collect();
    let mut columns: BTreeMap<i32, Vec<usize>> = BTreeMap::new();
    let (wired, apart): (Vec<usize>, Vec<usize>) =
        (0..centres.len()).partition(|&index| links.iter().any(|&(from, to)| from == index || to == index));
    wired.iter().for_each(|&index| columns.entry(centres[index].x as i32).or_default().push(index));
    let mut columns: Vec<Vec<usize>> = columns.into_values().collect();

    // dagre knows nothing of ports, so wires between the same two columns would cross.
    let mut tops: Vec<f32> =
        figure.nodes.iter().zip(&centres).map(|(node, centre)| centre.y - node.rect.height() / 2.0).collect();
    for round in 0..ROUNDS {
        columns.reverse();
        columns
            .iter_mut()
            .for_each(|column| line_up(figure, &onward, column, &mut tops, round + 1 == ROUNDS));
    }
    let (mut places, mut left) = (vec![Pos2::ZERO; tops.len()], 0.0);
    for (rank, column) in columns.iter().enumerate() {
        let width = column.iter().map(|&index| figure.nodes[index].rect.width()).fold(0.0, f32::max);
        for &index in column {
            let spare = if figure.nodes[index].rows.is_empty() {
                width - figure.nodes[index].rect.width()
            } else {
                0.0
            };
            places[index] = snapped(pos2(left + spare, tops[index]));
        }
        let next = columns.get(rank + 1).map_or(&[][..], Vec::as_slice);
        let turning =
            figure.wires.iter().filter(|wire| column.contains(&wire.from.0) || next.contains(&wire.to.0));
        left +=
            width + 32.0 + 5.0 * turning.map(|wire| wire.from).collect::<BTreeSet<_>>().len().min(16) as f32;
    }
    fold(figure, &columns, &mut places);
    put_below(figure, &wired, &apart, &mut places);
    places
}

/// In a loop, the file's order tells which way is onward. dagre would cut it anywhere, and string it out in one long line.
fn without_feedback(links: &Links) -> Links {
    let loops = petgraph::algo::kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(links));
    let loop_of: HashMap<usize, usize> = loops
        .iter()
        .zip(0..)
        .flat_map(|(nodes, rank)| nodes.iter().map(move |node| (node.index(), rank)))
        .collect();
    links.iter().copied().filter(|(from, to)| from < to || loop_of[from] != loop_of[to]).collect()
}

fn bounds<'a>(figure: &Figure, nodes: impl IntoIterator<Item = &'a usize>, places: &[Pos2]) -> Rect {
    nodes.into_iter().fold(Rect::NOTHING, |all, &index| {
        all.union(Rect::from_min_size(places[index], figure.nodes[index].rect.size()))
    })
}

/// Nodes with no wire go in rows under the rest, clear of the feedback that runs there.
fn put_below(figure: &Figure, wired: &[usize], apart: &[usize], places: &mut [Pos2]) {
    let above = if wired.is_empty() { Rect::ZERO } else { bounds(figure, wired, places) };
    let (mut next, mut bottom) = (above.left_bottom() + vec2(0.0, 56.0), above.bottom());
    for &index in apart {
        let size = figure.nodes[index].rect.size();
        if next.x + size.x > above.left() + above.width().max(LONGEST_LINE / 2.0) {
            next = pos2(above.left(), bottom + 32.0);
        }
        places[index] = snapped(next);
        (next.x, bottom) = (next.x + size.x + 32.0, bottom.max(next.y + size.y));
    }
}

/// Breaks a long thin diagram into two lines, near the middle and where few signals cross.
fn fold(figure: &Figure, columns: &[Vec<usize>], places: &mut [Pos2]) {
    let bounds = |columns: &[Vec<usize>], places: &[Pos2]| bounds(figure, columns.iter().flatten(), places);
    let whole = bounds(columns, places);
    let crossing = |cut: usize| {
        let is_before = |index: usize| columns[..cut].iter().flatten().any(|&before| before == index);
        figure
            .wires
            .iter()
            .filter(|wire| is_before(wire.from.0) != is_before(wire.to.0))
            .map(|wire| wire.from)
            .collect::<BTreeSet<_>>()
            .len() as f32
    };
    let cost = |&cut: &usize| {
        (bounds(&columns[..cut], places).width().max(bounds(&columns[cut..], places).width())
            + 60.0 * crossing(cut)) as u32
    };
    let Some(cut) = (1..columns.len())
        .min_by_key(cost)
        .filter(|&cut| crossing(cut) <= MOST_FOLDED_SIGNALS)
        .filter(|_| whole.width() > LONGEST_LINE && whole.aspect_ratio() > 3.0)
    else {
        return;
    };
    let (upper, lower) = (bounds(&columns[..cut], places), bounds(&columns[cut..], places));
    let shift =
        snapped(pos2(upper.left() - lower.left(), upper.bottom() + 48.0 + 6.0 * crossing(cut) - lower.top()));
    columns[cut..].iter().flatten().for_each(|&index| places[index] += shift.to_vec2());
}

/// Moves a column's nodes as near to level with the ports that they are wired to as they can be without touching.
fn line_up(figure: &Figure, onward: &Links, column: &mut [usize], tops: &mut [f32], straightens: bool) {
    let mut wanted = HashMap::new();
    for &index in &*column {
        let level = |wire: &Wire| {
            let drop =
                figure.nodes[wire.from.0].outputs[wire.from.1].1 - figure.nodes[wire.to.0].rows[wire.to.1].y;
            match (wire.from.0 == index, wire.to.0 == index) {
                (true, false) => Some(tops[wire.to.0] - drop),
                (false, true) => Some(tops[wire.from.0] + drop),
                _ => None,
            }
        };
        let wires = figure.wires.iter().filter(|wire| onward.contains(&(wire.from.0, wire.to.0)));
        let levels: Vec<f32> = wires.filter_map(level).collect();
        let mean =
            if levels.is_empty() { tops[index] } else { levels.iter().sum::<f32>() / levels.len() as f32 };
        let nearest = levels.iter().copied().min_by(|a, b| (a - mean).abs().total_cmp(&(b - mean).abs()));
        wanted.insert(index, nearest.filter(|_| straightens).unwrap_or(mean));
    }
    let height = |index: usize| figure.nodes[index].rect.height();
    column.sort_by(|&a, &b| (wanted[&a] + height(a) / 2.0).total_cmp(&(wanted[&b] + height(b) / 2.0)));
    // Runs of nodes that touch: the sum of the tops that its nodes want for it, their number, and its height.
    let mut runs: Vec<(f32, usize, f32)> = Vec::new();
    let room =
        |index: usize| (height(index) / 8.0).ceil() * 8.0 + if height(index) > HEADER { 24.0 } else { 16.0 };
    for &index in &*column {
        let mut run = (wanted[&index], 1, room(index));
        while let Some(above) = runs.pop_if(|above| above.0 / above.1 as f32 + above.2 > run.0 / run.1 as f32)
        {
            run = (above.0 + run.0 - above.2 * run.1 as f32, above.1 + run.1, above.2 + run.2);
        }
        runs.push(run);
    }
    let mut rest = column.iter();
    for (sum, count, _) in runs {
        rest.by_ref().take(count).fold(sum / count as f32, |top, &index| {
            tops[index] = top;
            top + room(index)
        });
    }
}

fn in_columns(figure: &Figure) -> Vec<Pos2> {
    let height =
        (figure.nodes.iter().map(|node| (node.rect.height() + 24.0) * 272.0).sum::<f32>() / 2.0).sqrt();
    let mut next = Pos2::ZERO;
    let place = |node: &super::node::Node| {
        let place = if next.y > height { pos2(next.x + 272.0, 0.0) } else { next };
        next = place + vec2(0.0, node.rect.height() + 24.0);
        snapped(place)
    };
    figure.nodes.iter().map(place).collect()
}
