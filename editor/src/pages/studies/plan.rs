//! The form for what a study varies and measures.

use std::path::PathBuf;

use egui::{DragValue, Ui};
use reflexa_drafting::document::value::brief;
use reflexa_runtime::{Model, Variable};

use super::measures::Measures;
use crate::context::{Command, Cx, Purpose};
use crate::widgets::{choose, hint, number_box, remove_button, section, text_box};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Sweep,
    Fit,
    Sensitivity,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Sweep => "sweep",
            Self::Fit => "fit",
            Self::Sensitivity => "analysis",
        }
    }

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Sweep => {
                "A sweep runs the diagram once for each combination of values, and measures each run."
            }
            Self::Fit => "A fit finds the values with which the diagram does what people did.",
            Self::Sensitivity => "A sensitivity analysis finds how much each parameter matters to a measure.",
        }
    }
}

/// Of a param or an input.
pub struct Range {
    pub name: String,
    pub ends: [f64; 2],
    /// A sweep's evenly spaced levels.
    pub count: u32,
}

impl Range {
    /// Between its limits, or else around its default.
    fn of(variable: &Variable) -> Self {
        let default = variable.default().first().copied().unwrap_or(0.0);
        let reach = if default == 0.0 { 1.0 } else { default.abs() / 2.0 };
        let has_limits = (variable.max() - variable.min()).is_finite();
        let around = [(default - reach).max(variable.min()), (default + reach).min(variable.max())];
        let ends = if has_limits { [variable.min(), variable.max()] } else { around };
        Self {
            name: variable.short_name().to_owned(),
            ends: ends.map(|end| brief(end).parse().unwrap_or(end)),
            count: 5,
        }
    }
}

pub struct Plan {
    pub kind: Kind,
    pub ranges: Vec<Range>,
    pub sets: Vec<String>,
    pub seeds: u32,
    pub draws: u32,
    pub duration: f64,
    pub measures: Measures,
    pub targets: Measures,
    /// As typed: `THEIRS=OURS`, with commas between.
    pub matches: String,
    pub is_per_person: bool,
    /// Whether `duration` is how long the data's people were observed.
    pub is_data_timed: bool,
}

impl Plan {
    pub fn new(model: &Model) -> Self {
        let mut plan = Self {
            kind: Kind::Sweep,
            ranges: Vec::new(),
            sets: Vec::new(),
            seeds: 3,
            draws: 256,
            duration: Some(model.duration()).filter(|duration| duration.is_finite()).unwrap_or(60.0),
            measures: Measures::default(),
            targets: Measures::default(),
            matches: String::new(),
            is_per_person: false,
            is_data_timed: false,
        };
        plan.targets.are_targets = true;
        if let Some(output) = model.outputs().next() {
            plan.measures.add(Some("mean"), output.name());
        }
        plan
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, model: &Model) {
        ui.spacing_mut().item_spacing.x = 4.0;
        section(ui, if self.kind == Kind::Fit { "Find" } else { "Vary" });
        self.choose_ranges(ui, model);
        match self.kind {
            Kind::Sweep => {
                self.sets.retain(|set| model.sets().any(|known| known == set));
                if model.sets().len() > 0 {
                    ui.horizontal_wrapped(|ui| self.choose_sets(ui, cx));
                }
                if choose_file(ui, "+ table of settings…", &mut cx.view.design) {
                    cx.commands.push(Command::AskPath(Purpose::Design));
                }
                section(ui, "Each setting");
                ui.horizontal(|ui| {
                    ui.add(DragValue::new(&mut self.seeds).range(1..=10_000)).accessible_name("Seeds");
                    self.choose_duration(ui, "seeds, for");
                });
            }
            Kind::Sensitivity => {
                section(ui, "Draw");
                ui.horizontal(|ui| {
                    ui.add(DragValue::new(&mut self.draws).range(8..=1 << 20)).accessible_name("Draws");
                    self.choose_duration(ui, "settings, for");
                });
            }
            Kind::Fit => return self.choose_evidence(ui, cx, model),
        }
        section(ui, "Measure");
        self.measures.show(ui, cx, model);
        if self.measures.texts().is_empty() {
            hint(ui, "With none, it takes each output's mean and each action's count.");
        }
    }

    fn choose_ranges(&mut self, ui: &mut Ui, model: &Model) {
        self.ranges.retain_mut(|range| range_form(ui, range, self.kind));
        let takes_inputs = self.kind != Kind::Fit;
        let free = || {
            let all =
                model.inputs().filter(|input| takes_inputs && input.hears().is_none()).chain(model.params());
            all.filter(|variable| self.ranges.iter().all(|range| range.name != variable.short_name()))
        };
        let names = free().map(|variable| variable.short_name().to_owned());
        let title = if takes_inputs { "+ parameter or input" } else { "+ parameter" };
        if let Some(chosen) = choose(ui, "Vary a parameter", title, 0.0, names) {
            let range = free().nth(chosen).as_ref().map(Range::of);
            self.ranges.extend(range);
        }
    }

    fn choose_duration(&mut self, ui: &mut Ui, words_before: &str) {
        ui.label(words_before);
        if let Some(duration) = number_box(ui, "Duration of each run", self.duration, 0.0..=1e7, " s") {
            self.duration = duration;
        }
    }

    fn choose_evidence(&mut self, ui: &mut Ui, cx: &mut Cx, model: &Model) {
        section(ui, "Data");
        if choose_file(ui, "Choose a trace or coded events…", &mut cx.view.observations) {
            cx.commands.push(Command::AskPath(Purpose::Observations));
        }
        if cx.view.observations.is_some() {
            let (id, width) = (ui.scope_id().with("matches"), ui.available_width() - 8.0);
            if let Some(typed) =
                text_box(ui, "Matches", id, &self.matches, "its name = the model's name, …", width)
            {
                self.matches = typed;
            }
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.is_data_timed, "Give the duration");
                if self.is_data_timed {
                    self.choose_duration(ui, "as");
                }
            });
            ui.checkbox(&mut self.is_per_person, "A set for each person");
        } else {
            ui.horizontal(|ui| self.choose_duration(ui, "With none, a run takes"));
        }
        section(ui, "Targets");
        self.targets.show(ui, cx, model);
    }

    fn choose_sets(&mut self, ui: &mut Ui, cx: &Cx) {
        self.sets.retain(|set| {
            let chip = ui.button(format!("{set} ×")).accessible_name(format!("Do not try {set}"));
            !chip.on_hover_text("Each set is given to everyone in turn. Click to leave it out.").clicked()
        });
        let mut others = cx.sets();
        others.retain(|set| self.sets.iter().all(|chosen| chosen != set));
        if let Some(chosen) = choose(ui, "Try a set", "+ set", 0.0, &others) {
            self.sets.push(others[chosen].to_owned());
        }
    }
}

/// True if the user asks for a file.
fn choose_file(ui: &mut Ui, title: &str, file: &mut Option<PathBuf>) -> bool {
    let Some(path) = file else { return ui.button(title).clicked() };
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    ui.horizontal_wrapped(|ui| {
        ui.label(&name);
        if remove_button(ui, &format!("Do not use {name}")) {
            *file = None;
        }
    });
    false
}

/// False once it has been removed.
fn range_form(ui: &mut Ui, range: &mut Range, kind: Kind) -> bool {
    let name = &range.name;
    let heading = ui.horizontal(|ui| {
        ui.label(name);
        remove_button(ui, &format!("Do not vary {name}"))
    });
    ui.horizontal(|ui| {
        for (word, end) in ["from", "to"].into_iter().zip(&mut range.ends) {
            ui.weak(word);
            *end = number_box(ui, &format!("{name} {word}"), *end, f64::MIN..=f64::MAX, "").unwrap_or(*end);
        }
        if kind != Kind::Sweep {
            return;
        }
        ui.add(DragValue::new(&mut range.count).range(1..=1000).speed(0.1))
            .accessible_name(format!("Values of {name}"));
        ui.weak("values");
    });
    !heading.inner
}
