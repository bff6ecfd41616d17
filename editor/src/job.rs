//! Work on a thread of its own. Dropping it calls the work off.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::JoinHandle;

use reflexa_runtime::replay::Log;
pub use reflexa_studies::Progress;

use crate::context::Cx;
use crate::driver::Order;

pub struct Job<T> {
    job: Option<JoinHandle<Result<T, String>>>,
    progress: Arc<Progress>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { job: None, progress: Arc::default() }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.should_stop.store(true, Ordering::Relaxed);
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        Self { job: Some(std::thread::spawn(move || work(&shared))), progress }
    }

    /// For work that makes the run again from its log.
    pub fn rerun(
        cx: &mut Cx,
        work: impl FnOnce(Log, &Progress) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let (reply, log) = crossbeam_channel::bounded(1);
        cx.run(Order::SendLog(reply));
        Self::start(move |progress| work(log.recv().map_err(|_| "Nothing is running.".to_owned())?, progress))
    }

    /// Asks the work to end early, with what it has.
    pub fn stop(&self) {
        self.progress.should_stop.store(true, Ordering::Relaxed);
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn steps_taken(&self) -> u64 {
        self.progress.done.load(Ordering::Relaxed)
    }

    /// Gives the result once, when it is ready. `what` names the work, in case it has crashed.
    pub fn take_result(&mut self, what: &str) -> Option<Result<T, String>> {
        let job = self.job.take_if(|job| job.is_finished())?;
        Some(job.join().unwrap_or_else(|_| Err(format!("The {what} stopped unexpectedly."))))
    }
}
