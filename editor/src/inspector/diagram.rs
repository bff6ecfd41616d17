//! A diagram's own settings, and its params, inputs, outputs and notes.

use egui::{Id, Ui};
use reflexa_drafting::document::edit::{Edit, Entry, Template};
use reflexa_drafting::document::outline::{Key, Part};
use reflexa_drafting::document::value;
use reflexa_drafting::document::workspace::split_path;
use reflexa_runtime::Solver;
use reflexa_source::document::feature::Feature;

use super::form::{About, Form, line, word_list};
use super::grid;
use super::member::in_force;
use crate::canvas::Canvas;
use crate::context::Cx;
use crate::widgets::{hint, section, text_box};

/// A key at the top of the file.
struct Setting {
    key: &'static str,
    unit: &'static str,
    default: &'static str,
    doc: &'static str,
}

const TITLE: Setting = Setting { key: "title", unit: "", default: "", doc: "" };

/// A subsystem takes these from the top diagram.
const OF_THE_RUN: [Setting; 3] = [
    Setting {
        key: "step",
        unit: "s",
        default: "0.01",
        doc: "The time from one step to the next. A change starts the run again.",
    },
    Setting {
        key: "duration",
        unit: "s",
        default: "10",
        doc: "How long the command line runs it. Here it runs until it is paused.",
    },
    Setting {
        key: "seed",
        unit: "",
        default: "0",
        doc: "Another seed gives other random numbers. A change starts the run again.",
    },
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
    if let Some(doc) = outline.root().get("doc").and_then(|doc| doc.as_str()) {
        hint(ui, &doc.replace('\n', " "));
    }
    setting(ui, cx, &TITLE);
    if cx.view.prefix.is_empty() {
        for of_the_run in &OF_THE_RUN {
            setting(ui, cx, of_the_run);
        }
        solver(ui, cx);
    }
    section(ui, "Parameters");
    for name in outline.names(Part::Param) {
        param(ui, cx, &Key::new(Part::Param, &name));
        in_force(ui, cx, &format!("{}{name}", cx.view.prefix));
    }
    ui.horizontal_wrapped(|ui| {
        for part in [Part::Param, Part::Input, Part::Output] {
            if ui.button(format!("+ {}", part.noun())).clicked() {
                cx.edit(canvas.add(Template::Other(part)));
            }
        }
    });
}

fn setting(ui: &mut Ui, cx: &mut Cx, &Setting { key, unit, default, doc }: &Setting) {
    line(ui, key, unit, doc, |ui, _| {
        let text = cx.outline.root().get(key).map_or(String::new(), value::show);
        let id = Id::unique((&cx.view.prefix, key));
        let Some(typed) = text_box(ui, &format!("Setting {key}"), id, &text, default, f32::INFINITY) else {
            return;
        };
        let value = match key {
            _ if typed.is_empty() => None,
            "title" => Some(typed.into()),
            _ => Some(value::parse(&typed)),
        };
        cx.edit(Edit::at(&[key], value));
    });
}

fn solver(ui: &mut Ui, cx: &mut Cx) {
    let doc = "How integrators and their kin advance. rk4 is far more accurate where they feed each other.";
    let usual = Solver::default().name();
    let present = cx.outline.root().get("solver").map_or(usual.to_owned(), value::show);
    if let Some(name) = word_list(ui, "solver", Solver::NAMES, &present, doc) {
        cx.edit(Edit::at(&["solver"], (name != usual).then(|| name.into())));
    }
}

fn param(ui: &mut Ui, cx: &mut Cx, key: &Key) {
    let about = About::declared(cx.outline.root(), key);
    if is_given_above(cx, key) {
        let values = cx.brief_values(&cx.signal(key, "out"));
        return line(ui, &key.name, &about.unit, &about.doc, |ui, _| {
            ui.weak(format!("{values}, from above")).on_hover_text(GIVEN_ABOVE);
        });
    }
    if grid::of_param(ui, cx, key, &about) {
        return;
    }
    ui.horizontal(|ui| {
        ui.allocate_ui(egui::vec2(ui.available_width() - 30.0, 20.0), |ui| {
            let mut form = Form { key, references: Vec::new(), cx };
            form.value(ui, &key.name, ("value", &Entry::Whole), &about, false);
        });
        let details = ui.button("…").accessible_name(format!("Details of {}", key.name));
        if details.on_hover_text("Its name, limits and unit").clicked() {
            cx.view.select([key.clone()]);
        }
    });
}

pub fn port(ui: &mut Ui, form: &mut Form) {
    let part = form.key.part;
    let whole = &Entry::Whole;
    if part == Part::Note {
        form.prose(ui, "text", "");
        return form.value(
            ui,
            "width",
            ("width", whole),
            &About::of("Of the note on the canvas.", "200"),
            false,
        );
    }
    if part == Part::Frame {
        if std::mem::take(&mut form.cx.view.is_renaming) {
            ui.memory_mut(|memory| memory.request_focus(form.id("title", whole)));
        }
        form.text(ui, "title", ("title", whole), "");
        return hint(ui, "Drag its title to move it with all that is in it, and its corner to resize it.");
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
    if part == Part::Param {
        let path = format!("{}{}", form.cx.view.prefix, form.key.name);
        in_force(ui, form.cx, &path);
    }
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
        for limit in ["min", "max"] {
            form.value(ui, limit, (limit, whole), &About::of("Also the end of its slider.", "none"), false);
        }
    }
    if part == Part::Input {
        form.plot_switch(ui);
        form.choice(
            ui,
            "between",
            &["hold", "linear", "pulse"],
            "What it does between recorded values. A pulse lasts one step.",
        );
        form.optional_choice(ui, "hears", &Feature::NAMES, "The feature of a speaker's voice that feeds it.");
    }
    let about =
        About::of("What the values 0, 1 and so on stand for. Scopes and plots show them.", "[calm, alert]");
    form.value(ui, "names", ("names", whole), &about, false);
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
