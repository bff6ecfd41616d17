//! Signals from the operating system.

#![allow(unsafe_code)]

use reflexa_source::interrupt;

use crate::console::INTERRUPTED;

/// Has a first Ctrl-C, SIGTERM or hang-up only ask the job to stop. A second ends the process, which still
/// leaves old files whole.
pub fn catch_interrupts() {
    if crate::host::current().is_some() {
        return;
    }
    let ignored_hang_ups = ignore_hang_ups();
    _ = ctrlc::set_handler(|| {
        if interrupt::raise() {
            std::process::exit(INTERRUPTED.into());
        }
    });
    // The handler has undone what `nohup` asked for.
    if ignored_hang_ups {
        ignore_hang_ups();
    }
}

/// Says whether they were ignored before.
#[cfg(unix)]
fn ignore_hang_ups() -> bool {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn ignore_hang_ups() -> bool {
    false
}
