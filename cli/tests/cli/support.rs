use std::io::{BufRead, BufReader, Lines};
use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Output, Stdio};

pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reflexa"));
    command.current_dir(folder).args(shlex::split(arguments).unwrap());
    command
}

/// A line for the shell, in which `$0` is the command.
#[cfg(unix)]
pub fn shell(folder: &Path, line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.current_dir(folder).args(["-c", line, env!("CARGO_BIN_EXE_reflexa")]);
    shell
}

/// The limit only keeps a failure from hanging.
#[track_caller]
pub fn wait_until(is_done: impl Fn() -> bool) {
    for _ in 0..30_000 {
        if is_done() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    panic!("it never happened");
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

/// A new folder with these files in it.
pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// A command that is still running. It is killed when this is dropped.
pub struct Running {
    pub child: Child,
    stderr: Lines<BufReader<ChildStderr>>,
}

impl Running {
    pub fn start(folder: &Path, arguments: &str) -> Self {
        Self::of(&mut command(folder, arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { stderr: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    /// What follows these words in the next line of standard error that has them.
    #[track_caller]
    pub fn says(&mut self, words: &str) -> String {
        self.stderr.find_map(|line| Some(line.unwrap().split_once(words)?.1.to_owned())).expect(words)
    }

    /// Sends a signal such as `INT`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    /// The exit status, and the rest of standard error.
    pub fn finish(&mut self) -> (Option<i32>, String) {
        let rest = self.stderr.by_ref().map(|line| line.unwrap() + "\n").collect();
        (self.child.wait().unwrap().code(), rest)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn send_osc(to: &str, addr: &str, args: Vec<rosc::OscType>) {
    let packet = rosc::OscPacket::Message(rosc::OscMessage { addr: addr.to_owned(), args });
    UdpSocket::bind("127.0.0.1:0").unwrap().send_to(&rosc::encoder::encode(&packet).unwrap(), to).unwrap();
}

/// The numbers under a heading. An empty cell is NaN.
#[track_caller]
pub fn column(csv: &str, heading: &str) -> Vec<f64> {
    let rows = rows(csv);
    let index = rows[0].iter().position(|own| own == heading).expect(heading);
    rows[1..]
        .iter()
        .map(|row| if row[index].is_empty() { f64::NAN } else { row[index].parse().unwrap() })
        .collect()
}

/// What a command says when it fails.
#[track_caller]
pub fn refusal(folder: &Path, arguments: &str) -> String {
    let outcome = run(folder, arguments);
    assert_eq!(outcome.status, Some(1), "{arguments}: {}", outcome.stderr);
    outcome.stderr
}
