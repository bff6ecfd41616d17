//! The fields of the cue that is selected on the timeline.

use egui::{Button, Id, RichText, Ui};
use reflexa_drafting::document::cues::curve_value;
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::members::Chosen;
use reflexa_drafting::document::toml::{find, keys, names};
use reflexa_drafting::document::value;
use reflexa_runtime::transcript::Curve;
use reflexa_runtime::{Model, Variable};
use reflexa_source::document::diagram::USUAL_SOUND_INPUT;
use toml_edit::{Array, InlineTable, Item, Value};

use super::form::{line, scrubbed};
use super::points::Points;
use crate::context::{Command, Cx, Purpose};
use crate::driver::sound::SOURCE;
use crate::lookup::params_of;
use crate::panels::timeline::{self, seconds};
use crate::widgets::{choose, number_box, one_line, remove_button, section, text_box};

struct CueForm<'a, 'b> {
    index: usize,
    cue: &'b Item,
    model: &'b Model,
    cx: &'a mut Cx<'b>,
}

pub fn show(ui: &mut Ui, cx: &mut Cx, index: usize) {
    let (Some(cue), Some(model)) = (find(cx.top(), &["cues", &index.to_string()]), cx.model()) else {
        return;
    };
    let mut form = CueForm { index, cue, model, cx };
    form.when_and_who(ui);
    if cue.get("sound").is_some() {
        form.sound(ui);
    }
    // What it has comes first.
    if cue.get("inputs").is_some() {
        form.inputs(ui);
        form.params(ui);
    } else {
        form.params(ui);
        form.inputs(ui);
    }
}

impl CueForm<'_, '_> {
    fn set(&mut self, keys: &[&str], value: Option<Value>) {
        let index = self.index.to_string();
        self.cx.edit_top(Edit::at(&[&["cues", &index], keys].concat(), value));
    }

    fn id(&self, keys: &[&str]) -> Id {
        Id::unique(("cue", self.index, keys))
    }

    fn when_and_who(&mut self, ui: &mut Ui) {
        line(ui, "Cue", "", "What the timeline calls it.", |ui, _| {
            let doc = self.cue.get("doc").and_then(Item::as_str).unwrap_or_default();
            if let Some(typed) = text_box(ui, "Cue's name", self.id(&["doc"]), doc, "a name", f32::INFINITY) {
                self.set(&["doc"], (!typed.is_empty()).then(|| typed.into()));
            }
        });
        line(ui, "at", "", "When it begins.", |ui, _| {
            if let Some(at) = number_box(ui, "Cue's time", seconds(self.cue.get("at")), 0.0..=1e9, " s") {
                timeline::move_cue(self.cx, self.index, at);
            }
            if ui.button("Copy").accessible_name("Copy the cue").clicked() {
                timeline::duplicate(self.cx, self.index);
            }
            if ui.button("Delete").accessible_name("Delete the cue").clicked() {
                timeline::delete(self.cx, self.index);
            }
        });
        line(
            ui,
            "for",
            "",
            "Choose members on the stage or in the list, then give the cue to them.",
            |ui, _| {
                let shown = self.cue.get("members").map_or("everyone".to_owned(), timeline::members_in_brief);
                let options = ["everyone".to_owned(), format!("the {} chosen", self.cx.chosen.len())];
                match choose(ui, "Cue's members", &shown, ui.available_width() - 8.0, options) {
                    Some(0) => self.set(&["members"], None),
                    Some(_) => {
                        let chosen = Array::from_iter(Chosen::new(self.model, &self.cx.chosen).names());
                        self.set(&["members"], Some(chosen.into()));
                    }
                    None => {}
                }
            },
        );
    }

    fn sound(&mut self, ui: &mut Ui) {
        line(ui, "sound", "", "The file whose loudness is played.", |ui, _| {
            if ui.button("…").accessible_name("Choose another sound").clicked() {
                self.cx.commands.push(Command::AskPath(Purpose::CueSound(None)));
            }
            one_line(ui, RichText::new(self.cue.get("sound").map_or(String::new(), value::show)));
        });
        line(ui, "into", "", "The input that gets it.", |ui, _| {
            let shown = self.cue.get("into").and_then(Item::as_str).unwrap_or(USUAL_SOUND_INPUT);
            let inputs: Vec<String> = self.model.inputs().map(|input| input.name().to_owned()).collect();
            if let Some(chosen) = choose(ui, "Sound's input", shown, ui.available_width() - 8.0, &inputs) {
                self.set(&["into"], Some(inputs[chosen].as_str().into()));
            }
        });
    }

    fn params(&mut self, ui: &mut Ui) {
        section(ui, "Sets and parameters");
        line(ui, "set", "", "The set that its members swap to.", |ui, _| {
            let shown = match self.cue.get("set").map(names) {
                None => "as it is".to_owned(),
                Some(sets) if sets.is_empty() => "no set".to_owned(),
                Some(sets) => sets.join(" "),
            };
            let options: Vec<&str> = ["as it is", "no set"].into_iter().chain(self.cx.sets()).collect();
            match choose(ui, "Cue's set", &shown, ui.available_width() - 8.0, &options) {
                Some(0) => {
                    self.set(&["set"], None);
                    // A cue must name something to change.
                    if self.cue.get("params").is_none() {
                        self.set(&["params"], Some(InlineTable::new().into()));
                    }
                }
                Some(1) => self.set(&["set"], Some(Array::new().into())),
                Some(chosen) => self.set(&["set"], Some(options[chosen].into())),
                None => {}
            }
        });
        if ["set", "params", "clear"].iter().any(|key| self.cue.get(key).is_some()) {
            line(ui, "fade", "", "How long the parameters take to reach their new values.", |ui, _| {
                if let Some(fade) =
                    number_box(ui, "Cue's fade", seconds(self.cue.get("fade")), 0.0..=1e9, " s")
                {
                    self.set(&["fade"], (fade > 0.0).then(|| value::number(fade)));
                }
            });
        }
        for name in keys(self.cue, &["params"]) {
            self.value(ui, "params", &name, self.model.param(&name).ok());
        }
        let params = params_of(self.model, self.cx.focus);
        if let Some(chosen) =
            choose(ui, "Cue a parameter", "+ parameter", 0.0, params.iter().map(Variable::short_name))
        {
            let param = &params[chosen];
            let now = self.cx.state(self.cx.focus).map_or(param.default(), |state| state.value(param));
            self.set(&["params", param.short_name()], Some(value::rows(now, param.matrix_columns())));
        }
    }

    fn inputs(&mut self, ui: &mut Ui) {
        section(ui, "Inputs");
        let given = keys(self.cue, &["inputs"]);
        if given.contains(&format!("{SOURCE}[1]")) {
            let button = Button::new("Place it on the stage").selected(self.cx.view.is_placing_cue);
            self.cx.view.is_placing_cue ^=
                ui.add(button).on_hover_text("Then click where it comes from").clicked();
        }
        for name in given {
            let input = self.model.input(&name).ok();
            match find(self.cue, &["inputs", &name, "points"]).and_then(value::as_points) {
                Some(points) => self.curve(ui, &name, &points, limits(input.as_ref())),
                None => self.value(ui, "inputs", &name, input),
            }
        }
        let inputs: Vec<Variable> = self.model.inputs().collect();
        if let Some(chosen) = choose(ui, "Cue an input", "+ input", 0.0, inputs.iter().map(Variable::name)) {
            self.set(&["inputs", inputs[chosen].name()], Some(value::numbers(inputs[chosen].default())));
        }
    }

    fn value(&mut self, ui: &mut Ui, table: &str, name: &str, variable: Option<Variable>) {
        let Some(given) = find(self.cue, &[table, name]) else { return };
        let (unit, doc) = variable.as_ref().map_or(("", ""), |variable| (variable.unit(), variable.doc()));
        let number = value::as_number(given);
        line(ui, name, unit, doc, |ui, handle| {
            if let Some(moved) = number.and_then(|number| scrubbed(handle, number, limits(variable.as_ref())))
            {
                self.set(&[table, name], Some(value::number(moved)));
            }
            let width = ui.available_width() - if table == "inputs" { 92.0 } else { 38.0 };
            let label = format!("Cue's {name}");
            if let Some(typed) = text_box(ui, &label, self.id(&[table, name]), &value::show(given), "", width)
            {
                self.set(&[table, name], (!typed.trim().is_empty()).then(|| value::parse(&typed)));
            }
            if let Some(number) = number.filter(|_| table == "inputs")
                && ui.small_button("curve").accessible_name(format!("Make a curve of {name}")).clicked()
            {
                let curve = Curve { points: vec![[0.0, number], [5.0, number]], is_linear: true };
                self.set(&[table, name], Some(curve_value(&curve)));
            }
            if remove_button(ui, &format!("Take {name} out of the cue")) {
                self.set(&[table, name], None);
            }
        });
    }

    fn curve(&mut self, ui: &mut Ui, name: &str, points: &[[f64; 2]], limits: (f64, f64)) {
        let mut holds = find(self.cue, &["inputs", name, "between"]).and_then(Item::as_str) == Some("hold");
        line(ui, name, "", "It follows this curve, and then keeps the last value.", |ui, _| {
            if ui.checkbox(&mut holds, "in steps").accessible_name(format!("{name} in steps")).changed() {
                self.set(&["inputs", name, "between"], holds.then(|| "hold".into()));
            }
            if remove_button(ui, &format!("Take {name} out of the cue")) {
                self.set(&["inputs", name], None);
            }
        });
        let now = self.cx.live.time() - seconds(self.cue.get("at"));
        let curve = Points {
            name,
            across: "seconds from the cue",
            points,
            is_linear: !holds,
            limits,
            start: 0.0,
            now,
        };
        if let Some(changed) = curve.show(ui) {
            self.set(&["inputs", name, "points"], Some(value::rows(changed.as_flattened(), Some(2))));
        }
    }
}

fn limits(variable: Option<&Variable>) -> (f64, f64) {
    variable.map_or((f64::NEG_INFINITY, f64::INFINITY), |variable| (variable.min(), variable.max()))
}
