//! The numbers of a record that a fit compares. The same function sums up the data and each run.
//!
//! A signal that does not depend on chance is compared sample by sample. Anything else is compared by
//! statistics, as in the method of simulated moments: its level over time, and its pattern, such as how even
//! its gaps are.

use reflexa_runtime::blocks::math::ln;

use super::evidence::{Bout, Observed, Record};
use crate::numbers::{mean, square};

/// A record is cut into so many stretches, of which every fifth is held out.
pub const STRETCHES: usize = 25;
/// A random trace is compared by its mean in so many parts of each stretch.
const PARTS: usize = 4;
/// In samples, for how fast a trace changes.
const LAGS: [usize; 4] = [1, 4, 16, 64];
/// As shares of the mean gap between events.
const SHORT_GAPS: [f64; 3] = [0.2, 0.5, 1.0];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A sample, or the mean of some.
    Value,
    /// The events in a stretch.
    Count,
    /// The share of a stretch that is spent in a state.
    Share,
    /// The logarithm of the usual change over one of the lags.
    Change(usize),
    /// The share of the gaps between events that are below one of the short ones.
    Gaps(usize),
}

impl Kind {
    pub fn is_pattern(self) -> bool {
        matches!(self, Self::Change(_) | Self::Gaps(_))
    }
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub kind: Kind,
    pub stretch: usize,
    pub time: f64,
    pub value: f64,
}

pub fn is_held_out(stretch: usize) -> bool {
    stretch % 5 == 2
}

/// One stretch of each part stands for that part, in a figure that is of all its stretches.
const OF_PART: [usize; 2] = [0, 2];

/// `observed` has the record's own times.
pub fn summarise(record: &Record, observed: &Observed, is_random: bool, put: &mut impl FnMut(Figure)) {
    match observed {
        Observed::Samples(_, values) => of_samples(record, values, is_random, put),
        Observed::Bouts { bouts, has_lengths } => of_bouts(record.end, bouts, *has_lengths, put),
    }
}

pub fn of_samples(record: &Record, values: &[f64], is_random: bool, put: &mut impl FnMut(Figure)) {
    let Observed::Samples(times, own) = &record.observed else { return };
    let count = times.len();
    // Too short a record is not worth holding any out.
    let stretch_of = |sample: usize| if count < 10 { 0 } else { sample * STRETCHES / count };
    let part_of = |sample: usize| if is_random { sample * STRETCHES * PARTS / count } else { sample };
    let mut first = 0;
    while first < count {
        let end = (first..count).find(|&sample| part_of(sample) != part_of(first)).unwrap_or(count);
        let [time, value] = [times, values].map(|all| mean(all[first..end].iter().copied()));
        put(Figure { kind: Kind::Value, stretch: stretch_of(first), time, value });
        first = end;
    }
    if !is_random {
        return;
    }
    // So that a trace which stands still has a logarithm.
    let least = 1e-4 * crate::numbers::variance(own.iter().copied()) + 1e-30;
    for lag in LAGS.into_iter().filter(|lag| 20 * lag <= count) {
        for stretch in OF_PART {
            let ends = (lag..count).filter(|&end| is_held_out(stretch_of(end)) == is_held_out(stretch));
            let change = mean(ends.map(|end| square(values[end] - values[end - lag])));
            put(Figure { kind: Kind::Change(lag), stretch, time: 0.0, value: ln(change + least) / 2.0 });
        }
    }
}

pub fn of_bouts(end: f64, bouts: &[Bout], has_lengths: bool, put: &mut impl FnMut(Figure)) {
    let bouts = &bouts[..bouts.partition_point(|[start, _]| *start <= end)];
    let length = end.max(f64::MIN_POSITIVE) / STRETCHES as f64;
    let stretch_of = |time: f64| ((time / length) as usize).min(STRETCHES - 1);
    let mut counts = [0.0; STRETCHES];
    let mut spent = [0.0; STRETCHES];
    for &[start, stop] in bouts {
        counts[stretch_of(start)] += 1.0;
        for (stretch, spent) in
            spent.iter_mut().enumerate().take(stretch_of(stop) + 1).skip(stretch_of(start))
        {
            *spent += (stop.min((stretch + 1) as f64 * length) - start.max(stretch as f64 * length)).max(0.0);
        }
    }
    for (stretch, (count, spent)) in counts.into_iter().zip(spent).enumerate() {
        let time = (stretch as f64 + 0.5) * length;
        put(Figure { kind: Kind::Count, stretch, time, value: count });
        if has_lengths {
            put(Figure { kind: Kind::Share, stretch, time, value: spent / length });
        }
    }
    // Measured by the record's own mean gap, the pattern says nothing of the rate, and cannot pull on it.
    for stretch in OF_PART {
        let pairs = bouts
            .array_windows()
            .filter(|[_, later]| is_held_out(stretch_of(later[0])) == is_held_out(stretch));
        let gaps: Vec<f64> = pairs.map(|[earlier, later]| later[0] - earlier[0]).collect();
        let usual = mean(gaps.iter().copied());
        for (index, short) in SHORT_GAPS.into_iter().enumerate() {
            let value = if gaps.len() < 5 {
                f64::NAN
            } else {
                mean(gaps.iter().map(|&gap| f64::from(gap < short * usual)))
            };
            put(Figure { kind: Kind::Gaps(index), stretch, time: 0.0, value });
        }
    }
}
