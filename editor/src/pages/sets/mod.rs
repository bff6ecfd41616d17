//! The parameter sets as a table: a row for each param, and a column for each set.

mod cell;
mod table;

use egui::{Align, Align2, Id, Layout, Rect, ScrollArea, Sense, Ui, UiBuilder, pos2, vec2};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::members::MemberEdit;
use reflexa_drafting::document::sets::SetEdit;
use reflexa_drafting::document::value::brief_all;
use reflexa_runtime::{Model, Variable};

use self::table::{Row, Set, Table};
use crate::context::Cx;
use crate::widgets::{as_name, choose, hint, named, paint_text, text_area, text_box};

const NAMES: f32 = 150.0;
const DEFAULTS: f32 = 70.0;
const COLUMN: f32 = 144.0;
const ROW: f32 = 24.0;
const DOC: f32 = 44.0;

#[derive(Default)]
pub struct SetsPage {
    table: Table,
    /// The revision and the count of models that the table is of.
    read: Option<(u64, u64)>,
    /// Params that have a row though no set gives them yet.
    added: Vec<String>,
    /// A new set, whose name is to be typed.
    naming: Option<String>,
}

impl SetsPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(model) = cx.model() else { return };
        let now = Some((cx.workspace.revision, cx.live.models));
        if self.read != now {
            // A row stays when its last value is cleared.
            self.added.extend(self.table.rows.iter().map(|row| row.name.clone()));
            self.table = Table::read(cx.workspace, model, &std::mem::take(&mut self.added));
            self.read = now;
        }
        ui.horizontal(|ui| self.buttons(ui, cx, model));
        if model.params().len() == 0 {
            let advice = "A set gives values to parameters, and the diagram has none yet. \
                          Select a block, open … beside a field, and choose \"Make it a parameter\".";
            return hint(ui, advice);
        }
        let width = NAMES + DEFAULTS + COLUMN * self.table.sets.len() as f32;
        // A bar that is always there tells of the sets that are out of sight.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ui.spacing_mut().scroll.foreground_color = true;
        ScrollArea::horizontal().id_salt("set columns").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
            let (head, _) = ui.allocate_exact_size(vec2(width, ROW + DOC), Sense::hover());
            for (column, set) in self.table.sets.iter().enumerate() {
                let rect = column_rect(head, column);
                heading(
                    &mut within(ui, rect.with_max_y(rect.top() + ROW)),
                    cx,
                    set,
                    &self.table,
                    &mut self.naming,
                );
                doc(ui, cx, set, rect.with_min_y(rect.top() + ROW));
            }
            let corner = pinned(ui, head, cx);
            let at = pos2(corner.left() + NAMES, corner.bottom() - 4.0);
            paint_text(ui.painter(), at, Align2::LEFT_BOTTOM, "default", (11.0, cx.colours.faint), DEFAULTS);
            let area = ScrollArea::vertical().id_salt("set rows").auto_shrink([true, false]);
            area.show_rows(ui, ROW, self.table.rows.len(), |ui, shown| {
                for row in &self.table.rows[shown] {
                    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
                    for (column, set) in self.table.sets.iter().enumerate() {
                        if ui.is_rect_visible(column_rect(rect, column)) {
                            cell::show(&mut within(ui, column_rect(rect, column)), cx, set, row);
                        }
                    }
                    row_name(ui, cx, row, pinned(ui, rect, cx));
                }
            });
        });
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx, model: &Model) {
        if ui.button("+ set").accessible_name("Add a set").clicked() {
            let name = self.table.free_name("set");
            cx.edit_top(Edit::Sets(SetEdit::Add(name.clone(), Vec::new())));
            self.naming = Some(name);
            if self.table.rows.is_empty() {
                self.added = model.params().take(20).map(|param| param.short_name().to_owned()).collect();
            }
        }
        let has_no_row = |param: &Variable| self.table.rows.iter().all(|row| row.name != param.short_name());
        let others = || model.params().filter(has_no_row).map(|param| param.short_name().to_owned());
        if let Some(chosen) = choose(ui, "Add a row", "+ parameter", 0.0, others()) {
            let new = others().nth(chosen);
            self.added.extend(new);
            self.read = None;
        }
        ui.weak("An empty cell keeps the default. With ± a value differs from member to member.");
    }
}

fn column_rect(row: Rect, column: usize) -> Rect {
    Rect::from_min_size(
        row.min + vec2(NAMES + DEFAULTS + COLUMN * column as f32, 0.0),
        vec2(COLUMN - 6.0, row.height()),
    )
}

fn within(ui: &mut Ui, rect: Rect) -> Ui {
    let id = (rect.left() - ui.max_rect().left()) as i32;
    ui.new_child(
        UiBuilder::new()
            .id_salt((id, ui.next_auto_id()))
            .max_rect(rect)
            .layout(Layout::left_to_right(Align::Center)),
    )
}

/// The start of a row stays in sight, over whatever has scrolled under it.
fn pinned(ui: &Ui, row: Rect, cx: &Cx) -> Rect {
    let rect = Rect::from_min_size(
        pos2(ui.clip_rect().left().max(row.left()), row.top()),
        vec2(NAMES + DEFAULTS - 4.0, row.height()),
    );
    ui.painter().rect_filled(rect.with_min_x(rect.left() - 4.0), 0, cx.colours.panel);
    rect
}

fn row_name(ui: &Ui, cx: &Cx, row: &Row, rect: Rect) {
    let painter = ui.painter();
    let name = paint_text(
        painter,
        rect.left_center(),
        Align2::LEFT_CENTER,
        &row.name,
        (12.5, cx.colours.text),
        NAMES - 6.0,
    );
    let response = named(
        ui.interact(rect, Id::unique(("row", &row.name)), Sense::click()),
        &format!("Parameter {}", row.name),
    );
    let Some(param) = &row.param else { return };
    let room = rect.left() + NAMES - 8.0 - name.right();
    if room > 14.0 {
        paint_text(
            painter,
            name.right_center() + vec2(4.0, 1.0),
            Align2::LEFT_CENTER,
            param.unit(),
            (10.5, cx.colours.faint),
            room,
        );
    }
    let at = rect.left_center() + vec2(NAMES, 0.0);
    paint_text(
        painter,
        at,
        Align2::LEFT_CENTER,
        &brief_all(param.default()),
        (12.0, cx.colours.faint),
        DEFAULTS - 6.0,
    );
    response.on_hover_text(format!("{}\n{}", row.name, param.doc()).trim());
}

fn heading(ui: &mut Ui, cx: &mut Cx, set: &Set, table: &Table, naming: &mut Option<String>) {
    let name = &set.name;
    ui.spacing_mut().interact_size.x = 16.0;
    let [red, green, blue, _] = cx.colour_of_set(name).to_array();
    let mut colour = [red, green, blue];
    if ui.color_edit_button_srgb(&mut colour).accessible_name(format!("Colour of {name}")).changed() {
        let [red, green, blue] = colour;
        cx.edit_top(Edit::at(&["colours", name], Some(format!("#{red:02x}{green:02x}{blue:02x}").into())));
    }
    let id = Id::unique(("set's name", name));
    if naming.take_if(|new| new == name).is_some() {
        ui.memory_mut(|memory| memory.request_focus(id));
        ui.scroll_to_rect(ui.max_rect(), None);
    }
    if let Some(typed) = text_box(ui, &format!("Name of {name}"), id, name, "", 90.0) {
        cx.edit_top(Edit::Sets(SetEdit::Rename(name.clone(), as_name(&typed))));
    }
    ui.spacing_mut().button_padding.x = 4.0;
    ui.menu_button("…", |ui| menu(ui, cx, set, table)).response.accessible_name(format!("Menu of {name}"));
}

fn menu(ui: &mut Ui, cx: &mut Cx, set: &Set, table: &Table) {
    let members = cx.members_of(&set.name);
    if ui
        .add_enabled(
            !members.is_empty(),
            egui::Button::new(format!("Choose its members ({})", members.len())),
        )
        .clicked()
    {
        cx.choose_all(members, false);
    }
    if ui.button(format!("Give it to the chosen members ({})", cx.chosen.len())).clicked() {
        cx.recast(0.0, |chosen| MemberEdit::Sets(chosen, vec![set.name.clone()]));
    }
    if ui.button("Copy the set").clicked() {
        let values = set.values.iter().map(|(row, given)| (row.clone(), given.value.clone())).collect();
        cx.edit_top(Edit::Sets(SetEdit::Add(table.free_name(&set.name), values)));
    }
    if ui.button("Delete the set").clicked() {
        cx.edit_top(Edit::Sets(SetEdit::Delete(set.name.clone())));
        cx.tell(format!("Deleted {}. Its members and cues go without it; Undo brings it back.", set.name));
    }
}

fn doc(ui: &mut Ui, cx: &mut Cx, set: &Set, rect: Rect) {
    let mut ui = ui.new_child(UiBuilder::new().id_salt(&set.name).max_rect(rect));
    ui.shrink_clip_rect(rect.with_max_y(rect.bottom() - 3.0));
    ui.style_mut().override_font_id = Some(egui::FontId::proportional(10.5));
    ui.visuals_mut().override_text_color = Some(cx.colours.faint);
    ui.visuals_mut().extreme_bg_color = cx.colours.panel;
    let id = Id::unique(("set's doc", &set.name));
    if let Some(typed) =
        text_area(&mut ui, &format!("Description of {}", set.name), id, &set.doc, "What it stands for")
    {
        cx.edit_top(Edit::at(&["sets", &set.name, "doc"], (!typed.is_empty()).then(|| typed.trim().into())));
    }
}
