//! The listener that is made of all the models: what holds it, and what loses it.

use reflexa_runtime::Setup;

use crate::speech::{LIVELY, Speaker};
use crate::support::{Inputs, Run, assert_near, assert_within, greatest, mean, slams};

const DOOR: [f64; 3] = [5.0, 1.0, 1.2];
const BODY: &str = "reflexes/pose/body";

pub fn hall(seconds: f64) -> Setup {
    Setup::new("lib:audience/hall").duration(seconds).step(0.02)
}

fn talk(quality: f64) -> Inputs {
    vec![("talk_quality", vec![quality])]
}

fn door(times: &[f64], time: f64) -> Inputs {
    vec![("amplitude", vec![slams(times, time)]), ("valence", vec![-1.0]), ("source", DOOR.into())]
}

/// From 60 to 180 s.
fn engagement(run: &Run) -> f64 {
    run.mean_of("engagement", [60.0, 180.0], |value| value)
}

fn own_mean(run: &Run, column: &str, name: &str, of: fn(f64) -> f64) -> f64 {
    mean(
        &run.between(column, run.member(name), 60.0, 180.0)
            .iter()
            .map(|&value| of(value))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn a_poor_talk_loses_the_room_within_two_minutes_and_a_good_one_wins_it_back() {
    let run = Run::driven(&hall(210.0), |time| talk(if (30.0..150.0).contains(&time) { -1.0 } else { 1.0 }));
    let [before, lost, won] = [30.0, 150.0, 210.0].map(|time| run.mean_at("engagement", time));
    assert!(before > 0.9 && lost < 0.4 && won > 0.9, "{before} {lost} {won}");
}

#[test]
fn each_step_of_quality_raises_engagement_and_none_is_a_cliff() {
    let levels = [-1.0, -0.6, -0.2, 0.2, 0.6, 1.0];
    let means = levels.map(|quality| engagement(&Run::driven(&hall(180.0).step(0.1), |_| talk(quality))));
    for [lower, higher] in means.array_windows() {
        assert_within(higher - lower, [0.03, 0.3]);
    }
}

#[test]
fn a_lively_talk_beats_a_flat_a_halting_a_hurried_one_and_a_hum_and_gain_does_not_matter() {
    let heard = |speaker: Speaker| {
        engagement(&Run::driven(&hall(180.0).input("connected", "1"), |time| speaker.inputs(time)))
    };
    let lively = heard(LIVELY);
    assert!(lively - heard(Speaker { quotient: 0.02, ..LIVELY }) > 0.15);
    assert!(lively - heard(Speaker { run: 1.0, ..LIVELY }) > 0.15);
    assert!(lively - heard(Speaker { run: 1.5, pause: 0.5, syllable_steps: 5, ..LIVELY }) > 0.1);
    assert!(lively - heard(Speaker { run: 0.0, ..LIVELY }) > 0.3);
    assert_near(heard(Speaker { level: -40.0, ..LIVELY }), lively, 1e-6);
}

#[test]
fn boredom_spreads_from_seat_to_seat() {
    let mood = |radius| {
        let run = Run::driven(&hall(180.0).step(0.1).param("contagion_radius", radius), |_| talk(-1.0));
        // She is too patient to mind the talk much by herself.
        own_mean(&run, "mood", "cal", |mood| mood)
    };
    assert!(mood("2.2") < mood("0") - 0.1);
}

#[test]
fn speech_holds_attention_and_a_long_silence_lets_it_wander() {
    let is_silent = |time| (20.0..22.0).contains(&time) || (40.0..70.0).contains(&time);
    let run =
        Run::driven(&hall(100.0), |time| vec![("voice", vec![if is_silent(time) { 0.0 } else { 0.5 }])]);
    let [after_pause, after_silence, after_speech] =
        [25.0, 70.0, 100.0].map(|time| run.mean_at("engagement", time));
    assert!(after_pause > 0.85 && after_silence < 0.5 && after_speech > 0.85, "{after_pause} {after_speech}");
    assert!(run.actions("startle", "").is_empty());
}

#[test]
fn those_who_are_near_or_are_looked_at_attend_more() {
    let crowd = |seat: &str, gaze: &str| {
        let setup = hall(180.0).step(0.1).members(30).set("polite").input("talk_quality", "0");
        engagement(&Run::of(&setup.param("seat", seat).input("speaker_gaze", gaze)))
    };
    let far = crowd("[0, 12, 1.2]", "[6, 3, 1.2]");
    assert!(crowd("[0, 3, 1.2]", "[6, 3, 1.2]") > far + 0.07);
    assert!(crowd("[0, 12, 1.2]", "[0, 10, 1.2]") > far + 0.15);
    assert_eq!(crowd("[0, 12, 1.2]", "[0, 0, 1.6]"), far, "a gaze with no direction");
}

#[test]
fn lapses_are_mostly_under_a_minute_and_come_more_often_as_listeners_tire() {
    let run = Run::watching(&hall(2400.0).step(0.2), &["attending.lapsed"], |_| Vec::new());
    let lapses: Vec<(f64, f64)> = (0..40).flat_map(|member| run.spells("attending.lapsed", member)).collect();
    assert!(lapses.iter().all(|(from, to)| to - from < 60.0));
    let begun =
        |from: f64| lapses.iter().filter(|lapse| (from..from + 600.0).contains(&lapse.0)).count() as f64;
    assert!(begun(1800.0) > 1.2 * begun(0.0), "{} {}", begun(0.0), begun(1800.0));
}

#[test]
fn at_a_slam_they_startle_in_their_own_time_look_at_the_door_and_come_back() {
    let gaze = format!("{BODY}.gaze");
    let run =
        Run::watching(&hall(60.0).step(0.01), &["engagement", "attended", &gaze], |time| door(&[30.0], time));
    let mut delays: Vec<f64> = run.actions("startle", "").iter().map(|startle| startle.time - 30.0).collect();
    assert!(delays.len() == 40 && delays.iter().all(|delay| (0.0199..0.1501).contains(delay)));
    delays.dedup();
    assert!(delays.len() > 8);
    assert_eq!(run.mean_at(&format!("{gaze}[0]"), 31.0), DOOR[0]);
    let undisturbed = Run::of(&hall(45.0).step(0.01));
    // By the seed, 0.01 to 0.05 of the dip is left.
    assert_near(run.mean_at("engagement", 45.0), undisturbed.mean_at("engagement", 45.0), 0.06);
    assert!(run.mean_of("attended", [30.0, 60.0], |at| f64::from(at == 2.0)) < 0.1);
}

#[test]
fn by_the_twelfth_slam_few_startle_but_all_blink() {
    let times: Vec<f64> = (0..12).map(|slam| 5.0 + 10.0 * f64::from(slam)).collect();
    let run = Run::watching(&hall(116.0), &["manner.eyelids"], |time| door(&times, time));
    assert!(run.actions("startle", "").iter().filter(|startle| startle.time > 115.0).count() <= 13);
    assert!((0..40).all(|member| greatest(run.between("manner.eyelids", member, 115.0, 115.2)) == 1.0));
}

#[test]
fn fear_lowers_the_startle_threshold() {
    let startles = |fear| {
        let setup = hall(1.0)
            .members(1)
            .param("seat", "[0, 3, 1.2]")
            .param("initial_emotion", format!("[0, 0, 0, {fear}]"));
        Run::driven(&setup, |time| vec![("amplitude", vec![if time > 0.5 { 0.4 } else { 0.0 }])])
            .actions("startle", "")
            .len()
    };
    assert_eq!([startles(0), startles(1)], [0, 1]);
}

#[test]
fn the_last_action_always_says_what_the_body_does() {
    let run = Run::watching(&hall(70.0), &[&format!("{BODY}.*")], |time| {
        let ringing = if (30.0..40.0).contains(&time) { (time - 30.0).min(0.7) } else { 0.0 };
        let mut inputs = door(&[20.0], time);
        inputs[0].1[0] += ringing;
        inputs.push(("motion", vec![f64::from((50.0..55.0).contains(&time))]));
        [inputs, talk(-0.7)].concat()
    });
    for word in ["speaker", "away", "sound", "sight", "object"] {
        assert!(!run.actions("gaze", word).is_empty(), "{word}");
    }
    let expressions = ["happiness", "sadness", "anger", "fear", "surprise"];
    for member in 0..40 {
        let own = |name| {
            run.actions(name, "").into_iter().filter(|event| event.member == member).collect::<Vec<_>>()
        };
        let [looks, faces] = ["gaze", "face"].map(own);
        for time in (0..700).map(|tenth| f64::from(tenth) / 10.0) {
            let body = |field: &str| run.at(&format!("{BODY}.{field}"), member, time);
            let look = looks.iter().rfind(|look| look.time <= time + 1e-9).unwrap();
            assert_near(body("gaze_extent"), look.values["extent"][0], 0.05);
            let is_on_point =
                (0..3).all(|axis| (body(&format!("gaze[{axis}]")) - look.values["at"][axis]).abs() < 0.05);
            assert!(is_on_point || look.words == ["away"], "{member} at {time}");

            let face = faces.iter().rfind(|face| face.time <= time + 1e-9);
            let strongest = greatest(&expressions.map(body));
            assert_near(face.map_or(0.0, |face| face.values["amount"][0]), strongest, 0.1);
            assert!(face.is_none_or(|face| face.words == ["neutral"] || body(&face.words[0]) == strongest));
        }
    }
}

#[test]
fn in_a_poor_talk_nobody_stares_and_each_set_is_as_its_doc_says() {
    let fields = ["anger", "sadness", "eyelids", "lean"].map(|field| format!("{BODY}.{field}"));
    let [anger, sadness, eyelids, lean] = fields.each_ref().map(String::as_str);
    let watched = ["attended", "posture", "fidget", "engagement", anger, sadness, eyelids, lean];
    let run = Run::watching(&hall(600.0).step(0.1), &watched, |_| talk(-1.0));
    let looks = run.all("attended").iter().flat_map(|attended| attended.chunk_by(|a, b| a == b));
    assert!(looks.map(<[f64]>::len).max().unwrap() < 1200);
    assert!(run.mean_of(sadness, [60.0, 600.0], |amount| f64::from(amount > 0.3)) < 0.25);

    assert!(own_mean(&run, "attended", "gia", |at| f64::from(at == 2.0)) > 0.6, "texting");
    assert!(own_mean(&run, "attended", "quinn", |at| f64::from(at == 3.0)) > 0.6, "chatty");
    assert!(own_mean(&run, "attended", "zoe", |at| f64::from(at == 0.0)) > 0.7, "critical");
    assert!(own_mean(&run, anger, "zoe", |anger| anger) > 0.3, "critical");
    assert!(own_mean(&run, "attended", "yan", |at| f64::from(at == 4.0)) > 0.6, "sleepy");
    assert!(own_mean(&run, eyelids, "yan", |closed| closed) > 0.5, "sleepy");
    assert!(own_mean(&run, lean, "yan", |lean| lean) < -0.8, "sleepy");
    let total = |column, name| run.all(column)[run.member(name)].iter().sum::<f64>();
    assert!(total("fidget", "jun") > 2.0 * total("fidget", "ada"), "nervous");
    assert!(total("engagement", "ada") > total("engagement", "cy"), "keen");
}
