//! The code for what all members share, which with one member is nearly everything.
//!
//! Each value has a row of the frame, with a number for each step of a range. Work outside feedback loops is
//! done for all those steps at once, on vector instructions. A loop of one operation runs by itself, and only
//! longer loops go step by step.

use reflexa_blocks::circuit::Work;

pub struct SharedCode {
    pub phases: Vec<Phase>,
    /// Registers that are only their next value a step late. Operations read that row, and their own is
    /// filled last.
    pub lagging: Vec<RegisterRows>,
    pub steady: Vec<SteadyRow>,
    /// The row of the step number.
    pub step: u32,
}

/// Work that goes step by step, and then the work that can follow from it for all steps at once.
#[derive(Default)]
pub struct Phase {
    pub registers: Vec<RegisterRows>,
    pub inputs: Vec<InputRow>,
    pub stepwise: Vec<ScalarOp>,
    pub at_once: Vec<AtOnce>,
}

/// An operation on single numbers.
pub struct ScalarOp {
    pub work: Work,
    /// Those of its inputs, and then its outputs.
    pub places: Box<[u32]>,
}

/// An operation that takes all steps of a range before the next operation starts.
pub struct AtOnce {
    pub op: ScalarOp,
    pub feeds_itself: bool,
}

#[derive(Clone, Copy)]
pub struct RegisterRows {
    /// Where it is kept between ranges of steps.
    pub home: u32,
    pub now: u32,
    /// The row of its next value; its own if it has none.
    pub next: u32,
    /// Whether anything but the shared code reads `now`.
    pub is_read: bool,
}

impl RegisterRows {
    /// The row of its next value, a step late. Each row has room for the step before its first.
    #[inline]
    pub fn previous(&self) -> usize {
        self.next as usize - 1
    }
}

/// A register that the input table can set.
#[derive(Clone, Copy)]
pub struct InputRow {
    pub row: u32,
    /// Its place among the elements of all inputs.
    pub element: usize,
}

/// A row to fill with a value that changes only with parameters.
#[derive(Clone, Copy)]
pub struct SteadyRow {
    pub home: u32,
    pub row: u32,
}
