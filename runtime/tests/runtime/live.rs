//! Steering, editing and pacing a run.

use std::time::Duration;

use reflexa_runtime::blocks::{BlockType, Builder, Family, Field};
use reflexa_runtime::realtime::{Command, Paced, Report};
use reflexa_runtime::{Batch, Change, Setup};

use crate::support::*;

const TIRING: &str = r#"
params.effort = { value = 10, max = 100 }
inputs.knock = { default = 0, between = "pulse" }
blocks.fatigue = { type = "integrator", in = "effort" }
outputs = { fatigue = "fatigue", knock = "knock" }
sets.lazy.effort = 0
members = { ada = {}, bo = {} }
"#;

#[test]
fn a_swap_keeps_state_and_touches_nobody_else() {
    let mut simulation = start(&diagram(TIRING));
    follow(&mut simulation, "ada", "fatigue", 3);
    simulation.apply(&Change::for_members(["ada"]).sets(["lazy"])).unwrap();
    assert_close(&across(&simulation, "fatigue"), &[2.0, 2.0]);
    assert_close(&follow(&mut simulation, "ada", "fatigue", 3), &[3.0; 3]);
    assert_close(&across(&simulation, "fatigue"), &[3.0, 5.0]);
}

#[test]
fn a_pulse_input_lasts_one_step() {
    let mut simulation = start(&diagram(TIRING));
    simulation.apply(&Change::for_members(["bo"]).input("knock", &[2.0])).unwrap();
    assert_eq!(follow(&mut simulation, "bo", "knock", 2), [2.0, 0.0]);
}

#[test]
fn a_refused_change_lists_all_and_does_nothing() {
    let mut simulation = start(&diagram(TIRING));
    let change = Change::for_members(["ada", "bob"])
        .param("effort", &[101.0])
        .sets(["lazy"])
        .input("knock", &[1.0, 2.0]);
    assert_eq!(simulation.apply(&change).unwrap_err().problems().len(), 3);
    assert_close(&follow(&mut simulation, "ada", "fatigue", 2), &[0.0, 1.0]);
}

#[test]
fn an_edited_diagram_takes_over_with_state_and_live_changes() {
    let mut simulation = start(&diagram(TIRING));
    simulation.apply(&Change::for_members(["bo"]).param("effort", &[20.0])).unwrap();
    follow(&mut simulation, "ada", "fatigue", 3);
    let edited = TIRING
        .replace("\"fatigue\"", "\"strain\"")
        .replace("blocks.fatigue", "blocks.fresh = { type = \"counter\", in = 1 }\nblocks.strain")
        .replace("knock = \"knock\"", "fresh = \"fresh\"")
        .replace("ada = {}", "cy = {}, ada = {}");
    simulation.take_over(&diagram(&edited).load().unwrap(), &[("fatigue", "strain")]).unwrap();
    follow(&mut simulation, "ada", "fatigue", 2);
    assert_close(&across(&simulation, "fatigue"), &[1.0, 4.0, 8.0]);
    assert_eq!((across(&simulation, "fresh"), simulation.time()), (vec![2.0; 3], 0.4));
}

#[test]
fn a_delay_past_the_memory_limit_fails_the_step_and_can_be_taken_back() {
    let text = "params.lag = 0.1\nblocks.d = { type = \"delay\", in = 1, time = \"lag\" }\noutputs.d = \"d\"";
    let mut simulation = start(&diagram(text));
    simulation.apply(&Change::for_all().param("lag", &[1e12])).unwrap();
    assert!(simulation.step().unwrap_err().to_string().contains("limit of 4 GiB"));
    simulation.apply(&Change::for_all().clear("lag")).unwrap();
    assert_eq!(follow(&mut simulation, "solo", "d", 2), [0.0, 1.0]);
}

#[test]
fn a_program_can_add_a_block_with_state_and_hears_of_its_mistakes() {
    fn peak(b: &mut Builder) {
        let u = b.field("in");
        let highest = b.state("highest", 0.0);
        let out = b.map([u, highest.now], |[u, highest]| u.max(highest));
        b.update(highest, out);
        b.output("out", out);
    }
    let declare = |field| BlockType::new("peak", Family::Memory, peak).field(field).output("out", "");
    let setup = |input: &str| {
        diagram(&format!(
            "blocks.t.type = \"clock\"\nblocks.p = {{ type = \"peak\", in = \"{input}\" }}\noutputs.p = \"p\""
        ))
    };
    let sound = setup("t * (t < 0.25)").block(declare(Field::signal("in", "")));
    assert_close(&follow(&mut start(&sound), "solo", "p", 4), &[0.0, 0.1, 0.2, 0.2]);
    assert!(
        refusal(&setup("p").block(declare(Field::signal("in", "").late())))
            .to_string()
            .contains("usually late")
    );
}

#[test]
fn a_paced_run_obeys_commands_and_reports_every_step() {
    let simulation = start(&Setup::from_text(TIRING).step(0.001).duration(f64::INFINITY));
    let batch = Batch::of_rows(simulation.model(), 0.0);
    let paced = Paced::start(simulation, batch).unwrap();
    let swap = Command::Apply(Change::for_members(["ada"]).sets(["lazy"]));
    for command in [Command::Pause, Command::Speed(0.0), swap, Command::Speed(2.0), Command::Resume] {
        paced.send(command).unwrap();
    }
    let mut steps = 0;
    let mut refusals = 0;
    loop {
        match paced.listen(Duration::from_secs(60)) {
            Report::Step(batch) => {
                steps += 1;
                assert_eq!(batch.steps_taken(), steps);
                if batch.values(0, 0)[1] > batch.values(0, 0)[0] {
                    _ = paced.send(Command::Stop);
                }
            }
            Report::Problems(problems) => refusals += problems.len(),
            _ => break,
        }
    }
    let (simulation, timing) = paced.finish().unwrap();
    assert_eq!((refusals, timing.steps, simulation.steps_taken()), (1, steps, steps));
}
