//! Sums, moments and extremes, in a Fenwick tree that looks forward in time.
//!
//! The cells of step `k` sum up the steps from `k` on, as many as the lowest set bit of `k` says. So those
//! of the window's first step and a few later ones cover it exactly.

use super::Span;
use crate::circuit::tape::Tape;

#[derive(Clone, Copy, PartialEq)]
pub enum Statistic {
    Mean,
    Sd,
    Min,
    Max,
    Sum,
}

/// Of some steps.
#[derive(Clone, Copy, Default)]
struct Total {
    count: f64,
    /// The sum, or the extreme. For the standard deviation, the mean.
    value: f64,
    /// The sum of the squared deviations from that mean.
    squares: f64,
}

impl Statistic {
    /// The cells of the tape that a step takes.
    pub fn cells(self) -> u64 {
        if self == Self::Sd { 3 } else { 2 }
    }

    /// Adds the newest step, which may have no value, and gives the statistic of the window.
    pub fn add(self, tape: &mut dyn Tape, span: Span, value: Option<f64>) -> f64 {
        let own = value.map_or(Total::default(), Total::of);
        self.write(tape, span.newest, own);
        let mut step = span.newest & (span.newest - 1);
        while step > span.dropped && value.is_some() {
            let total = self.merge(self.read(tape, step), own);
            self.write(tape, step, total);
            step &= step - 1;
        }

        let mut total = Total::default();
        let mut step = span.dropped + 1;
        while step <= span.newest {
            total = self.merge(total, self.read(tape, step));
            step += 1 << step.trailing_zeros();
        }
        match self {
            _ if total.count == 0.0 => 0.0,
            Self::Mean => total.value / total.count,
            Self::Sd => (total.squares / total.count).sqrt(),
            Self::Min | Self::Max | Self::Sum => total.value,
        }
    }

    fn merge(self, earlier: Total, later: Total) -> Total {
        if earlier.count == 0.0 {
            return later;
        } else if later.count == 0.0 {
            return earlier;
        }
        let count = earlier.count + later.count;
        let value = match self {
            Self::Mean | Self::Sum => earlier.value + later.value,
            Self::Min if later.value < earlier.value => later.value,
            Self::Max if later.value > earlier.value => later.value,
            Self::Min | Self::Max if later.value.is_nan() => later.value,
            Self::Min | Self::Max => earlier.value,
            // Chan, Golub and LeVeque, "Algorithms for computing the sample variance".
            Self::Sd => {
                let gap = later.value - earlier.value;
                let shift = gap * later.count / count;
                let squares = earlier.squares + later.squares + gap * shift * earlier.count;
                return Total { count, value: earlier.value + shift, squares };
            }
        };
        Total { count, value, squares: 0.0 }
    }

    fn read(self, tape: &dyn Tape, step: u64) -> Total {
        let first = step * self.cells();
        let squares = if self == Self::Sd { tape.read(first + 2) } else { 0.0 };
        Total { count: tape.read(first), value: tape.read(first + 1), squares }
    }

    fn write(self, tape: &mut dyn Tape, step: u64, total: Total) {
        let first = step * self.cells();
        tape.write(first, total.count);
        tape.write(first + 1, total.value);
        if self == Self::Sd {
            tape.write(first + 2, total.squares);
        }
    }
}

impl Total {
    fn of(value: f64) -> Self {
        Self { count: 1.0, value, squares: if value.is_finite() { 0.0 } else { f64::NAN } }
    }
}
