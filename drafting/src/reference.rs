//! The block reference, made from the blocks' declarations.

use std::fmt::Write;

use reflexa_runtime::Error;
use reflexa_runtime::blocks::{BlockType, Field, FieldKind, core_blocks};
use reflexa_source::suggest::{listed, suggestion};

pub const LEGEND: &str = "\
`h` is the step size, `k` the number of the step, `x` the block's state and `x'` its next state.
`steps(s)` is `ceil(s / h - 1e-6)`. True means above 0. A numeric field takes a number, a parameter,
a wire or a formula. A fixed value outside its limits is an error; a wired one is clamped to them.
A field marked † is read only to update state, so a feedback loop may pass through it.
";

/// One line for each type of block.
pub fn overview() -> String {
    let mut text = String::new();
    for family in core_blocks().chunk_by(|a, b| a.family == b.family) {
        _ = writeln!(text, "{}", family[0].family.title());
        for block in family {
            _ = writeln!(text, "  {:18}{}", block.name, block.summary);
        }
        text.push('\n');
    }
    text + "`reflexa blocks TYPE` gives a block's fields and equations.\n"
}

/// All about one type of block, as plain text.
pub fn describe(name: &str) -> Result<String, Error> {
    let blocks = core_blocks();
    let Some(block) = blocks.iter().find(|block| block.name == name) else {
        let help = suggestion(name, blocks.iter().map(|block| block.name));
        return Err(Error::new(format!("there is no block type `{name}`")).with_help(help));
    };
    let mut text = format!("{name}: {}\n\n", block.summary);
    for line in block.equations.lines() {
        _ = writeln!(text, "    {line}");
    }
    if !block.fields.is_empty() {
        text += "\nFields\n";
    }
    for (label, field) in labelled(&block.fields, "") {
        _ = writeln!(text, "  {label:13} {}", field.doc);
        _ = writeln!(text, "  {:14}{}; {}", "", takes(field), default(field));
    }
    if !block.outputs.is_empty() {
        text += "\nOutputs\n";
    }
    for output in &block.outputs {
        _ = writeln!(text, "  {:14}{}", output.name, output.doc);
    }
    Ok(text + &further_outputs(block) + "\n" + LEGEND)
}

/// The whole reference, as Markdown.
pub fn markdown() -> String {
    let mut text = format!("# Blocks\n\n<!-- Made by `reflexa blocks --markdown`. -->\n\n{LEGEND}\n");
    text += "| Family | Blocks |\n|---|---|\n";
    let blocks = core_blocks();
    let families = || blocks.chunk_by(|a, b| a.family == b.family);
    for family in families() {
        let links: Vec<String> = family.iter().map(|block| format!("[{0}](#{0})", block.name)).collect();
        _ = writeln!(text, "| {} | {} |", family[0].family.title(), links.join(", "));
    }
    for family in families() {
        _ = writeln!(text, "\n## {}", family[0].family.title());
        for block in family {
            push_section(&mut text, block);
        }
    }
    text
}

fn push_section(text: &mut String, block: &BlockType) {
    _ = writeln!(text, "\n### {}\n\n{}\n\n```text\n{}\n```", block.name, block.summary, block.equations);
    if !block.fields.is_empty() {
        *text += "\n| Field | Takes | If left out | Meaning |\n|---|---|---|---|\n";
    }
    for (label, field) in labelled(&block.fields, "") {
        let default = default(field);
        let default = default.trim_start_matches("default ");
        _ = writeln!(text, "| {label} | {} | {default} | {} |", takes(field), field.doc);
    }
    if !block.outputs.is_empty() {
        *text += "\n| Output | Meaning |\n|---|---|\n";
    }
    for output in &block.outputs {
        _ = writeln!(text, "| {} | {} |", output.name, output.doc);
    }
    *text += &further_outputs(block);
}

/// The fields, each followed by those of the tables in it.
pub fn labelled<'a>(fields: &'a [Field], prefix: &str) -> Vec<(String, &'a Field)> {
    let mut all = Vec::new();
    for field in fields {
        let path = format!("{prefix}{}", field.name);
        let late_mark = if field.late { " †" } else { "" };
        let entry = if field.kind == FieldKind::Records { ".NAME." } else { "[]." };
        all.push((format!("{path}{late_mark}"), field));
        all.extend(labelled(&field.entries, &format!("{path}{entry}")));
    }
    all
}

fn further_outputs(block: &BlockType) -> String {
    match block.further_outputs {
        "" => String::new(),
        further => {
            format!("\nOutputs that its fields decide: {}{}\n", further[..1].to_lowercase(), &further[1..])
        }
    }
}

pub fn takes(field: &Field) -> String {
    let kind = match field.kind {
        FieldKind::Choice(words) => return listed(words),
        FieldKind::Operands | FieldKind::Rows => "a list of signals",
        FieldKind::Values if field.may_be_list => "a table or a list of signals",
        FieldKind::Values => "a table of signals",
        FieldKind::Flag => "true or false",
        FieldKind::Text => "text",
        FieldKind::Words => "a table of texts",
        FieldKind::Points => "a list of pairs",
        FieldKind::Count => "a whole number",
        FieldKind::Names => "a name, or a list of them",
        FieldKind::File => "a path",
        FieldKind::Records => "a table for each name",
        FieldKind::Sequence => "a list of tables",
        _ if field.steady => "a number or parameter",
        _ => "a signal",
    };
    let unit = if field.unit.is_empty() { String::new() } else { format!(" in {}", field.unit) };
    match (field.min.is_finite(), field.max.is_finite()) {
        (true, true) => format!("{kind}{unit}, from {} to {}", field.min, field.max),
        (true, false) => format!("{kind}{unit}, from {}", field.min),
        (false, true) => format!("{kind}{unit}, up to {}", field.max),
        (false, false) => format!("{kind}{unit}"),
    }
}

pub fn default(field: &Field) -> String {
    match (field.kind, field.default.as_deref()) {
        (FieldKind::Choice([first, ..]), _) => format!("default `{first}`"),
        (FieldKind::Flag, _) => "default false".to_owned(),
        (_, Some([number])) => format!("default {number}"),
        (_, Some(numbers)) => format!("default {numbers:?}").replace(".0", ""),
        _ if field.required => "required".to_owned(),
        _ => "optional".to_owned(),
    }
}
