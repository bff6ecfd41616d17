//! Lines of a form: a label, and a way to change one field.

use egui::{Align2, ComboBox, CursorIcon, Id, Response, ScrollArea, Sense, Ui, vec2};
use reflexa_drafting::document::edit::{Edit, Entry, Target};
use reflexa_drafting::document::outline::{Key, Part};
use reflexa_drafting::document::toml::find;
use reflexa_drafting::document::value;
use toml_edit::{Item, Value};

use crate::context::Cx;
use crate::widgets::{named, one_line, paint_text, text_area, text_box};

const LABEL_WIDTH: &str = "label width";
const WIDE_LABELS: f32 = 170.0;

/// Leaves more room for formulas, in a form whose labels are short.
pub fn with_short_labels<T>(ui: &mut Ui, form: impl FnOnce(&mut Ui) -> T) -> T {
    ui.data_mut(|data| data.insert_temp(Id::unique(LABEL_WIDTH), 78f32));
    let result = form(ui);
    ui.data_mut(|data| data.remove_temp::<f32>(Id::unique(LABEL_WIDTH)));
    result
}

/// A label with its unit, then what `add` puts beside it. `add` gets the label, which can be dragged.
pub fn line(ui: &mut Ui, label: &str, unit: &str, doc: &str, add: impl FnOnce(&mut Ui, &Response)) {
    let widest = ui.data(|data| data.get_temp(Id::unique(LABEL_WIDTH))).unwrap_or(WIDE_LABELS);
    ui.horizontal(|ui| {
        let (rect, response) = ui.allocate_exact_size(
            vec2((ui.available_width() * 0.46).min(widest), 19.0),
            Sense::click_and_drag(),
        );
        let colours = crate::theme::colours(ui.ctx());
        let name = paint_text(
            ui.painter(),
            rect.left_center(),
            Align2::LEFT_CENTER,
            label,
            (12.5, colours.text),
            rect.width() - 4.0,
        );
        if name.right() + 20.0 < rect.right() {
            paint_text(
                ui.painter(),
                name.right_center() + vec2(4.0, 1.0),
                Align2::LEFT_CENTER,
                unit,
                (10.5, colours.faint),
                rect.right() - name.right(),
            );
        }
        let response = named(response, &format!("Label of {label}"));
        let heading = if unit.is_empty() { label.to_owned() } else { format!("{label} ({unit})") };
        add(ui, &response.on_hover_text(format!("{heading}\n{doc}").trim()));
    });
}

/// A line with a list of words. Gives the one that was just chosen.
pub fn word_list<'w>(
    ui: &mut Ui,
    label: &str,
    words: &[&'w str],
    present: &str,
    doc: &str,
) -> Option<&'w str> {
    let mut chosen = None;
    line(ui, label, "", doc, |ui, _| {
        let list = ComboBox::from_id_salt(label).width(ui.available_width()).selected_text(present);
        let list = list.show_ui(ui, |ui| {
            for &word in words {
                if ui.selectable_label(word == present, word).clicked() {
                    chosen = Some(word);
                }
            }
        });
        list.response.accessible_name(format!("Field {label}"));
    });
    chosen
}

/// What dragging a label sideways makes of a number.
pub fn scrubbed(label: &Response, number: f64, (min, max): (f64, f64)) -> Option<f64> {
    label.clone().on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if label.drag_started() {
        label.ctx.data_mut(|data| data.insert_temp(label.id, number));
    }
    let start = label.ctx.data(|data| data.get_temp::<f64>(label.id))?;
    if !(label.dragged() && start.is_finite() && min <= max) {
        return None;
    }
    // A pixel changes the third digit.
    let magnitude = if start == 0.0 { 0.0 } else { start.abs().log10().floor() };
    let per_unit = 10f64.powf(2.0 - magnitude);
    let moved = (start * per_unit + f64::from(label.total_drag_delta()?.x) * 2.0).round() / per_unit;
    let moved = moved.clamp(min, max);
    (moved != number).then_some(moved)
}

/// What is known of a numeric field.
#[derive(Clone, Default)]
pub struct About {
    pub unit: String,
    pub doc: String,
    /// Shown while the field is empty.
    pub default: String,
    pub limits: Option<(f64, f64)>,
}

impl About {
    pub fn of(doc: &str, default: &str) -> Self {
        Self { doc: doc.to_owned(), default: default.to_owned(), ..Self::default() }
    }

    /// From the table of a param or an input.
    pub fn declared(root: &Item, key: &Key) -> Self {
        let shown = |field| key.field(root, field).map_or(String::new(), value::show);
        let limit = |field, otherwise| key.field(root, field).and_then(value::as_number).unwrap_or(otherwise);
        let limits = Some((limit("min", f64::NEG_INFINITY), limit("max", f64::INFINITY)));
        Self { unit: shown("unit"), doc: shown("doc"), default: shown(key.part.main_key()), limits }
    }

    pub fn help(&self) -> String {
        match self.limits.filter(|(min, max)| min.is_finite() || max.is_finite()) {
            Some((min, max)) if max.is_finite() => format!("{}\nFrom {min} to {max}.", self.doc),
            Some((min, _)) => format!("{}\nAt least {min}.", self.doc),
            None => self.doc.clone(),
        }
    }
}

/// The fields of one thing in the diagram.
pub struct Form<'a, 'b> {
    pub key: &'a Key,
    /// What a field can be wired to.
    pub references: Vec<String>,
    pub cx: &'a mut Cx<'b>,
}

impl Form<'_, '_> {
    pub fn given(&self, field: &str, entry: &Entry) -> Option<Item> {
        let whole = self.key.field(self.cx.outline.root(), field)?;
        match entry {
            Entry::Whole => Some(whole.clone()),
            Entry::Within(_) => find(whole, &entry.keys()).cloned(),
            Entry::Item(index) => match whole.as_array() {
                Some(items) => items.get(*index).map(Item::from),
                None => (*index == 0).then(|| whole.clone()),
            },
        }
    }

    pub fn set(&mut self, field: &str, entry: &Entry, value: Option<Value>) {
        self.cx.edit(Edit::Set(Target { entry: entry.clone(), ..Target::new(self.key, field) }, value));
    }

    pub fn id(&self, field: &str, entry: &Entry) -> Id {
        Id::unique((&self.cx.view.prefix, self.key, field, entry))
    }

    /// A number, a vector or a formula, typed without quotes.
    pub fn value(
        &mut self,
        ui: &mut Ui,
        label: &str,
        (field, entry): (&str, &Entry),
        about: &About,
        can_be_wired: bool,
    ) {
        let given = self.given(field, entry);
        line(ui, label, &about.unit, &about.help(), |ui, handle| {
            let number = given.as_ref().map_or(about.default.parse().ok(), value::as_number);
            let limits = about.limits.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
            if let Some(moved) = number.and_then(|number| scrubbed(handle, number, limits)) {
                self.set(field, entry, Some(value::number(moved)));
            }
            let text = given.as_ref().map_or(String::new(), value::show);
            let width = ui.available_width() - if can_be_wired { 38.0 } else { 8.0 };
            if let Some(typed) =
                text_box(ui, &format!("Field {label}"), self.id(field, entry), &text, &about.default, width)
            {
                self.set(field, entry, (!typed.trim().is_empty()).then(|| value::parse(&typed)));
            }
            if can_be_wired {
                let is_fixed =
                    given.as_ref().is_none_or(|given| !value::show(given).contains(char::is_alphabetic));
                ui.menu_button("…", |ui| self.sources(ui, field, entry, is_fixed))
                    .response
                    .accessible_name(format!("Choices for {label}"));
            }
        });
    }

    fn sources(&mut self, ui: &mut Ui, field: &str, entry: &Entry, is_fixed: bool) {
        if is_fixed && *entry == Entry::Whole {
            let promote = ui.button("Make it a parameter");
            if promote.on_hover_text("Then each member can have its own value").clicked() {
                self.cx.edit(Edit::Promote(Target::new(self.key, field)));
            }
        }
        if ui.button(if *entry == Entry::Whole { "Back to the default" } else { "Remove it" }).clicked() {
            self.set(field, entry, None);
        }
        for (title, names) in
            [("Use a parameter", self.cx.outline.names(Part::Param)), ("Wire to", self.references.clone())]
        {
            ui.add_enabled_ui(!names.is_empty(), |ui| {
                ui.menu_button(title, |ui| {
                    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                        for name in &names {
                            if ui.button(name).clicked() {
                                self.set(field, entry, Some(name.into()));
                            }
                        }
                    })
                })
            });
        }
    }

    pub fn text(&mut self, ui: &mut Ui, label: &str, (field, entry): (&str, &Entry), doc: &str) {
        let text = self.given(field, entry).map_or(String::new(), |given| value::show(&given));
        line(ui, label, "", doc, |ui, _| {
            if let Some(typed) =
                text_box(ui, &format!("Field {label}"), self.id(field, entry), &text, "", f32::INFINITY)
            {
                self.set(field, entry, (!typed.is_empty()).then(|| typed.into()));
            }
        });
    }

    pub fn prose(&mut self, ui: &mut Ui, field: &str, hint: &str) {
        let text = self.given(field, &Entry::Whole).map_or(String::new(), |given| value::show(&given));
        if let Some(typed) =
            text_area(ui, &format!("Field {field}"), self.id(field, &Entry::Whole), &text, hint)
        {
            self.set(field, &Entry::Whole, (!typed.is_empty() || field == "text").then(|| typed.into()));
        }
    }

    pub fn choice(&mut self, ui: &mut Ui, field: &str, words: &[&str], doc: &str) {
        let present =
            self.given(field, &Entry::Whole).map_or(words[0].to_owned(), |given| value::show(&given));
        if let Some(word) = word_list(ui, field, words, &present, doc) {
            self.set(field, &Entry::Whole, Some(word.into()));
        }
    }

    /// As `choice`, for a field that can be left out.
    pub fn optional_choice(&mut self, ui: &mut Ui, field: &str, words: &[&str], doc: &str) {
        const NONE: &str = "nothing";
        let present = self.given(field, &Entry::Whole).map_or(NONE.to_owned(), |given| value::show(&given));
        if let Some(word) = word_list(ui, field, &[&[NONE], words].concat(), &present, doc) {
            self.set(field, &Entry::Whole, (word != NONE).then(|| word.into()));
        }
    }

    pub fn plot_switch(&mut self, ui: &mut Ui) {
        let mut has_plot = self.key.view_flag(self.cx.outline.root(), "plot") == Some(true);
        if ui
            .checkbox(&mut has_plot, "Live plot")
            .on_hover_text("Of its first output, on the block")
            .changed()
        {
            self.cx.edit(Edit::View(self.key.clone(), "plot", has_plot.then(|| true.into())));
        }
    }

    /// The chosen member's value of a signal, and a switch for its scope.
    pub fn signal(&mut self, ui: &mut Ui, port: &str, label: &str, doc: &str) {
        let signal = self.cx.signal(self.key, port);
        line(ui, label, "", doc, |ui, _| {
            let scope = egui::Button::new("scope").selected(self.cx.is_probed(&signal));
            if ui.add(scope).accessible_name(format!("Probe {label}")).clicked() {
                self.cx.toggle_probe(&signal);
            }
            one_line(ui, egui::RichText::new(self.cx.brief_values(&signal)).color(self.cx.colours.positive));
        });
    }
}
