//! Carrying out a command within another program, which gets what a terminal would show.

use std::cell::RefCell;
use std::ffi::OsString;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use reflexa_runtime::Setup;
use reflexa_source::interrupt;

use crate::args::Command;
use crate::console::Failure;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Host>>> = const { RefCell::new(None) };
}

/// How many hosted commands are under way. The wish to stop holds for all of them, and ends with the last.
static UNDER_WAY: Mutex<usize> = Mutex::new(0);

pub enum Remark {
    Note(String),
    Warning(String),
}

#[derive(Default)]
pub struct Host {
    /// What stands in for the diagram's file.
    pub text: Option<String>,
    remarks: Mutex<Vec<Remark>>,
    progress: [AtomicU64; 2],
}

/// `None` on a thread whose command has a terminal.
pub fn current() -> Option<Arc<Host>> {
    CURRENT.with_borrow(Clone::clone)
}

/// Lasts while a thread works for a host, even if that work panics.
struct Visit;

impl Visit {
    fn begin(host: &Arc<Host>) -> Self {
        CURRENT.set(Some(host.clone()));
        *UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        Self
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        CURRENT.set(None);
        let mut under_way = UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner);
        *under_way -= 1;
        if *under_way == 0 {
            interrupt::lower();
        }
    }
}

fn parse(arguments: Vec<OsString>) -> Result<Command, String> {
    crate::parse(arguments).map_err(|usage| {
        let message = usage.render().to_string();
        let cause = message.split("\n\nUsage:").next().and_then(|rest| rest.split("\n\nFor more").next());
        cause.unwrap_or_default().to_owned()
    })
}

impl Host {
    pub fn new(text: Option<String>) -> Arc<Self> {
        Arc::new(Self { text, ..Self::default() })
    }

    /// False if it was stopped before its end.
    pub fn carry_out(self: &Arc<Self>, arguments: Vec<OsString>) -> Result<bool, String> {
        let _visit = Visit::begin(self);
        match crate::carry_out(parse(arguments)?) {
            Ok(()) => Ok(true),
            Err(Failure::Interrupted | Failure::ClosedPipe) => Ok(false),
            Err(Failure::Problems(error)) => Err(error.to_string()),
            Err(Failure::Message(message)) => Err(format!("error: {message}")),
        }
    }

    /// What a diagram and the flags of `reflexa check` would load, and the threads that they ask for.
    pub fn setup(self: &Arc<Self>, arguments: Vec<OsString>) -> Result<(Setup, usize), String> {
        let _visit = Visit::begin(self);
        match parse(["check".into()].into_iter().chain(arguments).collect())? {
            Command::Check { diagram, setup } => Ok((setup.setup(&diagram), setup.threads())),
            _ => unreachable!("the command is `check`"),
        }
    }

    /// Asks the hosted commands to stop, as Ctrl-C does in a terminal.
    pub fn interrupt() {
        let under_way = UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner);
        if *under_way > 0 {
            interrupt::raise();
        }
    }

    pub(crate) fn take(&self, remark: Remark) {
        self.remarks.lock().unwrap_or_else(PoisonError::into_inner).push(remark);
    }

    /// Those since the last time.
    pub fn remarks(&self) -> Vec<Remark> {
        std::mem::take(&mut self.remarks.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn reach(&self, done: u64, total: u64) {
        for (counter, count) in self.progress.iter().zip([done, total]) {
            counter.store(count, Ordering::Relaxed);
        }
    }

    /// The steps that are done, and all of them; that is `u64::MAX` for a run with no end.
    pub fn progress(&self) -> [u64; 2] {
        self.progress.each_ref().map(|counter| counter.load(Ordering::Relaxed))
    }
}
