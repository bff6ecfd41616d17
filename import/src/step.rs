//! Chooses a round step for a model that has none, by running it with ever shorter ones.

use reflexa_runtime::{Batch, Error, Setup, Simulation};
use reflexa_source::limits::grouped;

use crate::account::Account;
use crate::analysis::schedule::Schedule;
use crate::signal::is_multiple;

const LONGEST: f64 = 0.01;
/// The least steps to a source's cycle, and to the whole run.
const STEPS_A_CYCLE: f64 = 100.0;
/// The share of an output's range by which halving the step may change it.
const TOLERANCE: f64 = 0.002;
/// The share by which a sample time may grow, if no round step meets it.
const SAMPLE_TOLERANCE: f64 = 0.005;
/// Limits on a trial: its steps, its steps times its blocks, and the numbers that it keeps.
const MOST_STEPS: f64 = 2e6;
const MOST_WORK: f64 = 2e8;
const MOST_KEPT: f64 = 2e7;
/// A finite value past this is taken for the solver's blowing up.
const HUGE: f64 = 1e100;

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
    let meet = |times: &[f64], step: f64| times.iter().all(|&time| is_multiple(time, step));
    if steps.iter().take(10).any(|&step| meet(&schedule.sample_times, step)) {
        steps.retain(|&step| meet(&schedule.sample_times, step));
    } else {
        let is_near = |time: f64, step: f64| (time / step).ceil() * step <= time * (1.0 + SAMPLE_TOLERANCE);
        steps.retain(|&step| schedule.sample_times.iter().all(|&time| is_near(time, step)));
    }
    // To meet the times of sources is not worth a far shorter step, since a miss there does not add up.
    if steps.iter().take(4).any(|&step| meet(&schedule.moments, step)) {
        steps.retain(|&step| meet(&schedule.moments, step));
    }
    if steps.is_empty() { round_steps().last().into_iter().collect() } else { steps }
}

struct Trace {
    columns: Vec<Vec<f64>>,
    /// When it blew up, and was ended.
    blown_at: Option<f64>,
}

/// A run that fails or stops gives its values so far.
fn trace(setup: &Setup, step: f64, duration: f64) -> Result<Trace, Error> {
    let model = setup.clone().step(step).duration(duration).load()?;
    let mut simulation = Simulation::new(&model)?;
    let mut batch = Batch::of_rows(&model, 0.0);
    let mut trace = Trace { columns: vec![Vec::new(); simulation.columns().len()], blown_at: None };
    while trace.blown_at.is_none()
        && !simulation.is_finished()
        && simulation.advance(u64::MAX, &mut batch).is_ok()
    {
        for (row, time) in batch.times().enumerate() {
            for (index, column) in trace.columns.iter_mut().enumerate() {
                let value = batch.values(row, index)[0];
                column.push(value);
                if value.is_finite() && value.abs() > HUGE {
                    trace.blown_at.get_or_insert(time);
                }
            }
        }
    }
    Ok(trace)
}

/// The greatest and the mean change, as shares of the range. The greatest passes over a jump that has only
/// moved.
fn change(coarse: &[f64], fine: &[f64]) -> [f64; 2] {
    let finite = || fine.iter().copied().filter(|value| value.is_finite());
    let low = finite().reduce(f64::min).unwrap_or(0.0);
    let high = finite().reduce(f64::max).unwrap_or(0.0);
    let range = (high - low).max(1e-4 * high.abs().max(low.abs())).max(1e-9);
    let count = coarse.len().saturating_sub(1).min(fine.len() / 2);
    let [mut greatest, mut total] = [0.0, 0.0];
    for k in 0..count {
        if coarse[k].is_finite() != fine[2 * k].is_finite() {
            return [f64::INFINITY; 2];
        }
        let is_held = fine[2 * k] == fine[2 * k + 1];
        let between = if is_held { coarse[k] } else { (coarse[k] + coarse[k + 1]) / 2.0 };
        let difference = (coarse[k] - fine[2 * k]).abs().max((between - fine[2 * k + 1]).abs()) / range;
        if !difference.is_finite() {
            continue;
        }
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
    if schedule.duration.is_finite() && schedule.duration / step > MOST_STEPS {
        let count = grouped((schedule.duration / step).round() as u64);
        account.step_test += &format!(" A run takes {count} steps, so thin its trace with --every.");
    }
    step
}

fn try_steps(steps: &[f64], schedule: &Schedule, setup: &Setup, account: &mut Account) -> Result<f64, Error> {
    let model = setup.load()?;
    let names: Vec<String> = Simulation::new(&model)?.columns().map(str::to_owned).collect();
    if names.is_empty() {
        return Ok(steps[0]);
    }
    let most_steps =
        MOST_STEPS.min(MOST_WORK / model.blocks().len() as f64).min(MOST_KEPT / names.len() as f64);
    let wanted = if schedule.duration.is_finite() { schedule.duration } else { 100.0 };
    let usual = wanted.min(steps[0] * most_steps / 20.0);
    let mut tried = Vec::new();
    let mut blown_at = None;
    for &step in steps {
        // Only a stiff model is worth steps so short that the trial must end sooner.
        let duration = usual.min(step * most_steps / 2.0);
        let is_long_enough = blown_at.is_some_and(|time: f64| duration > 1.2 * time && tried.is_empty());
        if duration < usual * (1.0 - 1e-9) && !is_long_enough {
            break;
        }
        let coarse = trace(setup, step, duration)?;
        if coarse.blown_at.is_some() {
            blown_at = coarse.blown_at;
            continue;
        }
        let fine = trace(setup, step / 2.0, duration)?;
        let pairs = coarse.columns.iter().zip(&fine.columns);
        let changes: Vec<[f64; 2]> = pairs.map(|(coarse, fine)| change(coarse, fine)).collect();
        if fine.blown_at.is_none() && changes.iter().all(|[greatest, _]| *greatest <= TOLERANCE) {
            let span = if duration < schedule.duration {
                format!(" in the first {} s", duration as f32)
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
    let Some((shortest, last)) = tried.last() else {
        account.left_to_do(
            "the outputs grow without bound at each step that was tried; the model is \
            unstable, or very stiff",
            None,
        );
        return Ok(steps[0]);
    };
    // Some outputs never settle, such as the derivative of a jump. The others still count.
    let is_as_good = |(own, best): (&[f64; 2], &[f64; 2])| match best[0] {
        ..=TOLERANCE => own[0] <= TOLERANCE,
        _ => own[1] <= (2.0 * best[1]).max(TOLERANCE / 2.0),
    };
    for (name, _) in names.iter().zip(last).filter(|(_, [greatest, _])| *greatest > TOLERANCE) {
        let cause = format!("the output still changes when a step of {shortest} s is halved");
        account.approximate(&cause, Some(name));
    }
    Ok(tried
        .iter()
        .find(|(_, changes)| changes.iter().zip(last).all(is_as_good))
        .map_or(*shortest, |(step, _)| *step))
}
