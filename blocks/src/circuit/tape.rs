//! Work that keeps a structure in a delay line, such as a tree over the last steps.

/// The most inputs that such an operation has, so that they fit in an array.
pub const MOST_INPUTS: usize = 16;

/// One member's delay line. Only its last positions are kept, as many as its length says.
pub trait Tape {
    fn read(&self, position: u64) -> f64;

    fn write(&mut self, position: u64, value: f64);
}

/// From the inputs to the results, which start as those that stand.
pub type TapeFunction = dyn Fn(&[f64], &mut [f64], &mut dyn Tape) + Send + Sync;

pub struct TapeRoutine {
    pub delay_line: usize,
    pub results: usize,
    pub function: Box<TapeFunction>,
}

impl TapeRoutine {
    /// `given` has a condition, the results that stand where it is false, and the function's inputs.
    pub fn run<'a>(&self, given: &'a mut [f64], tape: &mut dyn Tape) -> &'a [f64] {
        let is_due = crate::math::is_true(given[0]);
        let (results, inputs) = given[1..].split_at_mut(self.results);
        if is_due {
            (self.function)(inputs, results, tape);
        }
        results
    }
}
