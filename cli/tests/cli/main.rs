//! The `reflexa` command, run as a user runs it.

mod cases;
mod commands;
mod output;
mod support;
