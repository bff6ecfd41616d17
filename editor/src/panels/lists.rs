//! The lists of events and of problems. A click on a line leads to its block.

use egui::{Align2, Modifiers, RichText, ScrollArea, Sense, Ui, vec2};
use reflexa_runtime::authoring::member_name;

use crate::context::Cx;
use crate::widgets::{hint, named, paint_text};

pub fn events(ui: &mut Ui, cx: &mut Cx, only_chosen: &mut bool) {
    let Some(model) = cx.model() else { return };
    ui.checkbox(only_chosen, "Only the chosen members");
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
                if response.hovered() {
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
                    paint_text(ui.painter(), at, Align2::LEFT_CENTER, text, (12.5, colour), width - 6.0);
                    at + vec2(width, 0.0)
                });
                if named(response, &format!("{} of {} at {time}", event.name, cells[1].0)).clicked() {
                    cx.choose(event.member, Modifiers::NONE);
                    cx.view.go_to_block(&event.block);
                }
            }
        },
    );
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
