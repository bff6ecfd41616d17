//! Chooses a round step for a model that has none, by running it with ever shorter ones.

use reflexa_runtime::{Batch, Error, Setup, Simulation};

use crate::account::Account;
use crate::analysis::schedule::Schedule;
use crate::signal::is_multiple;

const LONGEST: f64 = 0.01;
/// The least steps to a source's cycle, and to the whole run.
const STEPS_A_CYCLE: f64 = 100.0;
/// The share of an output's range by which halving the step may change it.
const TOLERANCE: f64 = 0.002;
/// Limits on a trial: its steps, its steps times its blocks, and the numbers that it keeps.
const MOST_STEPS: f64 = 2e6;
const MOST_WORK: f64 = 2e8;
const MOST_KEPT: f64 = 2e7;

/// 0.01, 0.005, 0.002, 0.001 and so on.
fn round_steps() -> impl Iterator<Item = f64> + Clone {
    let all = (2..16).flat_map(|power| [5, 2, 1].map(|digit| format!("{digit}e-{power}")));
    all.filter_map(|text| text.parse().ok()).filter(|&step| step <= LONGEST)
}

/// The steps that resolve the sources and meet the sample times, the longest first.
fn candidates(schedule: &Schedule) -> Vec<f64> {
    let run = if schedule.duration > 0.0 { schedule.duration } else { f64::INFINITY };
    let shortest_sample = schedule.sample_times.first().copied().unwrap_or(f64::INFINITY);
    let longest =
        (schedule.shortest_cycle.min(run) / STEPS_A_CYCLE).min(schedule.longest_step).min(shortest_sample);
    let mut steps: Vec<f64> = round_steps().filter(|&step| step <= longest * (1.0 + 1e-9)).collect();
    // Sample times count for most, since a miss there adds up. Neither is worth a far shorter step.
    for (times, reach) in [(&schedule.sample_times, 10), (&schedule.moments, 4)] {
        let meets = |&step: &f64| times.iter().all(|&time| is_multiple(time, step));
        if steps.iter().take(reach).any(meets) {
            steps.retain(meets);
        } else if times == &schedule.sample_times {
            steps.retain(|&step| step <= shortest_sample / 1000.0);
        }
    }
    if steps.is_empty() { round_steps().last().into_iter().collect() } else { steps }
}

/// Each output's column of values. A run that fails or stops gives those so far.
fn trace(setup: &Setup, step: f64, duration: f64) -> Result<Vec<Vec<f64>>, Error> {
    let model = setup.clone().step(step).duration(duration).load()?;
    let mut simulation = Simulation::new(&model)?;
    let mut batch = Batch::of_rows(&model, 0.0);
    let mut columns = vec![Vec::new(); simulation.columns().len()];
    while !simulation.is_finished() && simulation.advance(u64::MAX, &mut batch).is_ok() {
        for (index, column) in columns.iter_mut().enumerate() {
            column.extend((0..batch.times().len()).map(|row| batch.values(row, index)[0]));
        }
    }
    Ok(columns)
}

/// The greatest and the mean change, as shares of the range. The greatest passes over a jump that has only moved.
fn change(coarse: &[f64], fine: &[f64]) -> [f64; 2] {
    if !coarse.iter().chain(fine).all(|value| value.is_finite()) {
        return [f64::INFINITY; 2];
    }
    let low = fine.iter().copied().fold(f64::INFINITY, f64::min);
    let high = fine.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let range = (high - low).max(1e-4 * high.abs().max(low.abs())).max(1e-9);
    let count = coarse.len().saturating_sub(1).min(fine.len() / 2);
    let [mut greatest, mut total] = [0.0, 0.0];
    for k in 0..count {
        let is_held = fine[2 * k] == fine[2 * k + 1];
        let between = if is_held { coarse[k] } else { (coarse[k] + coarse[k + 1]) / 2.0 };
        let difference = (coarse[k] - fine[2 * k]).abs().max((between - fine[2 * k + 1]).abs()) / range;
        total += difference;
        if difference > greatest {
            let around = &fine[(2 * k).saturating_sub(4)..fine.len().min(2 * k + 6)];
            let moves = || around.array_windows().map(|[a, b]| (b - a).abs() / range);
            let jump = moves().fold(0.0, f64::max);
            if jump < 0.9 * difference || jump < 0.6 * moves().sum::<f64>() {
                greatest = difference;
            }
        }
    }
    [greatest, total / count.max(1) as f64]
}

/// Gives the step, and says how it was chosen.
pub fn choose(schedule: &Schedule, setup: &Setup, account: &mut Account) -> f64 {
    let steps = candidates(schedule);
    let step = try_steps(&steps, schedule, setup, account).unwrap_or_else(|_| {
        account.approximate(
            "the step could not be tried, since the diagram does not run yet; halve it to see",
            None,
        );
        steps[0]
    });
    for time in schedule.sample_times.iter().filter(|&&time| !is_multiple(time, step)) {
        account
            .approximate(&format!("the sample time {time} s is rounded up to a whole number of steps"), None);
    }
    step
}

fn try_steps(steps: &[f64], schedule: &Schedule, setup: &Setup, account: &mut Account) -> Result<f64, Error> {
    let model = setup.load()?;
    let names: Vec<String> = Simulation::new(&model)?.columns().map(str::to_owned).collect();
    let most_steps =
        MOST_STEPS.min(MOST_WORK / model.blocks().len() as f64).min(MOST_KEPT / names.len() as f64);
    let wanted = if schedule.duration.is_finite() { schedule.duration } else { 100.0 };
    let duration = wanted.min(steps[0] * most_steps / 20.0);
    let mut tried = Vec::new();
    for &step in steps.iter().take_while(|&&step| 2.0 * duration / step <= most_steps * (1.0 + 1e-9)) {
        let [coarse, fine] = [trace(setup, step, duration)?, trace(setup, step / 2.0, duration)?];
        let changes: Vec<[f64; 2]> =
            coarse.iter().zip(&fine).map(|(coarse, fine)| change(coarse, fine)).collect();
        if changes.iter().all(|[greatest, _]| *greatest <= TOLERANCE) {
            let span = if duration < schedule.duration {
                format!(" in the first {duration} s")
            } else {
                String::new()
            };
            let percent = TOLERANCE * 100.0;
            account.step_test =
                format!("Halving the step changes no output by more than {percent}% of its range{span}.");
            return Ok(step);
        }
        tried.push((step, changes));
    }
    // Some outputs never settle, such as the derivative of a jump. The others still count.
    let Some((shortest, last)) = tried.last() else { return Ok(steps[0]) };
    let is_as_good = |(own, best): (&[f64; 2], &[f64; 2])| match best[0] {
        ..=TOLERANCE => own[0] <= TOLERANCE,
        _ => own[1] <= (2.0 * best[1]).max(TOLERANCE / 2.0),
    };
    for (name, _) in names.iter().zip(last).filter(|(_, [greatest, _])| *greatest > TOLERANCE) {
        let cause =
            format!("the output still changes, or is not finite, when a step of {shortest} s is halved");
        account.approximate(&cause, Some(name));
    }
    Ok(tried
        .iter()
        .find(|(_, changes)| changes.iter().zip(last).all(is_as_good))
        .map_or(*shortest, |(step, _)| *step))
}
