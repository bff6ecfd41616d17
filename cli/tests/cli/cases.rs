//! Each folder of `tests/cases` has a diagram, perhaps `args`, and the trace or the error that it must give.
//! A file `tolerance` has a bound for each column of values.

use std::path::Path;

use serde_json::Value;

use crate::support::*;

fn with_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(with_floats).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other,
    }
}

fn check(case: &Path) {
    let file = |name: &str| std::fs::read_to_string(case.join(name)).unwrap_or_default();
    let arguments = format!("run diagram.toml {}", file("args"));
    if !file("expected-error.txt").is_empty() {
        let outcome = run(case, &arguments);
        assert_eq!(outcome.status, Some(1), "{case:?}");
        for words in file("expected-error.txt").lines() {
            assert!(outcome.stderr.contains(words), "{case:?} lacks {words}: {}", outcome.stderr);
        }
        return;
    }
    let got = rows(&printed(case, &format!("{arguments} -o -")));
    let expected = rows(&file("expected.csv"));
    assert_eq!((&got[0], got.len()), (&expected[0], expected.len()), "{case:?}");
    let number = |cell: &str| cell.parse::<f64>().unwrap();
    let tolerances: Vec<f64> = file("tolerance").split_whitespace().map(number).collect();
    for (got, expected) in got.iter().zip(&expected).skip(1) {
        let is_close = |column: usize| {
            let tolerance = tolerances.get(column - 2).copied().unwrap_or(1e-9);
            (number(&got[column]) - number(&expected[column])).abs() < tolerance
        };
        assert!(
            got[..2] == expected[..2] && (2..got.len()).all(is_close),
            "{case:?}: {got:?} for {expected:?}"
        );
    }
    let events = |lines: String| {
        Vec::from_iter(lines.lines().map(|line| with_floats(serde_json::from_str(line).unwrap())))
    };
    assert_eq!(
        events(printed(case, &format!("{arguments} --events -"))),
        events(file("expected-events.jsonl")),
        "{case:?}"
    );
}

#[test]
fn every_case_gives_what_it_expects() {
    let cases: Vec<_> =
        repository("cli/tests/cases").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!cases.is_empty());
    for case in &cases {
        check(case);
    }
}

/// Not a test of correctness: it notices when a release, a library or a processor changes a bit.
#[test]
fn the_golden_trace_is_unchanged() {
    let folder = repository("cli/tests/golden");
    assert_eq!(printed(&folder, "run diagram.toml -o -"), read(folder.join("trace.csv")));
}
