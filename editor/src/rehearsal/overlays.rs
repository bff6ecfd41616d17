//! The few controls that lie over the hall.

use egui::{Align2, Area, Button, Color32, Context, Frame, Grid, Id, RichText, ScrollArea, Ui, vec2};
use reflexa_drafting::document::toml::find;
use reflexa_links::LinkKind;

use super::{Rehearsal, set_full_screen};
use crate::context::Cx;
use crate::inspector::voice;
use crate::widgets::{hint, section};

fn card<T>(context: &Context, name: &str, anchor: Align2, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let offset = if anchor == Align2::CENTER_BOTTOM { vec2(0.0, -14.0) } else { vec2(0.0, 0.0) };
    let area = Area::new(Id::unique(name)).anchor(anchor, offset);
    let frame = |ui: &Ui| Frame::popup(ui.style()).corner_radius(10).inner_margin(vec2(16.0, 10.0));
    area.show(context, |ui| frame(ui).show(ui, contents).inner).inner
}

/// The editor's list of links is out of sight.
fn failed_links(ui: &mut Ui, cx: &Cx) {
    for link in &cx.driver.linking.links {
        if link.kind != LinkKind::Voice && link.monitor.has_failed() {
            ui.colored_label(
                cx.colours.error,
                format!("{}: {}", link.monitor.name, link.monitor.status().state),
            );
        }
    }
}

impl Rehearsal {
    pub(super) fn choose(&mut self, context: &Context, cx: &mut Cx) {
        card(context, "choosing", Align2::CENTER_CENTER, |ui| {
            ui.set_width(470.0);
            ui.label(RichText::new("Rehearse a talk").size(22.0).strong());
            section(ui, "The audience");
            ScrollArea::vertical().max_height(260.0).show(ui, |ui| self.audiences(ui, cx));
            section(ui, "Your voice");
            voice::chooser(ui, cx);
            voice::meter(ui, cx);
            voice::state(ui, cx);
            failed_links(ui, cx);
            ui.add_space(6.0);
            match &self.viewer.failure {
                Some(cause) => hint(ui, &format!("You get the map, since {cause}.")),
                None => {
                    hint(ui, "Drag, or hold the arrow keys, to look around. Those you look at will notice.")
                }
            }
            ui.add_space(6.0);
            ui.horizontal(|ui| self.buttons(ui, cx));
        });
    }

    /// The top diagram's own sets. Those of its subsystems are variants of a model, and no kinds of people.
    fn audiences(&mut self, ui: &mut Ui, cx: &Cx) {
        let outline = cx.workspace.outline(&cx.workspace.top);
        let sets = outline.and_then(|outline| find(outline.root(), &["sets"])?.as_table_like());
        let mut rows = vec![(None, "Each listener as the diagram casts them")];
        for (name, set) in sets.into_iter().flat_map(|sets| sets.iter()) {
            rows.push((Some(name), set.get("doc").and_then(|doc| doc.as_str()).unwrap_or_default()));
        }
        Grid::new("audiences").num_columns(2).show(ui, |ui| {
            for (set, doc) in rows {
                ui.radio_value(&mut self.audience, set.map(str::to_owned), set.unwrap_or("mixed"));
                hint(ui, doc);
                ui.end_row();
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let start = Button::new(RichText::new("  Start the talk  ").size(16.0).color(Color32::WHITE));
        if ui
            .add(start.fill(cx.colours.accent.gamma_multiply(0.85)))
            .accessible_name("Start the talk")
            .clicked()
        {
            self.start(cx);
        }
        if self.is_apart {
            if ui.button("Full screen").on_hover_text("On the screen that this window is on (F11)").clicked()
            {
                set_full_screen(ui.ctx(), true);
            }
        } else if ui.button("With a trainer").on_hover_text("Keeps the editor in a second window").clicked() {
            self.is_apart = true;
            set_full_screen(ui.ctx(), false);
        }
        if ui.button("Leave").on_hover_text("Esc").clicked() {
            self.is_over = true;
        }
    }
}

/// The clock and the level. True when the speaker ends the talk.
pub fn talking(context: &Context, cx: &Cx) -> bool {
    card(context, "talking", Align2::CENTER_BOTTOM, |ui| {
        let row = ui.horizontal(|ui| {
            let seconds = cx.live.time() as u64;
            ui.label(RichText::new(format!("{}:{:02}", seconds / 60, seconds % 60)).size(20.0).monospace());
            ui.scope(|ui| {
                ui.set_width(200.0);
                if !voice::meter(ui, cx) {
                    ui.colored_label(cx.colours.error, "The hall cannot hear you.");
                }
            });
            ui.button("End the talk").on_hover_text("Esc").clicked()
        });
        failed_links(ui, cx);
        row.inner
    })
}

/// True when the speaker does not wait for its end.
pub fn applause(context: &Context) -> bool {
    card(context, "applause", Align2::CENTER_BOTTOM, |ui| ui.button("See the report").clicked())
}
