//! The list of members, and what can be done to the chosen ones.

use egui::{Align2, ComboBox, DragValue, Response, ScrollArea, Sense, Ui, vec2};
use reflexa_runtime::Model;
use reflexa_runtime::authoring::{self, member_name};
use toml_edit::InlineTable;

use crate::context::{Command, Cx, Inspecting};
use crate::document::members::MemberEdit;
use crate::document::value;
use crate::widgets::{named, paint_text};

const ROW_OF_SEATS: usize = 6;

pub fn sets_of(cx: &Cx, model: &Model, member: usize) -> Vec<String> {
    cx.state(member)
        .into_iter()
        .flat_map(|state| &state.sets)
        .filter_map(|&set| model.sets().nth(set))
        .map(str::to_owned)
        .collect()
}

pub fn show(ui: &mut Ui, cx: &mut Cx, fade: &mut f64) {
    let Some(model) = cx.model() else { return };
    ui.horizontal(|ui| {
        ui.strong("Members");
        ui.weak(format!("{} of {}", cx.chosen.len(), model.members().len()));
        if ui.small_button("All").clicked() {
            cx.view.members = model.members().map(str::to_owned).collect();
        }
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
        swap(ui, cx, model, *fade);
        let fading = ui.add(
            DragValue::new(fade).range(0.0..=600.0).speed(0.1).max_decimals(1).prefix("fade ").suffix(" s"),
        );
        fading.accessible_name("Fade").on_hover_text("How long a swap of sets takes");
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("members").auto_shrink(false).show_rows(
        ui,
        20.0,
        model.members().len(),
        |ui, rows| {
            for member in rows {
                let rect = row(ui, cx, member, ui.available_width(), "Member").rect;
                let sets = sets_of(cx, model, member).join(" ");
                paint_text(
                    ui.painter(),
                    rect.right_center() - vec2(12.0, 0.0),
                    Align2::RIGHT_CENTER,
                    &sets,
                    (11.0, cx.colours.faint),
                    rect.width() * 0.45,
                );
            }
        },
    );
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

fn swap(ui: &mut Ui, cx: &mut Cx, model: &Model, fade: f64) {
    let present = sets_of(cx, model, cx.focus);
    let shown = if present.is_empty() { "no set".to_owned() } else { present.join(" ") };
    // The list would widen past the panel to fit a long name.
    let shown =
        if shown.chars().count() > 10 { shown.chars().take(9).chain(['…']).collect() } else { shown };
    let list = ComboBox::from_id_salt("set")
        .width(84.0)
        .height(360.0)
        .truncate()
        .selected_text(shown)
        .show_ui(ui, |ui| {
            let mut chosen = ui.selectable_label(present.is_empty(), "no set").clicked().then(Vec::new);
            for set in model.sets().collect::<Vec<_>>().into_iter().rev() {
                let is_used = present.iter().any(|name| name == set);
                if ui
                    .selectable_label(is_used, set)
                    .on_hover_text("Ctrl-click adds it to the member's sets")
                    .clicked()
                {
                    let adds = ui.input(|input| input.modifiers.command);
                    let others = present.iter().filter(|name| adds && *name != set).cloned();
                    chosen = Some(others.chain((!adds || !is_used).then(|| set.to_owned())).collect());
                }
            }
            chosen.into_iter().for_each(|sets| cx.recast(fade, |members| MemberEdit::Sets(members, sets)));
            ui.separator();
            if ui.button("New set from this member…").clicked() {
                (cx.view.inspecting, cx.view.is_making_set) = (Inspecting::Member, true);
            }
        });
    list.response.accessible_name("Set");
}

/// Seats newcomers behind everyone else, if the diagram has seats.
fn add(cx: &mut Cx, model: &Model, stem: &str, count: usize) {
    let is_free = |name: &String| {
        !authoring::has_member_or_group(model, name)
            && !authoring::has_member_or_group(model, &format!("{name}_1"))
    };
    let name = (1..).map(|number| format!("{stem}{number}")).find(is_free).unwrap_or_default();
    let seat = authoring::seat_param(model, cx.focus)
        .filter(|_| authoring::role_of(model, cx.focus) == 0)
        .map(|(path, _)| {
            let places = || {
                cx.live
                    .present
                    .scene
                    .bodies
                    .iter()
                    .map(|body| body.place.map(|x| (f64::from(x) * 100.0).round() / 100.0))
            };
            let (left, back) = (
                places().map(|place| place[0]).reduce(f64::min),
                places().map(|place| place[1]).reduce(f64::max),
            );
            let first = value::numbers(&[
                left.unwrap_or(0.0),
                (back.unwrap_or(0.0) * 100.0 + 130.0).round() / 100.0,
                places().next().map_or(0.0, |place| place[2]),
            ]);
            let grid = InlineTable::from_iter([("columns", (count as i64).into()), ("first", first.clone())]);
            (
                authoring::short_name(model, path).to_owned(),
                if count == 1 { first } else { InlineTable::from_iter([("grid", grid)]).into() },
            )
        });
    cx.commands.push(Command::Recast(MemberEdit::Add { name, count, seat }, 0.0));
}
