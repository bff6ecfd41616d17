//! What a circuit means, written to be obviously right. Tests hold the blocks and the engine to it.
//!
//! Every member computes every operation on every step, and a listener looks at every message.
//! Nothing is shared, skipped or overwritten. Keep it so, however slow that is.

use std::collections::HashMap;

use super::channel::{Reading, Receiver};
use super::tape::Tape;
use super::{Circuit, Origin, Start, Value, Work};
use crate::kernels::kernel::evaluate;
use crate::math::{is_true, max, min};
use crate::random::Stream;

/// Runs a circuit for some members. A clone is a snapshot.
#[derive(Clone)]
pub struct Interpreter<'a> {
    circuit: &'a Circuit,
    order: &'a [usize],
    members: Vec<Member>,
}

#[derive(Clone)]
struct Member {
    /// What is known before a step: constants, registers, and what the caller has set.
    known: Numbers,
    /// One for each delay line.
    stored: Vec<Stored>,
}

/// All that was ever stored in a delay line, by position.
#[derive(Clone, Default)]
struct Stored(HashMap<u64, f64>);

impl Tape for Stored {
    fn read(&self, position: u64) -> f64 {
        self.0.get(&position).copied().unwrap_or(f64::NAN)
    }

    fn write(&mut self, position: u64, value: f64) {
        self.0.insert(position, value);
    }
}

/// One member's number for each value of the circuit.
#[derive(Clone)]
pub struct Numbers(Vec<Option<f64>>);

impl Numbers {
    /// Panics if the value has been neither set nor computed.
    pub fn get(&self, value: Value) -> f64 {
        self.0[value.index()].unwrap_or_else(|| panic!("{value:?} is read before it has a number"))
    }

    fn get_all(&self, values: &[Value]) -> Vec<f64> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    fn set(&mut self, value: Value, number: f64) {
        self.0[value.index()] = Some(number);
    }

    fn set_all(&mut self, values: &[Value], numbers: &[f64]) {
        assert_eq!(values.len(), numbers.len());
        for (&value, &number) in values.iter().zip(numbers) {
            self.set(value, number);
        }
    }
}

/// What one member computed and did in a step.
pub struct Outcome {
    pub numbers: Numbers,
    pub emitted: Vec<Emitted>,
}

pub struct Emitted {
    /// Its index in [`Circuit::actions`].
    pub action: usize,
    pub values: Vec<f64>,
}

impl<'a> Interpreter<'a> {
    /// `order` lists the operations, each after those that it reads. `roles` has one entry for each member.
    /// `stream` starts a random stream, given the indices of a member and a register.
    pub fn new(
        circuit: &'a Circuit,
        order: &'a [usize],
        roles: &[usize],
        stream: impl Fn(usize, usize) -> Stream,
    ) -> Self {
        assert_eq!(order.len(), circuit.ops.len());
        let mut members = Vec::new();
        for (member, &own_role) in roles.iter().enumerate() {
            let start = |origin: &Origin| match *origin {
                Origin::Fixed(number) => Some(number),
                Origin::State(register) => Some(match circuit.registers[register].start {
                    Start::Fixed(number) => number,
                    Start::Stream => stream(member, register).state(),
                    Start::Role(role) if role == own_role => 1.0,
                    Start::Role(_) | Start::Heard => 0.0,
                }),
                Origin::Param | Origin::Step | Origin::Op(_) | Origin::Pending(_) => None,
            };
            let known = Numbers(circuit.origins.iter().map(start).collect());
            members.push(Member { known, stored: vec![Stored::default(); circuit.delay_lines.len()] });
        }
        Self { circuit, order, members }
    }

    /// Gives one member's parameter or input a number, which it keeps.
    pub fn set(&mut self, member: usize, value: Value, number: f64) {
        self.members[member].known.set(value, number);
    }

    /// As `set`, for everyone. The number of the step must be given so before each step.
    pub fn set_for_all(&mut self, value: Value, number: f64) {
        for member in &mut self.members {
            member.known.set(value, number);
        }
    }

    /// Takes a step, and gives each member's outcome.
    pub fn step(&mut self) -> Vec<Outcome> {
        let outcomes = self.members.iter_mut().map(|member| member.step(self.circuit, self.order)).collect();
        for receiver in &self.circuit.receivers {
            for listener in 0..self.members.len() {
                let heard = self.hear(receiver, listener);
                self.members[listener].known.set_all(&receiver.heard, &heard);
            }
        }
        outcomes
    }

    /// What a member will have heard in the next step, as in [`Receiver::heard`].
    fn hear(&self, receiver: &Receiver, listener: usize) -> Vec<f64> {
        let own = &self.members[listener].known;
        let radius = own.get(receiver.radius);
        let mut messages = self.messages_of_others(receiver, listener);
        if !is_true(own.get(receiver.end.is_on)) {
            messages.clear();
        }
        // One who gathers from everywhere hears even those whose place is no number.
        let ignores_places = radius == f64::INFINITY && !matches!(receiver.reading, Reading::Nearest(_));
        if !ignores_places {
            messages.retain(|message| message.squared_distance <= radius * radius);
        }
        match receiver.reading {
            Reading::Nearest(count) => nearest(messages, count, receiver.end.width),
            reading => gather(&messages, reading, radius, receiver.end.width),
        }
    }

    /// In the order of the cast, and then of each member's senders.
    fn messages_of_others(&self, receiver: &Receiver, listener: usize) -> Vec<Message> {
        let here = self.members[listener].known.get_all(&receiver.end.place);
        let mut messages = Vec::new();
        for (speaker, Member { known, .. }) in self.members.iter().enumerate() {
            for sender in &self.circuit.senders {
                let is_on_channel = sender.end.channel == receiver.end.channel;
                if speaker != listener && is_on_channel && is_true(known.get(sender.end.is_on)) {
                    let place = sender.end.place.map(|value| known.get(value));
                    let [x, y, z] = std::array::from_fn(|axis| place[axis] - here[axis]);
                    messages.push(Message {
                        values: known.get_all(&sender.message),
                        place,
                        squared_distance: x * x + y * y + z * z,
                        is_from_earlier_member: speaker < listener,
                    });
                }
            }
        }
        messages
    }
}

impl Member {
    fn step(&mut self, circuit: &Circuit, order: &[usize]) -> Outcome {
        let mut numbers = self.known.clone();
        let mut emitted = Vec::new();
        for &index in order {
            let op = &circuit.ops[index];
            let mut inputs = numbers.get_all(&op.inputs);
            match op.work {
                Work::Kernel(ref kernel) => {
                    numbers.set_all(&op.outputs, &evaluate(&**kernel, &inputs, op.outputs.len()));
                }
                Work::Recall(delay_line) => {
                    numbers.set(op.outputs[0], self.stored[delay_line].read(inputs[0] as u64));
                }
                Work::Store(delay_line) => self.stored[delay_line].write(inputs[0] as u64, inputs[1]),
                Work::Tape(ref routine) => {
                    let tape = &mut self.stored[routine.delay_line];
                    numbers.set_all(&op.outputs, routine.run(&mut inputs, tape));
                }
                Work::Emit(action) => {
                    if is_true(inputs[0]) {
                        emitted.push(Emitted { action, values: inputs[1..].to_vec() });
                    }
                }
            }
        }
        for register in &circuit.registers {
            if let Some(next) = register.next {
                self.known.set(register.now, numbers.get(next));
            }
        }
        Outcome { numbers, emitted }
    }
}

/// What one sender has published, as one listener finds it.
struct Message {
    values: Vec<f64>,
    place: [f64; 3],
    squared_distance: f64,
    is_from_earlier_member: bool,
}

fn nearest(mut messages: Vec<Message>, count: usize, width: usize) -> Vec<f64> {
    // The sort is stable, so of two as near the earlier stays first.
    messages.sort_by(|a, b| a.squared_distance.total_cmp(&b.squared_distance));
    let mut heard = Vec::new();
    for message in messages.iter().take(count) {
        heard.extend(&message.values);
        heard.extend(message.place);
        heard.push(message.squared_distance.sqrt());
        heard.push(1.0);
    }
    heard.resize(count * (width + 5), 0.0);
    heard
}

fn gather(messages: &[Message], reading: Reading, radius: f64, width: usize) -> Vec<f64> {
    let weight = |message: &Message| {
        if reading == Reading::Weighted && radius.is_finite() {
            max(0.0, 1.0 - message.squared_distance.sqrt() / radius)
        } else {
            1.0
        }
    };
    let total_weight: f64 = messages.iter().map(weight).sum();
    // Rounding depends on the order, which is part of what a trace promises. Within a radius it is that of
    // the cast. Without one, it runs from both ends of the cast towards the listener.
    let from_left = if radius.is_finite() {
        messages.len()
    } else {
        messages.iter().filter(|message| message.is_from_earlier_member).count()
    };
    let mut heard = Vec::new();
    for element in 0..width {
        let terms: Vec<f64> =
            messages.iter().map(|message| weight(message) * message.values[element]).collect();
        let combined = combine(reading, &terms[..from_left], &terms[from_left..]);
        heard.push(if total_weight == 0.0 {
            0.0
        } else if matches!(reading, Reading::Mean | Reading::Weighted) {
            combined / total_weight
        } else {
            combined
        });
    }
    heard.push(messages.len() as f64);
    heard
}

/// Combines `left` from its start and `right` from its end, and then the two.
fn combine(reading: Reading, left: &[f64], right: &[f64]) -> f64 {
    let (nothing, operation): (f64, fn(f64, f64) -> f64) = match reading {
        Reading::Min => (f64::NAN, min),
        Reading::Max => (f64::NAN, max),
        _ => (0.0, |a, b| a + b),
    };
    let left = left.iter().fold(nothing, |so_far, &term| operation(so_far, term));
    let right = right.iter().rfold(nothing, |so_far, &term| operation(term, so_far));
    operation(left, right)
}
