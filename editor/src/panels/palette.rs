//! The lists of blocks and of bundled diagrams.

use egui::{ScrollArea, TextEdit, Ui};
use reflexa_drafting::document::edit::Template;

use crate::canvas::Canvas;
use crate::context::{Command, Cx, Next, Page};
use crate::offers::{LIBRARY, OFFERS, matching};
use crate::widgets::{hint, section};

pub fn blocks(ui: &mut Ui, cx: &mut Cx, canvas: &Canvas, query: &mut String) {
    ui.add(TextEdit::singleline(query).hint_text("Search").desired_width(f32::INFINITY))
        .accessible_name("Search the blocks");
    ScrollArea::vertical().id_salt("blocks").auto_shrink(false).show(ui, |ui| {
        let mut heading = "";
        for offer in matching(query).iter().filter(|offer| offer.heading != LIBRARY) {
            if offer.heading != heading && query.is_empty() {
                heading = offer.heading;
                section(ui, heading);
            }
            if offer.show_draggable(ui, "Add") {
                cx.edit(canvas.add(offer.template.clone()));
                cx.view.page = Page::Canvas;
            }
        }
    });
}

pub fn library(ui: &mut Ui, cx: &mut Cx) {
    hint(ui, "Parts of the bundled models. Drag one onto the canvas, or click to open it.");
    ScrollArea::vertical().id_salt("library").auto_shrink(false).show(ui, |ui| {
        for offer in OFFERS.iter() {
            if let Template::Subsystem(address) = &offer.template
                && offer.show_draggable(ui, "Open")
            {
                cx.commands.push(Command::Leave(Next::Open(address.clone())));
            }
        }
    });
}
