//! Opening, saving and leaving, and the answers to the dialogs about them.

use std::path::{Path, PathBuf};

use egui::{ColorImage, Context, ViewportCommand};
use reflexa_runtime::authoring::{self, Address, Document, write_file};

use super::Editor;
use crate::context::Purpose;
use crate::context::{Next, View};
use crate::dialogs::{Dialog, Outcome};
use crate::document::edit::Edit;
use crate::document::members::{MemberEdit, cast_text};
use crate::document::workspace::Workspace;

/// Seconds between looks at the files, and between copies of unsaved work.
const UPKEEP_EVERY: f64 = 1.0;

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

impl Editor {
    pub(super) fn remember_file(&mut self) {
        if let Address::File(path) = &self.workspace.top {
            self.settings.remember(path);
            // A list of recent files is not worth an error.
            _ = self.settings.write(&self.folder);
        }
    }

    fn replace(&mut self, workspace: Workspace) {
        self.workspace = workspace;
        self.driver.close();
        self.window.forget_diagram();
        (self.view, self.marks, self.upkeep.1) = (View::default(), (Vec::new(), None), 0);
        self.remember_file();
    }

    pub(super) fn leave(&mut self, next: Next, context: &Context) {
        match next {
            Next::Blank => self.replace(Workspace::blank()),
            Next::Open(address) => Workspace::open(&address)
                .map(|workspace| self.replace(workspace))
                .unwrap_or_else(|message| self.window.tell(message, context)),
            Next::Quit => {
                self.recovery.discard();
                self.may_quit = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn save(&mut self, then: Option<Next>, context: &Context) {
        if let Some(address) = self.workspace.reload() {
            self.dialog = Some(Dialog::Conflict(address));
        } else if let Address::File(path) = self.workspace.top.clone() {
            self.save_as(&path, then, context).unwrap_or_else(|message| self.window.tell(message, context));
        } else {
            self.dialog = Some(Dialog::path(Purpose::SaveAs(then), &self.workspace));
        }
    }

    fn save_as(&mut self, path: &Path, then: Option<Next>, context: &Context) -> Result<(), String> {
        self.workspace.save(path)?;
        self.recovery.discard();
        self.remember_file();
        self.window.tell(format!("Saved {}", self.workspace.top), context);
        then.into_iter().for_each(|next| self.leave(next, context));
        Ok(())
    }

    pub(super) fn answer(&mut self, outcome: Outcome, context: &Context) {
        let Some(dialog) = self.dialog.take_if(|_| !matches!(outcome, Outcome::Open)) else { return };
        match (dialog, outcome) {
            (Dialog::Path { purpose, path, .. }, Outcome::Path(chosen)) => {
                if let Err(error) = self.use_path(purpose.clone(), chosen, context) {
                    self.dialog = Some(Dialog::Path { purpose, path, error: Some(error) });
                }
            }
            (Dialog::Unsaved(next), Outcome::Chose(true)) => self.save(Some(next), context),
            (Dialog::Unsaved(next), Outcome::Chose(false)) => self.leave(next, context),
            (Dialog::Conflict(address), outcome) => {
                self.workspace.settle_conflict(&address, matches!(outcome, Outcome::Chose(false)))
            }
            (Dialog::Recover(mut orphan), Outcome::Chose(false)) => orphan.discard(),
            (Dialog::Recover(orphan), Outcome::Chose(true)) => match orphan.restore() {
                Some(workspace) => {
                    self.replace(workspace);
                    self.recovery = orphan;
                }
                None => self
                    .window
                    .tell(format!("The unsaved work in {} cannot be read.", self.folder.display()), context),
            },
            _ => {}
        }
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf, context: &Context) -> Result<(), String> {
        let top = self.workspace.top.clone();
        match purpose {
            Purpose::Open => match Workspace::open(&Address::new(&path))? {
                opened if self.workspace.has_unsaved_work() => {
                    self.dialog = Some(Dialog::Unsaved(Next::Open(opened.top)))
                }
                opened => self.replace(opened),
            },
            Purpose::SaveAs(then) => self.save_as(&path, then, context)?,
            Purpose::LoadCast => {
                let model = self.workspace.setup().cast(&path).load().map_err(|error| error.sentence())?;
                let edit = match is_toml(&path) {
                    true => MemberEdit::LoadToml(
                        Document::open(&Address::File(path)).map_err(|error| error.sentence())?.text,
                    ),
                    false => MemberEdit::LoadRows(
                        (0..model.members().len()).map(|member| authoring::casting(&model, member)).collect(),
                    ),
                };
                self.workspace.apply(&top, vec![Edit::Members(edit)], false)?;
            }
            Purpose::SaveCast
                if self.workspace.addresses().any(|used| *used == Address::File(path.clone()).identity()) =>
            {
                return Err("That is the diagram's own file. Choose another name.".to_owned());
            }
            Purpose::SaveCast => {
                let text = match is_toml(&path) {
                    true => cast_text(self.workspace.text(&top).unwrap_or_default())?.into_bytes(),
                    false => authoring::cast_table(
                        &self.workspace.setup().load().map_err(|error| error.sentence())?,
                    ),
                };
                write_file(&path, &text).map_err(|error| error.to_string())?;
                self.window.tell(format!("Saved {}", path.display()), context);
            }
            Purpose::Picture => self.picture = Some((path, 2)),
        }
        Ok(())
    }

    /// The chores of a frame: settings, a picture, changes from outside, and the copy of unsaved work.
    pub(super) fn keep_up(&mut self, context: &Context, settings_have_changed: bool) {
        let mut outcome = if settings_have_changed { self.settings.write(&self.folder) } else { Ok(()) };
        self.picture.iter_mut().for_each(|(_, frames)| *frames -= 1);
        if let Some((path, _)) = self.picture.take_if(|(_, frames)| *frames == 0) {
            let (area, scale, messages) =
                (self.window.scopes.area.expand(4.0), context.pixels_per_point(), self.messages.0.clone());
            let area = area.intersect(context.content_rect().shrink(1.0));
            context.request_screenshot(move |image| {
                let written = write_picture(&image.region(&area, Some(scale)), &path);
                _ = messages
                    .try_send(written.map_or_else(|error| error, |()| format!("Saved {}", path.display())));
            });
        }
        let now = context.input(|input| input.time);
        if now - self.upkeep.0 >= UPKEEP_EVERY && !self.may_quit {
            if self.dialog.is_none() {
                self.dialog = self.workspace.reload().map(Dialog::Conflict);
            }
            if std::mem::replace(&mut self.upkeep, (now, self.workspace.revision)).1
                != self.workspace.revision
            {
                outcome = outcome.and(self.recovery.keep(&self.workspace));
            }
        }
        outcome.unwrap_or_else(|message| self.window.tell(message, context));
    }
}

fn write_picture(image: &ColorImage, path: &Path) -> Result<(), String> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width() as u32, image.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<u8> = image.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels))
        .map_err(|error| error.to_string())?;
    write_file(path, &bytes).map_err(|error| error.to_string())
}
