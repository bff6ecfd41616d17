//! The fields and outputs of a block or a subsystem.

use egui::{Id, RichText, Ui};
use reflexa_runtime::blocks::{BlockType, Field, FieldKind};
use toml_edit::{InlineTable, Item};

use super::form::{About, Form, line};
use crate::document::edit::Entry;
use crate::document::outline::{CATALOG, Key, Outline, Part, type_of};
use crate::document::toml::{find, keys};
use crate::document::value;
use crate::widgets::{hint, section, text_box};

pub fn show(ui: &mut Ui, form: &mut Form) {
    let item = find(form.cx.outline.root(), &form.key.path()).cloned().unwrap_or_default();
    let known: Vec<String> = match (type_of(&item), form.cx.subsystem(&form.key.name)) {
        (_, Some(used)) => subsystem(ui, form, used),
        (Some(block), _) => typed(ui, form, block),
        _ if find(&item, &["use"]).is_some() => {
            form.text(ui, "use", "A path from this file, or a bundled diagram");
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
    block.fields.iter().for_each(|declared| field(ui, form, declared));
    if !block.outputs.is_empty() {
        section(ui, "Outputs");
    }
    block.outputs.iter().for_each(|output| form.signal(ui, output.name, output.name, output.doc));
    section(ui, "Equations");
    ui.add(egui::Label::new(RichText::new(block.equations).monospace().size(10.5).weak()).wrap());
    block.fields.iter().map(|field| field.name.to_owned()).collect()
}

fn field(ui: &mut Ui, form: &mut Form, field: &Field) {
    let default =
        field.default.as_ref().map_or(String::new(), |default| value::show(&value::numbers(default).into()));
    let about = About {
        unit: field.unit.to_owned(),
        limits: Some((field.min, field.max)),
        ..About::of(field.doc, &default)
    };
    let (name, given) = (field.name, form.given(field.name, &Entry::Whole));
    match field.kind {
        FieldKind::Choice(words) => form.choice(ui, name, words, field.doc),
        FieldKind::Text => form.text(ui, name, field.doc),
        FieldKind::Operands => {
            let count = given.as_ref().map_or(0, |given| given.as_array().map_or(1, |items| items.len()));
            (0..count).for_each(|index| {
                form.value(ui, &format!("{name} {}", index + 1), (name, &Entry::Item(index)), &about, true)
            });
            if ui.small_button("Add another").clicked() {
                form.set(name, &Entry::Item(count), Some(0.into()));
            }
        }
        FieldKind::Values | FieldKind::Words => {
            section(ui, name);
            let is_words = field.kind == FieldKind::Words;
            for key in given.as_ref().map_or(Vec::new(), |given| keys(given, &[])) {
                let entry = Entry::Named(key.clone());
                if !is_words {
                    form.value(ui, &key, (name, &entry), &about, true);
                    continue;
                }
                let word = form.given(name, &entry).map_or(String::new(), |word| value::show(&word));
                line(ui, &key, "", field.doc, |ui, _| {
                    let typed = text_box(
                        ui,
                        &format!("Word {key}"),
                        Id::unique((form.key, &key)),
                        &word,
                        "",
                        f32::INFINITY,
                    );
                    typed
                        .into_iter()
                        .for_each(|typed| form.set(name, &entry, (!typed.is_empty()).then(|| typed.into())));
                });
            }
            if let Some(key) = text_box(
                ui,
                &format!("New entry of {name}"),
                Id::unique((form.key, name)),
                "",
                "Type a name to add one",
                f32::INFINITY,
            ) {
                form.set(name, &Entry::Named(key), Some(if is_words { "word".into() } else { 0.into() }));
            }
        }
        kind => form.value(
            ui,
            name,
            (name, &Entry::Whole),
            &about,
            matches!(kind, FieldKind::Signal | FieldKind::Rows),
        ),
    }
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
    let (enable, when) = (form.given("enable", &Entry::Whole), Entry::Named("when".to_owned()));
    let condition = form.given("enable", &when);
    form.value(
        ui,
        "enable",
        ("enable", if condition.is_some() { &when } else { &Entry::Whole }),
        &About::of("It runs only while this is true.", "always"),
        true,
    );
    let mut reads_zero =
        form.given("enable", &Entry::Named("off".to_owned())).is_some_and(|off| off.as_str() == Some("zero"));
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
