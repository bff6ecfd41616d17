//! Runs one block for one member in the plain interpreter, to test it apart from the runtime.

use std::collections::HashMap;

use crate::circuit::interpreter::Interpreter;
use crate::circuit::{Circuit, Origin};
use crate::declare::args::{Arg, Record};
use crate::hosting::{Clock, Instance, Refusal, build, define};
use crate::random::Stream;
use crate::{BlockType, Field, FieldKind, Value};

pub struct Rig {
    block_type: BlockType,
    circuit: Circuit,
    args: HashMap<&'static str, Arg<Vec<Value>>>,
    wires: Vec<(Value, Vec<f64>)>,
    h: f64,
}

impl Rig {
    /// A rig with steps of 0.1 s.
    pub fn new(block_type: BlockType) -> Self {
        Self { block_type, circuit: Circuit::default(), args: HashMap::new(), wires: Vec::new(), h: 0.1 }
    }

    pub fn step_size(self, h: f64) -> Self {
        Self { h, ..self }
    }

    pub fn arg(mut self, field: &'static str, arg: Arg<Vec<Value>>) -> Self {
        self.args.insert(field, arg);
        self
    }

    fn numbers(&mut self, numbers: &[f64]) -> Vec<Value> {
        numbers.iter().map(|&number| self.circuit.number(number)).collect()
    }

    pub fn set(self, field: &'static str, number: f64) -> Self {
        self.vector(field, &[number])
    }

    pub fn vector(mut self, field: &'static str, numbers: &[f64]) -> Self {
        let signal = self.numbers(numbers);
        self.arg(field, Arg::Signal(signal))
    }

    pub fn list(mut self, field: &'static str, rows: &[&[f64]]) -> Self {
        let rows = rows.iter().map(|row| self.numbers(row)).collect();
        self.arg(field, Arg::List(rows))
    }

    pub fn text(self, field: &'static str, text: &str) -> Self {
        self.arg(field, Arg::Text(text.to_owned()))
    }

    /// A value for each step; the last is held.
    pub fn wire(mut self, field: &'static str, by_step: &[f64]) -> Self {
        let value = self.circuit.add(Origin::Pending(None));
        self.wires.push((value, by_step.to_vec()));
        self.arg(field, Arg::Signal(vec![value]))
    }

    /// As `wire`, for a param that is changed during the run.
    pub fn param(mut self, field: &'static str, by_step: &[f64]) -> Self {
        let value = self.circuit.add(Origin::Param);
        self.wires.push((value, by_step.to_vec()));
        self.arg(field, Arg::Signal(vec![value]))
    }

    fn default_arg(&mut self, field: &Field) -> Arg<Vec<Value>> {
        match (field.kind, &field.default) {
            (FieldKind::Choice(words), _) => Arg::Text(words[0].to_owned()),
            (FieldKind::Signal, Some(default)) => Arg::Signal(self.numbers(default)),
            (FieldKind::Count, Some(default)) => Arg::Count(default[0] as usize),
            _ => Arg::Absent,
        }
    }

    fn build(&mut self) -> Result<(Clock, Vec<Vec<Value>>), Box<Refusal>> {
        let mut args = Vec::new();
        for field in self.block_type.fields.clone() {
            let arg = self.args.remove(field.name).unwrap_or_else(|| self.default_arg(&field));
            args.push((field.name, arg));
        }
        assert!(self.args.is_empty(), "undeclared fields: {:?}", self.args.keys());
        let time = self.circuit.add(Origin::Step);
        let step = self.circuit.add(Origin::Step);
        let clock = Clock { time, step, dt: self.circuit.number(self.h), running: None, reset: None };
        let given = Record { path: Vec::new(), args };
        if let Some(defined) = define(&self.block_type, &given.map(&|_| ())) {
            self.block_type = defined.map_err(|mut refusals| refusals.remove(0))?;
        }
        let instance = Instance { block_type: &self.block_type, path: "block".into(), given: &given, clock };
        let outputs = build(&mut self.circuit, &instance)?;
        Ok((clock, outputs.into_iter().map(|built| built.elements).collect()))
    }

    /// The field that the block refuses.
    pub fn refused(mut self) -> &'static str {
        self.build().err().expect("the block should refuse").field
    }

    /// The first output: all of its elements, step after step.
    pub fn run(self, steps: usize) -> Vec<f64> {
        self.run_all(steps).swap_remove(0)
    }

    pub fn run_all(mut self, steps: usize) -> Vec<Vec<f64>> {
        let (clock, outputs) = self.build().unwrap();
        let order = Vec::from_iter(0..self.circuit.ops.len());
        let stream = |_, register| Stream::new(1, 2, register);
        let mut interpreter = Interpreter::new(&self.circuit, &order, &[0], stream);
        let mut traces = vec![Vec::new(); outputs.len()];
        for k in 0..steps {
            interpreter.set_for_all(clock.step, k as f64);
            interpreter.set_for_all(clock.time, k as f64 * self.h);
            for (value, by_step) in &self.wires {
                interpreter.set_for_all(*value, by_step[k.min(by_step.len() - 1)]);
            }
            let outcome = interpreter.step().remove(0);
            for (trace, output) in traces.iter_mut().zip(&outputs) {
                trace.extend(output.iter().map(|&value| outcome.numbers.get(value)));
            }
        }
        traces
    }
}

#[track_caller]
pub fn assert_close(got: &[f64], expected: &[f64]) {
    let close = got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12);
    assert!(close, "got {got:?}, expected {expected:?}");
}

pub fn mean_and_variance(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    (mean, samples.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0))
}
