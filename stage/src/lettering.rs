//! Writes a frame's labels on its picture.

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};
use glam::{Vec2, vec2};

use crate::{Image, Label, LabelKind};

impl LabelKind {
    /// The colours of the letters and of what is behind them, in sRGB with an opacity.
    pub fn colours(self) -> [[u8; 4]; 2] {
        match self {
            Self::Caption => [[0x22, 0x24, 0x2b, 0xff], [0xff, 0xfa, 0xee, 0xf0]],
            Self::Chosen => [[0xff; 4], [0x1f, 0x78, 0xe0, 0xf0]],
            Self::Name => [[0xff; 4], [0x18, 0x1b, 0x22, 0xa8]],
        }
    }
}

impl Image {
    pub fn write(&mut self, labels: &[Label]) {
        let Ok(font) = FontRef::try_from_slice(dejavu::sans::regular()) else { return };
        let pixels = Vec2::from(self.size.map(|side| side as f32));
        for label in labels {
            let tip = (label.tip * pixels).round();
            for y in (label.at.y * pixels.y) as u32..tip.y as u32 {
                self.blend(tip.with_y(y as f32), [0xff; 4], 0.8);
            }
        }
        for label in labels {
            let size = label.size * pixels.y;
            let font = font.as_scaled(1.1 * size);
            let mut glyphs: Vec<Glyph> = Vec::new();
            let mut width = 0.0;
            for letter in label.text.chars() {
                glyphs.push(Glyph { position: point(width, 0.0), ..font.scaled_glyph(letter) });
                width += font.h_advance(font.glyph_id(letter));
            }
            let [ink, paper] = label.kind.colours();
            let middle = label.at * pixels - Vec2::Y * 0.7 * size;
            self.lozenge(middle, width / 2.0, 0.7 * size, paper);
            let start = (middle + vec2(-width / 2.0, 0.33 * size)).round();
            for outline in glyphs.into_iter().filter_map(|glyph| font.outline_glyph(glyph)) {
                let corner = start + vec2(outline.px_bounds().min.x, outline.px_bounds().min.y);
                outline.draw(|x, y, cover| self.blend(corner + vec2(x as f32, y as f32), ink, cover));
            }
        }
    }

    /// With round ends.
    fn lozenge(&mut self, middle: Vec2, half_width: f32, radius: f32, colour: [u8; 4]) {
        let straight = (half_width - 0.3 * radius).max(0.0);
        let reach = (vec2(straight + radius, radius) + 1.0).as_ivec2();
        for y in -reach.y..=reach.y {
            for x in -reach.x..=reach.x {
                let distance = vec2((x.abs() as f32 - straight).max(0.0), y as f32).length();
                self.blend(middle.round() + vec2(x as f32, y as f32), colour, radius + 0.5 - distance);
            }
        }
    }

    fn blend(&mut self, at: Vec2, colour: [u8; 4], cover: f32) {
        let [width, height] = self.size;
        if at.min_element() < 0.0 || at.x as u32 >= width || at.y as u32 >= height {
            return;
        }
        let share = cover.clamp(0.0, 1.0) * f32::from(colour[3]) / 255.0;
        let start = 4 * (at.y as usize * width as usize + at.x as usize);
        for (old, new) in self.pixels[start..start + 3].iter_mut().zip(colour) {
            *old = (f32::from(*old) + share * (f32::from(new) - f32::from(*old))).round() as u8;
        }
    }
}
