//! What users write, read so that every part knows its place: texts, TOML, diagrams, formulas and tables.
//!
//! This crate serves the project's other crates and may change in any release. Programs of your own use
//! `reflexa-runtime`, which offers the lasting parts, such as [`Error`].

#![allow(missing_docs)]

pub mod atomic_file;
pub mod document;
pub mod formula;
pub mod interrupt;
pub mod limits;
pub mod problem;
pub mod suggest;
pub mod table;
pub mod text;
pub mod time;

pub use problem::{Error, Problem};
