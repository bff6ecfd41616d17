//! A path that is typed, or picked in the system's dialog where there is one.

use std::path::{Path, PathBuf};

use crossbeam_channel::{Receiver, bounded};
use egui::{Id, TextEdit, Ui};
use reflexa_drafting::document::workspace::Workspace;
use reflexa_source::text::has_ending;

use crate::widgets::select_all;

pub struct PathBox {
    text: String,
    /// Where the system's dialog starts while the text is empty.
    near: PathBuf,
    endings: &'static [&'static str],
    is_new_file: bool,
    is_fresh: bool,
    /// The system's dialog runs on a thread, so that the window lives on.
    browsing: Option<Receiver<Option<PathBuf>>>,
}

impl PathBox {
    /// Suggests a name beside the open diagram. `None` as the name is for a file to read.
    pub fn new(workspace: &Workspace, name: Option<&str>, endings: &'static [&'static str]) -> Self {
        let top = workspace.top.to_path();
        // A recording's diagram seems to be inside the recording.
        let beside = top.ancestors().skip(1).find(|folder| folder.is_dir()).map(PathBuf::from);
        let path = beside
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default()
            .join(name.map_or(String::new(), |name| format!("{name}.{}", endings[0])));
        Self { text: path.display().to_string(), is_new_file: name.is_some(), ..Self::empty(&path, endings) }
    }

    /// For a file to read that may be left out.
    pub fn empty(near: &Path, endings: &'static [&'static str]) -> Self {
        Self {
            text: String::new(),
            near: near.to_owned(),
            endings,
            is_new_file: false,
            is_fresh: true,
            browsing: None,
        }
    }

    /// With the usual ending, if it has none.
    pub fn path(&self) -> PathBuf {
        let text = self.text.trim().trim_matches('"');
        let path = text
            .strip_prefix("~/")
            .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
            .unwrap_or_else(|| text.into());
        if self.is_new_file && path.extension().is_none() {
            path.with_extension(self.endings[0])
        } else {
            path
        }
    }

    /// A new file's ending must say what is in it.
    pub fn check_ending(&self) -> Result<(), String> {
        if self.is_new_file && !self.endings.iter().any(|ending| has_ending(&self.path(), ending)) {
            return Err(format!("The name must end in .{}.", self.endings.join(" or .")));
        }
        Ok(())
    }

    pub fn would_replace(&self) -> bool {
        self.is_new_file && self.path().is_file()
    }

    pub fn set_ending(&mut self, ending: &str) {
        self.text = self.path().with_extension(ending).display().to_string();
    }

    /// True when Enter is pressed in it.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique("path");
        let mut is_entered = false;
        ui.horizontal(|ui| {
            let typed = ui
                .add(TextEdit::singleline(&mut self.text).id(id).desired_width(ui.available_width() - 84.0))
                .accessible_name("Path");
            is_entered = typed.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if self.is_fresh && !ui.is_sizing_pass() {
                self.is_fresh = false;
                typed.request_focus();
                select_all(ui, id, &self.text);
            }
            if ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…")).clicked() {
                self.browse();
            }
        });
        if let Some(picked) = self.browsing.as_ref().and_then(|browsing| browsing.try_recv().ok()) {
            self.browsing = None;
            if let Some(path) = picked {
                self.text = path.display().to_string();
            }
        }
        if self.would_replace() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "There is a file of that name, and it will be replaced.",
            );
        }
        is_entered
    }

    fn browse(&mut self) {
        let (done, browsing) = bounded(1);
        let path = if self.text.is_empty() { self.near.clone() } else { self.path() };
        let is_new_file = self.is_new_file;
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let name =
            if is_new_file { path.file_name().unwrap_or_default().to_string_lossy() } else { "".into() };
        let dialog = rfd::FileDialog::new()
            .add_filter(self.endings.join(", "), self.endings)
            .set_directory(folder)
            .set_file_name(name);
        std::thread::spawn(move || {
            done.send(if is_new_file { dialog.save_file() } else { dialog.pick_file() })
        });
        self.browsing = Some(browsing);
    }
}
