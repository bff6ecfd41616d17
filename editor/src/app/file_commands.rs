//! Opening, saving and leaving, and the answers to the dialogs about them.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use crossbeam_channel::Sender;
use egui::{Context, ViewportCommand};
use reflexa_drafting::document::casting::{Casting, cast_table};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::link;
use reflexa_drafting::document::members::{MemberEdit, cast_text};
use reflexa_drafting::document::workspace::Workspace;
use reflexa_links::LinkKind;
use reflexa_runtime::replay::Recording;
use reflexa_source::atomic_file::write_file;
use reflexa_source::document::{Address, Document, is_simulink_model};
use reflexa_source::text::{describe, gzip, has_ending};

use super::Editor;
use crate::context::{Next, Purpose, View};
use crate::dialogs::{Dialog, Outcome};
use crate::driver::Order;

const OTHER_FLAGS: &str =
    "The run had sets, params or inputs from the command line. They count here, but are not saved.";

/// A diagram, or the diagram of a recording with that recording's path and contents.
pub struct Opened {
    pub workspace: Workspace,
    pub recording: Option<(PathBuf, Recording)>,
}

impl Opened {
    pub fn read(address: &Address, messenger: &Sender<String>) -> Result<Self, String> {
        match address {
            Address::File(path) if is_recording(path) => {
                let recording = Recording::read(path, None).map_err(|error| error.sentence())?;
                let (workspace, has_other_flags) = Workspace::of_recording(recording.log.latest())?;
                if has_other_flags {
                    _ = messenger.try_send(OTHER_FLAGS.to_owned());
                }
                Ok(Self { workspace, recording: Some((address.identity().to_path(), recording)) })
            }
            _ => Ok(Workspace::open(address)?.into()),
        }
    }
}

impl From<Workspace> for Opened {
    fn from(workspace: Workspace) -> Self {
        Self { workspace, recording: None }
    }
}

/// A recording can have any name. It starts with a brace, as no TOML does.
fn is_recording(path: &Path) -> bool {
    path.is_file()
        && gzip::open(path).is_ok_and(|mut file| file.fill_buf().is_ok_and(|start| start.starts_with(b"{")))
}

impl Editor {
    fn remember_file(&mut self, path: &Path) {
        self.settings.remember(path);
        // A list of recent files is not worth an error.
        _ = self.settings.write(&self.folder);
    }

    /// For a workspace that has just been opened.
    pub(super) fn begin(&mut self, recording: Option<(PathBuf, Recording)>) {
        if let Some((path, recording)) = recording {
            self.remember_file(&path);
            self.driver.restart(Some(Order::Replay(Box::new(recording))));
        } else if let Some(path) = self.workspace.path().map(Path::to_owned) {
            self.remember_file(&path);
        }
    }

    fn replace(&mut self, opened: Opened) {
        self.workspace = opened.workspace;
        self.driver.close();
        self.window.forget_diagram();
        self.view = View::default();
        self.marks.clear();
        self.marked = None;
        self.kept = 0;
        self.begin(opened.recording);
    }

    pub(super) fn leave(&mut self, next: Next, context: &Context) {
        match next {
            Next::Blank => self.replace(Workspace::blank().into()),
            Next::Open(address) => match Opened::read(&address, &self.messenger) {
                Ok(opened) => self.replace(opened),
                Err(message) => self.window.tell(message, context),
            },
            Next::Rehearsal => {
                self.leave(Next::Open(Address::new(super::DEMO.as_ref())), context);
                self.rehearse(context);
            }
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
        } else if let Some(path) = self.workspace.path().map(Path::to_owned) {
            if let Err(message) = self.save_as(&path, then, context) {
                self.window.tell(message, context);
            }
        } else {
            self.dialog = Some(Dialog::path(Purpose::SaveAs(then), &self.workspace));
        }
    }

    fn save_as(&mut self, path: &Path, then: Option<Next>, context: &Context) -> Result<(), String> {
        self.workspace.save(path)?;
        self.recovery.discard();
        self.remember_file(&self.workspace.top.to_path());
        self.window.tell(format!("Saved {}", self.workspace.top), context);
        if let Some(next) = then {
            self.leave(next, context);
        }
        Ok(())
    }

    pub(super) fn answer(&mut self, outcome: Outcome, context: &Context) {
        if let Outcome::Open = outcome {
            return;
        }
        let Some(dialog) = self.dialog.take() else { return };
        match (dialog, outcome) {
            (Dialog::Path { purpose, path, .. }, Outcome::Path(chosen)) => {
                let used = path.check_ending().and_then(|()| self.use_path(purpose.clone(), chosen, context));
                if let Err(error) = used {
                    self.dialog = Some(Dialog::Path { purpose, path, error: Some(error) });
                }
            }
            (Dialog::Import(_), Outcome::Path(top)) => {
                if let Err(message) = self.use_path(Purpose::Open, top, context) {
                    self.window.tell(message, context);
                }
            }
            (Dialog::Unsaved(next), Outcome::First) => self.save(Some(next), context),
            (Dialog::Unsaved(next), Outcome::Second) => self.leave(next, context),
            (Dialog::Conflict(address), outcome) => {
                self.workspace.settle_conflict(&address, matches!(outcome, Outcome::Second));
            }
            (Dialog::Recover(mut orphan, _), Outcome::Second) => orphan.discard(),
            (Dialog::Recover(orphan, _), Outcome::First) => match orphan.restore() {
                Some(workspace) => {
                    self.replace(workspace.into());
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
        match purpose {
            Purpose::Open if is_simulink_model(&path) => self.dialog = Some(Dialog::import(&path)),
            Purpose::Open => match Opened::read(&Address::new(&path), &self.messenger)? {
                _ if self.workspace.has_unsaved_work() => {
                    self.dialog = Some(Dialog::Unsaved(Next::Open(Address::new(&path))));
                }
                opened => self.replace(opened),
            },
            Purpose::SaveAs(then) => self.save_as(&path, then, context)?,
            Purpose::LoadCast => self.load_cast(path)?,
            Purpose::SaveCast => {
                self.save_cast(&path)?;
                self.window.tell(format!("Saved {}", path.display()), context);
            }
            Purpose::Voice => {
                path.metadata()
                    .map_err(|cause| format!("cannot read {}: {}", path.display(), describe(&cause)))?;
                self.driver.linking.add(LinkKind::Voice, path.display().to_string());
            }
            Purpose::Picture => self.picture = Some((path, 2)),
            Purpose::CueSound(at) => self.cue_sound(at, path)?,
            Purpose::FileOf(target) => {
                Document::open(&Address::new(&path)).map_err(|error| error.sentence())?;
                let address = self.workspace.at(&self.view.prefix).unwrap_or(&self.workspace.top).clone();
                let file = link(&address, &Address::new(&path).identity());
                self.workspace.apply(&address, vec![Edit::Set(target, Some(file.into()))], false)?;
            }
            Purpose::InputTable => self.load_inputs(path)?,
            Purpose::Design => self.view.design = Some(path),
            Purpose::Observations => self.view.observations = Some(path),
            Purpose::Keep(bytes, ..) => {
                write_file(&path, &bytes).map_err(|error| error.to_string())?;
                self.window.tell(format!("Saved {}", path.display()), context);
            }
        }
        Ok(())
    }

    fn load_cast(&mut self, path: PathBuf) -> Result<(), String> {
        let model = self.workspace.setup().cast(&path).load().map_err(|error| error.sentence())?;
        let edit = if has_ending(&path, "toml") {
            let cast = Document::open(&Address::File(path.clone())).map_err(|error| error.sentence())?;
            MemberEdit::LoadToml(cast.text, Address::File(path))
        } else {
            MemberEdit::LoadRows(Casting::of_all(&model))
        };
        let top = self.workspace.top.clone();
        self.workspace.apply(&top, vec![Edit::Members(edit)], false)?;
        Ok(())
    }

    fn save_cast(&self, path: &Path) -> Result<(), String> {
        let target = Address::File(path.to_owned()).identity();
        if self.workspace.addresses().any(|used| *used == target) {
            return Err("That is the diagram's own file. Choose another name.".to_owned());
        }
        let top = &self.workspace.top;
        let bytes = if has_ending(path, "toml") {
            cast_text(self.workspace.text(top).unwrap_or_default(), top, &target)?.into_bytes()
        } else {
            cast_table(&self.workspace.setup().load().map_err(|error| error.sentence())?, &target)
        };
        write_file(path, &bytes).map_err(|error| error.to_string())
    }
}
