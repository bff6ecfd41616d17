use crate::support::*;

/// Listens with head and hands at once. The input `go` numbers the transitions that are open.
const LISTENER: &str = r#"
    inputs.go = 0
    outputs = { state = "m", pace = "m.pace" }
    [blocks.m]
    type = "state_machine"
    reset = "go == 9"
    outputs.pace = 0
    transitions = [
        { to = "nodding", when = "go == 1 or go == 5 or go == 6" },
        { to = "writing", when = "go == 2" },
        { from = "here", to = "away", when = "go == 3 or go == 5" },
        { from = "away", to = "here", when = "go == 4" },
        { from = "writing", to = "away", when = "go == 6" },
        { from = "away", to = "writing", when = "go == 7" },
        { from = "head", to = "still", when = "go == 8" },
    ]
    [blocks.m.states]
    here = { parallel = true, action = "+here", exit_action = "-here", outputs.pace = 1 }
    away = { action = "+away", exit_action = "-away" }
    head = { within = "here", history = true, action = "+head", exit_action = "-head" }
    hands = { within = "here", action = "+hands", exit_action = "-hands" }
    still = { within = "head", action = "+still", exit_action = "-still" }
    nodding = { within = "head", action = "+nodding", exit_action = "-nodding", outputs.pace = 2 }
    folded = { within = "hands", action = "+folded", exit_action = "-folded" }
    writing = { within = "hands", action = "+writing", exit_action = "-writing" }
"#;

/// The actions that the last of some values of `go` leads to.
fn actions(values: &[u8]) -> String {
    let mut simulation = start(&diagram(LISTENER));
    let mut names = Vec::new();
    for (index, &go) in values.iter().enumerate() {
        simulation.step().unwrap();
        for value in [go, 0] {
            simulation.set_input("go", &[value.into()]).unwrap();
            simulation.step().unwrap();
            if index == values.len() - 1 {
                names.extend(simulation.actions().map(|action| action.name().to_owned()));
            }
        }
    }
    names.join(" ")
}

#[test]
fn an_immediate_machine_moves_in_the_step_of_its_transition() {
    let text = LISTENER
        .replace("reset =", "immediate = true\nreset =")
        .replace(r#"to = "away", when = "go == 3"#, r#"to = "away", name = "leaves", when = "go == 3"#)
        .replace("{ state =", "{ leaves = 'm.leaves', state =");
    let mut simulation = start(&diagram(&text));
    simulation.set_input("go", &[3.0]).unwrap();
    let mut step = || {
        simulation.step().unwrap();
        let names: Vec<&str> = simulation.actions().map(|action| action.name()).collect();
        (names.join(" "), ["leaves", "pace"].map(|column| simulation.value("solo", column).unwrap()))
    };
    assert_eq!(step(), ("+here +head +still +hands +folded".to_owned(), [0.0, 1.0]));
    assert_eq!(step(), ("-folded -hands -still -head -here +away".to_owned(), [1.0, 0.0]));
    assert_eq!(step(), (String::new(), [0.0, 0.0]));
}

#[test]
fn states_are_left_from_the_inside_out_and_entered_from_the_outside_in() {
    assert_eq!(actions(&[3]), "-folded -hands -still -head -here +away");
    assert_eq!(actions(&[3, 4]), "-away +here +head +still +hands +folded");
    assert_eq!(actions(&[3, 7]), "-away +here +head +still +hands +writing");
}

#[test]
fn a_change_within_a_state_leaves_that_and_its_parallels_alone() {
    assert_eq!(actions(&[1]), "-still +nodding");
    assert_eq!(actions(&[1, 2]), "-folded +writing");
    assert_eq!(actions(&[1, 8]), "-nodding +still");
}

#[test]
fn history_outlasts_leaving_but_not_a_reset() {
    assert_eq!(actions(&[1, 2, 3, 4]), "-away +here +head +nodding +hands +folded");
    assert_eq!(actions(&[1, 3, 9]), "-away +here +head +still +hands +folded");
}

#[test]
fn a_way_out_wins_over_the_ways_within() {
    assert_eq!(actions(&[5]), "-folded -hands -still -head -here +away");
    assert_eq!(actions(&[2, 6]), "-writing -hands -still -head -here +away");
    assert_eq!(actions(&[5, 4]), "-away +here +head +still +hands +folded");
}

#[test]
fn the_innermost_state_gives_the_number_its_name_and_the_outputs() {
    let mut simulation = start(&diagram(LISTENER));
    simulation.set_input("go", &[1.0]).unwrap();
    assert_eq!(follow(&mut simulation, "solo", "pace", 2), [1.0, 2.0]);
    let number = simulation.value("solo", "state").unwrap();
    let state = simulation.model().signal("state").unwrap();
    assert!(state.value_names().contains(&(number, "nodding".into())));
}

#[test]
fn each_level_has_its_own_time() {
    let text = r#"outputs.y = "m"
        [blocks.m]
        type = "state_machine"
        states = { on = {}, off = {}, a = { within = "on" }, b = { within = "on" } }
        transitions = [
            { to = "b", after = 0.2 }, { to = "a", after = 0.1 },
            { to = "off", after = 0.4 }, { to = "on", after = 0.1 },
        ]"#;
    let states = follow(&mut start(&diagram(text)), "solo", "y", 9);
    assert_eq!(states, [2.0, 2.0, 3.0, 2.0, 1.0, 2.0, 2.0, 3.0, 2.0]);
}

#[test]
fn a_chart_that_cannot_be_is_refused_by_name() {
    let load = |from, to| diagram(&LISTENER.replace(from, to)).load();
    assert_says(load(r#"from = "head", to"#, r#"from = "folded", to"#), "from `folded` to `still` would");
    assert_says(load("here = { parallel", "here = { within = 'still', parallel"), "lies within itself");
    assert_says(load(r#"within = "hands""#, r#"within = "hand""#), "did you mean `hands`?");
    assert_says(load("away = { ", "away = { history = true, "), "no state lies within this one");
}

#[test]
fn only_the_numbers_that_it_can_give_have_names() {
    let model = diagram(LISTENER).load().unwrap();
    let names = [(1.0, "away".into()), (4.0, "still".into()), (5.0, "nodding".into())];
    assert_eq!(model.signal("state").unwrap().value_names(), names);
}
