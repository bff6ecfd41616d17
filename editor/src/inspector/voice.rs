//! The speaker's controls: which voice the run hears, how loud it is, the end of the talk, and the report.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use egui::{ComboBox, Id, Label, ProgressBar, RichText, Ui};
use reflexa_links::{LinkKind, Microphone, VoiceSource, microphones};
use reflexa_runtime::{Change, Model, Variable};
use reflexa_source::document::feature::Feature;
use reflexa_studies::Reception;

use crate::context::{Command, Cx, Purpose};
use crate::driver::Order;
use crate::driver::linking::Linked;
use crate::lookup::hears_a_voice;
use crate::theme;
use crate::widgets::{hint, section};

/// The meter's range, and the level above which the peaks of speech may be cut off, in dB.
const QUIETEST: f32 = -70.0;
const TOO_LOUD: f32 = -6.0;
const ENDING_SECONDS: f64 = 2.0;

/// It is filled on a thread, since a sound server may be slow to answer.
type Found = Arc<OnceLock<Result<Vec<Microphone>, String>>>;

pub fn show(ui: &mut Ui, cx: &mut Cx, model: &Model) {
    let hears = hears_a_voice(model);
    let has_report = Reception::is_possible(model);
    if !hears && !has_report {
        return;
    }
    section(ui, "The talk");
    if hears {
        chooser(ui, cx);
    }
    meter(ui, cx);
    state(ui, cx);
    ui.horizontal(|ui| {
        if hears && ui.button("End the talk").clicked() {
            end(cx, model);
        }
        if has_report && ui.button("Report").on_hover_text("How the audience took the talk").clicked() {
            cx.commands.push(Command::Report);
        }
    });
    ui.separator();
}

fn link<'a>(cx: &Cx<'a>) -> Option<&'a Linked> {
    let linking = &cx.driver.linking;
    linking.voice().map(|index| &linking.links[index])
}

/// The inputs that hear that the talk has ended.
pub fn ending_inputs(model: &Model) -> impl Iterator<Item = Variable> {
    model.inputs().filter(|input| input.hears() == Some(Feature::Ended.name()))
}

pub fn end(cx: &mut Cx, model: &Model) {
    if let Some(index) = cx.driver.linking.voice() {
        let has_failed = cx.driver.linking.links[index].monitor.has_failed();
        cx.commands.push(Command::Unlink(index));
        if !has_failed {
            return;
        }
    }
    let mut press = Change::for_all();
    let mut release = Change::for_all();
    for input in ending_inputs(model) {
        press = press.input(input.name(), &[1f64.clamp(input.min(), input.max())]);
        release = release.input(input.name(), input.default());
    }
    cx.run(Order::Press(press, release, ENDING_SECONDS));
}

pub fn chooser(ui: &mut Ui, cx: &mut Cx) {
    let chosen = match link(cx).map(|link| VoiceSource::of(&link.target)) {
        None => "Choose a voice to listen to".to_owned(),
        Some(VoiceSource::Microphone(_)) => "Microphone".to_owned(),
        Some(VoiceSource::StandardInput) => "Standard input".to_owned(),
        Some(VoiceSource::File(path)) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
    };
    let id = Id::unique("microphones");
    let list = ComboBox::from_id_salt("voice").selected_text(chosen).width(ui.available_width()).truncate();
    let shown = list.show_ui(ui, |ui| {
        let found = ui.data_mut(|data| data.get_temp_mut_or_insert_with(id, look_for_microphones).clone());
        // The list keeps the size that it opens with, before any microphone has been found.
        ui.set_min_height(140.0);
        if ui.selectable_label(false, "A sound file…").clicked() {
            cx.commands.push(Command::AskPath(Purpose::Voice));
        }
        ui.separator();
        list_microphones(ui, cx, &found);
    });
    // They are looked for anew each time that the list opens.
    if shown.inner.is_none() {
        ui.data_mut(|data| data.remove::<Found>(id));
    }
    shown.response.accessible_name("Voice");
}

fn look_for_microphones() -> Found {
    let found = Found::default();
    let shared = found.clone();
    std::thread::spawn(move || shared.set(microphones()));
    found
}

fn list_microphones(ui: &mut Ui, cx: &mut Cx, found: &Found) {
    match found.get() {
        None => _ = ui.spinner(),
        Some(Err(cause)) => hint(ui, &format!("No microphone: {cause}.")),
        Some(Ok(all)) if all.is_empty() => hint(ui, "No microphone is plugged in."),
        Some(Ok(all)) => {
            for microphone in all {
                let mark = if microphone.is_default { " (default)" } else { "" };
                if ui.selectable_label(false, format!("{}{mark}", microphone.name)).clicked() {
                    cx.commands.push(Command::Link(LinkKind::Voice, format!("mic:{}", microphone.id)));
                }
            }
        }
    }
}

/// False if there is no voice to show the level of.
pub fn meter(ui: &mut Ui, cx: &Cx) -> bool {
    let Some(link) = link(cx).filter(|link| link.monitor.status().is_well) else { return false };
    let level = link.monitor.level();
    // It falls slowly enough to be read.
    let id = ui.scope_id().with("shown level");
    let fall = 40.0 * ui.input(|input| input.stable_dt);
    let shown = ui.data(|data| data.get_temp(id)).map_or(level, |last: f32| level.max(last - fall));
    ui.data_mut(|data| data.insert_temp(id, shown));
    let colour = if shown > TOO_LOUD { cx.colours.error } else { theme::hue(2) };
    let bar = ProgressBar::new(1.0 - shown / QUIETEST).fill(colour).desired_height(8.0).corner_radius(2);
    ui.add(bar).accessible_name("Level of the voice").on_hover_text(format!("{shown:.0} dB"));
    true
}

/// How the voice is doing, in words.
pub fn state(ui: &mut Ui, cx: &Cx) {
    let Some(status) = link(cx).map(|link| link.monitor.status()) else { return };
    let is_trouble = !status.is_well && !status.warnings.is_empty();
    let colour = if is_trouble { cx.colours.error } else { cx.colours.faint };
    ui.add(Label::new(RichText::new(status.state).color(colour)).wrap());
    ui.ctx().request_repaint_after(Duration::from_millis(40));
}
