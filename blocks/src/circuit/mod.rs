//! A diagram as single numbers and the pure operations between them.

mod action;
pub mod channel;
pub mod interpreter;
pub mod tape;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

pub use self::action::{ActionType, Effect};
use self::channel::{Receiver, Sender};
use self::tape::TapeRoutine;
use crate::Solver;
use crate::kernels::kernel::{And, Choose, Identity, Kernel, Map, MapWhen, evaluate};
use crate::kernels::routine::Routine;
use crate::math::is_true;

/// One number for each member: a constant, a parameter or one element of a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u32);

impl Value {
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Fixed(f64),
    Param,
    /// The number of the step.
    Step,
    State(usize),
    Op(usize),
    /// Stands for a value that is built later, at the far end of a feedback loop.
    Pending(Option<Value>),
}

#[derive(Clone)]
pub enum Work {
    Kernel(Arc<dyn Kernel>),
    /// From a position in a delay_line to the value there.
    Recall(usize),
    /// Takes a position in a delay_line and a value to put there.
    Store(usize),
    /// Reads and writes anywhere in the recent part of a delay line.
    Tape(Arc<TapeRoutine>),
    /// Takes a condition and then an action's values.
    Emit(usize),
}

impl Work {
    pub fn delay_line(&self) -> Option<usize> {
        match self {
            Self::Recall(delay_line) | Self::Store(delay_line) => Some(*delay_line),
            Self::Tape(routine) => Some(routine.delay_line),
            Self::Kernel(_) | Self::Emit(_) => None,
        }
    }
}

#[derive(Clone)]
pub struct Op {
    pub work: Work,
    pub inputs: Vec<Value>,
    pub outputs: Vec<Value>,
    /// Whether it only picks its second or third input by the truth of its first.
    pub is_choice: bool,
    /// Whether it takes so long that its results are worth remembering while its inputs stay the same.
    pub is_costly: bool,
    /// The inputs that make no difference where the first is false.
    pub conditional: Range<usize>,
    /// Whether its results stand for a whole step, and are not computed again at a solver's stages.
    pub is_discrete: bool,
}

/// Names a piece of state, so that it outlives an edit of the diagram.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StateKey {
    pub path: Arc<str>,
    pub block_type: &'static str,
    pub name: &'static str,
    pub element: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Fixed(f64),
    /// Each member's own random stream.
    Stream,
    /// At 0, until the runtime writes what each member hears.
    Heard,
    /// True for the members who play the diagram of this index.
    Role(usize),
}

#[derive(Clone)]
pub struct Register {
    pub key: StateKey,
    pub start: Start,
    pub now: Value,
    /// An output of an operation, and of no other register. Without it the register keeps its value.
    pub next: Option<Value>,
}

/// A history whose length depends on parameters.
#[derive(Clone)]
pub struct DelayLine {
    pub key: StateKey,
    pub length: Value,
}

/// A field that works, but probably not as it was meant to.
#[derive(Clone)]
pub struct Warning {
    pub field: &'static str,
    pub cause: &'static str,
    pub help: &'static str,
}

#[derive(Clone, Default)]
pub struct Circuit {
    pub origins: Vec<Origin>,
    pub ops: Vec<Op>,
    pub registers: Vec<Register>,
    pub delay_lines: Vec<DelayLine>,
    pub actions: Vec<ActionType>,
    pub senders: Vec<Sender>,
    pub receivers: Vec<Receiver>,
    pub solver: Solver,
    /// The operations that advance a continuous state. Each takes the state, the step size and the slope.
    pub integrations: Vec<usize>,
    /// Left here for the compiler, which knows where they come from.
    pub warnings: Vec<Warning>,
    /// Likewise, the operands of each `%`.
    pub remainders: Vec<[Value; 2]>,
    steady: Vec<bool>,
    numbers: HashMap<u64, Value>,
    claimed: HashSet<Value>,
}

impl Circuit {
    pub fn for_solver(solver: Solver) -> Self {
        Self { solver, ..Self::default() }
    }

    pub fn add(&mut self, origin: Origin) -> Value {
        self.origins.push(origin);
        self.steady.push(matches!(origin, Origin::Fixed(_) | Origin::Param));
        Value(self.origins.len() as u32 - 1)
    }

    pub fn number(&mut self, number: f64) -> Value {
        if let Some(&known) = self.numbers.get(&number.to_bits()) {
            return known;
        }
        let value = self.add(Origin::Fixed(number));
        self.numbers.insert(number.to_bits(), value);
        value
    }

    pub fn fixed(&self, value: Value) -> Option<f64> {
        match self.origins[value.index()] {
            Origin::Fixed(number) => Some(number),
            _ => None,
        }
    }

    /// Whether the value is known to change only with parameters.
    pub fn is_steady(&self, value: Value) -> bool {
        self.steady[value.index()]
    }

    pub fn bind(&mut self, pending: Value, value: Value) {
        self.origins[pending.index()] = Origin::Pending(Some(value));
    }

    /// What a pending value stands for, or `None` if it stands for nothing but itself.
    pub fn resolve(&self, mut value: Value) -> Option<Value> {
        for _ in 0..self.origins.len() {
            match self.origins[value.index()] {
                Origin::Pending(bound) => value = bound?,
                _ => return Some(value),
            }
        }
        None
    }

    /// Makes an operation read what its pending inputs stand for.
    pub fn resolve_inputs(&mut self, op: usize) {
        for position in 0..self.ops[op].inputs.len() {
            if let Some(input) = self.resolve(self.ops[op].inputs[position]) {
                self.ops[op].inputs[position] = input;
            }
        }
    }

    pub fn push<const O: usize>(&mut self, work: Work, inputs: Vec<Value>) -> [Value; O] {
        let outputs = self.push_many(work, inputs, O);
        std::array::from_fn(|o| outputs[o])
    }

    fn push_many(&mut self, work: Work, inputs: Vec<Value>, count: usize) -> Vec<Value> {
        let steady = matches!(work, Work::Kernel(_)) && inputs.iter().all(|&input| self.is_steady(input));
        let outputs: Vec<Value> = (0..count).map(|_| self.add(Origin::Op(self.ops.len()))).collect();
        for output in &outputs {
            self.steady[output.index()] = steady;
        }
        let conditional = if matches!(work, Work::Emit(_)) { 1..inputs.len() } else { 0..0 };
        self.ops.push(Op {
            work,
            inputs,
            outputs: outputs.clone(),
            is_choice: false,
            is_costly: false,
            conditional,
            is_discrete: false,
        });
        outputs
    }

    /// Adds an operation like an earlier one, with other inputs.
    pub fn repeat(&mut self, op: usize, inputs: Vec<Value>) -> Vec<Value> {
        let original = self.ops[op].clone();
        let outputs = self.push_many(original.work.clone(), inputs.clone(), original.outputs.len());
        let last = self.ops.len() - 1;
        self.ops[last] = Op { inputs, outputs: outputs.clone(), ..original };
        outputs
    }

    /// Adds a kernel, or its results if all of its inputs are fixed.
    fn fold<const O: usize>(&mut self, kernel: Arc<dyn Kernel>, inputs: &[Value]) -> [Value; O] {
        let numbers: Option<Vec<f64>> = inputs.iter().map(|&input| self.fixed(input)).collect();
        match numbers {
            Some(numbers) => {
                let results = evaluate(&*kernel, &numbers, O);
                std::array::from_fn(|o| self.number(results[o]))
            }
            None => self.push(Work::Kernel(kernel), inputs.to_vec()),
        }
    }

    pub fn map<const I: usize>(
        &mut self,
        inputs: [Value; I],
        function: impl Fn([f64; I]) -> f64 + Send + Sync + 'static,
    ) -> Value {
        self.map_many(
            inputs,
            #[inline(always)]
            move |numbers| [function(numbers)],
        )[0]
    }

    /// As `map`, for a function that takes one member at a time, such as `sin`.
    pub fn map_costly<const I: usize>(
        &mut self,
        inputs: [Value; I],
        function: impl Fn([f64; I]) -> f64 + Send + Sync + 'static,
    ) -> Value {
        let result = self.map(inputs, function);
        self.mark(result, |op| op.is_costly = true);
        result
    }

    pub fn map_many<const I: usize, const O: usize>(
        &mut self,
        inputs: [Value; I],
        function: impl Fn([f64; I]) -> [f64; O] + Send + Sync + 'static,
    ) -> [Value; O] {
        self.fold(Arc::new(Map(function)), &inputs)
    }

    pub fn map_when<const I: usize, const O: usize>(
        &mut self,
        inputs: [Value; I],
        function: impl Fn([f64; I]) -> [f64; O] + Send + Sync + 'static,
    ) -> [Value; O] {
        let outputs = self.fold(Arc::new(MapWhen(function)), &inputs);
        if let Some(&output) = outputs.first() {
            self.mark(output, |op| op.conditional = O + 1..I);
        }
        outputs
    }

    /// As `map_when`, for any number of values. `function` gets `scratch` numbers to work in.
    pub fn routine(
        &mut self,
        when: Value,
        standing: &[Value],
        inputs: &[Value],
        scratch: usize,
        function: impl Fn(&[f64], &mut [f64], &mut [f64]) + Send + Sync + 'static,
    ) -> Vec<Value> {
        let routine = Routine { function, results: standing.len(), scratch };
        self.push_when(Work::Kernel(Arc::new(routine)), when, standing, inputs)
    }

    /// Adds work whose results are those `standing` where `when` is false.
    pub fn push_when(&mut self, work: Work, when: Value, standing: &[Value], inputs: &[Value]) -> Vec<Value> {
        let inputs = [&[when], standing, inputs].concat();
        let conditional = standing.len() + 1..inputs.len();
        let outputs = self.push_many(work, inputs, standing.len());
        if let Some(&output) = outputs.first() {
            self.mark(output, |op| op.conditional = conditional);
        }
        outputs
    }

    /// A continuous state one step later, by Euler's method. Another solver replaces the slope afterwards.
    pub fn integrate(&mut self, state: Value, dt: Value, rate: Value) -> Value {
        self.integrations.push(self.ops.len());
        let euler = Map(|[x, h, slope]: [f64; 3]| [x + h * slope]);
        let [next] = self.push(Work::Kernel(Arc::new(euler)), vec![state, dt, rate]);
        next
    }

    /// The value as it is at the start of a step, at all of a solver's stages.
    pub fn sample(&mut self, value: Value) -> Value {
        if self.solver == Solver::Euler || self.is_steady(value) {
            return value;
        }
        let sampled = self.copy(value);
        self.mark(sampled, |op| op.is_discrete = true);
        sampled
    }

    pub fn choose(&mut self, when: Value, then: Value, otherwise: Value) -> Value {
        match self.fixed(when) {
            Some(when) if is_true(when) => then,
            Some(_) => otherwise,
            None => {
                let [chosen] = self.fold(Arc::new(Choose), &[when, then, otherwise]);
                self.mark(chosen, |op| (op.is_choice, op.conditional) = (true, 1..2));
                chosen
            }
        }
    }

    /// 1 where both are true, else 0.
    pub fn and(&mut self, a: Value, b: Value) -> Value {
        let [both] = self.fold(Arc::new(And), &[a, b]);
        self.mark(both, |op| op.conditional = 1..2);
        both
    }

    /// Describes the operation that was just added for a value, unless it was folded away.
    fn mark(&mut self, output: Value, describe: impl FnOnce(&mut Op)) {
        if let Origin::Op(op) = self.origins[output.index()] {
            describe(&mut self.ops[op]);
        }
    }

    pub fn register(&mut self, key: StateKey, start: Start) -> usize {
        let now = self.add(Origin::State(self.registers.len()));
        self.registers.push(Register { key, start, now, next: None });
        self.registers.len() - 1
    }

    /// Gives a register its next value, on the steps when `running` is true. Where `reset` is, it goes back
    /// to its start. A random stream goes on, so that its draws are not repeated.
    pub fn update(&mut self, register: usize, next: Value, running: Option<Value>, reset: Option<Value>) {
        let Register { now, start, .. } = self.registers[register];
        let mut next = running.map_or(next, |running| self.choose(running, next, now));
        if let (Some(reset), Start::Fixed(start)) = (reset, start) {
            let start = self.number(start);
            next = self.choose(reset, start, next);
        }
        // The next value is written over the register, so it needs an operation that no other register has
        // claimed.
        let is_free = matches!(self.origins[next.index()], Origin::Op(_)) && !self.is_steady(next);
        let next = if is_free && self.claimed.insert(next) { next } else { self.copy(next) };
        self.registers[register].next = Some(next);
    }

    fn copy(&mut self, value: Value) -> Value {
        let [copy] = self.push(Work::Kernel(Arc::new(Identity)), vec![value]);
        self.steady[copy.index()] = false;
        copy
    }
}
