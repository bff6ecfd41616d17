//! A titled area behind some blocks.

use ecolor::Color32;
use emath::{Rect, Vec2, vec2};
use toml_edit::Item;

use crate::colours::hue;
use crate::document::FIRST_FRAME;
use crate::document::outline::{Key, Outline, Part};
use crate::document::value;

/// The height of its title.
pub const TITLE: f32 = 28.0;
pub const SMALLEST: Vec2 = vec2(80.0, 48.0);

pub struct Frame {
    pub key: Key,
    pub title: String,
    pub rect: Rect,
    pub colour: Color32,
}

impl Frame {
    pub(super) fn all(outline: &Outline) -> Vec<Self> {
        let root = outline.root();
        let read = |(index, name)| {
            let key = Key::new(Part::Frame, name);
            let size = key.field(root, "size").and_then(value::as_point).map(|size| size.to_vec2());
            let rect = Rect::from_min_size(
                key.place(root).unwrap_or_default(),
                size.unwrap_or(FIRST_FRAME).max(SMALLEST),
            );
            let title = key.field(root, "title").and_then(Item::as_str).unwrap_or_default().to_owned();
            Self { key, title, rect, colour: hue(index) }
        };
        outline.names(Part::Frame).into_iter().enumerate().map(read).collect()
    }

    /// Where it is taken hold of.
    pub fn title_rect(&self) -> Rect {
        self.rect.with_max_y(self.rect.top() + TITLE)
    }

    /// What its title covers.
    pub fn words_rect(&self) -> Rect {
        let width = (self.title.chars().count() as f32 * 8.0).min(self.rect.width() - 16.0);
        Rect::from_min_size(self.rect.min + vec2(8.0, 7.0), vec2(width, 16.0))
    }

    /// A frame that leaves room around some nodes, and for its title.
    pub fn around(nodes: Rect) -> Rect {
        let padded = nodes.expand(16.0);
        padded.with_min_y(padded.top() - 24.0)
    }
}
