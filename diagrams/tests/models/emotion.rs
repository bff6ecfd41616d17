//! El Jed, Pallamin, Dugdale and Pavard, "Modelling character emotion in an interactive virtual environment".

use reflexa_runtime::Setup;

use crate::support::{Run, assert_near, greatest, least, pulses, with_cast};

fn appraisal(params: &[(&str, &str)]) -> Setup {
    params.iter().fold(Setup::new("lib:emotion/appraisal").duration(2.0), |setup, (name, value)| {
        setup.param(*name, *value)
    })
}

fn scared(setup: &Setup, impact: f64) -> Run {
    Run::driven(setup, pulses("impact", &[(0.0, [-1.0, -1.0, -1.0, impact])]))
}

fn fear(params: &[(&str, &str)], impact: f64) -> f64 {
    scared(&appraisal(params), impact).at("emotion[fear]", 0, 0.0)
}

#[test]
fn the_worked_example_of_sensitivity() {
    let run = Run::of(&appraisal(&[("personality", "[0.9, 0.2, 0.1, 0.4, 0.7]")]));
    assert_near(run.at("sensitivity[satisfaction]", 0, 0.0), 0.24615, 5e-6);
}

#[test]
fn the_worked_example_of_potential() {
    assert_near(fear(&[("personality", "0.4")], 0.8), 0.66667, 5e-6);
    assert_eq!(fear(&[("personality", "0.4")], 0.39), 0.0);
}

#[test]
fn the_worked_example_of_moderation() {
    let in_mood = |mood| {
        fear(&[("personality", "0"), ("initial_emotion", "[0, 0, 0.8, 0.2]"), ("initial_mood", mood)], 0.7)
    };
    assert_near(in_mood("-0.5"), 0.95, 1e-12);
    assert_near(in_mood("0.5"), 0.45, 1e-12);
    assert_eq!(in_mood("-1"), 1.0);
}

#[test]
fn the_worked_example_of_mood() {
    let run = scared(&appraisal(&[("personality", "0"), ("initial_emotion", "[0, 0, 0.5, 0]")]), 0.8);
    assert_near(run.at("mood", 0, 0.0), -0.49, 1e-12);
    let without_emergence = Run::of(&appraisal(&[("initial_emotion", "[0, 0, 0.5, 0.8]")]));
    assert_eq!(without_emergence.at("mood", 0, 1.0), 0.0);
}

#[test]
fn an_emotion_holds_then_falls_and_a_positive_one_is_gone_first() {
    for (step, neuroticism) in [(0.01, 0.5), (0.1, 1.0), (0.1, 0.0)] {
        let setup =
            appraisal(&[("personality", &format!("[0, 0, 0, 0, {neuroticism}]")), ("initial_emotion", "1")]);
        let run = Run::of(&setup.duration(200.0).step(step));
        for (name, decay) in [("satisfaction", 0.8), ("disappointment", 0.5), ("anger", 0.3), ("fear", 0.4)] {
            let column = format!("emotion[{name}]");
            assert_eq!(run.at(&column, 0, 10.0 * decay), 1.0);
            assert_near(
                run.spells(&column, 0)[0].1,
                10.0 * decay + (0.5 + neuroticism) / (0.04 * decay),
                3.0 * step,
            );
        }
    }
}

#[test]
fn a_threshold_of_one_and_a_row_of_zeros_give_numbers() {
    assert_eq!(fear(&[("personality", "1")], 1.0), 0.0);
    assert_eq!(fear(&[("mpe", "0")], 0.3), 0.3);
    assert!(scared(&appraisal(&[("personality", "1"), ("mood_recovery", "inf")]), 1.0).has_no_nan());
}

#[test]
fn each_oddity_of_the_paper_is_a_parameter() {
    let after_mild_scare = |lowers| {
        fear(&[("personality", "0"), ("initial_emotion", "[0, 0, 0, 0.9]"), ("mild_lowers", lowers)], 0.2)
    };
    assert_eq!([after_mild_scare("0"), after_mild_scare("1")], [0.9, 0.2]);

    let mood = |recovery| {
        Run::of(&appraisal(&[("initial_mood", "-0.5"), ("mood_recovery", recovery)])).at("mood", 0, 2.0)
    };
    assert_near(mood("120"), -0.5 * (-2.0f64 / 120.0).exp(), 1e-12);
    assert_eq!(mood("inf"), -0.5);

    let by_trait = |inverted| {
        ["0.1", "0.9"]
            .map(|n| fear(&[("personality", &format!("[0, 0, 0, 0, {n}]")), ("inverted", inverted)], 0.8))
    };
    let [calm, neurotic] = by_trait("0");
    let [inverted_calm, inverted_neurotic] = by_trait("[0, 0, 0, 0, 1]");
    assert!(neurotic < calm && inverted_neurotic > inverted_calm);
}

#[test]
fn two_moods_meet_at_the_rate_of_contagion() {
    let cast = "members.a.params.initial_mood = 0.8\nmembers.b.params.initial_mood = -0.4";
    let run = with_cast(appraisal(&[("contagion", "0.25"), ("mood_recovery", "inf")]), cast, |_| Vec::new());
    assert_near(run.at("mood", 0, 2.0) - run.at("mood", 1, 2.0), 1.2 * (-1.0f64).exp(), 5e-3);
    assert_near(run.mean_at("mood", 2.0), 0.2, 2e-3);
}

#[test]
fn a_context_has_the_impact_of_its_desirability_times_its_importance() {
    let setup = Setup::new("lib:emotion/contexts").duration(0.1);
    let setup =
        setup.param("contexts", "[[0.5, 0.8, 0, 0], [-1, 0.6, 0, 0], [-0.5, 1, 1, 0], [-1, 0.8, 0, 1]]");
    let run = Run::driven(
        &setup,
        pulses("perceived", &[(0.0, [0.0, 0.0, 0.0, 1.0]), (0.01, [1.0, 1.0, 1.0, 0.0])]),
    );
    let impact = |time| {
        ["satisfaction", "disappointment", "anger", "fear"]
            .map(|name| run.at(&format!("impact[{name}]"), 0, time))
    };
    assert_eq!(
        [impact(0.0), impact(0.01), impact(0.02)],
        [[-1.0, -1.0, -1.0, 0.8], [0.4, 0.6, 0.5, -1.0], [-1.0; 4]]
    );
}

#[test]
fn the_three_reactions_follow_the_fire_and_are_smaller_with_training() {
    let near = |training, danger: f64| {
        let setup = appraisal(&[("initial_emotion", "[0, 0, 0.2, 0.8]"), ("training", training)]);
        let run = Run::driven(&setup, |_| vec![("danger", vec![danger])]);
        assert_eq!(run.actions("face", "")[0].words, ["fear"]);
        ["pace", "shielding", "field_of_view", "face[fear]"].map(|column| run.at(column, 0, 1.0))
    };
    let far = near("0", 0.0);
    let civilian = near("0", 0.9);
    let firefighter = near("1", 0.9);
    assert!(civilian[0] < firefighter[0] && firefighter[0] < far[0]);
    assert!(far[1] == 0.0 && 0.0 < firefighter[1] && firefighter[1] < civilian[1]);
    assert!(civilian[2] < firefighter[2] && firefighter[2] < 180.0);
    assert!(firefighter[3] < civilian[3]);
}

#[test]
fn the_flashover_drives_the_rookie_back_but_not_the_veteran_and_the_fire_is_put_out() {
    let run = Run::of(&Setup::new("lib:emotion/firefighters"));
    let [rookie, veteran, hothead, fire] =
        ["rookie", "veteran", "hothead", "fire"].map(|name| run.member(name));
    assert!(run.story("rookie").contains(&"retreat") && !run.story("veteran").contains(&"retreat"));
    let narrowest = |member: usize| least(&run.all("field_of_view")[member]);
    assert!(narrowest(rookie) < 60.0 && narrowest(veteran) > 110.0);
    assert!(
        run.at("emotion[disappointment]", veteran, 51.0) > 0.5
            && greatest(&run.all("emotion[anger]")[hothead]) > 0.5
    );
    let out = run.spells("fire", fire)[0].1;
    assert!(out < 140.0 && run.at("emotion[satisfaction]", veteran, out + 1.0) > 0.5);
}
