use std::sync::Arc;

use crate::circuit::Start;
use crate::declare::args::Arg;
use crate::declare::builder::instance::Refusal;
use crate::declare::definer::Definer;
use crate::fuzzy::{self, Dialect, Options, RuleBase, Spikes};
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
        .summary("Fuzzy rules from a file in IEC 61131-7's Fuzzy Control Language.")
        .icon("0,5 33,95 66,5; 33,5 66,95 100,5")
        .equations(
            "while when > 0: the outputs are what the rules make of in\n\
             else they are held",
        )
        .field(Field::new("file", FieldKind::File, "The FCL file."))
        .field(
            Field::new("in", FieldKind::Values, "A signal for each input variable.")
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
            "Whose reading of the language counts.",
        ))
        .field(
            Field::new("resolution", FieldKind::Count, "The samples over an output's range.").default(1000.0),
        )
        .defined_by(
            define,
            "One for each output variable, and one for each input variable with its value when last \
             evaluated.",
        )
}

/// fuzzylite allows points in a name, and a digit at its start.
fn port(name: &str) -> String {
    format!("{}{}", if name.starts_with(char::is_numeric) { "_" } else { "" }, name.replace('.', "_"))
}

fn define(definer: &mut Definer, spikes: Spikes) {
    let given = definer.given;
    let resolution = if let Some(&Arg::Count(count)) = given.get("resolution") { count } else { 1 };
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
    let wired = given.keys("in");
    definer.check((given, "in"), wired.iter().copied(), "input variable", &inputs);
    // A misspelt input has had its error, and is not also missing.
    for missing in inputs.iter().filter(|input| !wired.contains(input)).skip(definer.refusals.len()) {
        definer.refuse(
            given,
            "in",
            format!("the input variable `{missing}` has no signal; add `{missing} = ...`"),
        );
    }
    for output in base.outputs() {
        definer.output(given, "file", &port(&output.name), "An output variable.");
    }
    for input in inputs {
        definer.claim(given, "file", &port(input));
        definer.block.outputs.push(Output {
            name: port(input).into(),
            doc: "An input, as last evaluated; before that, as it is.",
            pulse: false,
            repeats_field: true,
        });
    }
    definer.block.definition = Some(Arc::new(base));
}

fn build(b: &mut Builder) {
    let Some(base) = b.definition::<RuleBase>() else { return };
    let [when, initial] = b.fields(["when", "initial"]);
    let wired = b.scalars("in");
    let find =
        |name: &str| wired.iter().find(|(known, _)| *known == name).map_or(initial, |&(_, value)| value);
    let inputs: Vec<Value> = base.inputs().iter().map(|input| find(&input.name)).collect();
    let held: Vec<State> =
        base.variables.iter().map(|variable| b.state_of(&variable.name, "held", Start::Fixed(0.0))).collect();
    // A new rule base starts afresh, even where the inputs stay as they were.
    let source = ["file", "block", "dialect"].map(|field| b.given().text(field)).concat();
    let edition = format!("{:x}", crate::random::key(b.count("resolution") as u64, &source));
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
        b.output(&port(&variable.name), shown);
    }
}
