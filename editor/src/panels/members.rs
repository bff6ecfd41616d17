//! The list of members, and what can be done to the chosen ones.

use egui::{Align2, ComboBox, DragValue, Response, ScrollArea, Sense, Ui, vec2};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::members::MemberEdit;
use reflexa_drafting::document::value;
use reflexa_runtime::Model;
use toml_edit::{InlineTable, Value};

use crate::context::{Cx, Inspecting, Page};
use crate::lookup::{member_name, prefix_of, seat_param};
use crate::widgets::{named, paint_text};

const ROW_OF_SEATS: usize = 6;

pub fn show(ui: &mut Ui, cx: &mut Cx, fade: &mut f64) {
    let Some(model) = cx.model() else { return };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.strong("Members");
        ui.weak(format!("{}/{}", cx.chosen.len(), model.members().len()));
        ui.menu_button("Choose", |ui| {
            if ui.button("All").clicked() {
                cx.view.members = model.members().map(str::to_owned).collect();
            }
            for set in cx.sets() {
                let members = cx.members_of(set);
                if members.is_empty() {
                    continue;
                }
                let button =
                    egui::Button::new(format!("All who are {set}")).shortcut_text(members.len().to_string());
                if ui.add(button).accessible_name(format!("All who are {set}")).clicked() {
                    cx.choose_all(
                        members,
                        ui.input(|input| input.modifiers.shift || input.modifiers.command),
                    );
                }
            }
        });
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (title, name, count, hint) in
            [("+ One", "member", 1, "Add a member"), ("+ Row", "row", ROW_OF_SEATS, "Add a row of seats")]
        {
            if ui.button(title).accessible_name(hint).on_hover_text(hint).clicked() {
                add(cx, model, name, count);
            }
        }
        if ui.add_enabled(cx.chosen.len() < model.members().len(), egui::Button::new("Remove")).clicked() {
            cx.recast(0.0, MemberEdit::Remove);
        }
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        swap(ui, cx, *fade);
        let fading = ui.add(
            DragValue::new(fade).range(0.0..=600.0).speed(0.1).max_decimals(1).prefix("fade ").suffix(" s"),
        );
        fading.accessible_name("Fade").on_hover_text("How long a swap of sets takes");
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("members").auto_shrink(false);
    area.show_rows(ui, 20.0, model.members().len(), |ui, rows| {
        for member in rows {
            let rect = row(ui, cx, member, ui.available_width(), "Member").rect;
            let at = rect.right_center() - vec2(12.0, 0.0);
            let sets = cx.sets_of(member).join(" ");
            paint_text(
                ui.painter(),
                at,
                Align2::RIGHT_CENTER,
                &sets,
                (11.0, cx.colours.faint),
                rect.width() * 0.45,
            );
        }
    });
}

/// A member's colour and name, on a row that chooses it.
pub fn row(ui: &mut Ui, cx: &mut Cx, member: usize, width: f32, noun: &str) -> Response {
    let name = cx.model().map_or("", |model| member_name(model, member));
    let (rect, response) = ui.allocate_exact_size(vec2(width, 20.0), Sense::click());
    if cx.chosen.contains(&member) || response.hovered() {
        let fill = if cx.chosen.contains(&member) { ui.visuals().selection.bg_fill } else { cx.colours.line };
        ui.painter().rect_filled(rect, 3, fill.gamma_multiply(if member == cx.focus { 1.0 } else { 0.6 }));
    }
    ui.painter().circle_filled(rect.left_center() + vec2(9.0, 0.0), 4.0, cx.colour_of(member));
    paint_text(
        ui.painter(),
        rect.left_center() + vec2(19.0, 0.0),
        Align2::LEFT_CENTER,
        name,
        (13.0, cx.colours.text),
        84.0,
    );
    if response.clicked() {
        cx.choose(member, ui.input(|input| input.modifiers));
    }
    named(response, &format!("{noun} {name}"))
}

fn swap(ui: &mut Ui, cx: &mut Cx, fade: f64) {
    let present = cx.sets_of(cx.focus);
    let shown = if present.is_empty() { "no set".to_owned() } else { present.join(" ") };
    // The list would widen past the panel to fit a long name.
    let shown =
        if shown.chars().count() > 10 { shown.chars().take(9).chain(['…']).collect() } else { shown };
    let list = ComboBox::from_id_salt("set").width(84.0).height(360.0).truncate().selected_text(shown);
    let list = list.show_ui(ui, |ui| {
        if let Some(sets) = choose_sets(ui, cx, &present) {
            cx.recast(fade, |members| MemberEdit::Sets(members, sets));
        }
        ui.separator();
        if ui.button("New set from this member…").clicked() {
            cx.view.inspecting = Inspecting::Member;
            cx.view.is_making_set = true;
        }
        if ui.button("Edit the sets…").clicked() {
            cx.view.page = Page::Sets;
        }
    });
    list.response.accessible_name("Set");
}

/// Gives the members' new sets after a click.
pub fn choose_sets(ui: &mut Ui, cx: &Cx, present: &[&str]) -> Option<Vec<String>> {
    let mut chosen = None;
    if ui.selectable_label(present.is_empty(), "no set").clicked() {
        chosen = Some(Vec::new());
    }
    for set in cx.sets() {
        let is_used = present.contains(&set);
        if !ui
            .selectable_label(is_used, set)
            .on_hover_text("Ctrl-click adds it to the member's sets")
            .clicked()
        {
            continue;
        }
        let mut sets = present.to_vec();
        if !ui.input(|input| input.modifiers.command) {
            sets = vec![set];
        } else if is_used {
            sets.retain(|name| *name != set);
        } else {
            sets.push(set);
        }
        chosen = Some(sets.into_iter().map(str::to_owned).collect());
    }
    chosen
}

fn add(cx: &mut Cx, model: &Model, stem: &str, count: usize) {
    let is_free = |name: &String| {
        model.find_members(name).is_err() && model.find_members(&format!("{name}_1")).is_err()
    };
    let name = (1..).map(|number| format!("{stem}{number}")).find(is_free).unwrap_or_default();
    // Newcomers play the top diagram.
    let seat = match seat_param(model, cx.focus) {
        Some(param) if prefix_of(model, cx.focus).is_empty() => {
            Some((param.short_name().to_owned(), seats_behind_everyone(cx, count)))
        }
        _ => None,
    };
    cx.edit_top(Edit::Members(MemberEdit::Add { name, count, seat }));
}

fn seats_behind_everyone(cx: &Cx, count: usize) -> Value {
    const BETWEEN_ROWS: f32 = 1.3;
    let places = || cx.live.present.scene.actors.iter().map(|actor| actor.body.place.to_array());
    let left = places().map(|[x, _, _]| x).reduce(f32::min).unwrap_or(0.0);
    let back = places().map(|[_, y, _]| y).reduce(f32::max).unwrap_or(0.0);
    let height = places().next().map_or(0.0, |[_, _, z]| z);
    let first = value::seat([left, back + BETWEEN_ROWS, height]);
    if count == 1 {
        return first;
    }
    let grid = InlineTable::from_iter([("columns", (count as i64).into()), ("first", first)]);
    InlineTable::from_iter([("grid", grid)]).into()
}
