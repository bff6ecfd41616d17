use crate::circuit::Start;
use crate::declare::builder::Table;
use crate::declare::definer::Definer;
use crate::math::{flag, is_true, pick};
use crate::{BlockType, Builder, Family, Field, FieldKind, State, Value};

pub fn declare() -> BlockType {
    let text = |name, doc| Field::new(name, FieldKind::Text, doc);
    let states = Field::new("states", FieldKind::Records, "The states, by name. It starts in the first.")
        .example("{ resting = {}, moving = {} }")
        .entry(
            Field::new("outputs", FieldKind::Values, "The values of outputs while in this state.").optional(),
        )
        .entry(text("action", "An action to emit on the state's first step.").optional())
        .entry(text("exit_action", "An action to emit on its last step.").optional());
    let transitions = Field::new(
        "transitions",
        FieldKind::Sequence,
        "The ways between states. Of those that are open, the first is taken.",
    )
    .optional()
    .entry(
        Field::new("from", FieldKind::Names, "The states that it leaves; if left out, all but `to`.")
            .optional(),
    )
    .entry(text("to", "The state that it leads to."))
    .example(r#"[{ to = "moving", after = 2 }, { to = "resting", after = 1 }]"#)
    .entry(Field::signal("when", "It is open only while this is true.").default(1.0).late())
    .entry(Field::seconds("after", "It is open only once the state has lasted so long.").default(0.0).late());
    BlockType::new("state_machine", Family::Rules, build)
        .summary("Is in one of several states, and goes to another on a condition or after a time.")
        .icon(
            "0,30 30,30 30,70 0,70 0,30; 70,30 100,30 100,70 70,70 70,30; 15,70 50,100 85,70; \
             15,30 50,0 85,30",
        )
        .with_states()
        .equations(
            "a transition that is open in one step leads to its state in the next\n\
             so a state that only waits lasts max(1, steps(after)) steps",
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
        .output("out", "The number of the state, from 0.")
        .defined_by(define, "One for each of `outputs`, and one for each state, which is 1 while in it.")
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
    }
    for transition in given.records("transitions") {
        definer.check((transition, "from"), transition.names("from"), "state", &states);
        definer.check((transition, "to"), [transition.text("to")], "state", &states);
    }
}

fn build(b: &mut Builder) {
    let states = b.given().records("states");
    let reset = b.field("reset");
    let cells: Vec<State> =
        states.iter().map(|state| b.state_of(state.name(), "active", Start::Fixed(0.0))).collect();
    // At the start, and once an edit has removed the active state, no cell is set.
    let mut active: Vec<Value> = cells.iter().map(|cell| cell.now).collect();
    let is_elsewhere = b.any(&active[1..]);
    active[0] = b.not(is_elsewhere);
    let lasted = b.state("lasted", 0.0);
    let zero = b.number(0.0);

    let mut has_left = b.all(&[reset]);
    let mut arrivals = vec![Vec::new(); states.len()];
    arrivals[0].push(reset);
    for transition in b.given().records("transitions") {
        let to = transition.text("to");
        let from = transition.names("from");
        let leaves = |state: &Table| {
            if from.clone().next().is_none() {
                state.name() != to
            } else {
                from.clone().any(|name| name == state.name())
            }
        };
        let sources: Vec<Value> = states
            .iter()
            .zip(&active)
            .filter(|(state, _)| leaves(state))
            .map(|(_, &is_active)| is_active)
            .collect();
        let [when, after] = ["when", "after"].map(|field| b.scalar(transition, field).unwrap_or(zero));
        let is_there = b.any(&sources);
        let wait = b.whole_steps(after);
        let is_open = b.all(&[is_there, when]);
        let [is_taken, any_is_taken] =
            b.map_many([is_open, lasted.now, wait, has_left], |[is_open, lasted, wait, has_left]| {
                let is_due = is_true(is_open) & (lasted + 1.0 >= wait);
                [flag(is_due & !is_true(has_left)), flag(is_due | is_true(has_left))]
            });
        has_left = any_is_taken;
        arrivals[states.iter().position(|state| state.name() == to).unwrap_or(0)].push(is_taken);
    }
    let longer =
        b.map([has_left, lasted.now], |[has_left, lasted]| pick(is_true(has_left), 0.0, lasted + 1.0));
    b.update(lasted, longer);

    let is_new = b.not(lasted.now);
    let mut number = zero;
    for (index, (state, &is_active)) in states.iter().zip(&active).enumerate() {
        let arrives = b.any(&arrivals[index]);
        let own_number = b.number(index as f64);
        let next = b.choose(has_left, arrives, is_active);
        b.update(cells[index], next);
        b.output(state.name(), is_active);
        number = b.choose(is_active, own_number, number);
        for (field, is_due) in [("action", is_new), ("exit_action", has_left)] {
            if !state.text(field).is_empty() {
                let when = b.all(&[is_active, is_due]);
                b.emit_from(when, state, field);
            }
        }
    }
    b.output("out", number);
    for (name, usual) in b.values("outputs") {
        give_output(b, name, usual, &active);
    }
}

fn give_output(b: &mut Builder, name: &str, usual: &[Value], active: &[Value]) {
    let mut given = Vec::new();
    for (state, &is_active) in b.given().records("states").iter().zip(active) {
        if let Some((_, signal)) = state.values("outputs").iter().find(|(key, _)| key == name) {
            given.push((state, is_active, signal));
        }
    }
    let width = given.iter().map(|(.., signal)| signal.len()).fold(usual.len(), usize::max);
    if let Some((state, _, signal)) = given.iter().find(|(.., signal)| ![1, width].contains(&signal.len())) {
        b.refuse_in(
            state,
            "outputs",
            format!("`{name}` has width {} here, but width {width} elsewhere", signal.len()),
        );
    } else if ![1, width].contains(&usual.len()) {
        b.refuse("outputs", format!("`{name}` has width {} here, but width {width} in a state", usual.len()));
    }
    for element in 0..width {
        let of = |signal: &[Value]| signal[element % signal.len()];
        let value = given
            .iter()
            .fold(of(usual), |so_far, (_, is_active, signal)| b.choose(*is_active, of(signal), so_far));
        b.output(name, value);
    }
}
