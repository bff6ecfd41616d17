//! Inputs that are played from a table, or held at a constant.

mod constants;
mod frames;
mod read;
mod unused;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use reflexa_blocks::math::interpolate;
use reflexa_source::document::ports::Between;
use serde::Serialize;

pub use self::constants::Constants;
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
#[derive(Clone, Serialize)]
pub struct Series {
    pub element: usize,
    #[serde(skip)]
    between: Between,
    /// The points for each value of the `member` column.
    tracks: Arc<Vec<Vec<Point>>>,
    /// For each of the runs that go side by side, what takes the place of the tracks. It may be empty.
    constants: Vec<Option<f64>>,
}

/// It is serialised only to be hashed, so that a snapshot meets only its own model.
#[derive(Default, Serialize)]
pub struct InputTable {
    /// In the order of their elements.
    pub series: Vec<Series>,
    members_of_a_run: usize,
    /// For each member, the tracks of its group and its own. Empty if no row names anyone.
    aimed: Vec<[Option<u32>; 2]>,
}

/// The times and values that some members get for one element.
pub struct Points {
    pub element: usize,
    pub is_linear: bool,
    pub points: Vec<[f64; 2]>,
}

/// The track of rows that name no member.
const EVERYONE: u32 = 0;

impl Series {
    fn empty(element: usize, between: Between) -> Self {
        Self { element, between, tracks: Arc::default(), constants: Vec::new() }
    }

    fn merged(&self, tracks: [Option<u32>; 3]) -> Points {
        let tracks = tracks.into_iter().flatten().filter_map(|track| self.tracks.get(track as usize));
        let mut points: Vec<&Point> = tracks.flatten().collect();
        points.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.row.cmp(&b.row)));
        let points = points.iter().map(|point| [point.time, point.value]).collect();
        Points { element: self.element, is_linear: self.between == Between::Linear, points }
    }

    pub fn is_aimed(&self) -> bool {
        let bits = |constant: &Option<f64>| constant.map(f64::to_bits);
        let runs_differ = self.constants.iter().any(|constant| bits(constant) != bits(&self.constants[0]));
        runs_differ || self.tracks.iter().skip(1).any(|track| !track.is_empty())
    }
}

impl InputTable {
    /// For runs of the same members, one after another, each with its constants.
    pub fn for_runs(&self, runs: &[Constants], members_of_a_run: usize) -> Self {
        let mut by_element: BTreeMap<usize, Series> =
            self.series.iter().map(|series| (series.element, series.clone())).collect();
        for (run, constants) in runs.iter().enumerate() {
            for (&element, &(value, between)) in &constants.0 {
                let series = by_element.entry(element).or_insert_with(|| Series::empty(element, between));
                series.constants.resize(runs.len(), None);
                series.constants[run] = Some(value);
            }
        }
        Self {
            series: by_element.into_values().collect(),
            members_of_a_run,
            aimed: self.aimed.repeat(runs.len()),
        }
    }

    /// The members who get the same rows, each group with the points of every series. `None` is everyone.
    pub fn by_audience(&self) -> Vec<(Option<Vec<usize>>, Vec<Points>)> {
        let mut audiences: IndexMap<[Option<u32>; 2], Option<Vec<usize>>> = IndexMap::new();
        for (member, tracks) in self.aimed.iter().enumerate() {
            audiences.entry(*tracks).or_default().get_or_insert_default().push(member);
        }
        if self.aimed.is_empty() {
            audiences.insert([None; 2], None);
        }
        let points_for = |[group, own]: [Option<u32>; 2]| {
            self.series.iter().map(|series| series.merged([Some(EVERYONE), group, own])).collect()
        };
        audiences.into_iter().map(|(tracks, members)| (members, points_for(tracks))).collect()
    }

    /// Whether a member's run holds an element at a constant; with no member, whether any run does.
    pub fn holds(&self, element: usize, member: Option<usize>) -> bool {
        let Ok(index) = self.series.binary_search_by_key(&element, |series| series.element) else {
            return false;
        };
        let constants = &self.series[index].constants;
        match member {
            Some(member) => constants.get(member / self.members_of_a_run).is_some_and(Option::is_some),
            None => constants.iter().any(Option::is_some),
        }
    }

    /// The time of the last value.
    pub fn end(&self) -> Option<f64> {
        self.series
            .iter()
            .flat_map(|series| series.tracks.iter())
            .filter_map(|track| Some(track.last()?.time))
            .reduce(f64::max)
    }

    /// What the table says on a step, if anything: for one member, or for those that no row names.
    pub fn value(&self, series: &Series, member: Option<usize>, step: u64, h: f64) -> Option<f64> {
        if !series.constants.is_empty()
            && let Some(constant) = series.constants[member.unwrap_or(0) / self.members_of_a_run]
        {
            // Like a table's value, it stands until something else sets the input.
            return (step == 0 || series.between == Between::Pulse).then_some(constant);
        }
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
