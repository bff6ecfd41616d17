//! Sets up a sweep, a fit or a sensitivity analysis, runs it on other threads, and shows what came of it.

mod fit;
mod measures;
mod plan;
mod plot;
mod request;
mod sensitivity;
mod sweep;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use egui::{Button, Frame, Margin, Panel, ProgressBar, ScrollArea, Ui};
use reflexa_runtime::Error;
use reflexa_runtime::export::WriteError;

use self::plan::{Kind, Plan};
use crate::context::Cx;
use crate::job::Job;
use crate::widgets::{hint, tabs};

/// What came of a study.
trait Results: Send {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx);
}

#[derive(Default)]
pub struct StudiesPage {
    plan: Option<Plan>,
    job: Job<Box<dyn Results>>,
    running: Kind,
    /// The runs of the job if they are known, and the steps of each.
    size: (Option<u64>, u64),
    /// The diagram's revision when the job started.
    revision: u64,
    /// Each with the revision that it is of.
    results: HashMap<Kind, (Box<dyn Results>, u64)>,
    /// Of the study that was started last.
    error: Option<String>,
}

impl StudiesPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(model) = cx.model() else { return };
        match self.job.take_result(self.running.noun()) {
            Some(Ok(results)) => _ = self.results.insert(self.running, (results, self.revision)),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        let kind = self.plan.get_or_insert_with(|| Plan::new(model)).kind;
        let frame = Frame::NONE.inner_margin(Margin { right: 8, ..Margin::ZERO });
        Panel::left("plan").frame(frame).exact_size(270.0).resizable(false).show(ui, |ui| {
            Panel::bottom("start")
                .frame(Frame::NONE.inner_margin(Margin::symmetric(0, 4)))
                .show(ui, |ui| self.controls(ui, cx));
            let Some(plan) = &mut self.plan else { return };
            let kinds = [(Kind::Sweep, "Sweep"), (Kind::Fit, "Fit"), (Kind::Sensitivity, "Sensitivity")];
            ui.horizontal(|ui| tabs(ui, &mut plan.kind, &kinds));
            ScrollArea::vertical().id_salt("plan").auto_shrink(false).show(ui, |ui| plan.show(ui, cx, model));
        });
        Frame::NONE.inner_margin(Margin { left: 8, ..Margin::ZERO }).show(ui, |ui| {
            match self.results.get_mut(&kind) {
                Some((results, revision)) => {
                    if *revision != cx.workspace.revision {
                        hint(ui, "The diagram has been edited since this study ran.");
                    }
                    results.show(ui, cx);
                }
                None => hint(ui, kind.purpose()),
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(plan) = &self.plan else { return };
        if let Some(error) = self.error.as_ref().filter(|_| self.running == plan.kind) {
            ui.colored_label(cx.colours.error, error);
        }
        if cx.model().is_some_and(|model| model.inputs().any(|input| input.hears().is_some())) {
            hint(ui, "Studies hear no voice here. For one, copy the command and add --voice.");
        }
        let count = plan.count(cx.view);
        ui.horizontal(|ui| {
            if self.job.is_running() {
                if ui
                    .button("Cancel")
                    .accessible_name(format!("Cancel the {}", self.running.noun()))
                    .clicked()
                {
                    self.job.stop();
                }
                let (runs, steps) = self.size;
                let done = self.job.steps_taken() / steps;
                match runs {
                    Some(runs) => ui.add(
                        ProgressBar::new(done as f32 / runs as f32).text(format!("{done} of {runs} runs")),
                    ),
                    None => ui.spinner() | ui.label(format!("{done} runs")),
                };
                return;
            }
            let title = count.map_or("Start".to_owned(), |count| format!("Start {count} runs"));
            let start = Button::new(title).fill(ui.visuals().selection.bg_fill);
            if ui.add(start).accessible_name(format!("Start the {}", plan.kind.noun())).clicked() {
                self.error = None;
                self.running = plan.kind;
                self.revision = cx.workspace.revision;
                self.size = (count, (plan.duration / cx.live.step_size()) as u64 + 1);
                match plan.start(cx) {
                    Ok(job) => self.job = job,
                    Err(error) => self.error = Some(error),
                }
            }
            if ui.button("Copy the command").on_hover_text("To run the same study in a terminal").clicked() {
                match plan.command(cx) {
                    Ok(command) => {
                        cx.tell(format!("Copied: {command}"));
                        ui.ctx().copy_text(command);
                    }
                    Err(error) => cx.tell(error),
                }
            }
        });
    }
}

/// Gives what `write` does, and the CSV that it has written to the path.
fn with_table<T>(write: impl FnOnce(&Path) -> Result<T, Failure>) -> Result<(T, Arc<[u8]>), Failure> {
    let folder =
        tempfile::tempdir().map_err(|cause| Failure(format!("cannot make a temporary folder: {cause}")))?;
    let path = folder.path().join("study.csv");
    let result = write(&path)?;
    Ok((result, std::fs::read(path).unwrap_or_default().into()))
}

fn show_warnings(ui: &mut Ui, cx: &Cx, warnings: &[String]) {
    for warning in warnings {
        ui.colored_label(cx.colours.positive, warning);
    }
}

struct Failure(String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error.sentence())
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        Self(error.to_string())
    }
}
