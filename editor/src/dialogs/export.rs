//! Writes the run so far as a trace or as a film.

use egui::{ProgressBar, Ui};

use super::Outcome;
use super::film::FilmForm;
use super::trace::TraceForm;
use crate::context::{Command, Cx};
use crate::job::Job;
use crate::widgets::tabs;

pub struct Export {
    is_film: bool,
    trace: TraceForm,
    film: FilmForm,
    /// It gives the names of what it wrote.
    rerun: Job<String>,
    error: Option<String>,
}

impl Export {
    pub fn new(cx: &Cx) -> Self {
        let now = (cx.live.time() * 1e6).round() / 1e6;
        Self {
            is_film: false,
            trace: TraceForm::new(cx, (cx.live.end() * 1e6).round() / 1e6),
            film: FilmForm::new(cx, now),
            rerun: Job::default(),
            error: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) -> Outcome {
        let form = ui.add_enabled_ui(!self.rerun.is_running(), |ui| {
            ui.horizontal(|ui| {
                ui.heading("Export");
                tabs(ui, &mut self.is_film, &[(false, "A trace"), (true, "A film")]);
            });
            if self.is_film { self.film.show(ui, cx) } else { self.trace.show(ui, cx) }
        });
        match self.rerun.take_result("export") {
            Some(Ok(written)) => {
                cx.commands.push(Command::Tell(format!("Wrote {written}")));
                return Outcome::Closed;
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        if let Some(error) = &self.error {
            ui.colored_label(cx.colours.error, error);
        }
        if self.rerun.is_running() {
            let seconds = self.rerun.steps_taken() as f64 * cx.live.step_size();
            let end = if self.is_film { self.film.end() } else { self.trace.end() };
            ui.add(ProgressBar::new((seconds / end.max(1e-9)) as f32).show_percentage().animate(true));
        }
        let has_content = self.is_film || self.trace.has_signals();
        let can_start = !self.rerun.is_running() && has_content && cx.model().is_some();
        match super::buttons(ui, "Write the file", can_start, None) {
            Outcome::Closed => return Outcome::Closed,
            Outcome::First => self.start(cx),
            _ if can_start && form.inner => self.start(cx),
            _ => {}
        }
        Outcome::Open
    }

    fn start(&mut self, cx: &mut Cx) {
        self.rerun = if self.is_film { self.film.start(cx) } else { self.trace.start(cx) };
        self.error = None;
    }
}
