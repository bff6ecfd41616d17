//! The parameters of the chosen members.

use egui::{Button, Id, RichText, Ui};
use reflexa_drafting::document::members::MemberEdit;
use reflexa_drafting::document::value;
use reflexa_runtime::{MemberState, Model, Variable};
use reflexa_source::document::role_path::within_role;
use toml_edit::Value;

use super::form::{About, line, scrubbed};
use super::grid::Grid;
use crate::context::{Cx, Inspecting, Page};
use crate::lookup::{is_own_value, member_name, param_names, params_of, seat_param};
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
    let params = params_of(model, cx.focus);
    if params.is_empty() {
        let advice = "Members differ by their parameters, and the diagram has none yet. \
                      Select a block, open … beside a field, and choose \"Make it a parameter\".";
        return hint(ui, advice);
    }
    let mut heading = "";
    for param in &params {
        let subsystem = within_role(param.name()).rsplit_once('/').map_or("", |(subsystem, _)| subsystem);
        if subsystem != heading {
            heading = subsystem;
            section(ui, subsystem);
        }
        one(ui, cx, param, state);
    }
}

fn one(ui: &mut Ui, cx: &mut Cx, param: &Variable, state: &MemberState) {
    let names = param_names(param);
    let values = state.value(param);
    let limits = (param.min(), param.max());
    let grid = Grid {
        name: &names.short,
        columns: param.matrix_columns(),
        labels: param.labels(),
        rows: param.row_labels(),
        limits,
    };
    let has_grid = grid.suits(values.len());
    // `None` leaves it to the sets.
    let set = |cx: &mut Cx, value: Option<Value>| {
        cx.recast(0.0, |chosen| MemberEdit::Param { chosen, names: names.clone(), value });
    };
    let label = names.path.rsplit('/').next().unwrap_or_default();
    let about = About { limits: Some(limits), ..About::of(param.doc(), "") };
    line(ui, label, param.unit(), &about.help(), |ui, handle| {
        if let [only] = values
            && let Some(moved) = scrubbed(handle, *only, limits)
        {
            set(cx, Some(value::number(moved)));
        }
        let is_own = is_own_value(state, param);
        ui.visuals_mut().override_text_color = is_own.then_some(cx.colours.positive);
        if !has_grid {
            let name = format!("Member's {}", names.short);
            let id = Id::unique(("param", &names.path, cx.focus));
            let width = ui.available_width() - 38.0;
            if let Some(typed) = text_box(ui, &name, id, &value::rounded(values), "", width) {
                set(cx, (!typed.trim().is_empty()).then(|| value::parse(&typed)));
            }
        }
        if is_own {
            let of_sets = value::brief_all(state.value_of_sets(param));
            let clear = ui.button("×").accessible_name(format!("Clear {}", names.short));
            if clear.on_hover_text(format!("Back to the set's {of_sets}")).clicked() {
                set(cx, None);
            }
        }
    });
    if has_grid && let Some(changed) = grid.show(ui, values) {
        set(cx, Some(changed));
    }
}

/// Says so, if the chosen member's value of a param is not the default that the diagram gives.
pub fn in_force(ui: &mut Ui, cx: &mut Cx, path: &str) {
    let (Some(model), Some(state)) = (cx.model(), cx.state(cx.focus)) else { return };
    let Some(param) = model.params().find(|param| param.name() == path) else { return };
    let values = state.value(&param);
    let set = state.sets().rfind(|set| model.set_gives(set, &param));
    let (source, page) = match set {
        _ if values.is_empty() => return,
        _ if is_own_value(state, &param) => ("a value of its own".to_owned(), None),
        Some(set) => (format!("the set {set}"), Some(Page::Sets)),
        None => return,
    };
    let name = member_name(model, cx.focus);
    let text = format!("Overridden for {name}: {} from {source}", value::brief_all(values));
    let link =
        ui.add(Button::new(RichText::new(text).small().color(cx.colours.positive)).frame(false).wrap());
    if link.on_hover_text("The value above is only the default. Click to change the one in force.").clicked()
    {
        match page {
            Some(page) => cx.view.page = page,
            None => cx.view.inspecting = Inspecting::Member,
        }
    }
}

fn make_set(ui: &mut Ui, cx: &mut Cx, model: &Model, state: &MemberState) {
    let id = Id::unique("new set");
    if std::mem::take(&mut cx.view.is_making_set) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let doc = "Makes a set of this member's values, all but its seat, for others to use. \
               The name of its last set adds its own values to that set.";
    line(ui, "Keep as a set", "", doc, |ui, _| {
        let Some(typed) = text_box(ui, "New set's name", id, "", "a name, then Enter", f32::INFINITY) else {
            return;
        };
        let name = typed.trim().to_owned();
        let sets: Vec<String> = state.sets().map(str::to_owned).collect();
        let is_update = sets.last() == Some(&name);
        let seat = seat_param(model, cx.focus);
        let mut values = Vec::new();
        for param in params_of(model, cx.focus) {
            let own = state.value(&param);
            let is_the_seat = seat.as_ref().is_some_and(|seat| seat.name() == param.name());
            let otherwise = if is_update { state.value_of_sets(&param) } else { param.default() };
            if !is_the_seat && own != otherwise {
                values.push((param_names(&param), value::rows(own, param.matrix_columns())));
            }
        }
        if is_update {
            cx.recast(0.0, |chosen| MemberEdit::UpdateSet { chosen, sets, values });
        } else {
            cx.recast(0.0, |chosen| MemberEdit::MakeSet { chosen, name, values });
        }
    });
}
