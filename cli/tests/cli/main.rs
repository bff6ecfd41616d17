//! The `reflexa` command, run as a user runs it.

mod cases;
mod commands;
mod endings;
#[cfg(feature = "film")]
mod film;
mod fit;
mod fit_events;
mod formats;
mod frozen;
mod links;
#[cfg(target_os = "linux")]
mod losses;
mod manual;
mod mistakes;
mod output;
mod pictures;
mod replay;
mod sensitivity;
mod sound;
mod support;
mod sweep;
mod tables;
mod voice;
