//! The words on the map: labels, names and captions.

use egui::{Align2, Color32, Painter, Pos2, Shape, vec2};
use reflexa_stage::SMALL_CAST;

use super::people::Person;
use crate::context::Cx;
use crate::widgets::paint_text;

const MOST_CAPTIONS: usize = 200;

/// Hangs from a point, on a backing that keeps it readable.
pub fn paint_label(painter: &Painter, top: Pos2, text: &str, colour: Color32, cx: &Cx) {
    if text.is_empty() {
        return;
    }
    let backing = painter.add(Shape::Noop);
    let rect =
        paint_text(painter, top, Align2::CENTER_TOP, text, (10.5, colour), 160.0).expand2(vec2(2.0, 0.0));
    painter.set(backing, Shape::rect_filled(rect, 3, cx.colours.paper.gamma_multiply(0.8)));
}

/// Each member's caption, and in a small cast its name.
pub fn paint_captions(painter: &Painter, people: &[Person], cx: &Cx) {
    if people.len() <= SMALL_CAST {
        for person in people.iter().filter(|person| person.actor.body.size > 0.0) {
            let below = person.at + vec2(0.0, 1.5 * person.radius + 2.0);
            paint_label(painter, below, &person.actor.name, cx.colours.faint, cx);
        }
    }
    let captions = people.iter().filter_map(|person| Some((person, person.actor.caption()?)));
    for (person, caption) in captions.take(MOST_CAPTIONS) {
        let above = person.at - vec2(0.0, 1.5 * person.radius + 16.0);
        paint_label(painter, above, caption, cx.colours.positive, cx);
    }
}
