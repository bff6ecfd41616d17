//! The rules as rows of choices.

use std::ops::Range;

use egui::{Button, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use reflexa_runtime::blocks::fuzzy::editing::{Clause, RuleFile, Sentence};

use super::Editing;
use crate::theme;
use crate::widgets::remove_button;

const ROW: f32 = 22.0;

pub fn show(ui: &mut Ui, editing: &mut Editing) {
    let file = editing.file;
    let count = file.base.rules.len();
    let mut has_grown = false;
    ui.horizontal(|ui| {
        if ui.button("+ rule").accessible_name("Add a rule").clicked() {
            let sides = [0..file.base.input_count, file.base.input_count..file.base.variables.len()];
            let [premises, conclusions] = sides.map(|side| Vec::from_iter(next_clause(file, side, &[])));
            has_grown = editing.write(file.with_new_rule(&Sentence { premises, is_or: false, conclusions }));
        }
        ui.weak("Click a word to change it. The bars show how strongly each rule fires.");
    });
    let mut area = ScrollArea::both().id_salt("sentences").auto_shrink(false);
    if has_grown {
        area = area.vertical_scroll_offset((ROW + ui.spacing().item_spacing.y) * count as f32);
    }
    // The spare row is where a new rule comes into sight.
    area.show_rows(ui, ROW, count + 1, |ui, shown| {
        for rule in shown.filter(|&rule| rule < count) {
            ui.push_id(rule, |ui| ui.horizontal(|ui| row(ui, editing, rule)));
        }
    });
}

/// Of the first of these variables that no clause has yet.
fn next_clause(file: RuleFile, mut variables: Range<usize>, clauses: &[Clause]) -> Option<Clause> {
    let is_free = |&variable: &usize| {
        !file.terms_of(variable).is_empty() && clauses.iter().all(|clause| clause.variable != variable)
    };
    let variable = variables.find(is_free)?;
    Some(Clause { variable, term: file.terms_of(variable).start, is_negated: false })
}

fn row(ui: &mut Ui, editing: &mut Editing, rule: usize) {
    let file = editing.file;
    let title = format!("rule {}", rule + 1);
    ui.set_height(ROW);
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 4.0;
    if ui.add_enabled_ui(file.base.rules.len() > 1, |ui| remove_button(ui, &format!("Delete {title}"))).inner
    {
        editing.write(Some(file.without_rule(rule)));
    }
    let (bar, _) = ui.allocate_exact_size(vec2(36.0, 8.0), Sense::hover());
    let firing = editing.explanation.firing[rule].clamp(0.0, 1.0) as f32;
    ui.painter().rect_filled(bar, 2, editing.cx.colours.paper);
    if firing > 0.0 {
        ui.painter().rect_filled(
            Rect::from_min_size(bar.min, vec2(36.0 * firing, 8.0)),
            2,
            editing.cx.colours.positive,
        );
    }
    let Some(sentence) = file.sentence(rule) else {
        ui.label(&file.base.rules[rule].text)
            .on_hover_text("It has hedges, brackets or comments, so change it under Text");
        return;
    };
    let mut changed = sentence.clone();
    let inputs = file.base.input_count;
    ui.weak("if");
    let side = Side { file, variables: 0..inputs, name: format!("condition of {title}") };
    side.show(ui, &mut changed.premises, Some(&mut changed.is_or));
    ui.weak(" then");
    let side =
        Side { file, variables: inputs..file.base.variables.len(), name: format!("conclusion of {title}") };
    side.show(ui, &mut changed.conclusions, None);
    if changed != sentence {
        editing.write(file.with_sentence(rule, &changed));
    }
}

/// The conditions or the conclusions of a rule.
struct Side<'a> {
    file: RuleFile<'a>,
    variables: Range<usize>,
    name: String,
}

impl Side<'_> {
    /// Conclusions have no choice of joint.
    fn show(&self, ui: &mut Ui, clauses: &mut Vec<Clause>, mut is_or: Option<&mut bool>) {
        let mut removed = None;
        for index in 0..clauses.len() {
            let name = format!("{} {}", self.name, index + 1);
            match is_or.as_deref_mut() {
                _ if index == 0 => {}
                Some(is_or) => {
                    *is_or ^= word(ui, if *is_or { "or" } else { "and" }, &format!("Joint before {name}"))
                }
                None => _ = ui.weak("and"),
            }
            if !self.clause(ui, clauses, index, &name) {
                removed = Some(index);
            }
        }
        if let Some(index) = removed {
            clauses.remove(index);
        }
        if let Some(next) = next_clause(self.file, self.variables.clone(), clauses)
            && word(ui, "+", &format!("Add a {}", self.name))
        {
            clauses.push(next);
        }
    }

    /// False once it has been removed.
    fn clause(&self, ui: &mut Ui, clauses: &mut [Clause], index: usize, name: &str) -> bool {
        let base = self.file.base;
        let mut stays = true;
        let variable = ui.menu_button(&base.variables[clauses[index].variable].name, |ui| {
            for other in self.variables.clone() {
                if let Some(clause) = next_clause(self.file, other..other + 1, clauses)
                    && ui.button(&base.variables[other].name).clicked()
                {
                    clauses[index] = clause;
                }
            }
            stays = !ui.add_enabled(clauses.len() > 1, Button::new("Leave this out")).clicked();
        });
        variable.response.accessible_name(format!("Variable in {name}"));
        let clause = &mut clauses[index];
        clause.is_negated ^=
            word(ui, if clause.is_negated { "is not" } else { "is" }, &format!("Verb in {name}"));
        let terms = self.file.terms_of(clause.variable);
        let coloured =
            |term: usize| RichText::new(&base.terms[term].name).color(theme::hue(term - terms.start));
        let term = ui.menu_button(coloured(clause.term), |ui| {
            for term in terms.clone() {
                if ui.button(coloured(term)).clicked() {
                    clause.term = term;
                }
            }
        });
        term.response.accessible_name(format!("Set in {name}"));
        stays
    }
}

/// A small word that a click changes.
fn word(ui: &mut Ui, text: &str, name: &str) -> bool {
    ui.add(Button::new(RichText::new(text).weak()).frame_when_inactive(false)).accessible_name(name).clicked()
}
