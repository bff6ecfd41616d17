//! One field of a block, or of a table within it, as its declaration has it.

use egui::{CollapsingHeader, Ui};
use reflexa_drafting::document::edit::Entry;
use reflexa_drafting::document::toml::entries;
use reflexa_drafting::document::value;
use reflexa_runtime::blocks::{Field, FieldKind};
use toml_edit::{Array, InlineTable, Value};

use super::form::{About, Form, line};
use super::grid::Grid;
use crate::widgets::{section, text_box};

/// A field of the block, and the way from that to the one meant.
type Place<'a> = (&'a str, &'a Entry);

pub fn show(ui: &mut Ui, form: &mut Form, field: &Field, place @ (top, entry): Place) {
    let default =
        field.default.as_ref().map_or(String::new(), |default| value::show(&value::numbers(default).into()));
    let about = About {
        unit: field.unit.to_owned(),
        limits: Some((field.min, field.max)),
        ..About::of(field.doc, &default)
    };
    let name = field.name;
    let given = form.given(top, entry);
    let is_list = field.may_be_list && given.as_ref().is_some_and(|given| !given.is_table_like());
    match if is_list { FieldKind::Operands } else { field.kind } {
        FieldKind::Flag => {
            let mut is_set = given.is_some_and(|given| given.as_bool() == Some(true));
            if ui.checkbox(&mut is_set, name).on_hover_text(field.doc).changed() {
                form.set(top, entry, is_set.then(|| true.into()));
            }
        }
        FieldKind::Choice(words) => form.choice(ui, name, words, field.doc),
        FieldKind::Text | FieldKind::File => form.text(ui, name, place, field.doc),
        FieldKind::Names => names(ui, form, field, place),
        FieldKind::Operands => {
            let count = given.as_ref().map_or(0, |given| given.as_array().map_or(1, |items| items.len()));
            for index in 0..count {
                form.value(ui, &format!("{name} {}", index + 1), (name, &Entry::Item(index)), &about, true);
            }
            if ui.small_button("Add another").clicked() {
                form.set(name, &Entry::Item(count), Some(0.into()));
            }
        }
        FieldKind::Values | FieldKind::Words | FieldKind::Records | FieldKind::Sequence => {
            section(ui, name);
            let keys = given.as_ref().map_or(Vec::new(), entries);
            for key in &keys {
                match field.kind {
                    FieldKind::Values => form.value(ui, key, (top, &entry.join(key)), &about, true),
                    FieldKind::Words => form.text(ui, key, (top, &entry.join(key)), field.doc),
                    _ => table(ui, form, field, key, (top, &entry.join(key))),
                }
            }
            add_entry(ui, form, field, place, given.map(|_| keys.len()));
        }
        kind => {
            form.value(ui, name, place, &about, matches!(kind, FieldKind::Signal | FieldKind::Rows));
            if kind == FieldKind::Rows
                && let Some((values, columns @ Some(_))) = given.as_ref().and_then(value::as_rows)
            {
                let grid = Grid { name, columns, labels: &[], rows: &[], limits: (field.min, field.max) };
                if let Some(changed) = grid.show(ui, &values) {
                    form.set(top, entry, Some(changed));
                }
            }
        }
    }
}

/// Typed between commas.
fn names(ui: &mut Ui, form: &mut Form, field: &Field, (top, entry): Place) {
    let shown = form.given(top, entry).map_or(String::new(), |given| value::show(&given));
    line(ui, field.name, "", field.doc, |ui, _| {
        let label = format!("Field {}", field.name);
        let id = form.id(top, entry);
        if let Some(typed) = text_box(ui, &label, id, shown.trim_matches(['[', ']']), "", f32::INFINITY) {
            let names: Array = typed.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
            form.set(top, entry, (!names.is_empty()).then(|| names.into()));
        }
    });
}

/// A table in a list is known by its first text.
fn table(ui: &mut Ui, form: &mut Form, field: &Field, key: &str, (top, entry): Place) {
    let naming =
        field.entries.iter().find(|inner| inner.kind == FieldKind::Text && field.kind == FieldKind::Sequence);
    let name = naming.and_then(|inner| {
        Some(format!("{key}: {} {}", inner.name, value::show(&form.given(top, &entry.join(inner.name))?)))
    });
    CollapsingHeader::new(name.as_deref().unwrap_or(key)).id_salt((top, entry)).show(ui, |ui| {
        for inner in &field.entries {
            show(ui, form, inner, (top, &entry.join(inner.name)));
        }
        if ui.small_button("Remove").accessible_name(format!("Remove {key} of {}", field.name)).clicked() {
            form.set(top, entry, None);
        }
    });
}

/// `count` is `None` if the field has been left out.
fn add_entry(ui: &mut Ui, form: &mut Form, field: &Field, (top, entry): Place, count: Option<usize>) {
    let label = format!("New entry of {}", field.name);
    let empty = Value::from(InlineTable::new());
    if field.kind != FieldKind::Sequence {
        if let Some(key) =
            text_box(ui, &label, form.id(top, entry), "", "Type a name to add one", f32::INFINITY)
        {
            let first = match field.kind {
                FieldKind::Words => "word".into(),
                FieldKind::Values => 0.into(),
                _ => empty,
            };
            form.set(top, &entry.join(key.trim()), Some(first));
        }
    } else if ui.small_button("Add one").accessible_name(label).clicked() {
        match count {
            Some(count) => form.set(top, &entry.join(&count.to_string()), Some(empty)),
            None => form.set(top, entry, Some(Array::from_iter([empty]).into())),
        }
    }
}
