//! What a block is built from, and what it can object to.

use std::sync::Arc;

use super::args::Arg;
use crate::{BlockType, Value};

/// Time as the blocks of one subsystem see it.
#[derive(Clone, Copy)]
pub struct Clock {
    pub time: Value,
    pub step: Value,
    pub dt: Value,
    /// False while the subsystem is off. `None` if it never is.
    pub running: Option<Value>,
}

/// One block of a diagram, with an argument for each declared field.
pub struct Site<'a> {
    pub block_type: &'a BlockType,
    pub path: Arc<str>,
    pub args: &'a [Arg<Vec<Value>>],
    pub clock: Clock,
}

/// Why a block cannot work with the field that it was given.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    pub field: &'static str,
    pub cause: String,
}
