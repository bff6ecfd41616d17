//! A matrix, or a vector with labels, as cells that can be dragged or typed in.

use egui::{DragValue, Label, RichText, ScrollArea, Ui};
use toml_edit::Value;

use super::form::About;
use crate::context::Cx;
use crate::document::edit::{Edit, Target};
use crate::document::outline::Key;
use crate::document::value;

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

    /// Gives the whole new value once a cell is changed.
    pub fn show(&self, ui: &mut Ui, values: &[f64]) -> Option<Value> {
        let (mut edited, colours) = (values.to_vec(), crate::theme::colours(ui.ctx()));
        // A vector's labels are long, so it stands on end.
        let (width, across, down) =
            self.columns.map_or((1, &[][..], self.labels), |width| (width, self.labels, self.rows));
        let largest = values.iter().fold(1e-9, |most: f64, value| most.max(value.abs()));
        let label =
            |labels: &[String], index: usize| labels.get(index).cloned().unwrap_or_else(|| index.to_string());
        let small = |text: String| RichText::new(text).small().weak();
        let mut has_changed = false;
        ScrollArea::horizontal().id_salt(("grid", self.name)).show(ui, |ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            ui.spacing_mut().interact_size.x = 36.0;
            egui::Grid::new(("cells", self.name)).spacing([2.0, 2.0]).min_col_width(10.0).show(ui, |ui| {
                if self.columns.is_some() {
                    ui.label("");
                    (0..width).for_each(|column| {
                        _ = ui.add_sized([36.0, 12.0], Label::new(small(label(across, column))).truncate())
                    });
                    ui.end_row();
                }
                for (row, cells) in edited.chunks_mut(width).take(MOST_CELLS / width).enumerate() {
                    ui.label(small(label(down, row)));
                    for (column, cell) in cells.iter_mut().enumerate() {
                        let heat = if *cell < 0.0 { colours.negative } else { colours.positive };
                        ui.visuals_mut().widgets.inactive.weak_bg_fill = colours
                            .card
                            .lerp_to_gamma(heat, (0.45 * cell.abs() / largest).clamp(0.0, 1.0) as f32);
                        let drag = DragValue::new(cell)
                            .speed(0.005 * largest.max(1.0))
                            .custom_formatter(|number, _| value::brief(number));
                        let limited = drag
                            .range(self.limits.0..=self.limits.1)
                            .clamp_existing_to_range(false)
                            .update_while_editing(false);
                        let name = format!(
                            "{} {} {}",
                            self.name,
                            label(down, row),
                            self.columns.map_or(String::new(), |_| label(across, column))
                        );
                        has_changed |= ui.add(limited).accessible_name(name.trim()).changed();
                    }
                    ui.end_row();
                }
            });
        });
        (has_changed && edited != values).then(|| value::rows(&edited, self.columns))
    }
}

/// A param's default, unless it is no grid's matter.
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
    if grid.suits(values.len()) {
        if ui.add(egui::Button::new(&key.name).frame(false)).on_hover_text(about.help()).clicked() {
            cx.view.select([key.clone()]);
        }
        grid.show(ui, &values)
            .into_iter()
            .for_each(|changed| cx.edit(Edit::Set(Target::new(key, "value"), Some(changed))));
    }
    grid.suits(values.len())
}
