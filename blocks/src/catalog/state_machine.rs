use std::sync::Arc;

use crate::declare::definer::Definer;
use crate::statechart::chart::Chart;
use crate::statechart::machine::build;
use crate::{BlockType, Family, Field, FieldKind, Output};

pub fn declare() -> BlockType {
    let text = |name, doc| Field::new(name, FieldKind::Text, doc);
    let states = Field::new("states", FieldKind::Records, "The states, by name. It starts in the first.")
        .example("{ resting = {}, moving = {} }")
        .entry(
            Field::new("outputs", FieldKind::Values, "The values of outputs while in this state.").optional(),
        )
        .entry(text("action", "An action to emit on the state's first step.").optional())
        .entry(text("exit_action", "An action to emit on its last step.").optional())
        .entry(text("within", "The state that it is a part of, which starts in its first part.").optional())
        .entry(Field::new("parallel", FieldKind::Flag, "Whether its parts are all active together."))
        .entry(Field::new(
            "history",
            FieldKind::Flag,
            "Whether it goes back to the part that it was left in.",
        ));
    let transitions = Field::new(
        "transitions",
        FieldKind::Sequence,
        "The ways between states. Of those that are open, the first from the outermost state is taken.",
    )
    .optional()
    .entry(
        Field::new(
            "from",
            FieldKind::Names,
            "The states that it leaves; if left out, the others beside `to`.",
        )
        .optional(),
    )
    .entry(text("to", "The state that it leads to."))
    .example(r#"[{ to = "moving", after = 2 }, { to = "resting", after = 1 }]"#)
    .entry(Field::signal("when", "It is open only while this is true.").default(1.0).late())
    .entry(Field::seconds("after", "It is open only once the state has lasted so long.").default(0.0).late())
    .entry(text("name", "An output of this name is a pulse when it is taken.").optional());
    BlockType::new("state_machine", Family::Rules, build)
        .other_names("state, stateflow chart, fsm, statechart, modes")
        .summary("Is in one of several states, and goes to another on a condition or after a time.")
        .icon(
            "0,30 30,30 30,70 0,70 0,30; 70,30 100,30 100,70 70,70 70,30; 15,70 50,100 85,70; \
             15,30 50,0 85,30",
        )
        .with_states()
        .equations(
            "a transition that is open in one step leads to its state in the next, or at once if immediate\n\
             so a state that only waits lasts max(1, steps(after)) steps\n\
             states are left from the inside out, and entered from the outside in",
        )
        .whole_vectors()
        .field(
            Field::new(
                "outputs",
                FieldKind::Values,
                "Outputs of its own, with their values in states that give none.",
            )
            .optional(),
        )
        .field(
            Field::signal("reset", "While true, the next step starts again in the first state.")
                .default(0.0)
                .late(),
        )
        .field(super::action_details().into_iter().fold(states, Field::entry))
        .field(transitions)
        .field(Field::new(
            "parallel",
            FieldKind::Flag,
            "Whether the outermost states are all active together.",
        ))
        .field(Field::new(
            "immediate",
            FieldKind::Flag,
            "Whether transitions and `reset` act in their own step. No loop may then pass through them.",
        ))
        .output("out", "The number of the innermost state, from 0; among parallel ones, the first's.")
        .defined_by(
            define,
            "One for each of `outputs`, for each state, which is 1 while in it, and for \
            each named transition.",
        )
}

fn define(definer: &mut Definer) {
    let given = definer.given;
    let outputs = given.keys("outputs");
    let states: Vec<&str> = given.records("states").iter().map(|state| state.name()).collect();
    for name in &outputs {
        definer.output(given, "outputs", name, "As the state gives it.");
    }
    if states.is_empty() {
        definer.refuse(given, "states", "it needs at least one state".to_owned());
    }
    for state in given.records("states") {
        definer.output(given, "states", state.name(), "A state: 1 while in it.");
        definer.check(
            (state, "outputs"),
            state.keys("outputs"),
            "entry in the block's `outputs` called",
            &outputs,
        );
        let parent = Some(state.text("within")).filter(|parent| !parent.is_empty());
        definer.check((state, "within"), parent, "state", &states);
    }
    for transition in given.records("transitions") {
        definer.check((transition, "from"), transition.names("from"), "state", &states);
        definer.check((transition, "to"), [transition.text("to")], "state", &states);
        if !transition.text("name").is_empty() {
            definer.claim(transition, "name", transition.text("name"));
            let output =
                Output::new(transition.text("name").to_owned(), "A transition: a pulse when it is taken.");
            definer.block.outputs.push(Output { pulse: true, ..output });
        }
    }
    if definer.refusals.is_empty()
        && let Some(chart) = Chart::read(definer)
    {
        definer.block.outputs[0].value_names =
            chart.shown_states().map(|state| (state as f64, states[state].to_owned())).collect();
        definer.block.definition = Some(Arc::new(chart));
    }
}
