//! Inputs read from a table.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::math::interpolate;
use serde::Serialize;

use crate::Error;
use crate::cast::roster::Roster;
use crate::compile::program::Inputs;
use reflexa_source::document::ports::Between;
use reflexa_source::problem::Problems;
use reflexa_source::suggest::listed;
use reflexa_source::table::{Row, Table};
use reflexa_source::time;

#[derive(Clone, Copy, Serialize)]
struct Point {
    time: f64,
    value: f64,
    step: u64,
    row: u64,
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
        let (mut last, mut next): (Option<&Point>, Option<&Point>) = (None, None);
        for track in
            [Some(EVERYONE), group, own].into_iter().filter_map(|track| series.tracks.get(track? as usize))
        {
            let (past, future) = track.split_at(track.partition_point(|point| point.step <= step));
            last = last.into_iter().chain(past.last()).max_by_key(|point| (point.step, point.row));
            next = next
                .into_iter()
                .chain(future.first())
                .min_by(|a, b| a.time.total_cmp(&b.time).then(a.row.cmp(&b.row)));
        }
        let last = last?;
        match next {
            Some(next) if series.between == Between::Linear => {
                Some(interpolate([last.time, last.value], [next.time, next.value], step as f64 * h))
            }
            _ => (last.step == step).then_some(last.value),
        }
    }

    pub fn read(table: &Table, inputs: &Inputs, roster: &Roster, h: f64, problems: &mut Problems) -> Self {
        let find = |name: &str| inputs.find(name).map(|(_, elements)| elements);
        let table = &without_other_columns(table, inputs, problems);
        let ([time, member], columns) = table.columns(["time", "member"], inputs.names(), find, problems);
        let mut series = Vec::new();
        for (input, first) in &inputs.list {
            let elements = *first..first + input.default.as_ref().map_or(1, |default| default.width());
            series.extend(elements.map(|element| Series {
                element,
                between: input.between,
                tracks: Vec::new(),
            }));
        }
        let owner =
            |element: usize| &inputs.list[inputs.list.partition_point(|(_, first)| *first <= element) - 1].0;
        let columns: Vec<_> = (columns.into_iter())
            .map(|(column, elements)| {
                let input = owner(elements.start);
                (column, elements, input.limits, format!("input `{}`", input.name))
            })
            .collect();

        let mut targets = Targets {
            roster,
            by_name: HashMap::new(),
            members: vec![Range::default()],
            latest: vec![f64::NEG_INFINITY],
        };
        let (mut rows, mut strangers) = (0, HashSet::new());
        table.for_each_row(problems, |row, problems| {
            rows += 1;
            // An unknown name is told of once, however many rows it has.
            let track = member.map_or(Some(0), |column| {
                let name = Some(row.text(column)).filter(|name| !strangers.contains(*name))?;
                let track = row.check(column, targets.track(name), problems);
                strangers.extend(track.is_none().then(|| name.to_owned()));
                track
            });
            let column = time.unwrap_or(0);
            let time = row.check(column, targets.advance(row, column, track), problems);
            for (column, elements, limits, what) in
                columns.iter().filter(|(column, ..)| !row.text(*column).is_empty())
            {
                let value = row.check(
                    *column,
                    row.number(*column).and_then(|value| limits.check(what, value)),
                    problems,
                );
                let (Some(track), Some(time), Some(value)) = (track, time, value) else { continue };
                for Series { tracks, .. } in &mut series[elements.clone()] {
                    tracks.resize_with(tracks.len().max(track + 1), Vec::new);
                    tracks[track].push(Point { time, value, step: time::steps(time, h), row: rows });
                }
            }
        });
        series.retain(|series| !series.tracks.is_empty());
        Self { series: series.into(), aimed: targets.by_member() }
    }
}

/// An exported trace has columns that are no inputs. Those are passed over with a warning, unless one looks misspelt.
fn without_other_columns(table: &Table, inputs: &Inputs, problems: &mut Problems) -> Table {
    let is_near = |heading: &str| {
        let base = heading.split('[').next().unwrap_or(heading).trim().replace(' ', "_").to_lowercase();
        inputs
            .names()
            .chain(["time", "member"])
            .any(|name| strsim::osa_distance(&base, &name.to_lowercase()) <= name.len() / 4)
    };
    let (near, others): (Vec<_>, Vec<_>) = table.headings().partition(|(_, heading)| is_near(heading));
    if table.column("member").is_none() || near.len() <= 2 || others.is_empty() {
        return table.clone();
    }
    let names = listed(Vec::from_iter(others.iter().map(|(_, heading)| *heading).take(8)));
    problems.warning(
        &table.header().location(others[0].0),
        format!("columns that are no inputs are passed over: {names}"),
    );
    table.passing_over(others.into_iter().map(|(column, _)| column).collect())
}

/// The values of the `member` column, each with its track.
struct Targets<'a> {
    roster: &'a Roster,
    by_name: HashMap<String, usize>,
    members: Vec<Range<usize>>,
    latest: Vec<f64>,
}

impl Targets<'_> {
    fn track(&mut self, name: &str) -> Result<usize, Error> {
        // The trace of a diagram with no cast speaks for everyone.
        let is_for_all = name.is_empty() || name == "solo" && self.roster.lookup(name).is_none();
        if let Some(track) = self.by_name.get(name).copied().or(is_for_all.then_some(0)) {
            return Ok(track);
        }
        self.members.push(self.roster.find(name)?);
        self.latest.push(f64::NEG_INFINITY);
        self.by_name.insert(name.to_owned(), self.members.len() - 1);
        Ok(self.members.len() - 1)
    }

    /// Reads a row's time, which must not be before the track's last.
    fn advance(&mut self, row: &Row, column: usize, track: Option<usize>) -> Result<f64, Error> {
        let time = if row.text(column).is_empty() { f64::NAN } else { row.number(column)? };
        if !time.is_finite() {
            return Err(Error::new("the row has no time").with_help("give it in seconds".to_owned()));
        }
        match track.map(|track| std::mem::replace(&mut self.latest[track], time)) {
            Some(latest) if time < latest => {
                Err(Error::new(format!("time goes back, from {latest} to {time}"))
                    .with_help("sort the rows by time".to_owned()))
            }
            _ => Ok(time),
        }
    }

    fn by_member(&self) -> Vec<[Option<u32>; 2]> {
        let mut aimed = vec![[None; 2]; if self.by_name.is_empty() { 0 } else { self.roster.len() }];
        for (name, &track) in &self.by_name {
            let kind = usize::from(!self.roster.groups.contains_key(name));
            aimed[self.members[track].clone()]
                .iter_mut()
                .for_each(|tracks| tracks[kind] = Some(track as u32));
        }
        aimed
    }
}
