//! The states, transitions and data of a Stateflow chart.

use std::collections::HashMap;

use reflexa_source::limits::TABLES;

use super::label::{Assignment, StateLabel, TransitionLabel};
use crate::file::Node;
use crate::matlab::tokens::Token;
use crate::model::one_line;
use crate::part::Outcome;

/// Stands for the chart as a whole among its states.
pub const ROOT: usize = 0;
const DEEPEST: usize = 30;

#[derive(Default)]
pub struct State<'a> {
    pub label: StateLabel<'a>,
    pub parent: usize,
    /// The one that it starts in is first.
    pub children: Vec<usize>,
    pub is_parallel: bool,
    pub has_history: bool,
    pub place: Vec<f64>,
    /// Those of its default transition.
    pub first_actions: Vec<Assignment<'a>>,
}

pub struct Transition<'a> {
    pub from: usize,
    pub to: usize,
    pub label: TransitionLabel<'a>,
}

pub struct Chart<'a> {
    pub node: &'a Node,
    /// Each before those within it.
    pub states: Vec<State<'a>>,
    /// In the order in which they are tried.
    pub transitions: Vec<Transition<'a>>,
    pub data: Vec<&'a Node>,
}

/// A transition as it is drawn, which may start or end at a junction.
struct Segment<'a> {
    node: &'a Node,
    within: usize,
}

impl<'a> Segment<'a> {
    fn end(&self, side: &str) -> Option<&'a str> {
        self.node.child(side).and_then(id)
    }
}

struct Reader<'a> {
    stateflow: &'a Node,
    chart: Chart<'a>,
    state_ids: HashMap<&'a str, usize>,
    segments: Vec<Segment<'a>>,
}

fn id(node: &Node) -> Option<&str> {
    node.get("SSID").or(node.get("id"))
}

fn order(node: &Node) -> usize {
    node.text("executionOrder").parse().unwrap_or(0)
}

impl<'a> Chart<'a> {
    /// `path` is that of the chart's block.
    pub fn read(stateflow: Option<&'a Node>, path: &str) -> Outcome<Self> {
        let lost = || "its chart is not in the file".to_owned();
        let stateflow = stateflow.ok_or_else(lost)?;
        let is_here = |node: &Node| one_line(node.text("name")) == path;
        let instance = stateflow.all("instance").find(|instance| is_here(instance));
        let is_meant =
            |chart: &&Node| instance.map_or(is_here(chart), |own| own.get("chart") == chart.get("id"));
        let node = stateflow.walk().filter(|node| node.tag == "chart").find(is_meant).ok_or_else(lost)?;
        match node.text("type") {
            "EML_CHART" => return Err("it is MATLAB code".to_owned()),
            "TRUTH_TABLE_CHART" => return Err("a truth table has no counterpart".to_owned()),
            _ => {}
        }
        let chart = Self { node, states: vec![State::default()], transitions: Vec::new(), data: Vec::new() };
        let mut reader = Reader { stateflow, chart, state_ids: HashMap::new(), segments: Vec::new() };
        reader.read_within(node, ROOT, 0)?;
        if reader.chart.states.len() == 1 {
            return Err("a flow chart without states has no counterpart".to_owned());
        }
        reader.segments.sort_by_key(|segment| order(segment.node));
        reader.join_segments()?;
        Ok(reader.chart)
    }

    /// All that its actions and conditions work out.
    pub fn expressions(&self) -> impl Iterator<Item = &[Token<'a>]> {
        let labels = || self.transitions.iter().map(|way| &way.label);
        let of_states = self.states.iter().flat_map(|state| {
            [&state.label.entry, &state.label.during, &state.label.exit, &state.first_actions]
        });
        let actions = of_states.chain(labels().flat_map(|label| [&label.condition_actions, &label.actions]));
        let tests =
            labels().flat_map(|label| label.conditions.iter().chain(label.after.iter().map(|at| &at.0)));
        actions.flatten().map(|action| &action.expression).chain(tests).map(Vec::as_slice)
    }

    /// The state itself and those around it, up to the root.
    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| (state != ROOT).then(|| self.states[state].parent))
    }

    pub fn is_within(&self, state: usize, outer: usize) -> bool {
        self.lineage(state).any(|around| around == outer)
    }

    /// The innermost state that has both in it, or is one of them.
    pub fn common(&self, a: usize, b: usize) -> usize {
        self.lineage(a).find(|&around| self.is_within(b, around)).unwrap_or(ROOT)
    }

    /// The state that a transition stays within.
    pub fn scope(&self, transition: &Transition) -> usize {
        let common = self.common(transition.from, transition.to);
        if common == transition.to { self.states[common].parent } else { common }
    }
}

impl<'a> Reader<'a> {
    /// A package nests a chart's parts. A classic file lists them all, each with its parent's id.
    fn parts_of(&self, node: &'a Node) -> Vec<&'a Node> {
        if let Some(children) = node.child("Children") {
            return children.children.iter().collect();
        }
        let parent =
            |part: &Node| [part.numbers("treeNode"), part.numbers("linkNode")].concat().first().copied();
        let own_id = node.text("id").parse().ok();
        self.stateflow.children.iter().filter(|part| own_id.is_some() && parent(part) == own_id).collect()
    }

    fn read_within(&mut self, node: &'a Node, state: usize, depth: usize) -> Outcome {
        let mut parts = self.parts_of(node);
        parts.sort_by_key(|part| order(part));
        if depth == DEEPEST || self.chart.states.len().max(self.segments.len()).max(parts.len()) > TABLES {
            return Err(format!(
                "it is past the limit of {TABLES} states or transitions, or {DEEPEST} levels"
            ));
        }
        for part in parts {
            if part
                .child("comment")
                .is_some_and(|comment| comment.entries.iter().any(|(_, flag)| flag == "1"))
            {
                continue;
            }
            match (part.tag.as_str(), part.text("type")) {
                ("state", "OR_STATE" | "AND_STATE") => self.read_state(part, state, depth)?,
                ("state", "GROUP_STATE") if part.text("isNoteBox") == "1" => {}
                ("state", _) => return Err("a function or a box in a chart has no counterpart".to_owned()),
                ("junction", "HISTORY_JUNCTION") => self.chart.states[state].has_history = true,
                ("transition", _) => self.segments.push(Segment { node: part, within: state }),
                ("data", _) => self.chart.data.push(part),
                ("event" | "message", _) => {
                    return Err(format!("the event `{}` has no counterpart", one_line(part.text("name"))));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_state(&mut self, node: &'a Node, parent: usize, depth: usize) -> Outcome {
        let index = self.chart.states.len();
        let label = StateLabel::read(node.text("labelString"))?;
        self.chart.states.push(State { label, parent, place: node.numbers("position"), ..State::default() });
        self.chart.states[parent].children.push(index);
        self.chart.states[parent].is_parallel = node.text("type") == "AND_STATE";
        self.state_ids.insert(id(node).unwrap_or_default(), index);
        self.read_within(node, index, depth + 1)
    }

    /// Each way from a segment through junctions to a state.
    fn follow(
        &self,
        segment: &Segment<'a>,
        so_far: &TransitionLabel<'a>,
        ways: &mut Vec<(usize, TransitionLabel<'a>)>,
        depth: usize,
    ) -> Outcome {
        let label = so_far.followed_by(&TransitionLabel::read(segment.node.text("labelString"))?)?;
        let target = segment.end("dst");
        if let Some(&state) = target.and_then(|id| self.state_ids.get(id)) {
            ways.push((state, label));
            return Ok(());
        }
        let mut onward =
            self.segments.iter().filter(|next| target.is_some() && next.end("src") == target).peekable();
        if onward.peek().is_none() || depth == DEEPEST || ways.len() > TABLES {
            return Err("a transition that does not end in a state has no counterpart".to_owned());
        }
        onward.try_for_each(|next| self.follow(next, &label, ways, depth + 1))
    }

    fn join_segments(&mut self) -> Outcome {
        let mut has_start = vec![false; self.chart.states.len()];
        let mut defaults = Vec::new();
        for segment in &self.segments {
            let from = segment.end("src").map(|id| self.state_ids.get(id));
            let mut ways = Vec::new();
            if from != Some(None) {
                self.follow(segment, &TransitionLabel::default(), &mut ways, 0)?;
            }
            for (to, label) in ways {
                if let Some(Some(&from)) = from {
                    if from == segment.within && self.chart.is_within(from, to) {
                        return Err("an inner transition to its own state has no counterpart".to_owned());
                    }
                    self.chart.transitions.push(Transition { from, to, label });
                    continue;
                }
                let parent = self.chart.states[to].parent;
                if !label.conditions.is_empty() || label.after.is_some() || has_start[parent] {
                    return Err("a choice among default transitions has no counterpart".to_owned());
                }
                has_start[parent] = true;
                defaults.push((segment.within, parent));
                let parent = &mut self.chart.states[parent];
                parent.first_actions = [label.condition_actions, label.actions].concat();
                parent.children.sort_by_key(|&child| child != to);
            }
            if self.chart.transitions.len() > TABLES {
                return Err(format!("it is past the limit of {TABLES} transitions"));
            }
        }
        // A default transition that leads into a state also says that this state is the first.
        for (within, entered) in defaults {
            let passed = self.chart.lineage(entered).take_while(|&state| state != within && state != ROOT);
            for state in passed.collect::<Vec<_>>() {
                let parent = self.chart.states[state].parent;
                if !self.chart.states[parent].is_parallel && !std::mem::replace(&mut has_start[parent], true)
                {
                    self.chart.states[parent].children.sort_by_key(|&child| child != state);
                }
            }
        }
        let lacks_start =
            |(state, has_start): (&State, bool)| state.children.len() > 1 && !state.is_parallel && !has_start;
        if self.chart.states.iter().zip(has_start).any(lacks_start) {
            return Err("no default transition says which of its states is the first".to_owned());
        }
        Ok(())
    }
}
