//! A matrix, or a vector with labels, as cells that can be dragged or typed in.

use egui::{DragValue, Label, Response, RichText, ScrollArea, Ui};
use reflexa_drafting::document::edit::{Edit, Target};
use reflexa_drafting::document::outline::Key;
use reflexa_drafting::document::value;
use toml_edit::Value;

use super::form::About;
use crate::context::Cx;

const MOST_CELLS: usize = 400;

pub struct Grid<'a> {
    pub name: &'a str,
    pub columns: Option<usize>,
    /// Of a matrix's columns, or of a vector's elements.
    pub labels: &'a [String],
    pub rows: &'a [String],
    pub limits: (f64, f64),
}

impl Grid<'_> {
    pub fn suits(&self, cells: usize) -> bool {
        (self.columns.is_some() || !self.labels.is_empty()) && cells <= MOST_CELLS
    }

    /// A vector's labels are long, so it stands on end.
    fn width(&self) -> usize {
        self.columns.unwrap_or(1)
    }

    fn row_label(&self, row: usize) -> String {
        label(if self.columns.is_some() { self.rows } else { self.labels }, row)
    }

    /// Gives the whole new value once a cell is changed.
    pub fn show(&self, ui: &mut Ui, values: &[f64]) -> Option<Value> {
        let mut edited = values.to_vec();
        let mut has_changed = false;
        ScrollArea::horizontal().id_salt(("grid", self.name)).show(ui, |ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            ui.spacing_mut().interact_size.x = 36.0;
            let grid = egui::Grid::new(("cells", self.name)).spacing([2.0, 2.0]).min_col_width(10.0);
            has_changed = grid.show(ui, |ui| self.cells(ui, &mut edited)).inner;
        });
        (has_changed && edited != values).then(|| value::rows(&edited, self.columns))
    }

    /// Whether any was changed.
    fn cells(&self, ui: &mut Ui, values: &mut [f64]) -> bool {
        let small = |text: String| RichText::new(text).small().weak();
        if let Some(columns) = self.columns {
            ui.label("");
            for column in 0..columns {
                ui.add_sized([36.0, 12.0], Label::new(small(label(self.labels, column))).truncate());
            }
            ui.end_row();
        }
        let largest = values.iter().fold(1e-9, |most: f64, value| most.max(value.abs()));
        let mut has_changed = false;
        for (row, cells) in values.chunks_mut(self.width()).take(MOST_CELLS / self.width()).enumerate() {
            ui.label(small(self.row_label(row)));
            for (column, cell) in cells.iter_mut().enumerate() {
                let mut name = format!("{} {}", self.name, self.row_label(row));
                if self.columns.is_some() {
                    name += &format!(" {}", label(self.labels, column));
                }
                has_changed |= self.cell(ui, cell, largest).accessible_name(name).changed();
            }
            ui.end_row();
        }
        has_changed
    }

    fn cell(&self, ui: &mut Ui, cell: &mut f64, largest: f64) -> Response {
        let colours = crate::theme::colours(ui.ctx());
        let heat = if *cell < 0.0 { colours.negative } else { colours.positive };
        let strength = (0.45 * cell.abs() / largest).clamp(0.0, 1.0) as f32;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = colours.card.lerp_to_gamma(heat, strength);
        let (min, max) = self.limits;
        let drag = DragValue::new(cell)
            .speed(0.005 * largest.max(1.0))
            .custom_formatter(|number, _| value::brief(number))
            .range(min..=max)
            .clamp_existing_to_range(false)
            .update_while_editing(false);
        ui.add(drag)
    }
}

/// The index stands in for a missing label.
fn label(labels: &[String], index: usize) -> String {
    labels.get(index).cloned().unwrap_or_else(|| index.to_string())
}

/// Shows a param's default if a grid suits it, and says whether it did.
pub fn of_param(ui: &mut Ui, cx: &mut Cx, key: &Key, about: &About) -> bool {
    let outline = cx.outline.clone();
    let Some((values, columns)) = key.field(outline.root(), "value").and_then(value::as_rows) else {
        return false;
    };
    let [labels, rows] = ["labels", "rows"].map(|field| {
        let names = key.field(outline.root(), field).and_then(|names| names.as_array()).into_iter().flatten();
        Vec::from_iter(names.filter_map(Value::as_str).map(str::to_owned))
    });
    let limits = about.limits.filter(|(min, max)| min <= max).unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let grid = Grid { name: &key.name, columns, labels: &labels, rows: &rows, limits };
    if !grid.suits(values.len()) {
        return false;
    }
    if ui.add(egui::Button::new(&key.name).frame(false)).on_hover_text(about.help()).clicked() {
        cx.view.select([key.clone()]);
    }
    if let Some(changed) = grid.show(ui, &values) {
        cx.edit(Edit::Set(Target::new(key, "value"), Some(changed)));
    }
    true
}
