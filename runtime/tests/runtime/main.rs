//! The runtime through its public API.

mod audience;
mod errors;
mod formulas;
mod handles;
mod history;
mod layers;
mod live;
mod matrices;
mod mixed;
mod pitfalls;
mod reading;
mod rules;
mod snapshots;
mod subsystems;
mod support;
mod tables;
mod together;
mod variants;
