//! The past of one signal for every member, in bounded memory.

use std::ops::Range;

/// The numbers kept of the recent past, and again of the whole run.
const BUDGET: usize = 1 << 21;
const SHORTEST: usize = 16;
const LONGEST: usize = 8192;

/// The least and the greatest of some values; both NaN if there are none.
pub type Extent = [f32; 2];
pub const NOTHING: Extent = [f32::NAN; 2];

pub fn widened([low, high]: Extent, [other_low, other_high]: Extent) -> Extent {
    [low.min(other_low), high.max(other_high)]
}

/// Recent steps are kept whole. The whole run is kept as the extents of buckets, which double in
/// length as they run out, so that a spike shows however long ago it was.
#[derive(Clone)]
pub struct Track {
    members: usize,
    length: usize,
    pub steps: Range<u64>,
    /// A ring for each member in turn, so that drawing one member reads memory in order.
    recent: Vec<f32>,
    /// Before this step, the rings hold a future that was cut off.
    whole_from: u64,
    buckets: Vec<Extent>,
    bucket_steps: u64,
    pub extent: Extent,
}

impl Track {
    pub fn new(members: usize, first_step: u64) -> Self {
        let length = (BUDGET / members).clamp(SHORTEST, LONGEST) / 2 * 2;
        Self {
            members,
            length,
            steps: first_step..first_step,
            recent: vec![f32::NAN; members * length],
            whole_from: 0,
            buckets: vec![NOTHING; members * length],
            bucket_steps: 1,
            extent: NOTHING,
        }
    }

    /// Adds every member's value of a step. Steps that were missed become a gap.
    pub fn push(&mut self, step: u64, values: &[f32]) {
        while self.steps.end < step {
            self.push(self.steps.end, &vec![f32::NAN; self.members]);
        }
        let age = self.steps.end - self.steps.start;
        self.steps.end += 1;
        if age / self.bucket_steps == self.length as u64 {
            for own in self.buckets.chunks_mut(self.length) {
                for bucket in 0..self.length / 2 {
                    own[bucket] = widened(own[2 * bucket], own[2 * bucket + 1]);
                }
                own[self.length / 2..].fill(NOTHING);
            }
            self.bucket_steps *= 2;
        }
        let place = age as usize % self.length;
        let bucket = (age / self.bucket_steps) as usize;
        for ((&value, recent), buckets) in
            values.iter().zip(self.recent.chunks_mut(self.length)).zip(self.buckets.chunks_mut(self.length))
        {
            recent[place] = if value.is_finite() { value } else { f32::NAN };
            buckets[bucket] = widened(buckets[bucket], [recent[place]; 2]);
            self.extent = widened(self.extent, buckets[bucket]);
        }
    }

    /// Forgets the steps from this one on.
    pub fn cut(&mut self, step: u64) {
        if step <= self.steps.start {
            *self = Self::new(self.members, step);
        } else if step < self.steps.end {
            self.whole_from =
                self.whole_from.max(self.steps.end.saturating_sub(self.length as u64)).min(step);
            self.steps.end = step;
            let bucket = (step - self.steps.start) / self.bucket_steps;
            for member in 0..self.members {
                let own = self.own(member);
                let first = self.steps.start + bucket * self.bucket_steps;
                let left = (first..step)
                    .map(|step| self.over(member..member + 1, step..step + 1))
                    .fold(NOTHING, widened);
                self.buckets[own.clone()][bucket as usize..].fill(NOTHING);
                self.buckets[own][bucket as usize] = left;
            }
        }
    }

    /// The same past for other members, unless so many more or fewer need another length.
    /// `was` has each one's old place.
    pub fn recast(&mut self, was: &[Option<usize>]) {
        let mut new = Self::new(was.len(), self.steps.end);
        if new.length == self.length {
            for (member, was) in was.iter().enumerate() {
                let Some(was) = *was else { continue };
                let from = self.own(was);
                let to = self.own(member);
                new.recent[to.clone()].copy_from_slice(&self.recent[from.clone()]);
                new.buckets[to].copy_from_slice(&self.buckets[from]);
            }
            new.whole_from = self.whole_from;
            new.steps = self.steps.clone();
            new.bucket_steps = self.bucket_steps;
            new.extent = self.extent;
        }
        *self = new;
    }

    fn own(&self, member: usize) -> Range<usize> {
        member * self.length..(member + 1) * self.length
    }

    /// The extent of some members' values over some steps.
    pub fn over(&self, members: Range<usize>, steps: Range<u64>) -> Extent {
        let from = steps.start.max(self.steps.start);
        let to = steps.end.min(self.steps.end);
        if from >= to || members.end > self.members {
            return NOTHING;
        }
        let is_whole = from >= self.whole_from
            && self.steps.end - from <= self.length as u64
            && to - from < 4 * self.bucket_steps;
        let from = from - self.steps.start;
        let to = to - self.steps.start;
        let mut extent = NOTHING;
        for member in members {
            extent = if is_whole {
                let own = &self.recent[self.own(member)];
                (from..to).fold(extent, |extent, age| widened(extent, [own[age as usize % self.length]; 2]))
            } else {
                let buckets = (from / self.bucket_steps) as usize..to.div_ceil(self.bucket_steps) as usize;
                self.buckets[self.own(member)][buckets].iter().copied().fold(extent, widened)
            };
        }
        extent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_steps_take_flat_memory_and_a_spike_still_shows() {
        let mut track = Track::new(2, 0);
        for step in 0..1_000_000 {
            track.push(step, &[0.0, if step == 123_457 { 9.0 } else { 0.0 }]);
        }
        assert!(track.recent.len() <= 2 * LONGEST && track.buckets.len() <= 2 * LONGEST);
        let pixels: Vec<f32> =
            (0..500).map(|pixel| track.over(1..2, pixel * 2000..(pixel + 1) * 2000)[1]).collect();
        assert_eq!(
            (pixels[61], pixels.iter().sum::<f32>(), track.over(0..1, 0..1_000_000)),
            (9.0, 9.0, [0.0; 2])
        );
    }

    #[test]
    fn a_nan_is_one_gap_and_hides_no_neighbour() {
        let mut track = Track::new(1, 0);
        for (step, value) in (0..).zip([1.0, 2.0, 3.0, f32::NAN, 5.0, 6.0]) {
            track.push(step, &[value]);
        }
        let shown: Vec<_> = (0..6)
            .map(|step| Some(track.over(0..1, step..step + 1)[0]).filter(|value| !value.is_nan()))
            .collect();
        assert_eq!(shown, [Some(1.0), Some(2.0), Some(3.0), None, Some(5.0), Some(6.0)]);
        assert_eq!(track.over(0..1, 2..5), [3.0, 5.0]);
    }
}
