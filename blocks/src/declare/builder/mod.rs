//! How a block describes its arithmetic.

mod actions;
#[allow(missing_docs)]
pub(crate) mod instance;
mod state;
mod tables;
mod together;

use std::sync::Arc;

pub use state::State;
pub(crate) use tables::Table;

use crate::Value;
use crate::circuit::{Circuit, Warning};
use crate::declare::args::Arg;
use crate::math::{flag, is_true, max, steps};
use instance::{Built, Instance, Refusal};

/// Adds a block to a circuit, and returns the elements of each output.
pub fn build(circuit: &mut Circuit, instance: &Instance) -> Result<Vec<Built>, Box<Refusal>> {
    let widest = instance.given.signals().map(Vec::len).max().unwrap_or(1);
    let outputs = vec![Built::default(); instance.block_type.outputs.len()];
    let earlier_ops = circuit.ops.len();
    let earlier_registers = circuit.registers.len();
    let mut builder =
        Builder { circuit, instance, element: 0, outputs, first: None, is_continuous: false, refusal: None };
    for element in 0..if instance.block_type.elementwise { widest } else { 1 } {
        builder.element = element;
        (instance.block_type.build)(&mut builder);
    }
    if builder.circuit.registers.len() > earlier_registers && !builder.is_continuous {
        builder.make_discrete(earlier_ops);
    }
    for (output, Built { elements: given, .. }) in instance.block_type.outputs.iter().zip(&builder.outputs) {
        if given.is_empty() || instance.block_type.elementwise && given.len() != widest {
            let cause = format!("the block's code must give its output `{}` once", output.name);
            builder.refusal.get_or_insert(Refusal::new("type", cause));
        }
    }
    builder.refusal.map_or(Ok(builder.outputs), |refusal| Err(Box::new(refusal)))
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
    /// Whether a solver computes the block at each stage, though it has state.
    is_continuous: bool,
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

    pub(crate) fn warn(&mut self, field: &'static str, cause: &'static str, help: &'static str) {
        self.circuit.warnings.push(Warning { field, cause, help });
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

    /// Whether the value changes only with params.
    pub(crate) fn is_steady(&self, value: Value) -> bool {
        self.circuit.is_steady(value)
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

    /// As `map`, for a slow function whose inputs often stay the same from step to step.
    pub(crate) fn map_costly<const I: usize>(
        &mut self,
        inputs: [Value; I],
        function: impl Fn([f64; I]) -> f64 + Send + Sync + 'static,
    ) -> Value {
        self.circuit.map_costly(inputs, function)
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
