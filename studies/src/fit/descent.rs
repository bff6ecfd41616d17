//! The course of a fit: scatter candidates, descend from the best without the held-out data, and refine on
//! all.

use reflexa_runtime::Error;
use reflexa_runtime::blocks::math::{ln, pow};
use reflexa_runtime::blocks::random::Stream;

use super::intervals::{self, Interval};
use super::judgement::{self, Errors, Judgement};
use super::scale;
use super::search::{Point, Strategy};
use super::slopes::polished;
use super::trials::{Halt, Seeds, Trials};
use crate::numbers::{mean, scattered, square, stream};

/// So many candidates are run with two seeds, to see what depends on chance.
const TRIED_FOR_CHANCE: u64 = 24;
const SEARCH_REPEATS: u64 = 16;
const LEAST_REPEATS: u64 = 32;
/// Chance should move a target's mean by no more than this share of it.
const TARGET_ERROR: f64 = 0.02;
/// Members times steps times blocks, for one candidate, past which no more repeats are added.
const MOST_WORK: f64 = 6e8;
/// A descent ends when its candidates' costs differ by less than this share of one entry's.
const SETTLED: f64 = 0.05;

/// What is known of one fit so far.
#[derive(Default)]
pub struct Findings {
    pub best: Option<Point>,
    pub intervals: Vec<Interval>,
    pub judgement: Judgement,
    pub repeats: u64,
    pub has_settled: bool,
}

pub struct Descent<'a, 't> {
    trials: &'t mut Trials<'a>,
    findings: &'t mut Findings,
    /// The user's own number of seeds.
    repeats: Option<u64>,
    chance: Stream,
}

/// One strategy, with the best that it has found.
struct Chain {
    strategy: Strategy,
    best: (f64, Point),
    /// For how many generations its candidates have been as good as equal.
    calm: usize,
}

impl Chain {
    fn new(start: &(f64, Point), step: f64, population: usize) -> Self {
        Self { strategy: Strategy::new(start.1.clone(), step, population), best: start.clone(), calm: 0 }
    }

    fn has_settled(&self) -> bool {
        self.calm >= 3 || self.strategy.reach() < 1e-9
    }
}

impl<'a, 't> Descent<'a, 't> {
    pub fn new(trials: &'t mut Trials<'a>, findings: &'t mut Findings, repeats: Option<u64>) -> Self {
        let chance = stream(trials.model().seed(), "search");
        Self { trials, findings, repeats, chance }
    }

    /// `guesses` are tried along with the defaults.
    pub fn run(mut self, guesses: &[Point]) -> Result<(), Halt> {
        let is_random = self.find_chance()?;
        let seeds = |series, count| if is_random { Seeds::Series(series, count) } else { Seeds::Own };
        let search_seeds =
            seeds("search", self.repeats.unwrap_or(SEARCH_REPEATS).min(self.enough(SEARCH_REPEATS)));
        let held_out_seeds = seeds("held out", self.repeats.unwrap_or(0).max(self.enough(2 * LEAST_REPEATS)));
        let (mut chain, mut near) = self.search(guesses, search_seeds, 1)?;
        let mut repeats = self.trials.repeats(&near, held_out_seeds)?;
        if !is_random && judgement::errors(&self.trials.comparison, &repeats).iter().any(Errors::is_poor) {
            // The best may lie in a valley that is narrower than the gaps of the scatter.
            (chain, near) = self.search(&[near], search_seeds, 16)?;
            repeats = self.trials.repeats(&near, held_out_seeds)?;
        }
        self.findings.judgement.errors = judgement::errors(&self.trials.comparison, &repeats);
        let count = self.repeats.unwrap_or_else(|| self.enough(self.repeats_for_targets(&repeats)));
        let weights = self.trials.comparison.final_weights(&repeats, count);
        chain.strategy.step =
            (3.0 * chain.strategy.step).max(chain.strategy.step * 1e-4 / chain.strategy.reach());
        chain.strategy.generations = 0;
        chain.calm = 0;
        chain.best =
            (self.trials.costs(std::slice::from_ref(&near), seeds("search", count), &weights)?[0], near);
        let chain = self.descend(vec![chain], seeds("search", count), &weights, |_| 1.0)?;
        let best = polished(self.trials, self.estimate(&chain, is_random), &weights, seeds("search", count))?;
        self.findings.best = Some(best.clone());
        self.findings.repeats = seeds("search", count).count();
        self.findings.has_settled = is_random || chain.has_settled();

        let fresh = seeds("fresh", count.max(self.enough(2 * LEAST_REPEATS)));
        let repeats = self.trials.repeats(&best, fresh)?;
        self.findings.judgement.add_fit(&self.trials.comparison, &repeats, count);
        let is_misfit = self.findings.judgement.is_misfit;
        self.findings.intervals =
            intervals::find(self.trials, &best, &repeats, &weights, fresh, count, is_misfit)?;
        Ok(())
    }

    /// Without the held-out data. `density` multiplies the points of the scatter.
    fn search(&mut self, guesses: &[Point], seeds: Seeds, density: u64) -> Result<(Chain, Point), Halt> {
        let is_random = seeds.count() > 1;
        let weights = self.trials.comparison.first_weights();
        let chains = self.scatter(guesses, seeds, &weights, density)?;
        let entries = weights.iter().filter(|weight| **weight > 0.0).count() as f64;
        let unit = |cost: f64| (cost / entries).max(if is_random { 0.1 } else { 1e-6 });
        let chain = self.descend(chains, seeds, &weights, unit)?;
        let near = self.estimate(&chain, is_random);
        Ok((chain, if is_random { near } else { polished(self.trials, near, &weights, seeds)? }))
    }

    /// Of a random model's candidates the best may only be the luckiest, so their mean is the better
    /// estimate.
    fn estimate(&self, chain: &Chain, is_random: bool) -> Point {
        if is_random { chain.strategy.mean.clone() } else { chain.best.1.clone() }
    }

    fn scattered(&self, count: u64) -> Vec<Point> {
        let seed = self.trials.model().seed();
        (0..count)
            .map(|point| (0..self.trials.free.len()).map(|axis| scattered(seed, point, axis)).collect())
            .collect()
    }

    fn defaults(&self) -> Point {
        self.trials.free.iter().map(|free| scale::share(free, free.default)).collect()
    }

    /// Tells the comparison which of its records and targets depend on chance, and says whether any does.
    fn find_chance(&mut self) -> Result<bool, Halt> {
        let comparison = &self.trials.comparison;
        let mut is_random = comparison.is_random.clone();
        let points = [vec![self.defaults()], self.scattered(self.enough(TRIED_FOR_CHANCE))].concat();
        self.trials.run(&points, Seeds::Series("search", 2), |_, pair| {
            for (index, entry) in comparison.entries.iter().enumerate() {
                is_random[comparison.place(entry)] |= pair[0][index].to_bits() != pair[1][index].to_bits();
            }
        })?;
        // What is random for one person is so for all.
        for (index, record) in comparison.records.iter().enumerate() {
            let alike =
                comparison.records.iter().zip(&is_random).filter(|(other, _)| other.source == record.source);
            is_random[index] = alike.into_iter().any(|(_, &is_random)| is_random);
        }
        let is_any = is_random.contains(&true);
        self.trials.comparison.set_random(is_random);
        Ok(is_any)
    }

    /// So many repeats, or as many as the limit on work allows. A crowd needs few, since its members average
    /// out.
    fn enough(&self, wanted: u64) -> u64 {
        let model = self.trials.model();
        let work =
            model.members().len() as f64 * model.total_steps() as f64 * model.blocks().len().max(10) as f64;
        let least = if self.trials.comparison.records.is_empty() { 2 } else { 8 };
        wanted.min(((MOST_WORK / work) as u64).max(least))
    }

    fn repeats_for_targets(&self, repeats: &[Vec<f64>]) -> u64 {
        let comparison = &self.trials.comparison;
        let targets = comparison
            .entries
            .iter()
            .zip(comparison.chance_variances(repeats))
            .filter(|(entry, _)| entry.is_target());
        let needed = targets.map(|(entry, variance)| variance / square(TARGET_ERROR * entry.figure.value));
        needed.filter(|needed| needed.is_finite()).fold(LEAST_REPEATS as f64, f64::max).min(1e4).ceil() as u64
    }

    /// Where runs are cheap, one chain roams widely, and two stay near the best points in case those lie in
    /// narrow valleys.
    fn scatter(
        &mut self,
        guesses: &[Point],
        seeds: Seeds,
        weights: &[f64],
        density: u64,
    ) -> Result<Vec<Chain>, Halt> {
        let size = self.trials.free.len();
        let lanes = seeds.count() * self.trials.model().members().len() as u64;
        let count = density * (2048 / lanes).clamp(8 * size as u64, 512.max(8 * size as u64));
        let points = [guesses.to_vec(), vec![self.defaults()], self.scattered(count)].concat();
        let mut ranked: Vec<(f64, Point)> =
            self.trials.costs(&points, seeds, weights)?.into_iter().zip(points).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        if ranked[0].0.is_infinite() {
            let help = "narrow the ranges, and see that the runs give finite values and have each \
                target's events";
            return Err(Error::new("no candidate gives numbers that can be compared with the data")
                .with_help(help.to_owned())
                .into());
        }
        self.findings.best = Some(ranked[0].1.clone());
        let population = 6 + 2 * (1.5 * ln(size as f64)) as usize;
        let spacing = pow(count as f64, -1.0 / size as f64);
        if lanes > 8 {
            return Ok(vec![Chain::new(&ranked[0], (spacing / 2.0).min(0.25), population)]);
        }
        let near = |rank: usize| Chain::new(&ranked[rank], (spacing / 4.0).min(0.1), 16.max(population));
        Ok(vec![near(0), near(1), Chain::new(&ranked[0], 0.3, 32.max(2 * population))])
    }

    /// `unit` gives the cost of one entry's noise, for a total cost. Gives the chain that has done best.
    fn descend(
        &mut self,
        mut chains: Vec<Chain>,
        seeds: Seeds,
        weights: &[f64],
        unit: impl Fn(f64) -> f64,
    ) -> Result<Chain, Halt> {
        let size = self.trials.free.len();
        let most_generations = if seeds.count() > 1 { 8 + 8 * size } else { 150 + 50 * size };
        loop {
            chains.sort_by(|a, b| a.best.0.total_cmp(&b.best.0));
            self.findings.best = Some(chains[0].best.1.clone());
            let least = chains[0].best.0;
            let is_going =
                |chain: &&mut Chain| !chain.has_settled() && chain.strategy.generations < most_generations;
            let mut going: Vec<&mut Chain> = chains.iter_mut().filter(is_going).collect();
            if going.is_empty() {
                return Ok(chains.swap_remove(0));
            }
            let generations: Vec<Vec<Point>> =
                going.iter().map(|chain| chain.strategy.ask(&mut self.chance)).collect();
            let mut costs = self.trials.costs(&generations.concat(), seeds, weights)?.into_iter();
            for (chain, candidates) in going.iter_mut().zip(&generations) {
                let mut ranked: Vec<(&Point, f64)> = candidates.iter().zip(&mut costs).collect();
                ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
                chain.strategy.tell(&Vec::from_iter(ranked.iter().map(|(point, _)| *point)));
                if ranked[0].1 < chain.best.0 {
                    chain.best = (ranked[0].1, ranked[0].0.clone());
                }
                let spread = mean(ranked[..ranked.len() / 2 + 1].iter().map(|(_, cost)| cost - ranked[0].1));
                // A chain that has no hope of catching up need not settle as well.
                let slight = SETTLED * unit(least).max(ranked[0].1 - least).max(1e-6 * least);
                chain.calm = if spread <= slight { chain.calm + 1 } else { 0 };
            }
        }
    }
}
