//! The links to other programs: how each is doing, and a line to add another.

use egui::{ComboBox, Grid, Id, Key, RichText, ScrollArea, TextEdit, Ui};
use reflexa_links::LinkKind;

use crate::context::{Command, Cx};
use crate::theme;
use crate::widgets::{dot, hint, text_box};

#[derive(Default)]
pub struct Panel {
    /// By its place among all kinds.
    kind: usize,
    target: String,
}

/// What is usual for a kind of link, and what it does.
fn usual(kind: LinkKind, member: &str) -> (String, &'static str) {
    let (target, words) = match kind {
        LinkKind::OscIn => (
            "9000",
            "Takes inputs, params and sets on this port. With an address before it, from other machines too.",
        ),
        LinkKind::OscOut => ("127.0.0.1:9001", "Sends the outputs and the actions."),
        LinkKind::SmartBody => ("127.0.0.1:61613", "Sends actions and faces through an ActiveMQ broker."),
        LinkKind::Bml => (
            "behaviour.bml",
            "Writes actions and faces to a pipe, or to a file that appears when the link is closed.",
        ),
        LinkKind::Vmc => (&*format!("{member}=127.0.0.1:39539"), "Moves a VRM avatar as this member moves."),
        LinkKind::Sound => {
            ("sound.wav", "Plays a sound file into amplitude; NAME=sound.wav names another input.")
        }
        LinkKind::Voice => ("mic", "Feeds the inputs that hear, from the microphone or from a sound file."),
        LinkKind::Record => {
            ("run.jsonl", "Keeps this run from its start until a reset, for reflexa run --replay.")
        }
    };
    (target.to_owned(), words)
}

pub fn title(cx: &Cx) -> String {
    let links = &cx.driver.linking.links;
    if links.is_empty() {
        return "Links".to_owned();
    }
    let well = links.iter().filter(|link| link.monitor.status().is_well).count();
    format!("Links ({well} of {})", links.len())
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (example, words) = usual(LinkKind::ALL[self.kind], &cx.view.focus);
        ui.horizontal(|ui| self.new_link(ui, cx, example));
        hint(ui, words);
        ScrollArea::both().id_salt("links").auto_shrink(false).show(ui, |ui| {
            Grid::new("links").min_col_width(8.0).spacing([12.0, 4.0]).show(ui, |ui| rows(ui, cx));
        });
    }

    fn new_link(&mut self, ui: &mut Ui, cx: &mut Cx, example: String) {
        ComboBox::from_id_salt("kind of link")
            .show_index(ui, &mut self.kind, LinkKind::ALL.len(), |kind| LinkKind::ALL[kind].title())
            .accessible_name("Kind of link");
        let kind = LinkKind::ALL[self.kind];
        let target = TextEdit::singleline(&mut self.target).hint_text(example.clone()).desired_width(200.0);
        let target = ui.add(target).accessible_name("Link to");
        let is_entered = target.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.button("Open the link").clicked() || is_entered {
            let typed = std::mem::take(&mut self.target).trim().to_owned();
            cx.commands.push(Command::Link(kind, if typed.is_empty() { example } else { typed }));
        }
        mapping(ui, cx);
    }
}

fn mapping(ui: &mut Ui, cx: &mut Cx) {
    ui.weak("mapping");
    let path = cx.driver.linking.settings.mapping.as_ref();
    let shown = path.map_or(String::new(), |path| path.display().to_string());
    if let Some(typed) = text_box(ui, "Mapping", Id::unique("mapping"), &shown, "the bundled one", 160.0) {
        cx.commands.push(Command::Mapping((!typed.is_empty()).then(|| typed.into())));
    }
}

fn rows(ui: &mut Ui, cx: &mut Cx) {
    for (index, link) in cx.driver.linking.links.iter().enumerate() {
        let status = link.monitor.status();
        dot(ui, if status.is_well { theme::hue(2) } else { cx.colours.error });
        ui.label(&link.monitor.name);
        if ui.button("Close").accessible_name(format!("Close {}", link.monitor.name)).clicked() {
            cx.commands.push(Command::Unlink(index));
        }
        ui.weak(status.to_string());
        ui.label(&status.state);
        if let Some(last) = status.warnings.iter().rev().find(|warning| **warning != status.state) {
            ui.label(RichText::new(last).color(cx.colours.positive))
                .on_hover_text(status.warnings.join("\n"));
        }
        ui.end_row();
    }
}
