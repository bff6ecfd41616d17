//! Starting and ending a rehearsal, and the window that it is shown in.

use std::path::Path;

use egui::{Context, Ui, ViewportBuilder, ViewportId};
use reflexa_links::{LinkKind, VoiceSource};
use reflexa_source::atomic_file::{Destination, cannot_write, is_stream};

use super::Editor;
use super::window::Window;
use crate::context::{Cx, Next};
use crate::lookup::hears_a_voice;
use crate::rehearsal::{Rehearsal, set_full_screen};

pub fn show(ui: &mut Ui, cx: &mut Cx, rehearsal: &mut Rehearsal, window: &mut Window) {
    if !rehearsal.is_apart {
        rehearsal.show(ui, cx);
        window.show_message(ui.ctx(), ui.ctx().content_rect().shrink(70.0));
        return;
    }
    let second =
        ViewportBuilder::default().with_title("Rehearsal - Reflexa").with_inner_size([1100.0, 640.0]);
    ui.ctx().show_viewport_immediate(ViewportId::from_hash_of("rehearsal"), second, |ui, _| {
        rehearsal.show(ui, cx);
        rehearsal.is_over |= ui.input(|input| input.viewport().close_requested());
    });
}

impl Editor {
    /// For a window that opens full screen. What would spoil the rehearsal is found before that.
    pub fn open_for_rehearsal(&mut self) -> Result<(), String> {
        let model = self.workspace.setup().load().map_err(|error| error.to_string())?;
        if !hears_a_voice(&model) {
            return Err(
                "the diagram has no input that hears a voice; leave it out for the lecture hall".to_owned()
            );
        }
        if let Some(voice) = self.driver.linking.voice() {
            VoiceSource::of(&self.driver.linking.links[voice].target)
                .length()
                .map_err(|error| error.sentence())?;
        }
        // Unsaved work waits for the next time that the editor is opened.
        self.dialog = None;
        let mut rehearsal = Rehearsal::default();
        let recordings = self.driver.linking.links.extract_if(.., |link| link.kind == LinkKind::Record);
        rehearsal.recording = recordings.last().map(|link| link.target);
        if let Some(path) = rehearsal.recording.as_deref().map(Path::new).filter(|path| !is_stream(path)) {
            Destination::create(path).map_err(|cause| cannot_write(path)(cause).to_string())?;
        }
        self.rehearsal = Some(rehearsal);
        self.only_rehearses = true;
        Ok(())
    }

    pub(super) fn rehearse(&mut self, context: &Context) {
        if self.rehearsal.is_none() {
            self.rehearsal = Some(Rehearsal::default());
            set_full_screen(context, true);
        }
    }

    pub(super) fn end_rehearsal_if_over(&mut self, context: &Context) {
        let Some(rehearsal) = self.rehearsal.take_if(|rehearsal| rehearsal.is_over) else { return };
        // The microphone must not go on listening.
        if let Some(voice) = self.driver.linking.voice() {
            self.driver.linking.remove(voice);
        }
        set_full_screen(context, false);
        if std::mem::take(&mut self.only_rehearses) && !rehearsal.is_apart {
            self.leave(Next::Quit, context);
        }
    }
}
