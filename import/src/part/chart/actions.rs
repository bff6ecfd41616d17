//! What a chart's actions make of its variables.

use std::collections::HashMap;

use super::label::{Assignment, spelt};
use super::read::{Chart, ROOT};
use super::{Machine, read_value};
use crate::draft::Draft;
use crate::matlab::tokens::{Kind, Token};
use crate::matlab::{Binding, Scope};
use crate::part::{Outcome, Part};
use crate::term::Term;

/// A formula past this length becomes a block, so that those that read it stay short.
const LONGEST: usize = 60;

pub struct Variable {
    /// Its name among the machine's outputs.
    pub output: String,
    /// The block that has its value of the step before.
    pub before: Term,
    pub initial: Term,
    pub is_flag: bool,
}

pub struct Actions<'a> {
    /// The machine's `outputs`, and those of each state.
    pub state_outputs: (Draft, Vec<Draft>),
    /// The signal that each variable ends the step as.
    pub results: HashMap<&'a str, Term>,
}

fn mentions(tokens: &[Token], is_meant: &impl Fn(&str) -> bool) -> bool {
    tokens.iter().any(|token| token.kind == Kind::Name && is_meant(token.text))
}

pub fn reads(assignment: &Assignment, is_meant: impl Fn(&str) -> bool) -> bool {
    assignment.operator.is_some() && is_meant(assignment.variable)
        || mentions(&assignment.expression, &is_meant)
}

/// When a list of actions is done.
#[derive(Clone, Copy)]
enum Occasion {
    During(usize),
    Taken(usize),
    Exit(usize),
    Entry(usize),
    /// A state is entered, and no transition names one within it.
    Start(usize),
}

/// In the order of one step of Stateflow.
fn occasions<'a>(chart: &Chart<'a>) -> Vec<(Occasion, Assignment<'a>)> {
    let mut all = Vec::new();
    let mut add =
        |occasion, list: &[Assignment<'a>]| all.extend(list.iter().map(|each| (occasion, each.clone())));
    for (index, state) in chart.states.iter().enumerate() {
        add(Occasion::During(index), &state.label.during);
    }
    for (index, transition) in chart.transitions.iter().enumerate() {
        add(Occasion::Taken(index), &transition.label.condition_actions);
    }
    for (index, state) in chart.states.iter().enumerate().rev() {
        add(Occasion::Exit(index), &state.label.exit);
    }
    for (index, transition) in chart.transitions.iter().enumerate() {
        add(Occasion::Taken(index), &transition.label.actions);
    }
    for (index, state) in chart.states.iter().enumerate() {
        add(Occasion::Entry(index), &state.label.entry);
        add(Occasion::Start(index), &state.first_actions);
    }
    all
}

pub fn translate<'a>(part: &mut Part, machine: &mut Machine<'a>) -> Outcome<Actions<'a>> {
    let all = occasions(&machine.chart);
    if all.len() > reflexa_source::limits::TABLES {
        return Err("it has too many actions".to_owned());
    }
    if let Some((_, unknown)) = all.iter().find(|(_, each)| !machine.variables.contains_key(each.variable)) {
        return Err(format!("it assigns to `{}`, which is not its own variable", unknown.variable));
    }
    if reads_within_a_step(&machine.chart, &all) {
        part.remark("a variable that is set and read in the same step may be read one step late");
    }
    let mut usual = Draft::default();
    let mut by_state = vec![Draft::default(); machine.chart.states.len()];
    let mut results = HashMap::new();
    for (&name, variable) in &machine.variables {
        let Some(givers) = givers(machine, &all, name) else { continue };
        let is_always_given =
            is_covered(&machine.chart, ROOT, &|state| givers.iter().any(|(own, _)| *own == state));
        let is_held = !is_always_given && !givers.is_empty();
        usual = usual.set(&variable.output, if is_held { &variable.before } else { &variable.initial });
        for (state, assignment) in givers {
            let value = read_value(&assignment.expression, &machine.scope)?;
            let value = if variable.is_flag { value.truth() } else { value };
            by_state[state] = std::mem::take(&mut by_state[state]).set(&variable.output, &value);
        }
        results.insert(name, machine.output(&variable.output));
    }
    let rest: Vec<_> = all.iter().filter(|(_, each)| !results.contains_key(each.variable)).collect();
    results.extend(Sequence { part, machine, memories: HashMap::new() }.run(&rest)?);
    Ok(Actions { state_outputs: (usual, by_state), results })
}

/// The states that give a variable its value, if being in one of them is all that counts.
fn givers<'l, 'a>(
    machine: &Machine<'a>,
    all: &'l [(Occasion, Assignment<'a>)],
    name: &str,
) -> Option<Vec<(usize, &'l Assignment<'a>)>> {
    let is_variable = |name: &str| machine.variables.contains_key(name);
    let mut entries = Vec::new();
    let mut durings = Vec::new();
    for (occasion, assignment) in all {
        match occasion {
            _ if reads(assignment, |read| read == name) => return None,
            _ if assignment.variable != name => {}
            _ if reads(assignment, is_variable) => return None,
            Occasion::Entry(state) => entries.push((*state, assignment)),
            Occasion::During(state) => durings.push((*state, spelt(&assignment.expression))),
            _ => return None,
        }
    }
    let chart = &machine.chart;
    for (index, &(state, assignment)) in entries.iter().enumerate() {
        let repeated = durings.iter().position(|own| *own == (state, spelt(&assignment.expression)));
        let is_fixed = !reads(assignment, |read| machine.scope.bindings.contains_key(read));
        let overlaps = |&(other, _): &(usize, _)| {
            let common = chart.common(state, other);
            common == state || common == other || chart.states[common].is_parallel
        };
        if repeated.map(|at| durings.remove(at)).is_none() && !is_fixed
            || entries[..index].iter().any(overlaps)
        {
            return None;
        }
    }
    durings.is_empty().then_some(entries)
}

/// Whether one of some states is active whenever `state` is.
fn is_covered(chart: &Chart, state: usize, is_one: &dyn Fn(usize) -> bool) -> bool {
    let own = &chart.states[state];
    let mut parts = own.children.iter().map(|&child| is_covered(chart, child, is_one));
    is_one(state)
        || !own.children.is_empty() && if own.is_parallel { parts.any(|is| is) } else { parts.all(|is| is) }
}

/// Stateflow tries a state's transitions after the actions of those around it, and runs parallel states in
/// turn.
fn reads_within_a_step(chart: &Chart, all: &[(Occasion, Assignment)]) -> bool {
    let place = |occasion| match occasion {
        Occasion::Taken(index) => chart.transitions[index].from,
        Occasion::During(state) | Occasion::Exit(state) | Occasion::Entry(state) | Occasion::Start(state) => {
            state
        }
    };
    let are_parallel = |a, b| {
        let common = chart.common(a, b);
        common != a && common != b && chart.states[common].is_parallel
    };
    all.iter().any(|(occasion, written)| {
        let writer = place(*occasion);
        let is_it = |name: &str| name == written.variable;
        let in_condition = chart.transitions.iter().any(|way| {
            let is_inside = matches!(occasion, Occasion::During(_))
                && way.from != writer
                && chart.is_within(way.from, writer);
            way.label.conditions.iter().any(|condition| mentions(condition, &is_it))
                && (is_inside || are_parallel(writer, way.from))
        });
        in_condition
            || all.iter().any(|(other, read)| reads(read, is_it) && are_parallel(writer, place(*other)))
    })
}

/// Writes assignments out in their order, each as a choice between the new value and that so far.
struct Sequence<'s, 'p, 'a> {
    part: &'s mut Part<'p>,
    machine: &'s mut Machine<'a>,
    /// For each state that needs it, whether it was active in the step before.
    memories: HashMap<usize, Term>,
}

impl<'a> Sequence<'_, '_, 'a> {
    fn run(mut self, assignments: &[&(Occasion, Assignment<'a>)]) -> Outcome<HashMap<&'a str, Term>> {
        let mut scope = Scope::within(self.part.site.scope);
        scope.bindings = self.machine.scope.bindings.clone();
        let mut results = HashMap::new();
        for (index, (occasion, assignment)) in assignments.iter().enumerate() {
            let name = assignment.variable;
            let variable = &self.machine.variables[name];
            let old: Term = results.get(name).unwrap_or(&variable.before).clone();
            let given = read_value(&assignment.expression, &scope)?;
            let new = match assignment.operator {
                Some('+') => &old + given,
                Some('-') => &old - given,
                Some('*') => &old * given,
                Some(_) => &old / given,
                None => given,
            };
            let new = if variable.is_flag { new.truth() } else { new };
            let mut value = self.when(*occasion).choose(new, old);
            if assignments[index + 1..].iter().all(|(_, later)| later.variable != name) {
                value = self.part.add_formula(name, &value);
            } else if value.length() > LONGEST {
                value = self.part.add_formula(&format!("{name}_so_far"), &value);
            }
            scope.bind(name, Binding::Formula(value.clone().into()));
            results.insert(name, value);
        }
        // One that is read, but never set.
        for (&name, variable) in &self.machine.variables {
            if assignments.iter().any(|(_, each)| reads(each, |read| read == name))
                && !results.contains_key(name)
            {
                results.insert(name, self.part.add_formula(name, &variable.initial));
            }
        }
        Ok(results)
    }

    fn was_active(&mut self, state: usize) -> Term {
        let name =
            if state == ROOT { "has_started" } else { &format!("was_{}", self.machine.state_names[state]) };
        let remember =
            || self.part.previous(name, &self.machine.is_active(state), &Term::from(0.0).into()).flag();
        self.memories.entry(state).or_insert_with(remember).clone()
    }

    /// Whether a transition is taken that passes a test of its source, its target and its scope.
    fn any_taken(&mut self, counts: impl Fn(&Chart, [usize; 3]) -> bool) -> Term {
        let chart = &self.machine.chart;
        let counted = chart
            .transitions
            .iter()
            .enumerate()
            .filter(|(_, way)| counts(chart, [way.from, way.to, chart.scope(way)]));
        let counted: Vec<usize> = counted.map(|(index, _)| index).collect();
        Term::any(counted.into_iter().map(|index| self.machine.is_taken(index)))
    }

    /// Whether a transition leaves a state and comes straight back to it.
    fn is_renewed(&mut self, state: usize) -> Term {
        self.any_taken(|chart, [from, to, scope]| {
            let is_below = |state| state != scope && chart.is_within(state, scope);
            is_below(state)
                && is_below(chart.common(state, to))
                && (from == scope || is_below(chart.common(state, from)))
        })
    }

    fn when(&mut self, occasion: Occasion) -> Term {
        match occasion {
            Occasion::Taken(index) => self.machine.is_taken(index),
            Occasion::During(state) => {
                let is_left = self.any_taken(|chart, [from, to, scope]| {
                    chart.is_within(state, from) && !(state == from && scope == from && to != from)
                });
                self.was_active(state).and(&is_left.not())
            }
            Occasion::Exit(state) => {
                let has_gone = self.machine.is_active(state).not().or(&self.is_renewed(state));
                self.was_active(state).and(&has_gone)
            }
            Occasion::Entry(state) => {
                let is_new = self.was_active(state).not().or(&self.is_renewed(state));
                self.machine.is_active(state).and(&is_new)
            }
            Occasion::Start(state) => {
                let is_aimed = self.any_taken(|chart, [_, to, _]| to != state && chart.is_within(to, state));
                self.when(Occasion::Entry(state)).and(&is_aimed.not())
            }
        }
    }
}
