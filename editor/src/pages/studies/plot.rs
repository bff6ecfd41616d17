//! A study's plot, and the buttons that save it and its table.

use std::sync::Arc;

use egui::{Button, ColorImage, Image, TextureHandle, TextureOptions, Ui, vec2};
use reflexa_drafting::picture::{self, Picture};

use crate::context::{Command, Cx, Purpose};

const WIDTH: f32 = 460.0;

pub struct Plot {
    /// The study's kind, for the names of files.
    name: &'static str,
    /// As the command writes them.
    table: Arc<[u8]>,
    svg: Arc<[u8]>,
    image: Option<ColorImage>,
    texture: Option<TextureHandle>,
}

impl Plot {
    /// `draw` takes a width.
    pub fn new(name: &'static str, table: Arc<[u8]>, draw: impl Fn(f32) -> Picture) -> Self {
        let image = draw(WIDTH).pixels().map(|pixels| {
            ColorImage::from_rgba_premultiplied(
                [pixels.width() as usize, pixels.height() as usize],
                pixels.data(),
            )
        });
        Self { name, table, svg: draw(picture::USUAL_WIDTH).svg().into_bytes().into(), image, texture: None }
    }

    pub fn buttons(&self, ui: &mut Ui, cx: &mut Cx) {
        if ui.add_enabled(!self.table.is_empty(), Button::new("Save the table…")).clicked() {
            cx.commands.push(Command::AskPath(Purpose::Keep(self.table.clone(), self.name, &["csv"])));
        }
        if ui.button("Save the plot…").clicked() {
            cx.commands.push(Command::AskPath(Purpose::Keep(self.svg.clone(), self.name, &["svg"])));
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if let Some(image) = self.image.take() {
            self.texture = Some(ui.ctx().load_texture(self.name, image, TextureOptions::LINEAR));
        }
        let Some(texture) = &self.texture else { return };
        let width = ui.available_width().min(1.4 * WIDTH);
        let size = vec2(width, width / texture.aspect_ratio());
        ui.add(Image::new(texture).fit_to_exact_size(size).corner_radius(4))
            .accessible_name(format!("Plot of the {}", self.name));
    }
}
