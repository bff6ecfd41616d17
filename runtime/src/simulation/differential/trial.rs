//! Puts a simulation and the interpreter through the same events, and compares them bit for bit.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use reflexa_blocks::circuit::Effect;
use reflexa_blocks::circuit::interpreter::{Interpreter, Outcome};
use reflexa_blocks::random::{self, Stream};
use reflexa_source::document::role_path::within_role;

use super::case::Case;
use super::coverage::Coverage;
use crate::compile::program::Program;
use crate::{Action, Batch, Change, Model, Simulation, Snapshot};

/// To add one, give it a line in [`event`] and an arm in [`Trial::apply`].
#[derive(Clone, Debug)]
pub enum Event {
    Step,
    /// Up to so many steps at once.
    Advance(u64),
    /// For one member, or for all.
    SetInput {
        member: Option<Index>,
        value: f64,
    },
    SetParam {
        name: &'static str,
        member: Option<Index>,
        value: f64,
    },
    Watch(&'static str),
    TakeOver,
    Preview,
    /// Goes on in a fresh simulation, from a snapshot's bytes.
    Reload,
}

pub fn event() -> impl Strategy<Value = Event> {
    let member = || prop::option::weighted(0.3, any::<Index>());
    let value = || select(&[0.0, 1.0, 0.25][..]);
    let param = select(&["p", "p", "q", "q", "seat[0]", "matrix[0][1]"][..]);
    let set_input = (member(), value()).prop_map(|(member, value)| Event::SetInput { member, value });
    let set_param =
        (param, member(), value()).prop_map(|(name, member, value)| Event::SetParam { name, member, value });
    prop_oneof![
        12 => Just(Event::Step),
        1 => (2..12u64).prop_map(Event::Advance),
        1 => set_input,
        3 => set_param,
        2 => select(&["*", "*", "y", "noise"][..]).prop_map(Event::Watch),
        1 => Just(Event::TakeOver),
        2 => Just(Event::Preview),
        1 => Just(Event::Reload),
    ]
}

/// All NaNs count as one, since processors differ in which they give.
pub fn bits(value: f64) -> u64 {
    if value.is_nan() { f64::NAN.to_bits() } else { value.to_bits() }
}

/// The watched signals by column and member, with a NaN where there is no value.
pub fn watched(simulation: &Simulation) -> Vec<Vec<f64>> {
    let mut row = Vec::new();
    for column in simulation.columns() {
        let value = |member| simulation.value(member, column).unwrap_or(f64::NAN);
        row.push(simulation.model().members().map(value).collect());
    }
    row
}

pub fn row_bits(row: &[Vec<f64>]) -> Vec<u64> {
    row.iter().flatten().map(|&value| bits(value)).collect()
}

/// A fresh simulation of `model` that knows of the old one only the bytes of a snapshot.
pub fn reload(old: &Simulation, model: &Model) -> Simulation {
    let bytes = old.snapshot().to_bytes();
    let mut fresh = Simulation::on(old.machine, model).unwrap();
    fresh.restore(&Snapshot::from_bytes(model, &bytes).unwrap());
    assert_eq!(row_bits(&watched(&fresh)), row_bits(&watched(old)), "the bytes lost the last values");
    fresh
}

/// The run as the interpreter has it. A clone is a snapshot.
#[derive(Clone)]
struct Reference<'a> {
    program: &'a Program,
    interpreter: Interpreter<'a>,
    roles: Vec<usize>,
    steps_taken: u64,
}

impl<'a> Reference<'a> {
    fn new(case: &Case, model: &'a Model, simulation: &Simulation) -> Self {
        let program = &*model.program;
        let keys = &simulation.run.identities;
        let roles: Vec<usize> = keys.iter().map(|member| member.role).collect();
        let stream = |member: usize, register: usize| {
            let key = &program.circuit.registers[register].key;
            Stream::new(keys[member].stream_key, random::key(0, within_role(&key.path)), key.element)
        };
        let mut interpreter = Interpreter::new(&program.circuit, &program.order, &roles, stream);
        for (&param, &default) in program.param_values.iter().zip(&program.params.defaults) {
            interpreter.set_for_all(param, default);
        }
        let mut reference = Self { program, interpreter, roles, steps_taken: 0 };
        for (index, member) in case.members.iter().enumerate() {
            reference.set_param(index, "seat", &member.seat);
        }
        reference
    }

    /// In the diagram that the member plays.
    fn set_param(&mut self, member: usize, name: &str, numbers: &[f64]) {
        let prefix = &self.program.roles[self.roles[member]].prefix;
        let Ok(elements) = self.program.params.find(prefix, name) else { panic!("there is no `{name}`") };
        for (element, &number) in elements.zip(numbers) {
            self.interpreter.set(member, self.program.param_values[element], number);
        }
    }

    fn step(&mut self) -> Vec<Outcome> {
        self.interpreter.set_for_all(self.program.step, self.steps_taken as f64);
        self.steps_taken += 1;
        self.interpreter.step()
    }
}

/// An action, in a form that both sides can give.
#[derive(Debug, PartialEq)]
struct PlainAction {
    step: u64,
    member: String,
    block: String,
    name: String,
    values: Vec<u64>,
}

pub struct Trial<'a> {
    model: &'a Model,
    members: Vec<&'a str>,
    simulation: Simulation,
    reference: Reference<'a>,
    is_stopped: bool,
    coverage: &'a mut Coverage,
}

impl<'a> Trial<'a> {
    pub fn new(case: &Case, model: &'a Model, coverage: &'a mut Coverage) -> Self {
        let simulation = Simulation::on(case.machine, model).unwrap();
        let reference = Reference::new(case, model, &simulation);
        coverage.begin(case, model);
        Self { model, members: model.members().collect(), simulation, reference, is_stopped: false, coverage }
    }

    /// Panics where the two differ.
    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Step => self.step(),
            Event::Advance(most) => self.advance(most),
            Event::SetInput { member, value } => {
                let (change, members) = self.aim(member);
                self.simulation.apply(&change.input("u", &[value])).unwrap();
                for member in members {
                    self.reference.interpreter.set(member, self.model.program.input_values[0], value);
                }
            }
            Event::SetParam { name, member, value } => {
                let (change, members) = self.aim(member);
                self.simulation.apply(&change.param(name, &[value])).unwrap();
                for member in members {
                    self.reference.set_param(member, name, &[value]);
                }
            }
            Event::Watch(pattern) => self.simulation.watch([pattern]).unwrap(),
            Event::TakeOver => self.simulation.take_over(self.model, &[]).unwrap(),
            Event::Preview => self.preview(),
            Event::Reload => self.simulation = reload(&self.simulation, self.model),
        }
    }

    /// An empty change, and the members that it is for.
    fn aim(&self, member: Option<Index>) -> (Change, Vec<usize>) {
        match member {
            Some(member) => {
                let member = member.index(self.members.len());
                (Change::for_members([self.members[member]]), vec![member])
            }
            None => (Change::for_all(), (0..self.members.len()).collect()),
        }
    }

    fn step(&mut self) {
        let has_failed = self.simulation.step().is_err();
        let outcomes = self.reference.step();
        self.compare_ending(has_failed, &outcomes);
        self.compare_row(&watched(&self.simulation), &outcomes);
        assert_eq!(self.actions_done(self.simulation.actions()), self.actions_expected(&outcomes));
    }

    /// The interpreter takes the step, and is put back.
    fn preview(&mut self) {
        self.simulation.preview().unwrap();
        let before = self.reference.clone();
        let outcomes = self.reference.step();
        self.compare_row(&watched(&self.simulation), &outcomes);
        self.reference = before;
    }

    fn advance(&mut self, most: u64) {
        let mut batch = Batch::of_rows(self.model, 0.0);
        let has_failed = self.simulation.advance(most, &mut batch).is_err();
        let mut expected = Vec::new();
        let mut all_outcomes = Vec::new();
        for index in 0..batch.times().len() {
            let outcomes = self.reference.step();
            let columns = 0..self.simulation.columns().len();
            let row: Vec<Vec<f64>> = columns.map(|column| batch.values(index, column).to_vec()).collect();
            self.compare_row(&row, &outcomes);
            expected.extend(self.actions_expected(&outcomes));
            all_outcomes.extend(outcomes);
        }
        self.compare_ending(has_failed, &all_outcomes);
        assert_eq!(self.simulation.steps_taken(), self.reference.steps_taken);
        assert_eq!(self.actions_done(batch.actions()), expected);
    }

    /// `outcomes` are those of all the steps that were just taken.
    fn compare_ending(&mut self, has_failed: bool, outcomes: &[Outcome]) {
        let actions = &self.model.program.circuit.actions;
        let emitted = outcomes.iter().flat_map(|outcome| &outcome.emitted);
        let effects: Vec<&Effect> = emitted.map(|emitted| &actions[emitted.action].effect).collect();
        self.is_stopped |= effects.iter().any(|effect| effect.stops());
        assert_eq!(has_failed, effects.iter().any(|effect| effect.is_error()));
        assert_eq!(self.simulation.is_stopped(), self.is_stopped);
    }

    /// `row` has the simulation's numbers by column and member.
    fn compare_row(&mut self, row: &[Vec<f64>], outcomes: &[Outcome]) {
        let step = self.reference.steps_taken - 1;
        for ((column, (value, _)), numbers) in self.simulation.run.columns.iter().zip(row) {
            for (index, member) in self.members.iter().enumerate() {
                let got = numbers[index];
                let expected = outcomes[index].numbers.get(*value);
                let is_same = bits(got) == bits(expected);
                assert!(is_same, "{column} of {member} in step {step}: {got} for {expected}");
            }
            self.coverage.note_column(column, numbers[0]);
        }
        self.coverage.note_channels(self.model, &outcomes[0]);
    }

    fn actions_done<'b>(&self, actions: impl Iterator<Item = Action<'b>>) -> Vec<PlainAction> {
        let plain = |action: Action| PlainAction {
            step: (action.time() / self.model.step_size()).round() as u64,
            member: action.member().to_owned(),
            block: action.block().to_owned(),
            name: action.name().to_owned(),
            values: action.values().flat_map(|(_, values)| values).map(|&value| bits(value)).collect(),
        };
        actions.map(plain).collect()
    }

    /// Those of the last step: by member, then by block path, then as the block declares them.
    fn actions_expected(&self, outcomes: &[Outcome]) -> Vec<PlainAction> {
        let actions = &self.model.program.circuit.actions;
        let mut expected = Vec::new();
        for (&member, outcome) in self.members.iter().zip(outcomes) {
            let mut emitted = Vec::from_iter(&outcome.emitted);
            emitted.retain(|emitted| !actions[emitted.action].effect.is_error());
            emitted.sort_by_key(|emitted| (&actions[emitted.action].path, emitted.action));
            for emitted in emitted {
                expected.push(PlainAction {
                    step: self.reference.steps_taken - 1,
                    member: member.to_owned(),
                    block: actions[emitted.action].path.to_string(),
                    name: actions[emitted.action].name.clone(),
                    values: emitted.values.iter().map(|&value| bits(value)).collect(),
                });
            }
        }
        expected
    }
}
