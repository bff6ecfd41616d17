//! A table of members and their parameters.

use egui::{Align2, Color32, Pos2, Rect, ScrollArea, Sense, Ui, vec2};
use reflexa_runtime::{MemberState, Variable};

use super::members;
use crate::context::Cx;
use crate::document::value::brief_all;
use crate::lookup::{is_own_value, params_of};
use crate::widgets::paint_text;

const SET_INDENT: f32 = 108.0;
const NAME_WIDTH: f32 = 190.0;
const COLUMN_WIDTH: f32 = 118.0;

pub fn show(ui: &mut Ui, cx: &mut Cx, shows_all: &mut bool) {
    let Some(model) = cx.model() else { return };
    let states = &cx.live.present.members;
    let mut params = params_of(model, cx.focus);
    if !*shows_all && states.len() != 1 {
        params.retain(|param| members_differ(states, param));
    }
    ui.horizontal(|ui| {
        ui.checkbox(shows_all, "Also parameters that all share");
        ui.colored_label(cx.colours.positive, "Coloured");
        ui.weak("values differ from the member's set. Click a member to change them.");
    });
    let width = NAME_WIDTH + COLUMN_WIDTH * params.len() as f32;
    ScrollArea::horizontal().id_salt("audience columns").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        header(ui, cx, &params, width);
        let area = ScrollArea::vertical().id_salt("audience rows").auto_shrink([true, false]);
        area.show_rows(ui, 20.0, states.len(), |ui, rows| {
            for member in rows {
                let rect = members::row(ui, cx, member, width, "Row of").rect;
                let sets = cx.sets_of(member).join(" ");
                text(ui, rect.left_center() + vec2(SET_INDENT, 0.0), &sets, cx.colours.faint, 76.0);
                values(ui, cx, &states[member], &params, rect);
            }
        });
    });
}

/// Among those whose diagram has the param.
fn members_differ(states: &[MemberState], param: &Variable) -> bool {
    let mut values = states.iter().map(|state| state.value(param)).filter(|values| !values.is_empty());
    let first = values.next();
    values.any(|other| Some(other) != first)
}

fn cell(row: Rect, column: usize) -> Pos2 {
    row.left_center() + vec2(NAME_WIDTH + COLUMN_WIDTH * column as f32, 0.0)
}

fn text(ui: &Ui, at: Pos2, text: &str, colour: Color32, width: f32) {
    paint_text(ui.painter(), at, Align2::LEFT_CENTER, text, (12.0, colour), width);
}

fn header(ui: &mut Ui, cx: &Cx, params: &[Variable], width: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, 20.0), Sense::hover());
    text(ui, rect.left_center() + vec2(19.0, 0.0), "member", cx.colours.faint, 80.0);
    text(ui, rect.left_center() + vec2(SET_INDENT, 0.0), "set", cx.colours.faint, 80.0);
    for (column, param) in params.iter().enumerate() {
        text(ui, cell(rect, column), param.short_name(), cx.colours.faint, COLUMN_WIDTH - 8.0);
    }
    ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, cx.colours.line));
}

fn values(ui: &Ui, cx: &Cx, state: &MemberState, params: &[Variable], row: Rect) {
    let in_sight = ui.clip_rect().expand(COLUMN_WIDTH);
    for (column, param) in params.iter().enumerate() {
        let at = cell(row, column);
        if in_sight.contains(at) {
            let colour = if is_own_value(state, param) { cx.colours.positive } else { cx.colours.text };
            text(ui, at, &brief_all(state.value(param)), colour, COLUMN_WIDTH - 8.0);
        }
    }
}
