//! The report on a talk. The run is made again from its log, so nothing need be gathered beforehand.

use egui::{ColorImage, Frame, Image, ProgressBar, RichText, ScrollArea, TextureHandle, TextureOptions, Ui};
use reflexa_drafting::report::{CAVEAT, Report, Section};
use reflexa_runtime::replay::{Log, Playback};
use reflexa_runtime::{Batch, Error};
use reflexa_studies::Reception;

use super::Outcome;
use super::path::PathBox;
use crate::context::{Command, Cx};
use crate::job::{Job, Progress};
use crate::widgets::hint;

/// With the picture of each section.
type Drawn = (Report, Vec<Option<TextureHandle>>);

pub struct ReportView {
    rerun: Job<Drawn>,
    steps: u64,
    drawn: Option<Drawn>,
    path: PathBox,
    error: Option<String>,
}

fn receive(log: Log, steps: u64, progress: &Progress) -> Result<Reception, Error> {
    let mut playback = Playback::new(log, steps, Vec::new())?;
    let mut reception = Reception::new(playback.latest_model())?;
    let mut batch = Batch::of_statistics(playback.latest_model());
    while !playback.is_finished() && progress.goes_on(batch.steps_taken()) {
        playback.catch_up()?;
        let most = reception.prepare(playback.simulation_mut())?;
        playback.advance(most, &mut batch)?;
        reception.observe(playback.simulation())?;
    }
    Ok(reception)
}

fn texture(section: &Section, context: &egui::Context) -> Option<TextureHandle> {
    let pixels = section.picture.as_ref()?.pixels()?;
    let size = [pixels.width() as usize, pixels.height() as usize];
    let image = ColorImage::from_rgba_premultiplied(size, pixels.data());
    Some(context.load_texture(section.heading, image, TextureOptions::LINEAR))
}

impl ReportView {
    pub const WIDTH: f32 = 740.0;

    pub fn new(cx: &mut Cx, context: &egui::Context) -> Self {
        let steps = cx.live.steps;
        let context = context.clone();
        let rerun = Job::rerun(cx, move |log, progress| {
            let report = Report::of(&receive(log, steps, progress).map_err(|error| error.sentence())?)?;
            let textures = report.sections.iter().map(|section| texture(section, &context)).collect();
            Ok((report, textures))
        });
        let path = PathBox::new(cx.workspace, Some("report"), &["html"]);
        Self { rerun, steps, drawn: None, path, error: None }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) -> Outcome {
        ui.heading("How your talk went");
        match self.rerun.take_result("report") {
            Some(Ok(drawn)) => self.drawn = Some(drawn),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        if self.rerun.is_running() {
            let done = self.rerun.steps_taken() as f32 / self.steps.max(1) as f32;
            ui.add(ProgressBar::new(done).animate(true));
        }
        let mut is_entered = false;
        if let Some(drawn) = &self.drawn {
            let height = ui.ctx().content_rect().height() - 190.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                contents(ui, cx, drawn);
            });
            ui.separator();
            is_entered = self.path.show(ui);
        }
        if let Some(error) = &self.error {
            ui.colored_label(cx.colours.error, error);
        }
        match (super::buttons(ui, "Save the page", self.drawn.is_some(), None), &self.drawn) {
            (Outcome::Closed, _) => return Outcome::Closed,
            (Outcome::Open, _) if !is_entered => {}
            (_, Some((report, _))) => match report.save(&self.path.path()) {
                Ok(()) => {
                    cx.commands.push(Command::Tell(format!("Wrote {}", self.path.path().display())));
                    return Outcome::Closed;
                }
                Err(error) => self.error = Some(error),
            },
            (_, None) => {}
        }
        Outcome::Open
    }
}

fn contents(ui: &mut Ui, cx: &Cx, (report, textures): &Drawn) {
    ui.set_max_width(ui.available_width() - 12.0);
    hint(ui, &report.occasion);
    ui.colored_label(cx.colours.positive, CAVEAT);
    ui.add_space(6.0);
    ui.columns(4, |columns| {
        for (ui, figure) in columns.iter_mut().zip(&report.figures) {
            Frame::new().fill(cx.colours.card).corner_radius(6).inner_margin(8).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(figure.name);
                ui.label(RichText::new(&figure.value).size(26.0).strong());
                ui.weak(&figure.remark);
            });
        }
    });
    for (section, texture) in report.sections.iter().zip(textures) {
        ui.add_space(10.0);
        ui.label(RichText::new(section.heading).size(15.0).strong());
        ui.label(&section.text);
        if let Some(texture) = texture {
            ui.add(
                Image::new(texture)
                    .max_width(ui.available_width())
                    .corner_radius(6)
                    .alt_text(section.heading),
            );
        }
    }
}
