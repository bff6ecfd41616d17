//! The line above the middle of the window: its pages, and the path to what is open.

use egui::{Align, Button, Layout, RichText, Ui};

use crate::context::{Command, Cx, Page};
use crate::widgets::{one_line, remove_button};

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let pages = [
            (Page::Gallery, "Gallery"),
            (Page::Canvas, "Diagram"),
            (Page::Sets, "Sets"),
            (Page::Studies, "Studies"),
        ];
        for (page, title) in pages {
            if ui
                .selectable_label(cx.view.page == page, title)
                .accessible_name(format!("Page {title}"))
                .clicked()
            {
                cx.view.page = page;
            }
        }
        ui.separator();
        path(ui, cx);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| remark(ui, cx));
    });
}

fn path(ui: &mut Ui, cx: &mut Cx) {
    let prefix = cx.view.prefix.clone();
    let block =
        if let Page::Chart(block) | Page::Rules(block) = &cx.view.page { Some(block.clone()) } else { None };
    let star = if cx.workspace.has_unsaved_work() { " *" } else { "" };
    let title = cx.workspace.title(&cx.workspace.top) + star;
    let mut end = 0;
    for (depth, name) in [title.as_str()].into_iter().chain(prefix.split_terminator('/')).enumerate() {
        if depth > 0 {
            ui.weak("›");
            end += name.len() + 1;
        }
        let is_here = end == prefix.len() && block.is_none();
        let text = RichText::new(name).color(if is_here { cx.colours.text } else { cx.colours.accent });
        if ui.add(Button::new(text).frame(false)).accessible_name(format!("Go to {name}")).clicked() {
            cx.view.enter(prefix[..end].to_owned());
            cx.view.page = Page::Canvas;
            cx.view.in_chart = None;
        }
    }
    if let Some(block) = block {
        ui.weak("›");
        ui.label(block);
    }
}

fn remark(ui: &mut Ui, cx: &mut Cx) {
    if let Some((description, _)) = &cx.driver.variant {
        if remove_button(ui, "Back to the diagram's own values") {
            cx.commands.extend([Command::Vary(None), Command::Restart(None)]);
        }
        return one_line(ui, RichText::new(description).color(cx.colours.positive));
    }
    let is_bundled = reflexa_runtime::bundled_diagrams().any(|name| name == cx.address.to_string());
    let remark = if cx.workspace.is_recorded() {
        "a recording, whose file no change touches".to_owned()
    } else if !is_bundled {
        String::new()
    } else if cx.workspace.is_changed(&cx.address) {
        format!("your copy of {}", cx.address)
    } else {
        format!("{}; a change makes your own copy", cx.address)
    };
    one_line(ui, RichText::new(remark).small().weak());
}
