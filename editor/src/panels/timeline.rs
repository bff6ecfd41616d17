//! What the chosen member has believed, desired and done, and which states it was in.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use reflexa_runtime::authoring::{self, within_role};

use super::scopes::{LABELS, MARKS, Scopes, TIMES, annotate};
use crate::context::Cx;
use crate::driver::sampler::states;
use crate::theme;
use crate::widgets::{hint, named, paint_text};

const KINDS: [&str; 5] = ["belief", "desire", "plan", "action", "state"];
const ROW_HEIGHTS: (f32, f32) = (12.0, 24.0);

impl Scopes {
    pub fn timeline(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(model) = cx.model() else { return };
        let blocks = authoring::blocks_with_states(model);
        let own = blocks.filter(|block| block.role == authoring::role_of(model, cx.focus));
        let rows: Vec<_> = own
            .flat_map(|block| states(model, block).map(move |(output, signal)| (block, output, signal)))
            .collect();
        if rows.is_empty() {
            return hint(
                ui,
                "The beliefs, desires and plans of event_calculus blocks show here, and the states of state machines.",
            );
        }
        self.area = ui.available_rect_before_wrap();
        let height = ((self.area.height() - MARKS - TIMES - 1.0) / rows.len() as f32)
            .clamp(ROW_HEIGHTS.0, ROW_HEIGHTS.1);
        ScrollArea::vertical().id_salt("timeline").auto_shrink(false).show(ui, |ui| {
            let (whole, _) = ui.allocate_exact_size(
                vec2(ui.available_width(), height * rows.len() as f32 + MARKS + TIMES),
                Sense::hover(),
            );
            let bars =
                Rect::from_min_max(whole.min + vec2(LABELS + 40.0, MARKS), whole.max - vec2(4.0, TIMES));
            let response =
                named(ui.interact(bars, ui.scope_id().with("bars"), Sense::click_and_drag()), "Bars");
            let (axis, painter) = (self.steer(ui, &response, cx), ui.painter_at(whole));
            painter.rect_filled(bars, 3, cx.colours.paper);
            let mut heading = "";
            for (index, (block, output, signal)) in rows.iter().enumerate() {
                let kind =
                    KINDS.iter().position(|kind| output.doc.contains(&format!(" {kind}:"))).unwrap_or(0);
                let (top, colour) = (bars.top() + height * index as f32, theme::hue([0, 3, 4, 1, 2][kind]));
                let row = Rect::from_x_y_ranges(whole.left()..=bars.left() - 4.0, top..=top + height);
                let title = if KINDS[kind] == "state" {
                    within_role(&block.path).rsplit('/').take(2).last().unwrap_or_default()
                } else {
                    KINDS[kind]
                };
                if std::mem::replace(&mut heading, title) != title {
                    painter.hline(whole.x_range(), top, (1.0, cx.colours.line));
                    paint_text(&painter, row.left_center(), Align2::LEFT_CENTER, title, (10.5, colour), 64.0);
                }
                let spells = cx.live.spells.get(signal).and_then(|by_member| by_member.get(&cx.focus));
                let holds =
                    spells.and_then(|spells| spells.back()).is_some_and(|last| last.end > cx.live.step);
                let ink = if holds { cx.colours.text } else { cx.colours.faint };
                paint_text(
                    &painter,
                    row.right_center(),
                    Align2::RIGHT_CENTER,
                    &output.name,
                    (11.0, ink),
                    124.0,
                );
                for spell in spells.into_iter().flatten() {
                    let (from, to) = (axis.x(spell.start as f64), axis.x(spell.end as f64));
                    let bar = Rect::from_min_max(
                        pos2(from, top + 2.0),
                        pos2(to.max(from + 1.5), top + height - 2.0),
                    );
                    painter.with_clip_rect(bars).rect_filled(bar, 2, colour);
                }
                let name = format!("{} {}", output.name, if holds { "holds" } else { "does not hold" });
                if named(ui.interact(row, ui.scope_id().with(index), Sense::click()), &name).clicked() {
                    cx.view.go_to_block(&block.path);
                }
            }
            annotate(
                &painter,
                bars,
                &axis,
                response.hover_pos().map(|pointer| axis.step(pointer.x).round().max(0.0) as u64),
                cx,
            );
        });
    }
}
