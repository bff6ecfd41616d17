//! The lists of events and of problems. A click on a line leads to its block.

use egui::{Align2, Frame, Margin, Modifiers, Panel, RichText, ScrollArea, Sense, Ui, vec2};
use reflexa_runtime::authoring::member_name;

use crate::context::Cx;
use crate::document::outline::{Part, all_keys};
use crate::document::workspace::split_path;
use crate::driver::Order;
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
    ScrollArea::vertical().id_salt("events").auto_shrink(false).show_rows(
        ui,
        19.0,
        events.len(),
        |ui, rows| {
            for event in &events[rows] {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), 19.0), Sense::click());
                let is_asked = cx.why().is_some_and(|why| {
                    (why.event.step, why.event.member, &why.event.block)
                        == (event.step, event.member, &event.block)
                });
                if response.hovered() || is_asked {
                    ui.painter().rect_filled(rect, 3, cx.colours.line);
                }
                let (time, colours) = (format!("{:.2} s", event.step as f64 * model.step_size()), cx.colours);
                let cells = [
                    (&*time, colours.faint, 70.0),
                    (member_name(model, event.member), colours.text, 100.0),
                    (&event.name, super::plot::action_colour(&event.name), 80.0),
                    (&event.words, colours.text, 160.0),
                    (&event.details, colours.faint, 400.0),
                ];
                cells.into_iter().fold(rect.left_center() + vec2(4.0, 0.0), |at, (text, colour, width)| {
                    paint_text(
                        &ui.painter_at(rect),
                        at,
                        Align2::LEFT_CENTER,
                        text,
                        (12.5, colour),
                        width - 6.0,
                    );
                    at + vec2(width, 0.0)
                });
                if named(response, &format!("{} of {} at {time}", event.name, cells[1].0)).clicked() {
                    cx.choose(event.member, Modifiers::NONE);
                    cx.view.asks_why = true;
                    cx.view.go_to_block(&event.block);
                    cx.run(Order::Explain((*event).clone()));
                }
            }
        },
    );
}

/// The blocks that led to the chosen action, the earliest first.
fn chain(ui: &mut Ui, cx: &mut Cx) {
    let Some(why) = cx.why() else { return };
    Panel::right("why")
        .frame(Frame::NONE.inner_margin(Margin::symmetric(8, 0)))
        .default_size(ui.available_width() * 0.42)
        .resizable(true)
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.strong(format!("What led to {} of {}", why.event.name, why.member));
                cx.view.asks_why &= !ui.small_button("×").accessible_name("Hide the chain").clicked();
            });
            ScrollArea::vertical().id_salt("chain").auto_shrink(false).show(ui, |ui| {
                for links in why.explanation.chain.chunk_by(|a, b| a.1 == b.1) {
                    ui.horizontal_wrapped(|ui| {
                        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
                        ui.weak(format!("{:.2} s ", links[0].1 as f64 * cx.live.step_size()));
                        for (path, _) in links {
                            let (prefix, name) = split_path(path);
                            if ui
                                .small_button(name)
                                .on_hover_text(path)
                                .accessible_name(format!("Cause {path}"))
                                .clicked()
                            {
                                let root = cx.workspace.outline_at(prefix).map(|outline| outline.root());
                                let key = root
                                    .into_iter()
                                    .flat_map(all_keys)
                                    .find(|key| key.name == name && key.part != Part::Output);
                                key.into_iter().for_each(|key| cx.view.go_to(prefix, key));
                            }
                        }
                    });
                }
            });
        });
}

pub fn problems(ui: &mut Ui, cx: &mut Cx) {
    if cx.marks.is_empty() {
        return hint(ui, "No problems.");
    }
    ScrollArea::vertical().id_salt("problems").auto_shrink(false).show(ui, |ui| {
        for mark in cx.marks {
            let colour = if mark.problem.is_error() { cx.colours.error } else { cx.colours.positive };
            let line = ui.add(
                egui::Button::new(RichText::new(mark.problem.message()).color(colour)).frame(false).wrap(),
            );
            let place = mark.problem.file().zip(mark.line).map(|(file, line)| format!("{file}, line {line}"));
            hint(
                ui,
                &mark
                    .problem
                    .help()
                    .map(str::to_owned)
                    .into_iter()
                    .chain(place)
                    .collect::<Vec<_>>()
                    .join("  ·  "),
            );
            if line.clicked()
                && let Some((address, key)) = &mark.place
            {
                let instance = cx.workspace.instances.iter().find(|(_, known)| known == address);
                instance.into_iter().for_each(|(prefix, _)| cx.view.go_to(prefix, key.clone()));
            }
        }
    });
}
