//! The runtime through its public API.

mod audience;
mod errors;
mod files;
mod formulas;
mod live;
mod pitfalls;
mod subsystems;
mod support;
