//! `check`, `blocks`, `library`, and the flags of `run`.

use crate::support::*;

#[test]
fn check_passes_a_sound_diagram_and_lists_the_problems_of_another() {
    let folder = repository("cli/tests/cases/error-misspelt-names");
    assert!(printed(&folder, "check lib:reflexive/audience").contains("24 members"));
    let outcome = run(&folder, "check diagram.toml");
    assert_eq!((outcome.status, outcome.stderr.matches("--> diagram.toml:").count()), (Some(1), 3));
}

#[test]
fn the_reference_page_is_what_the_blocks_declare() {
    let root = repository("");
    assert!(
        printed(&root, "blocks --markdown") == read(root.join("docs/blocks.md")),
        "run `reflexa blocks --markdown > docs/blocks.md`"
    );
    assert!(printed(&root, "blocks leaky_integrator").contains("a = exp(-h / tau)"));
    assert!(run(&root, "blocks timr").stderr.contains("did you mean `timer`?"));
    assert!(printed(&root, "library").contains("lib:reflexive/audience"));
}

#[test]
fn the_summary_gives_ranges_means_and_counts() {
    let summary = printed(&repository("cli/tests/cases/actions"), "run diagram.toml --members 9");
    let lines: Vec<Vec<&str>> = summary.lines().map(|line| line.split_whitespace().collect()).collect();
    for line in [&["t", "0", "0.5", "1"][..], &["gaze", "18", "2"], &["startle", "9", "1"]] {
        assert!(lines.iter().any(|got| got == line), "{summary}");
    }
}

#[test]
fn trace_takes_names_elements_and_patterns() {
    let folder = repository("cli/tests/cases/subsystems");
    let header = |flags: &str| {
        printed(&folder, &format!("run diagram.toml -o - {flags}")).lines().next().unwrap().to_owned()
    };
    assert_eq!(header("--trace plant/* --trace t"), "time,member,plant/drive,plant/direct,plant/stored,t");
    assert_eq!(header("--trace plant.*"), "time,member,plant.direct,plant.stored");
    assert!(
        run(&folder, "run diagram.toml --trace plant/stord").stderr.contains("did you mean `plant/stored`?")
    );
    let vectors =
        printed(&folder.join("../vectors"), "run diagram.toml -o - --trace felt[fear] --trace mood[1]");
    assert!(vectors.starts_with("time,member,felt[fear],mood[1]\n"));
}

#[test]
fn traces_are_identical_for_any_threads_paced_or_not() {
    let folder = tempfile::tempdir().unwrap();
    let files = |flags: &str| {
        let scene = "lib:reflexive/audience --members 1100 --set restless --param door_at=0.3 --duration \
                     0.5 --every 0.05";
        let outcome = run(folder.path(), &format!("run {scene} -o t.csv --events e.jsonl {flags}"));
        assert_eq!(outcome.stderr.contains("of 51 steps; lateness"), flags.contains("--realtime"));
        [read(folder.path().join("t.csv")), read(folder.path().join("e.jsonl"))]
    };
    let plain = files("--threads 1");
    assert!(plain[1].lines().count() > 2200);
    assert!(plain == files("--threads 3") && plain == files("--threads 2 --realtime"));
}

#[test]
fn the_first_nan_gets_one_warning() {
    let folder = tempfile::tempdir().unwrap();
    let text = "blocks.t.type = \"clock\"\n\
                params.p = 9\n\
                outputs.y = \"sqrt(p - t)\"\n\
                members = { ada = {}, bo.params.p = 2 }";
    std::fs::write(folder.path().join("d.toml"), text).unwrap();
    for flags in ["-o -", ""] {
        assert_eq!(
            run(folder.path(), &format!("run d.toml {flags}")).stderr,
            "warning: `y` is NaN for member `bo` at time 2.01\n"
        );
    }
}
