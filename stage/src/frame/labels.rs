//! The words in a picture, and where they go.

use glam::{Vec2, vec2};

/// No more are tried, from the nearest on.
const MOST_TRIED: usize = 2000;
const LONGEST: usize = 60;

/// In the order in which they get their room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelKind {
    /// What a member does.
    Caption,
    /// The name of a member who is chosen.
    Chosen,
    /// Of any other member, or of a prop.
    Name,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub kind: LabelKind,
    pub text: String,
    /// The middle of its lower edge, from 0 at the picture's top left to 1.
    pub at: Vec2,
    /// The point that it belongs to. A line leads there.
    pub tip: Vec2,
    /// The height of its letters, in the picture's heights.
    pub size: f32,
}

/// A label that wants room, with how large a metre is where it stands.
pub struct Wanted<'a> {
    pub kind: LabelKind,
    pub text: &'a str,
    pub at: Vec2,
    pub scale: f32,
}

/// One that would cover another is left out, unless it can go on top of one that belongs to the same thing.
/// `pixels` is the picture's size.
pub fn lay_out(mut wanted: Vec<Wanted>, pixels: Vec2) -> Vec<Label> {
    wanted.sort_by(|a, b| a.kind.cmp(&b.kind).then(b.scale.total_cmp(&a.scale)));
    let size = (0.024 * pixels.y).max(11.0);
    let line = 1.5 * size / pixels.y;
    let mut labels: Vec<Label> = Vec::new();
    let mut half_widths = Vec::new();
    for Wanted { kind, text, at: tip, .. } in wanted.into_iter().take(MOST_TRIED) {
        let letters = text.chars().take(LONGEST + 1).count();
        let half_width = ((0.3 * letters as f32 + 0.5) * size / pixels.x).min(0.5);
        let is_free = |at: &Vec2| {
            let mut others = labels.iter().zip(&half_widths);
            others
                .all(|(other, half)| (other.at - *at).abs().cmpge(vec2(half + half_width, 0.99 * line)).any())
        };
        let at = vec2(tip.x.max(half_width).min(1.0 - half_width), (tip.y - 0.3 * line).max(line));
        let stacked = labels.iter().any(|other| other.tip == tip);
        let at = if stacked { at - Vec2::Y * line } else { at };
        if is_free(&at) {
            let mut text: String = text.chars().take(LONGEST).map(|letter| letter.max(' ')).collect();
            if letters > LONGEST {
                text.push('…');
            }
            labels.push(Label { kind, text, at, tip, size: size / pixels.y });
            half_widths.push(half_width);
        }
    }
    labels
}
