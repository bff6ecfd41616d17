//! What the runtime needs to run blocks. Not part of the public API.

#![allow(missing_docs)]

pub mod args;
pub mod channel;
pub mod circuit;
pub mod kernel;
pub mod lanes;
mod routine;
pub mod rows;
pub mod stream;
