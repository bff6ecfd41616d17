//! A bar on standard error, for a job that takes a while.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A job that is over sooner than this shows no bar.
const PROGRESS_AFTER: Duration = Duration::from_millis(500);

pub struct Progress {
    /// `u64::MAX` for a job with no end.
    total: u64,
    /// When the job began; `None` if a bar would get in the way.
    since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total: u64, is_wanted: bool) -> Self {
        Self { total, since: is_wanted.then(Instant::now), bar: None }
    }

    pub fn show(&mut self, done: u64, words: impl FnOnce() -> String) {
        if let Some(host) = crate::host::current() {
            return host.reach(done, self.total);
        }
        if self.since.is_none_or(|since| since.elapsed() < PROGRESS_AFTER) {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let template = if self.total == u64::MAX {
                "{spinner} {msg}"
            } else {
                "{bar:40.cyan/blue} {percent:>3}%  {msg}, {eta} left"
            };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(self.total).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        if !bar.is_hidden() {
            bar.set_position(done);
            bar.set_message(words());
        }
    }

    pub fn clear(&mut self) {
        self.bar = None;
    }
}
