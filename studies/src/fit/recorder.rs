//! Takes from a pack of runs what the data has of people, and sums each run up as the data is.

use std::ops::Range;

use reflexa_runtime::blocks::math::is_true;
use reflexa_runtime::{Batch, Error, Simulation};
use reflexa_source::time;

use super::comparison::Comparison;
use super::evidence::{Bout, Observed, Record, Source};
use super::summary::{Figure, of_bouts, of_samples};
use crate::measure::{Measured, Tally};
use crate::runner::Observer;

/// A step's part in a sample.
pub struct Tap {
    step: u64,
    sample: usize,
    weight: f64,
}

/// A sample between two steps lies on the line between them. One of a pulse is the sum since the row before,
/// as in a thinned trace. They are in the order of their steps.
pub fn taps(record: &Record, h: f64) -> Vec<Tap> {
    let Observed::Samples(times, _) = &record.observed else { return Vec::new() };
    let mut spacings: Vec<f64> =
        times.array_windows().map(|[a, b]| b - a).filter(|spacing| *spacing > 0.0).collect();
    spacings.sort_by(f64::total_cmp);
    let spacing =
        spacings.get(spacings.len() / 2).map_or(1, |&spacing| (spacing / h).round().max(1.0) as u64);
    let mut taps = Vec::new();
    for (sample, &time) in times.iter().enumerate() {
        let step = time::steps(time, h);
        let early = step as f64 - time / h;
        if matches!(record.source, Source::Column(_, true)) {
            taps.extend(((step + 1).saturating_sub(spacing)..=step).map(|step| Tap {
                step,
                sample,
                weight: 1.0,
            }));
        } else if early > 1e-6 {
            taps.extend([
                Tap { step: step - 1, sample, weight: early },
                Tap { step, sample, weight: 1.0 - early },
            ]);
        } else {
            taps.push(Tap { step, sample, weight: 1.0 });
        }
    }
    taps.sort_by_key(|tap| tap.step);
    taps
}

/// One record, for each run of the pack.
struct Track {
    /// Among those that are watched. An action has none.
    column: Option<usize>,
    /// For each run, the lanes whose mean stands for the person.
    lanes: Vec<Range<usize>>,
    next_tap: usize,
    /// By sample, and then run.
    samples: Vec<f64>,
    latest: Vec<f64>,
    bouts: Vec<Vec<Bout>>,
}

pub struct Recorder<'a> {
    comparison: &'a Comparison,
    tracks: Vec<Track>,
    tally: Tally<'a>,
    members: usize,
}

impl<'a> Recorder<'a> {
    /// `repeats` has, for each run, which of its candidate's repeats it is.
    pub fn start(
        comparison: &'a Comparison,
        simulation: &mut Simulation,
        repeats: &[u64],
    ) -> Result<Self, Error> {
        let runs = repeats.len();
        let members = simulation.model().members().len() / runs;
        let columns = comparison.records.iter().filter(|record| matches!(record.source, Source::Column(..)));
        let watched: Vec<&str> = columns.map(|record| record.source.name()).collect();
        let tally = Tally::start(&comparison.measures, &watched, simulation, runs)?;
        let track = |(index, record): (usize, &Record)| {
            let lanes = repeats.iter().enumerate().map(|(run, &repeat)| {
                let own = comparison.members_of(index, repeat);
                run * members + own.start..run * members + own.end
            });
            let samples = if let Observed::Samples(times, _) = &record.observed { times.len() } else { 0 };
            let is_column = |name: &str| matches!(&record.source, Source::Column(own, _) if own == name);
            Track {
                column: simulation.columns().position(is_column),
                lanes: lanes.collect(),
                next_tap: 0,
                samples: vec![0.0; samples * runs],
                latest: vec![0.0; runs],
                bouts: vec![Vec::new(); runs],
            }
        };
        Ok(Self {
            comparison,
            tracks: comparison.records.iter().enumerate().map(track).collect(),
            tally,
            members,
        })
    }
}

impl Track {
    fn read(&mut self, values: &[f64]) {
        for (latest, lanes) in self.latest.iter_mut().zip(&self.lanes) {
            *latest = match values[lanes.clone()] {
                [only] => only,
                ref several => crate::numbers::mean(several.iter().copied()),
            };
        }
    }

    /// Gives the latest values to the samples that have a part in the steps up to this one.
    fn tap(&mut self, taps: &[Tap], step: u64) {
        while let Some(tap) = taps.get(self.next_tap).filter(|tap| tap.step <= step) {
            for (sample, latest) in
                self.samples[tap.sample * self.latest.len()..].iter_mut().zip(&self.latest)
            {
                *sample += tap.weight * latest;
            }
            self.next_tap += 1;
        }
    }

    fn follow_bouts(&mut self, time: f64, is_pulse: bool) {
        for (bouts, &value) in self.bouts.iter_mut().zip(&self.latest) {
            match bouts.last_mut().filter(|[_, end]| end.is_infinite()) {
                Some([_, end]) if !is_true(value) => *end = time,
                None if is_true(value) && is_pulse => {
                    bouts.extend(std::iter::repeat_n([time; 2], value.clamp(1.0, 100.0) as usize))
                }
                None if is_true(value) => bouts.push([time, f64::INFINITY]),
                _ => {}
            }
        }
    }
}

impl Observer for Recorder<'_> {
    /// The figures of each record in turn, and then the targets' measures.
    type Result = Vec<f64>;

    fn add(&mut self, batch: &Batch) -> Result<(), Error> {
        let first_step = batch.steps_taken() - batch.times().len() as u64;
        for ((track, record), taps) in
            self.tracks.iter_mut().zip(&self.comparison.records).zip(&self.comparison.taps)
        {
            let Some(column) = track.column else { continue };
            for ((row, time), step) in batch.times().enumerate().zip(first_step..) {
                let is_last = step + 1 == batch.steps_taken();
                if let Observed::Bouts { .. } = record.observed {
                    track.read(batch.values(row, column));
                    track.follow_bouts(time, matches!(record.source, Source::Column(_, true)));
                } else if is_last || taps.get(track.next_tap).is_some_and(|tap| tap.step == step) {
                    track.read(batch.values(row, column));
                    track.tap(taps, step);
                }
            }
        }
        let of_actions = || {
            self.comparison
                .records
                .iter()
                .enumerate()
                .filter(|(_, record)| matches!(record.source, Source::Action(_)))
        };
        let of_actions: Vec<(usize, &Record)> = of_actions().collect();
        for action in batch.actions().filter(|_| !of_actions.is_empty()) {
            let (lane, run) = (action.member_index(), action.member_index() / self.members);
            for &(index, record) in &of_actions {
                let track = &mut self.tracks[index];
                if track.lanes[run].contains(&lane) && record.source.name() == action.name() {
                    track.bouts[run].push([action.time(); 2]);
                }
            }
        }
        self.tally.add(batch)
    }

    fn finish(mut self) -> Result<Vec<Vec<f64>>, Error> {
        let comparison = self.comparison;
        let measured = self.tally.finish()?;
        let mut all = vec![Vec::with_capacity(comparison.entries.len()); measured.len()];
        for (index, (track, record)) in self.tracks.iter_mut().zip(&comparison.records).enumerate() {
            // After a `stop`, the last values stand.
            track.tap(&comparison.taps[index], u64::MAX);
            for (run, figures) in all.iter_mut().enumerate() {
                let put = &mut |figure: Figure| figures.push(figure.value);
                if let Observed::Bouts { has_lengths, .. } = record.observed {
                    of_bouts(record.end, &track.bouts[run], has_lengths, put);
                } else {
                    let samples: Vec<f64> =
                        track.samples.iter().copied().skip(run).step_by(measured.len()).collect();
                    of_samples(record, &samples, comparison.is_random[index], put);
                }
            }
        }
        for (figures, run) in all.iter_mut().zip(measured) {
            let means = Measured::means(&run.results, comparison.measures.found.len());
            figures.extend(comparison.targets.iter().map(|&(_, measure)| means[measure]));
        }
        Ok(all)
    }
}
