//! Files that come in, go out, and come back.

use crate::support::*;

#[test]
fn a_new_diagram_runs_a_copy_gives_the_same_trace_and_neither_replaces_a_file() {
    let folder = folder_with(&[]);
    printed(folder.path(), "new first");
    assert!(printed(folder.path(), "run first.toml").contains("startle"));
    for scene in ["ebdi/scare", "audience/hall"] {
        let name = scene.split_once('/').unwrap().1;
        printed(folder.path(), &format!("copy lib:{scene}"));
        let [bundled, copied] = [format!("lib:{scene}"), format!("{name}/{name}.toml")]
            .map(|diagram| printed(folder.path(), &format!("run {diagram} --duration 3 -o -")));
        assert!(
            bundled == copied
                && !read(folder.path().join(name).join(format!("{name}.toml"))).contains("lib:")
        );
    }
    for again in ["new first.toml", "copy lib:ebdi/scare"] {
        assert!(run(folder.path(), again).stderr.contains("is there already"));
    }
    assert!(printed(folder.path(), "completions fish").contains("osc-in"));
}

#[test]
fn a_trace_with_other_columns_feeds_back_as_inputs_from_either_format() {
    let source = "duration = 0.1\n\
                  blocks.r = { type = 'random', sd = [1, 2] }\n\
                  outputs = { u = { from = 'r', labels = ['a', 'b'] }, other = 1 }";
    let sink = "duration = 0.1\n\
                inputs.u = { default = [0, 0], labels = ['a', 'b'] }\n\
                outputs = { u = { from = 'u', labels = ['a', 'b'] }, other = 1 }";
    let folder = folder_with(&[("source.toml", source), ("sink.toml", sink)]);
    let trace = printed(folder.path(), "run source.toml -o -");
    for file in ["t.csv", "t.parquet"] {
        printed(folder.path(), &format!("run source.toml -o {file} --column condition=calm"));
        let outcome = run(folder.path(), &format!("run sink.toml --inputs {file} -o -"));
        assert!(
            outcome.stdout == trace && outcome.stderr.contains("passed over: `other`"),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn labels_stay_text_in_every_export_and_the_note_has_each_members_values() {
    let text = "duration = 0\nseed = 3\nparams.p = [1, inf]\nsets.s.'p[0]' = 2\n\
                members.'=1+1'.set = 's'\noutputs.y = 1
        blocks.a = { type = 'action', name = '@a', when = 1, words.w = '<b>,', values.v = [1, 2] }";
    let folder = folder_with(&[("d.toml", text)]);
    printed(folder.path(), "run d.toml -o t.csv --events e.csv --column c=-x --about");
    assert_eq!(read(folder.path().join("t.csv")), "time,member,y,c\n0,'=1+1,1,'-x\n");
    assert_eq!(
        read(folder.path().join("e.csv")),
        "time,member,action,w,v[0],v[1],c\n0,'=1+1,'@a,\"<b>,\",1,2,'-x\n"
    );
    assert!(
        printed(folder.path(), "run d.toml --events - --column c=-x")
            .ends_with("\"v\":[1,2],\"c\":\"-x\"}\n")
    );
    let about: serde_json::Value =
        serde_json::from_str(&read(folder.path().join("t.csv.about.json"))).unwrap();
    assert_eq!(
        about["members"],
        serde_json::json!([{ "name": "=1+1", "sets": ["s"], "params": { "p": [2.0, "inf"] } }])
    );
    assert!(about["seed"] == 3 && about["step"] == 0.01 && about["reflexa"] == env!("CARGO_PKG_VERSION"));
    assert!(
        run(folder.path(), "run d.toml -o t.csv --column y=1").stderr.contains("two columns are called `y`")
    );
}

#[test]
fn strict_names_the_block_in_which_a_nan_arises_even_if_no_output_shows_it() {
    let text = "params = { p = 9, never = inf }\nmembers = { ada = {}, bo.params.p = 2 }\n\
                outputs.y = 'later > 0'\nblocks.t.type = 'clock'
        blocks.later = { type = 'gain', in = 'root' }\n\
        blocks.root = { type = 'formula', expr = 'sqrt(p - t)' }";
    let folder = folder_with(&[("d.toml", text)]);
    let outcome = run(folder.path(), "run d.toml --strict");
    assert!(
        outcome.status == Some(1)
            && outcome.stderr.contains("block `root` gives NaN for member `bo` at time 2.01"),
        "{}",
        outcome.stderr
    );
    for scene in
        ["audience/hall", "emotion/firefighters", "ebdi/scare", "attention/sergeant", "synthesis/meadow"]
    {
        printed(folder.path(), &format!("run lib:{scene} --strict --duration 2"));
    }
}

#[test]
fn an_output_replaces_neither_a_diagram_nor_another_output_and_leaves_no_stale_note() {
    let folder = folder_with(&[("d.toml", "outputs.y = 1"), ("other.toml", "kept")]);
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    for flags in ["--events other.toml", "--record other.toml", "-o t.csv --events sub/../t.csv"] {
        assert_eq!(run(folder.path(), &format!("run d.toml {flags}")).status, Some(1), "{flags}");
    }
    assert_eq!(read(folder.path().join("other.toml")), "kept");
    for (flag, has_note) in [(" --about", true), ("", false)] {
        printed(folder.path(), &format!("run d.toml -o t.csv{flag}"));
        assert_eq!(folder.path().join("t.csv.about.json").exists(), has_note);
    }
}

#[test]
fn a_column_of_notes_is_passed_over_and_an_unknown_member_is_told_of_once() {
    let folder = folder_with(&[
        ("d.toml", "duration = 0\nparams.p = 1\ninputs.u = 0\noutputs.y = 'p'"),
        ("c.csv", "name,# age,p\nada,young,2\n"),
        ("i.csv", "time,member,u\n0,bo,1\n1,bo,2\n2,bo,3\n"),
    ]);
    assert_eq!(printed(folder.path(), "run d.toml --cast c.csv -o -"), "time,member,y\n0,ada,2\n");
    assert_eq!(
        run(folder.path(), "check d.toml --cast c.csv --inputs i.csv").stderr.matches("error").count(),
        1
    );
}
