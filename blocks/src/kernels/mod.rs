//! The loops that run an operation for many members at once. Not part of the public API.

#![allow(missing_docs)]

pub mod kernel;
pub mod lanes;
pub(crate) mod routine;
pub mod rows;
