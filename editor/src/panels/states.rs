//! What the chosen member has believed, desired and done, and which states it was in.

use egui::{Align2, Color32, Painter, Rangef, Rect, Sense, Ui};
use reflexa_source::document::role_path::within_role;

use super::annotations::LABELS;
use super::plot::Axis;
use super::scopes::{Rows, Scopes};
use crate::context::Cx;
use crate::driver::sampler::{State, states};
use crate::theme;
use crate::widgets::{hint, named, paint_text};

/// What an output's doc can call it, each with its hue.
const KINDS: [(&str, usize); 5] = [("belief", 0), ("desire", 3), ("plan", 4), ("action", 1), ("state", 2)];

/// The heading and the colour of a row. States are headed by their machine's subsystem.
fn heading_of<'a>(state: &State<'a>) -> (&'a str, Color32) {
    let is_its_kind = |(kind, _): &(&str, usize)| state.output.doc.contains(&format!(" {kind}:"));
    let (kind, hue) = KINDS.into_iter().find(is_its_kind).unwrap_or(KINDS[0]);
    let machine = within_role(state.block.path()).rsplit('/').take(2).last().unwrap_or_default();
    (if kind == "state" { machine } else { kind }, theme::hue(hue))
}

impl Scopes {
    pub fn states(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(model) = cx.model() else { return };
        let mut rows = states(model);
        rows.retain(|state| state.block.is_played_by(cx.focus));
        if rows.is_empty() {
            let text = "The beliefs, desires and plans of event_calculus blocks show here, \
                        and the states of state machines.";
            return hint(ui, text);
        }
        let layout = Rows { count: rows.len(), heights: 12.0..=24.0, labels: LABELS + 40.0 };
        self.rows(ui, cx, layout, |_, ui, cx, row| {
            let state = &rows[row.index];
            let painter = ui.painter();
            let label = row.label.with_max_x(row.label.right() - 4.0);
            painter.rect_filled(row.plot, 0, cx.colours.paper);
            let (heading, colour) = heading_of(state);
            if rows[..row.index].last().is_none_or(|above| heading_of(above).0 != heading) {
                painter.hline(label.left()..=row.plot.right(), label.top(), (1.0, cx.colours.line));
                paint_text(painter, label.left_center(), Align2::LEFT_CENTER, heading, (10.5, colour), 64.0);
            }
            let ys = label.y_range().shrink(2.0);
            let holds = paint_spells(&painter.with_clip_rect(row.plot), &row.axis, ys, state, colour, cx);
            let ink = if holds { cx.colours.text } else { cx.colours.faint };
            let name = &state.output.name;
            paint_text(painter, label.right_center(), Align2::RIGHT_CENTER, name, (11.0, ink), 124.0);
            let spoken = format!("{name} {}", if holds { "holds" } else { "does not hold" });
            if named(ui.interact(label, ui.scope_id().with(row.index), Sense::click()), &spoken).clicked() {
                cx.view.go_to_block(state.block.path());
            }
        });
    }
}

/// Says whether the state holds now.
fn paint_spells(painter: &Painter, axis: &Axis, ys: Rangef, state: &State, colour: Color32, cx: &Cx) -> bool {
    let by_member = cx.live.spells.get(state.signal.name());
    let Some(spells) = by_member.and_then(|by_member| by_member.get(&cx.focus)) else { return false };
    for spell in spells {
        let from = axis.x(spell.start as f64);
        let to = axis.x(spell.end as f64).max(from + 1.5);
        painter.rect_filled(Rect::from_x_y_ranges(from..=to, ys), 2, colour);
    }
    spells.back().is_some_and(|last| last.end > cx.live.step)
}
