//! What a block is built from, and what it can object to.

use std::ops::Range;
use std::sync::Arc;

use crate::declare::args::Record;
use crate::{BlockType, Value};

/// Time as the blocks of one subsystem see it.
#[derive(Clone, Copy)]
pub struct Clock {
    pub time: Value,
    pub step: Value,
    pub dt: Value,
    /// False while the subsystem is off. `None` if it never is.
    pub running: Option<Value>,
    /// True where the subsystem is to start afresh in the next step. `None` if it never is.
    pub reset: Option<Value>,
}

/// One block of a diagram, with an argument for each declared field.
pub struct Instance<'a> {
    pub block_type: &'a BlockType,
    pub path: Arc<str>,
    pub given: &'a Record<Vec<Value>>,
    pub clock: Clock,
}

/// Why a block cannot work with the field that it was given.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    /// The path of the table that has the field.
    pub within: Vec<String>,
    pub field: &'static str,
    pub cause: String,
    /// For a field that names a file, the place in that.
    pub span: Option<Range<usize>>,
    /// A name that was given, and those that could have been.
    pub choices: Option<(String, Vec<String>)>,
}

impl Refusal {
    pub fn new(field: &'static str, cause: String) -> Self {
        Self { within: Vec::new(), field, cause, span: None, choices: None }
    }
}

/// One output of a block that has been built.
#[derive(Clone, Default)]
pub struct Built {
    pub elements: Vec<Value>,
    /// The width of its rows, if it is a matrix.
    pub columns: Option<usize>,
}
