//! Aylett, "Exploring behaviourally-driven agents with Virtual Teletubbies".

use reflexa_runtime::{Batch, Setup, Simulation};

use crate::support::{Run, assert_near, greatest};

const EAT: f64 = 0.0;
const WANDER: f64 = 4.0;
const VISIT: f64 = 5.0;

fn physics(seconds: f64, start: &str, slope: f64, effort: f64) -> Run {
    let setup = Setup::new("lib:synthesis/physics").duration(seconds).step(0.002).param("start", start);
    Run::driven(&setup, |_| vec![("slope", vec![slope, 0.0]), ("effort", vec![effort])])
}

#[test]
fn two_patterns_blend_where_subsumption_would_alternate() {
    let run = |subsumption| {
        let setup = Setup::new("lib:synthesis/synthesis").param("subsumption", subsumption);
        Run::driven(&setup, |time| {
            vec![("heading", vec![3.0, -2.0]), ("utility", vec![1.0 + 0.01 * (10.0 * time).sin(), 1.0])]
        })
    };
    // The two meet behind, at 180 degrees, where a plain mean of the angles would point ahead.
    let blended = run("0");
    for &heading in &blended.all("heading")[0] {
        assert_near(heading, 0.5 - std::f64::consts::PI, 0.01);
    }
    assert_near(blended.at("effort", 0, 0.0), 0.75, 1e-12);
    let mut turns: Vec<f64> = run("1").all("heading")[0].iter().map(|heading| heading.round()).collect();
    turns.dedup();
    assert!(turns.len() > 30 && turns.iter().all(|heading| [3.0, -2.0].contains(heading)));
}

#[test]
fn downhill_is_faster_by_the_pull_of_gravity() {
    for slope in [-0.2, 0.0, 0.2] {
        let force = 110.0 - 20.0 * 9.81 * slope / (1.0 + slope * slope);
        assert_near(physics(6.0, "0", slope, 1.0).at("speed", 0, 6.0), force / 60.0, 1e-3);
    }
}

#[test]
fn a_dropped_creature_bounces_lower_each_time_and_comes_to_rest() {
    let run = physics(5.0, "[0, 0, 2]", 0.0, 0.0);
    let flights = run.spells("height", 0);
    assert_near(flights[0].1, (2.0f64 * 2.0 / 9.81).sqrt(), 0.005);
    for (bounce, &(from, to)) in flights.iter().enumerate().take(3) {
        assert_near(
            greatest(run.between("height", 0, from, to)),
            2.0 * 0.55f64.powi(2 * bounce as i32),
            0.01,
        );
    }
    assert_eq!(greatest(run.between("height", 0, 4.0, 5.0)), 0.0);

    let lifted = Run::driven(&Setup::new("lib:synthesis/creature").duration(6.0), |time| {
        vec![("lift", vec![f64::from(time < 1.0) * 2.0])]
    });
    assert!(lifted.spells("height", 0).len() > 2);
}

#[test]
fn the_windmill_draws_all_but_the_very_hungry() {
    let with_hunger = |hunger| {
        let setup = Setup::new("lib:synthesis/creature")
            .duration(40.0)
            .param("initial_drives", format!("[{hunger}, 0, 0]"));
        Run::driven(&setup, |_| vec![("turning", vec![1.0])])
    };
    let peckish = with_hunger(0.56);
    let starving = with_hunger(0.9);
    assert_eq!(peckish.story("solo")[peckish.events.len() - 2..], ["go_to_windmill", "watch"]);
    assert_eq!(starving.story("solo")[..3], ["go_to_dome", "eat", "go_to_windmill"]);
    assert_eq!([peckish.at("script", 0, 2.0), starving.at("script", 0, 2.0)], [VISIT, EAT]);
}

#[test]
fn a_tired_creature_rests_and_then_wanders_on() {
    let run =
        Run::of(&Setup::new("lib:synthesis/creature").duration(30.0).param("initial_drives", "[0, 0, 0.8]"));
    assert!(run.story("solo") == ["rest"] && run.at("speed", 0, 10.0) < 0.01);
    assert!(run.at("script", 0, 25.0) == WANDER && run.at("speed", 0, 25.0) > 0.2);
}

#[test]
fn a_wanderer_on_a_slope_turns_along_the_contour() {
    let run = Run::driven(&Setup::new("lib:synthesis/contour"), |_| {
        vec![("slope", vec![0.0, 0.4]), ("heading", vec![1.0])]
    });
    assert_eq!([run.at("heading", 0, 0.0), run.at("utility", 0, 0.0)], [0.0, 0.6]);
}

#[test]
fn two_meet_hug_and_part() {
    let cast = "members.a.params.start = [0, -1, 0]\nmembers.b.params.start = [0, 2, 0]";
    let setup = Setup::new("lib:synthesis/creature")
        .duration(15.0)
        .param("hug_pause", "2")
        .param("boredom_time", "inf")
        .param("initial_drives", "0");
    let run = crate::support::with_cast(setup, cast, |_| Vec::new());
    let apart = |time| {
        ["position[x]", "position[y]"]
            .map(|axis| (run.at(axis, 0, time) - run.at(axis, 1, time)).powi(2))
            .iter()
            .sum::<f64>()
            .sqrt()
    };
    for member in ["a", "b"] {
        assert_eq!(run.story(member)[..3], ["greet", "hug", "part"]);
    }
    let hug = run.actions("hug", "")[0].time;
    assert!(
        (0.8..1.2).contains(&apart(hug + 2.0))
            && (35..60).any(|tenths| apart(hug + f64::from(tenths) / 10.0) > 2.0),
        "{hug} {}",
        apart(hug + 2.0)
    );
}

/// Holds everyone who moves to the meadow's promises, with a look each half second.
fn live_in_the_meadow(seed: u64, seconds: f64) {
    let model = Setup::new("lib:synthesis/meadow").seed(seed).duration(seconds).load().unwrap();
    let mut simulation = Simulation::new(&model).unwrap();
    let mut batch = Batch::of_rows(&model, 0.5);
    let mut anchors = [[0.0; 3]; 5];
    let mut done = std::collections::BTreeSet::new();
    let mut clean_at = [0.0; 5];
    while !simulation.is_finished() {
        simulation.advance(25, &mut batch).unwrap();
        done.extend(batch.actions().map(|action| action.name().to_owned()));
        for (index, member) in model.members().take(5).enumerate() {
            let value = |column| simulation.value(member, column).unwrap_or(0.0);
            let time = simulation.time();
            let x = value("position[x]");
            let y = value("position[y]");
            let [last_x, last_y, since] = anchors[index];
            if (x - last_x).hypot(y - last_y) > 2.0 {
                anchors[index] = [x, y, time];
            }
            clean_at[index] = if value("mess") > 0.0 { clean_at[index] } else { time };
            let faults = [
                (time - since > 120.0, "stuck"),
                (value("drives[hunger]") >= 1.0, "starved"),
                (value("clearance") < 0.25, "inside an obstacle"),
                (!(x.abs() < 12.0 && y.abs() < 12.0), "off the map"),
                (time - clean_at[index] > 300.0, "left in a mess"),
            ];
            for (is, fault) in &faults {
                assert!(!is, "seed {seed}: {member} is {fault} at {time} s");
            }
        }
    }
    for action in ["eat", "rest", "hug", "notice", "watch", "clean", "pop", "spin"] {
        assert!(done.contains(action), "seed {seed}: no {action}");
    }
}

#[test]
fn five_minutes_in_the_meadow_show_every_script() {
    live_in_the_meadow(0, 300.0);
}

#[test]
#[ignore = "takes a minute or two; .ci/run includes it"]
fn for_an_hour_on_ten_seeds_nobody_is_stuck_starved_inside_an_obstacle_or_off_the_map() {
    std::thread::scope(|scope| {
        for seeds in [1..6, 6..11] {
            scope.spawn(|| seeds.for_each(|seed| live_in_the_meadow(seed, 3600.0)));
        }
    });
}
