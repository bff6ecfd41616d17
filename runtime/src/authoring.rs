//! What the project's own tools need to show and change documents. Not part of the public API.

#![allow(missing_docs)]

pub use crate::compile::params::Param;
pub use crate::document::{Address, Document};
