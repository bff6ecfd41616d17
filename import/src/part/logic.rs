//! The blocks that decide and choose.

use reflexa_source::text::split_list;

use super::{Outcome, Part, routing};
use crate::draft::Draft;
use crate::matlab::{Binding, Class, Scope, evaluate};
use crate::signal::Shape;
use crate::term::Term;

fn give_choice(part: &mut Part, when: &Term, [then, otherwise]: [usize; 2]) -> Outcome {
    let choice = Draft::new("switch").set("when", when).set("then", &part.input(then));
    let choice = choice.set("else", &part.input(otherwise));
    part.give_as(choice, part.shape_like(then))
}

pub fn switch(part: &mut Part) -> Outcome {
    let control = part.input(1);
    let when = match part.text("Criteria", "u2 >= Threshold") {
        _ if part.signal(1).shape.class == Class::Boolean => control.truth(),
        "u2 >= Threshold" => control.compare(">=", part.operand("Threshold", "0")?),
        "u2 > Threshold" => control.compare(">", part.operand("Threshold", "0")?),
        "u2 ~= 0" => control.truth(),
        _ => return part.refuse("Criteria"),
    };
    give_choice(part, &when, [0, 2])
}

pub fn manual_switch(part: &mut Part) -> Outcome {
    let is_up = part.text("sw|CurrentSetting", "1") == "1";
    give_choice(part, &f64::from(is_up).into(), [0, 1])
}

/// For each case of a list such as `{1, [2 3]}`, whether the control is it. Its fraction is cut off.
fn matches(part: &mut Part, key: &str, list: &str) -> Outcome<Vec<Term>> {
    let mut control = part.input(0);
    if !control.is_flag {
        control = part.add_formula("control", &(control.apply("sign") * control.apply("abs").apply("floor")));
    }
    let mut matches = Vec::new();
    for case in split_list(list.trim_start_matches('{').trim_end_matches('}')) {
        let values = evaluate(case, part.site.scope).map_err(|cause| part.unreadable(key, &cause))?;
        matches.push(Term::any(values.elements.iter().map(|value| control.compare("==", value))));
    }
    Ok(matches)
}

pub fn multiport_switch(part: &mut Part) -> Outcome {
    let order = part.text("DataPortOrder", "One-based contiguous");
    let first = usize::from(!order.starts_with("Zero") && !part.block.is_on("zeroidx"));
    let list = match (order, part.count("Inputs", "3")?) {
        ("Specify indices", _) => part.text("DataPortIndices", "{1,2,3}").to_owned(),
        (_, 1) if part.text("DataPortForDefault", "Last data port") == "Last data port" => {
            routing::refuse_matrix(&part.signal(1))?;
            let index = part.input(0).apply("floor") - first as f64;
            let pick = Draft::new("select").set("in", &part.input(1)).set("index", &index);
            return part.give_as(pick, Shape::default());
        }
        (_, count) => (first..first + count).map(|index| index.to_string()).collect::<Vec<_>>().join(","),
    };
    let mut matches = matches(part, "DataPortIndices", &list)?;
    if part.text("DataPortForDefault", "Last data port") == "Last data port" {
        matches.pop();
    }
    let mut result = part.input(matches.len() + 1);
    for (index, is_case) in matches.iter().enumerate().rev() {
        result = is_case.choose(part.input(index + 1), result);
    }
    part.give_as(Draft::formula(&result), part.shape_like(1))
}

pub fn operator(part: &mut Part) -> Outcome {
    let operator = part.text("Operator", "AND");
    let mut shape = Shape { is_flag: true, ..part.shape() };
    if operator == "NOT" {
        let condition = part.input(0).truth();
        return part.give_as(Draft::new("not").set("in", &condition), shape);
    }
    let operands = match part.count("Inputs", "2")? {
        1 => {
            shape = Shape { is_flag: true, ..Shape::default() };
            part.signal(0).matrix().elements.to_vec()
        }
        count => part.first_inputs(count),
    };
    let truths: Vec<Term> = operands.iter().map(Term::truth).collect();
    let count = truths.iter().fold(Term::from(0.0), |count, truth| count + truth);
    let parity = Term::call("mod", &[&count, &2.0.into()]);
    let draft = match operator {
        "AND" => Draft::new("and").set("in", &truths),
        "OR" => Draft::new("or").set("in", &truths),
        "NAND" => Draft::formula(&truths.iter().fold(Term::from(1.0), |all, truth| all.and(truth)).not()),
        "NOR" => Draft::formula(&Term::any(truths).not()),
        "XOR" => Draft::formula(&parity),
        "NXOR" => Draft::formula(&parity.not()),
        _ => return part.refuse("Operator"),
    };
    part.give_as(draft, shape)
}

pub fn comparison(part: &mut Part) -> Outcome {
    let u = part.input(0);
    let symbol =
        part.text("relop|Operator", if part.block.kind == "RelationalOperator" { ">=" } else { "<=" });
    let result = match symbol {
        "isNaN" => u.compare("!=", &u),
        "isInf" => u.apply("abs").compare("==", f64::INFINITY),
        "isFinite" => u.apply("abs").compare("<", f64::INFINITY),
        "<" | "<=" | ">" | ">=" | "==" | "~=" => {
            let other = match part.block.kind.as_str() {
                "Compare To Zero" => 0.0.into(),
                "Compare To Constant" => part.operand("const", "3")?,
                _ => part.input(1),
            };
            u.compare(&symbol.replace('~', "!"), other)
        }
        _ => return part.refuse("relop|Operator"),
    };
    part.give_formula(&result)
}

pub fn relay(part: &mut Part) -> Outcome {
    let relay = Draft::new("relay").set("in", &part.input(0));
    let relay = relay.set("on_at", &part.setting("OnSwitchValue", "eps")?);
    let relay = relay.set("off_at", &part.setting("OffSwitchValue", "eps")?);
    let on = part.operand("OnOutputValue", "1")?;
    let off = part.operand("OffOutputValue", "0")?;
    if on.is(1.0) && off.is(0.0) {
        return part.give(relay);
    }
    let is_on = part.add("relay", relay);
    part.give(Draft::new("switch").set("when", &is_on).set("then", &on).set("else", &off))
}

/// Only the first condition that holds counts. The last output is true where none does.
fn give_branches(part: &mut Part, conditions: Vec<Term>) -> Outcome {
    let mut is_taken = Term::from(0.0);
    let mut branches = Vec::new();
    for condition in conditions.into_iter().chain([1.0.into()]) {
        branches.push(is_taken.not().and(&condition));
        is_taken = is_taken.or(&condition);
    }
    let slices = (0..branches.len()).map(|index| (index, Shape { is_flag: true, ..Shape::default() }));
    part.give_slices(Draft::formula(&branches), slices.collect())
}

pub fn conditions(part: &mut Part) -> Outcome {
    let mut scope = Scope::within(part.site.scope);
    for index in 0..part.count("NumInputs", "1")? {
        scope.bind(&format!("u{}", index + 1), Binding::Formula(part.signal(index).matrix()));
    }
    let others = split_list(part.text("ElseIfExpressions", "")).filter(|text| !text.is_empty());
    let read = |text| evaluate(text, &scope)?.scalar().cloned();
    let conditions: Outcome<_> =
        [part.text("IfExpression", "u1 > 0")].into_iter().chain(others).map(read).collect();
    let conditions = conditions.map_err(|cause| part.unreadable("IfExpression", &cause))?;
    give_branches(part, conditions)
}

pub fn cases(part: &mut Part) -> Outcome {
    let matches = matches(part, "CaseConditions", part.text("CaseConditions", "{1}"))?;
    give_branches(part, matches)
}

/// The condition of the subsystem behind each input follows the inputs themselves.
pub fn merge(part: &mut Part) -> Outcome {
    let count = part.count("Inputs", "2")?;
    if part.inputs.len() != 2 * count {
        return Err("it merges what does not come straight from enabled or action subsystems".to_owned());
    }
    let are_running: Vec<Term> =
        (count..2 * count).map(|index| part.input(index).compare(">", 0.0)).collect();
    let mut written = part.input(0);
    for (index, is_running) in are_running.iter().enumerate().skip(1) {
        written = is_running.choose(part.input(index), written);
    }
    let mut merged = Draft::new("hold").set("in", &written).set("when", &Term::any(are_running));
    if part.text("InitialOutput", "[]") != "[]" {
        merged = merged.set("initial", &part.setting("InitialOutput", "0")?);
    }
    part.give_as(merged, part.shape_like(0))
}

pub fn ending(part: &mut Part) -> Outcome {
    let condition = part.input(0).truth();
    if part.block.kind == "Stop" {
        part.add("stop", Draft::new("stop").set("when", &condition));
    } else {
        part.expect("Enabled", "on")?;
        part.expect("StopWhenAssertionFail", "on")?;
        part.add("check", Draft::new("assert").set("in", &condition));
    }
    Ok(())
}
