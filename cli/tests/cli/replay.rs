//! `--record` and `--replay`.

use std::io::{BufRead, BufReader};

use crate::support::*;

const FILES: [(&str, &str); 4] = [
    (
        "show/d.toml",
        "inputs = { u = 0, v = 0 }\n\
         blocks.s = { use = '../parts/s.toml', u = 'u + v' }\n\
         outputs = { y = 's', u = 'u' }",
    ),
    (
        "parts/s.toml",
        "inputs.u = 0\n\
         params.p = 1\n\
         blocks.r = { type = 'random', sd = 'min(p, 2)', mean = 'u' }\n\
         outputs.y = 'r'",
    ),
    ("cast.csv", "name,p\nada,1\nbo,0.5"),
    ("inputs.csv", "time,v\n0.1,3"),
];

#[test]
fn a_killed_live_run_replays_to_the_bit_with_none_of_its_files() {
    let folder = folder_with(&FILES);
    let elsewhere = folder_with(&[]);
    let flags = "--cast cast.csv --inputs inputs.csv --seed 7 --duration inf --every 0.02 --osc-in 0 \
                 --record run.jsonl -o -";
    let mut live = Running::start(folder.path(), &format!("run show/d.toml {flags}"));
    let port = live.says("listening on ");
    send_osc(&port, "/reflexa/param/p", vec![f64::INFINITY.into()]);
    send_osc(&port, "/reflexa/member/bo/input/u", vec![(1.0f64 / 3.0).into()]);
    let mut lines = BufReader::new(live.child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut seen = Vec::new();
    while seen.iter().filter(|line: &&String| line.ends_with("0.3333333333333333")).count() < 60 {
        seen.extend(lines.next());
    }
    drop(live);
    seen.extend(lines);

    let recording = read(folder.path().join("run.jsonl"));
    std::fs::write(elsewhere.path().join("copy"), recording + r#"{"step":99"#).unwrap();
    drop(folder);
    let outcome = run(elsewhere.path(), "run --replay copy -o -");
    let replayed: Vec<&str> = outcome.stdout.lines().collect();
    assert!(
        outcome.stderr.contains("was cut off") && replayed.last().unwrap().ends_with("0.3333333333333333"),
        "{}",
        outcome.stderr
    );
    assert!(replayed.iter().zip(&seen).all(|(replayed, seen)| replayed == seen));
}

#[test]
fn a_whole_recording_gives_the_same_files_and_a_damaged_one_names_its_line() {
    let folder = folder_with(&[]);
    let files = |arguments: &str| {
        assert_eq!(run(folder.path(), &format!("run {arguments} -o t.csv --events e.jsonl")).stderr, "");
        ["t.csv", "e.jsonl"].map(|name| read(folder.path().join(name)))
    };
    let first = files("lib:ebdi/scare --duration 9 --record r.jsonl");
    assert!(
        first == files("--replay r.jsonl") && first == files("lib:ebdi/scare --duration 9 --replay r.jsonl")
    );
    let recording = read(folder.path().join("r.jsonl"));
    for (text, expected) in [
        (recording.replacen('\n', "\n{\"stop\":1}\n", 1), "line 2: unknown field `stop`"),
        (recording.replacen("\"format\":2", "\"format\":3", 1), "newer Reflexa"),
        (String::new(), "no recording"),
    ] {
        std::fs::write(folder.path().join("bad"), text).unwrap();
        assert!(run(folder.path(), "run --replay bad").stderr.contains(expected), "{expected}");
    }
}
