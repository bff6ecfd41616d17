//! The `reflexa` command, run as a user runs it.

mod cases;
mod commands;
mod links;
mod output;
mod replay;
mod sound;
mod support;
