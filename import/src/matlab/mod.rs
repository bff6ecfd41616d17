//! Reads MATLAB's arithmetic and assignments into formulas. It runs nothing.

mod class;
mod expression;
pub mod functions;
mod matrix;
mod scope;
pub mod script;
pub mod structure;
pub mod tokens;

pub use class::Class;
pub use expression::{evaluate, evaluate_tokens};
pub use matrix::Matrix;
pub use scope::{Binding, Scope};
