//! Shows a scene in 3D. It is drawn on a thread, so a slow graphics driver never holds up the window.

use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, bounded};
use egui::{
    Align2, Color32, ColorImage, Context, Painter, Pos2, Rect, Response, Shape, TextureHandle, Ui, vec2,
};
use reflexa_stage::{
    Camera, Frame, LONGEST_SIDE, Label, Lens, Renderer, Scene, Shot, Targets, Vec2, Viewpoint,
};

use crate::widgets::paint_text;

/// A larger view is drawn with this many, and stretched.
const MOST_PIXELS: f32 = 2560.0 * 1440.0;
/// For a drag across the height of a view whose camera goes round something.
const ORBIT_DEGREES: f32 = 140.0;

type Wish = (Arc<Scene>, Shot);

/// What goes with a picture.
pub struct Drawn {
    pub lens: Lens,
    pub targets: Targets,
    labels: Vec<Label>,
}

struct Worker {
    wishes: Sender<Wish>,
    pictures: Receiver<Result<(ColorImage, Drawn), String>>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub struct Viewer {
    worker: Option<Worker>,
    /// What was last asked for, and whether that is still being drawn.
    wish: Option<Wish>,
    is_busy: bool,
    texture: Option<TextureHandle>,
    pub drawn: Option<Drawn>,
    /// Why there is no 3D.
    pub failure: Option<String>,
}

impl Worker {
    fn start(wake: Context) -> Self {
        let (wishes, inbox) = bounded::<Wish>(1);
        let (outbox, pictures) = bounded(1);
        let thread = std::thread::spawn(move || {
            let mut renderer = Renderer::new();
            let mut frame = Frame::default();
            for (scene, shot) in inbox {
                frame.build(&scene, &shot);
                let image =
                    renderer.as_mut().map_err(|cause| cause.clone()).and_then(|own| own.render(&frame));
                let drawn =
                    Drawn { lens: frame.lens, targets: frame.targets(), labels: frame.labels.clone() };
                let size = shot.size.map(|side| side as usize);
                _ = outbox.send(
                    image.map(|image| (ColorImage::from_rgba_premultiplied(size, &image.pixels), drawn)),
                );
                wake.request_repaint_of(egui::ViewportId::ROOT);
            }
        });
        Self { wishes, pictures, thread }
    }
}

/// A driver can crash if the program ends while it draws.
impl Drop for Viewer {
    fn drop(&mut self) {
        if let Some(Worker { wishes, pictures, thread }) = self.worker.take() {
            drop((wishes, pictures));
            _ = thread.join();
        }
    }
}

/// From 0 at the top left of a view to 1.
pub fn share_of(rect: Rect, point: Pos2) -> Vec2 {
    let share = (point - rect.min) / rect.size();
    Vec2::new(share.x, share.y)
}

pub fn point_of(rect: Rect, share: Vec2) -> Pos2 {
    rect.lerp_inside(vec2(share.x, share.y))
}

impl Viewer {
    /// Asks for a picture that fills the painter, and paints the latest one.
    pub fn paint(&mut self, painter: &Painter, rect: Rect, scene: &Arc<Scene>, mut shot: Shot) {
        let context = painter.ctx();
        let pixels = (rect.size() * context.pixels_per_point()).max(vec2(1.0, 1.0));
        let shrunk =
            (MOST_PIXELS / (pixels.x * pixels.y)).sqrt().min(LONGEST_SIDE as f32 / pixels.max_elem());
        shot.size = [pixels.x, pixels.y].map(|side| ((side * shrunk.min(1.0)).round() as u32).max(1));
        self.exchange(context, scene, shot);

        let (Some(texture), Some(drawn)) = (&self.texture, &self.drawn) else { return };
        painter.image(texture.id(), rect, Rect::from_min_size(Pos2::ZERO, vec2(1.0, 1.0)), Color32::WHITE);
        for label in &drawn.labels {
            let ends = [label.tip, label.tip.with_y(label.at.y)].map(|end| point_of(rect, end));
            painter.line_segment(ends, (1.0, Color32::from_white_alpha(200)));
        }
        for label in &drawn.labels {
            let [ink, paper] =
                label.kind.colours().map(|[r, g, b, a]| Color32::from_rgba_unmultiplied(r, g, b, a));
            let backing = painter.add(Shape::Noop);
            let at = point_of(rect, label.at);
            let text = paint_text(
                painter,
                at,
                Align2::CENTER_BOTTOM,
                &label.text,
                (label.size * rect.height(), ink),
                rect.width(),
            );
            painter.set(backing, Shape::rect_filled(text.expand2(vec2(5.0, 1.0)), 8, paper));
        }
    }

    fn exchange(&mut self, context: &Context, scene: &Arc<Scene>, shot: Shot) {
        let worker = self.worker.get_or_insert_with(|| Worker::start(context.clone()));
        match worker.pictures.try_recv() {
            Ok(Ok((image, drawn))) => {
                let options = egui::TextureOptions::LINEAR;
                match &mut self.texture {
                    Some(texture) => texture.set(image, options),
                    None => self.texture = Some(context.load_texture("stage", image, options)),
                }
                self.drawn = Some(drawn);
                self.is_busy = false;
            }
            Ok(Err(cause)) => self.failure = Some(cause),
            Err(gone) if gone.is_disconnected() => {
                self.failure = Some("the drawing stopped unexpectedly".to_owned())
            }
            Err(_) => {}
        }
        let is_asked = self.wish.as_ref().is_some_and(|(old, own)| Arc::ptr_eq(old, scene) && *own == shot);
        if !self.is_busy && !is_asked {
            let wish = (scene.clone(), shot);
            self.is_busy = worker.wishes.try_send(wish.clone()).is_ok();
            self.wish = Some(wish);
        }
    }

    /// A drag turns the camera, the wheel zooms, and a double click puts it back.
    pub fn steer(&self, ui: &Ui, response: &Response, scene: &Scene, camera: &mut Camera) {
        let drag = response.drag_delta() / response.rect.height();
        // Either way, what is under the pointer goes along with it.
        camera.turn += match (camera.viewpoint.in_scene(scene), &self.drawn) {
            (Viewpoint::Speaker, Some(drawn)) => Vec2::new(-drag.x, drag.y) * drawn.lens.field_of_view(),
            _ => Vec2::new(drag.x, -drag.y) * ORBIT_DEGREES,
        };
        camera.turn.y = camera.turn.y.clamp(-70.0, 45.0);
        if response.hovered() {
            let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            camera.zoom = (camera.zoom * zoom).clamp(*Camera::ZOOMS.start(), *Camera::ZOOMS.end());
        }
        if response.double_clicked() {
            *camera = Camera::at(camera.viewpoint);
        }
    }
}
