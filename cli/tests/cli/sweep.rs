//! `reflexa sweep`.

use crate::support::*;

const NOISY: &str = "duration = 2\nparams = { gain = 1, rate = 3, own = 0 }\ninputs.u = 0\n\
                     sets = { calm.rate = 1, wild.rate = 9 }
blocks.p = { type = 'poisson', rate = 'rate' }\nblocks.n = { type = 'counter', in = 'p' }\n\
blocks.tick = { type = 'action', name = 'tick', when = 'p' }
outputs = { y = 'gain * n + u', own = 'own' }\nmembers.g = { count = 3, params.own.uniform = [0, 1] }\n\
cues = [{ at = 1, members = ['g_2'], params.rate = 20 }]";

#[test]
fn each_row_is_what_a_run_of_its_own_gives() {
    let folder =
        folder_with(&[("d.toml", NOISY), ("a.csv", "time,member,u\n0,g_1,5"), ("b.csv", "time,u\n1,-2")]);
    let factors = "--input-files a.csv,b.csv --sets calm,wild --draw gain={uniform=[1,2]} --draws 2 \
                   --seeds 4..5 --cast-seed 9";
    let table = rows(&printed(
        folder.path(),
        &format!("sweep d.toml {factors} --measure last:y --measure last:own --measure count:tick"),
    ));
    assert_eq!(
        (table[0].join(" "), table.len()),
        ("run inputs set gain seed member last_y last_own count_tick".to_owned(), 1 + 16 * 3)
    );
    for of_run in table[1..].chunks(3) {
        let [_, inputs, set, gain, seed, ..] = &of_run[0][..] else { panic!() };
        let flags = format!(
            "--inputs {inputs} --set {set} --param gain={gain} --seed {seed} --cast-seed 9 --every \
             2 --events e.csv"
        );
        let trace = rows(&printed(folder.path(), &format!("run d.toml {flags} -o -")));
        let events = rows(&read(folder.path().join("e.csv")));
        for ((row, last), first) in of_run.iter().zip(&trace[4..]).zip(&table[1..]) {
            assert_eq!((&row[5..8], &row[7]), (&last[1..], &first[7]), "the same listener in each condition");
            assert_eq!(row[8], events.iter().filter(|event| event[1] == row[5]).count().to_string());
        }
    }
}

#[test]
fn shards_together_are_the_whole_on_any_threads_coupled_or_not() {
    let folder = folder_with(&[("d.toml", NOISY)]);
    for study in [
        "d.toml --vary gain=1..50 --seeds 1..5",
        "lib:emotion/appraisal --members 3 --param initial_mood={uniform=[-1,1]} --duration 1 \
         --vary contagion=0..1:4",
    ] {
        let part = |shard| {
            printed(folder.path(), &format!("sweep {study} --shard {shard}/7 --threads 1"))
                .split_once('\n')
                .unwrap()
                .1
                .to_owned()
        };
        assert_eq!(
            (1..=7).map(part).collect::<String>(),
            printed(folder.path(), &format!("sweep {study} --threads 3")).split_once('\n').unwrap().1
        );
    }
}

#[test]
fn measures_of_a_ramp_and_a_pulse_have_their_closed_forms() {
    let text = "step = 0.25\nduration = 4\nblocks.t.type = 'clock'\noutputs = { y = 't - 1', never = -1 }
        blocks.p = { type = 'pulse', delay = 0.5, period = 2 }\n\
        blocks.a = { type = 'action', name = 'go', when = 'p' }";
    let measures = "count:go rate:go first:go mean:y min:y max:y range:y sum:y last:y first:y first:never"
        .replace(' ', " --measure ");
    let table = rows(&printed(
        folder_with(&[("d.toml", text)]).path(),
        &format!("sweep d.toml --measure {measures}"),
    ));
    assert_eq!(table[1][3..], ["2", "0.5", "0.5", "1", "-1", "3", "4", "17", "3", "1.25", ""]);
}

#[test]
fn a_mistake_in_any_level_is_found_before_the_work() {
    let folder = folder_with(&[("d.toml", NOISY)]);
    for (flags, words) in [
        ("--vary gian=1,2", "did you mean `gain`"),
        ("--sets calm,wlid", "did you mean `wild`"),
        ("--vary gain=1,[1,2]", "has width 1"),
        ("--measure count:tock", "did you mean `tick`"),
        ("--measure mean:tock", "`tock`"),
        ("--casts none.csv", "cannot read none.csv"),
        ("--vary gain=1 --vary gain=2", "`gain` is varied twice"),
        ("--vary gain=1..99999 --vary rate=1..99999", "limit of 1,000,000,000 runs"),
        ("--shard 0/2", "from 1 to N"),
    ] {
        let outcome = run(folder.path(), &format!("sweep d.toml {flags} -o out.csv"));
        assert!(
            outcome.stderr.contains(words) && !folder.path().join("out.csv").exists(),
            "{flags}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn a_sweep_tells_of_a_nan_and_of_a_hidden_set_and_its_note_is_of_a_run_that_happened() {
    let text = "duration = 0\n\
                params.p = 9\n\
                sets.high.p = 7\n\
                outputs.y = 'root'\n\
                blocks.root = { type = 'formula', expr = 'sqrt(p)' }";
    let folder = folder_with(&[("d.toml", text)]);
    let said = run(folder.path(), "sweep d.toml --sets high --vary p=4,-1 --seeds 5 -o s.csv --about").stderr;
    assert!(said.contains("NaN for member `solo, run 2`") && said.contains("in set `high`"), "{said}");
    let about: serde_json::Value =
        serde_json::from_str(&read(folder.path().join("s.csv.about.json"))).unwrap();
    assert_eq!(about["factors"]["p"], serde_json::json!(["4", "-1"]));
    assert!(about["first_run"]["seed"] == 5 && about["first_run"]["members"][0]["params"]["p"] == 4.0);
    let strict = run(folder.path(), "sweep d.toml --vary p=4,-1 --strict");
    assert!(strict.status == Some(1) && strict.stderr.contains("block `root`"), "{}", strict.stderr);
}

#[test]
fn a_sweep_whose_runs_fit_the_memory_only_one_by_one_gives_the_same_rows() {
    let text = "duration = 0.1\n\
                outputs.y = 'late'\n\
                blocks.r.type = 'random'\n\
                blocks.late = { type = 'delay', in = 'r', time = 'p' }\n\
                params.p = 0.05";
    let folder = folder_with(&[("d.toml", text)]);
    let sweep = "sweep d.toml --seeds 1..400";
    assert_eq!(
        printed(folder.path(), &format!("{sweep} --max-memory 0.000004")),
        printed(folder.path(), sweep)
    );
}

#[test]
fn spreads_windows_formulas_and_intervals_have_their_closed_forms() {
    let ramp = "step = 1\nduration = 10\nblocks.t.type = 'clock'\noutputs.y = 't'
        blocks.tick = { type = 'action', name = 'tick', when = 't == 1 or t == 3 or t == 9' }";
    let folder = folder_with(&[("d.toml", ramp)]);
    for (measure, heading, expected) in [
        ("sd:y", "sd_y", 10f64.sqrt()),
        ("mean:y@2..5", "mean_y@2..5", 3.0),
        ("late=count:tick@3..", "late", 2.0),
        ("rate:tick@..4", "rate_tick@..4", 0.5),
        ("first:tick@2..", "first_tick@2..", 3.0),
        ("interval:tick", "interval_tick", 4.0),
        ("squares=sum:y * y", "squares", 385.0),
        ("high=mean:y > 7", "high", 3.0 / 11.0),
        ("each=max_y / count_tick", "each", 10.0 / 3.0),
    ] {
        let value =
            column(&printed(folder.path(), &format!("sweep d.toml --measure '{measure}'")), heading)[0];
        assert!((value - expected).abs() < 1e-12, "{measure} is {value}");
    }
    assert!(refusal(folder.path(), "sweep d.toml --measure mean:y@5..2").contains("no window"));
    assert!(refusal(folder.path(), "sweep d.toml --measure 'mean:y + w'").contains("`w`"));
}

#[test]
fn a_design_table_gives_its_rows_and_is_crossed_with_other_factors() {
    let diagram = "duration = 0\nparams = { a = 1, b = 0 }\ninputs.u = 0\nsets.big.b = 100\noutputs.y = \
        'a + b + u'";
    let design = "name;a;u;set\nlow;0,5;10;\nhigh;;20;big\n";
    let folder = folder_with(&[("d.toml", diagram), ("design.csv", design), ("bad.csv", "a\n1\nx")]);
    let table = printed(folder.path(), "sweep d.toml --design design.csv --seeds 1,2 --measure last:y");
    assert_eq!(column(&table, "last_y"), [10.5, 10.5, 121.0, 121.0]);
    assert_eq!(rows(&table)[3][1], "high");
    assert!(refusal(folder.path(), "sweep d.toml --design bad.csv").contains("bad.csv:3"));
    assert!(refusal(folder.path(), "sweep d.toml --design design.csv --vary a=1,2").contains("varied twice"));
}
