//! When each step is due. The time is passed in, so that tests need not wait.

use std::fmt;
use std::time::Duration;

use reflexa_source::limits::grouped;

/// How well a paced run kept time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The steps that were paced.
    pub steps: u64,
    /// The steps that ended after the next was due.
    pub overruns: u64,
    /// The longest that a step started after it was due.
    pub worst_lateness: Duration,
    /// The steps whose rows and actions were dropped, since the listener was too far behind.
    pub unreported: u64,
    total_lateness: Duration,
    /// Steps by lateness, in quarters of an octave from [`FINEST`]. The last bin has no upper end.
    histogram: [[u32; 4]; 16],
}

const LAST_BIN: usize = 63;
const FINEST: f64 = 1e-5;

impl Timing {
    /// A lateness that this share of the steps, such as 0.99, stayed within. It is up to a fifth too high.
    pub fn lateness_within(&self, share: f64) -> Duration {
        let mut left = self.steps as f64 * share;
        for (bin, &count) in self.histogram.as_flattened()[..LAST_BIN].iter().enumerate() {
            left -= f64::from(count);
            if left <= 0.0 {
                return Duration::from_secs_f64(FINEST * (bin as f64 / 4.0).exp2()).min(self.worst_lateness);
            }
        }
        self.worst_lateness
    }

    /// How long after they were due steps started, on average.
    pub fn mean_lateness(&self) -> Duration {
        self.total_lateness.div_f64(self.steps.max(1) as f64)
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [mean, most, worst] = [self.mean_lateness(), self.lateness_within(0.99), self.worst_lateness]
            .map(|lateness| lateness.as_secs_f64() * 1e3);
        let overruns = grouped(self.overruns);
        let steps = grouped(self.steps);
        write!(
            f,
            "overruns in {overruns} of {steps} steps; lateness {mean:.2} ms on average, \
             {most:.2} ms for 99%, {worst:.2} ms at worst"
        )
    }
}

/// Says when each step is due, for a loop of your own. Its times count from any one moment.
///
/// Deadlines are counted from one moment, never from the step before, so they do not drift.
pub struct Pacer {
    h: f64,
    speed: f64,
    /// When the first step since the last pause or change of speed was due.
    anchor: Duration,
    since_anchor: u64,
    is_paused: bool,
    pub(super) timing: Timing,
}

impl Pacer {
    /// For steps of `h` seconds, the first of which is due `now`.
    pub fn new(h: f64, now: Duration) -> Self {
        Self { h, speed: 1.0, anchor: now, since_anchor: 0, is_paused: false, timing: Timing::default() }
    }

    /// How well the steps so far kept time.
    pub fn timing(&self) -> Timing {
        self.timing
    }

    fn after_anchor(&self, steps: f64) -> Duration {
        self.anchor
            .saturating_add(Duration::try_from_secs_f64(steps * self.h / self.speed).unwrap_or(Duration::MAX))
    }

    /// When the next step is due; `None` while paused.
    pub fn due(&self) -> Option<Duration> {
        (!self.is_paused).then(|| self.after_anchor(self.since_anchor as f64))
    }

    /// Notes that the step that was due has been taken.
    pub fn stepped(&mut self, started: Duration, ended: Duration) {
        let lateness = started.saturating_sub(self.after_anchor(self.since_anchor as f64));
        self.since_anchor += 1;
        self.timing.steps += 1;
        let bin = ((4.0 * (lateness.as_secs_f64() / FINEST).log2()).ceil() as usize).min(LAST_BIN);
        let count = &mut self.timing.histogram.as_flattened_mut()[bin];
        *count = count.saturating_add(1);
        self.timing.overruns += u64::from(ended > self.after_anchor(self.since_anchor as f64));
        self.timing.worst_lateness = self.timing.worst_lateness.max(lateness);
        self.timing.total_lateness = self.timing.total_lateness.saturating_add(lateness);
    }

    /// Pauses, or goes on without making up for the pause.
    pub fn set_paused(&mut self, is_paused: bool, now: Duration) {
        if self.is_paused && !is_paused {
            self.anchor = now;
            self.since_anchor = 0;
        }
        self.is_paused = is_paused;
    }

    /// Sets the simulated seconds a second, which must be above 0.
    /// What is left of the present wait passes at the new speed, and any backlog is forgiven.
    pub fn set_speed(&mut self, speed: f64, now: Duration) {
        let wait = self.after_anchor(self.since_anchor as f64).saturating_sub(now);
        let steps_left = wait.as_secs_f64() * self.speed / self.h;
        self.speed = speed;
        self.anchor = now;
        self.since_anchor = 0;
        self.anchor = self.after_anchor(steps_left.min(1.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// Takes the steps that are due up to `end`, each in no time, and counts them.
    fn run_until(pacer: &mut Pacer, end: Duration) -> u64 {
        let before = pacer.timing.steps;
        while let Some(due) = pacer.due().filter(|&due| due <= end + Duration::from_micros(1)) {
            pacer.stepped(due, due);
        }
        pacer.timing.steps - before
    }

    #[test]
    fn a_change_of_speed_neither_sprints_nor_freezes() {
        let mut pacer = Pacer::new(0.01, ms(0));
        run_until(&mut pacer, ms(10_000));
        pacer.set_speed(2.0, ms(10_000));
        run_until(&mut pacer, ms(11_000));
        assert_eq!(pacer.timing.steps - 1, 1200, "the last step is that of time 12");
        pacer.set_speed(0.5, ms(11_000));
        assert_eq!(run_until(&mut pacer, ms(12_000)), 50);
    }

    #[test]
    fn no_burst_follows_a_pause() {
        let mut pacer = Pacer::new(0.01, ms(0));
        run_until(&mut pacer, ms(1000));
        pacer.set_paused(true, ms(1000));
        assert_eq!(run_until(&mut pacer, ms(60_000)), 0);
        pacer.set_paused(false, ms(60_000));
        assert_eq!(run_until(&mut pacer, ms(60_005)), 1);
        assert_eq!(pacer.timing.worst_lateness, ms(0));
    }

    #[test]
    fn a_slow_step_is_reported_and_caught_up_without_skipping() {
        let mut pacer = Pacer::new(0.01, ms(0));
        let mut now = ms(0);
        for step in 0..100 {
            let started = now.max(pacer.due().unwrap());
            now = started + if step == 10 { ms(50) } else { ms(1) };
            pacer.stepped(started, now);
        }
        // Step 10 ends at 150 ms. Steps 11 to 14 end at 151 to 154 ms, each after the next was due.
        assert_eq!((pacer.timing.overruns, pacer.timing.worst_lateness), (5, ms(40)));
        assert_eq!(pacer.due(), Some(ms(1000)));
    }

    #[test]
    fn deadlines_do_not_drift() {
        let mut pacer = Pacer::new(1.0 / 30.0, ms(0));
        assert_eq!(run_until(&mut pacer, ms(3_600_000)), 108_001);
    }
}
