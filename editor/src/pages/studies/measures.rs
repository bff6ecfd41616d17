//! The list of what a study measures, or of a fit's targets.

use egui::Ui;
use reflexa_runtime::Model;
use reflexa_studies::Statistic;

use crate::context::Cx;
use crate::widgets::{choose, number_box, remove_button, text_box};

struct Measure {
    /// `None` if the subject is all of it, as it was typed.
    statistic: Option<&'static str>,
    subject: String,
    /// `None` if it was typed along with the subject.
    target: Option<f64>,
}

#[derive(Default)]
pub struct Measures {
    all: Vec<Measure>,
    pub are_targets: bool,
}

impl Measures {
    pub fn add(&mut self, statistic: Option<&'static str>, subject: &str) {
        self.all.push(Measure { statistic, subject: subject.to_owned(), target: Some(0.0) });
    }

    /// As the command line takes them.
    pub fn texts(&self) -> Vec<String> {
        let text = |Measure { statistic, subject, target }: &Measure| {
            let measure = statistic.map_or(subject.clone(), |statistic| format!("{statistic}:{subject}"));
            match target {
                Some(target) if self.are_targets => format!("{measure}={target}"),
                _ => measure,
            }
        };
        self.all.iter().map(text).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, model: &Model) {
        let mut actions: Vec<&str> = model.actions().map(|action| action.name()).collect();
        actions.sort_unstable();
        actions.dedup();
        let mut number = 0;
        self.all.retain_mut(|Measure { statistic, subject, target }| {
            number += 1;
            let row = ui.horizontal_wrapped(|ui| {
                if let Some(statistic) = statistic {
                    let words =
                        Statistic::words(actions.contains(&subject.as_str()) && !model.has_signal(subject));
                    if let Some(chosen) = choose(ui, &format!("Statistic {number}"), statistic, 64.0, &words)
                    {
                        *statistic = words[chosen];
                    }
                    ui.label("of");
                }
                ui.label(subject.as_str());
                if let Some(target) = target.as_mut().filter(|_| self.are_targets) {
                    ui.weak("is");
                    *target = number_box(ui, &format!("Target {number}"), *target, f64::MIN..=f64::MAX, "")
                        .unwrap_or(*target);
                }
                !remove_button(ui, &format!("Do not measure {subject}"))
            });
            row.inner
        });
        ui.horizontal(|ui| {
            let mut signals = cx.workspace.outputs();
            signals.extend(
                cx.probes
                    .iter()
                    .filter(|probe| model.outputs().all(|output| output.name() != *probe))
                    .cloned(),
            );
            if let Some(chosen) = choose(ui, "Measure a signal", "+ signal", 0.0, &signals) {
                self.add(Some("mean"), &signals[chosen]);
            }
            if !actions.is_empty()
                && let Some(chosen) = choose(ui, "Measure an action", "+ action", 0.0, &actions)
            {
                self.add(Some(if self.are_targets { "rate" } else { "count" }), actions[chosen]);
            }
        });
        let id = ui.scope_id().with(("typed measure", self.all.len()));
        let typed = text_box(
            ui,
            "Type a measure",
            id,
            "",
            "or type one, as mean:y@10..20",
            ui.available_width() - 8.0,
        );
        if let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) {
            self.add_typed(&typed);
        }
    }

    /// A target may come with its value, as on the command line.
    fn add_typed(&mut self, typed: &str) {
        let has_value =
            typed.rsplit_once('=').is_some_and(|(measure, _)| !measure.ends_with(['<', '>', '=', '!']));
        let target = if self.are_targets && has_value { None } else { Some(0.0) };
        self.all.push(Measure { statistic: None, subject: typed.trim().to_owned(), target });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_typed_target_can_have_its_value() {
        let mut targets = super::Measures { are_targets: true, ..Default::default() };
        for typed in ["mean:y=0.3+-0.02", "mean:y>=2", "mean:y>=2=0.5"] {
            targets.add_typed(typed);
        }
        assert_eq!(targets.texts(), ["mean:y=0.3+-0.02", "mean:y>=2=0", "mean:y>=2=0.5"]);
    }
}
