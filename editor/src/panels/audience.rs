//! A table of members and their parameters.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, vec2};
use reflexa_runtime::authoring::{self, Param};

use super::members;
use crate::context::Cx;
use crate::document::value::brief_all;
use crate::widgets::paint_text;

const NAME_WIDTH: f32 = 190.0;
const COLUMN_WIDTH: f32 = 118.0;

pub fn show(ui: &mut Ui, cx: &mut Cx, shows_all: &mut bool) {
    let (Some(model), states) = (cx.model(), &cx.live.present.members) else { return };
    let differs = |param: &Param| {
        states
            .windows(2)
            .any(|pair| pair[0].values.get(param.elements()) != pair[1].values.get(param.elements()))
    };
    let params: Vec<(&str, &Param)> = authoring::params_of(model, cx.focus)
        .filter(|(_, param)| *shows_all || states.len() == 1 || differs(param))
        .collect();
    ui.horizontal(|ui| {
        ui.checkbox(shows_all, "Also parameters that all share");
        ui.colored_label(cx.colours.positive, "Coloured");
        ui.weak("values differ from the member's set. Click a member to change them.");
    });
    let width = NAME_WIDTH + COLUMN_WIDTH * params.len() as f32;
    let cell =
        |row: Rect, column: usize| row.left_center() + vec2(NAME_WIDTH + COLUMN_WIDTH * column as f32, 0.0);
    ScrollArea::horizontal().id_salt("audience columns").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (header, _) = ui.allocate_exact_size(vec2(width, 20.0), Sense::hover());
        let text = |ui: &Ui, at, text: &str, colour, width| {
            _ = paint_text(ui.painter(), at, Align2::LEFT_CENTER, text, (12.0, colour), width)
        };
        text(ui, header.left_center() + vec2(19.0, 0.0), "member", cx.colours.faint, 80.0);
        text(ui, header.left_center() + vec2(108.0, 0.0), "set", cx.colours.faint, 80.0);
        for (column, (path, _)) in params.iter().enumerate() {
            text(
                ui,
                cell(header, column),
                authoring::short_name(model, path),
                cx.colours.faint,
                COLUMN_WIDTH - 8.0,
            );
        }
        ui.painter().hline(header.x_range(), header.bottom(), (1.0, cx.colours.line));
        ScrollArea::vertical().id_salt("audience rows").auto_shrink([true, false]).show_rows(
            ui,
            20.0,
            states.len(),
            |ui, rows| {
                for (member, state) in rows.clone().zip(&states[rows]) {
                    let rect = members::row(ui, cx, member, width, "Row of").rect;
                    text(
                        ui,
                        rect.left_center() + vec2(108.0, 0.0),
                        &members::sets_of(cx, model, member).join(" "),
                        cx.colours.faint,
                        76.0,
                    );
                    for (column, (_, param)) in params.iter().enumerate().filter(|(column, _)| {
                        authoring::role_of(model, member) == authoring::role_of(model, cx.focus)
                            && ui.clip_rect().expand(COLUMN_WIDTH).contains(cell(rect, *column))
                    }) {
                        let colour = if state.differs_from_sets(param) {
                            cx.colours.positive
                        } else {
                            cx.colours.text
                        };
                        text(
                            ui,
                            cell(rect, column),
                            &brief_all(state.values.get(param.elements()).unwrap_or_default()),
                            colour,
                            COLUMN_WIDTH - 8.0,
                        );
                    }
                }
            },
        );
    });
}
