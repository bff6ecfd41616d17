//! The `reflexa` command.

mod allocator;

use std::process::ExitCode;

fn main() -> ExitCode {
    reflexa_command::main(std::env::args_os().skip(1).collect()).into()
}
