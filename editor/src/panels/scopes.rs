//! Stacked plots on one time axis.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use egui::{
    Align2, Color32, Painter, Rect, Response, ScrollArea, Sense, Stroke, TextureHandle, TextureOptions, Ui,
    UiBuilder, pos2, vec2,
};
use reflexa_drafting::document::value::brief;

use reflexa_runtime::Variable;

use super::annotations::{LABELS, MARKS, TIMES, annotate, overlaid, ruler};
use super::plot::{self, Axis};
use super::runs::{Line, Runs};
use crate::context::{Command, Cx, Purpose};
use crate::driver::Order;
use crate::driver::sampler::probed_columns;
use crate::driver::track::{NOTHING, Track, widened};
use crate::lookup::value_name;
use crate::widgets::{hint, label_area, named, paint_text};

/// Seconds for which a raster is kept before it is drawn anew.
const RASTER_AGE: f64 = 0.1;
const SCROLL_BAR: f32 = 10.0;

/// A picture of everyone's values.
struct Raster {
    texture: TextureHandle,
    steps: Range<u64>,
    /// When it was drawn, in seconds.
    drawn: f64,
}

/// How a list of signals is laid out.
pub(super) struct Rows {
    pub count: usize,
    pub heights: RangeInclusive<f32>,
    /// The width to the left of the plots.
    pub labels: f32,
}

pub(super) struct Row {
    pub index: usize,
    pub plot: Rect,
    pub label: Rect,
    pub axis: Axis,
    pub cursor: Option<u64>,
}

pub struct Scopes {
    /// The seconds in sight, and the last of them unless they follow the run.
    span: f64,
    end: Option<f64>,
    shows_everyone: bool,
    runs: Runs,
    rasters: HashMap<String, Raster>,
    /// Where they were last drawn, for a picture.
    pub area: Rect,
}

impl Default for Scopes {
    fn default() -> Self {
        Self {
            span: 20.0,
            end: None,
            shows_everyone: false,
            runs: Runs::default(),
            rasters: HashMap::new(),
            area: Rect::ZERO,
        }
    }
}

impl Scopes {
    /// Kept runs stay, so that those of two diagrams can be compared.
    pub fn forget_diagram(&mut self) {
        *self = Self { runs: std::mem::take(&mut self.runs), ..Self::default() };
    }

    pub fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if ui.button("Picture").on_hover_text("Save the scopes as a PNG file").clicked() {
            cx.commands.push(Command::AskPath(Purpose::Picture));
        }
        if ui.button("Keep the run").on_hover_text("Then change something and reset, to compare").clicked() {
            self.runs.keep(cx);
        }
        let everyone = ui.add(egui::Button::new("Everyone").selected(self.shows_everyone));
        if everyone.on_hover_text("A line of colour for each member").clicked() {
            self.shows_everyone = !self.shows_everyone;
        }
        if self.end.is_some() && ui.button("Follow").on_hover_text("Go back to the present").clicked() {
            self.end = None;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(model) = cx.model() else { return };
        let mut columns = Vec::new();
        for probe in &cx.probes {
            for column in probed_columns(model, probe) {
                columns.push((probe.clone(), column));
            }
        }
        self.rasters
            .retain(|name, _| self.shows_everyone && columns.iter().any(|(_, column)| column.name() == name));
        self.runs.show(ui, cx, columns.iter().map(|(_, column)| column.name().to_owned()).collect());
        if columns.is_empty() {
            return hint(ui, "Double-click a wire, or add an output, to see its signal here.");
        }
        let rows = Rows { count: columns.len(), heights: 30.0..=f32::INFINITY, labels: LABELS };
        self.rows(ui, cx, rows, |scopes, ui, cx, row| {
            let (probe, column) = &columns[row.index];
            let rect = row.plot.with_max_y(row.plot.bottom() - 4.0);
            let painter = ui.painter();
            painter.rect_filled(rect, 3, cx.colours.paper);
            for (_, x) in row.axis.ticks(model.step_size()) {
                painter.vline(x, rect.y_range(), (1.0, cx.colours.line.gamma_multiply(0.5)));
            }
            match cx.live.tracks.get(column.name()) {
                Some(track) if scopes.shows_everyone => {
                    scopes.raster(painter, rect, &row.axis, (column.name(), track), cx)
                }
                Some(track) => scopes.traces(painter, rect, &row.axis, (column, track), cx),
                None => {}
            }
            let label = row.label.with_max_x(row.label.right() - 36.0);
            if scopes.runs.shows_difference() {
                label_difference(ui, label, column.name(), scopes.runs.lines(column.name()), cx);
            } else {
                label_plot(ui, label, (probe, column), row.cursor.unwrap_or(cx.live.step), cx);
            }
        });
    }

    /// Rows that scroll above a time axis that stays in sight.
    pub(super) fn rows(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        rows: Rows,
        mut show: impl FnMut(&mut Self, &Ui, &mut Cx, Row),
    ) {
        self.area = ui.available_rect_before_wrap();
        let body = Rect::from_min_max(self.area.min + vec2(0.0, MARKS), self.area.max - vec2(0.0, TIMES));
        let height =
            (body.height() / rows.count as f32).floor().clamp(*rows.heights.start(), *rows.heights.end());
        let plots = body.with_min_x(body.left() + rows.labels).with_max_x(body.right() - SCROLL_BAR);
        let scrolled = ui.scope_builder(UiBuilder::new().max_rect(body), |ui| {
            ScrollArea::vertical().id_salt(rows.labels as u32).auto_shrink(false).show(ui, |ui| {
                let (whole, _) =
                    ui.allocate_exact_size(vec2(body.width(), height * rows.count as f32), Sense::hover());
                let response =
                    named(ui.interact(plots, ui.scope_id().with("plots"), Sense::click_and_drag()), "Plots");
                let axis = self.steer(ui, &response, cx);
                let cursor = axis.cursor(&response);
                for index in 0..rows.count {
                    let top = whole.top() + height * index as f32;
                    let plot = Rect::from_x_y_ranges(plots.x_range(), top..=top + height);
                    let label = plot.with_min_x(body.left()).with_max_x(plots.left());
                    if ui.is_rect_visible(plot) {
                        show(self, ui, cx, Row { index, plot, label, axis, cursor });
                    }
                }
                (axis, cursor)
            })
        });
        let (axis, cursor) = scrolled.inner.inner;
        if let Some(step) = ruler(ui, plots, &axis).map(|step| step.min(cx.live.steps.saturating_sub(1)))
            && step != cx.live.step
        {
            cx.run(Order::Seek(step));
        }
        annotate(&ui.painter_at(self.area), plots, &axis, cursor, cx);
    }

    /// The wheel zooms, a drag goes back in time, and a double click shows the whole run.
    fn steer(&mut self, ui: &Ui, response: &Response, cx: &mut Cx) -> Axis {
        let h = cx.live.step_size();
        let now = if self.runs.shows_difference() { self.runs.end() } else { cx.live.end() };
        let rect = response.rect;
        let shown = if self.runs.shows_difference() { now } else { cx.live.time() };
        let end = |scopes: &Self| scopes.end.unwrap_or(now.min(shown + 0.9 * scopes.span)).max(scopes.span);
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input_mut(|input| {
                (-std::mem::take(&mut input.smooth_scroll_delta.y) / 300.0).exp() / input.zoom_delta()
            });
            let span = (self.span * f64::from(factor)).clamp(8.0 * h, (2.0 * now).max(120.0).max(16.0 * h));
            let after_pointer = f64::from((rect.right() - pointer.x) / rect.width());
            self.end = self.end.map(|_| end(self) + (span - self.span) * after_pointer);
            self.span = span;
        }
        if response.dragged() {
            self.end = Some(end(self) - f64::from(response.drag_delta().x / rect.width()) * self.span);
        } else if response.double_clicked() {
            self.span = now.max(8.0 * h);
            self.end = None;
        }
        Axis { pixels: rect.x_range(), first: (end(self) - self.span) / h, steps: self.span / h }
    }

    fn traces(
        &self,
        painter: &Painter,
        rect: Rect,
        axis: &Axis,
        (column, track): (&Variable, &Track),
        cx: &Cx,
    ) {
        let kept = self.runs.lines(column.name());
        let is_difference = self.runs.shows_difference();
        let own = if is_difference { NOTHING } else { track.extent };
        let extent = kept.iter().map(|line| line.track.extent).fold(own, widened);
        let scale @ [low, high] = plot::scale(extent);
        let y = |value: f32| egui::remap(value, low..=high, rect.bottom() - 3.0..=rect.top() + 3.0);
        // Names that the signal has not reached would take the room of those that it has.
        let mut names = column.value_names().to_vec();
        names.retain(|(value, _)| !is_difference && (extent[0]..=extent[1]).contains(&(*value as f32)));
        if names.is_empty() {
            plot::paint_scale(painter, rect, scale, &cx.colours);
        } else {
            plot::paint_value_names(painter, rect, &names, y, &cx.colours);
        }
        let painter = painter.with_clip_rect(rect);
        for line in kept {
            let ratio = cx.live.step_size() / line.h;
            let axis = Axis { first: axis.first * ratio, steps: axis.steps * ratio, ..*axis };
            plot::paint_lines(&painter, plot::lines(&line.track, 0, &axis, y), Stroke::new(2.0, line.colour));
        }
        if is_difference {
            return;
        }
        for (member, colour) in overlaid(cx).into_iter().rev() {
            plot::paint_lines(&painter, plot::lines(track, member, axis, y), Stroke::new(1.4, colour));
        }
    }

    fn raster(
        &mut self,
        painter: &Painter,
        rect: Rect,
        axis: &Axis,
        (column, track): (&str, &Track),
        cx: &Cx,
    ) {
        let now = painter.ctx().input(|input| input.time);
        // One a frame at most, so that the cost is spread.
        let is_turn = self.rasters.values().all(|raster| raster.drawn < now);
        if self.rasters.get(column).is_none_or(|raster| is_turn && now - raster.drawn > RASTER_AGE) {
            let (image, steps) = plot::raster(track, cx.live.members(), axis, rect.height(), &cx.colours);
            let texture = painter.ctx().load_texture(column, image, TextureOptions::NEAREST);
            self.rasters.insert(column.to_owned(), Raster { texture, steps, drawn: now });
        }
        if let Some(Raster { texture, steps, .. }) = self.rasters.get(column) {
            let spanned =
                Rect::from_x_y_ranges(axis.x(steps.start as f64)..=axis.x(steps.end as f64), rect.y_range());
            painter.with_clip_rect(rect).image(
                texture.id(),
                spanned,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }
}

fn label_difference(ui: &Ui, rect: Rect, column: &str, lines: &[Line], cx: &Cx) {
    let painter = ui.painter();
    let short = column.rsplit('/').next().unwrap_or(column);
    paint_text(painter, rect.min, Align2::LEFT_TOP, short, (12.5, cx.colours.text), rect.width());
    let mut at = rect.min + vec2(0.0, 15.0);
    for line in lines {
        let text = if line.largest == 0.0 {
            "the same".to_owned()
        } else {
            format!("up to {}", brief(line.largest))
        };
        label_area(ui, rect, &format!("Difference of {column}: {text}"));
        at.x = paint_text(painter, at, Align2::LEFT_TOP, &text, (11.0, line.colour), rect.right() - at.x)
            .right()
            + 6.0;
    }
}

fn label_plot(ui: &Ui, rect: Rect, (probe, signal): (&str, &Variable), step: u64, cx: &mut Cx) {
    let column = signal.name();
    let response =
        named(ui.interact(rect, ui.scope_id().with(column), Sense::click()), &format!("Scope of {column}"));
    let short = column.rsplit('/').next().unwrap_or(column);
    paint_text(ui.painter(), rect.left_top(), Align2::LEFT_TOP, short, (12.5, cx.colours.text), rect.width());
    let mut at = rect.left_top() + vec2(0.0, 15.0);
    for (member, colour) in overlaid(cx).into_iter().take(3) {
        let value = cx
            .live
            .tracks
            .get(column)
            .map_or(f32::NAN, |track| track.over(member..member + 1, step..step + 1)[1]);
        let (text, width) = match value_name(signal, value.into()) {
            Some(name) => (name.to_owned(), rect.right() - at.x),
            None if value.is_nan() => ("-".to_owned(), 44.0),
            None => (brief(value.into()), 44.0),
        };
        at.x = paint_text(ui.painter(), at, Align2::LEFT_TOP, &text, (11.0, colour), width).right() + 6.0;
    }
    if response.hovered() {
        paint_text(ui.painter(), rect.right_top(), Align2::RIGHT_TOP, "×", (15.0, cx.colours.error), 20.0);
    }
    if response.on_hover_text(format!("{column}\nClick to take it out of the scopes")).clicked() {
        cx.toggle_probe(probe);
    }
}
