//! Sets up a sweep, runs it on other threads, and shows what came of it.

mod plan;
mod results;

use std::sync::Arc;

use egui::{Button, Frame, Margin, Panel, ProgressBar, ScrollArea, Ui};
use reflexa_runtime::Error;
use reflexa_runtime::export::{Labels, WriteError};
use reflexa_studies::{Output, Study, Sweep};

use self::plan::Plan;
use self::results::Results;
use crate::context::Cx;
use crate::job::{Job, Progress};
use crate::widgets::hint;

#[derive(Default)]
pub struct SweepPage {
    plan: Option<Plan>,
    job: Job<Results>,
    /// The runs of the job, and the steps of each.
    size: (u64, u64),
    results: Option<Results>,
    error: Option<String>,
}

impl SweepPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(model) = cx.model() else { return };
        match self.job.take_result("sweep") {
            Some(Ok(results)) => self.results = Some(results),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        let frame = Frame::NONE.inner_margin(Margin { right: 8, ..Margin::ZERO });
        Panel::left("plan").frame(frame).exact_size(270.0).resizable(false).show(ui, |ui| {
            Panel::bottom("start")
                .frame(Frame::NONE.inner_margin(Margin::symmetric(0, 4)))
                .show(ui, |ui| self.controls(ui, cx));
            ScrollArea::vertical().id_salt("plan").auto_shrink(false).show(ui, |ui| {
                self.plan.get_or_insert_with(|| Plan::new(model)).show(ui, cx, model);
            });
        });
        Frame::NONE.inner_margin(Margin { left: 8, ..Margin::ZERO }).show(ui, |ui| match &mut self.results {
            Some(results) => results.show(ui, cx),
            None => hint(
                ui,
                "A sweep runs the diagram once for each combination of values, and measures each run.",
            ),
        });
    }

    fn controls(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(plan) = &self.plan else { return };
        if let Some(error) = &self.error {
            ui.colored_label(cx.colours.error, error);
        }
        let count = plan.count();
        ui.horizontal(|ui| {
            if self.job.is_running() {
                if ui.button("Cancel").accessible_name("Cancel the sweep").clicked() {
                    self.job.stop();
                }
                let (runs, steps) = self.size;
                let done = self.job.steps_taken() as f64 / steps as f64;
                ui.add(
                    ProgressBar::new((done / runs as f64) as f32)
                        .text(format!("{} of {runs} runs", done as u64)),
                );
                return;
            }
            let title = count.as_ref().map_or("Start".to_owned(), |count| format!("Start {count} runs"));
            let start = Button::new(title).fill(ui.visuals().selection.bg_fill);
            if ui.add(start).accessible_name("Start the sweep").clicked() {
                self.error = None;
                match plan.study(cx.workspace.setup()) {
                    Ok(study) => {
                        self.size = (count.unwrap_or(1), (plan.duration / cx.live.step_size()) as u64 + 1);
                        self.job = Job::start(move |progress| run(&study, progress));
                    }
                    Err(error) => self.error = Some(error),
                }
            }
            if ui.button("Copy the command").on_hover_text("To run the same sweep in a terminal").clicked() {
                match plan.command(cx.workspace) {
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

fn run(study: &Study, progress: &Progress) -> Result<Results, String> {
    let sweep = Sweep::new(study).map_err(|error| error.sentence())?;
    let folder = tempfile::tempdir().map_err(|cause| format!("cannot make a temporary folder: {cause}"))?;
    let path = &folder.path().join("sweep.csv");
    let output = Output { path, labels: Labels::default(), resumes: false, is_plotted: true };
    // One core is left to the window and its own run.
    let threads =
        std::thread::available_parallelism().map_or(1, |cores| cores.get().saturating_sub(1).max(1));
    let outcome = sweep.run::<Failure>(&output, threads, progress).map_err(|Failure(cause)| cause)?;
    let table: Arc<[u8]> = std::fs::read(path).unwrap_or_default().into();
    Ok(Results::new(sweep, outcome, table))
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
