//! One step of a state machine, as operations.

use super::chart::{Chart, ROOT};
use crate::circuit::Start;
use crate::declare::builder::Table;
use crate::math::{flag, is_true, pick};
use crate::{Builder, State, Value};

/// A machine in one step. The lists have an entry for each node of the chart.
struct Machine<'a> {
    chart: &'a Chart,
    states: &'a [Table],
    /// Whether a state is the one that its parent is in, or will be in when it is next entered.
    is_chosen: Vec<Value>,
    cells: Vec<Option<State>>,
    is_active: Vec<Value>,
    /// For how many steps a node's active children have been so.
    lasted: Vec<Option<State>>,
    /// Whether a transition takes a node from one of its children to another.
    changes: Vec<Value>,
}

pub fn build(b: &mut Builder) {
    let Some(chart) = b.definition::<Chart>() else { return };
    let reset = b.field("reset");
    let mut machine = Machine::new(b, &chart);
    let is_immediate = b.given().flag("immediate");
    // An immediate machine spends its first step entering its first state.
    let first = if is_immediate { Some(b.is_first_step()) } else { None };
    machine.changes[ROOT] = b.any(&Vec::from_iter(first.into_iter().chain([reset])));
    let taken = machine.take_transitions(b);
    let exits = machine.exits(b);
    let next = machine.update(b, &taken, &exits, reset);
    if let Some(first) = first {
        machine.move_on(b, &next, &exits, first);
    } else {
        machine.emit_actions(b, &exits);
    }
    machine.give_outputs(b);
    machine.give_transitions(b, &taken);
}

impl<'a> Machine<'a> {
    fn new<'b: 'a>(b: &mut Builder<'b>, chart: &'a Chart) -> Self {
        let count = chart.nodes.len();
        let always = b.number(1.0);
        let mut machine = Self {
            chart,
            states: b.given().records("states"),
            is_chosen: vec![always; count],
            cells: vec![None; count],
            is_active: vec![always; count],
            lasted: vec![None; count],
            changes: vec![b.number(0.0); count],
        };
        for (index, node) in chart.nodes.iter().enumerate().filter(|(_, node)| !node.children.is_empty()) {
            if !node.is_parallel {
                machine.recall_choice(b, &node.children);
            }
            for &child in &node.children {
                machine.is_active[child] = machine.while_in(b, index, machine.is_chosen[child]);
            }
            machine.lasted[index] = Some(match index {
                ROOT => b.state("lasted", 0.0),
                _ => b.state_of(machine.table(index).name(), "lasted", Start::Fixed(0.0)),
            });
        }
        machine
    }

    fn recall_choice(&mut self, b: &mut Builder, children: &[usize]) {
        for &child in children {
            let cell = b.state_of(self.table(child).name(), "active", Start::Fixed(0.0));
            self.cells[child] = Some(cell);
            self.is_chosen[child] = cell.now;
        }
        // At the start, and once an edit has removed the chosen state, no cell is set. An edit that moves
        // a state to another parent can leave two set, of which the first counts.
        let mut is_elsewhere = b.number(0.0);
        for &child in &children[1..] {
            [self.is_chosen[child], is_elsewhere] =
                b.map_many([self.is_chosen[child], is_elsewhere], |[is_set, is_elsewhere]| {
                    [
                        flag(is_true(is_set) & !is_true(is_elsewhere)),
                        flag(is_true(is_set) | is_true(is_elsewhere)),
                    ]
                });
        }
        self.is_chosen[children[0]] = b.not(is_elsewhere);
    }

    fn table(&self, node: usize) -> &'a Table {
        &self.states[self.chart.nodes[node].state]
    }

    /// The condition, but false while a node is not active.
    fn while_in(&self, b: &mut Builder, node: usize, condition: Value) -> Value {
        if node == ROOT { condition } else { b.all(&[self.is_active[node], condition]) }
    }

    /// For how many steps a state has been active.
    fn age(&self, node: usize) -> Value {
        self.lasted[self.chart.nodes[node].parent].expect("a parent counts for its children").now
    }

    /// For each of the chart's moves, whether it is open and none before it has left its source.
    fn take_transitions(&mut self, b: &mut Builder) -> Vec<Value> {
        let transitions = b.given().records("transitions");
        let zero = b.number(0.0);
        let mut taken = Vec::new();
        for way in &self.chart.moves {
            let [when, after] =
                ["when", "after"].map(|field| b.scalar(&transitions[way.transition], field).unwrap_or(zero));
            let sources: Vec<Value> = way.sources.iter().map(|&source| self.is_active[source]).collect();
            let is_there = b.any(&sources);
            let is_open = b.all(&[is_there, when]);
            let wait = b.whole_steps(after);
            // Of two nodes in one line, the inner comes later.
            let innermost = way.scope.max(self.chart.nodes[way.sources[0]].parent);
            let around: Vec<Value> = self.chart.lineage(innermost).map(|node| self.changes[node]).collect();
            let has_left = b.fold(&around, |a, b| flag(is_true(a) | is_true(b)));
            let [is_taken, changes] = b.map_many(
                [is_open, self.age(way.sources[0]), wait, has_left, self.changes[way.scope]],
                |[is_open, lasted, wait, has_left, changes]| {
                    let is_taken = is_true(is_open) & (lasted + 1.0 >= wait) & !is_true(has_left);
                    [flag(is_taken), flag(is_taken | is_true(changes))]
                },
            );
            self.changes[way.scope] = changes;
            taken.push(is_taken);
        }
        taken
    }

    /// For each node, whether a change around it leaves it, if it is active.
    fn exits(&self, b: &mut Builder) -> Vec<Value> {
        let mut exits = vec![b.number(0.0); self.chart.nodes.len()];
        for (index, node) in self.chart.nodes.iter().enumerate().filter(|(_, node)| !node.children.is_empty())
        {
            let leaves_children =
                if index == ROOT { self.changes[ROOT] } else { b.any(&[exits[index], self.changes[index]]) };
            for &child in &node.children {
                exits[child] = leaves_children;
            }
        }
        exits
    }

    /// For each node, the transitions that lead into it.
    fn arrivals(&self, b: &mut Builder, taken: &[Value], exits: &[Value]) -> Vec<Vec<Value>> {
        let mut arrivals = vec![Vec::new(); self.chart.nodes.len()];
        for (way, &is_taken) in self.chart.moves.iter().zip(taken) {
            // A later parallel state may yet have left their common parent.
            let zero = b.number(0.0);
            let arrives = b.choose(exits[way.scope], zero, is_taken);
            for node in self.chart.lineage(way.target).take_while(|&node| node != way.scope) {
                arrivals[node].push(arrives);
            }
        }
        arrivals
    }

    /// Gives, for each node, whether it is the chosen one in the next step.
    fn update(&self, b: &mut Builder, taken: &[Value], exits: &[Value], reset: Value) -> Vec<Value> {
        let mut will_be_chosen = self.is_chosen.clone();
        let arrivals = self.arrivals(b, taken, exits);
        for (index, node) in self.chart.nodes.iter().enumerate() {
            let Some(lasted) = self.lasted[index] else { continue };
            let longer = b.map([exits[node.children[0]], lasted.now], |[has_left, lasted]| {
                pick(is_true(has_left), 0.0, lasted + 1.0)
            });
            let zero = b.number(0.0);
            let longer = b.choose(self.is_active[index], longer, zero);
            b.update(lasted, longer);
            if node.is_parallel {
                continue;
            }
            let forgets = if index == ROOT || node.has_history { reset } else { exits[index] };
            let arrives: Vec<Value> = node.children.iter().map(|&child| b.any(&arrivals[child])).collect();
            let has_arrival = b.any(&arrives);
            for (&child, &arrives) in node.children.iter().zip(&arrives) {
                let is_first = b.number(flag(child == node.children[0]));
                let stays = b.choose(forgets, is_first, self.is_chosen[child]);
                let next = b.choose(has_arrival, arrives, stays);
                b.update(self.cells[child].expect("a state that excludes others has a cell"), next);
                will_be_chosen[child] = next;
            }
        }
        will_be_chosen
    }

    /// Leaves and enters states within this step.
    fn move_on(&mut self, b: &mut Builder, is_chosen: &[Value], exits: &[Value], is_first: Value) {
        let nodes = 1..self.chart.nodes.len();
        let has_started = b.not(is_first);
        for node in nodes.clone().rev() {
            let is_left = b.all(&[exits[node], has_started]);
            self.emit(b, node, "exit_action", is_left);
        }
        for node in nodes {
            self.is_active[node] = self.while_in(b, self.chart.nodes[node].parent, is_chosen[node]);
            self.emit(b, node, "action", exits[node]);
        }
    }

    /// One of a state's actions, if it has that, and is active.
    fn emit(&self, b: &mut Builder, node: usize, field: &'static str, when: Value) {
        if !self.table(node).text(field).is_empty() {
            let when = self.while_in(b, node, when);
            b.emit_from(when, self.table(node), field);
        }
    }

    /// As in Stateflow, parallel states are entered in their order, and left in the reverse.
    fn emit_actions(&self, b: &mut Builder, exits: &[Value]) {
        let root = &self.chart.nodes[ROOT];
        let states: Vec<usize> = (1..self.chart.nodes.len()).collect();
        // Each run of these can be active in one step.
        for together in states.chunk_by(|_, &next| root.is_parallel || self.chart.nodes[next].parent != ROOT)
        {
            for &node in together {
                let is_new = b.not(self.age(node));
                self.emit(b, node, "action", is_new);
            }
            for &node in together.iter().rev() {
                self.emit(b, node, "exit_action", exits[node]);
            }
        }
    }

    fn give_transitions(&self, b: &mut Builder, taken: &[Value]) {
        for (index, transition) in b.given().records("transitions").iter().enumerate() {
            if !transition.text("name").is_empty() {
                let own = self.chart.moves.iter().zip(taken).filter(|(way, _)| way.transition == index);
                let is_taken = b.any(&Vec::from_iter(own.map(|(_, &is_taken)| is_taken)));
                b.output(transition.text("name"), is_taken);
            }
        }
    }

    fn give_outputs(&self, b: &mut Builder) {
        let mut number = b.number(0.0);
        for (index, node) in self.chart.nodes.iter().enumerate().skip(1).rev() {
            b.output(self.table(index).name(), self.is_active[index]);
            if node.children.is_empty() {
                let own_number = b.number(node.state as f64);
                number = b.choose(self.is_active[index], own_number, number);
            }
        }
        b.output("out", number);
        let states: Vec<_> =
            (1..self.chart.nodes.len()).map(|node| (self.table(node), self.is_active[node])).collect();
        for (name, usual) in b.values("outputs") {
            give_output(b, name, usual, &states);
        }
    }
}

/// Of the active `states` that give it a value, the last wins.
fn give_output(b: &mut Builder, name: &str, usual: &[Value], states: &[(&Table, Value)]) {
    let mut given = Vec::new();
    for &(state, is_active) in states {
        if let Some((_, signal)) = state.values("outputs").iter().find(|(key, _)| key == name) {
            given.push((state, is_active, signal));
        }
    }
    let width = given.iter().map(|(.., signal)| signal.len()).fold(usual.len(), usize::max);
    if let Some((state, _, signal)) = given.iter().find(|(.., signal)| ![1, width].contains(&signal.len())) {
        b.refuse_in(
            state,
            "outputs",
            format!("`{name}` has width {} here, but width {width} elsewhere", signal.len()),
        );
    } else if ![1, width].contains(&usual.len()) {
        b.refuse("outputs", format!("`{name}` has width {} here, but width {width} in a state", usual.len()));
    }
    for element in 0..width {
        let of = |signal: &[Value]| signal[element % signal.len()];
        let value = given
            .iter()
            .fold(of(usual), |so_far, (_, is_active, signal)| b.choose(*is_active, of(signal), so_far));
        b.output(name, value);
    }
}
