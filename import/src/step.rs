//! Chooses a round step for a model that has none, by running it with ever shorter ones.

use reflexa_runtime::{Batch, Error, Setup, Simulation};
use reflexa_source::limits::grouped;

use crate::account::{Account, is_news, seconds};
use crate::analysis::Analysis;
use crate::analysis::schedule::Schedule;
use crate::signal::is_multiple;

const LONGEST: f64 = 0.01;
/// The least steps to a source's cycle, and to the whole run.
const STEPS_A_CYCLE: f64 = 100.0;
/// The share of an output's range by which halving the step may change it.
const TOLERANCE: f64 = 0.002;
/// The share by which a sample time may grow, if no round step meets it.
const SAMPLE_TOLERANCE: f64 = 0.005;
/// Limits on a trial: its steps, its steps times the numbers that each works out, and the numbers that it
/// keeps.
const MOST_STEPS: f64 = 2e6;
const MOST_WORK: f64 = 2e8;
const MOST_KEPT: f64 = 2e7;
/// Into how many parts a step is cut to confirm it.
const ODD_PARTS: usize = 7;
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
    // To meet the times of sources is worth a far shorter step only if what lies between two would be lost.
    let mut moments = [&[0.0], &schedule.moments[..]].concat();
    moments.sort_by(f64::total_cmp);
    let is_brief =
        |[from, to]: &[f64; 2]| to - from > to * 1e-9 && steps.first().is_some_and(|&step| to - from < step);
    let is_crowded = moments.array_windows().any(is_brief);
    let is_worth = |(index, step): &(usize, &f64)| *index < 4 || is_crowded && run / **step <= MOST_STEPS;
    if steps.iter().enumerate().take_while(is_worth).any(|(_, &step)| meet(&schedule.moments, step)) {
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

/// What a shorter step does to an output, in shares of its range.
#[derive(Clone, Copy)]
struct Change {
    /// It passes over a jump that has only moved.
    greatest: f64,
    mean: f64,
    /// Whether the range grows as the step shrinks, as that of a spike does.
    grows: bool,
}

impl Change {
    fn is_small(&self) -> bool {
        self.greatest <= TOLERANCE
    }
}

fn range(values: &[f64]) -> f64 {
    let finite = || values.iter().copied().filter(|value| value.is_finite());
    let low = finite().reduce(f64::min).unwrap_or(0.0);
    let high = finite().reduce(f64::max).unwrap_or(0.0);
    (high - low).max(1e-4 * high.abs().max(low.abs())).max(1e-9)
}

fn change(coarse: &[f64], fine: &[f64]) -> Change {
    let grows = range(fine) > 1.9 * range(coarse);
    let range = range(fine);
    let count = coarse.len().saturating_sub(1).min(fine.len() / 2);
    let [mut greatest, mut total] = [0.0, 0.0];
    for k in 0..count {
        if coarse[k].is_finite() != fine[2 * k].is_finite() {
            return Change { greatest: f64::INFINITY, mean: f64::INFINITY, grows: false };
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
    Change { greatest, mean: total / count.max(1) as f64, grows }
}

/// A fast wave can look the same at a round step and at its half. At an odd part of the step it does not.
fn look_for_aliases(coarse: &Trace, odd: &Trace, changes: &mut [Change]) {
    for ((coarse, odd), change) in coarse.columns.iter().zip(&odd.columns).zip(changes) {
        let differences = coarse.iter().zip(odd.iter().step_by(ODD_PARTS)).map(|(a, b)| (a - b).abs());
        let count = differences.len().max(1) as f64;
        let total: f64 = differences.filter(|difference| difference.is_finite()).sum();
        let mean = total / count / range(coarse).max(range(odd));
        // Jumps move further than they did with half the step.
        if mean > 5.0 * TOLERANCE + 4.0 * change.mean {
            *change = Change { greatest: mean, mean, grows: false };
        }
    }
}

fn name_missed_times(analysis: &Analysis, schedule: &Schedule, step: f64, account: &mut Account) {
    for &time in schedule.sample_times.iter().filter(|&&time| !is_multiple(time, step)) {
        let cause = format!("the sample time {} is rounded up to a whole number of steps", seconds(time));
        account.approximate(&cause, None);
    }
    for (id, timing) in analysis.timings.iter().enumerate() {
        if let Some(&time) = timing.moments.iter().find(|&&time| !is_multiple(time, step)) {
            let cause = format!("its time of {} falls between two steps, and is moved to one", seconds(time));
            account.approximate(&cause, Some(&analysis.model.path(id)));
        }
    }
}

/// Gives the step, and says how it was chosen.
pub fn choose(analysis: &Analysis, schedule: &Schedule, setup: &Setup, account: &mut Account) -> f64 {
    let steps = candidates(schedule);
    let step = try_steps(&steps, analysis.extra_width(), schedule, setup, account).unwrap_or_else(|error| {
        let cause = match error.problems().iter().find(|problem| is_news(problem)) {
            Some(problem) => format!("the diagram does not run with it: {}", problem.message()),
            None => "the diagram does not run yet; halve it to see".to_owned(),
        };
        account.approximate(&format!("the step could not be tried, since {cause}"), None);
        steps[0]
    });
    name_missed_times(analysis, schedule, step, account);
    if schedule.duration.is_finite() && schedule.duration / step > MOST_STEPS {
        let count = grouped((schedule.duration / step).round() as u64);
        account.step_test += &format!(" A run takes {count} steps, so thin its trace with --every.");
    }
    step
}

fn try_steps(
    steps: &[f64],
    extra_width: usize,
    schedule: &Schedule,
    setup: &Setup,
    account: &mut Account,
) -> Result<f64, Error> {
    let model = setup.load()?;
    let names: Vec<String> = Simulation::new(&model)?.columns().map(str::to_owned).collect();
    if names.is_empty() {
        return Ok(steps[0]);
    }
    let most_steps = MOST_STEPS
        .min(MOST_WORK / (model.blocks().len() + extra_width) as f64)
        .min(MOST_KEPT / names.len() as f64);
    let wanted = if schedule.duration.is_finite() { schedule.duration } else { 100.0 };
    let usual = wanted.min(steps[0] * most_steps / 20.0);
    let mut tried: Vec<(f64, Vec<Change>)> = Vec::new();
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
        let mut changes: Vec<Change> = pairs.map(|(coarse, fine)| change(coarse, fine)).collect();
        let part = step / ODD_PARTS as f64;
        if changes.iter().all(Change::is_small)
            && let Ok(odd) = trace(setup, part, duration.min(part * most_steps))
        {
            look_for_aliases(&coarse, &odd, &mut changes);
        }
        if fine.blown_at.is_none() && changes.iter().all(Change::is_small) {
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
        // No shorter step settles a spike that has grown three times in a row.
        if let Some([(_, first), (_, second), (_, third)]) = tried.last_chunk()
            && (0..third.len())
                .all(|at| third[at].is_small() || [first, second, third].iter().all(|all| all[at].grows))
        {
            break;
        }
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
    let is_as_good = |(own, best): (&Change, &Change)| {
        if best.is_small() { own.is_small() } else { own.mean <= (2.0 * best.mean).max(TOLERANCE / 2.0) }
    };
    for (name, _) in names.iter().zip(last).filter(|(_, change)| !change.is_small()) {
        let cause = format!("the output still changes when a step of {} is halved", seconds(*shortest));
        account.approximate(&cause, Some(name));
    }
    Ok(tried
        .iter()
        .find(|(_, changes)| changes.iter().zip(last).all(is_as_good))
        .map_or(*shortest, |(step, _)| *step))
}
