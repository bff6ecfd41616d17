//! Signals, pipes and full disks lose no work.

use std::io::{Read, Write};
use std::path::Path;

use crate::support::*;

const TICKER: &str = "blocks.t.type = 'clock'\ninputs.amplitude = 0\noutputs = { t = 't', u = 'amplitude' }
    blocks.a = { type = 'action', name = 'startle', when = 1 }";
/// Its members perceive each other, so its runs end one by one.
const STUDY: &str =
    "sweep lib:audience/hall --duration 3 --seeds 1..12 --threads 1 --measure mean:engagement";

fn in_shell(folder: &Path, line: &str) -> Outcome {
    shell(folder, line).output().unwrap().into()
}

fn lines_in(path: &Path) -> usize {
    std::fs::read_to_string(path).unwrap_or_default().lines().count()
}

/// A job makes the draft of its output once it heeds signals.
fn wait_for_a_draft(folder: &Path) {
    let is_draft = |file: std::fs::DirEntry| file.path().extension().is_some_and(|ending| ending == "part");
    wait_until(|| folder.read_dir().unwrap().flatten().any(is_draft));
}

#[test]
fn a_sweep_under_nohup_outlasts_a_hang_up() {
    let folder = folder_with(&[]);
    let mut sweep = Running::of(&mut shell(folder.path(), &format!("trap '' HUP; exec $0 {STUDY} -o s.csv")));
    wait_for_a_draft(folder.path());
    sweep.signal("HUP");
    assert_eq!((sweep.finish().0, lines_in(&folder.path().join("s.csv"))), (Some(0), 1 + 12 * 40));
}

#[test]
fn a_stopped_sweep_leaves_a_finished_study_as_it_was() {
    let folder = folder_with(&[("s.csv", "finished"), ("s.svg", "finished")]);
    let mut sweep =
        Running::start(folder.path(), "sweep lib:audience/hall --duration 1e6 -o s.csv --plot s.svg");
    wait_for_a_draft(folder.path());
    sweep.signal("INT");
    let (status, said) = sweep.finish();
    assert!(status == Some(130) && said.contains("s.csv was not written"), "{said}");
    assert_eq!(["s.csv", "s.svg"].map(|name| read(folder.path().join(name))), ["finished"; 2]);
}

#[test]
fn a_sweep_goes_on_after_ctrl_c_and_after_a_kill_to_the_same_rows() {
    let folder = folder_with(&[]);
    let journal = folder.path().join("s.csv.resume");
    // With so many members, each run is a pack of its own.
    let study = format!("{STUDY} --members 300");
    let resume = format!("{study} -o s.csv --resume");
    for signal in ["INT", "KILL"] {
        let lines = lines_in(&journal).max(1);
        let mut sweep = Running::start(folder.path(), &resume);
        wait_until(|| lines_in(&journal) > lines);
        sweep.signal(signal);
        assert_ne!(sweep.finish().0, Some(0));
    }
    let finished = lines_in(&journal) - 1;
    std::fs::File::options().append(true).open(&journal).unwrap().write_all(b"3ff00").unwrap();
    assert!(
        run(folder.path(), &format!("{resume} --param suggestibility=2")).stderr.contains("another study")
    );

    let said = run(folder.path(), &resume).stderr;
    assert!(said.contains(&format!("{finished} of 12 runs were finished before")), "{said}");
    assert_eq!(read(folder.path().join("s.csv")), printed(folder.path(), &study));
    assert!(!journal.exists());
}

#[test]
fn the_other_outputs_are_finished_when_a_reader_goes() {
    let folder = folder_with(&[("d.toml", TICKER), ("e.jsonl", "older")]);
    let outcome = in_shell(folder.path(), "$0 run d.toml --duration 500 -o - --events e.jsonl | head -n 1");
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("time,member,t,u\n", ""));
    assert_eq!(lines_in(&folder.path().join("e.jsonl")), 50_001);
}

#[test]
fn an_output_that_a_failure_leaves_unwritten_is_named() {
    let folder = folder_with(&[("d.toml", TICKER), ("e.jsonl", "older")]);
    let outcome = in_shell(folder.path(), "$0 run d.toml -o - --events e.jsonl > /dev/full");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("e.jsonl was not written"));
    assert_eq!(read(folder.path().join("e.jsonl")), "older");
    for flag in ["--bml", "--record"] {
        let outcome = run(folder.path(), &format!("run d.toml {flag} /dev/full"));
        assert!(outcome.status == Some(1) && outcome.stderr.contains("No space left"), "{}", outcome.stderr);
    }
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    for target in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        let folder = folder_with(&[("d.toml", TICKER), ("log", "older\n")]);
        in_shell(folder.path(), &format!("$0 run d.toml --duration 0 -o t.csv --events {target} log"));
        let event = r#"{"time":0,"member":"solo","action":"startle"}"#;
        assert_eq!(read(folder.path().join("log")), format!("older\n{event}\n"), "{target}");
    }
}

#[test]
fn a_recording_spares_its_old_file_on_a_full_disk_and_an_input_that_is_linked_to_it() {
    let folder = folder_with(&[("d.toml", TICKER), ("r.jsonl", "older"), ("i.csv", "time,amplitude\n0,2")]);
    let outcome =
        in_shell(folder.path(), "trap '' XFSZ; ulimit -f 1; $0 run lib:ebdi/scare --record r.jsonl");
    assert_eq!((outcome.status, read(folder.path().join("r.jsonl")).as_str()), (Some(1), "older"));

    std::fs::hard_link(folder.path().join("i.csv"), folder.path().join("linked")).unwrap();
    printed(folder.path(), "run d.toml --inputs i.csv --record linked");
    assert_eq!(read(folder.path().join("i.csv")), "time,amplitude\n0,2");
}

#[test]
fn a_piped_table_is_recorded() {
    let folder = folder_with(&[("d.toml", TICKER), ("i.csv", "time,amplitude\n0,2")]);
    let line = "cat i.csv | $0 run d.toml --duration 0 --inputs /dev/stdin --record r.jsonl";
    assert_eq!(in_shell(folder.path(), line).status, Some(0));
    assert_eq!(printed(folder.path(), "run --replay r.jsonl -o -"), "time,member,t,u\n0,solo,0,2\n");
}

#[test]
fn sigterm_ends_a_wait_for_sound_or_for_a_reader() {
    for flags in ["--sound -", "--events fifo", "--events -"] {
        let folder = folder_with(&[("d.toml", TICKER)]);
        assert_eq!(in_shell(folder.path(), "mkfifo fifo").status, Some(0));
        let mut run = Running::start(folder.path(), &format!("run d.toml --duration inf -o t.csv {flags}"));
        // Waiting for a child would close its standard input.
        let _silence = run.child.stdin.take();
        wait_for_a_draft(folder.path());
        if flags == "--events -" {
            run.child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        }
        run.signal("TERM");
        assert_eq!(run.finish().0, Some(130), "{flags}");
    }
}

#[test]
fn a_job_that_the_system_has_no_memory_for_is_refused() {
    let line = "ulimit -v 400000; $0 run lib:reflexive/agent --members 1000000 --duration 0.01";
    let outcome = in_shell(&repository(""), line);
    assert!(outcome.status == Some(1) && outcome.stderr.contains("no more memory"), "{}", outcome.stderr);
}
