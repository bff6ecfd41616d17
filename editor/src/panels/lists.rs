//! The lists of events and of problems. A click on a line leads to its block.

use egui::{Align2, Frame, Margin, Modifiers, Panel, RichText, ScrollArea, Sense, Ui, vec2};
use reflexa_drafting::document::outline::{Part, all_keys};
use reflexa_drafting::document::workspace::split_path;
use reflexa_runtime::Model;

use crate::context::Cx;
use crate::driver::Order;
use crate::driver::live::Event;
use crate::lookup::member_name;
use crate::widgets::{hint, named, paint_text};

pub fn events(ui: &mut Ui, cx: &mut Cx, only_chosen: &mut bool) {
    let Some(model) = cx.model() else { return };
    ui.horizontal(|ui| {
        ui.checkbox(only_chosen, "Only the chosen members");
        ui.weak("Click an action to see why it happened.");
    });
    chain(ui, cx);
    let events: Vec<_> = cx
        .live
        .events
        .iter()
        .rev()
        .filter(|event| !*only_chosen || cx.chosen.contains(&event.member))
        .collect();
    if events.is_empty() {
        return hint(ui, "What action blocks emit is listed here, the latest first.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("events").auto_shrink(false);
    area.show_rows(ui, 19.0, events.len(), |ui, rows| {
        for event in &events[rows] {
            event_row(ui, cx, model, event);
        }
    });
}

fn event_row(ui: &mut Ui, cx: &mut Cx, model: &Model, event: &Event) {
    let colours = cx.colours;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 19.0), Sense::click());
    let is_asked = cx.why().is_some_and(|why| {
        why.event.step == event.step && why.event.member == event.member && why.event.block == event.block
    });
    if response.hovered() || is_asked {
        ui.painter().rect_filled(rect, 3, colours.line);
    }
    let time = format!("{:.2} s", event.step as f64 * model.step_size());
    let member = member_name(model, event.member);
    let cells = [
        (&*time, colours.faint, 70.0),
        (member, colours.text, 100.0),
        (&event.name, super::plot::action_colour(&event.name), 80.0),
        (&event.words, colours.text, 160.0),
        (&event.details, colours.faint, 400.0),
    ];
    let mut at = rect.left_center() + vec2(4.0, 0.0);
    for (text, colour, width) in cells {
        paint_text(&ui.painter_at(rect), at, Align2::LEFT_CENTER, text, (12.5, colour), width - 6.0);
        at.x += width;
    }
    if named(response, &format!("{} of {member} at {time}", event.name)).clicked() {
        cx.choose(event.member, Modifiers::NONE);
        cx.view.asks_why = true;
        cx.view.go_to_block(&event.block);
        cx.run(Order::Explain(event.clone()));
    }
}

/// The blocks that led to the chosen action, the earliest first.
fn chain(ui: &mut Ui, cx: &mut Cx) {
    let Some(why) = cx.why() else { return };
    let panel = Panel::right("why").frame(Frame::NONE.inner_margin(Margin::symmetric(8, 0)));
    panel.default_size(ui.available_width() * 0.42).resizable(true).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.strong(format!("What led to {} of {}", why.event.name, why.member));
            if ui.small_button("×").accessible_name("Hide the chain").clicked() {
                cx.view.asks_why = false;
            }
        });
        ScrollArea::vertical().id_salt("chain").auto_shrink(false).show(ui, |ui| {
            for causes in why.explanation.chain.chunk_by(|(_, step), (_, next)| step == next) {
                ui.horizontal_wrapped(|ui| causes_of_one_step(ui, cx, causes));
            }
        });
    });
}

fn causes_of_one_step(ui: &mut Ui, cx: &mut Cx, causes: &[(String, u64)]) {
    ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
    let (_, step) = causes[0];
    ui.weak(format!("{:.2} s ", step as f64 * cx.live.step_size()));
    for (path, _) in causes {
        let (prefix, name) = split_path(path);
        let button = ui.small_button(name).on_hover_text(path).accessible_name(format!("Cause {path}"));
        if button.clicked()
            && let Some(outline) = cx.workspace.outline_at(prefix)
            && let Some(key) =
                all_keys(outline.root()).into_iter().find(|key| key.name == name && key.part != Part::Output)
        {
            cx.view.go_to(prefix, key);
        }
    }
}

pub fn problems(ui: &mut Ui, cx: &mut Cx) {
    if cx.marks.is_empty() {
        return hint(ui, "No problems.");
    }
    ScrollArea::vertical().id_salt("problems").auto_shrink(false).show(ui, |ui| {
        for mark in cx.marks {
            let problem = &mark.problem;
            let colour = if problem.is_error() { cx.colours.error } else { cx.colours.positive };
            let line =
                ui.add(egui::Button::new(RichText::new(problem.message()).color(colour)).frame(false).wrap());
            let mut details = Vec::from_iter(problem.help().map(str::to_owned));
            if let (Some(file), Some(line)) = (problem.file(), mark.line) {
                details.push(format!("{file}, line {line}"));
            }
            hint(ui, &details.join("  ·  "));
            if line.clicked()
                && let Some((address, key)) = &mark.place
                && let Some((prefix, _)) = cx.workspace.instances.iter().find(|(_, known)| known == address)
            {
                cx.view.go_to(prefix, key.clone());
            }
        }
    });
}
