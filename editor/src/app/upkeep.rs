//! The chores of a frame.

use std::path::Path;

use egui::{ColorImage, Context};
use reflexa_links::write_png;

use super::Editor;
use crate::dialogs::Dialog;

/// Seconds between looks at the files, and between copies of unsaved work.
const UPKEEP_EVERY: f64 = 1.0;

impl Editor {
    /// Sees to settings, a picture, changes from outside, and the copy of unsaved work.
    pub(super) fn keep_up(&mut self, context: &Context, settings_have_changed: bool) {
        if settings_have_changed && let Err(message) = self.settings.write(&self.folder) {
            self.window.tell(message, context);
        }
        self.take_picture(context);
        let now = context.input(|input| input.time);
        if now - self.last_upkeep < UPKEEP_EVERY || self.may_quit {
            return;
        }
        self.last_upkeep = now;
        if self.dialog.is_none() {
            self.dialog = self.workspace.reload().map(Dialog::Conflict);
        }
        if self.kept != self.workspace.revision {
            self.kept = self.workspace.revision;
            if let Err(message) = self.recovery.keep(&self.workspace) {
                self.window.tell(message, context);
            }
        }
    }

    fn take_picture(&mut self, context: &Context) {
        let Some((path, frames)) = self.picture.take() else { return };
        if frames > 1 {
            self.picture = Some((path, frames - 1));
            return;
        }
        let area = self.window.scopes.area.expand(4.0).intersect(context.content_rect().shrink(1.0));
        let scale = context.pixels_per_point();
        let messenger = self.messenger.clone();
        context.request_screenshot(move |image| {
            let message = match write_picture(&image.region(&area, Some(scale)), &path) {
                Ok(()) => format!("Saved {}", path.display()),
                Err(error) => error,
            };
            _ = messenger.try_send(message);
        });
    }
}

fn write_picture(image: &ColorImage, path: &Path) -> Result<(), String> {
    let pixels: Vec<u8> = image.pixels().iter().flat_map(|pixel| pixel.to_opaque().to_array()).collect();
    write_png(path, [image.width() as u32, image.height() as u32], &pixels)
}
