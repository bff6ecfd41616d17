//! `--plot` and `render`.

use crate::support::*;

const SPIKE: &str = "title = '<b> & \"x\"'\nduration = 1000\nparams.p = 1\n\
                     members = { '=1+1' = {}, '</text>' = {} }\nnotes.n = { text = '<i>', at = [0, 200] }
blocks.spike = { type = 'pulse', delay = 123.45, period = inf, amplitude = 'p' }\noutputs.y = 'spike'";

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap_or("").to_owned())
        .collect()
}

#[test]
fn pictures_keep_users_text_as_text_and_a_spike_in_a_long_run() {
    let folder = folder_with(&[("d.toml", SPIKE)]);
    let has = |svg: &str, words: &[&str]| {
        assert!(words.iter().all(|word| texts(svg).iter().any(|text| text == word)), "{:?}", texts(svg));
    };
    assert!(printed(folder.path(), "run d.toml --param p=70 --plot p.svg").contains("70"));
    let plot = read(folder.path().join("p.svg"));
    has(&plot, &["<b> & \"x\"", "=1+1", "</text>", "y", "60", "time (s)"]);
    assert!(plot.len() < 200_000);
    has(&printed(folder.path(), "render d.toml -o -"), &["spike", "pulse", "y", "<i>"]);
    printed(folder.path(), "sweep d.toml --duration 200 --vary p=1..4 --measure max:y --plot s.svg");
    has(&read(folder.path().join("s.svg")), &["p", "max_y", "4"]);
}

#[test]
fn a_png_is_written_and_another_ending_is_refused_before_the_run() {
    let folder = folder_with(&[]);
    printed(folder.path(), "run lib:reflexive/audience --duration 1 --plot p.png");
    let png = std::fs::read(folder.path().join("p.png")).unwrap();
    assert_eq!((&png[1..4], &png[16..20]), (&b"PNG"[..], &1600u32.to_be_bytes()[..]));
    assert!(
        run(folder.path(), "run lib:reflexive/audience --duration inf --plot p.gif")
            .stderr
            .contains(".svg or .png")
    );
}

#[test]
fn a_formula_too_long_for_its_box_stands_whole_below_the_figure() {
    let formula = "0.125 * first + 0.25 * second + 0.5 * first * second";
    let text = format!(
        "inputs = {{ first = 0, second = 0 }}\n\
         outputs.y = 'f'\n\
         blocks.f = {{ type = 'formula', expr = '{formula}' }}"
    );
    let svg = printed(folder_with(&[("d.toml", &text)]).path(), "render d.toml -o -");
    assert!(texts(&svg).join(" ").contains(&format!("f: {formula}")), "{:?}", texts(&svg));
}
