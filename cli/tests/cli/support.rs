use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reflexa"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

pub fn run(folder: &Path, arguments: &str) -> Outcome {
    command(folder, arguments).output().unwrap().into()
}

/// What a command prints when it succeeds.
#[track_caller]
pub fn printed(folder: &Path, arguments: &str) -> String {
    let outcome = run(folder, arguments);
    assert_eq!(outcome.status, Some(0), "{arguments}: {}", outcome.stderr);
    outcome.stdout
}

/// A path from the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

pub fn rows(csv: &str) -> Vec<Vec<String>> {
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).into_records();
    records.map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
}
