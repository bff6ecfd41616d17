//! The parameters of the chosen members.

use egui::{Id, Ui};
use reflexa_runtime::Model;
use reflexa_runtime::authoring::{self, MemberState, Param, member_name, short_name, within_role};

use super::form::{About, line, scrubbed};
use super::grid::Grid;
use crate::context::Cx;
use crate::document::members::MemberEdit;
use crate::document::value;
use crate::widgets::{dot, hint, section, text_box};

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let (Some(model), Some(state)) = (cx.model(), cx.state(cx.focus)) else { return };
    let name = member_name(model, cx.focus);
    ui.horizontal(|ui| {
        dot(ui, cx.colour_of(cx.focus));
        if cx.chosen.len() > 1 {
            ui.label(format!("{name} and {} more; changes go to all", cx.chosen.len() - 1));
        } else if let Some(typed) =
            text_box(ui, "Member's name", Id::unique(("member", name)), name, "", 110.0)
        {
            cx.view.focus = typed.trim().to_owned();
            cx.recast(0.0, |chosen| MemberEdit::Rename(chosen, typed.trim().to_owned()));
        }
    });
    make_set(ui, cx, model, state);
    if authoring::params_of(model, cx.focus).next().is_none() {
        return hint(
            ui,
            "Members differ by their parameters, and the diagram has none yet. Select a block, open … beside a field, and choose \"Make it a parameter\".",
        );
    }
    let mut heading = "";
    for (path, param) in authoring::params_of(model, cx.focus) {
        let subsystem = within_role(path).rsplit_once('/').map_or("", |(subsystem, _)| subsystem);
        if std::mem::replace(&mut heading, subsystem) != subsystem {
            section(ui, subsystem);
        }
        one(ui, cx, [within_role(path), short_name(model, path)].map(str::to_owned), param, state);
    }
}

fn one(ui: &mut Ui, cx: &mut Cx, names: [String; 2], param: &Param, state: &MemberState) {
    let (values, is_own) =
        (state.values.get(param.elements()).unwrap_or_default(), state.differs_from_sets(param));
    let limits = (param.limits.min, param.limits.max);
    let label = names[0].rsplit('/').next().unwrap_or_default();
    let mut change = None;
    let grid = Grid {
        name: &names[1],
        columns: param.default.columns,
        labels: &param.labels,
        rows: &param.rows,
        limits,
    };
    line(
        ui,
        label,
        &param.unit,
        &About { limits: Some(limits), ..About::of(&param.doc, "") }.help(),
        |ui, handle| {
            if let [only] = values {
                change = scrubbed(handle, *only, limits).map(|moved| Some(value::number(moved)));
            }
            ui.visuals_mut().override_text_color = is_own.then_some(cx.colours.positive);
            let rounded: Vec<f64> =
                values.iter().map(|value| format!("{value:.4e}").parse().unwrap_or(*value)).collect();
            let (id, width) = (Id::unique(("param", &names[0], cx.focus)), ui.available_width() - 38.0);
            if !grid.suits(values.len())
                && let Some(typed) = text_box(
                    ui,
                    &format!("Member's {}", names[1]),
                    id,
                    &value::show(&value::numbers(&rounded).into()),
                    "",
                    width,
                )
            {
                change = Some((!typed.trim().is_empty()).then(|| value::parse(&typed)));
            }
            let of_set = value::brief_all(state.of_sets.get(param.elements()).unwrap_or_default());
            if is_own
                && ui
                    .button("×")
                    .accessible_name(format!("Clear {}", names[1]))
                    .on_hover_text(format!("Back to the set's {of_set}"))
                    .clicked()
            {
                change = Some(None);
            }
        },
    );
    if grid.suits(values.len()) {
        change = grid.show(ui, values).map(Some).or(change);
    }
    change
        .into_iter()
        .for_each(|value| cx.recast(0.0, |chosen| MemberEdit::Param { chosen, names: names.clone(), value }));
}

fn make_set(ui: &mut Ui, cx: &mut Cx, model: &Model, state: &MemberState) {
    let id = Id::unique("new set");
    if std::mem::take(&mut cx.view.is_making_set) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    line(
        ui,
        "Keep as a set",
        "",
        "Makes a set of this member's values, all but its seat, for others to use.",
        |ui, _| {
            let Some(name) = text_box(ui, "New set's name", id, "", "a name, then Enter", f32::INFINITY)
            else {
                return;
            };
            let seat = authoring::seat_param(model, cx.focus).map(|(path, _)| path);
            let changed = authoring::params_of(model, cx.focus)
                .filter(|(path, _)| Some(*path) != seat)
                .filter_map(|(path, param)| {
                    let values = state
                        .values
                        .get(param.elements())
                        .filter(|values| **values != param.default.elements[..])?;
                    Some((
                        [within_role(path), short_name(model, path)].map(str::to_owned),
                        value::rows(values, param.default.columns),
                    ))
                });
            let (name, values) = (name.trim().to_owned(), changed.collect());
            cx.recast(0.0, |chosen| MemberEdit::MakeSet { chosen, name, values });
        },
    );
}
