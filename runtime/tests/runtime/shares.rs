//! Sets by share, lognormal draws, and inputs that are held at a constant.

use reflexa_runtime::{Setup, Simulation, Table, Variant};

use crate::support::*;

fn audience(members: &str) -> Setup {
    diagram(&format!(
        "params = {{ mood = 0, age = 0 }}\noutputs = {{ mood = 'mood', age = 'age' }}
        sets = {{ bored.mood = -1, keen.mood = 1, old.age = 80 }}\n{members}"
    ))
}

fn first_step(setup: &Setup, column: &str) -> Vec<f64> {
    let mut simulation = start(setup);
    simulation.step().unwrap();
    across(&simulation, column)
}

fn count(values: &[f64], value: f64) -> usize {
    values.iter().filter(|&&own| own == value).count()
}

#[test]
fn shares_are_exact_and_the_seed_decides_who_gets_them() {
    let setup = audience("members.g = { count = 40, set = [{ bored = 0.3, keen = 0.2 }, { old = 0.5 }] }");
    let moods = |seed| first_step(&setup.clone().seed(seed), "mood");
    for seed in 0..20 {
        assert_eq!([count(&moods(seed), -1.0), count(&moods(seed), 1.0)], [12, 8]);
    }
    assert_ne!(moods(1), moods(2));
    assert_eq!(first_step(&setup.clone().seed(2).cast_seed(1), "mood"), moods(1));
    let ages = first_step(&setup, "age");
    let old_and_bored = ages.iter().zip(moods(0)).filter(|&(&age, mood)| age == 80.0 && mood == -1.0).count();
    assert!(count(&ages, 80.0) == 20 && (1..12).contains(&old_and_bored));
}

#[test]
fn chance_rounds_a_share_that_is_no_whole_member() {
    let setup = audience("crowd.set = { bored = 0.3 }").members(5);
    let counts: Vec<f64> =
        (0..400).map(|seed| count(&first_step(&setup.clone().seed(seed), "mood"), -1.0) as f64).collect();
    assert_eq!(count(&counts, 1.0) + count(&counts, 2.0), 400);
    assert!((mean_and_variance(&counts).0 - 1.5).abs() < 0.1);
}

#[test]
fn runs_side_by_side_are_dealt_as_they_would_be_alone() {
    let setup = audience("members.g = { count = 10, set = { bored = 0.5 } }");
    let variants = [Variant::new("a").seed(3), Variant::new("b").seed(4)];
    let mut both = Simulation::new(&setup.load().unwrap().side_by_side(&variants).unwrap()).unwrap();
    both.step().unwrap();
    let alone = variants.map(|variant| first_step(&variant.applied_to(setup.clone()), "mood"));
    assert_eq!(across(&both, "mood"), alone.concat());
}

#[test]
fn shares_that_cannot_be_are_refused() {
    let load = |set| audience(&format!("members.g = {{ count = 9, set = {set} }}")).load();
    assert_says(load("{ bored = 30 }"), "30% is 0.3");
    assert_says(load("{ bored = 0.7, keen = 0.6 }"), "add up to 1.3");
    assert_says(load("{ bord = 0.7 }"), "did you mean `bored`?");
}

#[test]
fn a_lognormal_draw_has_the_moments_that_are_given_for_its_logarithm() {
    let ages = first_step(&audience("").members(20_000).param("age", "{ lognormal = [3, 0.5] }"), "age");
    let (mean, variance) = mean_and_variance(&Vec::from_iter(ages.iter().map(|age| age.ln())));
    assert!((mean - 3.0).abs() < 0.015 && (variance - 0.25).abs() < 0.01, "{mean} {variance}");
}

const INPUTS: &str = "inputs = { u = { default = [1, 2], max = 9 }, tap = { between = 'pulse' } }
    outputs = { u = 'u[1]', tap = 'tap' }";

#[test]
fn a_constant_takes_the_place_of_the_default_and_the_table_until_a_live_change() {
    let table = Table::new().numbers("time", [0.0, 0.1]).numbers("u[1]", [3.0, 4.0]);
    let mut simulation = start(&diagram(INPUTS).input_table(table).input("u", "7").input("tap", "1"));
    assert_eq!(follow(&mut simulation, "solo", "u", 3), [7.0; 3]);
    assert_eq!(follow(&mut simulation, "solo", "tap", 2), [1.0; 2]);
    simulation.set_input("u", &[8.0]).unwrap();
    assert_eq!(follow(&mut simulation, "solo", "u", 2), [8.0; 2]);
    assert_says(diagram(INPUTS).input("u", "10").load(), "input `u`: 10 is above its maximum");
    assert_says(diagram(INPUTS).input("top", "1").load(), "did you mean `tap`?");
}

#[test]
fn runs_side_by_side_have_their_own_constants() {
    let model = diagram(INPUTS).members(2).load().unwrap();
    let variants =
        [Variant::new("a").input("u", "5"), Variant::new("b"), Variant::new("c").input("u[1]", "6")];
    let mut simulation = Simulation::new(&model.side_by_side(&variants).unwrap()).unwrap();
    everything(&mut simulation, 3);
    assert_eq!(across(&simulation, "u"), [5.0, 5.0, 2.0, 2.0, 6.0, 6.0]);
}
