use std::collections::HashMap;

use crate::circuit::Start;
use crate::declare::builder::Table;
use crate::declare::definer::Definer;
use crate::math::{flag, is_true, pick};
use crate::{BlockType, Builder, Family, Field, FieldKind, State, Value};

pub fn declare() -> BlockType {
    let signals = |name, doc| Field::new(name, FieldKind::Values, doc).optional();
    BlockType::new("event_calculus", Family::Rules, build)
        .other_names("beliefs, desires, plans, bdi")
        .summary("Beliefs, desires and plans, which events and emotions change.")
        .icon("0,90 60,90; 30,50 80,50; 60,10 100,10")
        .with_states()
        .equations(
            "an emotion holds while it is above threshold\n\
             what happens in one step changes fluents from the next; Initiates wins over Terminates\n\
             with no plan running, the first that can is chosen, \
             those with dominant before those without\n\
             a plan that has failed is not tried again while its desire lasts\n\
             a plan stops when its desire ends",
        )
        .whole_vectors()
        .field(signals("emotions", "The strength of each emotion.").late())
        .field(Field::signal("threshold", "The strength above which an emotion holds.").default(0.0).late())
        .field(signals("events", "A pulse for each event from outside (Happens).").late())
        .field(
            signals("beliefs", "Each belief, with whether it holds at the start (InitiallyP).")
                .example("{ IsFree = true }"),
        )
        .field(
            signals("desires", "Each desire, with whether it holds at the start.")
                .example("{ Greet = true }"),
        )
        .field(rules())
        .field(plans())
        .defined_by(
            define,
            "One for each belief and desire, which is 1 while it holds, \
             and one for each plan and action, which is 1 while it runs.",
        )
}

fn text(name: &'static str, doc: &'static str) -> Field {
    Field::new(name, FieldKind::Text, doc)
}

fn names(name: &'static str, doc: &'static str) -> Field {
    Field::new(name, FieldKind::Names, doc).optional()
}

fn holds() -> Field {
    names("holds", "Fluents that must hold (HoldsAt). `not` before a name turns it round.")
}

fn rules() -> Field {
    Field::new("rules", FieldKind::Sequence, "What events do to beliefs and desires.")
        .optional()
        .entry(text(
            "happens",
            "One of `events`, an action as it starts, or `PLAN.fails` or `PLAN.succeeds`.",
        ))
        .entry(holds())
        .entry(names("initiates", "Beliefs and desires that hold from the next step (Initiates)."))
        .entry(names("terminates", "Beliefs and desires that end (Terminates)."))
}

fn plans() -> Field {
    let steps = Field::new("steps", FieldKind::Sequence, "Its actions, in order.")
        .entry(text("happens", "The action, which is emitted as the step starts."))
        .entry(Field::seconds("lasts", "The least time that it takes.").default(0.0).late())
        .entry(Field::signal("until", "It goes on until this is true.").default(1.0).late())
        .entry(
            Field::seconds("within", "The plan fails if the step is not done in this time.")
                .default(f64::INFINITY)
                .late(),
        )
        .entry(names("fails_on", "The plan fails if one of these `events` happens meanwhile."));
    Field::new("plans", FieldKind::Records, "The intentions, by name. One runs at a time.")
        .example(r#"{ wave = { desire = "Greet", steps = [{ happens = "Wave", lasts = 2 }] } }"#)
        .optional()
        .entry(text("desire", "The desire that it serves, and that its success ends."))
        .entry(names(
            "dominant",
            "It is chosen only while one of these emotions is the strongest that holds.",
        ))
        .entry(holds())
        .entry(names("drops", "Beliefs that end if it fails."))
        .entry(super::action_details().into_iter().fold(steps, Field::entry))
}

const ENDINGS: [&str; 2] = ["fails", "succeeds"];

/// A condition's fluent, and whether that must hold.
fn condition(text: &str) -> (&str, bool) {
    text.strip_prefix("not ").map_or((text, true), |name| (name.trim(), false))
}

fn define(definer: &mut Definer) {
    let given = definer.given;
    let plans = given.records("plans");
    let [emotions, events, beliefs, desires] =
        ["emotions", "events", "beliefs", "desires"].map(|field| given.keys(field));
    for name in &emotions {
        definer.claim(given, "emotions", name);
    }
    for name in &events {
        definer.claim(given, "events", name);
    }
    for name in &beliefs {
        definer.output(given, "beliefs", name, "A belief: 1 while it holds.");
    }
    for name in &desires {
        definer.output(given, "desires", name, "A desire: 1 while it holds.");
    }
    for plan in plans {
        definer.output(given, "plans", plan.name(), "A plan: 1 while it runs.");
    }
    let changeable = [&beliefs[..], &desires].concat();
    let fluents = [&emotions[..], &beliefs, &desires].concat();
    let mut actions = Vec::new();
    for plan in plans {
        definer.check((plan, "desire"), [plan.text("desire")], "desire", &desires);
        definer.check((plan, "dominant"), plan.names("dominant"), "emotion", &emotions);
        definer.check((plan, "drops"), plan.names("drops"), "belief", &beliefs);
        if plan.records("steps").is_empty() {
            definer.refuse(plan, "steps", "a plan needs at least one step".to_owned());
        }
        for step in plan.records("steps") {
            definer.check((step, "fails_on"), step.names("fails_on"), "event", &events);
            if !actions.contains(&step.text("happens")) {
                actions.push(step.text("happens"));
                definer.output(step, "happens", step.text("happens"), "An action: 1 while it goes on.");
            }
        }
    }
    let endings: Vec<String> =
        plans.iter().flat_map(|plan| ENDINGS.map(|ending| format!("{}.{ending}", plan.name()))).collect();
    let happenings = [events, actions, endings.iter().map(String::as_str).collect()].concat();
    for rule in given.records("rules") {
        definer.check((rule, "happens"), [rule.text("happens")], "event or action", &happenings);
        for field in ["initiates", "terminates"] {
            definer.check((rule, field), rule.names(field), "belief or desire", &changeable);
        }
    }
    for record in plans.iter().chain(given.records("rules")) {
        definer.check(
            (record, "holds"),
            record.names("holds").map(|text| condition(text).0),
            "emotion, belief or desire",
            &fluents,
        );
    }
}

/// Conditions by name; a name is true where any of its conditions is.
#[derive(Default)]
struct Truths(HashMap<String, Vec<Value>>);

impl Truths {
    fn add(&mut self, name: &str, condition: Value) {
        self.0.entry(name.to_owned()).or_default().push(condition);
    }

    fn any<'n>(&self, b: &mut Builder, names: impl IntoIterator<Item = &'n str>) -> Value {
        b.any(&names.into_iter().filter_map(|name| self.0.get(name)).flatten().copied().collect::<Vec<_>>())
    }

    /// Whether a rule's or a plan's `holds` is met.
    fn meet(&self, b: &mut Builder, table: &Table) -> Value {
        let met = |(name, must_hold)| {
            let holds = self.any(b, [name]);
            if must_hold { holds } else { b.not(holds) }
        };
        let conditions: Vec<Value> = table.names("holds").map(condition).map(met).collect();
        b.all(&conditions)
    }
}

#[derive(Default)]
struct Mind {
    holds: Truths,
    dominant: Truths,
    happens: Truths,
    terminated: Truths,
    doing: Truths,
}

fn build(b: &mut Builder) {
    let mut mind = Mind::default();
    let first = b.is_first_step();
    mind.feel(b);
    for (name, pulse) in b.scalars("events") {
        mind.happens.add(name, pulse);
    }
    let mut fluents = Vec::new();
    for (name, initially) in [b.scalars("beliefs"), b.scalars("desires")].concat() {
        let cell = b.state_of(name, "holds", Start::Fixed(0.0));
        let initially = b.all(&[initially]);
        let holds = b.choose(first, initially, cell.now);
        mind.holds.add(name, holds);
        b.output(name, holds);
        fluents.push((name, cell, holds));
    }
    mind.pursue(b);
    let mut initiated = Truths::default();
    for rule in b.given().records("rules") {
        let conditions = [mind.happens.any(b, [rule.text("happens")]), mind.holds.meet(b, rule)];
        let applies = b.all(&conditions);
        for name in rule.names("initiates") {
            initiated.add(name, applies);
        }
        for name in rule.names("terminates") {
            mind.terminated.add(name, applies);
        }
    }
    for (name, cell, holds) in fluents {
        let causes = [holds, initiated.any(b, [name]), mind.terminated.any(b, [name])];
        let next =
            b.map(causes, |[holds, begins, ends]| flag(is_true(begins) | (is_true(holds) & !is_true(ends))));
        b.update(cell, next);
    }
}

impl Mind {
    /// Of two as strong, the earlier dominates.
    fn feel(&mut self, b: &mut Builder) {
        let emotions = b.scalars("emotions");
        let threshold = b.field("threshold");
        let strengths: Vec<Value> = emotions.iter().map(|&(_, strength)| strength).collect();
        let strongest = b.fold(&strengths, crate::math::max);
        let mut is_found = b.number(0.0);
        for (name, strength) in emotions {
            let [holds, dominates, found] =
                b.map_many([strength, threshold, strongest, is_found], |[x, threshold, strongest, found]| {
                    let dominates = (x > threshold) & (x == strongest) & !is_true(found);
                    [flag(x > threshold), flag(dominates), flag(dominates | is_true(found))]
                });
            self.holds.add(name, holds);
            self.dominant.add(name, dominates);
            is_found = found;
        }
    }

    /// Runs the present plan, or chooses one.
    fn pursue(&mut self, b: &mut Builder) {
        let plans = b.given().records("plans");
        let lasted = b.state("lasted", 0.0);
        let courses: Vec<Course> = plans.iter().map(|plan| self.follow(b, plan, lasted.now)).collect();
        let staying: Vec<Value> =
            courses.iter().flat_map(|course| &course.steps).map(|step| step.stays).collect();
        let goes_on = b.any(&staying);
        let longer =
            b.map([goes_on, lasted.now], |[goes_on, lasted]| pick(is_true(goes_on), lasted + 1.0, 0.0));
        b.update(lasted, longer);

        let mut is_busy = b.any(&courses.iter().map(|course| course.is_running).collect::<Vec<_>>());
        let mut by_preference: Vec<(&Table, &Course)> = plans.iter().zip(&courses).collect();
        by_preference.sort_by_key(|(plan, _)| plan.names("dominant").next().is_none());
        for (plan, course) in by_preference {
            let mut conditions = vec![b.not(is_busy), course.may_start, self.holds.meet(b, plan)];
            if plan.names("dominant").next().is_some() {
                conditions.push(self.dominant.any(b, plan.names("dominant")));
            }
            let is_chosen = b.all(&conditions);
            is_busy = b.any(&[is_busy, is_chosen]);
            // A step is reached when the one before it ends well.
            let mut arrives = is_chosen;
            for step in &course.steps {
                let next = b.any(&[step.stays, arrives]);
                b.update(step.cell, next);
                arrives = step.is_done;
            }
        }
        for step in plans.iter().flat_map(|plan| plan.records("steps")) {
            if let Some(conditions) = self.doing.0.remove(step.text("happens")) {
                let is_doing = b.any(&conditions);
                b.output(step.text("happens"), is_doing);
            }
        }
    }

    fn follow(&mut self, b: &mut Builder, plan: &Table, lasted: Value) -> Course {
        let is_desired = self.holds.any(b, [plan.text("desire")]);
        let is_new = b.not(lasted);
        let mut steps = Vec::new();
        for step in plan.records("steps") {
            let cell = b.state_of(&format!("{}.{}", plan.name(), step.name()), "at", Start::Fixed(0.0));
            let is_current = b.all(&[cell.now, is_desired]);
            let starts = b.all(&[is_current, is_new]);
            b.emit_from(starts, step, "happens");
            self.happens.add(step.text("happens"), starts);
            self.doing.add(step.text("happens"), is_current);

            let [lasts, until, within] =
                ["lasts", "until", "within"].map(|field| b.scalar(step, field).unwrap_or(is_new));
            let least = b.whole_steps(lasts);
            let most = b.whole_steps(within);
            let is_upset = self.happens.any(b, step.names("fails_on"));
            let [stays, is_done, fails] =
                b.map_many([is_current, lasted, least, most, until, is_upset], outcome);
            steps.push(PlanStep { cell, is_current, stays, is_done, fails });
        }
        let fails = b.any(&Vec::from_iter(steps.iter().map(|step| step.fails)));
        let succeeds = steps[steps.len() - 1].is_done;
        let is_running = b.any(&Vec::from_iter(steps.iter().map(|step| step.is_current)));
        for (ending, pulse) in ENDINGS.into_iter().zip([fails, succeeds]) {
            self.happens.add(&format!("{}.{ending}", plan.name()), pulse);
        }
        for belief in plan.names("drops") {
            self.terminated.add(belief, fails);
        }
        self.terminated.add(plan.text("desire"), succeeds);
        b.output(plan.name(), is_running);

        let has_failed = b.state_of(plan.name(), "failed", Start::Fixed(0.0));
        let [stays_failed, may_start] =
            b.map_many([has_failed.now, fails, is_desired], |[earlier, now, is_desired]| {
                let has_failed = is_true(earlier) | is_true(now);
                [flag(has_failed & is_true(is_desired)), flag(!has_failed & is_true(is_desired))]
            });
        b.update(has_failed, stays_failed);
        Course { steps, is_running, may_start }
    }
}

/// Whether a plan stays at a step, whether the step ends well, and whether it fails.
#[inline(always)]
fn outcome([is_current, lasted, least, most, until, is_upset]: [f64; 6]) -> [f64; 3] {
    let is_current = is_true(is_current);
    let is_done = !is_true(is_upset) & is_true(until) & (lasted + 1.0 >= least);
    let fails = is_true(is_upset) | (!is_done & (lasted + 1.0 >= most));
    [flag(is_current & !is_done & !fails), flag(is_current & is_done), flag(is_current & fails)]
}

/// Where one plan stands.
struct Course {
    steps: Vec<PlanStep>,
    is_running: Value,
    may_start: Value,
}

struct PlanStep {
    /// Whether the plan is at it.
    cell: State,
    /// Whether it is, and is still desired.
    is_current: Value,
    stays: Value,
    is_done: Value,
    fails: Value,
}
