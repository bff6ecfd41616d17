//! A table of members and their parameters, edited in place.

use egui::{Align2, Color32, Id, Popup, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::members::{Chosen, MemberEdit};
use reflexa_drafting::document::value::{self, brief_all};
use reflexa_runtime::{MemberState, Model, Variable};

use super::members;
use crate::context::Cx;
use crate::lookup::{is_own_value, member_name, param_names, params_of};
use crate::widgets::{named, paint_text, select_all, text_box};

const NAME_WIDTH: f32 = 108.0;
const COLUMN_WIDTH: f32 = 118.0;
const ROW: f32 = 20.0;

#[derive(Default)]
pub struct Audience {
    shows_all_params: bool,
    /// The member and the param of the cell that is being typed in.
    typing: Option<(usize, String)>,
}

impl Audience {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(model) = cx.model() else { return };
        let states = &cx.live.present.members;
        let mut params = params_of(model, cx.focus);
        if !self.shows_all_params && states.len() != 1 {
            params.retain(|param| members_differ(states, param));
        }
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.shows_all_params, "Also parameters that all share");
            ui.colored_label(cx.colours.positive, "Coloured");
            ui.weak("values are the member's own. Click a cell to change it.");
        });
        let width = NAME_WIDTH + COLUMN_WIDTH * (1 + params.len()) as f32;
        ScrollArea::horizontal().id_salt("audience columns").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            header(ui, cx, &params, width);
            let area = ScrollArea::vertical().id_salt("audience rows").auto_shrink([true, false]);
            area.show_rows(ui, ROW, states.len(), |ui, rows| {
                for member in rows {
                    let row = members::row(ui, cx, member, width, "Row of").rect;
                    sets(ui, cx, model, member, cell(row, 0));
                    for (column, param) in params.iter().enumerate() {
                        let rect = cell(row, column + 1);
                        if ui.is_rect_visible(rect) && !states[member].value(param).is_empty() {
                            self.value(ui, cx, member, param, rect);
                        }
                    }
                }
            });
        });
    }

    fn value(&mut self, ui: &mut Ui, cx: &mut Cx, member: usize, param: &Variable, rect: Rect) {
        let (Some(model), Some(state)) = (cx.model(), cx.state(member)) else { return };
        let name = format!("{} of {}", param.short_name(), member_name(model, member));
        let id = Id::unique(("typed cell", &name));
        let shown = || value::rounded(state.value(param));
        if self.typing.as_ref().is_some_and(|(own, name)| *own == member && name == param.name()) {
            let mut within = ui.new_child(UiBuilder::new().max_rect(rect));
            if let Some(typed) = text_box(&mut within, &name, id, &shown(), "the set's", rect.width() - 12.0)
            {
                let value = (!typed.trim().is_empty()).then(|| value::parse(&typed));
                let edit =
                    MemberEdit::Param { chosen: meant(cx, model, member), names: param_names(param), value };
                cx.edit_top(Edit::Members(edit));
            }
            self.typing.take_if(|_| !ui.memory(|memory| memory.has_focus(id)));
            return;
        }
        let colour = if is_own_value(state, param) { cx.colours.positive } else { cx.colours.text };
        if clickable(ui, cx, rect, &name, &brief_all(state.value(param)), colour).clicked() {
            self.typing = Some((member, param.name().to_owned()));
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(ui, id, &shown());
        }
    }
}

/// A change in the row of one of the chosen members goes to them all.
fn meant(cx: &Cx, model: &Model, member: usize) -> Chosen {
    if cx.chosen.contains(&member) {
        Chosen::new(model, &cx.chosen)
    } else {
        Chosen::new(model, &[member].into())
    }
}

fn sets(ui: &Ui, cx: &mut Cx, model: &Model, member: usize, rect: Rect) {
    let present = cx.sets_of(member);
    let name = format!("Set of {}", member_name(model, member));
    let shown = if present.is_empty() { "no set".to_owned() } else { present.join(" ") };
    Popup::menu(&clickable(ui, cx, rect, &name, &shown, cx.colours.faint)).show(|ui| {
        if let Some(sets) = members::choose_sets(ui, cx, &present) {
            cx.edit_top(Edit::Members(MemberEdit::Sets(meant(cx, model, member), sets)));
        }
    });
}

fn clickable(ui: &Ui, cx: &Cx, rect: Rect, name: &str, shown: &str, colour: Color32) -> egui::Response {
    let response = named(ui.interact(rect, Id::unique(("cell", name)), Sense::click()), name);
    if response.hovered() {
        ui.painter().rect_stroke(rect, 3, (1.0, cx.colours.accent), egui::StrokeKind::Inside);
    }
    text(ui, rect, shown, colour);
    response
}

/// Among those whose diagram has the param.
fn members_differ(states: &[MemberState], param: &Variable) -> bool {
    let mut values = states.iter().map(|state| state.value(param)).filter(|values| !values.is_empty());
    let first = values.next();
    values.any(|other| Some(other) != first)
}

fn cell(row: Rect, column: usize) -> Rect {
    Rect::from_min_size(
        row.min + vec2(NAME_WIDTH + COLUMN_WIDTH * column as f32, 0.0),
        vec2(COLUMN_WIDTH, ROW),
    )
}

fn text(ui: &Ui, cell: Rect, text: &str, colour: Color32) {
    let at = cell.left_center() + vec2(4.0, 0.0);
    paint_text(ui.painter(), at, Align2::LEFT_CENTER, text, (12.0, colour), cell.width() - 8.0);
}

fn header(ui: &mut Ui, cx: &Cx, params: &[Variable], width: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
    text(ui, rect.translate(vec2(15.0, 0.0)), "member", cx.colours.faint);
    for (column, name) in ["set"].into_iter().chain(params.iter().map(Variable::short_name)).enumerate() {
        text(ui, cell(rect, column), name, cx.colours.faint);
    }
    ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, cx.colours.line));
}
