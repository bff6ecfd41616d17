use reflexa_runtime::{Setup, Simulation};

use super::*;
use crate::driver::Order;

#[test]
fn a_newcomer_builds_a_startle_circuit_makes_one_member_jumpy_and_exports() {
    let mut user = User::open(None);
    user.run_for(0.05);
    user.press(Modifiers::COMMAND, Key::N);
    user.click("Add input");
    for (from, block) in [
        ("input amplitude", "derivative"),
        ("block derivative", "thresh"),
        ("block threshold", "refr"),
        ("block refractory", "output"),
    ] {
        user.drag_by(&format!("{from}, output out"), vec2(40.0, 0.0));
        user.enter(block);
    }
    user.fill("Name", "startle");
    user.click("block threshold");
    user.fill("Field level", "150");
    user.click("Choices for level");
    user.click("Make it a parameter");

    user.click("Add a row of seats");
    user.click("Member row1_3");
    user.fill("Member's threshold_level", "20");
    user.fill("New set's name", "jumpy");
    assert!(
        user.text().contains("[sets.jumpy]\nthreshold_level = 20\n")
            && user.text().contains("row1_3 = { set = \"jumpy\" }"),
        "{}",
        user.text()
    );

    // A jump to 1 in a step of 0.01 s has a slope of 100: between the two thresholds.
    user.click("Inputs");
    user.click("Press amplitude");
    user.run_for(0.3);
    user.click("Export");
    let rows = user.export();
    assert_eq!(rows[0], ["time", "member", "startle"]);
    assert_eq!(Vec::from_iter(rows.iter().filter(|row| row[2] == "1").map(|row| &row[1])), ["row1_3"]);
}

#[test]
fn an_export_of_a_signal_that_was_never_probed_is_what_the_command_line_gives() {
    let mut user = User::open(None);
    user.run_for(0.3);
    user.click("Member cy");
    user.click("Export");
    user.click("None");
    user.click("Search the signals");
    user.enter("posture/fatigue");
    user.click("Signal agent/posture/fatigue");
    user.click("The 1 chosen");
    let rows = user.export();
    let mut simulation = Simulation::new(&Setup::new("lib:reflexive/audience").load().unwrap()).unwrap();
    simulation.watch(["agent/posture/fatigue"]).unwrap();
    assert!(rows.len() > 30);
    for row in &rows[1..] {
        simulation.step().unwrap();
        assert_eq!(
            (row[0].parse().ok(), row[2].parse().ok()),
            (Some(simulation.time()), simulation.value("cy", "agent/posture/fatigue"))
        );
    }
}

const TIRING: &str = "params.effort = 1\n\
                      outputs.y = \"fatigue\"\n\
                      sets.lazy.effort = 0\n\
                      \n\
                      [blocks.fatigue]\n\
                      type = \"integrator\"\n\
                      in = \"effort\"\n";

#[test]
fn edits_keep_state_a_broken_one_leaves_the_run_going_and_the_export_has_it_all() {
    let mut user = User::open(Some(TIRING));
    user.click("block fatigue");
    user.fill("Name", "strain");
    user.fill("Field in", "efort");
    user.run_for(0.05);
    user.click("Problems (1)");
    assert!(
        user.sees("did you mean `effort`?")
            && user.editor().marks[0].place.as_ref().unwrap().1.name == "strain"
    );
    user.fill("Field in", "2 * effort");
    user.run_for(0.1);
    user.click("Export");
    let values: Vec<f64> = user.export()[1..].iter().map(|row| row[2].parse().unwrap()).collect();
    let mut slopes: Vec<f64> = values.windows(2).map(|pair| ((pair[1] - pair[0]) * 100.0).round()).collect();
    slopes.dedup();
    assert_eq!(slopes, [1.0, 2.0]);
}

#[test]
fn a_swap_with_a_fade_moves_the_parameter_gradually() {
    let mut user = User::open(Some(TIRING));
    user.fill("Fade", "0.4");
    user.click("Set");
    user.click("lazy");
    user.run_for(0.5);
    user.click("Export");
    user.click("Signal effort");
    let fading = user.export().iter().skip(1).filter(|row| row[3] != "1" && row[3] != "0").count();
    assert_eq!(fading, 39);
}

#[test]
fn a_slam_placed_on_the_stage_startles_the_room() {
    let mut user = User::open(None);
    for label in ["Pause", "Reset", "Door slam", "Room", "Step", "Step"] {
        user.click(label);
    }
    let startles = |user: &User| {
        user.editor()
            .driver
            .live
            .lock()
            .unwrap()
            .events
            .iter()
            .filter(|event| event.name == "startle")
            .count()
    };
    user.wait_until(|user| startles(user) >= 24);
    for tab in ["Everyone", "Keep the run", "Audience", "Timeline", "Events", "Parts"] {
        user.click(tab);
    }
    assert!(user.sees("startle of "));
}

#[test]
fn dragging_on_the_stage_moves_a_seat() {
    let mut user =
        User::open(Some("params.seat = [0, 0, 1]\nblocks.body = { type = \"body\", place = \"seat\" }\n"));
    // A lone member is drawn in the middle, at the greatest scale: 80 points a metre.
    user.drag_by("Room", vec2(80.0, -40.0));
    assert!(user.text().contains("solo = { params = { seat = [1, 0.5, 1] } }"), "{}", user.text());
}

#[test]
fn a_stalled_window_does_not_hold_up_the_run() {
    let mut user = User::open(Some(TIRING));
    user.click("Pause");
    let live = user.editor().driver.live.clone();
    let held = live.lock().unwrap();
    let before = held.step;
    let driver = &mut user.harness.state_mut().driver;
    let (reply, answered) = crossbeam_channel::bounded(1);
    for _ in 0..200 {
        driver.order(Order::StepOnce);
    }
    driver.order(Order::SendLog(reply));
    assert!(
        answered.recv_timeout(Duration::from_secs(60)).is_ok(),
        "all steps were taken while the window held its lock"
    );
    drop(held);
    user.wait_until(|_| live.lock().unwrap().step >= before + 200);
}

#[test]
fn an_export_can_carry_the_chosen_members_actions_a_condition_and_a_note() {
    let ticking = "seed = 4\nmembers = { ada = {}, bo = {} }\noutputs.y = 1\n\
                   blocks.beat = { type = 'pulse', period = 0.1 }
        blocks.tick = { type = 'action', name = 'tick', when = 'beat' }";
    let mut user = User::open(Some(ticking));
    user.run_for(0.3);
    for label in ["Member bo", "Export", "The 1 chosen", "The actions", "What made it"] {
        user.click(label);
    }
    user.fill("Text of the column", "calm");
    assert_eq!(user.export()[..2], [["time", "member", "y", "condition"], ["0", "bo", "1", "calm"]]);
    let read = |name| std::fs::read_to_string(user.path(name)).unwrap();
    assert!(
        read("trace.events.csv")
            .starts_with("time,member,action,condition\n0,bo,tick,calm\n0.1,bo,tick,calm\n")
    );
    assert!(read("trace.csv.about.json").contains("\"seed\": 4"));
}

#[test]
fn a_stop_block_pauses_the_run_on_its_step_and_it_can_go_on() {
    let text = "blocks.t = { type = 'clock' }\nblocks.done = { type = 'stop', when = 't > 0.095' }\n";
    let mut user = User::open(Some(text));
    user.wait_until(|user| user.editor().driver.is_paused);
    assert_eq!(user.editor().progress().map(|(time, _)| time), Some(0.1));
    user.settle();
    user.click("Run");
    user.run_for(0.1);
}

#[test]
fn the_solver_and_a_subsystems_trigger_are_chosen_by_mouse() {
    let text = "blocks.t = { type = 'clock' }\nblocks.ear = { use = 'lib:reflexive/posture' }\n";
    let mut user = User::open(Some(text));
    user.click("Field solver");
    user.click("rk4");
    user.click("block ear");
    user.fill("Field trigger", "t > 1");
    user.click("At both turns");
    let text = user.text();
    assert!(text.contains(r#"solver = "rk4""#), "{text}");
    assert!(text.contains(r#"trigger = { when = "t > 1", on = "both" }"#), "{text}");
}
