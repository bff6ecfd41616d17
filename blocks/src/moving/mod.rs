//! Statistics of the last steps of a signal, kept on a tape.
//!
//! Steps are numbered from 1, and each has a few cells of the tape. A step's cost grows with the logarithm of
//! the window's length. Nothing is ever subtracted, so a value that has left the window leaves no trace.

pub mod ranks;
pub mod totals;

/// The steps in a window.
#[derive(Clone, Copy)]
pub struct Span {
    /// The last step that has left it.
    pub dropped: u64,
    pub newest: u64,
}

impl Span {
    /// One step later, with at most `length` steps. A window that grows fills up step by step.
    pub fn advanced(self, length: u64) -> Self {
        let newest = self.newest + 1;
        Self { dropped: self.dropped.max(newest.saturating_sub(length)), newest }
    }
}
