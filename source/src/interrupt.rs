//! The user's wish to stop, and waits that heed it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

static IS_RAISED: AtomicBool = AtomicBool::new(false);

/// How long a wait goes on in any case, so that a reader which is only slow still gets whole lines.
const GRACE: Duration = Duration::from_secs(1);

/// Says whether it was raised before.
pub fn raise() -> bool {
    IS_RAISED.swap(true, Ordering::Relaxed)
}

/// For a program that goes on after its work was stopped.
pub fn lower() {
    IS_RAISED.store(false, Ordering::Relaxed);
}

pub fn is_raised() -> bool {
    IS_RAISED.load(Ordering::Relaxed)
}

/// `None` if the wait was given up, or nobody is left to answer.
pub(crate) fn receive<T>(answers: &Receiver<T>) -> Option<T> {
    loop {
        match answers.recv_timeout(GRACE) {
            Ok(answer) => return Some(answer),
            Err(RecvTimeoutError::Timeout) if !is_raised() => {}
            Err(_) => return None,
        }
    }
}

/// Does work that may wait for ever, such as reading a pipe. The system cannot call that off, so it has a
/// thread of its own, which is left behind if the user stops. `None` then, and if the work panics.
pub fn wait_for<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> std::io::Result<Option<T>> {
    let (answer, answers) = mpsc::channel();
    std::thread::Builder::new().spawn(move || answer.send(work()))?;
    Ok(receive(&answers))
}
