//! Stacked plots on one time axis.

use std::collections::HashMap;
use std::ops::Range;

use egui::{
    Align2, Color32, Painter, Rect, Response, ScrollArea, Sense, Stroke, TextureHandle, TextureOptions, Ui,
    pos2, vec2,
};

use reflexa_runtime::Variable;

use super::annotations::{LABELS, MARKS, TIMES, annotate, overlaid};
use super::plot::{self, Axis};
use crate::context::{Command, Cx, Purpose};
use crate::document::value::brief;
use crate::driver::Order;
use crate::driver::sampler::probed_columns;
use crate::driver::track::{Track, widened};
use crate::lookup::{member_name, value_name};
use crate::widgets::{hint, named, paint_text};

/// Seconds for which a raster is kept before it is drawn anew.
const RASTER_AGE: f64 = 0.1;

/// A run kept to compare with.
struct Ghost {
    tracks: HashMap<String, Track>,
    members: Vec<String>,
    h: f64,
}

/// A picture of everyone's values.
struct Raster {
    texture: TextureHandle,
    steps: Range<u64>,
    /// When it was drawn, in seconds.
    drawn: f64,
}

pub struct Scopes {
    /// The seconds in sight, and the last of them unless they follow the run.
    span: f64,
    end: Option<f64>,
    shows_everyone: bool,
    ghost: Option<Ghost>,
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
            ghost: None,
            rasters: HashMap::new(),
            area: Rect::ZERO,
        }
    }
}

impl Scopes {
    pub fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if ui.button("Picture").on_hover_text("Save the scopes as a PNG file").clicked() {
            cx.commands.push(Command::AskPath(Purpose::Picture));
        }
        let ghost = ui.add(egui::Button::new("Ghost").selected(self.ghost.is_some()));
        if ghost.on_hover_text("Keep this run in grey; then change something and reset").clicked() {
            self.ghost = match cx.model() {
                Some(model) if self.ghost.is_none() => Some(Ghost {
                    tracks: cx.live.tracks.clone(),
                    members: model.members().map(str::to_owned).collect(),
                    h: model.step_size(),
                }),
                _ => None,
            };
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
        if columns.is_empty() {
            return hint(ui, "Double-click a wire, or add an output, to see its signal here.");
        }
        self.area = ui.available_rect_before_wrap();
        let height = ((self.area.height() - MARKS - TIMES - 1.0) / columns.len() as f32).max(30.0);
        ScrollArea::vertical().id_salt("scopes").auto_shrink(false).show(ui, |ui| {
            let size = vec2(ui.available_width(), height * columns.len() as f32 + MARKS + TIMES);
            let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
            let plots = Rect::from_min_max(whole.min + vec2(LABELS, MARKS), whole.max - vec2(4.0, TIMES));
            let response =
                named(ui.interact(plots, ui.scope_id().with("plots"), Sense::click_and_drag()), "Plots");
            let axis = self.steer(ui, &response, cx);
            let painter = ui.painter_at(whole);
            let cursor = axis.cursor(&response);
            for (index, (probe, column)) in columns.iter().enumerate() {
                let rect = Rect::from_min_size(
                    plots.min + vec2(0.0, height * index as f32),
                    vec2(plots.width(), height - 4.0),
                );
                painter.rect_filled(rect, 3, cx.colours.paper);
                for (_, x) in axis.ticks(model.step_size()) {
                    painter.vline(x, rect.y_range(), (1.0, cx.colours.line.gamma_multiply(0.5)));
                }
                match cx.live.tracks.get(column.name()) {
                    Some(track) if self.shows_everyone => {
                        self.raster(&painter, rect, &axis, (column.name(), track), cx);
                    }
                    Some(track) => self.traces(&painter, rect, &axis, (column, track), cx),
                    None => {}
                }
                let label =
                    Rect::from_min_size(pos2(whole.left(), rect.top()), vec2(LABELS - 36.0, rect.height()));
                label_plot(ui, label, (probe, column), cursor.unwrap_or(cx.live.step), cx);
            }
            annotate(&painter, plots, &axis, cursor, cx);
        });
    }

    /// The wheel zooms, a drag goes back in time, and a double click shows the whole run.
    pub(super) fn steer(&mut self, ui: &Ui, response: &Response, cx: &mut Cx) -> Axis {
        let h = cx.live.step_size();
        let now = cx.live.end();
        let rect = response.rect;
        let shown = cx.live.time();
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
        let axis = Axis { pixels: rect.x_range(), first: (end(self) - self.span) / h, steps: self.span / h };
        let times = Rect::from_x_y_ranges(rect.x_range(), rect.bottom()..=rect.bottom() + TIMES);
        let ruler =
            named(ui.interact(times, response.id.with("ruler"), Sense::click_and_drag()), "Time axis");
        if let Some(pointer) =
            ruler.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos()
        {
            let step = (axis.step(pointer.x).round() as u64).min(cx.live.steps.saturating_sub(1));
            if step != cx.live.step {
                cx.run(Order::Seek(step));
            }
        }
        axis
    }

    fn traces(
        &self,
        painter: &Painter,
        rect: Rect,
        axis: &Axis,
        (column, track): (&Variable, &Track),
        cx: &Cx,
    ) {
        let ghost = self.ghost.as_ref().and_then(|ghost| Some((ghost, ghost.tracks.get(column.name())?)));
        let extent = ghost.map_or(track.extent, |(_, old)| widened(old.extent, track.extent));
        let scale @ [low, high] = plot::scale(extent);
        let y = |value: f32| egui::remap(value, low..=high, rect.bottom() - 3.0..=rect.top() + 3.0);
        // Names that the signal has not reached would take the room of those that it has.
        let mut names = column.value_names().to_vec();
        names.retain(|(value, _)| (extent[0]..=extent[1]).contains(&(*value as f32)));
        if names.is_empty() {
            plot::paint_scale(painter, rect, scale, &cx.colours);
        } else {
            plot::paint_value_names(painter, rect, &names, y, &cx.colours);
        }
        let painter = painter.with_clip_rect(rect);
        for (member, colour) in overlaid(cx).into_iter().rev() {
            let name = cx.model().map_or("", |model| member_name(model, member));
            if let Some((ghost, old)) = ghost
                && let Some(was) = ghost.members.iter().position(|known| known == name)
            {
                let ratio = cx.live.step_size() / ghost.h;
                let axis = Axis { first: axis.first * ratio, steps: axis.steps * ratio, ..*axis };
                plot::paint_lines(
                    &painter,
                    plot::lines(old, was, &axis, y),
                    Stroke::new(2.5, cx.colours.wire.gamma_multiply(0.6)),
                );
            }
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
            let (image, steps) = plot::raster(track, cx.live.latest.len(), axis, rect.height(), &cx.colours);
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
