//! Bad input gets all its problems at once, each at its place.

use proptest::prelude::*;
use reflexa_runtime::{Setup, Simulation};
use reflexa_source::document::{Address, Document};

use crate::support::*;

/// Each error must be at its line and have its words in the message or the help.
#[track_caller]
fn assert_errors(setup: &Setup, expected: &[(&str, usize, &str)]) {
    let error = refusal(setup);
    let errors: Vec<_> = error.problems().iter().filter(|problem| problem.is_error()).collect();
    let is_as_expected = errors.iter().zip(expected).all(|(problem, (file, line, words))| {
        let text = format!("{} {}", problem.message(), problem.help().unwrap_or(""));
        problem.file().unwrap().ends_with(file) && problem.line() == Some(*line) && text.contains(words)
    });
    assert!(is_as_expected && errors.len() == expected.len(), "{error}");
}

#[test]
fn diagram_cast_and_inputs_are_checked_together() {
    let text = r#"duraton = 3
params.gain = { value = 1, max = 2 }
inputs.level = { between = "liner" }
blocks.a = { type = "sine", frequncy = 2 }
blocks.b = { type = "treshold", in = "a" }
blocks.c = { type = "timer", start = "b", duration = -1 }
blocks.d = { type = "sum", in = ["c.runing", "gian"] }
blocks.e = { type = "sum", in = [[1, 2], [1, 2, 3]] }
blocks.f = { type = "gain", in = "f" }
blocks.g = { type = "sum", in = ["d", 1], signs = "+" }
blocks.h = { type = "edge" }
sets.calm.gain = 0.5
outputs.time = "e[7]"
"#;
    let folder = Folder::new();
    let cast = folder.file("cast.csv", "name,set,gain,gian\nada,clam,3,\nada,,x,\n");
    let inputs = folder.file("inputs.csv", "time,member,level,levle\n1,adda,,\n2,,,\n1,,high,\n");
    assert_errors(
        &Setup::from_text(text).cast(cast).inputs(inputs),
        &[
            ("diagram.toml", 1, "did you mean `duration`?"),
            ("diagram.toml", 3, "did you mean `linear`?"),
            ("diagram.toml", 4, "did you mean `frequency`?"),
            ("diagram.toml", 5, "did you mean `threshold`?"),
            ("diagram.toml", 6, "-1 is below its minimum, 0"),
            ("diagram.toml", 7, "did you mean `running`?"),
            ("diagram.toml", 7, "did you mean `gain`?"),
            ("diagram.toml", 8, "width 2 does not go with width 3"),
            ("diagram.toml", 9, "f -> f"),
            ("diagram.toml", 10, "a + or - for each of the 2 terms"),
            ("diagram.toml", 11, "needs the field `in`"),
            ("diagram.toml", 13, "cannot be called `time`"),
            ("cast.csv", 1, "did you mean `gain`?"),
            ("cast.csv", 2, "did you mean `calm`?"),
            ("cast.csv", 2, "3 is above its maximum, 2"),
            ("cast.csv", 3, "already a member or group `ada`"),
            ("cast.csv", 3, "`x` is not a number"),
            ("inputs.csv", 1, "did you mean `level`?"),
            ("inputs.csv", 2, "did you mean `ada`?"),
            ("inputs.csv", 4, "time goes back, from 2 to 1"),
            ("inputs.csv", 4, "`high` is not a number"),
        ],
    );
}

#[test]
fn an_error_shows_its_line_and_column() {
    let message =
        refusal(&Setup::from_text("params.\"größe\" = 1\r\noutputs.x = \"größe * 2 + grösse\"\r\n"))
            .to_string();
    assert!(
        message.contains("diagram.toml:2:26") && message.contains("2 | outputs.x = \"größe * 2 + grösse\"\n"),
        "{message}"
    );
}

#[test]
fn missing_quotes_do_not_hide_other_problems() {
    let text = "[blocks.a]\ntype = clock\n[blocks.b]\ntype = \"gain\"\nin = \"z\"";
    assert_errors(
        &Setup::from_text(text),
        &[("diagram.toml", 2, "put it in quotes: \"clock\""), ("diagram.toml", 5, "`z`")],
    );
}

#[test]
fn a_subsystem_used_twice_has_its_problem_once_in_its_own_file() {
    let setup = Setup::from_text("blocks.a.use = \"s.toml\"\nblocks.b = { use = \"s.toml\", gian = 1 }");
    assert_errors(
        &setup.text("s.toml", "params.gain = 1\n\noutputs.y = \"gaim\""),
        &[("diagram.toml", 2, "did you mean `gain`?"), ("s.toml", 3, "did you mean `gain`?")],
    );
}

#[test]
fn each_kind_of_mistake_is_named() {
    for (text, words) in [
        ("format = 2\nnovelty = 1", "a newer Reflexa"),
        ("step = 0", "the step must be"),
        ("blocks.s = { use = \"lib:reflexive/face\", enable = \"1 +\" }", "the formula ends"),
        ("blocks.s = { use = \"lib:reflexive/face\", every = [] }", "an empty list"),
        ("params.a = 1\nblocks.a.type = \"clock\"", "same name"),
        ("params.m = [[1, 2], [3]]", "unequal width"),
        (
            "blocks.t.type = \"clock\"\nblocks.d = { type = \"window\", in = 1, time = \"t\" }",
            "takes numbers and params",
        ),
        ("blocks.d = { type = \"delay\", in = [\"d\", 1] }", "grows each time round"),
        ("blocks.a = { type = \"action\", name = \"x\", when = [1, 1] }", "takes one number"),
        ("blocks.l = { type = \"lookup\", in = 1, points = [[1, 0], [0, 0]] }", "in order"),
        ("outputs.v = { from = [1, 2], labels = [\"a\"] }", "width 2, but 1 labels"),
        ("params.x = 1\nmembers.ada.x = 2", "params = { x = ... }"),
        ("params.x = 1\nmembers.ada.params.x = { uniform = [2, 1] }", "low first"),
        ("params.x = 1\ncues = [{ at = 1, members = [\"ada\"], params.x = 2 }]", "no member or group `ada`"),
        ("blocks.s.use = \"lib:reflexive/agnet\"", "did you mean `lib:reflexive/agent`?"),
        (
            "blocks.a.use = \"lib:reflexive/gaze\"\n\
             blocks.b.use = \"lib:reflexive/gaze\"\n\
             sets.s.gaze_extent = 1",
            "`a/gaze_extent`, `b/",
        ),
    ] {
        let error = refusal(&Setup::from_text(text));
        assert!(error.problems().len() == 1 && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let nested = |levels: usize, uses: &str| {
        let file = |level: usize| uses.replace('@', &format!("\"{}.toml\"", level + 1));
        (0..levels).fold(Setup::new("0.toml").text(format!("{levels}.toml"), ""), |setup, level| {
            setup.text(format!("{level}.toml"), file(level))
        })
    };
    assert!(nested(32, "blocks.a.use = @").load().is_ok());
    let doubling: String = (0..20)
        .map(|i| format!("blocks.b{} = {{ type = \"constant\", value = [\"b{i}\", \"b{i}\"] }}\n", i + 1))
        .collect();
    for (setup, words) in [
        (nested(33, "blocks.a.use = @"), "limit of 32 levels"),
        (nested(30, "blocks.a.use = @\nblocks.b.use = @"), "limit of 100,000 blocks"),
        (Setup::from_text("#".repeat((16 << 20) + 1)), "limit of 16 MiB"),
        (Setup::from_text("members.g.count = 1000001"), "limit of 1,000,000 members"),
        (Setup::from_text("").members(usize::MAX), "limit of 1,000,000 members"),
        (Setup::from_text(format!("params.b0 = 1\n{doubling}")), "limit of 10,000"),
        (Setup::from_text("blocks.d = { type = \"delay\", in = 1, time = inf }"), "delay of block `d`"),
        (Setup::new("lib:reflexive/agent").members(10_000).memory_limit(1 << 20), "--max-memory"),
    ] {
        let message = refusal(&setup).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_layout_entry_for_a_lost_block_is_only_a_warning() {
    let model = Setup::from_text("layout.gone = [0, 0]").load().unwrap();
    assert!(model.warnings()[0].message().contains("`gone`"));
}

const PIECES: &[&str] = &[
    "",
    "\"",
    "[",
    "]",
    "{}",
    "[]",
    "[[1]]",
    "nan",
    "-inf",
    "1e308",
    "-1",
    "0",
    "true",
    "é",
    "\n",
    "\"dt\"",
    "[1, 2]",
    "1979-05-27",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_diagram_runs_or_gets_a_message(
        address in prop::sample::select(Vec::from_iter(reflexa_runtime::bundled_diagrams())),
        damage in prop::collection::vec(
            (any::<prop::sample::Index>(), prop::sample::select(PIECES), any::<bool>()),
            1..4,
        ),
    ) {
        let text = Document::open(&Address::new(address.as_ref())).unwrap().text;
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        for (line, piece, is_value) in damage {
            let line = line.get_mut(&mut lines);
            *line = match line.split_once(" = ") {
                Some((key, _)) if is_value => format!("{key} = {piece}"),
                _ => piece.to_owned(),
            };
        }
        let run = Setup::from_text(lines.join("\n")).load().and_then(|model| {
            let mut simulation = Simulation::new(&model)?;
            (0..3).try_for_each(|_| simulation.step())
        });
        prop_assert!(run.err().is_none_or(|error| error.to_string().contains("error: ")));
    }

    #[test]
    fn any_table_is_read_or_gets_a_message(text in "(time|name|member|set|u|solo|é|[-0-9.,;\"'\t\r\n \
                                                    \\[\\]{=]){0,30}") {
        let folder = Folder::new();
let setup = diagram("inputs.u = 0\nparams.p = [1, 2]");
let path = folder.file("table.csv", format!("time,{text}"));
        let cast = folder.file("cast.csv", format!("name;p;{text}"));
        for setup in [setup.clone().inputs(path), setup.cast(cast)] {
            prop_assert!(setup.load().err().is_none_or(|error| error.to_string().contains("error: ")));
        }
    }
}
