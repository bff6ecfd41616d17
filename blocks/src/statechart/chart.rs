//! The shape of a state machine: which states lie within which, and what each transition leaves and enters.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::declare::args::Record;
use crate::declare::definer::Definer;

/// Stands for the machine as a whole.
pub const ROOT: usize = 0;
const DEEPEST: usize = 32;

pub struct Chart {
    /// The root, then each state before those within it, and otherwise in the order of the file.
    pub nodes: Vec<Node>,
    /// In the order in which they are tried.
    pub moves: Vec<Move>,
}

pub struct Node {
    /// Its place among the states of the file. The root has none.
    pub state: usize,
    pub parent: usize,
    pub children: Vec<usize>,
    pub is_parallel: bool,
    pub has_history: bool,
}

/// A transition, as it is from some states of one parent.
pub struct Move {
    pub transition: usize,
    pub sources: Vec<usize>,
    pub target: usize,
    /// The node whose active child changes. It is neither left nor entered itself.
    pub scope: usize,
}

impl Chart {
    /// The states whose number can be the machine's output, in the order of the file.
    pub fn shown_states(&self) -> impl Iterator<Item = usize> {
        let mut shown = BTreeSet::new();
        let mut waiting = vec![ROOT];
        while let Some(index) = waiting.pop() {
            let node = &self.nodes[index];
            match node.children.first() {
                Some(&first) if node.is_parallel => waiting.push(first),
                Some(_) => waiting.extend(&node.children),
                None if index == ROOT => {}
                None => shown.extend([node.state]),
            }
        }
        shown.into_iter()
    }

    /// For a block whose names have been checked. `None` after a refusal.
    pub fn read(definer: &mut Definer) -> Option<Self> {
        let mut chart = Self { nodes: read_nodes(definer)?, moves: Vec::new() };
        let states = definer.given.records("states");
        let node_of: HashMap<&str, usize> =
            (1..chart.nodes.len()).map(|node| (states[chart.nodes[node].state].name(), node)).collect();
        let mut by_turn = BTreeMap::new();
        for (index, transition) in definer.given.records("transitions").iter().enumerate() {
            let target = node_of[transition.text("to")];
            let mut sources: Vec<usize> = transition.names("from").map(|name| node_of[name]).collect();
            if sources.is_empty() {
                sources.extend(chart.parent(target).children.iter().filter(|&&other| other != target));
            }
            for source in sources {
                let Some(scope) = chart.scope(source, target) else {
                    let [from, to] = [source, target].map(|node| states[chart.nodes[node].state].name());
                    let cause = format!(
                        "the way from `{from}` to `{to}` would leave or enter one parallel state without the \
                         others; lead it to a state within that one, or out of their parent"
                    );
                    definer.refuse(transition, "to", cause);
                    return None;
                };
                let key = (chart.turn(source), index, scope);
                let way = Move { transition: index, sources: Vec::new(), target, scope };
                by_turn.entry(key).or_insert(way).sources.push(source);
            }
        }
        chart.moves = by_turn.into_values().collect();
        Some(chart)
    }

    pub fn parent(&self, node: usize) -> &Node {
        &self.nodes[self.nodes[node].parent]
    }

    /// The node itself and those around it, up to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != ROOT).then(|| self.nodes[node].parent))
    }

    /// Outer states come first, and a parallel state with all that is in it comes before the next. Of states
    /// that exclude each other only one is active, so they share a turn.
    fn turn(&self, source: usize) -> (usize, bool) {
        if self.parent(source).is_parallel { (source, false) } else { (self.nodes[source].parent, true) }
    }

    /// `None` if the way would part parallel states.
    fn scope(&self, source: usize, target: usize) -> Option<usize> {
        let around_target: Vec<usize> = self.lineage(target).skip(1).collect();
        if let Some(depth) = around_target.iter().position(|&node| node == source) {
            // A way inwards does not leave its source.
            return around_target[..=depth].iter().copied().rfind(|&node| !self.nodes[node].is_parallel);
        }
        let common = self.lineage(source).skip(1).find(|node| around_target.contains(node))?;
        (!self.nodes[common].is_parallel).then_some(common)
    }
}

fn read_nodes(definer: &mut Definer) -> Option<Vec<Node>> {
    let given = definer.given;
    let states = given.records("states");
    let mut within: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, state) in states.iter().enumerate() {
        within.entry(state.text("within")).or_default().push(index);
    }
    let mut nodes = vec![Node::new(given, usize::MAX, ROOT)];
    add_children(&mut nodes, ROOT, "", &within, states, 0);

    let earlier = definer.refusals.len();
    if let Some(lost) = (0..states.len()).find(|&state| nodes.iter().all(|node| node.state != state)) {
        let cause = format!("the state lies within itself, or past the limit of {DEEPEST} levels");
        definer.refuse(&states[lost], "within", cause);
        return None;
    }
    for node in &nodes[1..] {
        let state = &states[node.state];
        if node.children.is_empty() && (node.is_parallel || node.has_history) {
            let field = if node.is_parallel { "parallel" } else { "history" };
            let cause = format!("no state lies within this one; give some `within = \"{}\"`", state.name());
            definer.refuse(state, field, cause);
        } else if node.is_parallel && node.has_history {
            let cause = "parallel states are all entered anyway; give it to one of them".to_owned();
            definer.refuse(state, "history", cause);
        }
    }
    (definer.refusals.len() == earlier).then_some(nodes)
}

fn add_children(
    nodes: &mut Vec<Node>,
    parent: usize,
    name: &str,
    within: &HashMap<&str, Vec<usize>>,
    states: &[Record<()>],
    depth: usize,
) {
    if depth == DEEPEST {
        return;
    }
    for &state in within.get(name).into_iter().flatten() {
        let child = nodes.len();
        nodes.push(Node::new(&states[state], state, parent));
        nodes[parent].children.push(child);
        add_children(nodes, child, states[state].name(), within, states, depth + 1);
    }
}

impl Node {
    fn new(table: &Record<()>, state: usize, parent: usize) -> Self {
        let is_parallel = table.flag("parallel");
        Self { state, parent, children: Vec::new(), is_parallel, has_history: table.flag("history") }
    }
}
