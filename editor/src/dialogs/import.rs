//! Importing a Simulink model: where its diagrams go, and then the account of it.

use std::path::{Path, PathBuf};

use egui::{ProgressBar, RichText, ScrollArea, TextEdit, Ui};
use reflexa_import::{Account, Import};

use super::Outcome;
use super::path::PathBox;
use crate::context::Cx;
use crate::job::Job;
use crate::widgets::hint;

pub struct Importing {
    model: PathBuf,
    folder: String,
    workspace: PathBox,
    job: Job<(PathBuf, Account)>,
    outcome: Option<Result<(PathBuf, Account), String>>,
}

impl Importing {
    /// Suggests a new folder beside the model.
    pub fn new(model: &Path) -> Self {
        let plain = model.with_extension("").display().to_string();
        let mut folders = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}_{number}")));
        Self {
            model: model.to_owned(),
            folder: folders.find(|folder| !Path::new(folder).exists()).unwrap_or_default(),
            workspace: PathBox::empty(model, &["m", "mat"]),
            job: Job::default(),
            outcome: None,
        }
    }

    /// Ends with the path of the top diagram.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) -> Outcome {
        ui.heading(format!("Import {}", self.model.file_name().unwrap_or_default().display()));
        if let Some(outcome) = self.job.take_result("import") {
            self.outcome = Some(outcome);
        }
        if let Some(Ok((top, account))) = &self.outcome {
            let height = ui.ctx().content_rect().height() - 190.0;
            ScrollArea::vertical().max_height(height).show(ui, |ui| show_account(ui, account));
            return match super::buttons(ui, "Open the diagram", true, None) {
                Outcome::First => Outcome::Path(top.clone()),
                other => other,
            };
        }
        hint(ui, "The model becomes diagrams in this folder. It is not changed itself.");
        ui.add(TextEdit::singleline(&mut self.folder).desired_width(f32::INFINITY)).accessible_name("Folder");
        hint(ui, "If a script or a MAT-file gives its variables their values, name that here.");
        let is_entered = self.workspace.show(ui);
        if self.job.is_running() {
            ui.add(ProgressBar::new(0.0).animate(true).text("Importing, and trying steps"));
        } else if let Some(Err(error)) = &self.outcome {
            ui.colored_label(cx.colours.error, error);
        }
        let can_start = !self.job.is_running() && !self.folder.trim().is_empty();
        match super::buttons(ui, "Import", can_start, None) {
            Outcome::Closed => return Outcome::Closed,
            Outcome::Open if !(is_entered && can_start) => {}
            _ => self.start(),
        }
        Outcome::Open
    }

    fn start(&mut self) {
        let workspaces =
            Vec::from_iter(Some(self.workspace.path()).filter(|path| !path.as_os_str().is_empty()));
        let import = Import { model: self.model.clone(), workspaces, params: Vec::new() };
        let folder = PathBuf::from(self.folder.trim());
        self.job = Job::start(move |_| import.write(&folder).map_err(|error| error.sentence()));
    }
}

fn show_account(ui: &mut Ui, account: &Account) {
    for (heading, lines) in account.sections() {
        ui.add_space(6.0);
        ui.label(RichText::new(heading).strong());
        for line in lines {
            ui.label(line);
        }
    }
}
