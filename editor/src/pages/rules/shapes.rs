//! Each variable's terms, as labelled shapes with handles.

use egui::{Align2, Id, Rect, ScrollArea, Sense, Stroke, Ui, vec2};
use reflexa_drafting::document::edit::{Edit, Entry, Target};
use reflexa_drafting::document::outline::Part;
use reflexa_drafting::document::value::brief;
use reflexa_runtime::blocks::fuzzy::port_name;

use super::Editing;
use crate::graph::{Graph, Point, extent, round_to};
use crate::pages::free_name;
use crate::theme;
use crate::widgets::{as_name, named, paint_text, text_box};

const MOST_TERMS: usize = 40;
const HEIGHT: f32 = 118.0;

/// `chosen` is the term that is in front, with its name to change.
pub fn show(ui: &mut Ui, editing: &mut Editing, chosen: &mut Option<usize>) {
    ScrollArea::vertical().id_salt("variables").auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - 10.0);
        for variable in 0..editing.file.base.variables.len() {
            ui.push_id(variable, |ui| {
                ui.horizontal(|ui| heading(ui, editing, variable, chosen));
                shapes(ui, editing, variable, chosen);
            });
        }
        if !editing.file.is_fis() {
            ui.horizontal(|ui| new_variables(ui, editing));
        }
    });
}

fn new_variables(ui: &mut Ui, editing: &mut Editing) {
    for (stem, is_input) in [("input", true), ("output", false)] {
        if !ui.button(format!("+ {stem} variable")).clicked() {
            continue;
        }
        let name = free_name(stem, editing.file.base.variables.iter().map(|variable| &variable.name));
        if editing.write(editing.file.with_new_variable(&name, is_input)) && is_input {
            let is_list = editing
                .block
                .field(editing.cx.outline.root(), "in")
                .is_some_and(|given| !given.is_table_like());
            let entry = if is_list { Entry::Item(usize::MAX) } else { Entry::named(&name) };
            editing.cx.edit(Edit::Set(Target { entry, ..Target::new(editing.block, "in") }, Some(0.into())));
        }
    }
}

/// Tells the user, if a name will not do.
fn is_fit(editing: &mut Editing, name: &str, is_taken: bool) -> bool {
    let objection = Part::Output.objection(name).or(is_taken.then_some("that name is taken"));
    if let Some(objection) = objection {
        editing.cx.tell(format!("It cannot be called \"{name}\": {objection}."));
    }
    objection.is_none()
}

fn heading(ui: &mut Ui, editing: &mut Editing, index: usize, chosen: &mut Option<usize>) {
    let file = editing.file;
    let name = &file.base.variables[index].name;
    let terms = file.terms_of(index);
    ui.weak(if index < file.base.input_count { "input" } else { "output" });
    if let Some(typed) =
        text_box(ui, &format!("Name of the variable {name}"), ui.scope_id().with("name"), name, "", 150.0)
    {
        let typed = &*as_name(&typed);
        let is_taken = file.base.variables.iter().any(|other| other.name == typed);
        if is_fit(editing, typed, is_taken) && editing.write(Some(file.with_variable_named(index, typed))) {
            editing.cx.edit(Edit::RenamePort {
                block: editing.block.name.clone(),
                from: port_name(name),
                to: typed.to_owned(),
            });
        }
    }
    let now = editing.explanation.variables[index];
    ui.add_sized(
        [64.0, 18.0],
        egui::Label::new(if now.is_nan() { String::new() } else { format!("= {}", brief(now)) }),
    );
    if ui.button("+ set").accessible_name(format!("Add a set to {name}")).clicked() {
        let [low, high] =
            extent(file.base.extent(&file.base.variables[index], &editing.explanation.variables));
        let places =
            [0.3, 0.5, 0.7].map(|share| round_to(egui::lerp(low..=high, share), (high - low) / 50.0));
        let new = free_name("set", file.base.terms[terms.clone()].iter().map(|term| &term.name));
        if editing.write(file.with_new_term(index, &new, places)) {
            *chosen = Some(terms.end);
        }
    }
    let Some(term) = chosen.filter(|term| terms.contains(term)) else { return };
    let own = &file.base.terms[term].name;
    if let Some(typed) = text_box(ui, "Name of the fuzzy set", Id::unique(("term", term)), own, "", 100.0) {
        let is_taken = file.base.terms[terms].iter().any(|other| other.name == as_name(&typed));
        if is_fit(editing, &as_name(&typed), is_taken) {
            editing.write(Some(file.with_term_named(index, term, &as_name(&typed))));
        }
    }
    let without = file.without_term(index, term);
    if ui.add_enabled(without.is_some(), egui::Button::new("Delete the set")).clicked()
        && editing.write(without)
    {
        *chosen = None;
    }
}

fn shapes(ui: &mut Ui, editing: &mut Editing, index: usize, chosen: &mut Option<usize>) {
    let file = editing.file;
    let variable = &file.base.variables[index];
    let values = editing.explanation.variables.clone();
    let across = extent(file.base.extent(variable, &values));
    let graph = Graph::new(ui, &format!("Sets of {}", variable.name), HEIGHT, [across, [0.0, 1.0]]);
    if !ui.is_rect_visible(graph.rect) {
        return;
    }
    let first = variable.terms.start;
    let mut order: Vec<usize> = file.terms_of(index).take(MOST_TERMS).collect();
    let room = (graph.rect.width() / order.len() as f32).max(30.0);
    order.sort_by_key(|&term| *chosen == Some(term));
    graph.mark(values[index]);
    for term in order {
        let name = &file.base.terms[term].name;
        let colour = theme::hue(term - first);
        let points: Vec<Point> = match file.base.place_of(term, &values) {
            Some(x) => vec![[x, 0.0], [x, 1.0]],
            None => graph.sampled(|x| file.base.terms[term].degree(x, &values)),
        };
        graph.fill(&points, 1.0, colour.gamma_multiply(0.08));
        graph.fill(&points, editing.explanation.degrees[term].max(0.0), colour.gamma_multiply(0.45));
        for pair in points.windows(2).filter(|pair| pair[0][1] + pair[1][1] > 0.0) {
            graph.line(pair, Stroke::new(if *chosen == Some(term) { 2.4 } else { 1.3 }, colour));
        }
        let label = paint_name(&graph, name, &points, room, colour);
        let label = ui.interact(label, graph.response.id.with(term), Sense::click());
        if named(label, &format!("Set {name} of {}", variable.name)).clicked() {
            *chosen = Some(term);
        }
        for (number, point) in file.handles(term).into_iter().enumerate().take(MOST_TERMS) {
            let title = format!("Handle {} of {name} of {}", number + 1, variable.name);
            let (handle, goal) = graph.handle(ui, &title, point, colour);
            if handle.clicked() || handle.drag_started() {
                *chosen = Some(term);
            }
            if let Some([x, degree]) = goal {
                // A foot or a top should not leave its height by a slip of the hand.
                let degree = if (degree - point[1]).abs() < 0.08 && point[1].fract() == 0.0 {
                    point[1]
                } else {
                    degree
                };
                editing.write(file.with_handle_at(term, number, [x, degree]));
            }
        }
    }
}

/// Above the middle of its top.
fn paint_name(graph: &Graph, name: &str, points: &[Point], room: f32, colour: egui::Color32) -> Rect {
    let highest = points.iter().map(|[_, degree]| *degree).fold(0.0, f64::max);
    let top = || points.iter().filter(|[_, degree]| *degree >= highest - 1e-9).map(|[x, _]| *x);
    let middle = top().fold(f64::INFINITY, f64::min).midpoint(top().fold(f64::NEG_INFINITY, f64::max));
    let half = (name.chars().count() as f32 * 3.0).min(room / 2.0);
    let mut at = graph.at([middle, 1.0]) - vec2(0.0, 19.0);
    at.x = at.x.max(graph.rect.left() + half - 4.0).min(graph.rect.right() - half + 4.0);
    paint_text(&graph.painter, at, Align2::CENTER_TOP, name, (11.5, colour), room)
}
