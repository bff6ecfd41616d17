//! Sets that go to a share of a group, as in `set = { bored = 0.3 }`.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::random::{self, Stream};
use reflexa_source::formula::literal::{self, Limits};
use reflexa_source::problem::Problems;
use reflexa_source::text::tree::Node;

use super::roster::Roster;
use super::sets::Sets;
use super::tuning::Tuning;

/// Sets that exclude each other, each with its share. Those who are left over get none of them.
type Shares = Vec<(usize, f64)>;

/// What a member's or a group's `set` says, item by item. A plain name has the share 1.
#[derive(Clone, Default)]
pub struct SetChoice(Vec<Shares>);

/// Members whose sets depend on the seed.
#[derive(Clone)]
pub struct Deal {
    pub members: Range<usize>,
    pub choice: SetChoice,
}

impl SetChoice {
    /// Reads a name, a table of shares, or a list of those.
    pub fn read(node: &Node, sets: &Sets, problems: &mut Problems) -> Self {
        let read_item = |item: &Node| {
            if item.is_table() {
                return read_shares(item, sets, problems);
            }
            sets.read_names(item, problems).into_iter().map(|set| (set, 1.0)).collect()
        };
        Self(node.items().iter().map(read_item).collect())
    }

    /// The sets, unless they differ among the members.
    pub fn for_all(&self) -> Option<Vec<usize>> {
        self.0.iter().flatten().map(|&(set, share)| (share == 1.0).then_some(set)).collect()
    }
}

fn read_shares(table: &Node, sets: &Sets, problems: &mut Problems) -> Shares {
    let mut shares = Shares::new();
    for entry in table.entries("`set`", problems) {
        let what = format!("the share of `{}`", entry.key);
        let set = problems.check(&entry.location, sets.find(&entry.key));
        let share = literal::read_number(&entry.value, &what, problems).and_then(|share| {
            let checked = Limits { min: 0.0, max: 1.0 }.check(&what, share);
            let help = "a share is from 0 to 1, so 30% is 0.3".to_owned();
            problems.check(&entry.value.location, checked.map_err(|error| error.with_help(help)))
        });
        shares.extend(set.zip(share));
    }
    let total: f64 = shares.iter().map(|(_, share)| share).sum();
    if total > 1.0 + 1e-9 {
        let help = "for sets that a member can have together, write a list: [{ a = 0.7 }, { b = 0.6 }]";
        let message = format!("the shares add up to {}, which is over 1", total as f32);
        problems.error(&table.location, message).help(help.to_owned());
    }
    shares
}

impl Roster {
    /// The members' tunings, with the shares dealt out by a seed.
    pub fn dealt(&self, seed: u64) -> Vec<Arc<Tuning>> {
        let mut tunings = self.tunings.clone();
        for Deal { members, choice } in &self.deals {
            let keys: Vec<u64> =
                members.clone().map(|member| random::key(seed, &self.names[member])).collect();
            let mut sets = vec![Vec::new(); keys.len()];
            for (item, shares) in choice.0.iter().enumerate() {
                deal(shares, &keys, item, &mut sets);
            }
            let mut known = HashMap::new();
            for (tuning, sets) in tunings[members.clone()].iter_mut().zip(sets) {
                let with_sets =
                    |sets: &Vec<usize>| Arc::new(Tuning { sets: sets.clone(), ..Tuning::clone(tuning) });
                *tuning = known.entry(sets).or_insert_with_key(with_sets).clone();
            }
        }
        tunings
    }
}

/// Lines the members up at random, and cuts the line by the shares. So each set gets its share exactly,
/// and chance rounds what is not a whole member.
fn deal(shares: &Shares, keys: &[u64], item: usize, sets: &mut [Vec<usize>]) {
    let draw = |key: u64, purpose: &str| Stream::new(key, random::key(2, purpose), item).uniform(0.0, 1.0);
    let mut line: Vec<usize> = (0..keys.len()).collect();
    line.sort_by_cached_key(|&member| draw(keys[member], "place").to_bits());
    let rounding = draw(keys[0], "rounding");
    let mut total = 0.0;
    let mut start = 0;
    for &(set, share) in shares {
        total += share;
        let end = ((total * keys.len() as f64 + rounding) as usize).min(keys.len());
        for &member in &line[start..end] {
            sets[member].push(set);
        }
        start = end;
    }
}
