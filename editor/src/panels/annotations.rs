//! What surrounds any plots against time: times, the members' names and actions, and the cursor.

use egui::{Align2, Color32, CursorIcon, Painter, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::plot::{Axis, action_colour};
use crate::context::Cx;
use crate::driver::live::Event;
use crate::lookup::member_name;
use crate::theme;
use crate::widgets::{named, paint_text};

/// The room to the left of the plots, above them, and below them.
pub const LABELS: f32 = 150.0;
pub const MARKS: f32 = 14.0;
pub const TIMES: f32 = 16.0;

const MOST_OVERLAID: usize = 6;
const MOST_MARKS: usize = 400;

/// The members whose lines are drawn, the focused one first.
pub fn overlaid(cx: &Cx) -> Vec<(usize, Color32)> {
    let others = cx.chosen.iter().copied().filter(|&member| member != cx.focus && !cx.view.is_comparing);
    [cx.focus].into_iter().chain(others).take(MOST_OVERLAID).zip((0..).map(theme::hue)).collect()
}

/// The strip of times below some plots. Gives the step that is being pressed on.
pub fn ruler(ui: &Ui, plots: Rect, axis: &Axis) -> Option<u64> {
    let times = Rect::from_x_y_ranges(plots.x_range(), plots.bottom()..=plots.bottom() + TIMES);
    let ruler = named(ui.interact(times, ui.scope_id().with("ruler"), Sense::click_and_drag()), "Time axis");
    let pointer = ruler.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()?;
    Some(axis.step(pointer.x).round() as u64)
}

pub fn paint_times(painter: &Painter, plots: Rect, axis: &Axis, cx: &Cx) {
    for (time, x) in axis.ticks(cx.live.step_size()).filter(|(_, x)| *x < plots.right() - 14.0) {
        let at = pos2(x, plots.bottom());
        paint_text(painter, at, Align2::CENTER_TOP, &format!("{time} s"), (10.5, cx.colours.faint), 80.0);
    }
}

pub fn annotate(painter: &Painter, plots: Rect, axis: &Axis, cursor: Option<u64>, cx: &Cx) {
    paint_times(painter, plots, axis, cx);
    legend(painter, plots, cx);
    let events = events_in_sight(plots, axis, cx);
    for event in &events {
        let tip = pos2(axis.x(event.step as f64), plots.top() - 2.0);
        let triangle = vec![tip, tip + vec2(-4.0, -8.0), tip + vec2(4.0, -8.0)];
        painter.add(Shape::convex_polygon(triangle, action_colour(&event.name), Stroke::NONE));
    }
    // After going back, what is still to come is veiled.
    let present = axis.x(cx.live.step as f64);
    if cx.live.step + 1 < cx.live.steps && plots.x_range().contains(present) {
        painter.rect_filled(plots.with_min_x(present), 0, cx.colours.paper.gamma_multiply(0.55));
        painter.vline(present, plots.top()..=plots.bottom() + TIMES, (2.0, cx.colours.positive));
    }
    if let Some(step) = cursor {
        paint_cursor(painter, plots, axis, step, &events, cx);
    }
}

fn legend(painter: &Painter, plots: Rect, cx: &Cx) {
    let Some(model) = cx.model() else { return };
    let mut at = plots.left_bottom() - vec2(LABELS, 0.0);
    for (member, colour) in overlaid(cx) {
        let room = plots.left() - 14.0 - at.x;
        if room < 16.0 {
            break;
        }
        let name =
            paint_text(painter, at, Align2::LEFT_TOP, member_name(model, member), (11.0, colour), room);
        at.x = name.right() + 6.0;
    }
}

/// Those of the members whose lines are drawn, the latest first.
fn events_in_sight<'a>(plots: Rect, axis: &Axis, cx: &Cx<'a>) -> Vec<&'a Event> {
    let members = overlaid(cx);
    let is_shown = |event: &&Event| {
        members.iter().any(|(member, _)| *member == event.member)
            && axis.x(event.step as f64) <= plots.right()
    };
    let recent = cx.live.events.iter().rev().take_while(|event| event.step as f64 >= axis.first);
    recent.filter(is_shown).take(MOST_MARKS).collect()
}

fn paint_cursor(painter: &Painter, plots: Rect, axis: &Axis, step: u64, events: &[&Event], cx: &Cx) {
    let x = axis.x(step as f64);
    painter.vline(x, plots.y_range(), (1.0, cx.colours.text));
    let near = events.iter().filter(|event| (axis.x(event.step as f64) - x).abs() < 5.0);
    let pointed: Vec<String> = near.map(|event| format!("{} {}", event.name, event.words)).collect();
    let text = format!("  {:.2} s  {}  ", step as f64 * cx.live.step_size(), pointed.join(", "));
    let align = if x > plots.center().x { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
    paint_text(
        painter,
        pos2(x, plots.top() + 2.0),
        align,
        &text,
        (11.5, cx.colours.text),
        plots.width() / 2.0,
    );
}
