//! The runtime through its public API.

mod audience;
mod errors;
mod formulas;
mod history;
mod live;
mod matrices;
mod mixed;
mod pitfalls;
mod reading;
mod rules;
mod subsystems;
mod support;
mod together;
