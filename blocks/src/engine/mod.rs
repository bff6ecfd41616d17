//! What the runtime needs to run blocks. Not part of the public API.

#![allow(missing_docs)]

pub mod args;
pub mod circuit;
pub mod kernel;
pub mod lanes;
pub mod rows;
mod site;
pub mod stream;

pub use crate::builder::build;
pub use site::{Clock, Refusal, Site};
