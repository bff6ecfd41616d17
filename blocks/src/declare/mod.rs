//! How a block says what it takes and describes what it computes.

#[allow(missing_docs)]
pub mod args;
pub mod builder;
pub mod declaration;
pub mod definer;
