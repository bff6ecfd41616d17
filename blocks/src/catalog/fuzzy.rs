use std::sync::Arc;

use crate::circuit::Start;
use crate::declare::args::Arg;
use crate::declare::builder::instance::Refusal;
use crate::declare::definer::Definer;
use crate::fuzzy::{self, Dialect, Options, RuleBase, Spikes, port_name};
use crate::math::{flag, is_true};
use crate::{BlockType, Builder, Family, Field, FieldKind, Output, State, Value};

pub fn declare() -> BlockType {
    declare_with(|definer| define(definer, Spikes::Kept))
}

pub fn declare_as_in_format_1() -> BlockType {
    declare_with(|definer| define(definer, Spikes::Missed))
}

fn declare_with(define: fn(&mut Definer)) -> BlockType {
    BlockType::new("fuzzy", Family::Rules, build)
        .other_names("fuzzy logic controller, rules, mamdani, sugeno")
        .summary("Fuzzy rules from a file in the Fuzzy Control Language, or from MATLAB's `.fis`.")
        .icon("0,5 33,95 66,5; 33,5 66,95 100,5")
        .equations(
            "while when > 0: the outputs are what the rules make of in\n\
             else they are held",
        )
        .field(Field::new("file", FieldKind::File, "The file of rules."))
        .field(
            Field::new(
                "in",
                FieldKind::Values,
                "A signal for each input variable, by name or in the file's order.",
            )
            .or_list()
            .optional()
            .example("{ noise = 0 }"),
        )
        .field(Field::signal("when", "Evaluates the rules while true.").default(1.0))
        .field(Field::signal("initial", "The outputs before the first evaluation.").default(0.0))
        .field(
            Field::new("block", FieldKind::Text, "The function block, if not the file's first.").optional(),
        )
        .field(Field::new(
            "dialect",
            FieldKind::Choice(&["inferred", "jfuzzylogic", "fuzzylite"]),
            "Whose reading of FCL counts.",
        ))
        .field(
            Field::new(
                "resolution",
                FieldKind::Count,
                "The samples over an output's range: 1000, or 101 for `.fis`.",
            )
            .optional(),
        )
        .defined_by(
            define,
            "One for each output variable, and one for each input variable with its value when last \
             evaluated.",
        )
}

fn define(definer: &mut Definer, spikes: Spikes) {
    let given = definer.given;
    let resolution = if let Some(&Arg::Count(count)) = given.get("resolution") { Some(count) } else { None };
    let text = given.text("file");
    let dialect = Dialect::named(given.text("dialect"));
    let base = match fuzzy::read(text, Options { block: given.text("block"), dialect, resolution, spikes }) {
        Ok(base) => base,
        Err(mistakes) => {
            return definer.refusals.extend(mistakes.into_iter().map(|mistake| Refusal {
                choices: Some((text[mistake.span.clone()].to_owned(), mistake.choices)),
                span: Some(mistake.span),
                ..Refusal::new("file", mistake.cause)
            }));
        }
    };
    let inputs: Vec<&str> = base.inputs().iter().map(|input| &*input.name).collect();
    check_inputs(definer, &inputs);
    for output in base.outputs() {
        definer.output(given, "file", &port_name(&output.name), "An output variable.");
    }
    for input in inputs {
        definer.claim(given, "file", &port_name(input));
        let doc = "An input, as last evaluated; before that, as it is.";
        definer.block.outputs.push(Output { repeats_field: true, ..Output::new(port_name(input), doc) });
    }
    definer.block.definition = Some(Arc::new(base));
}

fn check_inputs(definer: &mut Definer, inputs: &[&str]) {
    let given = definer.given;
    if let Some(Arg::List(signals)) = given.get("in") {
        if signals.len() != inputs.len() {
            let cause =
                format!("it lists {}, but the file's inputs are `{}`", signals.len(), inputs.join("`, `"));
            definer.refuse(given, "in", cause);
        }
        return;
    }
    let wired = given.keys("in");
    definer.check((given, "in"), wired.iter().copied(), "input variable", inputs);
    // A misspelt input has had its error, and is not also missing.
    for missing in inputs.iter().filter(|input| !wired.contains(input)).skip(definer.refusals.len()) {
        let cause = format!("the input variable `{missing}` has no signal; add `{missing} = ...`");
        definer.refuse(given, "in", cause);
    }
}

fn build(b: &mut Builder) {
    let Some(base) = b.definition::<RuleBase>() else { return };
    let [when, initial] = b.fields(["when", "initial"]);
    let mut inputs = b.operands("in");
    let named = b.scalars("in");
    for input in base.inputs() {
        inputs.extend(named.iter().find(|(name, _)| *name == input.name).map(|&(_, value)| value));
    }
    if b.fixed(when).is_some_and(is_true) && !base.has_memory() {
        // Its state then only saves work.
        b.make_continuous();
    }
    let held: Vec<State> =
        base.variables.iter().map(|variable| b.state_of(&variable.name, "held", Start::Fixed(0.0))).collect();
    // A new rule base starts afresh, even where the inputs stay as they were.
    let source = ["file", "block", "dialect"].map(|field| b.given().text(field)).concat();
    let edition = format!("{:x}", crate::random::key(base.resolution as u64, &source));
    let is_fresh = b.state_of(&edition, "fresh", Start::Fixed(1.0));

    let mut has_changed = if base.has_memory() { b.number(1.0) } else { is_fresh.now };
    for (&input, last) in inputs.iter().zip(&held) {
        has_changed = b.map([has_changed, input, last.now], |[so_far, now, last]| {
            flag(is_true(so_far) | (now.to_bits() != last.to_bits()))
        });
    }
    let due = b.all(&[when, has_changed]);
    let due = b.while_running(due);
    let cells = [&held[..], &[is_fresh]].concat();
    let standing: Vec<Value> = cells.iter().map(|cell| cell.now).collect();
    let rules = base.clone();
    let results = b.routine(due, &standing, &inputs, base.scratch_size(), move |inputs, results, scratch| {
        let is_first = is_true(std::mem::take(&mut results[rules.variables.len()]));
        results[..inputs.len()].copy_from_slice(inputs);
        rules.evaluate(inputs, &mut results[inputs.len()..rules.variables.len()], is_first, scratch);
    });
    for (&cell, &result) in cells.iter().zip(&results) {
        b.update_unguarded(cell, result);
    }
    for (index, (variable, &result)) in base.variables.iter().zip(&results).enumerate() {
        let shown = b.choose(results[held.len()], inputs.get(index).copied().unwrap_or(initial), result);
        b.output(&port_name(&variable.name), shown);
    }
}
