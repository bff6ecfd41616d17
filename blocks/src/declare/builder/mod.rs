//! How a block describes its arithmetic.

#[allow(missing_docs)]
pub(crate) mod instance;
mod tables;
mod together;

use std::sync::Arc;

pub(crate) use tables::Table;

use crate::Value;
use crate::circuit::{ActionType, Circuit, DelayLine, Start, StateKey, Work};
use crate::declare::args::Arg;
use crate::math::{flag, is_true, max, steps};
use instance::{Built, Instance, Refusal};

/// Adds a block to a circuit, and returns the elements of each output.
pub fn build(circuit: &mut Circuit, instance: &Instance) -> Result<Vec<Built>, Box<Refusal>> {
    let widest = instance.given.signals().map(Vec::len).max().unwrap_or(1);
    let outputs = vec![Built::default(); instance.block_type.outputs.len()];
    let mut builder = Builder { circuit, instance, element: 0, outputs, first: None, refusal: None };
    for element in 0..if instance.block_type.elementwise { widest } else { 1 } {
        builder.element = element;
        (instance.block_type.build)(&mut builder);
    }
    for (output, Built { elements: given, .. }) in instance.block_type.outputs.iter().zip(&builder.outputs) {
        if given.is_empty() || instance.block_type.elementwise && given.len() != widest {
            let cause = format!("the block's code must give its output `{}` once", output.name);
            builder.refusal.get_or_insert(Refusal::new("type", cause));
        }
    }
    builder.refusal.map_or(Ok(builder.outputs), |refusal| Err(Box::new(refusal)))
}

/// A number that a block keeps from one step to the next.
#[derive(Clone, Copy, Debug)]
pub struct State {
    /// Its value in this step.
    pub now: Value,
    register: usize,
}

/// Turns a block's fields into its outputs and its next state.
///
/// Nothing is computed here: each closure becomes a loop over members. It must be pure, because it
/// runs only as often as its inputs can change, and once for members who cannot differ.
pub struct Builder<'a> {
    circuit: &'a mut Circuit,
    instance: &'a Instance<'a>,
    element: usize,
    outputs: Vec<Built>,
    first: Option<Value>,
    refusal: Option<Refusal>,
}

/// Reading fields.
impl<'a> Builder<'a> {
    fn arg(&mut self, name: &'static str) -> &'a Arg<Vec<Value>> {
        self.instance.given.get(name).unwrap_or_else(|| {
            self.refuse("type", format!("the block's code reads `{name}`, which it does not declare"));
            &Arg::Absent
        })
    }

    fn this_element(&self, signal: &[Value]) -> Value {
        signal[self.element.min(signal.len() - 1)]
    }

    /// Whether an optional field was given.
    pub fn has(&mut self, name: &'static str) -> bool {
        !matches!(self.arg(name), Arg::Absent)
    }

    /// The present element of a numeric field.
    pub fn field(&mut self, name: &'static str) -> Value {
        let Arg::Signal(signal) = self.arg(name) else { return self.number(0.0) };
        if !self.instance.block_type.elementwise && signal.len() > 1 {
            self.refuse(name, format!("it has width {}, but takes one number", signal.len()));
        }
        self.this_element(signal)
    }

    /// The present element of several numeric fields.
    pub fn fields<const N: usize>(&mut self, names: [&'static str; N]) -> [Value; N] {
        names.map(|name| self.field(name))
    }

    /// All elements of a numeric field: at least one, which is 0 if the field was left out.
    pub fn vector(&mut self, name: &'static str) -> Vec<Value> {
        match self.arg(name) {
            Arg::Signal(signal) => signal.clone(),
            _ => vec![self.number(0.0)],
        }
    }

    /// The present element of each operand in a list.
    pub fn operands(&mut self, name: &'static str) -> Vec<Value> {
        self.rows(name).iter().map(|operand| self.this_element(operand)).collect()
    }

    /// All elements of each signal in a list.
    pub fn rows(&mut self, name: &'static str) -> &'a [Vec<Value>] {
        if let Arg::List(rows) = self.arg(name) { rows } else { &[] }
    }

    /// A table of named signals.
    pub fn values(&mut self, name: &'static str) -> &'a [(String, Vec<Value>)] {
        if let Arg::Values(values) = self.arg(name) { values } else { &[] }
    }

    /// A text, or the chosen word.
    pub fn text(&mut self, name: &'static str) -> &'a str {
        if let Arg::Text(text) = self.arg(name) { text } else { "" }
    }

    /// A table of named texts.
    pub fn words(&mut self, name: &'static str) -> &'a [(String, String)] {
        if let Arg::Words(words) = self.arg(name) { words } else { &[] }
    }

    /// At least one point, in order of `x`.
    pub fn points(&mut self, name: &'static str) -> Arc<[[f64; 2]]> {
        if let Arg::Points(points) = self.arg(name) { points.clone() } else { Arc::new([[0.0; 2]]) }
    }

    /// A whole number from 1.
    pub fn count(&mut self, name: &'static str) -> usize {
        if let Arg::Count(count) = self.arg(name) { *count } else { 1 }
    }

    /// Reports a field that the block cannot work with. The user sees `cause` at that field.
    pub fn refuse(&mut self, field: &'static str, cause: impl Into<String>) {
        self.refusal.get_or_insert(Refusal::new(field, cause.into()));
    }
}

/// Arithmetic and time.
impl Builder<'_> {
    /// A constant.
    pub fn number(&mut self, number: f64) -> Value {
        self.circuit.number(number)
    }

    /// The value as a number, if it can never change.
    pub fn fixed(&self, value: Value) -> Option<f64> {
        self.circuit.fixed(value)
    }

    /// The time in seconds.
    pub fn time(&self) -> Value {
        self.instance.clock.time
    }

    /// The number of the step, from 0.
    pub fn step(&self) -> Value {
        self.instance.clock.step
    }

    /// The step size in seconds.
    pub fn dt(&self) -> Value {
        self.instance.clock.dt
    }

    /// A length of time as a number of steps, at least 1.
    pub fn whole_steps(&mut self, seconds: Value) -> Value {
        self.map([seconds, self.dt()], |[seconds, h]| max(1.0, steps(seconds, h)))
    }

    /// A function of one member's numbers. Without branches, it runs on vector instructions.
    pub fn map<const I: usize>(
        &mut self,
        inputs: [Value; I],
        function: impl Fn([f64; I]) -> f64 + Send + Sync + 'static,
    ) -> Value {
        self.circuit.map(inputs, function)
    }

    /// As [`map`](Self::map), with several results.
    pub fn map_many<const I: usize, const O: usize>(
        &mut self,
        inputs: [Value; I],
        function: impl Fn([f64; I]) -> [f64; O] + Send + Sync + 'static,
    ) -> [Value; O] {
        self.circuit.map_many(inputs, function)
    }

    /// For costly work on rare events: `function` runs only where the first input is true.
    /// Elsewhere the results are the `O` inputs that follow it.
    pub fn map_when<const I: usize, const O: usize>(
        &mut self,
        inputs: [Value; I],
        function: impl Fn([f64; I]) -> [f64; O] + Send + Sync + 'static,
    ) -> [Value; O] {
        self.circuit.map_when(inputs, function)
    }

    /// Combines values from left to right. With none, the result is 0.
    pub fn fold(
        &mut self,
        values: &[Value],
        combine: impl Fn(f64, f64) -> f64 + Copy + Send + Sync + 'static,
    ) -> Value {
        let folded = values.iter().copied().reduce(|a, b| self.map([a, b], move |[a, b]| combine(a, b)));
        folded.unwrap_or_else(|| self.number(0.0))
    }

    /// 1 where all are true, else 0. The later ones are computed only if the earlier ones are true.
    pub fn all(&mut self, conditions: &[Value]) -> Value {
        match *conditions {
            [only] => self.circuit.and(only, only),
            _ => conditions
                .iter()
                .copied()
                .reduce(|a, b| self.circuit.and(a, b))
                .unwrap_or_else(|| self.number(1.0)),
        }
    }

    /// 1 where any is true, else 0.
    pub fn any(&mut self, conditions: &[Value]) -> Value {
        match *conditions {
            [_] => self.all(conditions),
            _ => self.fold(conditions, |a, b| flag(is_true(a) | is_true(b))),
        }
    }

    /// 1 where it is false, else 0.
    pub(crate) fn not(&mut self, condition: Value) -> Value {
        self.map([condition], |[x]| flag(!is_true(x)))
    }

    /// As `map_when`, for any number of values. The results start as those `standing`.
    pub(crate) fn routine(
        &mut self,
        when: Value,
        standing: &[Value],
        inputs: &[Value],
        scratch: usize,
        function: impl Fn(&[f64], &mut [f64], &mut [f64]) + Send + Sync + 'static,
    ) -> Vec<Value> {
        self.circuit.routine(when, standing, inputs, scratch, function)
    }

    /// `then` where `when` is true, else `otherwise`.
    pub fn choose(&mut self, when: Value, then: Value, otherwise: Value) -> Value {
        self.circuit.choose(when, then, otherwise)
    }

    /// Gives a block's only output as a matrix, row after row.
    pub(crate) fn output_matrix(&mut self, elements: Vec<Value>, columns: usize) {
        self.outputs[0] = Built { elements, columns: Some(columns) };
    }

    /// Gives the present element of an output. Call it again to add elements to a whole vector.
    pub fn output(&mut self, name: &str, value: Value) {
        match self.instance.block_type.outputs.iter().position(|output| output.name == name) {
            Some(index) => self.outputs[index].elements.push(value),
            None => {
                self.refuse("type", format!("the block's code gives `{name}`, which it does not declare"));
            }
        }
    }
}

/// State and actions.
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
        self.circuit.update(state.register, next, self.instance.clock.running);
    }

    /// As `update`, for a next value that is the present one anyway while the subsystem is off.
    pub(crate) fn update_unguarded(&mut self, state: State, next: Value) {
        self.circuit.update(state.register, next, None);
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

    /// Emits an action on each step that `when` is true.
    pub fn emit(
        &mut self,
        when: Value,
        name: &str,
        words: &[(String, String)],
        values: &[(String, Vec<Value>)],
    ) {
        let when = self.while_running(when);
        let inputs =
            std::iter::once(when).chain(values.iter().flat_map(|(_, signal)| signal.iter().copied()));
        let [] = self.circuit.push(Work::Emit(self.circuit.actions.len()), inputs.collect());
        self.circuit.actions.push(ActionType {
            path: self.instance.path.clone(),
            name: name.to_owned(),
            words: words.to_vec(),
            values: values.iter().map(|(name, signal)| (name.clone(), signal.len())).collect(),
        });
    }
}
