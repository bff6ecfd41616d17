//! The fields and outputs of a block or a subsystem.

use egui::{RichText, Ui};
use reflexa_runtime::blocks::BlockType;
use toml_edit::{InlineTable, Item};

use super::form::{About, Form};
use super::{field, rules};
use crate::document::edit::Entry;
use crate::document::outline::{CATALOG, Key, Outline, Part};
use crate::document::toml::{find, keys};

use crate::widgets::{hint, section};

pub fn show(ui: &mut Ui, form: &mut Form) {
    let item = find(form.cx.outline.root(), &form.key.path()).cloned().unwrap_or_default();
    let known: Vec<String> = match (
        form.cx.workspace.type_of(&form.cx.address, &form.key.name),
        form.cx.subsystem(&form.key.name),
    ) {
        (_, Some(used)) => subsystem(ui, form, used),
        (Some(block), _) => typed(ui, form, block),
        _ if find(&item, &["use"]).is_some() => {
            form.text(ui, "use", ("use", &Entry::Whole), "A path from this file, or a bundled diagram");
            return;
        }
        _ => {
            form.choice(ui, "type", &CATALOG.iter().map(|block| block.name).collect::<Vec<_>>(), "");
            return;
        }
    };
    for stray in keys(&item, &[])
        .iter()
        .filter(|key| !known.contains(key) && !["type", "use", "doc"].contains(&key.as_str()))
    {
        if ui.button(format!("Remove the unknown field {stray}")).clicked() {
            form.set(stray, &Entry::Whole, None);
        }
    }
    section(ui, "Remark");
    form.prose(ui, "doc", "Why it is here");
}

fn typed(ui: &mut Ui, form: &mut Form, block: &BlockType) -> Vec<String> {
    hint(ui, &format!("{}: {}", block.name, block.summary));
    rules::show(ui, form, block);
    block.fields.iter().for_each(|declared| field::show(ui, form, declared, (declared.name, &Entry::Whole)));
    if !block.outputs.is_empty() {
        section(ui, "Outputs");
    }
    block.outputs.iter().for_each(|output| form.signal(ui, &output.name, &output.name, output.doc));
    section(ui, "Equations");
    ui.add(egui::Label::new(RichText::new(block.equations).monospace().size(10.5).weak()).wrap());
    block.fields.iter().map(|field| field.name.to_owned()).collect()
}

fn subsystem(ui: &mut Ui, form: &mut Form, used: &Outline) -> Vec<String> {
    ui.horizontal(|ui| {
        if ui.button("Open").on_hover_text("Or double-click it").clicked() {
            form.cx.view.enter(format!("{}{}/", form.cx.view.prefix, form.key.name));
        }
        ui.add(
            egui::Label::new(
                RichText::new(used.root().get("title").and_then(Item::as_str).unwrap_or("")).weak(),
            )
            .truncate(),
        );
    });
    let mut known = vec!["enable".to_owned(), "every".to_owned()];
    for (part, title) in [(Part::Input, "Inputs"), (Part::Param, "Parameters")]
        .into_iter()
        .filter(|(part, _)| !used.names(*part).is_empty())
    {
        section(ui, title);
        for name in used.names(part) {
            form.value(
                ui,
                &name,
                (&name, &Entry::Whole),
                &About::declared(used.root(), &Key::new(part, &name)),
                true,
            );
            known.push(name);
        }
    }
    section(ui, "When it runs");
    let (enable, when) = (form.given("enable", &Entry::Whole), Entry::named("when"));
    let condition = form.given("enable", &when);
    form.value(
        ui,
        "enable",
        ("enable", if condition.is_some() { &when } else { &Entry::Whole }),
        &About::of("It runs only while this is true.", "always"),
        true,
    );
    let mut reads_zero =
        form.given("enable", &Entry::named("off")).is_some_and(|off| off.as_str() == Some("zero"));
    if let Some(Item::Value(condition)) = condition.or(enable)
        && ui.checkbox(&mut reads_zero, "Outputs read 0 while it is off").changed()
    {
        let table = InlineTable::from_iter([("when", condition.clone()), ("off", "zero".into())]);
        form.set("enable", &Entry::Whole, Some(if reads_zero { table.into() } else { condition }));
    }
    form.value(
        ui,
        "every",
        ("every", &Entry::Whole),
        &About { unit: "s".to_owned(), ..About::of("Runs it at a slower rate.", "each step") },
        true,
    );
    section(ui, "Outputs");
    used.names(Part::Output).iter().for_each(|output| form.signal(ui, output, output, ""));
    known
}
