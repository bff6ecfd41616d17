//! A sensitivity analysis's plot and indices.

use egui::{Grid, ScrollArea, Ui};
use reflexa_drafting::picture;
use reflexa_runtime::export::Labels;
use reflexa_studies::Progress;
use reflexa_studies::sensitivity::{Indices, Sensitivity, Share};

use super::plot::Plot;
use super::{Failure, Results, show_warnings, with_table};
use crate::context::Cx;

struct Analysed {
    indices: Indices,
    plot: Plot,
}

pub fn run(study: &Sensitivity, progress: &Progress) -> Result<Box<dyn Results>, Failure> {
    let indices = study.run(progress)?.ok_or(Failure("Cancelled. The indices need every run.".to_owned()))?;
    let ((), table) = with_table(|path| Ok(indices.write(Indices::table(path, &Labels::default())?)?))?;
    let plot =
        Plot::new("indices", table, |width| picture::sensitivity::draw(study.model.title(), &indices, width));
    Ok(Box::new(Analysed { indices, plot }))
}

impl Results for Analysed {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| self.plot.buttons(ui, cx));
        show_warnings(ui, cx, &self.indices.warnings);
        ScrollArea::vertical().id_salt("indices").auto_shrink(false).show(ui, |ui| {
            self.plot.show(ui);
            Grid::new("indices").striped(true).show(ui, |ui| {
                for heading in ["measure", "param", "first", "total"] {
                    ui.weak(heading);
                }
                ui.end_row();
                for index in &self.indices.all {
                    ui.label(&index.measure);
                    ui.label(&index.param);
                    for Share { value, high, .. } in [index.first, index.total] {
                        ui.label(format!("{value:.2} ± {:.2}", high - value));
                    }
                    ui.end_row();
                }
            });
        });
    }
}
