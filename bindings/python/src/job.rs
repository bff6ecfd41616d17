//! A command that is carried out on a thread of its own.

use std::ffi::OsString;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use reflexa_command::{Host, Remark};

use crate::problem;

/// That of a program's main thread, which the command's limits on nesting are made for.
const STACK_BYTES: usize = 8 << 20;

#[pyclass(frozen, module = "reflexa._native")]
pub struct Job {
    host: Arc<Host>,
    outcome: Mutex<Receiver<Result<bool, String>>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(arguments: Vec<OsString>, text: Option<String>) -> PyResult<Self> {
        let host = Host::new(text);
        let (sender, outcome) = mpsc::channel();
        let own = host.clone();
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || sender.send(own.carry_out(arguments)))?;
        Ok(Self { host, outcome: Mutex::new(outcome) })
    }

    /// `None` while it goes on, and false if it was stopped.
    fn wait(&self, python: Python, seconds: f32) -> PyResult<Option<bool>> {
        let patience = Duration::from_secs_f32(seconds);
        match python
            .detach(|| self.outcome.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(patience))
        {
            Ok(outcome) => outcome.map(Some).map_err(problem),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(problem("the job stopped unexpectedly")),
        }
    }

    fn stop(&self) {
        Host::interrupt();
    }

    /// The steps that are done, and all of them if there is an end.
    fn progress(&self) -> (u64, Option<u64>) {
        let [done, total] = self.host.progress();
        (done, (1..u64::MAX).contains(&total).then_some(total))
    }

    /// Each with whether it is a warning.
    fn remarks(&self) -> Vec<(bool, String)> {
        let pair = |remark| match remark {
            Remark::Warning(text) => (true, text),
            Remark::Note(text) => (false, text),
        };
        self.host.remarks().into_iter().map(pair).collect()
    }
}
