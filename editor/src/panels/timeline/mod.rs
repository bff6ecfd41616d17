//! The scenario: cues, inputs and sounds along the time.

mod actions;
mod items;
mod tracks;

use egui::{Button, Key, Modifiers, RichText, Sense, Ui};
use reflexa_runtime::transcript::{self, Transcript};

use self::actions::{Kind, add, keep};
pub use self::actions::{check_points, delete, duplicate, move_cue, run_past};
use self::items::Item;
pub use self::items::{members_in_brief, seconds};
use crate::context::{Command, Cx, Purpose};
use crate::job::Job;

#[derive(Default)]
pub struct Timeline {
    items: Vec<Item>,
    /// The revision and the count of models that the items are of.
    read: Option<(u64, u64)>,
    /// The seconds in sight, once the user has zoomed.
    window: Option<[f64; 2]>,
    /// What is being dragged, and to what time.
    dragged: Option<(Dragged, f64)>,
    /// The time that a menu was opened at.
    pressed: f64,
    /// The run in which a cue was changed that had come already.
    outdated_run: Option<u64>,
    keeping: Job<Transcript>,
}

#[derive(Clone, Copy, PartialEq)]
enum Dragged {
    Cue(usize),
    End,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, has_keyboard: bool) {
        if cx.model().is_none() {
            return;
        }
        self.follow(cx);
        ui.horizontal(|ui| self.buttons(ui, cx));
        match self.keeping.take_result("keeping") {
            Some(Ok(transcript)) => keep(cx, &transcript),
            Some(Err(error)) => cx.tell(error),
            None => {}
        }
        self.tracks(ui, cx);
        if let Some(cue) = cx.view.cue.filter(|_| has_keyboard) {
            let is_pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
            if is_pressed(Modifiers::NONE, Key::Delete) || is_pressed(Modifiers::NONE, Key::Backspace) {
                delete(cx, cue);
            } else if is_pressed(Modifiers::COMMAND, Key::D) {
                duplicate(cx, cue);
            }
        }
    }

    fn follow(&mut self, cx: &Cx) {
        let now = Some((cx.workspace.revision, cx.live.models));
        if self.read == now {
            return;
        }
        let items = items::read(cx);
        let past = |items: &[Item]| -> Vec<String> {
            items.iter().filter(|item| item.at <= cx.live.time()).map(|item| item.text.clone()).collect()
        };
        if self.read.is_some() && past(&items) != past(&self.items) {
            self.outdated_run = Some(cx.live.runs);
        }
        self.items = items;
        self.read = now;
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for kind in Kind::ALL {
            let button = Button::new(format!("+ {}", kind.title())).sense(Sense::click_and_drag());
            let chip = ui
                .add_enabled(kind.is_possible(cx), button)
                .accessible_name(format!("Cue: {}", kind.title()));
            chip.dnd_set_drag_payload(kind);
            let chip = chip.on_disabled_hover_text(kind.need());
            if chip.on_hover_text("Drag it to its time, or click to add it at the playhead").clicked() {
                add(cx, kind, (cx.live.time() * 10.0).ceil() / 10.0);
            }
        }
        if ui.button("Input table…").on_hover_text("Copies a table of inputs onto the timeline").clicked() {
            cx.commands.push(Command::AskPath(Purpose::InputTable));
        }
        let keep = ui.add_enabled(!self.keeping.is_running(), Button::new("Keep live"));
        if keep.on_hover_text("Turns this run's sounds, sliders and swaps of sets into cues").clicked() {
            self.keeping =
                Job::rerun(cx, |log, _| transcript::of_log(&log).map_err(|error| error.sentence()));
        }
        if self.outdated_run == Some(cx.live.runs) {
            let again = ui.button(RichText::new("Run again").color(cx.colours.positive));
            if again.on_hover_text("A cue that is already past acts only in a new run").clicked() {
                cx.commands.push(Command::Restart(None));
            }
        }
    }
}
