//! Puts nodes in the order that they depend on each other, and finds the loops that have none.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};

use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::flat::{Flat, NodeId};
use reflexa_source::problem::Problems;

pub type Graph = DiGraph<(), ()>;

pub fn graph(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    let mut graph = Graph::with_capacity(nodes, nodes);
    for _ in 0..nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(edges.into_iter().map(|(from, to)| (from as u32, to as u32)));
    graph
}

/// Dependency order, otherwise as close as can be to the order of the indices.
/// Leaves out what is in a loop or behind one.
pub fn stable_order(graph: &Graph) -> Vec<usize> {
    let mut waiting: Vec<usize> =
        graph.node_indices().map(|node| graph.neighbors_directed(node, Incoming).count()).collect();
    let mut ready: BinaryHeap<_> =
        (0..waiting.len()).filter(|&node| waiting[node] == 0).map(Reverse).collect();
    let mut order = Vec::with_capacity(waiting.len());
    while let Some(Reverse(node)) = ready.pop() {
        order.push(node);
        for next in graph.neighbors(NodeIndex::new(node)).map(NodeIndex::index) {
            waiting[next] -= 1;
            if waiting[next] == 0 {
                ready.push(Reverse(next));
            }
        }
    }
    order
}

pub struct Order {
    /// Every node, after those that its outputs need.
    pub nodes: Vec<NodeId>,
    pub in_loop: Vec<bool>,
}

pub fn order(flat: &Flat, problems: &mut Problems) -> Order {
    let count = flat.nodes.len();
    let edges = || {
        (0..count)
            .flat_map(|to| flat.needs(to).filter(|(_, is_late)| !is_late).map(move |(from, _)| (from, to)))
    };
    let direct = graph(count, edges());
    let mut in_loop = vec![false; count];
    for component in kosaraju_scc(&direct) {
        let Some(way) = shortest_loop(&direct, &component) else { continue };
        for node in &component {
            in_loop[node.index()] = true;
        }
        let names: Vec<&str> =
            way.iter().chain(&way[..1]).map(|node| &*flat.nodes[node.index()].path).collect();
        let message = format!("a feedback loop with no lag in it: {}", names.join(" -> "));
        let help = "each waits for the one before; put a `delay`, an integrator or a `timer` in the loop";
        problems.error(&flat.nodes[way[0].index()].location, message).help(help.to_owned());
    }
    let nodes = stable_order(&graph(count, edges().filter(|&(_, to)| !in_loop[to])));
    Order { nodes, in_loop }
}

/// The shortest way from the component's first node back to it, if there is one.
pub fn shortest_loop(graph: &Graph, component: &[NodeIndex]) -> Option<Vec<NodeIndex>> {
    let start = *component.iter().min()?;
    if component.len() == 1 {
        return graph.contains_edge(start, start).then(|| vec![start]);
    }
    let inside: HashSet<NodeIndex> = component.iter().copied().collect();
    let mut came_from = HashMap::new();
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for next in graph.neighbors(node).filter(|next| inside.contains(next)) {
            if next == start {
                let mut way: Vec<_> =
                    std::iter::successors(Some(node), |node| came_from.get(node).copied()).collect();
                way.reverse();
                return Some(way);
            }
            if let Entry::Vacant(entry) = came_from.entry(next) {
                entry.insert(node);
                queue.push_back(next);
            }
        }
    }
    None
}
