//! Bernardet, Chollet, DiPaola and Scherer, "An Architecture for Biologically Grounded Real-time
//! Reflexive Behavior".

use reflexa_runtime::Setup;

use crate::support::{Inputs, Run, assert_near, mean_and_sd};

const STEPS: [f64; 6] = [0.001, 0.004, 0.01, 0.0133, 0.0134, 0.02];

fn agent(duration: f64) -> Setup {
    Setup::new("lib:reflexive/agent").duration(duration)
}

/// From 0 at `start` to 1 after `rise`.
fn ramp(t: f64, start: f64, rise: f64) -> f64 {
    ((t - start) / rise).clamp(0.0, 1.0)
}

fn sound(amplitude: f64) -> Inputs {
    vec![("amplitude", vec![amplitude])]
}

fn bang(t: f64, start: f64) -> f64 {
    ramp(t, start, 0.02) - ramp(t, start + 0.05, 0.05)
}

/// A pleasant sound that swells to 0.6 at 1.3 s.
fn swell(t: f64) -> Inputs {
    vec![("amplitude", vec![0.6 * ramp(t, 1.0, 0.3)]), ("valence", vec![1.0])]
}

#[test]
fn a_sudden_sound_startles_once_in_the_refractory_time() {
    for (h, offset) in STEPS.into_iter().flat_map(|h| [0.0, 0.003, 0.01].map(|offset| (h, offset))) {
        let run = Run::driven(&agent(8.0).step(h), |t| {
            sound([1.0, 3.0, 7.0].map(|at| bang(t, at + offset)).iter().sum())
        });
        let startles = run.actions("startle", "");
        let surprise =
            Vec::from_iter(run.actions("face", "surprise").iter().map(|face| face.values["amount"][0]));
        assert_eq!((startles.len(), surprise), (2, vec![1.0, 0.0, 1.0]), "at {h} and {offset}");
        assert_near(startles[0].time, 1.02, 0.03);
        assert_near(startles[1].time, 7.02, 0.03);
        assert!(run.spells("interest", 0).is_empty());
    }
}

#[test]
fn a_startle_inhibits_for_its_time_constant() {
    for h in STEPS {
        let run = Run::driven(&agent(10.0).step(h).param("post_startle", "2"), |t| {
            sound(bang(t, 1.0) + bang(t, 6.5))
        });
        let spells = run.spells("inhibited", 0);
        assert_eq!(spells.len(), 2);
        for (start, end) in &spells {
            assert_near(end - start, 2.0, 2.5 * h);
        }
    }
}

#[test]
fn a_steady_sound_is_attended_ignored_and_attended_again() {
    // Exposure grows by 0.3 a second from the middle of the swell. Interest lapses when the sigmoid
    // reaches 0.55, and returns at an exposure of 2.
    let lapse = 1.15 + (1.0 + (0.55f64 / 0.45).ln() / 6.0) / 0.3;
    let revisit = 1.15 + 2.0 / 0.3;
    for h in STEPS {
        let run = Run::driven(&agent(10.0).step(h), swell);
        let [first, second] = run.spells("interest", 0)[..] else { panic!("at {h}") };
        assert_near(first.0, 1.25, 0.04);
        assert_near(first.1, lapse, 0.06);
        assert_near(second.0, revisit, 0.06);
        assert!(run.actions("startle", "").is_empty());
    }
}

#[test]
fn silence_clears_habituation_at_once_or_after_its_hold() {
    let with_pause = |t: f64| sound(0.6 * (ramp(t, 0.0, 0.3) - ramp(t, 4.5, 0.1) + ramp(t, 5.0, 0.3)));
    let returns =
        |hold: &str| Run::driven(&agent(6.0).param("silence_hold", hold), with_pause).at("interest", 0, 5.6);
    assert_eq!([returns("0"), returns("0.2"), returns("1")], [1.0, 1.0, 0.0]);
}

#[test]
fn a_farther_sound_shows_less_and_turns_fewer_joints() {
    let at_seat = |seat: &str| {
        let run = Run::driven(&agent(2.0).param("seat", seat), swell);
        (run.at("expression", 0, 1.4), run.actions("gaze", "sound")[0].values["extent"][0])
    };
    let near = at_seat("[0, 0, 0]");
    let far = at_seat("[0, -5, 0]");
    // At 6 m, with a falloff of 0.2, half of the sound is left.
    assert_near(near.0, 0.6, 0.01);
    assert_near(far.0, 0.3, 0.01);
    assert!(far.1 < near.1 - 0.1);
}

#[test]
fn the_strongest_of_several_sounds_takes_the_gaze_and_each_habituates_apart() {
    let text = "inputs.amplitude.default = [0, 0]\n\
                outputs = { attended = \"a.attended\", expression = \"a.expression\" }\n\
                blocks.a = { use = \"lib:reflexive/agent\", amplitude = \"amplitude\", valence = [-1, \
                1], source = [0, 1, 0, 1, 0, 0] }";
    let run = Run::driven(&Setup::from_text(text).duration(4.0), |t| {
        vec![("amplitude", vec![0.8 * ramp(t, 0.0, 0.3), 0.4 * ramp(t, 1.0, 0.3)])]
    });
    assert_eq!([0.1, 1.8, 3.5].map(|time| run.at("attended", 0, time)), [-1.0, 0.0, 1.0]);
    assert!(run.at("expression", 0, 1.8) < 0.0 && run.at("expression", 0, 3.5) > 0.0);
    assert_eq!(
        Vec::from_iter(run.actions("gaze", "sound").iter().map(|look| look.values["at"][0])),
        [0.0, 1.0]
    );
}

fn fidgety(duration: f64, members: usize) -> Setup {
    let params = [
        ("head_rate", "1"),
        ("extremity_rate", "1"),
        ("adaptor_refractory", "0.5"),
        ("posture_effort", "1"),
        ("mutual_dwell", "1"),
    ];
    params.into_iter().fold(agent(duration).members(members), |setup, (name, value)| setup.param(name, value))
}

#[test]
fn interest_sits_up_shunts_idle_behaviour_and_hands_the_gaze_back() {
    let inputs = |t: f64| sound(0.6 * (ramp(t, 2.0, 0.3) - ramp(t, 4.0, 0.3)) + bang(t, 7.0));
    let run = Run::driven(&fidgety(20.0, 40), inputs);
    let idle = [("adaptor", ""), ("posture", "fatigue"), ("gaze", "away")]
        .map(|(name, word)| run.actions(name, word));
    assert!(idle.iter().flatten().all(|event| run.at("inhibited", event.member, event.time) == 0.0));
    for member in 0..40 {
        let [(onset, lapse)] = run.spells("interest", member)[..] else { panic!() };
        assert_eq!(
            [
                run.at("posture", member, onset),
                run.at("mutual", member, onset),
                run.at("mutual", member, lapse)
            ],
            [0.0, 0.0, 1.0]
        );
        let returns = run.actions("gaze", "speaker");
        let returns = returns
            .iter()
            .filter(|look| look.member == member && (onset..lapse + 0.005).contains(&look.time));
        assert_eq!(returns.count(), 1);
        assert!(
            idle.iter().all(|kind| kind.iter().any(|event| event.member == member && event.time > 10.0)),
            "all three carry on"
        );
    }
}

#[test]
fn adaptors_come_at_their_rates() {
    let setup = agent(300.0)
        .step(0.02)
        .members(40)
        .param("head_rate", "0.1")
        .param("extremity_rate", "0.05")
        .param("adaptor_refractory", "0");
    // A Poisson process's delays spread as widely as their mean; counts of 1 s, by its square root.
    for (setup, sd) in [
        (setup.clone(), 10.0),
        (setup.param("counted_delays", "1").param("delay_quantum", "1"), 10f64.sqrt()),
    ] {
        let run = Run::of(&setup);
        assert_near(run.actions("adaptor", "head").len() as f64, 1200.0, 140.0);
        assert_near(run.actions("adaptor", "extremity").len() as f64, 600.0, 100.0);
        let delays = (0..40).flat_map(|member| {
            run.spells("head_adaptor", member)
                .windows(2)
                .map(|pair| pair[1].0 - pair[0].0)
                .collect::<Vec<_>>()
        });
        assert_near(mean_and_sd(&delays.collect::<Vec<_>>()).1, sd, 0.15 * sd);
        assert_near(
            run.actions("adaptor", "rub_neck").len() as f64,
            run.actions("adaptor", "scratch_head").len() as f64,
            140.0,
        );
    }
}

#[test]
fn adaptors_share_a_refractory_time_and_the_head_wins_a_tie() {
    let run = Run::of(&fidgety(60.0, 1).param("head_rate", "5").param("extremity_rate", "5"));
    assert!(run.actions("adaptor", "").windows(2).all(|pair| pair[1].time - pair[0].time > 0.499));
    // In steps of 10 s both urges come on every step.
    let ties = Run::of(&fidgety(200.0, 1).step(10.0).param("head_rate", "5").param("extremity_rate", "5"));
    assert_eq!((ties.actions("adaptor", "head").len(), ties.actions("adaptor", "extremity").len()), (21, 0));
}

#[test]
fn a_posture_lasts_by_its_effort_and_gives_way_to_another() {
    let efforts = [1.0, 0.5, 0.25, 2.0];
    let run = Run::of(&agent(200.0).param("posture_effort", format!("{efforts:?}")));
    let mut seen = std::collections::HashSet::new();
    for pair in run.actions("posture", "fatigue").windows(2) {
        let [from, to] = [0, 1].map(|i| pair[i].values["posture"][0] as usize);
        assert_ne!(from, to);
        assert_near(pair[1].time - pair[0].time, 1.0 / efforts[from], 0.025);
        seen.insert((from, to));
    }
    assert_eq!(seen.len(), 12);
}

#[test]
fn gaze_dwells_and_strays_as_its_parameters_say() {
    let run = Run::watching(&agent(400.0).step(0.02).members(30), &["mutual", "averted"], |_| Vec::new());
    let dwells = |column| {
        let whole = (0..30)
            .flat_map(|member| run.spells(column, member))
            .filter(|&(start, end)| start > 0.0 && end < 400.0);
        mean_and_sd(&whole.map(|(start, end)| end - start).collect::<Vec<_>>())
    };
    let mutual = dwells("mutual");
    let averted = dwells("averted");
    // A Poisson count of quanta has the variance mean * quantum.
    assert_near(mutual.0, 7.9, 0.3);
    assert_near(mutual.1, 7.9f64.sqrt(), 0.25);
    assert_near(averted.0, 0.43, 0.025);
    assert_near(averted.1, 0.043f64.sqrt(), 0.02);
    for (axis, sd) in [7.0, 4.0].into_iter().enumerate() {
        let offsets: Vec<f64> =
            run.actions("gaze", "away").iter().map(|look| look.values["offset"][axis]).collect();
        assert_near(mean_and_sd(&offsets).1, sd, 0.08 * sd);
    }
}

#[test]
fn a_quiet_audience_never_moves_in_unison() {
    let run = Run::watching(&agent(100.0).step(0.02).members(200), &["mutual"], |_| Vec::new());
    assert!(run.actions("posture", "").len() >= 200);
    assert!(run.events.chunk_by(|a, b| a.time == b.time).all(|together| together.len() <= 10));
}

#[test]
fn each_subsystem_can_be_switched_off() {
    let kinds = [
        ("rapid", "startle", ""),
        ("slow", "gaze", "sound"),
        ("adaptors", "adaptor", ""),
        ("posture", "posture", ""),
        ("gaze", "gaze", "away"),
    ];
    for (off, ..) in kinds {
        let run = Run::driven(&fidgety(12.0, 3).set(format!("no_{off}")), |t| {
            sound(bang(t, 4.0) + 0.6 * ramp(t, 10.0, 0.3))
        });
        for (subsystem, name, word) in kinds {
            assert_eq!(run.actions(name, word).is_empty(), subsystem == off, "{subsystem} with {off} off");
        }
    }
}

#[test]
fn evaluation_door_against_phone() {
    for h in STEPS {
        let run = Run::of(&Setup::new("lib:reflexive/door_and_phone").step(h));
        for (member, startled_at, attends) in [("model", 1.0, [-1.0, 1.0]), ("swapped", 5.1, [0.0, -1.0])] {
            let member = run.member(member);
            let [(startle, _)] = run.spells("startle", member)[..] else { panic!("at {h}") };
            assert_near(startle, startled_at, 0.1);
            assert_eq!([2.0, 6.0].map(|time| run.at("attended", member, time)), attends);
        }
    }
}

#[test]
fn evaluation_affect() {
    let run = Run::of(&Setup::new("lib:reflexive/affect"));
    for (member, sign, face) in [("phone", -1.0, "anger"), ("chatter", 1.0, "happiness")] {
        let [model, blank] = [member, &format!("{member}_no_affect")].map(|name| run.member(name));
        assert!(sign * run.at("expression", model, 2.0) > 0.3);
        assert!(
            run.actions("face", face).iter().all(|event| event.member == model)
                && !run.actions("face", face).is_empty()
        );
        assert!(run.all("expression")[blank].iter().all(|&expression| expression == 0.0));
        assert_eq!(run.all("interest")[blank], run.all("interest")[model]);
    }
}

#[test]
fn evaluation_habituation_and_revisiting() {
    let run = Run::of(&Setup::new("lib:reflexive/revisiting"));
    let looks = |member| [2.0, 6.5, 9.5].map(|time| run.at("interest", run.member(member), time));
    assert_eq!(
        [looks("model"), looks("no_habituation"), looks("no_revisit")],
        [[1.0, 0.0, 1.0], [1.0; 3], [1.0, 0.0, 0.0]]
    );
}

#[test]
fn in_the_scene_the_slam_reaches_the_back_row_and_the_sets_differ() {
    for h in [0.002, 0.02] {
        let run = Run::of(&Setup::new("lib:reflexive/audience").step(h));
        assert_eq!(
            run.actions("startle", "").iter().filter(|startle| (8.0..8.05).contains(&startle.time)).count(),
            24
        );
    }
    let of_set = |set| Run::of(&Setup::new("lib:reflexive/audience").step(0.02).members(10).set(set));
    let [attentive, restless, bored, jumpy] = ["attentive", "restless", "bored", "jumpy"].map(of_set);
    let mutual = |run: &Run| mean_and_sd(&run.all("mutual").concat()).0;
    assert!(mutual(&attentive) > 0.8 && mutual(&bored) < 0.4);
    assert!(restless.actions("adaptor", "").len() > 3 * attentive.actions("adaptor", "").len());
    assert!(jumpy.actions("startle", "").len() > attentive.actions("startle", "").len());
}
