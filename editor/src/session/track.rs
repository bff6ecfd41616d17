//! The past of one signal for every member, in bounded memory.

use std::ops::Range;

/// The numbers kept of the recent past, and again of the whole run.
const BUDGET: usize = 1 << 21;
const LENGTHS: (usize, usize) = (16, 8192);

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
    /// A ring, by step and then member.
    recent: Vec<f32>,
    buckets: Vec<Extent>,
    bucket_steps: u64,
    pub extent: Extent,
}

impl Track {
    pub fn new(members: usize, first_step: u64) -> Self {
        let length = (BUDGET / members).clamp(LENGTHS.0, LENGTHS.1) / 2 * 2;
        Self {
            members,
            length,
            steps: first_step..first_step,
            recent: Vec::new(),
            buckets: Vec::new(),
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
            let pairs = self.buckets.chunks(2 * self.members).map(|pair| pair.split_at(self.members));
            self.buckets = pairs.flat_map(|(a, b)| a.iter().zip(b).map(|(&a, &b)| widened(a, b))).collect();
            self.bucket_steps *= 2;
        }
        let (row, bucket) =
            (age as usize % self.length * self.members, (age / self.bucket_steps) as usize * self.members);
        self.recent.resize(self.recent.len().max(row + self.members), f32::NAN);
        self.buckets.resize(bucket + self.members, NOTHING);
        for ((&value, recent), bucket) in
            values.iter().zip(&mut self.recent[row..]).zip(&mut self.buckets[bucket..])
        {
            *recent = if value.is_finite() { value } else { f32::NAN };
            *bucket = widened(*bucket, [*recent; 2]);
            self.extent = widened(self.extent, *bucket);
        }
    }

    /// The same past for other members: `was` has each one's old place.
    pub fn recast(&mut self, was: &[Option<usize>]) {
        let mut new = Self::new(was.len(), self.steps.start);
        if new.length != self.length {
            *self = Self::new(was.len(), self.steps.end);
            return;
        }
        new.recent = self
            .recent
            .chunks(self.members)
            .flat_map(|row| was.iter().map(|was| was.map_or(f32::NAN, |was| row[was])))
            .collect();
        new.buckets = self
            .buckets
            .chunks(self.members)
            .flat_map(|row| was.iter().map(|was| was.map_or(NOTHING, |was| row[was])))
            .collect();
        *self =
            Self { steps: self.steps.clone(), bucket_steps: self.bucket_steps, extent: self.extent, ..new };
    }

    /// The extent of some members' values over some steps.
    pub fn over(&self, members: Range<usize>, steps: Range<u64>) -> Extent {
        let (from, to) = (steps.start.max(self.steps.start), steps.end.min(self.steps.end));
        if from >= to || members.end > self.members {
            return NOTHING;
        }
        let is_recent = self.steps.end - from <= self.length as u64;
        let (from, to) = (from - self.steps.start, to - self.steps.start);
        let of_row = |row: usize| row * self.members + members.start..row * self.members + members.end;
        if is_recent && to - from < 4 * self.bucket_steps {
            let values = (from..to).flat_map(|age| &self.recent[of_row(age as usize % self.length)]);
            values.fold(NOTHING, |extent, &value| widened(extent, [value; 2]))
        } else {
            let buckets = from / self.bucket_steps..to.div_ceil(self.bucket_steps);
            buckets.flat_map(|bucket| &self.buckets[of_row(bucket as usize)]).copied().fold(NOTHING, widened)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_steps_take_flat_memory_and_a_spike_still_shows() {
        let mut track = Track::new(2, 0);
        (0..1_000_000).for_each(|step| track.push(step, &[0.0, if step == 123_457 { 9.0 } else { 0.0 }]));
        assert!(track.recent.len() <= 2 * LENGTHS.1 && track.buckets.len() <= 2 * LENGTHS.1);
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
        (0..).zip([1.0, 2.0, 3.0, f32::NAN, 5.0, 6.0]).for_each(|(step, value)| track.push(step, &[value]));
        let shown: Vec<_> = (0..6)
            .map(|step| Some(track.over(0..1, step..step + 1)[0]).filter(|value| !value.is_nan()))
            .collect();
        assert_eq!(shown, [Some(1.0), Some(2.0), Some(3.0), None, Some(5.0), Some(6.0)]);
        assert_eq!(track.over(0..1, 2..5), [3.0, 5.0]);
    }
}
