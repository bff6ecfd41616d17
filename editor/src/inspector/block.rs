//! The fields and outputs of a block or a subsystem.

use egui::{RichText, Ui};
use reflexa_drafting::document::edit::Entry;
use reflexa_drafting::document::outline::{CATALOG, Key, Outline, Part};
use reflexa_drafting::document::toml::{find, keys};
use reflexa_drafting::document::value;
use reflexa_runtime::blocks::fuzzy::RuleBase;
use reflexa_runtime::blocks::hosting::definition;
use reflexa_runtime::blocks::{BlockType, FieldKind};
use toml_edit::{InlineTable, Item, Value};

use super::form::{About, Form};
use super::member::in_force;
use super::points::Points;
use super::{field, response, rules};
use crate::context::Page;
use crate::widgets::{hint, one_line, section};

pub fn show(ui: &mut Ui, form: &mut Form) {
    let item = find(form.cx.outline.root(), &form.key.path()).cloned().unwrap_or_default();
    let known = if let Some(used) = form.cx.subsystem(&form.key.name) {
        subsystem(ui, form, used)
    } else if let Some(block) = form.cx.workspace.type_of(&form.cx.address, &form.key.name) {
        typed(ui, form, block)
    } else if find(&item, &["use"]).is_some() {
        return form.text(ui, "use", ("use", &Entry::Whole), "A path from this file, or a bundled diagram");
    } else {
        let types: Vec<&str> = CATALOG.iter().map(|block| block.name).collect();
        return form.choice(ui, "type", &types, "");
    };
    let is_stray = |key: &&String| !known.contains(key) && !["type", "use", "doc"].contains(&key.as_str());
    for stray in keys(&item, &[]).iter().filter(is_stray) {
        if ui.button(format!("Remove the unknown field {stray}")).clicked() {
            form.set(stray, &Entry::Whole, None);
        }
    }
    section(ui, "Remark");
    form.prose(ui, "doc", "Why it is here");
}

/// Gives the names of its fields.
fn typed(ui: &mut Ui, form: &mut Form, block: &BlockType) -> Vec<String> {
    hint(ui, &format!("{}: {}", block.name, block.summary));
    ui.horizontal(|ui| buttons(ui, form, block));
    if block.name == "fuzzy" {
        ui.horizontal(|ui| rules::buttons(ui, form));
    }
    if let Some(base) = definition::<RuleBase>(block).filter(|_| form.cx.marks_on(form.key).is_empty()) {
        rules::show(ui, form, &base);
    }
    response::show(ui, form, block.name);
    curve(ui, form, block);
    for declared in &block.fields {
        field::show(ui, form, declared, (declared.name, &Entry::Whole));
    }
    if !block.outputs.is_empty() {
        section(ui, "Outputs");
    }
    for output in &block.outputs {
        form.signal(ui, &output.name, &output.name, output.doc);
    }
    section(ui, "Equations");
    ui.add(egui::Label::new(RichText::new(block.equations).monospace().size(10.5).weak()).wrap());
    block.fields.iter().map(|field| field.name.to_owned()).collect()
}

fn buttons(ui: &mut Ui, form: &mut Form, block: &BlockType) {
    let page = match block.name {
        "state_machine" => Some(("Open the chart", Page::Chart(form.key.name.clone()))),
        "fuzzy" => Some(("Open the rules", Page::Rules(form.key.name.clone()))),
        _ => None,
    };
    for (title, page) in page.into_iter().chain([("Help", Page::Help(Some(block.name)))]) {
        if ui.button(title).accessible_name(format!("{title} of {}", form.key.name)).clicked() {
            form.cx.view.page = page;
        }
    }
    if !block.outputs.is_empty() {
        form.plot_switch(ui);
    }
}

/// For a block that is drawn as points.
fn curve(ui: &mut Ui, form: &mut Form, block: &BlockType) {
    let Some(field) = block.fields.iter().find(|field| field.kind == FieldKind::Points) else { return };
    let Some(points) = form.given(field.name, &Entry::Whole).as_ref().and_then(value::as_points) else {
        return;
    };
    let has_input = block.fields.iter().any(|field| field.name == "in");
    let curve = Points {
        name: &form.key.name,
        across: if has_input { "in" } else { "seconds" },
        points: &points,
        is_linear: form
            .given("between", &Entry::Whole)
            .is_none_or(|between| between.as_str() != Some("hold")),
        limits: (f64::NEG_INFINITY, f64::INFINITY),
        start: f64::NEG_INFINITY,
        now: if has_input { response::present_input(form) } else { form.cx.live.time() },
    };
    if let Some(changed) = curve.show(ui) {
        form.set(field.name, &Entry::Whole, Some(value::rows(changed.as_flattened(), Some(2))));
    }
}

/// Gives the names of its fields.
fn subsystem(ui: &mut Ui, form: &mut Form, used: &Outline) -> Vec<String> {
    ui.horizontal(|ui| {
        if ui.button("Open").on_hover_text("Or double-click it").clicked() {
            form.cx.view.enter(format!("{}{}/", form.cx.view.prefix, form.key.name));
        }
        form.plot_switch(ui);
        let title = used.root().get("title").and_then(Item::as_str).unwrap_or("");
        one_line(ui, RichText::new(title).weak());
    });
    let mut known = Vec::new();
    for (part, title) in [(Part::Input, "Inputs"), (Part::Param, "Parameters")] {
        let names = used.names(part);
        if !names.is_empty() {
            section(ui, title);
        }
        for name in names {
            let about = About::declared(used.root(), &Key::new(part, &name));
            form.value(ui, &name, (&name, &Entry::Whole), &about, true);
            if part == Part::Param && form.given(&name, &Entry::Whole).is_none() {
                let path = format!("{}{}/{name}", form.cx.view.prefix, form.key.name);
                in_force(ui, form.cx, &path);
            }
            known.push(name);
        }
    }
    section(ui, "When it runs");
    enable(ui, form);
    // An input or a param of one of these names has its line above.
    if !known.iter().any(|name| name == "trigger") {
        trigger(ui, form);
    }
    if !known.iter().any(|name| name == "reset") {
        let about = About::of("While true, all in it starts afresh in the next step.", "never");
        form.value(ui, "reset", ("reset", &Entry::Whole), &about, true);
    }
    known.extend(["enable", "every", "trigger", "reset"].map(str::to_owned));
    let about = About { unit: "s".to_owned(), ..About::of("Runs it at a slower rate.", "each step") };
    form.value(ui, "every", ("every", &Entry::Whole), &about, true);
    section(ui, "Outputs");
    for output in used.names(Part::Output) {
        form.signal(ui, &output, &output, "");
    }
    known
}

fn enable(ui: &mut Ui, form: &mut Form) {
    if condition(ui, form, "enable", &About::of("It runs only while this is true.", "always")) {
        option(ui, form, ("enable", "off"), "zero", "Outputs read 0 while it is off");
        option(ui, form, ("enable", "states"), "reset", "It starts afresh each time");
    }
}

fn trigger(ui: &mut Ui, form: &mut Form) {
    if condition(ui, form, "trigger", &About::of("It runs for one step when this turns true.", "none")) {
        option(ui, form, ("trigger", "on"), "falling", "When it turns false instead");
        option(ui, form, ("trigger", "on"), "both", "At both turns");
    }
}

/// It is a bare signal, or a table that has one as `when`. Says whether it is given.
fn condition(ui: &mut Ui, form: &mut Form, field: &str, about: &About) -> bool {
    let when = Entry::named("when");
    let entry = if form.given(field, &when).is_some() { when } else { Entry::Whole };
    form.value(ui, field, (field, &entry), about, true);
    form.given(field, &entry).is_some()
}

/// A box that puts `key = word` beside a condition's `when`.
fn option(ui: &mut Ui, form: &mut Form, (field, key): (&str, &str), word: &str, label: &str) {
    let Some(Ok(given)) = form.given(field, &Entry::Whole).map(Item::into_value) else { return };
    let mut table = match given {
        Value::InlineTable(table) => table,
        bare => InlineTable::from_iter([("when", bare)]),
    };
    let mut is_chosen = table.get(key).and_then(Value::as_str) == Some(word);
    if !ui.checkbox(&mut is_chosen, label).changed() {
        return;
    }
    if is_chosen {
        table.insert(key, word.into());
    } else {
        table.remove(key);
    }
    table.fmt();
    form.set(field, &Entry::Whole, if table.len() == 1 { table.remove("when") } else { Some(table.into()) });
}
