//! What each Reflexa block declares and computes.
//!
//! A block is a [`BlockType`]: its fields, outputs and equations, and one function that describes
//! its arithmetic to a [`Builder`] as closures over plain numbers. The runtime decides how often
//! each closure runs, and for how many members at once.

mod catalog;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod circuit;
mod declare;
mod exponential;
#[doc(hidden)]
pub mod fuzzy;
#[doc(hidden)]
pub mod hosting;
#[doc(hidden)]
pub mod kernels;
mod linear;
pub mod math;
mod moving;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod random;
mod solver;
mod statechart;
#[cfg(test)]
mod testing;

pub use catalog::core_blocks;
pub use circuit::Value;
pub use declare::builder::{Builder, State};
pub use declare::declaration::{BlockType, Family, Field, FieldKind, Output};
pub use solver::Solver;
