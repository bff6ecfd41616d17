//! What members say to each other. Each value here is a register, which the runtime reads or writes between
//! steps.

use std::sync::Arc;

use crate::Value;

/// One block's end of a channel.
#[derive(Clone)]
pub struct End {
    pub path: Arc<str>,
    pub channel: String,
    pub is_on: Value,
    pub place: [Value; 3],
    /// The numbers in a message.
    pub width: usize,
}

#[derive(Clone)]
pub struct Sender {
    pub end: End,
    pub message: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Mean,
    Sum,
    Min,
    Max,
    /// A mean with weights that fall to 0 at the radius.
    Weighted,
    /// So many of the nearest.
    Nearest(usize),
}

#[derive(Clone)]
pub struct Receiver {
    pub end: End,
    pub radius: Value,
    pub reading: Reading,
    /// A message and how many went into it; or for each of the nearest a message, a place, a distance and a
    /// 1.
    pub heard: Vec<Value>,
}
