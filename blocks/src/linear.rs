//! The states of linear systems, which `state_space`, `transfer_function` and `spring` have in common.

use crate::circuit::Start;
use crate::exponential::{Scaling, discretise};
use crate::math::flush;
use crate::{Builder, State, Value};

/// Of states and inputs together.
pub const LARGEST: usize = 64;

pub struct States {
    pub now: Vec<Value>,
    cells: Vec<State>,
    starts: Vec<Value>,
}

impl States {
    /// One for each start. `prefix` tells them from the block's other states.
    pub fn new(b: &mut Builder, prefix: &str, starts: Vec<Value>) -> Self {
        let first = b.is_first_step();
        let cells: Vec<State> = (0..starts.len())
            .map(|index| b.state_of(&format!("{prefix}{index}"), "x", Start::Fixed(0.0)))
            .collect();
        let now = cells.iter().zip(&starts).map(|(cell, &start)| b.choose(first, start, cell.now)).collect();
        Self { now, cells, starts }
    }

    pub fn update(&self, b: &mut Builder, next: &[Value], reset: Value) {
        for ((&cell, &next), &start) in self.cells.iter().zip(next).zip(&self.starts) {
            let next = b.map([next], |[next]| flush(next));
            let next = b.choose(reset, start, next);
            b.update(cell, next);
        }
    }
}

/// Takes states over one step.
pub struct System {
    /// For each state, the weights of the states and then of the inputs.
    rows: Vec<Vec<Value>>,
    /// Whether the rows give rates for the solver, and not the next states.
    gives_rates: bool,
}

impl System {
    /// From the rows of `[a b]` in `x' = a x + b u`.
    pub fn discrete(rows: Vec<Vec<Value>>) -> Self {
        Self { rows, gives_rates: false }
    }

    /// From the rows of `[a b]` in `dx/dt = a x + b u`.
    pub fn continuous(b: &mut Builder, rows: Vec<Vec<Value>>, scaling: Scaling) -> Self {
        if b.has_stages() || rows.is_empty() {
            return Self { rows, gives_rates: true };
        }
        let size = rows[0].len();
        let rates: Vec<Value> = rows.iter().flatten().copied().chain([b.dt()]).collect();
        let always = b.number(1.0);
        let zeros = vec![b.number(0.0); rows.len() * size];
        let steps = b.routine(always, &zeros, &rates, 3 * size * size, move |rates, steps, scratch| {
            discretise(rates, steps, size, scaling, scratch);
        });
        Self::discrete(steps.chunks(size).map(<[Value]>::to_vec).collect())
    }

    pub fn next(&self, b: &mut Builder, states: &[Value], inputs: &[Value]) -> Vec<Value> {
        let both = [states, inputs].concat();
        let mut next = Vec::new();
        for (row, &state) in self.rows.iter().zip(states) {
            let sum = b.dot(row, &both);
            next.push(if self.gives_rates { b.integrate(state, sum) } else { sum });
        }
        next
    }
}
