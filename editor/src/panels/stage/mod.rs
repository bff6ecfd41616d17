//! The members and their scene, in 3D or as a map.

mod map;

use egui::{Button, Painter, Pos2, Rect, Response, Sense, Stroke, Ui};
use reflexa_drafting::document::edit::Edit;
use reflexa_drafting::document::value;
use reflexa_runtime::Model;
use reflexa_stage::{Actor, Camera, Shot, Vec3, Viewpoint};

pub use self::map::MapView;
use crate::context::{Cx, Page};
use crate::driver::Order;
use crate::driver::sound::{self, Sound, SoundKind};
use crate::lookup::member_name;
use crate::viewer::{Viewer, point_of, share_of};
use crate::widgets::{named, paint_selection_box};

#[derive(Default)]
pub struct Stage {
    /// With none, a click chooses.
    tool: Option<Tool>,
    /// Where the drag of a box began.
    box_origin: Option<Pos2>,
    map: MapView,
    pub viewer: Viewer,
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    /// A click places it.
    Sound(SoundKind),
    Box,
}

/// What is under the pointer.
pub struct Pointed {
    member: Option<usize>,
    place: [f32; 2],
}

impl Stage {
    pub fn forget_diagram(&mut self) {
        self.tool = None;
        self.map = MapView::default();
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, shows_map: &mut bool) {
        let Some(model) = cx.model() else { return };
        if cx.view.page == Page::Stage {
            ui.horizontal(|ui| {
                self.tools(ui, cx, model);
                ui.separator();
                self.views(ui, cx, shows_map);
            });
        } else {
            ui.horizontal(|ui| self.tools(ui, cx, model));
            ui.horizontal(|ui| self.views(ui, cx, shows_map));
        }
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let response = named(response, "Room");
        painter.rect_filled(response.rect, 4, cx.colours.paper);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let pointed = if *shows_map || self.viewer.failure.is_some() {
            let pointed = self.map.show(&response, &painter, pointer, cx, self.tool.is_none());
            // It is missing while a seat is being dragged.
            if pointed.is_some() {
                self.choose_in_box(&response, &painter, cx, |stage, cx| stage.map.heads(cx));
            }
            pointed
        } else {
            let pointed = self.show_in_3d(ui, &response, &painter, pointer, cx);
            if self.tool == Some(Tool::Box) {
                self.choose_in_box(&response, &painter, cx, |stage, cx| stage.heads(response.rect, cx));
            }
            pointed
        };
        if let Some(pointed) = pointed {
            self.point(ui, &response, &pointed, model, cx);
        }
    }

    fn tools(&mut self, ui: &mut Ui, cx: &mut Cx, model: &Model) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let is_large = cx.view.page == Page::Stage;
        let large = ui.add(Button::new("Stage").selected(is_large)).accessible_name("Large stage");
        if large.on_hover_text("Show the stage in place of the canvas, or put it back").clicked() {
            cx.view.page = if is_large { Page::Canvas } else { Page::Stage };
        }
        ui.separator();
        ui.add_enabled_ui(sound::can_hear(model), |ui| {
            for kind in SoundKind::ALL {
                let tool = ui
                    .add(Button::new(kind.name()).selected(self.tool == Some(Tool::Sound(kind))))
                    .on_hover_text("Choose it, then click where the sound is");
                if tool.on_disabled_hover_text("Sounds go to an input called amplitude").clicked() {
                    self.toggle(Tool::Sound(kind));
                }
            }
        });
    }

    fn toggle(&mut self, tool: Tool) {
        self.tool = (self.tool != Some(tool)).then_some(tool);
    }

    /// Chooses those whom a drag has drawn a box around. `places` gives each member's point on the screen.
    fn choose_in_box(
        &mut self,
        response: &Response,
        painter: &Painter,
        cx: &mut Cx,
        places: impl FnOnce(&Self, &Cx) -> Vec<Option<Pos2>>,
    ) {
        if response.drag_started() {
            self.box_origin = response.ctx.input(|input| input.pointer.press_origin());
        }
        let (Some(origin), Some(pointer)) = (self.box_origin, response.interact_pointer_pos()) else {
            return;
        };
        let area = Rect::from_two_pos(origin, pointer);
        paint_selection_box(painter, area, cx.colours.accent);
        if response.drag_stopped() {
            let places = places(self, cx).into_iter().enumerate();
            let inside = places.filter(|(_, place)| place.is_some_and(|place| area.contains(place)));
            let adds = response.ctx.input(|input| input.modifiers.shift || input.modifiers.command);
            cx.choose_all(inside.map(|(member, _)| member), adds);
            self.box_origin = None;
            self.tool = None;
        }
    }

    /// Each member's head in the 3D picture.
    fn heads(&self, rect: Rect, cx: &Cx) -> Vec<Option<Pos2>> {
        let head = |actor: &Actor| {
            Some(point_of(rect, self.viewer.drawn.as_ref()?.lens.in_picture(actor.body.place)?.0))
        };
        cx.live.present.scene.actors.iter().map(head).collect()
    }

    fn views(&mut self, ui: &mut Ui, cx: &mut Cx, shows_map: &mut bool) {
        let failure = self.viewer.failure.as_deref();
        let is_map = *shows_map || failure.is_some();
        ui.add_enabled_ui(failure.is_none(), |ui| {
            let chosen = (!is_map).then(|| cx.camera().viewpoint.in_scene(&cx.live.present.scene));
            if let Some(viewpoint) = viewpoints(ui, chosen, cx.focus) {
                cx.view.camera = Camera::at(viewpoint);
                *shows_map = false;
            }
        });
        if ui
            .selectable_label(is_map, "Map")
            .on_hover_text("From above, where seats can be dragged")
            .clicked()
        {
            *shows_map = true;
        }
        let has_box = self.tool == Some(Tool::Box);
        if ui
            .selectable_label(has_box, "Box")
            .on_hover_text("Drag a box around members to choose them")
            .clicked()
        {
            self.tool = (!has_box).then_some(Tool::Box);
        }
        if let Some(cause) = failure {
            ui.weak("No 3D").on_hover_text(cause);
        }
    }

    fn show_in_3d(
        &mut self,
        ui: &Ui,
        response: &Response,
        painter: &Painter,
        pointer: Option<Pos2>,
        cx: &mut Cx,
    ) -> Option<Pointed> {
        let scene = &cx.live.present.scene;
        if self.tool != Some(Tool::Box) {
            self.viewer.steer(ui, response, scene, &mut cx.view.camera);
        }
        let camera = cx.camera();
        // Whoever is followed needs no mark.
        let chosen =
            cx.chosen.iter().copied().filter(|&member| camera.viewpoint != Viewpoint::Follow(member));
        let chosen = if scene.actors.len() > 1 { chosen.collect() } else { Vec::new() };
        self.viewer.paint(
            painter,
            response.rect,
            scene,
            Shot { camera, chosen, is_annotated: true, ..Shot::default() },
        );

        let drawn = self.viewer.drawn.as_ref()?;
        if let Some((sound, _)) = cx.live.present.sound
            && let Some((at, scale)) =
                drawn.lens.in_picture(Vec3::new(sound.at[0], sound.at[1], sound::HEIGHT as f32))
        {
            paint_sound(painter, cx, point_of(response.rect, at), 0.4 * scale * response.rect.height());
        }
        let at = share_of(response.rect, pointer?);
        Some(Pointed {
            member: drawn.targets.member_at(at),
            place: drawn.targets.place_at(at).truncate().into(),
        })
    }

    fn point(&mut self, ui: &Ui, response: &Response, pointed: &Pointed, model: &Model, cx: &mut Cx) {
        if let Some(cue) = cx.view.cue.filter(|_| cx.view.is_placing_cue) {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
            if response.clicked() {
                cx.view.is_placing_cue = false;
                for (axis, metres) in pointed.place.into_iter().enumerate() {
                    let path = ["cues", &cue.to_string(), "inputs", &format!("{}[{axis}]", sound::SOURCE)];
                    cx.edit_top(Edit::at(&path, Some(value::number(sound::centimetres(metres)))));
                }
            }
        } else if let Some(Tool::Sound(kind)) = self.tool {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
            if response.clicked() {
                self.tool = None;
                cx.run(Order::Play(Sound { kind, at: pointed.place }));
            }
        } else if let Some(member) = pointed.member.filter(|&member| member < model.members().len()) {
            let text = format!("{}  {}", member_name(model, member), cx.sets_of(member).join(" "));
            response.clone().on_hover_text_at_pointer(text);
            if response.clicked() {
                cx.choose(member, ui.input(|input| input.modifiers));
            }
        }
    }
}

/// A button for each camera. Gives the one that was clicked.
pub fn viewpoints(ui: &mut Ui, chosen: Option<Viewpoint>, focus: usize) -> Option<Viewpoint> {
    let mut clicked = None;
    for (viewpoint, title, hint) in [
        (Viewpoint::Speaker, "Speaker", "Through the speaker's eyes"),
        (Viewpoint::Orbit, "Orbit", "The whole scene; drag to go round it"),
        (Viewpoint::Follow(focus), "Follow", "The chosen member, close up"),
    ] {
        if ui.selectable_label(chosen == Some(viewpoint), title).on_hover_text(hint).clicked() {
            clicked = Some(viewpoint);
        }
    }
    clicked
}

/// Rings around the user's sound. `scale` is the points to a metre.
fn paint_sound(painter: &Painter, cx: &Cx, at: Pos2, scale: f32) {
    let Some((_, amplitude)) = cx.live.present.sound else { return };
    for ring in 0..3 {
        let spread = (cx.live.time() as f32 * 1.5 + ring as f32 / 3.0).fract();
        let colour = cx.colours.positive.gamma_multiply((1.0 - spread) * amplitude.min(1.0));
        painter.circle_stroke(at, spread * 2.0 * scale, Stroke::new(2.0, colour));
    }
    painter.circle_filled(at, 4.0, cx.colours.positive);
}
