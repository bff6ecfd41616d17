//! What a sweep varies and measures.

use egui::{DragValue, Ui};
use reflexa_runtime::{Model, Setup, Variable};
use reflexa_studies::{Study, levels};

use crate::context::Cx;
use crate::document::value::brief;
use crate::document::workspace::Workspace;
use crate::widgets::{choose, hint, number_box, remove_button, section};

const OF_SIGNALS: [&str; 7] = ["mean", "min", "max", "range", "sum", "last", "first"];
const OF_ACTIONS: [&str; 3] = ["count", "rate", "first"];

/// Evenly spaced levels of a param or an input.
struct Range {
    name: String,
    ends: [f64; 2],
    count: u32,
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

    /// As the command line takes them.
    fn levels(&self) -> String {
        format!("{}..{}:{}", self.ends[0], self.ends[1], self.count)
    }
}

pub struct Plan {
    ranges: Vec<Range>,
    sets: Vec<String>,
    seeds: u32,
    pub duration: f64,
    /// Each a statistic, and what it is of.
    measures: Vec<(&'static str, String)>,
}

impl Plan {
    pub fn new(model: &Model) -> Self {
        Self {
            ranges: Vec::new(),
            sets: Vec::new(),
            seeds: 3,
            duration: Some(model.duration()).filter(|duration| duration.is_finite()).unwrap_or(60.0),
            measures: model.outputs().take(1).map(|output| ("mean", output.name().to_owned())).collect(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, model: &Model) {
        ui.spacing_mut().item_spacing.x = 4.0;
        section(ui, "Vary");
        self.ranges.retain_mut(|range| range_form(ui, range));
        let free = || {
            let all = model.inputs().filter(|input| input.hears().is_none()).chain(model.params());
            all.filter(|variable| self.ranges.iter().all(|range| range.name != variable.short_name()))
        };
        let names = free().map(|variable| variable.short_name().to_owned());
        if let Some(chosen) = choose(ui, "Vary a parameter", "+ parameter or input", 0.0, names) {
            let range = free().nth(chosen).as_ref().map(Range::of);
            self.ranges.extend(range);
        }
        self.sets.retain(|set| model.sets().any(|known| known == set));
        if model.sets().len() > 0 {
            ui.horizontal_wrapped(|ui| self.choose_sets(ui, cx));
        }
        section(ui, "Each setting");
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut self.seeds).range(1..=10_000)).accessible_name("Seeds");
            ui.label("seeds, for");
            if let Some(duration) = number_box(ui, "Duration of each run", self.duration, 0.0..=1e7, " s") {
                self.duration = duration;
            }
        });
        section(ui, "Measure");
        self.choose_measures(ui, cx, model);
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

    fn choose_measures(&mut self, ui: &mut Ui, cx: &Cx, model: &Model) {
        let mut actions: Vec<&str> = model.actions().map(|action| action.name()).collect();
        actions.sort_unstable();
        actions.dedup();
        let mut number = 0;
        self.measures.retain_mut(|(statistic, name)| {
            number += 1;
            let kinds = if actions.contains(&name.as_str()) && !model.has_signal(name) {
                &OF_ACTIONS[..]
            } else {
                &OF_SIGNALS
            };
            let row = ui.horizontal(|ui| {
                if let Some(chosen) = choose(ui, &format!("Statistic {number}"), statistic, 64.0, kinds) {
                    *statistic = kinds[chosen];
                }
                ui.label(format!("of {name}"));
                !remove_button(ui, &format!("Do not measure {name}"))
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
                self.measures.push(("mean", signals[chosen].clone()));
            }
            if !actions.is_empty()
                && let Some(chosen) = choose(ui, "Measure an action", "+ action", 0.0, &actions)
            {
                self.measures.push(("count", actions[chosen].to_owned()));
            }
        });
        if self.measures.is_empty() {
            hint(ui, "With none, it takes each output's mean and each action's count.");
        }
    }

    /// `None` if there are more than can be counted.
    pub fn count(&self) -> Option<u64> {
        let factors = self.ranges.iter().map(|range| range.count).chain([self.seeds]);
        factors.map(u64::from).try_fold(self.sets.len().max(1) as u64, u64::checked_mul)
    }

    fn measures(&self) -> impl Iterator<Item = String> {
        self.measures.iter().map(|(statistic, name)| format!("{statistic}:{name}"))
    }

    pub fn study(&self, setup: Setup) -> Result<Study, String> {
        let grid = self.ranges.iter().map(|range| Ok((range.name.clone(), levels(&range.levels())?)));
        Ok(Study {
            setup: setup.duration(self.duration),
            casts: Vec::new(),
            inputs: Vec::new(),
            talk: None,
            sets: self.sets.clone(),
            grid: grid.collect::<Result<_, String>>()?,
            drawn: Vec::new(),
            draws: 0,
            seeds: (1..=self.seeds.into()).collect(),
            measures: self.measures().collect(),
            shard: (1, 1),
            is_strict: false,
        })
    }

    pub fn command(&self, workspace: &Workspace) -> Result<String, String> {
        let diagram = workspace.top.to_string();
        let is_bundled = reflexa_runtime::bundled_diagrams().any(|name| name == diagram);
        if workspace.has_unsaved_work()
            || workspace.is_recorded()
            || !(is_bundled || workspace.path().is_some())
        {
            return Err("Save the diagram first, since the command reads its file.".to_owned());
        }
        let mut flags = Vec::new();
        flags
            .extend(self.ranges.iter().map(|range| ("--vary", format!("{}={}", range.name, range.levels()))));
        if !self.sets.is_empty() {
            flags.push(("--sets", self.sets.join(",")));
        }
        flags.extend([("--seeds", format!("1..{}", self.seeds)), ("--duration", self.duration.to_string())]);
        flags.extend(self.measures().map(|measure| ("--measure", measure)));
        let mut words = vec!["reflexa", "sweep", &diagram];
        words.extend(flags.iter().flat_map(|(flag, value)| [flag, value.as_str()]));
        words.extend(["-o", "sweep.csv"]);
        shlex::try_join(words).map_err(|cause| cause.to_string())
    }
}

/// False once it has been removed.
fn range_form(ui: &mut Ui, range: &mut Range) -> bool {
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
        ui.add(DragValue::new(&mut range.count).range(1..=1000).speed(0.1))
            .accessible_name(format!("Values of {name}"));
        ui.weak("values");
    });
    !heading.inner
}
