//! A Stateflow chart as a `state_machine`, with formulas for the variables that its states cannot simply
//! give.

mod actions;
mod label;
mod read;

use indexmap::IndexMap;

use self::actions::{Actions, Variable};
use self::label::spelt;
use self::read::{Chart, ROOT, Transition};
use super::{Outcome, Part};
use crate::draft::Draft;
use crate::file::Node;
use crate::matlab::tokens::Token;
use crate::matlab::{Binding, Class, Matrix, Scope, evaluate, evaluate_tokens};
use crate::model::{Port, one_line};
use crate::names::Names;
use crate::signal::{Rate, Shape};
use crate::term::Term;

/// The states are drawn larger here.
const SPREAD: f64 = 1.3;

struct Machine<'a> {
    chart: Chart<'a>,
    block: Term,
    /// For its outputs, which its states, variables and named transitions all are.
    names: Names,
    state_names: Vec<String>,
    /// Only those that something reads have one.
    transition_names: Vec<Option<String>>,
    variables: IndexMap<&'a str, Variable>,
    /// The inputs, and the variables as they were in the step before.
    scope: Scope,
}

fn read_value(tokens: &[Token], scope: &Scope) -> Outcome<Term> {
    let value = evaluate_tokens(tokens, scope).and_then(|matrix| matrix.scalar().cloned());
    value.map_err(|cause| format!("`{}` cannot be read: {cause}", spelt(tokens)))
}

/// A size of -1 is inherited, from assignments that are all of one number.
fn is_one_number(data: &Node, scope: &Scope) -> bool {
    let size = data.find("array").map_or("", |array| array.text("size")).trim();
    let sizes = || evaluate(size, scope).ok()?.numbers();
    size.is_empty() || sizes().is_some_and(|sizes| sizes.iter().all(|&size| size <= 1.0))
}

/// As `7/2` is, whose remainder C drops. In `u*7/2`, it is `u*7` that is divided.
fn divides_whole_numbers(tokens: &[Token]) -> bool {
    let whole = |token: &Token| token.text.parse::<u64>().ok();
    tokens.array_windows().enumerate().any(|(index, [above, symbol, below])| {
        let has_remainder = whole(above).zip(whole(below)).is_some_and(|(a, b)| !a.is_multiple_of(b));
        symbol.is(&["/"]) && has_remainder && !tokens[..index].last().is_some_and(|last| last.is(&["*", "/"]))
    })
}

pub fn chart(part: &mut Part) -> Outcome {
    let chart = Chart::read(part.site.model.stateflow, &part.site.model.path(part.site.id))?;
    if !matches!(chart.node.text("stateMachineType"), "" | "CLASSIC_MACHINE" | "MEALY_MACHINE" | "Classic")
        || ["executeAtInitialization", "enableNonTerminalStates", "initializeOutput", "enableBitOps"]
            .iter()
            .any(|option| chart.node.text(option) == "1")
    {
        part.remark("it runs as a classic chart does, whatever its own options say");
    }
    let mut machine = Machine::new(part, chart);
    machine.read_data(part)?;
    machine.read_keywords(part)?;
    machine.set_timing(part)?;
    let Actions { state_outputs, results } = actions::translate(part, &mut machine)?;
    let draft = machine.draft(state_outputs)?;
    part.blocks.shift_insert(0, machine.block.to_string(), draft);
    for (name, variable) in &machine.variables {
        let before = variable.before.to_string();
        if part.blocks.values().any(|draft| draft.reads.contains(&before)) {
            let delay = Draft::new("delay").set("in", &results[name]);
            part.define(&variable.before, delay.set_unless("initial", &variable.initial, 0.0));
        }
    }
    for (name, index) in part.block.inner_ports("Outport") {
        let result = results.get(name.as_str()).ok_or(format!("its output `{name}` has no counterpart"))?;
        let is_boolean = machine.variables.get(name.as_str()).is_some_and(|variable| variable.is_flag);
        let class = if is_boolean { Class::Boolean } else { Class::Double };
        part.output(
            Port::Data(index),
            &name,
            result,
            Shape { name: name.clone(), class, ..Shape::default() },
        );
    }
    Ok(())
}

impl<'a> Machine<'a> {
    fn new(part: &mut Part, chart: Chart<'a>) -> Self {
        let mut names = Names::default();
        names.claim("out");
        Self {
            block: part.reserve("chart"),
            names,
            state_names: Vec::new(),
            transition_names: vec![None; chart.transitions.len()],
            variables: IndexMap::new(),
            scope: Scope::within(part.site.scope),
            chart,
        }
    }

    fn read_data(&mut self, part: &mut Part) -> Outcome {
        for (name, index) in part.block.inner_ports("Inport") {
            let signal = part.signal(index);
            // C counts elements from 0.
            if signal.shape.width > 1 && self.chart.node.text("actionLanguage") != "2" {
                return Err(format!("its input `{name}` is a vector"));
            }
            self.scope.bind(&name, Binding::Formula(signal.matrix()));
        }
        for &data in &self.chart.data {
            let name = data.text("name");
            let props = data.child("props");
            let is_from_workspace =
                [Some(data), props].into_iter().flatten().any(|node| node.text("initFromWorkspace") == "1");
            let written =
                if is_from_workspace { name } else { props.map_or("", |own| own.text("initialValue")) };
            let initial = || evaluate(if written.trim().is_empty() { "0" } else { written }, part.site.scope);
            match data.text("scope") {
                "INPUT_DATA" | "PARAMETER_DATA" => {}
                "CONSTANT_DATA" => self.scope.bind(name, Binding::Formula(initial()?)),
                "OUTPUT_DATA" | "LOCAL_DATA" if !self.variables.contains_key(name) => {
                    if !is_one_number(data, part.site.scope) {
                        return Err(format!("its data `{}` is a vector or a matrix", one_line(name)));
                    }
                    let initial = initial()?.scalar()?.clone();
                    let before = part.reserve(&format!("{name}_before"));
                    let data_type = data.text("dataType");
                    if ["int", "uint", "fixdt"].iter().any(|start| data_type.starts_with(start)) {
                        part.remark("the data types are not kept, so nothing is rounded or overflows");
                    }
                    self.scope.bind(name, Binding::Formula(before.clone().into()));
                    let output = self.names.claim(name);
                    let variable = Variable { output, before, initial, is_flag: data_type == "boolean" };
                    self.variables.insert(name, variable);
                }
                _ => return Err(format!("its data `{}` has no counterpart", one_line(name))),
            }
        }
        let states = &self.chart.states;
        for state in states {
            let is_shared = states.iter().filter(|other| other.label.name == state.label.name).count() > 1;
            let around = if is_shared { states[state.parent].label.name } else { "" };
            self.state_names.push(self.names.claim(&format!("{around} {}", state.label.name)));
        }
        Ok(())
    }

    /// What Stateflow's language means otherwise than a block's setting does.
    fn read_keywords(&mut self, part: &mut Part) -> Outcome {
        let uses = |keyword: &str| {
            self.chart.data.iter().all(|data| data.text("name") != keyword)
                && self.chart.expressions().flatten().any(|token| token.text == keyword)
        };
        if uses("et") {
            return Err("the elapsed time `et` has no counterpart".to_owned());
        }
        if self.chart.node.text("actionLanguage") != "2"
            && self.chart.expressions().any(divides_whole_numbers)
        {
            part.remark("it divides whole numbers and keeps the fraction, which a chart in C may drop");
        }
        if uses("t") {
            self.scope.bind("t", Binding::Formula(part.add("clock", Draft::new("clock")).into()));
        }
        Ok(())
    }

    /// A chart that only waits for seconds and conditions means the same at any rate.
    fn set_timing(&self, part: &mut Part) -> Outcome {
        if self.chart.node.text("updateMethod") == "CONTINUOUS" {
            return Err("a continuous chart has no counterpart".to_owned());
        }
        part.sample("SystemSampleTime", "-1")?;
        if self.chart.node.text("updateMethod") == "DISCRETE" && part.timing.sample_time.is_none() {
            let period = evaluate(self.chart.node.text("sampleTime"), part.site.scope)?;
            part.timing.sample_time =
                part.freeze("sampleTime", &period)?.first().copied().filter(|time| *time > 0.0);
        }
        let counts_ticks =
            |way: &Transition| way.label.after.as_ref().is_some_and(|(_, unit)| *unit == "tick");
        if self.chart.transitions.iter().any(|way| way.label.after.is_some() && !counts_ticks(way)) {
            part.measure_time()?;
        }
        part.timing.takes_rate = true;
        let reads_variables = |assignment: &label::Assignment| {
            actions::reads(assignment, |name| self.variables.contains_key(name))
        };
        let accumulates = self.chart.states.iter().flat_map(|state| &state.label.during).any(reads_variables);
        let has_rate = part.timing.sample_time.is_some() || matches!(part.inherited_rate(), Rate::Every(_));
        part.timing.counts_steps = has_rate || accumulates || self.chart.transitions.iter().any(counts_ticks);
        Ok(())
    }

    fn output(&self, name: &str) -> Term {
        Term::named(&format!("{}.{name}", self.block), None)
    }

    fn is_active(&self, state: usize) -> Term {
        if state == ROOT { 1.0.into() } else { self.output(&self.state_names[state]).flag() }
    }

    fn is_taken(&mut self, index: usize) -> Term {
        let Transition { from, to, .. } = self.chart.transitions[index];
        let wanted = format!("{}_to_{}", self.state_names[from], self.state_names[to]);
        let name = self.transition_names[index].get_or_insert_with(|| self.names.claim(&wanted)).clone();
        self.output(&name).flag()
    }

    fn draft(&self, (usual, mut by_state): (Draft, Vec<Draft>)) -> Outcome<Draft> {
        let mut states = Draft::default();
        let mut places = Draft::default();
        let mut waiting: Vec<usize> = self.chart.states[ROOT].children.iter().rev().copied().collect();
        while let Some(index) = waiting.pop() {
            let state = &self.chart.states[index];
            waiting.extend(state.children.iter().rev());
            let mut entry = Draft::default();
            if state.parent != ROOT {
                entry = entry.word("within", &self.state_names[state.parent]);
            }
            for (key, is_so) in [("parallel", state.is_parallel), ("history", state.has_history)] {
                if is_so {
                    entry = entry.word(key, true);
                }
            }
            if !by_state[index].fields.is_empty() {
                entry = entry.table("outputs", std::mem::take(&mut by_state[index]));
            }
            states = states.table(&self.state_names[index], entry);
            if let [x, y, ..] = state.place[..] {
                places = places.set(&self.state_names[index], &[x, y].map(|at| (at * SPREAD).round()));
            }
        }
        let mut machine = Draft::new("state_machine").word("immediate", true);
        if self.chart.states[ROOT].is_parallel {
            machine = machine.word("parallel", true);
        }
        if !usual.fields.is_empty() {
            machine = machine.table("outputs", usual);
        }
        let transitions: Outcome<_> =
            (0..self.chart.transitions.len()).map(|index| self.transition(index)).collect();
        machine.view.insert("states", places.fields.into());
        Ok(machine.tables("transitions", transitions?).table("states", states))
    }

    fn transition(&self, index: usize) -> Outcome<Draft> {
        let Transition { from, to, label } = &self.chart.transitions[index];
        let mut entry =
            Draft::default().word("from", &self.state_names[*from]).word("to", &self.state_names[*to]);
        let mut when = Term::from(1.0);
        for condition in &label.conditions {
            when = when.and(&read_value(condition, &self.scope)?);
        }
        entry = entry.set_unless("when", &Matrix::from(when), 1.0);
        if let Some((count, unit)) = &label.after {
            let count = read_value(count, &self.scope)?;
            let seconds = match *unit {
                "sec" => count,
                "msec" => count / 1e3,
                "usec" => count / 1e6,
                "tick" => count * Term::dt(),
                _ => return Err(format!("counting the event `{unit}` has no counterpart")),
            };
            entry = entry.set("after", &seconds);
        }
        Ok(self.transition_names[index].iter().fold(entry, |entry, name| entry.word("name", name)))
    }
}
