//! How a link is doing. The run only ever touches its counters, and so never waits for it.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use reflexa_runtime::Error;
use reflexa_source::limits::grouped;
use reflexa_speech::SILENCE;

const MOST_WARNINGS: usize = 10;
const LONGEST_WARNING: usize = 300;
/// Room for a decoder that recurses through a deeply nested packet.
const STACK_BYTES: usize = 32 << 20;

#[derive(Clone, Default)]
pub struct Status {
    pub state: String,
    pub is_well: bool,
    /// Messages that got through, that were lost, and that made no sense.
    pub passed: u64,
    pub dropped: u64,
    pub refused: u64,
    pub warnings: Vec<String>,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} passed, {} dropped, {} refused",
            grouped(self.passed),
            grouped(self.dropped),
            grouped(self.refused)
        )
    }
}

#[derive(Default)]
pub struct Monitor {
    pub name: String,
    /// The file of sound that the link plays, if it does.
    pub(crate) file: Option<PathBuf>,
    /// All of the status but its counts.
    words: Mutex<Status>,
    passed: AtomicU64,
    dropped: AtomicU64,
    refused: AtomicU64,
    /// The bits of a voice's level.
    level: AtomicU32,
    is_closed: AtomicBool,
    has_failed: AtomicBool,
    threads: AtomicUsize,
}

impl Monitor {
    pub(crate) fn new(name: String, file: Option<PathBuf>) -> Arc<Self> {
        let words = Mutex::new(Status { state: "opening".to_owned(), ..Status::default() });
        Arc::new(Self { name, file, words, level: SILENCE.to_bits().into(), ..Self::default() })
    }

    fn words(&self) -> MutexGuard<'_, Status> {
        self.words.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn status(&self) -> Status {
        Status {
            passed: self.passed.load(SeqCst),
            dropped: self.dropped.load(SeqCst),
            refused: self.refused.load(SeqCst),
            ..self.words().clone()
        }
    }

    /// How loud a voice is now, in dB against full scale.
    pub fn level(&self) -> f32 {
        f32::from_bits(self.level.load(SeqCst))
    }

    pub(crate) fn show_level(&self, level: f32) {
        self.level.store(level.to_bits(), SeqCst);
    }

    pub(crate) fn pass(&self, count: u64) {
        self.passed.fetch_add(count, SeqCst);
    }

    pub(crate) fn lose(&self, count: u64) {
        self.dropped.fetch_add(count, SeqCst);
    }

    pub(crate) fn refuse(&self, why: &str) {
        self.refused.fetch_add(1, SeqCst);
        self.warn(why);
    }

    /// Each warning once, and only the first few. What came from outside cannot steer a terminal.
    pub(crate) fn warn(&self, text: &str) {
        let text: String = text
            .replace('\n', "; ")
            .chars()
            .take(LONGEST_WARNING)
            .map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c })
            .collect();
        let warnings = &mut self.words().warnings;
        if warnings.contains(&text) {
            return;
        }
        if warnings.len() < MOST_WARNINGS {
            warnings.push(text);
        } else if warnings.len() == MOST_WARNINGS {
            warnings.push("further problems are only counted".to_owned());
        }
    }

    pub(crate) fn be_well(&self, state: &str) {
        let mut words = self.words();
        words.state = state.to_owned();
        words.is_well = true;
    }

    /// For trouble that may pass.
    pub(crate) fn be_unwell(&self, state: String) {
        self.warn(&state);
        let mut words = self.words();
        words.state = state;
        words.is_well = false;
    }

    /// For trouble that ends the link.
    pub fn fail(&self, state: String) {
        self.be_unwell(state);
        self.has_failed.store(true, SeqCst);
        self.close();
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(SeqCst)
    }

    /// Has the link send what is waiting, and end.
    pub fn close(&self) {
        self.is_closed.store(true, SeqCst);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(SeqCst)
    }

    /// Closes it, and waits. False if it was still at work after `patience`.
    pub fn finish(&self, patience: Duration) -> bool {
        self.close();
        let start = Instant::now();
        while self.threads.load(SeqCst) > 0 && start.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.threads.load(SeqCst) == 0
    }

    /// Starts a thread that `finish` waits for.
    pub(crate) fn work(self: &Arc<Self>, work: impl FnOnce(&Self) + Send + 'static) -> Result<(), Error> {
        struct Working(Arc<Monitor>);
        impl Drop for Working {
            fn drop(&mut self) {
                self.0.threads.fetch_sub(1, SeqCst);
            }
        }
        self.threads.fetch_add(1, SeqCst);
        let working = Working(self.clone());
        let thread = std::thread::Builder::new().name("reflexa-link".to_owned()).stack_size(STACK_BYTES);
        match thread.spawn(move || work(&working.0)) {
            Ok(_) => Ok(()),
            Err(cause) => Err(Error::new(format!("cannot start a thread: {cause}"))),
        }
    }
}
