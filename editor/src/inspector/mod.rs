//! The details of what is chosen, derived from its declaration.

mod block;
mod chart;
mod cue;
mod diagram;
mod field;
mod form;
mod grid;
mod inputs;
mod member;
mod points;
mod response;
mod rules;
pub mod voice;

use egui::{Id, ScrollArea, Ui};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::outline::{Key, Part};

use crate::canvas::Canvas;
use crate::context::{Cx, Inspecting, Page};
use crate::widgets::{as_name, hint, select_all, tabs, text_box};

pub fn show(ui: &mut Ui, cx: &mut Cx, canvas: &mut Canvas) {
    let title = if cx.view.selection.is_empty() && cx.view.cue.is_none() { "Diagram" } else { "Selection" };
    ui.horizontal(|ui| {
        tabs(
            ui,
            &mut cx.view.inspecting,
            &[(Inspecting::Selection, title), (Inspecting::Member, "Member"), (Inspecting::Inputs, "Inputs")],
        );
    });
    ui.separator();
    ScrollArea::vertical().id_salt(cx.view.inspecting as u8).auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - 6.0);
        match (cx.view.inspecting, cx.view.selection.first().cloned()) {
            (Inspecting::Member, _) => member::show(ui, cx),
            (Inspecting::Inputs, _) => inputs::show(ui, cx),
            _ if let Some(cue) = cx.view.cue => form::with_short_labels(ui, |ui| cue::show(ui, cx, cue)),
            _ if let (Page::Chart(block), Some(part)) = (cx.view.page.clone(), cx.view.in_chart.clone()) => {
                let key = &Key::new(Part::Block, block);
                let mut form = form::Form { key, references: canvas.references(), cx };
                form::with_short_labels(ui, |ui| chart::show(ui, &mut form, &part));
            }
            (_, None) => diagram::show(ui, cx, canvas),
            (_, Some(key)) if cx.view.selection.len() == 1 => {
                let is_subsystem = key.part == Part::Block && cx.subsystem(&key.name).is_some();
                if is_subsystem {
                    one(ui, cx, &key, canvas);
                } else {
                    form::with_short_labels(ui, |ui| one(ui, cx, &key, canvas));
                }
            }
            _ => {
                ui.heading(format!("{} selected", cx.view.selection.len()));
                canvas.menu(ui, cx, &crate::canvas::Verb::ON_SELECTION);
            }
        }
    });
}

fn one(ui: &mut Ui, cx: &mut Cx, key: &Key, canvas: &Canvas) {
    if !key.part.is_annotation() {
        let id = Id::unique(("name", key));
        if std::mem::take(&mut cx.view.is_renaming) {
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(ui, id, &key.name);
        }
        form::line(ui, "Name", "", "Whatever uses it follows a new name.", |ui, _| {
            if let Some(name) = text_box(ui, "Name", id, &key.name, "", f32::INFINITY) {
                cx.edit(Edit::Rename(key.clone(), as_name(&name)));
            }
        });
    }
    for mark in cx.marks_on(key) {
        ui.add(egui::Label::new(egui::RichText::new(mark.problem.message()).color(cx.colours.error)).wrap());
        if let Some(help) = mark.problem.help() {
            hint(ui, help);
        }
    }
    let mut form = form::Form { key, references: canvas.references(), cx };
    match key.part {
        Part::Block => block::show(ui, &mut form),
        _ => diagram::port(ui, &mut form),
    }
}
