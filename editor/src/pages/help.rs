//! The shortcuts and gestures, and a page for each type of block.

use egui::{Frame, Grid, Label, Panel, RichText, ScrollArea, TextEdit, Ui};
use reflexa_drafting::document::edit::Template;
use reflexa_drafting::document::outline::type_named;
use reflexa_drafting::reference;
use reflexa_runtime::blocks::BlockType;

use crate::canvas::Verb;
use crate::context::{Cx, Page};
use crate::offers::matching;
use crate::panels::toolbar::Item;
use crate::widgets::{hint, section};

const GESTURES: [(&str, &str); 12] = [
    ("Add a block", "Type its name, double-click the canvas, or drag it in from the left"),
    ("Add a wire", "Drag from a dot to a field"),
    ("Remove a wire", "Pull it off its field"),
    ("Put a block into a wire", "Drop it onto the wire"),
    ("See a signal", "Point at its wire; double-click for a scope"),
    ("Shorten a long wire", "Right-click it, and draw it as named stubs"),
    ("Move the view", "Drag with the right or middle button; the wheel zooms"),
    ("Open a subsystem, a chart or rules", "Double-click the block"),
    ("Change a number", "Type it, or drag its label sideways"),
    ("Choose members", "Click, with Ctrl or Shift for more; or drag a box on the stage"),
    ("Make something happen at a time", "Drag it onto the Timeline"),
    ("Ask why", "Click an action under Events"),
];

#[derive(Default)]
pub struct Help {
    query: String,
}

impl Help {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, topic: Option<&'static str>) {
        Panel::left("topics")
            .frame(Frame::NONE)
            .exact_size(170.0)
            .resizable(false)
            .show(ui, |ui| self.topics(ui, cx, topic));
        ScrollArea::vertical().id_salt(topic).auto_shrink(false).show(ui, |ui| {
            Frame::NONE.inner_margin(10).show(ui, |ui| match topic.and_then(type_named) {
                Some(block) => page(ui, block),
                None => shortcuts(ui),
            });
        });
    }

    fn topics(&mut self, ui: &mut Ui, cx: &mut Cx, topic: Option<&'static str>) {
        if ui.selectable_label(topic.is_none(), "Shortcuts and gestures").clicked() {
            cx.view.page = Page::Help(None);
        }
        let search =
            TextEdit::singleline(&mut self.query).hint_text("Search the blocks").desired_width(154.0);
        ui.add(search).accessible_name("Search the help");
        ScrollArea::vertical().id_salt("topics").auto_shrink(false).show(ui, |ui| {
            for offer in matching(&self.query) {
                if let Template::Block(name) = offer.template
                    && offer.show(ui, topic == Some(name), "Read about").clicked()
                {
                    cx.view.page = Page::Help(Some(name));
                }
            }
        });
    }
}

fn table<S: Into<String>>(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = (S, S)>) {
    section(ui, title);
    let width = ui.available_width() * 0.58;
    Grid::new(title)
        .striped(true)
        .num_columns(2)
        .min_col_width(130.0)
        .max_col_width(width)
        .spacing([14.0, 4.0])
        .show(ui, |ui| {
            for (name, text) in rows {
                ui.label(name.into());
                ui.add(Label::new(RichText::new(text).weak()).wrap());
                ui.end_row();
            }
        });
}

fn shortcuts(ui: &mut Ui) {
    ui.heading("Shortcuts and gestures");
    table(ui, "With the mouse", GESTURES);
    let items = [&Item::OTHERS[..], &Item::OF_FILES].concat().into_iter().map(Item::title_and_shortcut);
    let verbs = [&Verb::ON_SELECTION[..], &Verb::ON_DIAGRAM, &Verb::ON_VIEW].concat();
    let all = items.chain(verbs.into_iter().map(Verb::title_and_shortcut));
    let rows: Vec<_> = all.map(|(title, keys)| (title.to_owned(), ui.ctx().format_shortcut(&keys))).collect();
    table(ui, "With the keys", rows);
}

fn page(ui: &mut Ui, block: &BlockType) {
    ui.heading(block.name);
    ui.label(block.summary);
    if !block.other_names.is_empty() {
        hint(ui, &format!("Also known as: {}.", block.other_names));
    }
    section(ui, "Equations");
    ui.add(Label::new(RichText::new(block.equations).monospace()).wrap());
    let fields = reference::labelled(&block.fields, "").into_iter().map(|(label, field)| {
        (label, format!("{} Takes {}; {}.", field.doc, reference::takes(field), reference::default(field)))
    });
    table(ui, "Fields", fields);
    let further = Some(("others", block.further_outputs)).filter(|(_, doc)| !doc.is_empty());
    table(ui, "Outputs", block.outputs.iter().map(|output| (&*output.name, output.doc)).chain(further));
    ui.add_space(10.0);
    hint(ui, &reference::LEGEND.replace('\n', " ").replace('`', ""));
}
