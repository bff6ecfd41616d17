//! What is compared between the data and a run, and how much each difference counts.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use reflexa_runtime::{Error, Model};

use super::evidence::{Observed, Record, Target};
use super::recorder::{Tap, taps};
use super::summary::{Figure, Kind, is_held_out, summarise};
use crate::measure::Measures;
use crate::numbers::{mean, square, variance};

/// One number that is compared.
pub struct Entry {
    pub figure: Figure,
    pub origin: Origin,
    /// Entries of one behaviour and kind are alike in how they vary.
    pub group: usize,
    pub is_random: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Record(usize),
    Target(usize),
}

impl Entry {
    pub fn is_held_out(&self) -> bool {
        is_held_out(self.figure.stretch)
    }

    pub fn is_target(&self) -> bool {
        matches!(self.origin, Origin::Target(_))
    }
}

/// Who stands for a person.
#[derive(Clone)]
enum StandIn {
    Members(Range<usize>),
    /// The members take turns from run to run. This is the person's number.
    InTurn(usize),
}

pub struct Comparison {
    pub records: Vec<Record>,
    pub taps: Vec<Vec<Tap>>,
    stand_ins: Vec<StandIn>,
    /// For each record, and then each target.
    pub is_random: Vec<bool>,
    pub measures: Measures,
    /// Each with the place of its measure.
    pub targets: Vec<(Target, usize)>,
    pub entries: Vec<Entry>,
    pub groups: usize,
    members: usize,
    people: usize,
}

/// What some runs of one candidate gave: for each, a number for each entry.
pub type Repeats = [Vec<f64>];

impl Comparison {
    /// It takes nothing for random, until it is told.
    pub fn new(records: Vec<Record>, targets: &[Target], model: &Model) -> Result<Self, Error> {
        let mut measures = Measures::default();
        let mut placed = Vec::new();
        for target in targets {
            let [place] = measures.add_written(&target.measure, model)?[..] else {
                return Err(Error::new(format!(
                    "the target `{}` stands for several measures",
                    target.measure
                )));
            };
            placed.push((target.clone(), place));
        }
        let people: IndexSet<&str> = records.iter().map(|record| record.person.as_str()).collect();
        let members = model.members().len();
        let stand_in = |record: &Record| match (model.find_members(&record.person), &record.observed) {
            (Ok(own), Observed::Samples(..)) => StandIn::Members(own),
            (Ok(own), _) if own.len() == 1 => StandIn::Members(own),
            (_, Observed::Samples(..)) if record.person.is_empty() => StandIn::Members(0..members),
            _ => StandIn::InTurn(people.get_index_of(record.person.as_str()).unwrap_or(0)),
        };
        let mut comparison = Self {
            taps: records.iter().map(|record| taps(record, model.step_size())).collect(),
            stand_ins: records.iter().map(stand_in).collect(),
            is_random: Vec::new(),
            measures,
            entries: Vec::new(),
            groups: 0,
            members,
            people: people.len(),
            targets: placed,
            records,
        };
        comparison.set_random(vec![false; comparison.records.len() + targets.len()]);
        Ok(comparison)
    }

    /// Whether some people are none of the model's members, who then take turns to stand for them.
    pub fn has_strangers(&self) -> bool {
        self.members > 1 && self.stand_ins.iter().any(|stand_in| matches!(stand_in, StandIn::InTurn(_)))
    }

    pub fn members_of(&self, record: usize, repeat: u64) -> Range<usize> {
        match &self.stand_ins[record] {
            StandIn::Members(members) => members.clone(),
            StandIn::InTurn(person) => {
                // One further in each round, so that every member gets a turn at each person.
                let turn = repeat as usize * self.people + person;
                let member = (turn + turn / (self.members * self.people)) % self.members;
                member..member + 1
            }
        }
    }

    pub fn set_random(&mut self, is_random: Vec<bool>) {
        self.is_random = is_random;
        self.entries.clear();
        let mut groups = IndexSet::new();
        for (index, record) in self.records.iter().enumerate() {
            let is_random = self.is_random[index];
            summarise(record, &record.observed, is_random, &mut |figure| {
                // A pattern of the held-out part rests on fewer events.
                let part = figure.kind.is_pattern() && is_held_out(figure.stretch);
                let (group, _) = groups.insert_full((&record.source, figure.kind, part, is_random));
                self.entries.push(Entry { figure, origin: Origin::Record(index), group, is_random });
            });
        }
        for (index, (target, _)) in self.targets.iter().enumerate() {
            let figure = Figure { kind: Kind::Value, stretch: 0, time: 0.0, value: target.value };
            let is_random = self.is_random[self.records.len() + index];
            self.entries.push(Entry {
                figure,
                origin: Origin::Target(index),
                group: groups.len() + index,
                is_random,
            });
        }
        self.groups = groups.len() + self.targets.len();
    }

    /// The place of an entry's origin in `is_random`.
    pub fn place(&self, entry: &Entry) -> usize {
        match entry.origin {
            Origin::Record(index) => index,
            Origin::Target(index) => self.records.len() + index,
        }
    }

    /// Each entry's mean over the runs. A pattern or a target need not have a value in each.
    pub fn expected(&self, repeats: &Repeats) -> Vec<f64> {
        if let [only] = repeats {
            return only.clone();
        }
        let of_entry = |(index, entry): (usize, &Entry)| {
            let may_lack = entry.figure.kind.is_pattern() || entry.is_target();
            mean(repeats.iter().map(|run| run[index]).filter(|value| !(may_lack && value.is_nan())))
        };
        self.entries.iter().enumerate().map(of_entry).collect()
    }

    /// The weighted differences from the data.
    pub fn residuals(&self, expected: &[f64], weights: &[f64]) -> Vec<f64> {
        let residual =
            |((entry, expected), weight): ((&Entry, &f64), &f64)| match expected - entry.figure.value {
                difference if *weight == 0.0 || difference.is_nan() && entry.figure.kind.is_pattern() => 0.0,
                difference => difference * weight,
            };
        self.entries.iter().zip(expected).zip(weights).map(residual).collect()
    }

    /// For each group, the mean of something over its entries, where that is a number.
    pub fn by_group(&self, of_entry: impl Fn(usize, &Entry) -> f64) -> Vec<f64> {
        let mut values = IndexMap::<usize, Vec<f64>>::new();
        for (index, entry) in self.entries.iter().enumerate() {
            values
                .entry(entry.group)
                .or_default()
                .extend(Some(of_entry(index, entry)).filter(|value| !value.is_nan()));
        }
        (0..self.groups).map(|group| mean(values[&group].iter().copied())).collect()
    }

    /// Before anything is known of the noise, differences count by how much the data itself varies.
    fn rough_scales(&self) -> Vec<f64> {
        let levels = self.by_group(|_, entry| entry.figure.value);
        let spreads = self.by_group(|_, entry| square(entry.figure.value - levels[entry.group]));
        let scale = |entry: &Entry| {
            let (level, spread) = (levels[entry.group].abs(), spreads[entry.group].sqrt());
            match entry.figure.kind {
                _ if entry.is_target() => 0.05 * if level > 0.0 { level } else { 1.0 },
                Kind::Value if spread > 1e-9 * level => spread,
                Kind::Value => {
                    if level > 0.0 {
                        level
                    } else {
                        1.0
                    }
                }
                Kind::Count => (level + 0.25).sqrt(),
                Kind::Share => spread.max(0.05),
                Kind::Change(_) => 0.1,
                Kind::Gaps(_) => 0.3,
            }
        };
        self.entries.iter().map(scale).collect()
    }

    /// For the search, which does not see what is held out.
    pub fn first_weights(&self) -> Vec<f64> {
        let weight = |(entry, scale): (&Entry, f64)| {
            if entry.is_held_out() || entry.figure.value.is_nan() { 0.0 } else { 1.0 / scale }
        };
        self.entries.iter().zip(self.rough_scales()).map(weight).collect()
    }

    /// How much each entry varies from run to run.
    pub fn chance_variances(&self, repeats: &Repeats) -> Vec<f64> {
        let of_entry =
            |index: usize| variance(repeats.iter().map(|run| run[index]).filter(|value| value.is_finite()));
        (0..self.entries.len()).map(of_entry).collect()
    }

    /// For all of the data, by the noise that runs near the best show. A target's mean will be of `count`
    /// runs.
    pub fn final_weights(&self, repeats: &Repeats, count: u64) -> Vec<f64> {
        let expected = self.expected(repeats);
        let chance = self.chance_variances(repeats);
        let by_chance = self.by_group(|index, _| chance[index]);
        let missed = self.by_group(|index, entry| square(expected[index] - entry.figure.value));
        let weight = |(entry, rough): (&Entry, f64)| {
            let (by_chance, missed) = (by_chance[entry.group], missed[entry.group]);
            let noise = match entry.origin {
                Origin::Target(index) => by_chance / count as f64 + square(self.targets[index].0.error),
                _ if !entry.is_random => missed,
                // A pattern that the model cannot make must not pull on its levels, nor may one that
                // happens to be the same in all these runs.
                _ if entry.figure.kind.is_pattern() => by_chance.max(missed / 2.0).max(square(rough / 4.0)),
                _ => by_chance,
            };
            if entry.figure.value.is_nan() { 0.0 } else { 1.0 / noise.sqrt().max(2e-3 * rough) }
        };
        self.entries.iter().zip(self.rough_scales()).map(weight).collect()
    }
}
