use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fuzzy::{Mistake, Options, RuleBase, Spikes, read};

/// The tipping problem of the Fuzzy Logic Toolbox's manual.
const TIPPER: &str = "[System]
Name='tipper'
Type='mamdani'
NumInputs=2
NumOutputs=1
NumRules=3
AndMethod='min'
OrMethod='max'
ImpMethod='min'
AggMethod='max'
DefuzzMethod='centroid'

[Input1]
Name='service'
Range=[0 10]
NumMFs=3
MF1='poor':'gaussmf',[1.5 0]
MF2='good':'gaussmf',[1.5 5]
MF3='excellent':'gaussmf',[1.5 10]

[Input2]
Name='food'
Range=[0 10]
NumMFs=2
MF1='rancid':'trapmf',[0 0 1 3]
MF2='delicious':'trapmf',[7 9 10 10]

[Output1]
Name='tip'
Range=[0 30]
NumMFs=3
MF1='cheap':'trimf',[0 5 10]
MF2='average':'trimf',[10 15 20]
MF3='generous':'trimf',[20 25 30]

[Rules]
1 1, 1 (1) : 2
2 0, 2 (1) : 1
3 2, 3 (1) : 2
";

fn load(text: &str) -> Result<RuleBase, Vec<Mistake>> {
    read(text, Options { block: "", dialect: None, resolution: None, spikes: Spikes::Kept })
}

fn answer(text: &str, inputs: &[f64]) -> f64 {
    let base = load(text).unwrap_or_else(|mistakes| panic!("{mistakes:?}"));
    base.explain(inputs).variables[base.input_count]
}

/// The input is its own degree of the set `up`.
fn small(kind: &str, method: &str, set: &str, rule: &str) -> String {
    format!(
        "[System]\nType='{kind}'\nNumInputs=1\nNumOutputs=1\nAndMethod='min'\nOrMethod='max'\nImpMethod='min'
        AggMethod='max'\nDefuzzMethod='{method}'
        [Input1]\nName='how loud'\nRange=[0 1]\nNumMFs=1\nMF1='up':'linsmf',[0 1]
        [Output1]\nName='how loud'\nRange=[-60 40]\nNumMFs=1\nMF1='a: b':{set}\n[Rules]\n{rule}"
    )
}

#[test]
fn the_tipper_gives_the_answers_in_the_toolboxs_manual() {
    for (inputs, tip) in [([2.0, 1.0], 7.0169), ([4.0, 5.0], 14.4585), ([7.0, 8.0], 20.3414)] {
        assert!((answer(TIPPER, &inputs) - tip).abs() < 5e-5, "{}", answer(TIPPER, &inputs));
    }
    let saved_otherwise = format!("% A note\n{}", TIPPER.replace('=', " = ")).replace('\n', "\r\n");
    assert_eq!(answer(&saved_otherwise, &[2.0, 1.0]), answer(TIPPER, &[2.0, 1.0]));
}

#[test]
fn each_method_takes_its_place_among_101_samples() {
    // Cut at a half, the set is level from -20 to 10.
    let place =
        |method| answer(&small("mamdani", method, "'trapmf',[-30 -10 10 10]", "1, 1 (1) : 1"), &[0.5]);
    assert_eq!(["som", "lom", "mom", "bisector"].map(place), [0.0, -20.0, -5.0, -7.0]);
}

#[test]
fn rules_can_negate_and_be_weighted_and_without_one_the_middle_counts() {
    let sugeno = |rule, input| answer(&small("sugeno", "wtsum", "'linear',[8 1]", rule), &[input]);
    assert_eq!(sugeno("-1, 1 (0.5) : 1", 0.25), 0.75 * 0.5 * 3.0);
    assert_eq!(sugeno("1, 1 (1) : 1", 0.0), -10.0);
    // What is left of the range are the samples from 1 to 40.
    let text = small("mamdani", "centroid", "'trapmf',[-60 -60 0 0]", "1, -1 (1) : 1");
    assert!((answer(&text, &[1.0]) - 20.5).abs() < 1e-12);
    let names: Vec<String> =
        load(&text).unwrap().variables.into_iter().map(|variable| variable.name).collect();
    assert_eq!(names, ["how_loud", "how_loud_2"]);
}

#[test]
fn membership_functions_take_their_numbers_in_matlabs_order() {
    let sigmoid = |slope: f64, centre: f64| 1.0 / (1.0 + (-slope * (3.0 - centre)).exp());
    for (set, expected) in [
        ("'gbellmf',[2 4 6]", 1.0 / (1.0 + 1.5f64.powi(8))),
        ("'gauss2mf',[2 4 1 8]", (-0.125f64).exp()),
        ("'sigmf',[2 4 0 0]", sigmoid(2.0, 4.0)),
        ("'dsigmf',[5 2 3 7]", sigmoid(5.0, 2.0) - sigmoid(3.0, 7.0)),
        ("'psigmf',[2 1 -5 4]", sigmoid(2.0, 1.0) * sigmoid(-5.0, 4.0)),
        ("'pimf',[2 6 7 9]", 0.125),
        ("'linzmf',[2 6]", 0.75),
    ] {
        let base = load(&small("mamdani", "centroid", set, "")).unwrap();
        assert!((base.terms[1].degree(3.0, &[]) - expected).abs() < 1e-12, "{set}");
    }
}

#[test]
fn a_mistake_is_shown_where_it_is() {
    for (right, wrong, shown) in [
        ("'trimf',[0 5 10]", "'trimff',[0 5 10]", "trimff"),
        ("[0 5 10]", "[0 15 10]", "[0 15 10]"),
        ("[1.5 5]", "[1.5]", "[1.5]"),
        ("2 0, 2", "2 7, 2", "7"),
        ("2 0, 2", "2, 2", "2, 2 (1) : 1"),
        ("3 2, 3 (1) : 2\n", "", "3"),
        ("MF2='good'", "MF9='good'", "[Input1]"),
        ("centroid", "wtaver", "wtaver"),
    ] {
        let text = TIPPER.replace(right, wrong);
        let mistakes = load(&text).err().expect(wrong);
        assert_eq!(&text[mistakes[0].span.clone()], shown);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_runs_or_has_a_mistake_with_a_place(
        start in 0..TIPPER.len(),
        length in 0..12usize,
        inserted in "[-0-9 \\[\\]',:=ä\n]{0,3}|inf|1e308|99999999999",
    ) {
        let mut text = TIPPER.to_owned();
        text.replace_range(start..TIPPER.len().min(start + length), &inserted);
        match load(&text) {
            Ok(base) => prop_assert_eq!(base.explain(&[3.0, 8.0]).firing.len(), base.rules.len()),
            Err(mistakes) => {
                prop_assert!(mistakes.iter().all(|mistake| text.get(mistake.span.clone()).is_some()));
            }
        }
    }
}
