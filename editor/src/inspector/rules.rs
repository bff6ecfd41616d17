//! A fuzzy block's file, and the rules that are firing for the chosen member.

use egui::{RichText, ScrollArea, Sense, Ui, vec2};
use reflexa_drafting::document::edit::{Entry, Target};
use reflexa_drafting::document::toml::entries;
use reflexa_drafting::document::value::brief;
use reflexa_runtime::blocks::fuzzy::RuleBase;
use toml_edit::{InlineTable, Item};

use super::form::Form;
use crate::context::{Command, Purpose};
use crate::pages::rules::{explain, read};
use crate::widgets::{hint, one_line};

const MOST_FIRING: usize = 12;

pub fn buttons(ui: &mut Ui, form: &mut Form) {
    if ui.button("Use a file…").on_hover_text("Rules in a .fcl or .fis file").clicked() {
        form.cx.commands.push(Command::AskPath(Purpose::FileOf(Target::new(form.key, "file"))));
    }
    if let Some(inputs) = wanted_inputs(form)
        && ui.button("Take the file's inputs").on_hover_text("Each new one starts as 0").clicked()
    {
        form.set("in", &Entry::Whole, Some(inputs.into()));
    }
}

/// What `in` must be for the block's file, if it is something else now.
fn wanted_inputs(form: &Form) -> Option<InlineTable> {
    let cx = &*form.cx;
    cx.marks_on(form.key).first()?;
    let file = cx.address.follow(cx.outline.file_of(&form.key.name)?).identity();
    let base = read(cx, form.key, cx.workspace.text(&file)?).ok()?;
    let given = form.given("in", &Entry::Whole).unwrap_or_default();
    let signal = |name: &str| given.get(name).and_then(Item::as_value).cloned().unwrap_or(0.into());
    let mut inputs: InlineTable =
        base.inputs().iter().map(|input| (&input.name, signal(&input.name))).collect();
    inputs.fmt();
    let fits = entries(&given).len() == inputs.len()
        && (given.is_array() || inputs.iter().all(|(name, _)| given.get(name).is_some()));
    (!fits).then_some(inputs)
}

pub fn show(ui: &mut Ui, form: &Form, base: &RuleBase) {
    let explanation = explain(form.cx, &form.key.name, base);
    let mut firing: Vec<_> =
        base.rules.iter().zip(&explanation.firing).filter(|(_, degree)| **degree > 1e-3).collect();
    firing.sort_by(|a, b| b.1.total_cmp(a.1));
    ui.label(format!("{} of {} rules firing", firing.len(), base.rules.len()));
    // Of one height, so that what is below stays still.
    let area = ScrollArea::vertical().id_salt("rules").max_height(80.0).min_scrolled_height(80.0);
    area.auto_shrink(false).show(ui, |ui| {
        for (rule, &degree) in firing.into_iter().take(MOST_FIRING) {
            let size = vec2(ui.available_width() * degree.min(1.0) as f32, 2.0);
            let (bar, _) = ui.allocate_exact_size(size, Sense::hover());
            ui.painter().rect_filled(bar, 1, form.cx.colours.positive);
            one_line(ui, RichText::new(format!("{}  {}", brief(degree), rule.text)).small());
        }
    });
    hint(ui, &format!("Read as {} would.", base.dialect.name));
}
