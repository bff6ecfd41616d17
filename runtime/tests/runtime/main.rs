//! The runtime through its public API.

mod audience;
mod cued_inputs;
mod endings;
mod errors;
mod formulas;
mod gates;
mod handles;
mod hearing;
mod history;
mod layers;
mod live;
mod matrices;
mod mixed;
mod pitfalls;
mod reading;
mod rules;
mod shares;
mod snapshots;
mod solver;
mod statecharts;
mod subsystems;
mod support;
mod tables;
mod together;
mod variants;
mod windows;
