//! What is written, and what happens when it cannot be.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::{Row, RowAccessor};

use crate::support::*;

fn parquet_rows(path: std::path::PathBuf) -> Vec<Row> {
    let reader = SerializedFileReader::new(std::fs::File::open(path).unwrap()).unwrap();
    reader.get_row_iter(None).unwrap().map(Result::unwrap).collect()
}

#[test]
fn parquet_holds_what_csv_does() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "run lib:reflexive/audience --duration 22 --every 0.25";
    printed(folder.path(), &format!("{scene} -o t.parquet"));
    let csv = rows(&printed(folder.path(), &format!("{scene} -o -")));
    let parquet = parquet_rows(folder.path().join("t.parquet"));
    assert_eq!(Vec::from_iter(parquet[0].get_column_iter().map(|(name, _)| name.clone())), csv[0]);
    assert_eq!(parquet.len(), csv.len() - 1);
    for (row, cells) in parquet.iter().zip(&csv[1..]) {
        assert_eq!(row.get_string(1).unwrap(), &cells[1]);
        assert!(
            (0..cells.len())
                .filter(|&i| i != 1)
                .all(|i| row.get_double(i).unwrap() == cells[i].parse::<f64>().unwrap())
        );
    }
}

#[test]
fn users_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"duration = 0
        members = { "=SUM(A1), \"Zoë\"\n" = {} }
        outputs.y = { from = [1], labels = ["a,b"] }
        [blocks]
        a = { type = "action", when = 1, name = "<\"\\>", words = { "k\"" = "\t" }, values.v = "0 / 0" }"#;
    std::fs::write(folder.path().join("d.toml"), text).unwrap();
    let trace = rows(&printed(folder.path(), "run d.toml -o - --events e.jsonl"));
    assert_eq!(trace, [["time", "member", "y[a,b]"], ["0", "'=SUM(A1), \"Zoë\"\n", "1"]]);
    let event: serde_json::Value = serde_json::from_str(&read(folder.path().join("e.jsonl"))).unwrap();
    assert_eq!(
        event,
        serde_json::json!({
            "time": 0, "member": "=SUM(A1), \"Zoë\"\n", "action": "<\"\\>", "k\"": "\t", "v": null
        })
    );
}

#[test]
fn a_run_that_fails_to_start_leaves_old_output_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.csv"), "time\n").unwrap();
    for (flags, words) in [
        ("--set nope", "no set `nope`"),
        ("--events nowhere/e.jsonl", "there is no folder nowhere"),
        ("--events ./t.csv", "give each its own file"),
        ("--inputs t.csv", "give each its own file"),
    ] {
        let outcome = run(folder.path(), &format!("run lib:reflexive/agent -o t.csv {flags}"));
        assert!(outcome.status == Some(1) && outcome.stderr.contains(words), "{}", outcome.stderr);
    }
    assert!(
        run(folder.path(), "run lib:reflexive/agent -o t.xlsx")
            .stderr
            .contains("must end in .csv or .parquet")
    );
    assert_eq!(
        (read(folder.path().join("t.csv")).as_str(), folder.path().read_dir().unwrap().count()),
        ("time\n", 1)
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for flags in ["", "--realtime"] {
        let mut command =
            command(&repository(""), &format!("run lib:reflexive/audience --duration inf -o - {flags}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        assert!(
            BufReader::new(child.stdout.take().unwrap())
                .lines()
                .next()
                .unwrap()
                .unwrap()
                .starts_with("time,member,")
        );
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_clear_error() {
    let folder = tempfile::tempdir().unwrap();
    for (flag, name) in [("-o", "t.csv"), ("-o", "t.parquet"), ("--events", "e.jsonl"), ("-o", "t.csv.gz")] {
        std::os::unix::fs::symlink("/dev/full", folder.path().join(name)).unwrap();
        let outcome = run(folder.path(), &format!("run lib:reflexive/agent {flag} {name}"));
        assert_eq!(
            (outcome.status, outcome.stderr),
            (Some(1), format!("error: cannot write {name}: No space left on device\n"))
        );
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_readable_trace() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = Running::start(
        folder.path(),
        "run lib:reflexive/audience --duration inf --realtime -o t.parquet --events -",
    );
    BufReader::new(run.child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    run.signal("INT");
    let (status, said) = run.finish();
    assert!(status == Some(130) && said.contains("stopped at"), "{said}");
    let rows = parquet_rows(folder.path().join("t.parquet")).len();
    assert!(rows > 0 && rows.is_multiple_of(24));
}

#[test]
fn threads_that_share_the_lines_of_a_csv_file_write_what_one_does() {
    let folder = folder_with(&[(
        "d.toml",
        "duration = 1.3\nblocks.r = { type = 'random', sd = [1, 2] }\noutputs.y = 'r'",
    )]);
    let [one, three] = [1, 3]
        .map(|threads| printed(folder.path(), &format!("run d.toml --members 331 --threads {threads} -o -")));
    assert!(one == three && one.lines().count() == 1 + 331 * 131);
}
