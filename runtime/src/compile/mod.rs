//! From documents to a [`Program`], in stages: include, flatten, order, widths, lower, schedule.
//!
//! Every stage goes on past an error with what is still sound, so that all problems come at once.

pub mod block;
pub mod channels;
mod digest;
mod fields;
pub mod flat;
mod flatten;
mod gate;
pub mod include;
mod instance;
pub mod loader;
mod lower;
mod names;
mod node;
mod order;
pub mod params;
mod pitfalls;
pub mod program;
pub mod roles;
mod runge_kutta;
mod schedule;
mod signals;
mod value_names;
mod widths;
mod wire;

use std::sync::Arc;

pub use flatten::flatten;
use indexmap::IndexMap;
pub use node::INPUT;
pub use order::{Graph, graph};
use program::Program;
use reflexa_blocks::{BlockType, Solver};

use reflexa_source::problem::Problems;

/// The block types that diagrams can use, by name.
pub type Catalog = IndexMap<&'static str, Arc<BlockType>>;

pub fn core_catalog() -> Catalog {
    reflexa_blocks::core_blocks().into_iter().map(|block| (block.name, Arc::new(block))).collect()
}

/// Compiles for steps of `h` seconds. `None` after an error.
pub fn compile(flat: &flat::Flat, h: f64, solver: Solver, problems: &mut Problems) -> Option<Program> {
    let order = order::order(flat, problems);
    let shapes = widths::infer(flat, &order, problems)?;
    lower::lower(flat, &order, &shapes, h, solver, problems)
}
