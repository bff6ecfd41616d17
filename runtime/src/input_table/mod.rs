//! Inputs that are played from a table.

mod frames;
mod read;
mod unused;

use std::sync::Arc;

use reflexa_blocks::math::interpolate;
use reflexa_source::document::ports::Between;
use serde::Serialize;

pub use self::frames::Frames;

#[derive(Clone, Copy, Serialize)]
struct Point {
    time: f64,
    value: f64,
    step: u64,
    row: u64,
}

impl Point {
    /// On one step, the later row wins.
    fn overrides(&self, other: &Self) -> bool {
        (self.step, self.row) >= (other.step, other.row)
    }

    fn precedes(&self, other: &Self) -> bool {
        self.time.total_cmp(&other.time).then(self.row.cmp(&other.row)).is_lt()
    }
}

/// The values of one element of an input.
#[derive(Serialize)]
pub struct Series {
    pub element: usize,
    #[serde(skip)]
    between: Between,
    /// The points for each value of the `member` column.
    tracks: Vec<Vec<Point>>,
}

/// It is serialised only to be hashed, so that a snapshot meets only its own model.
#[derive(Default, Serialize)]
pub struct InputTable {
    pub series: Arc<[Series]>,
    /// For each member, the tracks of its group and its own. Empty if no row names anyone.
    aimed: Vec<[Option<u32>; 2]>,
}

/// The track of rows that name no member.
const EVERYONE: u32 = 0;

impl Series {
    pub fn is_aimed(&self) -> bool {
        self.tracks.iter().skip(1).any(|track| !track.is_empty())
    }
}

impl InputTable {
    /// For the same members, so many times over.
    pub fn repeat(&self, times: usize) -> Self {
        Self { series: self.series.clone(), aimed: self.aimed.repeat(times) }
    }

    /// The time of the last value.
    pub fn end(&self) -> Option<f64> {
        self.series
            .iter()
            .flat_map(|series| &series.tracks)
            .filter_map(|track| Some(track.last()?.time))
            .reduce(f64::max)
    }

    /// What the table says on a step, if anything: for one member, or for those that no row names.
    pub fn value(&self, series: &Series, member: Option<usize>, step: u64, h: f64) -> Option<f64> {
        let [group, own] = member.and_then(|member| self.aimed.get(member).copied()).unwrap_or_default();
        let mut last: Option<&Point> = None;
        let mut next: Option<&Point> = None;
        for track in [Some(EVERYONE), group, own].into_iter().flatten() {
            let Some(points) = series.tracks.get(track as usize) else { continue };
            let (past, future) = points.split_at(points.partition_point(|point| point.step <= step));
            if let Some(point) = past.last()
                && last.is_none_or(|last| point.overrides(last))
            {
                last = Some(point);
            }
            if let Some(point) = future.first()
                && next.is_none_or(|next| point.precedes(next))
            {
                next = Some(point);
            }
        }
        let last = last?;
        if let Some(next) = next
            && series.between == Between::Linear
        {
            return Some(interpolate([last.time, last.value], [next.time, next.value], step as f64 * h));
        }
        // On the steps in between, the input keeps what it has.
        (last.step == step).then_some(last.value)
    }
}
