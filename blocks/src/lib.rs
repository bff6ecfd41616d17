//! What each Reflexa block declares and computes.
//!
//! A block is a [`BlockType`]: its fields, outputs and equations, and one function that describes
//! its arithmetic to a [`Builder`] as closures over plain numbers. The runtime decides how often
//! each closure runs, and for how many members at once.

mod builder;
mod catalog;
mod declaration;
mod definer;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod fuzzy;
#[doc(hidden)]
pub mod hosting;
pub mod math;
#[cfg(test)]
mod testing;

pub use builder::{Builder, State};
pub use catalog::core_blocks;
pub use declaration::{BlockType, Family, Field, FieldKind, Output};
pub use engine::circuit::Value;
