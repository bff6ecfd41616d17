//! What the user is told, and the exit status. A closed terminal or pipe is never a panic.

use std::io::{self, Write};

use anstream::stderr;
use clap::builder::styling::{AnsiColor, Style};
use reflexa_runtime::export::WriteError;
use reflexa_runtime::{Error, Problem};
use reflexa_source::interrupt;
use reflexa_source::text::counted;

use crate::host::{self, Remark};

/// The status with which shells report a death by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Why a command did not get to its end.
pub enum Failure {
    Problems(Error),
    Message(String),
    ClosedPipe,
    Interrupted,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Problems(error)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        if error.is_closed_pipe() { Self::ClosedPipe } else { Self::Message(error.to_string()) }
    }
}

impl Failure {
    /// Gives the exit status.
    pub fn report(self) -> u8 {
        match self {
            Self::Problems(error) => {
                show_problems(error.problems());
                let errors = error.problems().iter().filter(|problem| problem.is_error()).count();
                if errors > 1 {
                    note(&format!("found {}", counted(errors, "error")));
                }
            }
            Self::Message(message) => labelled("error", AnsiColor::BrightRed, &message),
            Self::ClosedPipe if !interrupt::is_raised() => return 0,
            Self::ClosedPipe | Self::Interrupted => return INTERRUPTED,
        }
        1
    }
}

pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(()),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Err(Failure::ClosedPipe),
        Err(cause) => Err(Failure::Message(format!("cannot write to standard output: {cause}"))),
    }
}

pub fn note(text: &str) {
    match host::current() {
        Some(host) => host.take(Remark::Note(text.to_owned())),
        None => _ = writeln!(stderr(), "{text}"),
    }
}

pub fn warn(text: &str) {
    match host::current() {
        Some(host) => host.take(Remark::Warning(text.to_owned())),
        None => labelled("warning", AnsiColor::Yellow, text),
    }
}

fn labelled(label: &str, colour: AnsiColor, text: &str) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    note(&format!("{style}{label}{style:#}: {text}"));
}

pub fn show_problems(problems: &[Problem]) {
    // The stream strips the colours where it is no terminal.
    for problem in problems {
        match host::current() {
            Some(host) => host.take(Remark::Warning(problem.render(false))),
            None => note(&format!("{}\n", problem.render(true))),
        }
    }
}
