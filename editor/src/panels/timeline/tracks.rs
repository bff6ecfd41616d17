//! Draws the timeline, and follows the pointer on it.

use egui::{
    Align2, CursorIcon, Id, Rect, Response, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, UiBuilder,
    pos2, vec2,
};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::value;

use super::actions::{Kind, add, delete, duplicate, move_cue};
use super::items::{Item, TRACKS};
use super::{Dragged, Timeline};
use crate::context::Cx;
use crate::driver::Order;
use crate::graph::{extent, round_to};
use crate::panels::annotations::{TIMES, paint_times, ruler};
use crate::panels::plot::Axis;
use crate::widgets::{named, paint_text};

const LABELS: f32 = 56.0;
const LANE: f32 = 26.0;
const SHORTEST_WINDOW: f64 = 75.0;

/// Seconds along the pixels.
#[derive(Clone, Copy)]
struct Scale {
    axis: Axis,
    h: f64,
}

impl Scale {
    fn x(self, time: f64) -> f32 {
        self.axis.x(time / self.h)
    }

    /// A round time near a pixel.
    fn time(self, x: f32) -> f64 {
        let of_a_pixel = self.axis.steps * self.h / f64::from(self.axis.pixels.span());
        round_to(self.axis.step(x) * self.h, 4.0 * of_a_pixel).max(0.0)
    }

    /// It is never too narrow for its label.
    fn width(self, item: &Item) -> f32 {
        let label = (item.label.chars().count() as f32 * 6.2 + 14.0).min(200.0);
        label.max(self.x(item.at + item.length) - self.x(item.at))
    }
}

impl Timeline {
    pub(super) fn tracks(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let area = ui.available_rect_before_wrap();
        let body = area.with_max_y(area.bottom() - TIMES);
        let plots = body.with_min_x(body.left() + LABELS).with_max_x(body.right() - 10.0);
        let scale = self.scale(ui, plots, cx);
        let lanes = self.lanes(scale);
        ui.scope_builder(UiBuilder::new().max_rect(body), |ui| {
            ScrollArea::vertical().id_salt("timeline").auto_shrink(false).show(ui, |ui| {
                let background =
                    named(ui.interact(plots, Id::unique("tracks"), Sense::click_and_drag()), "Tracks");
                ui.spacing_mut().item_spacing.y = 3.0;
                let mut counts = [1; TRACKS.len()];
                for (item, lane) in self.items.iter().zip(&lanes) {
                    counts[item.track] = counts[item.track].max(lane + 1);
                }
                let spare = (body.height() - LANE * counts.iter().sum::<usize>() as f32) / 3.0 - 3.0;
                for (track, title) in TRACKS.into_iter().enumerate() {
                    let of_track = || (0..lanes.len()).filter(|&index| self.items[index].track == track);
                    let height = LANE * counts[track] as f32 + spare.max(2.0);
                    let (row, _) = ui.allocate_exact_size(vec2(body.width(), height), Sense::hover());
                    paint_track(ui, row, plots, title, scale, cx);
                    for index in of_track().collect::<Vec<_>>() {
                        self.item(ui, index, row.top() + 3.0 + LANE * lanes[index] as f32, scale, cx);
                    }
                }
                self.point(ui, &background, scale, cx);
            });
        });
        self.end(ui, plots, scale, cx);
        playhead(ui, plots, scale, cx);
    }

    fn scale(&mut self, ui: &Ui, plots: Rect, cx: &Cx) -> Scale {
        let duration = cx.model().map(|model| model.duration()).filter(|duration| duration.is_finite());
        let last = self.items.iter().map(|item| item.at + item.length).chain(duration).fold(0.0, f64::max);
        let [mut from, mut to] = self.window.unwrap_or([0.0, (1.15 * last).max(SHORTEST_WINDOW)]);
        if let Some(pointer) =
            ui.input(|input| input.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(plots))
        {
            let factor = ui.input_mut(|input| {
                (-std::mem::take(&mut input.smooth_scroll_delta.y) / 300.0).exp() / input.zoom_delta()
            });
            if factor != 1.0 {
                let share = f64::from((pointer.x - plots.left()) / plots.width());
                let span = ((to - from) * f64::from(factor)).clamp(20.0 * cx.live.step_size(), 1e9);
                from = (egui::lerp(from..=to, share) - share * span).max(0.0);
                to = from + span;
                self.window = Some([from, to]);
            }
        }
        let h = cx.live.step_size();
        Scale { axis: Axis { pixels: plots.x_range(), first: from / h, steps: (to - from) / h }, h }
    }

    /// For each item, the first lane of its track in which it covers no other.
    fn lanes(&self, scale: Scale) -> Vec<usize> {
        let mut order: Vec<&Item> = self.items.iter().collect();
        order.sort_by(|a, b| a.at.total_cmp(&b.at));
        let mut ends: [Vec<f32>; 3] = Default::default();
        let mut lanes = vec![0; self.items.len()];
        for item in order {
            let ends = &mut ends[item.track];
            let lane = ends.iter().position(|&end| end < scale.x(item.at)).unwrap_or(ends.len());
            ends.resize(ends.len().max(lane + 1), 0.0);
            ends[lane] = scale.x(item.at) + scale.width(item);
            lanes[item.cue] = lane;
        }
        lanes
    }

    /// Follows a drag of something that is at a time. Gives the time at which it is let go.
    fn drag(&mut self, what: Dragged, response: &Response, time: f64, scale: Scale) -> Option<f64> {
        if let Some(by) = response.total_drag_delta() {
            self.dragged = Some((what, scale.time(scale.x(time) + by.x)));
        }
        self.dragged.take_if(|(own, _)| *own == what && !response.dragged()).map(|(_, time)| time)
    }

    fn shown_time(&self, what: Dragged, time: f64) -> f64 {
        self.dragged.filter(|(own, _)| *own == what).map_or(time, |(_, time)| time)
    }

    fn item(&mut self, ui: &Ui, index: usize, top: f32, scale: Scale, cx: &mut Cx) {
        let item = &self.items[index];
        let at = self.shown_time(Dragged::Cue(index), item.at);
        let rect = Rect::from_min_size(pos2(scale.x(at), top), vec2(scale.width(item), LANE - 3.0));
        let in_sight = Rect::from_x_y_ranges(scale.axis.pixels, ui.clip_rect().y_range());
        let name = format!("{} at {} s", item.label, item.at);
        let response =
            ui.interact(rect.intersect(in_sight), Id::unique(("item", index)), Sense::click_and_drag());
        let response = named(response, &name).on_hover_cursor(CursorIcon::Grab).on_hover_text(name);
        if rect.intersects(in_sight) {
            paint_item(&ui.painter_at(in_sight), rect, item, scale, cx);
        }
        if response.dragged() {
            paint_time(ui, scale.x(at), at, cx);
        }
        if response.clicked() || response.secondary_clicked() || response.drag_started() {
            cx.view.select_cue(index);
        }
        response.context_menu(|ui| {
            if ui.button("Copy").clicked() {
                duplicate(cx, index);
            }
            if ui.button("Delete").clicked() {
                delete(cx, index);
            }
        });
        if let Some(time) = self.drag(Dragged::Cue(index), &response, item.at, scale) {
            move_cue(cx, index, time);
        }
    }

    /// What the pointer does beside the items.
    fn point(&mut self, ui: &Ui, background: &Response, scale: Scale, cx: &mut Cx) {
        let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
        let time = scale.time(pointer.x);
        if background.dnd_hover_payload::<Kind>().is_some() {
            paint_time(ui, scale.x(time), time, cx);
        }
        if let Some(kind) = background.dnd_release_payload::<Kind>() {
            add(cx, *kind, time);
        }
        if background.dragged() {
            let from =
                (scale.axis.step(scale.axis.pixels.min - background.drag_delta().x) * scale.h).max(0.0);
            self.window = Some([from, from + scale.axis.steps * scale.h]);
        } else if background.double_clicked() {
            self.window = None;
        } else if background.secondary_clicked() {
            self.pressed = time;
        } else if background.clicked() {
            cx.view.cue = None;
        }
        background.context_menu(|ui| {
            for kind in Kind::ALL {
                let button = egui::Button::new(format!("{} at {} s", kind.title(), self.pressed));
                if ui.add_enabled(kind.is_possible(cx), button).clicked() {
                    add(cx, kind, self.pressed);
                }
            }
        });
    }

    /// Where `reflexa run` and a sweep stop.
    fn end(&mut self, ui: &Ui, plots: Rect, scale: Scale, cx: &mut Cx) {
        let Some(duration) = cx.model().map(|model| model.duration()) else { return };
        let shown = self.shown_time(Dragged::End, duration);
        let x = scale.x(shown).min(plots.right());
        if x < plots.left() || !duration.is_finite() {
            return;
        }
        let painter = ui.painter_at(plots);
        painter.rect_filled(plots.with_min_x(x), 0, cx.colours.panel.gamma_multiply(0.6));
        painter.vline(x, plots.y_range(), (1.0, cx.colours.faint));
        let at = pos2(x + 4.0, plots.bottom() - 2.0);
        let label = paint_text(
            &painter,
            at,
            Align2::LEFT_BOTTOM,
            &format!("end, {shown} s"),
            (10.5, cx.colours.faint),
            90.0,
        );
        let response =
            named(ui.interact(label.expand(4.0), Id::unique("end"), Sense::drag()), "End of the run");
        let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
        let response = response.on_hover_text("The duration, where the command line and sweeps stop");
        if let Some(time) = self.drag(Dragged::End, &response, duration, scale) {
            cx.edit_top(Edit::at(&["duration"], Some(value::number(time))));
        }
    }
}

fn paint_track(ui: &Ui, row: Rect, plots: Rect, title: &str, scale: Scale, cx: &Cx) {
    let painter = ui.painter();
    painter.rect_filled(Rect::from_x_y_ranges(plots.x_range(), row.y_range()), 3, cx.colours.paper);
    paint_text(
        painter,
        row.min + vec2(0.0, 14.0),
        Align2::LEFT_CENTER,
        title,
        (12.0, cx.colours.faint),
        LABELS,
    );
    for (_, x) in scale.axis.ticks(scale.h) {
        painter.vline(x, row.y_range(), (1.0, cx.colours.line.gamma_multiply(0.5)));
    }
}

fn paint_item(painter: &egui::Painter, rect: Rect, item: &Item, scale: Scale, cx: &Cx) {
    let tinted = |share| cx.colours.card.lerp_to_gamma(item.colour, share);
    let lasting = rect.with_max_x(rect.left() + (scale.x(item.length) - scale.x(0.0)).max(3.0));
    painter.rect_filled(rect, 3, tinted(0.16));
    painter.rect_filled(lasting, 3, tinted(0.45));
    if item.length > 0.0 {
        let [low, high] = extent(item.shape.iter().map(|[_, value]| *value));
        let point = |&[time, value]: &[f64; 2]| {
            let shares = vec2((time.max(0.0) / item.length) as f32, ((high - value) / (high - low)) as f32);
            lasting.shrink2(vec2(0.0, 2.0)).lerp_inside(shares)
        };
        for pair in item.shape.windows(2) {
            painter.line_segment([point(&pair[0]), point(&pair[1])], (1.0, item.colour));
        }
    }
    if cx.view.cue == Some(item.cue) {
        painter.rect_stroke(rect, 3, (2.0, cx.colours.accent), StrokeKind::Outside);
    }
    let at = pos2(rect.left().max(painter.clip_rect().left()) + 7.0, rect.center().y);
    paint_text(
        painter,
        at,
        Align2::LEFT_CENTER,
        &item.label,
        (12.0, cx.colours.text),
        rect.right() - at.x + 2.0,
    );
}

/// Where something would be let go.
fn paint_time(ui: &Ui, x: f32, time: f64, cx: &Cx) {
    let area = ui.clip_rect();
    ui.painter().vline(x, area.y_range(), (1.5, cx.colours.accent));
    let at = pos2(x - 4.0, area.top() + 3.0);
    paint_text(ui.painter(), at, Align2::RIGHT_TOP, &format!("{time} s"), (12.0, cx.colours.accent), 80.0);
}

/// Past the present, the run hurries to where it is put.
fn playhead(ui: &Ui, plots: Rect, scale: Scale, cx: &mut Cx) {
    paint_times(ui.painter(), plots, &scale.axis, cx);
    let x = scale.x(cx.live.time()).clamp(plots.left(), plots.right().max(plots.left()));
    if (scale.x(cx.live.time()) - x).abs() < 1.0 {
        ui.painter().vline(x, plots.y_range(), (1.5, cx.colours.positive));
    } else {
        // Out of sight, where a line at the edge would show a wrong time.
        let align = if x > plots.left() { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM };
        let (at, font) = (pos2(x, plots.bottom() - 2.0), egui::FontId::proportional(11.0));
        ui.painter().text(at, align, format!("now {:.0} s", cx.live.time()), font, cx.colours.positive);
    }
    let head =
        [vec2(0.0, 0.0), vec2(6.0, 9.0), vec2(-6.0, 9.0)].map(|corner| pos2(x, plots.bottom()) + corner);
    ui.painter().add(Shape::convex_polygon(head.into(), cx.colours.positive, Stroke::NONE));
    match ruler(ui, plots, &scale.axis) {
        Some(step) if step >= cx.live.steps => cx.run(Order::Hurry(step)),
        Some(step) if step != cx.live.step => cx.run(Order::Seek(step)),
        _ => {}
    }
}
