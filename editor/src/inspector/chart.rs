//! The fields of the state or the transition that is selected in a chart.

use egui::{Id, Ui};
use reflexa_drafting::document::edit::{Edit, Entry};
use reflexa_drafting::document::outline::type_named;
use reflexa_drafting::document::states::StateEdit;

use super::field;
use super::form::{Form, line};
use crate::context::ChartPart;
use crate::pages::chart::delete;
use crate::widgets::{as_name, text_box};

pub fn show(ui: &mut Ui, form: &mut Form, part: &ChartPart) {
    let (table, entry) = match part {
        ChartPart::State(name) => ("states", Entry::named(name)),
        ChartPart::Transition(index) => ("transitions", Entry::named(&index.to_string())),
    };
    if form.given(table, &entry).is_none() {
        return form.cx.view.in_chart = None;
    }
    if let ChartPart::State(name) = part {
        state_name(ui, form, name);
    }
    ui.horizontal(|ui| {
        if let ChartPart::State(name) = part
            && ui.button("Start here").on_hover_text("Makes it the first among those beside it").clicked()
        {
            form.cx.edit(Edit::State(form.key.name.clone(), StateEdit::MakeFirst(name.clone())));
        }
        if ui.button(if table == "states" { "Delete the state" } else { "Delete the transition" }).clicked() {
            delete(form.cx, &form.key.name, part);
        }
    });
    let fields = type_named("state_machine").into_iter().flat_map(|machine| &machine.fields);
    for inner in fields.filter(|field| field.name == table).flat_map(|field| &field.entries) {
        field::show(ui, form, inner, (table, &entry.join(inner.name)));
    }
}

fn state_name(ui: &mut Ui, form: &mut Form, name: &str) {
    let id = Id::unique(("state", form.key, name));
    if std::mem::take(&mut form.cx.view.is_renaming) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    line(ui, "State", "", "Whatever uses it follows a new name.", |ui, _| {
        if let Some(typed) = text_box(ui, "State's name", id, name, "", f32::INFINITY) {
            let typed = as_name(&typed);
            form.cx.view.in_chart = Some(ChartPart::State(typed.clone()));
            form.cx.edit(Edit::State(form.key.name.clone(), StateEdit::Rename(name.to_owned(), typed)));
        }
    });
}
