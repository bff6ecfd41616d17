//! Stateflow's charts, whose transitions act in the step in which they are open.

use crate::sketch::{Section, Sketch, section};
use crate::support::{Trace, check_account, import};

/// The chart gets the time as `u`, and gives `y`. Its id is 1, and its states' are from 2 in their order. A
/// state is its parent and its label, and a transition leads from 0 if it is a default one.
fn chart(states: &[(u8, &str)], transitions: &[(u8, u8, &str)]) -> Sketch {
    let block = "t: Clock\nc: SubSystem <- t\n  u: Inport\n  code: S-Function; FunctionName=sf_sfun\n  y: \
        Outport\ny: Outport <- c";
    let leaf = |tag, entries: &str| section(tag, entries, Vec::new());
    let mut parts: Vec<Section> = vec![leaf("chart", "id=1;; name=c;; actionLanguage=2")];
    for (name, scope) in [("u", "INPUT"), ("y", "OUTPUT"), ("n", "LOCAL")] {
        parts.push(leaf("data", &format!("name={name};; scope={scope}_DATA;; linkNode=[1 0 0]")));
    }
    for (id, &(parent, label)) in (2..).zip(states) {
        let (tag, kind) = match label {
            "o" => ("junction", "CONNECTIVE_JUNCTION"),
            _ if label.starts_with("Both") => ("state", "AND_STATE"),
            _ => ("state", "OR_STATE"),
        };
        parts.push(
            leaf(tag, &format!("id={id};; treeNode=[{parent} 0 0 0];; type={kind}"))
                .with("labelString", label),
        );
    }
    for (order, &(from, to, label)) in transitions.iter().enumerate() {
        let source = if from == 0 { String::new() } else { format!("id={from}") };
        let ends = vec![leaf("src", &source), leaf("dst", &format!("id={to}"))];
        parts.push(
            section("transition", &format!("linkNode=[1 0 0];; executionOrder={order}"), ends)
                .with("labelString", label),
        );
    }
    Sketch { others: vec![section("Stateflow", "", parts)], ..Sketch::discrete(block) }
}

#[track_caller]
fn check(states: &[(u8, &str)], transitions: &[(u8, u8, &str)], expected: &[i32]) {
    Trace::of(&chart(states, transitions)).starts("y", expected);
}

#[test]
fn states_give_outputs_and_wait() {
    let states = [(1, "Go\nentry: y = 2;"), (1, "Wait/ y = 1;")];
    let transitions = [(0, 3, ""), (3, 2, "[u >= 0]"), (2, 3, "after(3, sec)")];
    check(&states, &transitions, &[1, 2, 2, 2, 1, 2]);
    assert_eq!(import(&chart(&states, &transitions)).files.len(), 1);
}

#[test]
fn a_value_outlasts_the_state_that_gave_it() {
    let states = [(1, "A\nen: y = 5"), (1, "B"), (1, "C\nen, du: y = u")];
    check(&states, &[(0, 2, ""), (2, 3, "[u == 1]"), (3, 4, "[after(2, tick) && u ~= 0]")], &[5, 5, 5, 3, 4]);
}

#[test]
fn actions_come_in_stateflow_s_order() {
    let states = [(1, "A\nen: y = 1\ndu: y++\nex: y = y * 10"), (1, "B\nentry:\ny = y * 2;")];
    check(&states, &[(0, 2, ""), (2, 3, "[y >= 3]{y += 1}/y = y + 5")], &[1, 2, 3, 90, 90]);
}

#[test]
fn a_transition_to_its_own_state_enters_it_again() {
    check(
        &[(1, "A\nen: n = n + 1; y = n + u")],
        &[(0, 2, "{n = 10;}"), (2, 2, "after(2, sec)")],
        &[11, 11, 14, 14, 17],
    );
}

#[test]
fn states_nest_and_run_side_by_side() {
    let states =
        [(1, "Both1"), (1, "Both2"), (2, "On\nen: y = 1"), (2, "Off\nen: y = 0"), (3, "On"), (3, "Off")];
    let transitions = [(0, 5, ""), (0, 6, ""), (5, 4, "after(2, sec)"), (4, 5, ""), (6, 7, "")];
    check(&states, &transitions, &[0, 0, 1, 0, 0, 1]);
}

#[test]
fn ways_through_a_junction_are_tried_in_turn() {
    let states = [(1, "A"), (1, "o"), (1, "B\nen: y = 1"), (1, "C\nen: y = 2")];
    check(&states, &[(0, 2, ""), (2, 3, "[u > 1]"), (3, 4, "[u > 5]"), (3, 5, "[u > 2]")], &[0, 0, 0, 2, 2]);
}

#[test]
fn what_is_not_plain_is_a_gap() {
    for (label, cause) in
        [("alarm", "the event `alarm`"), ("/send(x)", "`send(x)` is not a plain assignment")]
    {
        let account = import(&chart(&[(1, "A"), (1, "B")], &[(0, 2, ""), (2, 3, label)])).account.to_string();
        assert!(account.contains("`c`: a gap") && account.contains(cause), "{account}");
    }
}

#[test]
fn a_default_transition_can_lead_into_a_state() {
    check(&[(1, "A\nen: y = 1"), (1, "B"), (3, "C\nen: y = 2")], &[(0, 4, "")], &[2, 2]);
}

#[test]
fn the_keywords_of_time_are_no_variables() {
    check(&[(1, "A\nen, du: y = t")], &[(0, 2, "")], &[0, 1, 2]);
    check_account(
        &import(&chart(&[(1, "A\nen, du: y = et")], &[(0, 2, "")])),
        "a gap, since the elapsed time",
    );
}

#[test]
fn data_and_the_language_have_options() {
    const OUTPUT: usize = 2;
    let plain = chart(&[(1, "A\ndu: y = y + 7/2")], &[(0, 2, "")]);
    let mut loaded = plain.clone();
    loaded.model = loaded.model.with("InitFcn", "y = 7");
    loaded.others[0].children[OUTPUT].entries.push(("initFromWorkspace".to_owned(), "1".to_owned()));
    Trace::of(&loaded).starts("y", &[7.0, 10.5]);

    let mut wide = plain.clone();
    let size = section("props", "", vec![section("array", "size=3", Vec::new())]);
    wide.others[0].children[OUTPUT].children.push(size);
    check_account(&import(&wide), "its data `y` is a vector");

    let mut in_c = plain;
    in_c.others[0].children[0].entries.retain(|(key, _)| key != "actionLanguage");
    check_account(&import(&in_c), "it divides whole numbers");
}
