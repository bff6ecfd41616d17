//! From the rows of a table to the series of its inputs.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use reflexa_source::document::ports::Between;
use reflexa_source::formula::literal::Limits;
use reflexa_source::problem::Problems;
use reflexa_source::table::{Row, Sheet};
use reflexa_source::time;

use super::frames::{Frames, RowTimes};
use super::unused::pass_over_unused_columns;
use super::{EVERYONE, InputTable, Point, Series};
use crate::Error;
use crate::cast::roster::Roster;
use crate::compile::program::Inputs;

/// A column that gives values to an input, or to some of its elements.
struct InputColumn {
    column: usize,
    elements: Range<usize>,
    limits: Limits,
    /// What messages call it.
    what: String,
}

impl InputColumn {
    fn new(column: usize, elements: Range<usize>, inputs: &Inputs) -> Self {
        let following = inputs.list.partition_point(|(_, first)| *first <= elements.start);
        let (input, _) = &inputs.list[following - 1];
        Self { column, elements, limits: input.limits, what: format!("input `{}`", input.name) }
    }

    fn read(&self, row: &Row, problems: &mut Problems) -> Option<f64> {
        if row.is_empty(self.column) {
            return None;
        }
        let value = row.number(self.column).and_then(|value| self.limits.check(&self.what, value));
        row.check(self.column, value, problems)
    }
}

/// The points of one element for each track, while they are read.
#[derive(Clone, Default)]
struct Points(Vec<Vec<Point>>);

impl Points {
    fn add(&mut self, track: usize, point: Point) {
        if self.0.len() <= track {
            self.0.resize_with(track + 1, Vec::new);
        }
        self.0[track].push(point);
    }

    fn align_frames(&mut self, row_times: &[RowTimes], h: f64) {
        for (points, row_times) in self.0.iter_mut().zip(row_times) {
            for point in points {
                point.time = row_times.aligned(point.time, h);
                point.step = time::steps(point.time, h);
            }
        }
    }
}

impl InputTable {
    pub fn read(
        mut sheet: Sheet,
        inputs: &Inputs,
        roster: &Roster,
        h: f64,
        frames: Frames,
        problems: &mut Problems,
    ) -> Self {
        pass_over_unused_columns(&mut sheet, inputs, problems);
        let find = |name: &str| inputs.find(name).map(|(_, elements)| elements);
        let columns = sheet.columns(["time", "member"], inputs.names(), find, problems);
        let [time_column, member_column] = columns.fixed;
        let time_column = time_column.unwrap_or(0);
        let mut input_columns = Vec::new();
        for (column, elements) in columns.others {
            input_columns.push(InputColumn::new(column, elements, inputs));
        }

        let mut series = empty_series(inputs);
        let mut points = vec![Points::default(); series.len()];
        let mut tracks = Tracks::new(roster);
        let mut rows = 0;
        sheet.for_each_row(problems, |row, problems| {
            rows += 1;
            let track = match member_column {
                Some(column) => tracks.of_row(row, column, problems),
                None => Some(EVERYONE as usize),
            };
            let time = row.check(time_column, tracks.advance(row, time_column, track), problems);
            for column in &input_columns {
                let value = column.read(row, problems);
                let (Some(track), Some(time), Some(value)) = (track, time, value) else { continue };
                for points in &mut points[column.elements.clone()] {
                    points.add(track, Point { time, value, step: time::steps(time, h), row: rows });
                }
            }
        });
        let aligns = frames == Frames::Aligned && problems.errors() == 0;
        for (series, mut points) in series.iter_mut().zip(points) {
            if aligns {
                points.align_frames(&tracks.row_times, h);
            }
            series.tracks = points.0.into();
        }
        series.retain(|series| !series.tracks.is_empty());
        // A line goes through the rows that no step shows.
        if aligns && series.iter().any(|series| series.between != Between::Linear) {
            warn_of_lost_rows(&sheet, &tracks.row_times, h, problems);
        }
        Self { series, members_of_a_run: roster.len(), aimed: tracks.by_member() }
    }
}

fn warn_of_lost_rows(sheet: &Sheet, row_times: &[RowTimes], h: f64, problems: &mut Problems) {
    let lost: Vec<f64> = row_times.iter().flat_map(|times| times.lost(h)).collect();
    let Some(first) = lost.iter().copied().reduce(f64::min) else { return };
    let message =
        format!("rows are lost where two fall on one step: {} in all, the first at {first} s", lost.len());
    let help = "make the step the time from row to row, or half of that or less";
    sheet.place().warning(&message, problems).help(help.to_owned());
}

/// One for each element of each input.
fn empty_series(inputs: &Inputs) -> Vec<Series> {
    let mut series = Vec::new();
    for (input, first) in &inputs.list {
        let width = input.default.as_ref().map_or(1, |default| default.width());
        for element in *first..first + width {
            series.push(Series::empty(element, input.between));
        }
    }
    series
}

/// A track for each value of the `member` column.
struct Tracks<'a> {
    roster: &'a Roster,
    by_name: HashMap<String, usize>,
    /// Names that are nobody's. Each is reported once, however many rows it has.
    strangers: HashSet<String>,
    members: Vec<Range<usize>>,
    latest_times: Vec<f64>,
    row_times: Vec<RowTimes>,
}

impl<'a> Tracks<'a> {
    fn new(roster: &'a Roster) -> Self {
        Self {
            roster,
            by_name: HashMap::new(),
            strangers: HashSet::new(),
            members: vec![Range::default()],
            latest_times: vec![f64::NEG_INFINITY],
            row_times: vec![RowTimes::default()],
        }
    }

    fn of_row(&mut self, row: &Row, column: usize, problems: &mut Problems) -> Option<usize> {
        let name = row.text(column);
        if self.strangers.contains(&*name) {
            return None;
        }
        let track = row.check(column, self.named(&name), problems);
        if track.is_none() {
            self.strangers.insert(name.into_owned());
        }
        track
    }

    fn named(&mut self, name: &str) -> Result<usize, Error> {
        if let Some(&track) = self.by_name.get(name) {
            return Ok(track);
        }
        // The trace of a diagram with no cast speaks for everyone.
        if name.is_empty() || (name == "solo" && self.roster.lookup(name).is_none()) {
            return Ok(EVERYONE as usize);
        }
        let track = self.members.len();
        self.members.push(self.roster.find(name)?);
        self.latest_times.push(f64::NEG_INFINITY);
        self.row_times.push(RowTimes::default());
        self.by_name.insert(name.to_owned(), track);
        Ok(track)
    }

    /// Reads a row's time, which must not be before the track's last.
    fn advance(&mut self, row: &Row, column: usize, track: Option<usize>) -> Result<f64, Error> {
        let time = if row.is_empty(column) { f64::NAN } else { row.number(column)? };
        if !time.is_finite() {
            return Err(Error::new("the row has no time").with_help("give it in seconds".to_owned()));
        }
        let Some(track) = track else { return Ok(time) };
        let latest = std::mem::replace(&mut self.latest_times[track], time);
        if time < latest {
            let error = Error::new(format!("time goes back, from {latest} to {time}"));
            return Err(error.with_help("sort the rows by time".to_owned()));
        }
        self.row_times[track].add(time);
        Ok(time)
    }

    /// For each member, the track of its group and its own.
    fn by_member(&self) -> Vec<[Option<u32>; 2]> {
        if self.by_name.is_empty() {
            return Vec::new();
        }
        let mut aimed = vec![[None; 2]; self.roster.len()];
        for (name, &track) in &self.by_name {
            let is_group = self.roster.groups.contains_key(name);
            for [of_group, own] in &mut aimed[self.members[track].clone()] {
                let slot = if is_group { of_group } else { own };
                *slot = Some(track as u32);
            }
        }
        aimed
    }
}
