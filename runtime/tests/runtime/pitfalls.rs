//! Faults that users of similar tools have reported, each ruled out as a kind.

use reflexa_runtime::export::TraceWriter;
use reflexa_runtime::{Batch, Change, Setup};

use crate::support::*;

const NOISY: &str = r#"
blocks.noise = { type = "random" }
blocks.clicks = { type = "poisson", rate = 3 }
outputs = { noise = "noise", clicks = "clicks" }
"#;

#[test]
fn time_does_not_drift_and_no_row_repeats() {
    let mut simulation = start(&Setup::from_text("step = \"1/30\"\nduration = 10"));
    let mut batch = Batch::of_rows(simulation.model(), 0.0);
    let mut times = Vec::new();
    while !simulation.is_finished() {
        simulation.advance(u64::MAX, &mut batch).unwrap();
        times.extend(batch.times());
    }
    assert_eq!((times.len(), times[300], times[3]), (301, 10.0, 0.1));
    assert!(times.is_sorted_by(|a, b| a < b));
}

#[test]
fn empty_stateless_and_outputless_diagrams_run() {
    for text in [
        "",
        "outputs.one = 1",
        "blocks.t.type = \"clock\"",
        "blocks.x = { type = \"integrator\", in = \"x\" }",
    ] {
        let mut simulation = start(&diagram(text).members(3));
        let mut batch = Batch::of_rows(simulation.model(), 0.0);
        simulation.advance(u64::MAX, &mut batch).unwrap();
        assert_eq!(batch.times().len(), 101, "{text}");
    }
}

#[test]
fn copies_members_and_elements_are_uncorrelated() {
    let top = "blocks.a.use = \"noisy.toml\"\nblocks.b.use = \"noisy.toml\"\n\
               blocks.v = { type = \"random\", mean = [0, 0] }\n\
               outputs = { a = \"a\", b = \"b\", v = \"v\" }\n\
               members = { a = {}, b = {}, \"a/noise\" = {}, \"b/noise\" = {} }";
    let setup = diagram(top).text("noisy.toml", NOISY);
    let pairs = [
        ("a", "a"),
        ("a", "b"),
        ("b", "a"),
        ("a", "v[0]"),
        ("a", "v[1]"),
        ("a/noise", "b"),
        ("b/noise", "a"),
    ];
    let series = pairs.map(|(member, column)| follow(&mut start(&setup), member, column, 10_000));
    for (index, first) in series.iter().enumerate() {
        for second in &series[index + 1..] {
            let correlation = first.iter().zip(second).map(|(a, b)| a * b).sum::<f64>() / 10_000.0;
            assert!(correlation.abs() < 0.04, "{correlation} is over four standard errors");
        }
    }
}

#[test]
fn a_new_block_member_or_probe_changes_no_other_bit() {
    let noise = |setup: Setup, watched: &str| {
        let mut simulation = start(&setup);
        simulation.watch([watched]).unwrap();
        follow(&mut simulation, "ada", "noise", 100)
    };
    let alone = noise(diagram(&format!("{NOISY}members.ada = {{}}")), "noise");
    let crowded =
        format!("blocks.another.type = \"random\"\n{NOISY}members = {{ first.count = 700, ada = {{}} }}");
    assert_eq!(alone, noise(diagram(&crowded), "*"));
    assert_ne!(alone, noise(diagram(&crowded).seed(1), "*"));
}

#[test]
fn poisson_counts_do_not_depend_on_the_step() {
    let text = "blocks.clicks = { type = \"poisson\", rate = 30 }\n\
                blocks.total = { type = \"integrator\", in = \"clicks / dt\" }\noutputs.total = \"total\"";
    for h in [0.001, 0.05] {
        let mut simulation = start(&Setup::from_text(text).step(h).duration(1.0).members(4000));
        while !simulation.is_finished() {
            simulation.step().unwrap();
        }
        let (mean, variance) = mean_and_variance(&across(&simulation, "total"));
        assert!((mean - 30.0).abs() < 0.35 && (variance - 30.0).abs() < 2.7, "{mean} and {variance} at {h}");
    }
}

#[test]
fn a_run_after_a_reset_is_identical() {
    let mut simulation = start(&Setup::new("lib:reflexive/audience"));
    let first = everything(&mut simulation, 900);
    simulation.apply(&Change::for_members(["ada"]).sets(["bored"]).input("amplitude", &[1.0])).unwrap();
    simulation.reset().unwrap();
    assert!(first == everything(&mut simulation, 900));
}

#[test]
fn a_snapshot_keeps_delayed_pulses_and_the_generator() {
    let text = "blocks.knock = { type = \"pulse\", delay = 0.2, period = inf }\n\
                blocks.noise.type = \"random\"\n\
                blocks.echo = { type = \"delay\", in = [\"knock\", \"noise\"], time = 0.6 }\n\
                outputs.echo = \"echo\"";
    let setup = diagram(text).members(3);
    let unbroken = everything(&mut start(&setup), 20);
    let mut simulation = start(&setup);
    let before = everything(&mut simulation, 5);
    let snapshot = simulation.snapshot();
    assert_eq!(follow(&mut simulation, "m_1", "echo[0]", 5), [0.0, 0.0, 0.0, 1.0, 0.0]);
    for _ in 0..2 {
        simulation.restore(&snapshot);
        assert_eq!([before.clone(), everything(&mut simulation, 15)].concat(), unbroken);
    }
}

#[test]
fn an_override_is_never_silently_ignored() {
    let top = "params.gain = 1\n\
               blocks.a = { use = \"scale.toml\", factor = \"gain\" }\n\
               outputs.both = [\"a\", \"2 * gain\"]";
    let setup = diagram(top).text("scale.toml", "params.factor = 1\noutputs.out = \"factor\"");
    assert!(refusal(&setup.clone().param("gian", "3")).to_string().contains("did you mean `gain`?"));
    assert!(refusal(&setup.clone().param("a/factor", "3")).to_string().contains("is wired"));
    let mut simulation = start(&setup.param("gain", "3"));
    assert!(simulation.apply(&Change::for_all().param("gian", &[1.0])).is_err());
    assert_eq!(everything(&mut simulation, 1), [3f64.to_bits(), 6f64.to_bits()]);
}

#[test]
fn an_exported_trace_reads_back_exactly() {
    let folder = Folder::new();
    let text = "duration = 3\nmembers = { \"=1+1\" = {}, \"a,\\\"b\" = {} }\n";
    let source = "blocks.r.type = \"random\"\n\
                  outputs.x = [\"r\", \"r * 1e-300\", \"r * 1e22\", \"round(r * 1e6)\", \"0 * r\"]";
    let setup = diagram(&format!("{text}{source}"));
    let mut simulation = start(&setup);
    let path = folder.file("trace.csv", "");
    let mut batch = Batch::of_rows(simulation.model(), 0.0);
    let mut writer = TraceWriter::create(&path, &simulation).unwrap();
    simulation.advance(u64::MAX, &mut batch).unwrap();
    writer.write(&batch).unwrap();
    writer.finish().unwrap();
    assert!(std::fs::read_to_string(&path).unwrap().contains("\n0,'=1+1,"));

    let echo = diagram(&format!("{text}inputs.x.default = [0, 0, 0, 0, 0]\noutputs.x = \"x\"")).inputs(path);
    assert_eq!(everything(&mut start(&echo), 31), everything(&mut start(&setup), 31));
}
