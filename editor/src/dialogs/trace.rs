//! Choosing what to trace. The run is made again from its log, so anything can be chosen.

use std::collections::BTreeSet;

use egui::{DragValue, ScrollArea, TextEdit, Ui};
use reflexa_runtime::export::Excerpt;

use super::path::PathBox;
use crate::context::Cx;
use crate::job::Job;
use crate::widgets::section;

pub struct TraceForm {
    /// The outputs, then what is probed, then all the rest.
    signals: Vec<String>,
    chosen: BTreeSet<usize>,
    query: String,
    only_chosen_members: bool,
    times: [f64; 2],
    every: f64,
    has_events: bool,
    has_note: bool,
    /// The name and the text of a column of the user's own.
    column: [String; 2],
    path: PathBox,
}

impl TraceForm {
    pub fn new(cx: &Cx, now: f64) -> Self {
        let mut signals = cx.workspace.outputs();
        for probe in &cx.probes {
            if !signals.contains(probe) {
                signals.push(probe.clone());
            }
        }
        let chosen = (0..signals.len()).collect();
        let listed: BTreeSet<String> = signals.iter().cloned().collect();
        if let Some(model) = cx.model() {
            signals.extend(model.signal_names().filter(|name| !listed.contains(*name)).map(str::to_owned));
        }
        let path = PathBox::new(cx.workspace, Some("trace"), &["csv", "parquet"]);
        Self {
            signals,
            chosen,
            query: String::new(),
            only_chosen_members: false,
            times: [0.0, now],
            every: 0.0,
            has_events: false,
            has_note: false,
            column: ["condition".to_owned(), String::new()],
            path,
        }
    }

    pub fn has_signals(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// The last moment of the run that it needs.
    pub fn end(&self) -> f64 {
        self.times[1]
    }

    fn choose_signals(&mut self, ui: &mut Ui) {
        section(ui, &format!("Signals: {} chosen", self.chosen.len()));
        let query = self.query.to_lowercase();
        let shown: Vec<usize> = (0..self.signals.len())
            .filter(|&index| self.signals[index].to_lowercase().contains(&query))
            .collect();
        ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(&mut self.query).hint_text("Search all signals"))
                .accessible_name("Search the signals");
            if ui.button("All shown").clicked() {
                self.chosen.extend(&shown);
            }
            if ui.button("None").clicked() {
                self.chosen.clear();
            }
        });
        ScrollArea::vertical().max_height(190.0).min_scrolled_height(190.0).auto_shrink(false).show_rows(
            ui,
            18.0,
            shown.len(),
            |ui, rows| {
                for &index in &shown[rows] {
                    let tick = ui
                        .checkbox(&mut self.chosen.contains(&index), &self.signals[index])
                        .accessible_name(format!("Signal {}", self.signals[index]));
                    if tick.changed() && !self.chosen.remove(&index) {
                        self.chosen.insert(index);
                    }
                }
            },
        );
    }

    /// True when Enter is pressed in the path.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) -> bool {
        self.choose_signals(ui);
        section(ui, "Members");
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.only_chosen_members, false, "Everyone");
            ui.radio_value(&mut self.only_chosen_members, true, format!("The {} chosen", cx.chosen.len()));
        });
        section(ui, "Times");
        ui.horizontal(|ui| {
            let [from, to] = &mut self.times;
            let last = *to;
            for (name, value, range) in [
                ("From", from, 0.0..=last),
                ("to", to, 0.0..=1e9),
                ("a row every", &mut self.every, 0.0..=1e9),
            ] {
                ui.label(name);
                ui.add(DragValue::new(value).range(range).speed(0.05).suffix(" s"))
                    .accessible_name(format!("Time {name}"));
            }
            ui.weak(if self.every == 0.0 { "(each step)" } else { "" });
        });
        section(ui, "Also");
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.has_events, "The actions")
                .on_hover_text("In a second file, with .events in its name.");
            ui.checkbox(&mut self.has_note, "What made it")
                .on_hover_text("The version, the seed, the step and each member's starting params.");
        });
        ui.horizontal(|ui| {
            let [name, text] = &mut self.column;
            ui.label("A column");
            ui.add(TextEdit::singleline(name).desired_width(100.0)).accessible_name("Name of the column");
            ui.label("that says");
            ui.add(TextEdit::singleline(text).hint_text("nothing: no column"))
                .accessible_name("Text of the column");
        });
        section(ui, "File");
        ui.horizontal(|ui| {
            for (title, ending) in [("CSV", "csv"), ("Parquet", "parquet")] {
                if ui.radio(self.path.path().extension().is_some_and(|own| own == ending), title).clicked() {
                    self.path.set_ending(ending);
                }
            }
        });
        self.path.show(ui)
    }

    /// The work gives the name of what it wrote.
    pub fn start(&self, cx: &mut Cx) -> Job<String> {
        let Some(model) = cx.model() else { return Job::default() };
        let path = self.path.path();
        let mut excerpt = Excerpt::default();
        excerpt.signals = self.chosen.iter().map(|&index| self.signals[index].clone()).collect();
        for (member, name) in model.members().enumerate() {
            if !self.only_chosen_members || cx.chosen.contains(&member) {
                excerpt.members.push(name.to_owned());
            }
        }
        excerpt.times = self.times;
        excerpt.every = self.every;
        excerpt.has_note = self.has_note;
        if self.has_events {
            let ending = path.extension().unwrap_or_default().to_string_lossy();
            excerpt.events = Some(path.with_extension(format!("events.{ending}")));
        }
        let [name, text] = self.column.each_ref().map(|text| text.trim());
        if !name.is_empty() && !text.is_empty() {
            excerpt.labels = excerpt.labels.column(name, text);
        }

        Job::rerun(cx, move |log, progress| {
            excerpt.write(log, &path, |steps| progress.goes_on(steps)).map_err(|error| error.sentence())?;
            Ok(path.display().to_string())
        })
    }
}
