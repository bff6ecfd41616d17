//! Rows that come about once a step, as the frames of a video do.

use reflexa_source::time;

/// What becomes of frames whose times were rounded.
#[derive(Clone, Copy, PartialEq)]
pub enum Frames {
    /// Each acts on its own step.
    Aligned,
    /// Each acts on the first step at or after its time, as any other row does.
    AsTimed,
}

/// How far rounding to the millisecond can move a time.
const ROUNDING_SECONDS: f64 = 0.0005 + 1e-9;

/// The times of one track's rows, rising, each once.
#[derive(Default)]
pub struct RowTimes(Vec<f64>);

/// The step that a time may be rounded from. Any time is near a small step, so there it must be nearer.
fn near_step(time: f64, h: f64) -> Option<f64> {
    let step = (time / h).round();
    ((time - step * h).abs() <= ROUNDING_SECONDS.min(h / 8.0) && step >= 0.0).then_some(step)
}

impl RowTimes {
    pub fn add(&mut self, time: f64) {
        if self.0.last() != Some(&time) {
            self.0.push(time);
        }
    }

    /// The time of a row's own step, if the row before or after it is near the step before or after.
    fn aligned_at(&self, index: usize, h: f64) -> Option<f64> {
        let step = near_step(self.0[index], h)?;
        let step_of = |index: usize| near_step(*self.0.get(index)?, h);
        let is_frame = index.checked_sub(1).and_then(step_of) == Some(step - 1.0)
            || step_of(index + 1) == Some(step + 1.0);
        is_frame.then(|| time::seconds(step as u64, h))
    }

    /// The time at which a row of this track counts. A time that was not rounded keeps its bits.
    pub fn aligned(&self, time: f64, h: f64) -> f64 {
        if near_step(time, h).is_none_or(|step| (time / h - step).abs() <= 1e-6) {
            return time;
        }
        let index = self.0.partition_point(|&earlier| earlier < time);
        self.aligned_at(index, h).unwrap_or(time)
    }

    /// The times of the rows that the next row replaces on the same step. A track that is much denser than
    /// the steps is meant to be thinned, and has none.
    pub fn lost(&self, h: f64) -> Vec<f64> {
        let gaps = self.0.windows(2).map(|pair| (pair[1] - pair[0]) / h);
        if 2 * gaps.filter(|steps| (2.0 / 3.0..=1.5).contains(steps)).count() < self.0.len() {
            return Vec::new();
        }
        let step = |time: f64| time::steps(self.aligned(time, h), h);
        let replaced = self.0.windows(2).filter(|pair| pair[0] >= 0.0 && step(pair[0]) == step(pair[1]));
        replaced.map(|pair| pair[0]).collect()
    }
}
