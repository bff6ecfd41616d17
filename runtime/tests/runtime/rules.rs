//! The blocks that are declared in tables or files: `fuzzy`, `state_machine` and `event_calculus`.

use reflexa_runtime::{Setup, Simulation};

use crate::support::*;

const FCL: &str = "FUNCTION_BLOCK ramp
VAR_INPUT x : REAL; END_VAR
VAR_OUTPUT y : REAL; END_VAR
FUZZIFY x TERM low := (0, 1) (1, 0); TERM high := (0, 0) (1, 1); END_FUZZIFY
DEFUZZIFY y TERM none := 0; TERM ten := 10; METHOD : COGS; END_DEFUZZIFY
RULEBLOCK r
RULE 1 : IF x IS low THEN y IS none;
RULE 2 : IF x IS high THEN y IS ten;
END_RULEBLOCK
END_FUNCTION_BLOCK
";

fn fuzzy(folder: &Folder, rules: &str, fields: &str) -> Setup {
    folder.file("rules.fcl", rules);
    let text = format!(
        "step = 0.1\n\
         outputs.y = 'f.y'\n\
         blocks.t.type = 'clock'\n\
         [blocks.f]\n\
         type = 'fuzzy'\n\
         file = 'rules.fcl'\n\
         {fields}"
    );
    Setup::new(folder.file("d.toml", text))
}

/// Each action with its step.
fn actions(simulation: &mut Simulation, steps: usize) -> String {
    let step = |step| {
        simulation.step().unwrap();
        simulation.actions().map(|action| format!("{step} {}, ", action.name())).collect::<String>()
    };
    (0..steps).map(step).collect()
}

#[test]
fn fuzzy_rules_are_evaluated_only_on_events_and_in_the_chosen_block() {
    let folder = Folder::new();
    let values = |rules: &str, fields| follow(&mut start(&fuzzy(&folder, rules, fields)), "solo", "y", 4);
    assert_close(&values(FCL, "in.x = 't'"), &[0.0, 1.0, 2.0, 3.0]);
    assert_close(&values(FCL, "in.x = 't'\nwhen = 't == 0.2'\ninitial = -1"), &[-1.0, -1.0, 2.0, 2.0]);
    let two = FCL.to_owned() + &FCL.replace("ramp", "steep").replace("10;", "50;");
    assert_close(&values(&two, "in.x = 't'\nblock = 'steep'"), &[0.0, 5.0, 10.0, 15.0]);
}

#[test]
fn a_broken_rule_is_shown_in_its_own_file_with_the_nearest_name() {
    let folder = Folder::new();
    let error = refusal(&fuzzy(&folder, &FCL.replace("IS high", "IS hihg"), "in.x = 0")).to_string();
    assert!(error.contains("rules.fcl:8:18") && error.contains("did you mean `high`"), "{error}");
    assert!(refusal(&fuzzy(&folder, FCL, "")).to_string().contains("`x` has no signal"));
}

const LIGHTS: &str = "blocks.t.type = 'clock'\noutputs = { state = 'm', speed = 'm.speed' }
[blocks.m]
type = 'state_machine'
outputs.speed = 0
states.red = { exit_action = 'ready' }
states.green = { action = 'go', outputs.speed = '10 * t' }
states.broken = {}
transitions = [
    { to = 'broken', when = 't > 0.65' },
    { from = ['red'], to = 'green', after = 0.3 },
    { from = ['green'], to = 'red', when = 't > 0.35' },
]";

#[test]
fn a_state_machine_takes_the_first_open_transition_with_its_outputs_and_actions() {
    let run = |column| follow(&mut start(&diagram(LIGHTS)), "solo", column, 9);
    assert_eq!(run("state"), [0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 2.0]);
    assert_close(&run("speed")[2..6], &[0.0, 3.0, 4.0, 0.0]);
    assert_eq!(actions(&mut start(&diagram(LIGHTS)), 9), "2 ready, 3 go, 7 ready, ");
    assert!(
        refusal(&diagram(&LIGHTS.replace("to = 'green'", "to = 'gren'")))
            .to_string()
            .contains("did you mean `green`")
    );
}

const SWIMMER: &str = "params = { fear = 0, joy = 0.5, deep = 0, able = 1 }\nblocks.t.type = 'clock'\n\
                       outputs = { wants = 'm.Cross', can = 'm.CanSwim' }
[blocks.m]
type = 'event_calculus'
emotions = { fear = 'fear', joy = 'joy' }
threshold = 0.1
events.SeesRiver = 't == 0'
beliefs.CanSwim = 'able'
desires.Cross = false
rules = [{ happens = 'SeesRiver', holds = ['joy', 'CanSwim'], initiates = ['Cross'] }]
plans.swim = { desire = 'Cross', holds = ['CanSwim'], drops = ['CanSwim'], steps = [{ happens = 'Wade', \
lasts = 0.2 }, { happens = 'Swim', until = 'not deep', within = 0.2 }] }
plans.shout = { desire = 'Cross', holds = ['not CanSwim'], dominant = ['fear'], steps = [{ happens = \
'Shout' }] }
plans.row = { desire = 'Cross', holds = ['not CanSwim'], dominant = ['joy'], steps = [{ happens = 'Row' \
}] }";

#[test]
fn a_desire_is_adopted_its_plan_runs_and_success_ends_it() {
    assert_eq!(actions(&mut start(&diagram(SWIMMER)), 9), "2 Wade, 4 Swim, ");
    assert_eq!(
        follow(&mut start(&diagram(SWIMMER)), "solo", "wants", 7),
        [0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]
    );
    for (name, value) in [("joy", "0.1"), ("able", "0")] {
        assert_eq!(actions(&mut start(&diagram(SWIMMER).param(name, value)), 9), "");
    }
}

#[test]
fn a_failure_drops_the_belief_and_the_dominant_emotion_picks_the_next_plan() {
    let failing = |fear| start(&diagram(SWIMMER).param("deep", "1").param("fear", fear));
    assert_eq!(actions(&mut failing("0.4"), 12), "2 Wade, 4 Swim, 7 Row, ");
    assert_eq!(actions(&mut failing("0.6"), 12), "2 Wade, 4 Swim, 7 Shout, ");
    assert_eq!(follow(&mut failing("0"), "solo", "can", 7)[5..], [1.0, 0.0]);
}
