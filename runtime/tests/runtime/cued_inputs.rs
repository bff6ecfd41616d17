//! Cues that give values to inputs.

use reflexa_runtime::replay::{Log, Revision};
use reflexa_runtime::{Batch, Change, Setup, Simulation, Variant, transcript};

use crate::support::*;

const ECHO: &str = "inputs.u = { default = 7, max = 10 }
inputs.tap = { default = 0, between = \"pulse\" }
inputs.place = [0, 0]
outputs = { y = \"u\", z = \"tap\", x = \"place[1]\" }
members = { ada = {}, bo = {} }
";

fn cued(cues: &str) -> Setup {
    diagram(&format!("{ECHO}cues = [{cues}]"))
}

#[test]
fn a_value_stays_and_a_curve_follows_its_points_from_the_cue() {
    let value = "{ at = 0.2, inputs = { u = 1, place = [3, 4] } }";
    assert_eq!(follow(&mut start(&cued(value)), "bo", "y", 4), [7.0, 7.0, 1.0, 1.0]);
    assert_eq!(follow(&mut start(&cued(value)), "bo", "x", 3), [0.0, 0.0, 4.0]);
    let ramp = "{ at = 0.1, inputs.u.points = [[0.1, 0], [0.5, 2]] }";
    assert_close(&follow(&mut start(&cued(ramp)), "bo", "y", 8), &[7.0, 7.0, 0.0, 0.5, 1.0, 1.5, 2.0, 2.0]);
    let stairs = "{ at = 0, inputs.u = { points = [[0, 1], [0.2, 2]], between = \"hold\" } }";
    assert_eq!(follow(&mut start(&cued(stairs)), "bo", "y", 4), [1.0, 1.0, 2.0, 2.0]);
    let taps = "{ at = 0.1, inputs.tap.points = [[0, 1], [0.2, 2]] }";
    assert_eq!(follow(&mut start(&cued(taps)), "bo", "z", 5), [0.0, 1.0, 0.0, 2.0, 0.0]);
}

const OVERLAP: &str = "{ at = 0.2, members = \"bo\", inputs.u.points = [[0, 9], [0.1, 9]] },
    { at = 0, inputs.u.points = [[0, 0], [0.5, 5]] }";

#[test]
fn a_later_cue_wins_while_it_lasts_and_only_for_its_members() {
    assert_close(&follow(&mut start(&cued(OVERLAP)), "bo", "y", 6), &[0.0, 1.0, 9.0, 9.0, 4.0, 5.0]);
    assert_close(&follow(&mut start(&cued(OVERLAP)), "ada", "y", 6), &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn long_strides_previews_snapshots_and_side_by_side_runs_give_the_same() {
    let total = "blocks.total = { type = \"integrator\", in = \"u + tap\" }\n";
    let late = ", { at = 3, inputs.tap.points = [[0, 1], [2, 5]] }";
    let text = format!("{total}{}cues = [{OVERLAP}{late}]", ECHO.replace("y = \"u\"", "y = \"total\""));
    let model = diagram(&text).load().unwrap();
    let expected = follow(&mut Simulation::new(&model).unwrap(), "bo", "y", 101)[100];

    let mut striding =
        Simulation::new(&model.side_by_side(&[Variant::new("a"), Variant::new("b")]).unwrap()).unwrap();
    let mut batch = Batch::of_rows(striding.model(), 0.0);
    while !striding.is_finished() {
        striding.advance(u64::MAX, &mut batch).unwrap();
    }
    assert_eq!(striding.value("bo, b", "y").unwrap(), expected);

    let mut halting = Simulation::new(&model).unwrap();
    for _ in 0..101 {
        halting.preview().unwrap();
        let snapshot = halting.snapshot();
        halting.step().unwrap();
        halting.restore(&snapshot);
        halting.step().unwrap();
    }
    assert_eq!(halting.value("bo", "y").unwrap(), expected);
}

#[test]
fn a_mistake_is_named() {
    for (cue, message) in [
        ("inputs.v = 1", "there is no input `v`"),
        ("inputs.u = 11", "input `u`"),
        ("inputs.place = [1, 2, 3]", "has width 2"),
        ("inputs.u.points = [[1, 0], [0, 1]]", "in order of time"),
        ("inputs.u.points = [[0, 0], [1, 11]]", "input `u`"),
        ("inputs.u.points = [1, 2]", "not a valid curve"),
        ("inputs.u = {}", "not a valid curve"),
        ("sound = \"door.wav\", into = \"u\"", "cannot read door.wav"),
    ] {
        assert_says(cued(&format!("{{ at = 0, {cue} }}")).load(), message);
    }
}

#[test]
fn a_sound_is_played_within_the_limits_and_ends_in_silence() {
    let setup =
        cued("{ at = 0.1, sound = \"door.wav\", into = \"u\" }").sound_reader(|_, h| Ok(vec![h, 20.0]));
    assert_eq!(follow(&mut start(&setup), "bo", "y", 5), [7.0, 0.1, 10.0, 0.0, 0.0]);
}

#[test]
fn a_log_becomes_a_cue_for_each_burst_of_changes() {
    let setup = cued("");
    let mut simulation = start(&setup);
    let mut log = Log::new(setup);
    for (wait, value) in [(2, 1.0), (1, 1.0), (1, 2.0), (30, 3.0)] {
        follow(&mut simulation, "bo", "y", wait);
        log.apply(&mut simulation, Change::for_all().input("u", &[value])).unwrap();
    }
    let cues = transcript::of_log(&log).unwrap().cues;
    let found: Vec<_> = cues.iter().map(|cue| (cue.at, cue.inputs["u"].points.clone())).collect();
    assert_eq!(found, [(0.2, vec![[0.0, 1.0], [0.2, 2.0]]), (3.4, vec![[0.0, 3.0]])]);
}

#[test]
fn a_plain_value_outlasts_an_earlier_curve_and_a_held_input_takes_no_cues() {
    let cues = "{ at = 0, inputs.u.points = [[0, 1], [0.3, 1]] }, { at = 0.1, inputs.u = 9 }";
    assert_eq!(follow(&mut start(&cued(cues)), "bo", "y", 5), [1.0, 9.0, 9.0, 9.0, 9.0]);
    assert_eq!(follow(&mut start(&cued(cues).input("u", "3")), "bo", "y", 3), [3.0; 3]);
    let variants = [Variant::new("free"), Variant::new("held").input("u", "3")];
    let mut both = Simulation::new(&cued(cues).load().unwrap().side_by_side(&variants).unwrap()).unwrap();
    everything(&mut both, 3);
    assert_eq!(across(&both, "y"), [9.0, 9.0, 3.0, 3.0]);
}

#[test]
fn a_logs_cues_follow_later_names() {
    let mut simulation = start(&cued(""));
    let mut log = Log::new(cued(""));
    log.apply(&mut simulation, Change::for_all().input("u", &[1.0]).input("tap", &[1.0])).unwrap();
    let mut revision = Revision::new(diagram("inputs.din = 0\noutputs.y = \"din\""));
    revision.renamed.push(("u".to_owned(), "din".to_owned()));
    log.revise(&mut simulation, &revision.setup.load().unwrap(), revision).unwrap();
    assert!(transcript::of_log(&log).unwrap().cues[0].inputs.keys().eq(["din"]));
}

#[test]
fn an_interrupted_cue_gets_its_plain_values_back() {
    let ring = "{ at = 0, inputs = { u.points = [[0, 1], [0.4, 1]], place = 1 } }";
    let slam = "{ at = 0.1, inputs = { u.points = [[0, 2], [0.1, 2]], place = 2 } }";
    assert_eq!(
        follow(&mut start(&cued(&format!("{ring}, {slam}"))), "bo", "x", 5),
        [1.0, 2.0, 2.0, 1.0, 1.0]
    );
}
