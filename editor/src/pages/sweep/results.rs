//! A sweep's plot, and its table of runs.

use std::sync::Arc;

use egui::{Align2, ColorImage, Image, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, vec2};
use reflexa_drafting::picture;
use reflexa_studies::{Outcome, Point, Sweep};

use crate::context::{Command, Cx, Purpose};
use crate::document::value::brief;
use crate::widgets::{hint, named, paint_text, tabs};

const COLUMN: f32 = 124.0;
const PLOT_WIDTH: f32 = 460.0;
const NUMBER: f32 = 44.0;

pub struct Results {
    sweep: Sweep,
    outcome: Outcome,
    /// As the command writes it, with a row for each member.
    table: Arc<[u8]>,
    image: Option<ColorImage>,
    texture: Option<TextureHandle>,
    shows_table: bool,
}

impl Results {
    pub fn new(sweep: Sweep, outcome: Outcome, table: Arc<[u8]>) -> Self {
        let plot = picture::sweep::draw(&sweep, &outcome.points, PLOT_WIDTH);
        let image = plot.pixels().map(|pixels| {
            ColorImage::from_rgba_premultiplied(
                [pixels.width() as usize, pixels.height() as usize],
                pixels.data(),
            )
        });
        Self { sweep, outcome, table, image, texture: None, shows_table: false }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            tabs(ui, &mut self.shows_table, &[(false, "Plot"), (true, "Table")]);
            ui.separator();
            if ui.add_enabled(!self.table.is_empty(), egui::Button::new("Save the table…")).clicked() {
                cx.commands.push(Command::AskPath(Purpose::Keep(self.table.clone(), "sweep", &["csv"])));
            }
            if ui.button("Save the plot…").clicked() {
                let plot = picture::sweep::draw(&self.sweep, &self.outcome.points, picture::USUAL_WIDTH);
                cx.commands.push(Command::AskPath(Purpose::Keep(
                    plot.svg().into_bytes().into(),
                    "sweep",
                    &["svg"],
                )));
            }
        });
        let runs = self.sweep.runs.end;
        if self.outcome.done < runs {
            ui.colored_label(
                cx.colours.positive,
                format!("Cancelled after {} of {runs} runs.", self.outcome.done),
            );
        }
        for warning in self
            .sweep
            .warnings
            .iter()
            .map(|warning| warning.message())
            .chain(self.outcome.non_finite.as_deref())
        {
            ui.colored_label(cx.colours.positive, warning);
        }
        if let Some(image) = self.image.take() {
            self.texture = Some(ui.ctx().load_texture("sweep", image, TextureOptions::LINEAR));
        }
        match &self.texture {
            Some(texture) if !self.shows_table => {
                ScrollArea::vertical().id_salt("sweep's plot").auto_shrink(false).show(ui, |ui| {
                    let width = ui.available_width().min(1.4 * PLOT_WIDTH);
                    let size = vec2(width, width / texture.aspect_ratio());
                    ui.add(Image::new(texture).fit_to_exact_size(size).corner_radius(4))
                        .accessible_name("Plot of the sweep");
                });
            }
            _ => self.runs(ui, cx),
        }
    }

    fn runs(&self, ui: &mut Ui, cx: &mut Cx) {
        hint(ui, "Each measure is a mean over the members. Click a run to open it.");
        let factors = self.sweep.factors();
        let headings: Vec<&str> =
            factors.iter().map(|factor| factor.name.as_str()).chain(self.sweep.measures()).collect();
        ScrollArea::horizontal().id_salt("sweep's columns").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            line(ui, "run", &headings, cx.colours.faint, Sense::hover());
            let points = &self.outcome.points;
            ScrollArea::vertical().id_salt("sweep's rows").auto_shrink([true, false]).show_rows(
                ui,
                20.0,
                points.len(),
                |ui, shown| {
                    for run in shown {
                        self.run(ui, cx, run, &points[run]);
                    }
                },
            );
        });
    }

    fn run(&self, ui: &mut Ui, cx: &mut Cx, run: usize, point: &Point) {
        let levels = || {
            self.sweep
                .factors()
                .iter()
                .zip(&point.levels)
                .map(|(factor, &level)| (factor, &factor.levels[level]))
        };
        let cells =
            levels().map(|(_, level)| level.clone()).chain(point.means.iter().map(|&mean| brief(mean)));
        let settings: Vec<String> =
            levels().map(|(factor, level)| format!("{} {level}", factor.name)).collect();
        let description = settings.join(", ");
        let is_open = cx.driver.variant.as_ref().is_some_and(|(open, _)| *open == description);
        let colour = if is_open { cx.colours.positive } else { cx.colours.text };
        let response = line(ui, &(run + 1).to_string(), &cells.collect::<Vec<_>>(), colour, Sense::click());
        if named(response, &format!("Open run {}", run + 1)).clicked() {
            let last_step = self.sweep.model.total_steps() - 1;
            cx.commands.push(Command::Vary(Some((description, self.sweep.variant(run as u64)))));
            cx.commands.push(Command::Restart(Some(last_step)));
        }
    }
}

fn line(
    ui: &mut Ui,
    number: &str,
    cells: &[impl AsRef<str>],
    colour: egui::Color32,
    sense: Sense,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(NUMBER + COLUMN * cells.len() as f32, 20.0), sense);
    if response.hovered() && sense.senses_click() {
        ui.painter().rect_filled(rect, 3, ui.visuals().widgets.hovered.bg_fill);
    }
    paint_text(
        ui.painter(),
        rect.left_center() + vec2(4.0, 0.0),
        Align2::LEFT_CENTER,
        number,
        (12.0, colour),
        NUMBER,
    );
    for (index, cell) in cells.iter().enumerate() {
        let at = rect.left_center() + vec2(NUMBER + COLUMN * index as f32, 0.0);
        paint_text(ui.painter(), at, Align2::LEFT_CENTER, cell.as_ref(), (12.0, colour), COLUMN - 4.0);
    }
    response
}
