//! Questions that must be answered before anything else.

mod export;
mod film;
mod import;
mod path;
mod report;
mod trace;

use std::path::{Path, PathBuf};

use egui::{Align, Button, Id, Layout, Modal, Ui};
use export::Export;
use import::Importing;
use path::PathBox;
use reflexa_drafting::document::recovery::Recovery;
use reflexa_drafting::document::workspace::Workspace;
use reflexa_source::document::Address;
pub use report::ReportView;

use crate::context::{Cx, Next, Purpose};
use crate::widgets::hint;

pub enum Dialog {
    Path {
        purpose: Purpose,
        path: PathBox,
        error: Option<String>,
    },
    Export(Box<Export>),
    Import(Box<Importing>),
    Report(Box<ReportView>),
    Unsaved(Next),
    /// A file that was changed both here and outside.
    Conflict(Address),
    /// With the question about it.
    Recover(Recovery, String),
}

pub enum Outcome {
    Open,
    Closed,
    Path(PathBuf),
    /// The button that is offered first, which is the usual way on.
    First,
    Second,
}

/// A row of one or two buttons, and Cancel.
fn buttons(ui: &mut Ui, first: &str, is_possible: bool, second: Option<&str>) -> Outcome {
    ui.add_space(8.0);
    let mut outcome = Outcome::Open;
    let size = egui::vec2(ui.available_width(), 24.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let usual = Button::new(first).fill(ui.visuals().selection.bg_fill);
        if ui.add_enabled(is_possible, usual).clicked() {
            outcome = Outcome::First;
        }
        if let Some(second) = second
            && ui.button(second).clicked()
        {
            outcome = Outcome::Second;
        }
        if ui.button("Cancel").clicked() {
            outcome = Outcome::Closed;
        }
    });
    outcome
}

fn question(ui: &mut Ui, title: &str, text: &str, [first, second]: [&str; 2]) -> Outcome {
    ui.heading(title);
    hint(ui, text);
    buttons(ui, first, true, Some(second))
}

impl Dialog {
    pub fn path(purpose: Purpose, workspace: &Workspace) -> Self {
        let stem = workspace.top.to_path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let path = match &purpose {
            Purpose::Open => PathBox::new(workspace, None, &["toml", "slx", "mdl", "jsonl", "gz"]),
            Purpose::SaveAs(_) => PathBox::new(workspace, Some(&stem), &["toml"]),
            Purpose::LoadCast => {
                PathBox::new(workspace, None, &["toml", "csv", "tsv", "parquet", "xlsx", "xls", "ods", "gz"])
            }
            Purpose::SaveCast => PathBox::new(workspace, Some("cast"), &["toml", "csv"]),
            Purpose::InputTable | Purpose::Design => {
                PathBox::new(workspace, None, &["csv", "tsv", "parquet", "xlsx", "xls", "ods", "gz"])
            }
            Purpose::Observations => {
                PathBox::new(workspace, None, &["csv", "tsv", "txt", "parquet", "xlsx", "xls", "ods", "gz"])
            }
            Purpose::FileOf(_) => PathBox::new(workspace, None, &["fcl", "fis"]),
            Purpose::Keep(_, name, endings) => PathBox::new(workspace, Some(name), endings),
            Purpose::Voice | Purpose::CueSound(_) => {
                PathBox::new(workspace, None, &["wav", "flac", "mp3", "ogg", "m4a", "aiff"])
            }
            Purpose::Picture => PathBox::new(workspace, Some("scopes"), &["png"]),
        };
        Self::Path { purpose, path, error: None }
    }

    pub fn recover(orphan: Recovery) -> Self {
        let diagram = orphan.diagram().unwrap_or_else(|| "a new diagram".to_owned());
        Self::Recover(orphan, format!("The editor ended last time with unsaved changes to {diagram}."))
    }

    pub fn export(cx: &Cx) -> Self {
        Self::Export(Box::new(Export::new(cx)))
    }

    pub fn import(model: &Path) -> Self {
        Self::Import(Box::new(Importing::new(model)))
    }

    pub fn report(cx: &mut Cx, context: &egui::Context) -> Self {
        Self::Report(Box::new(ReportView::new(cx, context)))
    }

    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) -> Outcome {
        let modal = Modal::new(Id::unique(("dialog", std::mem::discriminant(self)))).show(ui.ctx(), |ui| {
            ui.set_width(if let Self::Report(_) = self { ReportView::WIDTH } else { 480.0 });
            self.contents(ui, cx)
        });
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) { Outcome::Closed } else { modal.inner }
    }

    fn contents(&mut self, ui: &mut Ui, cx: &mut Cx) -> Outcome {
        match self {
            Self::Path { purpose, path, error } => {
                let (title, text, verb) = match purpose {
                    Purpose::Open => {
                        ("Open", "A diagram, a Simulink model, or the recording of a run.", "Open the file")
                    }
                    Purpose::SaveAs(_) => (
                        "Save the diagram",
                        "Subsystems that you made or changed are saved beside it.",
                        "Save the file",
                    ),
                    Purpose::LoadCast => (
                        "Load a cast",
                        "A .toml file or a spreadsheet. Its members take the place of the diagram's.",
                        "Open the file",
                    ),
                    Purpose::SaveCast => (
                        "Save the cast",
                        "A .toml file has the sets and cues too; a .csv file, a row for each member.",
                        "Save the file",
                    ),
                    Purpose::Voice => ("Play a talk", "A sound file of someone speaking.", "Open the file"),
                    Purpose::CueSound(_) => {
                        ("Put a sound on the timeline", "Its loudness goes into an input.", "Open the file")
                    }
                    Purpose::InputTable => (
                        "Put a table of inputs on the timeline",
                        "It has a column time, and one for each input. Its values are copied in.",
                        "Open the file",
                    ),
                    Purpose::Design => {
                        ("Sweep a design", "A table with a row for each setting.", "Open the file")
                    }
                    Purpose::Observations => {
                        ("Fit to data", "A trace, or coded events from BORIS or ELAN.", "Open the file")
                    }
                    Purpose::FileOf(_) => ("Choose the rules", "A .fcl or .fis file.", "Open the file"),
                    Purpose::Keep(..) => ("Save", "Choose where the file goes.", "Save the file"),
                    Purpose::Picture => ("Save the scopes as a picture", "A .png file.", "Save the file"),
                };
                ui.heading(title);
                hint(ui, text);
                let is_entered = path.show(ui);
                if let Some(error) = error {
                    ui.colored_label(cx.colours.error, error.as_str());
                }
                match buttons(ui, verb, true, None) {
                    Outcome::Closed => Outcome::Closed,
                    Outcome::Open if !is_entered => Outcome::Open,
                    _ => Outcome::Path(path.path()),
                }
            }
            Self::Export(export) => export.show(ui, cx),
            Self::Import(importing) => importing.show(ui, cx),
            Self::Report(report) => report.show(ui, cx),
            Self::Unsaved(_) => question(
                ui,
                "Save your changes?",
                "The diagram has changes that are not in a file yet.",
                ["Save them", "Discard them"],
            ),
            Self::Conflict(address) => {
                let text = format!(
                    "{address} was changed by another program, and you have changed it here too. \
                     Loading theirs can be undone."
                );
                question(ui, "The file has changed", &text, ["Keep mine", "Load theirs"])
            }
            Self::Recover(_, text) => {
                question(ui, "Recover unsaved work?", text, ["Recover it", "Discard it"])
            }
        }
    }
}
