//! The actors as they were at some moments of a run, so that going back shows the very same poses.

use reflexa_stage::Actor;

const MOST_BYTES: usize = 128 << 20;
const MOST_KEPT: usize = 512;

pub struct Checkpoints {
    /// Each with the steps that had been taken.
    kept: Vec<(u64, Vec<Actor>)>,
    /// The steps from one to the next. It doubles whenever there are too many.
    every: u64,
}

impl Checkpoints {
    pub fn new(every: u64) -> Self {
        Self { kept: vec![(0, Vec::new())], every: every.max(1) }
    }

    /// To call after each step.
    pub fn offer(&mut self, steps: u64, actors: &[Actor]) {
        if !steps.is_multiple_of(self.every) || self.kept.last().is_some_and(|(last, _)| *last >= steps) {
            return;
        }
        self.kept.push((steps, actors.to_vec()));
        if self.kept.len() > (MOST_BYTES / size_of_val(actors).max(1)).clamp(2, MOST_KEPT) {
            self.every *= 2;
            self.kept.retain(|(steps, _)| steps.is_multiple_of(self.every));
        }
    }

    /// The latest from no more than so many steps.
    pub fn before(&self, steps: u64) -> &(u64, Vec<Actor>) {
        &self.kept[self.kept.partition_point(|(own, _)| *own <= steps) - 1]
    }

    pub fn forget_after(&mut self, steps: u64) {
        self.kept.retain(|(own, _)| *own <= steps);
    }
}
