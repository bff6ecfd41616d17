//! The commands that run a diagram many times.

mod fit;
mod sensitivity;
mod sweep;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::time::Duration;

use reflexa_source::interrupt;

pub use self::fit::fit;
pub use self::sensitivity::sensitivity;
pub use self::sweep::sweep;
use crate::progress::Progress;
use crate::system;

/// Shows how far the work has got, and passes Ctrl-C on to it. `runs` is `None` if their number is open.
fn watch<T: Send>(
    runs: Option<u64>,
    steps: u64,
    shows_bar: bool,
    work: impl FnOnce(&reflexa_studies::Progress) -> T + Send,
) -> T {
    let shared = reflexa_studies::Progress::default();
    let mut progress = Progress::new(runs.map_or(u64::MAX, |runs| runs.saturating_mul(steps)), shows_bar);
    let of_all = runs.map_or(String::new(), |runs| format!(" of {runs}"));
    system::catch_interrupts();
    let (finished, has_finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let job = scope.spawn(|| {
            let _finished = finished;
            work(&shared)
        });
        while has_finished.recv_timeout(Duration::from_millis(20)) == Err(Timeout) {
            shared.should_stop.store(interrupt::is_raised(), Relaxed);
            let done = shared.done.load(Relaxed);
            progress.show(done, || format!("{}{of_all} runs", done / steps));
        }
        job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
