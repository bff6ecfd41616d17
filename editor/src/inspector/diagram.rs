//! A diagram's own settings, and its params, inputs, outputs and notes.

use egui::{Id, Ui};

use super::form::{About, Form, line};
use super::grid;
use crate::canvas::Canvas;
use crate::context::Cx;
use crate::document::edit::{Edit, Entry, Template};
use crate::document::outline::{Key, Part};
use crate::document::value;
use crate::document::workspace::split_path;
use crate::widgets::{hint, section, text_box};

const SETTINGS: [(&str, &str, &str, &str); 4] = [
    ("title", "", "", ""),
    ("step", "s", "0.01", "The time from one step to the next. A change starts the run again."),
    ("duration", "s", "10", "How long the command line runs it. Here it runs until it is paused."),
    ("seed", "", "0", "Another seed gives other random numbers. A change starts the run again."),
];

const GIVEN_ABOVE: &str =
    "The diagram that uses this one gives it a value, so the default here has no effect.";

fn is_given_above(cx: &Cx, key: &Key) -> bool {
    let Some(path) = cx.view.prefix.strip_suffix('/') else { return false };
    let (prefix, block) = split_path(path);
    let parent = cx.workspace.outline_at(prefix);
    parent.is_some_and(|parent| Key::new(Part::Block, block).field(parent.root(), &key.name).is_some())
}

pub fn show(ui: &mut Ui, cx: &mut Cx, canvas: &Canvas) {
    let outline = cx.outline.clone();
    outline
        .root()
        .get("doc")
        .and_then(|doc| doc.as_str())
        .into_iter()
        .for_each(|doc| hint(ui, &doc.replace('\n', " ")));
    for (key, unit, default, doc) in
        SETTINGS.into_iter().take(if cx.view.prefix.is_empty() { SETTINGS.len() } else { 1 })
    {
        line(ui, key, unit, doc, |ui, _| {
            let text = outline.root().get(key).map_or(String::new(), value::show);
            if let Some(typed) = text_box(
                ui,
                &format!("Setting {key}"),
                Id::unique((&cx.view.prefix, key)),
                &text,
                default,
                f32::INFINITY,
            ) {
                cx.edit(Edit::SetTop(
                    key,
                    (!typed.is_empty())
                        .then(|| if key == "title" { typed.into() } else { value::parse(&typed) }),
                ));
            }
        });
    }
    section(ui, "Parameters");
    for key in outline.names(Part::Param).into_iter().map(|name| Key::new(Part::Param, name)) {
        let about = About::declared(outline.root(), &key);
        if is_given_above(cx, &key) {
            let values = cx
                .live
                .wires
                .get(&cx.signal(&key, "out"))
                .map_or(String::new(), |reading| value::brief_all(&reading.values));
            line(ui, &key.name, &about.unit, &about.doc, |ui, _| {
                _ = ui.weak(format!("{values}, from above")).on_hover_text(GIVEN_ABOVE)
            });
            continue;
        }
        if grid::of_param(ui, cx, &key, &about) {
            continue;
        }
        ui.horizontal(|ui| {
            ui.allocate_ui(egui::vec2(ui.available_width() - 30.0, 20.0), |ui| {
                Form { key: &key, references: Vec::new(), cx }.value(
                    ui,
                    &key.name,
                    ("value", &Entry::Whole),
                    &about,
                    false,
                );
            });
            if ui
                .button("…")
                .accessible_name(format!("Details of {}", key.name))
                .on_hover_text("Its name, limits and unit")
                .clicked()
            {
                cx.view.select([key.clone()]);
            }
        });
    }
    ui.horizontal_wrapped(|ui| {
        for part in [Part::Param, Part::Input, Part::Output] {
            if ui.button(format!("+ {}", part.noun())).clicked() {
                cx.edit(canvas.add(Template::Other(part)));
            }
        }
    });
}

pub fn port(ui: &mut Ui, form: &mut Form) {
    let (part, whole) = (form.key.part, &Entry::Whole);
    if part == Part::Note {
        return form.prose(ui, "text", "");
    }
    if part != Part::Output && is_given_above(form.cx, form.key) {
        hint(ui, GIVEN_ABOVE);
    }
    let declared = About::declared(form.cx.outline.root(), form.key);
    form.value(
        ui,
        part.main_key(),
        (part.main_key(), whole),
        &About { default: String::new(), ..declared },
        part == Part::Output,
    );
    if part == Part::Output {
        let mut is_pulse = form.given("pulse", whole).is_some_and(|pulse| pulse.as_bool() == Some(true));
        if ui.checkbox(&mut is_pulse, "It marks events").on_hover_text("A thinned trace sums them").changed()
        {
            form.set("pulse", whole, is_pulse.then(|| true.into()));
        }
        form.value(
            ui,
            "labels",
            ("labels", whole),
            &About::of("A name for each element of a vector.", "[left, right]"),
            false,
        );
    } else {
        ["min", "max"].into_iter().for_each(|limit| {
            form.value(ui, limit, (limit, whole), &About::of("Also the end of its slider.", "none"), false)
        });
    }
    if part == Part::Input {
        form.choice(
            ui,
            "between",
            &["hold", "linear", "pulse"],
            "What it does between recorded values. A pulse lasts one step.",
        );
    }
    form.text(ui, "unit", ("unit", whole), "");
    form.signal(ui, "out", "now", "The chosen member's value");
    section(ui, "Remark");
    form.prose(ui, "doc", "What it means");
    ui.horizontal(|ui| {
        if ui.button("Done").clicked() {
            form.cx.view.select([]);
        }
        if ui.button(format!("Delete the {}", part.noun())).clicked() {
            form.cx.edit(Edit::Delete(vec![form.key.clone()]));
        }
    });
}
