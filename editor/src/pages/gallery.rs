//! Where to start: the bundled scenes with their pictures, and recent files.

use std::path::PathBuf;

use egui::{
    Align2, ColorImage, Context, Image, Rect, ScrollArea, Sense, StrokeKind, TextureHandle, Ui, Vec2, vec2,
};
use reflexa_source::document::Address;

use crate::context::{Command, Cx, Next, Page, Purpose};
use crate::widgets::{named, paint_text, section};

struct Scene {
    name: &'static str,
    title: &'static str,
    summary: &'static str,
    /// `scripts/pictures` makes them.
    png: &'static [u8],
}

const SCENES: [Scene; 9] = [
    Scene {
        name: "lib:audience/hall",
        title: "A lecture hall",
        summary: "Forty listeners judge a talk",
        png: include_bytes!("../../assets/hall.png"),
    },
    Scene {
        name: "lib:reflexive/audience",
        title: "A reflexive audience",
        summary: "Startles, glances and fidgets",
        png: include_bytes!("../../assets/audience.png"),
    },
    Scene {
        name: "lib:emotion/firefighters",
        title: "Firefighters and onlookers",
        summary: "Emotion, mood and personality",
        png: include_bytes!("../../assets/firefighters.png"),
    },
    Scene {
        name: "lib:attention/sergeant",
        title: "The sergeant at the accident",
        summary: "What to look at, and when",
        png: include_bytes!("../../assets/sergeant.png"),
    },
    Scene {
        name: "lib:synthesis/meadow",
        title: "A meadow",
        summary: "Four creatures blend behaviours",
        png: include_bytes!("../../assets/meadow.png"),
    },
    Scene {
        name: "lib:ebdi/scare",
        title: "A man scares a woman",
        summary: "Beliefs, desires and feelings",
        png: include_bytes!("../../assets/scare.png"),
    },
    Scene {
        name: "lib:reflexive/door_and_phone",
        title: "A door against a phone",
        summary: "A first test of the reflexes",
        png: include_bytes!("../../assets/door_and_phone.png"),
    },
    Scene {
        name: "lib:reflexive/affect",
        title: "Affect towards sounds",
        summary: "A second test of the reflexes",
        png: include_bytes!("../../assets/affect.png"),
    },
    Scene {
        name: "lib:reflexive/revisiting",
        title: "Habituation and re-visiting",
        summary: "A third test of the reflexes",
        png: include_bytes!("../../assets/revisiting.png"),
    },
];

/// The other bundled diagrams are parts of these.
pub fn is_scene(name: &str) -> bool {
    SCENES.iter().any(|scene| scene.name == name)
}

#[derive(Default)]
pub struct Gallery {
    pictures: Vec<Option<TextureHandle>>,
}

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, recent: &[PathBuf]) {
        if self.pictures.is_empty() {
            self.pictures = SCENES.iter().map(|scene| picture(ui.ctx(), scene)).collect();
        }
        ScrollArea::vertical().id_salt("gallery").auto_shrink(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| own_files(ui, cx, recent));
            section(ui, "Scenes");
            let columns = (ui.available_width() / 180.0).floor().clamp(1.0, 5.0);
            let width = ((ui.available_width() - 12.0) / columns - 6.0).floor();
            ui.horizontal_wrapped(|ui| {
                for (scene, picture) in SCENES.iter().zip(&self.pictures) {
                    card(ui, cx, scene, picture.as_ref(), vec2(width, width * 9.0 / 16.0));
                }
            });
        });
    }
}

fn own_files(ui: &mut Ui, cx: &mut Cx, recent: &[PathBuf]) {
    if ui.button("New diagram").clicked() {
        cx.commands.push(Command::Leave(Next::Blank));
    }
    if ui.button("Open a file…").clicked() {
        cx.commands.push(Command::AskPath(Purpose::Open));
    }
    if !recent.is_empty() {
        ui.weak("  Recent:");
    }
    for path in recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui.link(name).on_hover_text(path.display().to_string()).clicked() {
            cx.commands.push(Command::Leave(Next::Open(Address::File(path.clone()))));
        }
    }
}

fn card(ui: &mut Ui, cx: &mut Cx, scene: &Scene, picture: Option<&TextureHandle>, size: Vec2) {
    let (rect, response) = ui.allocate_exact_size(size + vec2(0.0, 38.0), Sense::click());
    let colours = cx.colours;
    ui.painter().rect_filled(rect, 6, colours.card);
    if let Some(picture) = picture {
        let corners = egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 };
        Image::new(picture).corner_radius(corners).paint_at(ui, Rect::from_min_size(rect.min, size));
    }
    for (text, below, style) in
        [(scene.title, 12.0, (13.0, colours.text)), (scene.summary, 27.0, (10.5, colours.faint))]
    {
        paint_text(
            ui.painter(),
            rect.min + vec2(6.0, size.y + below),
            Align2::LEFT_CENTER,
            text,
            style,
            size.x - 6.0,
        );
    }
    if response.hovered() {
        ui.painter().rect_stroke(rect, 6, (2.0, colours.accent), StrokeKind::Inside);
    }
    if named(response, &format!("Open {}", scene.title)).on_hover_text(scene.name).clicked() {
        let address = Address::new(scene.name.as_ref());
        if address == cx.workspace.top && !cx.workspace.has_unsaved_work() && !cx.workspace.is_recorded() {
            cx.view.page = Page::Canvas;
        } else {
            cx.commands.push(Command::Leave(Next::Open(address)));
        }
    }
}

fn picture(context: &Context, scene: &Scene) -> Option<TextureHandle> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(scene.png));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    let image = ColorImage::from_rgba_unmultiplied([frame.width as usize, frame.height as usize], &pixels);
    Some(context.load_texture(scene.name, image, egui::TextureOptions::LINEAR))
}
