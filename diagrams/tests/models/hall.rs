//! The listener that is made of all the models.

use reflexa_runtime::Setup;

use crate::support::{Inputs, Run, least};

fn hall(seconds: f64) -> Setup {
    Setup::new("lib:audience/hall").duration(seconds).step(0.02)
}

fn talk(quality: f64) -> Inputs {
    vec![("talk_quality", vec![quality])]
}

#[test]
fn a_poor_talk_loses_the_room_within_two_minutes_and_a_good_one_wins_it_back() {
    let run = Run::driven(&hall(210.0), |time| talk(if (30.0..150.0).contains(&time) { -1.0 } else { 1.0 }));
    let [before, lost, won] = [30.0, 150.0, 210.0].map(|time| run.mean_at("engagement", time));
    assert!(before > 0.9 && lost < 0.4 && won > 0.9, "{before} {lost} {won}");
    let fidgets = |from, to| {
        (0..40).map(|member| run.between("fidget", member, from, to).iter().sum::<f64>()).sum::<f64>()
    };
    assert!(fidgets(120.0, 150.0) > 2.0 * fidgets(180.0, 210.0));
}

#[test]
fn the_loss_spreads_from_seat_to_seat() {
    let run = |radius| Run::driven(&hall(120.0).param("contagion_radius", radius), |_| talk(-1.0));
    let lost = |run: &Run| (0..40).filter(|&member| least(&run.all("engagement")[member]) < 0.4).count();
    let together = run("2.2");
    let apart = run("0");
    assert!(lost(&together) > lost(&apart) + 8, "{} {}", lost(&together), lost(&apart));
    let lost_at = |name| {
        together.all("engagement")[together.member(name)].iter().position(|&value| value < 0.5).unwrap()
    };
    // Both are polite: one sits beside the back row's first losses, and one in the far corner.
    assert!(lost_at("sam") < lost_at("hana"));
}

#[test]
fn speech_holds_attention_and_a_long_silence_lets_it_wander() {
    let run = Run::driven(&hall(100.0), |time| {
        vec![(
            "voice",
            vec![if (20.0..22.0).contains(&time) || (40.0..70.0).contains(&time) { 0.0 } else { 0.5 }],
        )]
    });
    let [after_pause, after_silence, after_speech] =
        [25.0, 70.0, 100.0].map(|time| run.mean_at("engagement", time));
    assert!(
        after_pause > 0.9 && after_silence < 0.6 && after_speech > 0.9,
        "{after_pause} {after_silence} {after_speech}"
    );
    assert!(run.actions("startle", "").is_empty());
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
fn each_set_loses_interest_in_its_own_way() {
    let run = Run::driven(&hall(120.0), |_| talk(-1.0));
    let mean = |column, name, of: fn(f64) -> bool| {
        run.between(column, run.member(name), 60.0, 120.0).iter().filter(|&&value| of(value)).count() as f64
            / 3000.0
    };
    assert!(mean("attended", "gia", |at| at == 2.0) > 0.6, "texting");
    assert!(mean("attended", "quinn", |at| at == 3.0) > 0.6, "chatty");
    assert!(mean("attended", "ada", |at| at < 2.0) > 0.6, "keen");
    assert!(mean("emotion[anger]", "zoe", |anger| anger > 0.3) > 0.6, "critical");
    assert!(mean("posture", "yan", |posture| posture > 0.0) > 0.8, "sleepy");
    assert!(
        mean("fidget", "jun", |pulse| pulse > 0.0) > 2.0 * mean("fidget", "ada", |pulse| pulse > 0.0),
        "nervous"
    );
}
