//! A fit's values and plot, and the button that makes sets of them.

use egui::{Button, Grid, ScrollArea, Ui};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::fitted::sets;
use reflexa_drafting::document::sets::SetEdit;
use reflexa_drafting::document::value::brief;
use reflexa_drafting::picture;
use reflexa_drafting::report::fit::verdicts;
use reflexa_runtime::export::Labels;
use reflexa_studies::Progress;
use reflexa_studies::fit::{Fit, Fitted, Group};

use super::plot::Plot;
use super::{Failure, Results, show_warnings, with_table};
use crate::context::Cx;
use crate::widgets::{hint, section};

struct Found {
    fitted: Fitted,
    warnings: Vec<String>,
    plot: Plot,
}

pub fn run(fit: &Fit, progress: &Progress) -> Result<Box<dyn Results>, Failure> {
    let fitted = fit.run(progress)?.ok_or(Failure("Cancelled before the first try had ended.".to_owned()))?;
    let ((), table) =
        with_table(
            |path| Ok(fitted.write_estimates(Fitted::table_of_estimates(path, &Labels::default())?)?),
        )?;
    let plot = Plot::new("fit", table, |width| picture::fit::draw(fit.model.title(), &fitted, width));
    Ok(Box::new(Found { warnings: [fit.warnings.clone(), fitted.warnings()].concat(), fitted, plot }))
}

impl Results for Found {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            let title = if self.fitted.groups.len() > 1 { "Add as sets" } else { "Add as a set" };
            if ui.add(Button::new(title).fill(ui.visuals().selection.bg_fill)).clicked() {
                self.add_sets(cx);
            }
            self.plot.buttons(ui, cx);
        });
        ScrollArea::vertical().id_salt("fit").auto_shrink(false).show(ui, |ui| {
            show_warnings(ui, cx, &self.warnings);
            let Some((everyone, people)) = self.fitted.groups.split_first() else { return };
            estimates(ui, everyone);
            self.plot.show(ui);
            for person in people {
                section(ui, &person.person);
                estimates(ui, person);
            }
        });
    }
}

impl Found {
    fn add_sets(&self, cx: &mut Cx) {
        let mut added = Vec::new();
        for (name, values) in sets(&self.fitted) {
            let numbered = (2..).map(|number| format!("{name}_{number}"));
            let free =
                [name.clone()].into_iter().chain(numbered).find(|name| !cx.sets().contains(&name.as_str()));
            let name = free.unwrap_or_default();
            cx.edit_top(Edit::Sets(SetEdit::Add(name.clone(), values)));
            added.push(name);
        }
        cx.tell(format!("Added {} to the diagram's sets.", added.join(", ")));
    }
}

fn estimates(ui: &mut Ui, group: &Group) {
    Grid::new(("estimates", &group.person)).striped(true).show(ui, |ui| {
        for estimate in &group.estimates {
            ui.label(&estimate.param);
            ui.strong(brief(estimate.value));
            if !estimate.low.is_nan() {
                ui.weak(format!("95%: {} to {}", brief(estimate.low), brief(estimate.high)));
            }
            ui.end_row();
        }
    });
    for sentence in verdicts(group) {
        hint(ui, &sentence);
    }
}
