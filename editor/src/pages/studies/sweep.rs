//! A sweep's plot, and its table of runs.

use egui::{Align2, ScrollArea, Sense, Ui, vec2};
use reflexa_drafting::document::value::brief;
use reflexa_drafting::picture;
use reflexa_runtime::export::Labels;
use reflexa_studies::{Output, Point, Progress, Study, Sweep};

use super::plot::Plot;
use super::{Failure, Results, show_warnings, with_table};
use crate::context::{Command, Cx};
use crate::widgets::{hint, named, paint_text, tabs};

const COLUMN: f32 = 124.0;
const NUMBER: f32 = 44.0;

struct Swept {
    sweep: Sweep,
    points: Vec<Point>,
    warnings: Vec<String>,
    plot: Plot,
    shows_table: bool,
}

pub fn run(study: &Study, progress: &Progress) -> Result<Box<dyn Results>, Failure> {
    let sweep = Sweep::new(study)?;
    let (outcome, table) = with_table(|path| {
        sweep.run(&Output { path, labels: Labels::default(), resumes: false, is_plotted: true }, progress)
    })?;
    let (done, runs) = (outcome.done, sweep.runs.end);
    let mut warnings =
        Vec::from_iter((done < runs).then(|| format!("Cancelled after {done} of {runs} runs.")));
    warnings
        .extend(sweep.warnings.iter().map(|warning| warning.message().to_owned()).chain(outcome.non_finite));
    let points = outcome.points;
    let plot = Plot::new("sweep", table, |width| picture::sweep::draw(&sweep, &points, width));
    Ok(Box::new(Swept { sweep, points, warnings, plot, shows_table: false }))
}

impl Results for Swept {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            tabs(ui, &mut self.shows_table, &[(false, "Plot"), (true, "Table")]);
            ui.separator();
            self.plot.buttons(ui, cx);
        });
        show_warnings(ui, cx, &self.warnings);
        if self.shows_table {
            self.runs(ui, cx);
        } else {
            ScrollArea::vertical()
                .id_salt("sweep's plot")
                .auto_shrink(false)
                .show(ui, |ui| self.plot.show(ui));
        }
    }
}

impl Swept {
    fn runs(&self, ui: &mut Ui, cx: &mut Cx) {
        hint(ui, "Each measure is a mean over the members. Click a run to open it.");
        let factors = self.sweep.factors();
        let headings: Vec<&str> =
            factors.iter().map(|factor| factor.name.as_str()).chain(self.sweep.measures()).collect();
        ScrollArea::horizontal().id_salt("sweep's columns").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            line(ui, "run", &headings, cx.colours.faint, Sense::hover());
            let points = &self.points;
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
