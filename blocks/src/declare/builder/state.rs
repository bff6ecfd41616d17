//! What a block keeps from one step to the next.

use std::sync::Arc;

use super::Builder;
use crate::circuit::tape::{MOST_INPUTS, Tape, TapeRoutine};
use crate::circuit::{DelayLine, Origin, Start, StateKey, Work};
use crate::{Solver, Value};

/// A number that a block keeps from one step to the next.
#[derive(Clone, Copy, Debug)]
pub struct State {
    /// Its value in this step.
    pub now: Value,
    register: usize,
}

/// State.
impl Builder<'_> {
    fn key(&self, name: &'static str) -> StateKey {
        let block_type = self.instance.block_type.name;
        StateKey { path: self.instance.path.clone(), block_type, name, element: self.element }
    }

    fn register(&mut self, name: &'static str, start: Start) -> State {
        let register = self.circuit.register(self.key(name), start);
        State { now: self.circuit.registers[register].now, register }
    }

    /// State that starts at a number. The name tells it from the block's other state.
    pub fn state(&mut self, name: &'static str, start: f64) -> State {
        self.register(name, Start::Fixed(start))
    }

    /// State for one of several things that the diagram names, such as a belief.
    pub(crate) fn state_of(&mut self, label: &str, name: &'static str, start: Start) -> State {
        let register = self.circuit.register(
            StateKey { path: format!("{}.{label}", self.instance.path).into(), ..self.key(name) },
            start,
        );
        State { now: self.circuit.registers[register].now, register }
    }

    /// State that starts at what `start` is on the block's first step.
    pub fn state_from(&mut self, name: &'static str, start: Value) -> State {
        if let Some(start) = self.fixed(start) {
            return self.state(name, start);
        }
        let state = self.state(name, 0.0);
        let first = self.is_first_step();
        State { now: self.choose(first, start, state.now), ..state }
    }

    /// Says what the state will be in the next step.
    pub fn update(&mut self, state: State, next: Value) {
        self.circuit.update(state.register, next, self.instance.clock.running, self.instance.clock.reset);
    }

    /// As `update`, for a next value that is the present one anyway while the subsystem is off.
    pub(crate) fn update_unguarded(&mut self, state: State, next: Value) {
        self.circuit.update(state.register, next, None, self.instance.clock.reset);
    }

    /// True on the first step that the block runs.
    pub fn is_first_step(&mut self) -> Value {
        if let Some(first) = self.first {
            return first;
        }
        let first = self.state("first", 1.0);
        let never = self.number(0.0);
        self.update(first, never);
        *self.first.insert(first.now)
    }

    /// The condition, but false while the block's subsystem is off.
    pub(crate) fn while_running(&mut self, condition: Value) -> Value {
        let never = self.number(0.0);
        self.instance.clock.running.map_or(condition, |running| self.choose(running, condition, never))
    }

    /// The state of this member's random stream for this block.
    pub(crate) fn stream(&mut self) -> State {
        self.register("stream", Start::Stream)
    }

    /// Stores `value` at position `write` of an endless tape, and returns what is at the earlier
    /// position `read`. The last `length` positions are kept.
    pub(crate) fn delay_line(&mut self, value: Value, write: Value, read: Value, length: Value) -> Value {
        let delay_line = self.circuit.delay_lines.len();
        self.circuit.delay_lines.push(DelayLine { key: self.key("tape"), length });
        let [recalled] = self.circuit.push(Work::Recall(delay_line), vec![read]);
        let [] = self.circuit.push(Work::Store(delay_line), vec![write, value]);
        recalled
    }

    /// Runs `function` on each step that the block runs, with a tape of which the last `length` positions are
    /// kept. It gets the inputs, and turns the `states` into their next values, which are returned.
    pub(crate) fn tape(
        &mut self,
        length: Value,
        states: &[State],
        inputs: &[Value],
        function: impl Fn(&[f64], &mut [f64], &mut dyn Tape) + Send + Sync + 'static,
    ) -> Vec<Value> {
        assert!(states.len() + inputs.len() < MOST_INPUTS);
        let delay_line = self.circuit.delay_lines.len();
        self.circuit.delay_lines.push(DelayLine { key: self.key("tape"), length });
        let routine = TapeRoutine { delay_line, results: states.len(), function: Box::new(function) };
        let always = self.number(1.0);
        let due = self.while_running(always);
        let standing: Vec<Value> = states.iter().map(|state| state.now).collect();
        let results = self.circuit.push_when(Work::Tape(Arc::new(routine)), due, &standing, inputs);
        for (&state, &next) in states.iter().zip(&results) {
            self.update_unguarded(state, next);
        }
        results
    }

    /// Whether the solver looks at inputs within a step. If not, a block may take them as held, and be exact.
    pub(crate) fn has_stages(&self) -> bool {
        self.circuit.solver != Solver::Euler
    }

    /// Has the block computed at each of a solver's stages, as those without state are.
    pub(crate) fn make_continuous(&mut self) {
        self.is_continuous = true;
    }

    /// Has the outputs stand for a whole step. The block's operations are those from `first_op` on.
    pub(super) fn make_discrete(&mut self, first_op: usize) {
        for value in self.outputs.iter_mut().flat_map(|output| &mut output.elements) {
            // An input can be passed straight on.
            if !matches!(self.circuit.origins[value.index()], Origin::Op(op) if op >= first_op) {
                *value = self.circuit.sample(*value);
            }
        }
        for op in &mut self.circuit.ops[first_op..] {
            op.is_discrete = true;
        }
    }

    /// What a continuous state will be after this step, if it changes by `rate` a second.
    pub(crate) fn integrate(&mut self, state: Value, rate: Value) -> Value {
        self.make_continuous();
        self.circuit.integrate(state, self.instance.clock.dt, rate)
    }
}
