//! Between metres, with y up, and the screen.

use egui::{Pos2, Rect, vec2};

#[derive(Clone, Copy)]
pub struct Map {
    centre: Pos2,
    pub screen: Rect,
    /// Pixels to a metre.
    pub scale: f32,
}

impl Map {
    /// Fits a room, in metres, into a part of the screen.
    pub fn new(screen: Rect, room: Rect) -> Self {
        Self {
            centre: room.center(),
            screen,
            scale: (screen.size() / room.size()).min_elem().clamp(0.01, 80.0),
        }
    }

    pub fn to_screen(self, [x, y]: [f32; 2]) -> Pos2 {
        self.screen.center() + vec2(x - self.centre.x, self.centre.y - y) * self.scale
    }

    pub fn to_room(self, point: Pos2) -> [f32; 2] {
        let offset = (point - self.screen.center()) / self.scale;
        [self.centre.x + offset.x, self.centre.y - offset.y]
    }
}
