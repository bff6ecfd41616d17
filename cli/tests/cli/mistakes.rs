//! What a newcomer gets wrong, and is told.

use crate::support::*;

const LAG: &str = "duration = 10\nparams = { tau = 1, gain = 1, spare = 0 }\ninputs.u = 1
    sets = { slow = { tau = 5 }, strong = { gain = 2 } }
    blocks.lag = { type = 'leaky_integrator', in = 'gain * u', tau = 'tau' }
    outputs.y = 'lag'\n";

#[track_caller]
fn assert_told(files: &[(&str, &str)], arguments: &str, words: &str) {
    let said = run(folder_with(files).path(), arguments).stderr;
    assert!(said.contains(words), "{arguments}: `{words}` is not in: {said}");
}

#[test]
fn a_wrong_name_or_file_leads_to_the_right_one() {
    for (arguments, words) in [
        ("run run.jsonl", "--replay"),
        ("run lib:hall", "did you mean `lib:audience/hall`?"),
        ("run lib:audience/hall --set jumpy", "`reflexa describe` lists the sets"),
        ("run lib:audience/hall --param foo=1", "`reflexa describe` lists the params"),
        ("run d.toml --set tau=2", "use --param"),
        ("sweep d.toml --vary gian=1,2", "factor `gian`, level `1`: there is no parameter"),
        ("sweep d.toml --vary seed=1,2", "use --seeds"),
        ("sweep d.toml --vary tau=0:0.5:2", "write 0..2:5"),
        ("export d.toml -o t.csv", "`reflexa run` with -o"),
    ] {
        assert_told(&[("d.toml", LAG)], arguments, words);
    }
    for word in ["tau", "fear", "input", "near", "recovery"] {
        let text = format!("outputs.y = {word}");
        assert_told(&[("d.toml", &text)], "check d.toml", &format!("in quotes: \"{word}\""));
    }
    assert_told(&[("d.toml", "outputs.y = True")], "check d.toml", "small letters");
    let frames = [("d.toml", LAG), ("e.txt", "y\t\t00:00:01:12\t00:00:02:03\ty\n")];
    assert_told(&frames, "fit d.toml --free tau=1..2 --data e.txt", "times in frames");
}

#[test]
fn what_would_have_no_effect_gets_a_warning() {
    let late = format!("{LAG}cues = [{{ at = 5000, set = 'slow' }}]");
    let tone = repository("cli/tests/frozen/second-release/tone.wav");
    let tone = shlex::try_quote(tone.to_str().unwrap()).unwrap();
    let files = [
        ("d.toml", LAG),
        ("late.toml", &late),
        ("ears.toml", "duration = 100\nstep = 0.1\ninputs.f.hears = 'pitch'\noutputs.y = 'f'"),
        ("cast.csv", "name,tau\nada,2\n"),
        ("people.csv", "time,person,u\n0,ada,1\n0,bo,2\n"),
    ];
    for (arguments, words) in [
        ("check late.toml", "a cue comes at 5000 s, but the run ends at 10 s"),
        ("run d.toml --cast cast.csv --members 2", "takes the place of the members of cast.csv"),
        ("run d.toml --inputs people.csv", "unless you call `person` `member`"),
        ("sweep d.toml --vary spare=1,2", "nothing in the diagram uses `spare`"),
        (&format!("run d.toml --input u=0 --sound u={tone}"), "takes the place of --input for `u`"),
        (&format!("run ears.toml --input f=0 --voice {tone}"), "takes the place of --input for `f`"),
        (&format!("sweep ears.toml --vary f=1,2 --voice {tone}"), "takes the place of the levels of `f`"),
        (&format!("sweep ears.toml --voice {tone}"), "the silence after it counts too"),
    ] {
        assert_told(&files, arguments, words);
    }
    let folder = folder_with(&files);
    for arguments in ["sweep d.toml --vary tau=1,2 --vary u=1,2", "run late.toml --duration 1"] {
        assert_eq!(run(folder.path(), arguments).stderr, "", "{arguments}");
    }
}

#[test]
fn an_output_of_pulses_must_say_whether_it_is_one() {
    for (output, is_told) in [
        ("'p'", true),
        ("{ from = 'p', pulse = true }", false),
        ("{ from = 'p', pulse = false }", false),
        ("'2 * p'", false),
    ] {
        let text = format!("blocks.p = {{ type = 'poisson', rate = 1 }}\noutputs.y = {output}");
        let said = run(folder_with(&[("d.toml", &text)]).path(), "check d.toml").stderr;
        assert_eq!(said.contains("write `y = { from = 'p', pulse = true }`"), is_told, "{output}: {said}");
    }
}

#[test]
fn no_command_writes_over_a_file_of_the_diagram() {
    let top = "blocks.part.use = 'part.toml'\noutputs.y = 'part.y'";
    let folder = folder_with(&[("top.toml", top), ("part.toml", LAG)]);
    let said = refusal(folder.path(), "fit top.toml --free gain=0..4 --target last:y=2 -o part.toml");
    assert!(said.contains("a part of the diagram"), "{said}");
    if cfg!(feature = "editor") {
        for arguments in ["edit part.toml --record part.toml", "rehearse --bml part.toml"] {
            assert!(refusal(folder.path(), arguments).contains("does not write .toml"), "{arguments}");
        }
    }
    assert_eq!(read(folder.path().join("part.toml")), LAG);
}

#[test]
fn a_fitted_cast_runs_as_the_fit_did_though_a_cue_replaces_the_sets() {
    let folder = folder_with(&[("d.toml", &format!("{LAG}cues = [{{ at = 1, set = 'slow' }}]"))]);
    printed(folder.path(), "fit d.toml --set strong --free tau=1..20 --target last:y=1 -o fitted.toml");
    let rows = printed(folder.path(), "sweep d.toml --cast fitted.toml --measure last:y --measure last:tau");
    // 2 (1 - exp(-10 / tau)) is 1.
    assert!((column(&rows, "last_tau")[0] - 10.0 / 2f64.ln()).abs() < 0.01, "{rows}");
    assert!((column(&rows, "last_y")[0] - 1.0).abs() < 1e-3, "{rows}");
}

#[test]
fn describe_lists_what_a_diagram_offers() {
    let text = "title = 'Lag'\nparams.tau = { value = 0.5, unit = 's', doc = 'How slow' }\ninputs.u = [1, 2]
        blocks.a = { type = 'action', name = 'nod', when = 0 }\noutputs.y = 'tau'\nsets.slow.tau = 2";
    assert_eq!(
        printed(folder_with(&[("d.toml", text)]).path(), "describe d.toml"),
        "Lag\n\nInputs:\n  u = [1, 2]\n\nParams:\n  tau = 0.5 (s): How slow\n\nOutputs:\n  y\n\n\
         Actions:\n  nod\n\nSets:\n  slow\n"
    );
}
