//! Draws a member on the map as an upright bust, so that it can be read, with a beam for its gaze.

use std::f32::consts::PI;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use reflexa_stage::{Actor, Held, Pose};

use super::from_above;
use super::projection::Map;

const SKIN: Color32 = Color32::from_rgb(0xf3, 0xe3, 0xc9);
const INK: Color32 = Color32::from_rgb(0x2b, 0x24, 0x20);
const FLUSH: Color32 = Color32::from_rgb(0xf0, 0x80, 0x68);
const PHONE: Color32 = Color32::from_rgb(0x2a, 0xb3, 0xc0);
/// The metres of a pose to a head's radius on the map.
const HEAD_RADIUS: f32 = 0.2;

pub struct Person<'a> {
    pub actor: &'a Actor,
    pub at: Pos2,
    /// Of the head, in pixels.
    pub radius: f32,
    pub colour: Color32,
}

/// On the screen, where y is down.
pub fn direction(angle: f32) -> Vec2 {
    vec2(angle.cos(), -angle.sin())
}

impl Person<'_> {
    fn look(&self) -> Vec2 {
        let way = self.actor.body.gaze - self.actor.body.place;
        vec2(way.x, -way.y).normalized()
    }

    /// All that can be told in a crowd: the set, the mood and a startle.
    pub fn paint_small(&self, mesh: &mut egui::Mesh, alarm: Color32) {
        let [happiness, sadness, _, _, anger, ..] = self.actor.body.face;
        let flinch = self.actor.shrug();
        let colour = self
            .colour
            .lerp_to_gamma(SKIN, happiness)
            .lerp_to_gamma(INK, 0.7 * sadness)
            .lerp_to_gamma(FLUSH, anger)
            .lerp_to_gamma(alarm, flinch);
        let centre = self.at + self.look() * self.radius * self.actor.body.gaze_extent;
        mesh.add_colored_rect(
            Rect::from_center_size(centre, Vec2::splat((self.radius * (2.0 + flinch)).max(1.5))),
            colour,
        );
    }

    /// The field of view, and for the chosen member a line to what it attends to.
    pub fn paint_view(&self, painter: &Painter, map: &Map, is_chosen: bool) {
        const RAYS: u32 = 24;
        if self.actor.body.field_of_view <= 0.0 {
            return;
        }
        let middle = self.look().angle();
        let width = self.actor.body.field_of_view.to_radians();
        let reach = 11.0 * self.radius;
        let mut fan = egui::Mesh::default();
        fan.colored_vertex(self.at, self.colour.gamma_multiply(if is_chosen { 0.45 } else { 0.3 }));
        for ray in 0..=RAYS {
            fan.colored_vertex(
                self.at + Vec2::angled(middle + width * (ray as f32 / RAYS as f32 - 0.5)) * reach,
                self.colour.gamma_multiply(0.04),
            );
        }
        for ray in 1..=RAYS {
            fan.add_triangle(0, ray, ray + 1);
        }
        painter.add(fan);
        let target = map.to_screen(from_above(self.actor.body.gaze));
        let stroke = Stroke::new(1.5, self.colour);
        if is_chosen && target.distance(self.at) < 1e4 {
            painter.extend(Shape::dashed_line(&[self.at, target], stroke, 5.0, 4.0));
            painter.circle_stroke(target, 7.0, stroke);
        }
    }

    pub fn paint_gaze(&self, painter: &Painter) {
        let reach = self.radius * (2.6 + 2.4 * self.actor.body.gaze_extent);
        let look = self.look();
        let mut cone = egui::Mesh::default();
        cone.colored_vertex(self.at, self.colour.gamma_multiply(0.85));
        for side in [-0.22, 0.22] {
            cone.colored_vertex(
                self.at + (look + look.rot90() * side) * reach,
                self.colour.gamma_multiply(0.05),
            );
        }
        cone.add_triangle(0, 1, 2);
        painter.add(cone);
    }

    pub fn paint(&self, painter: &Painter, alarm: Color32) {
        let r = self.radius;
        let pose = Pose::of(self.actor);
        // From the front, with the head where it is when the member is upright.
        let middle = pose.head();
        let on_map =
            |point: reflexa_stage::Vec3| self.at + vec2(-point.x, middle.y - point.y) * r / HEAD_RADIUS;
        let head = on_map(middle.with_x(0.5 * middle.x));
        let arc = (0..=10).map(|step| direction(step as f32 * PI / 10.0) * vec2(1.35, 1.0));
        let shoulders = arc.map(|on| self.at + (on + vec2(0.0, 1.6)) * r).collect();
        painter.add(Shape::convex_polygon(shoulders, self.colour, Stroke::NONE));
        let flinch = self.actor.shrug();
        if flinch > 0.0 {
            painter.circle_stroke(
                head,
                r * (2.6 - 1.4 * flinch),
                Stroke::new(2.0, alarm.gamma_multiply(flinch)),
            );
        }
        let [_, _, _, _, anger, ..] = pose.face;
        painter.circle(head, r, SKIN.lerp_to_gamma(FLUSH, anger), Stroke::new(1.0, INK.gamma_multiply(0.5)));
        let turn = [self.actor.body.head_shake, self.actor.body.head_pitch]
            .map(|degrees| degrees.to_radians().sin().clamp(-0.2, 0.2));
        self.paint_face(painter, head + (self.look() * 0.18 + Vec2::from(turn)) * r, &pose);

        let wrists = pose.wrists().map(on_map);
        if self.actor.held() == Some(Held::Phone) {
            let phone = wrists[0].lerp(wrists[1], 0.5) - vec2(0.0, 0.7 * r);
            painter.rect(
                Rect::from_center_size(phone, vec2(0.7, 1.1) * r),
                2,
                INK,
                (1.5, PHONE),
                StrokeKind::Inside,
            );
        } else if self.actor.task().is_some() || self.actor.body.shielding > 0.05 {
            for wrist in wrists.into_iter().filter(|wrist| wrist.y < self.at.y + 2.4 * r) {
                painter.circle(wrist - vec2(0.0, 0.3 * r), 0.33 * r, SKIN, Stroke::new(1.0, INK));
            }
        }
    }

    fn paint_face(&self, painter: &Painter, centre: Pos2, pose: &Pose) {
        let [happiness, sadness, surprise, fear, anger, disgust, eyelids, opening] = pose.face;
        let r = self.radius;
        let wide = surprise.max(fear);
        let ink = Stroke::new((r / 9.0).max(1.0), INK);
        for side in [-1.0, 1.0] {
            let eye = centre + vec2(side * 0.36, -0.2) * r;
            if eyelids > 0.6 {
                painter.line_segment([eye - vec2(0.16 * r, 0.0), eye + vec2(0.16 * r, 0.0)], ink);
            } else {
                painter.circle_filled(eye + self.look() * 0.06 * r, r * (0.12 + 0.07 * wide), INK);
            }
            let slant = (anger + disgust - sadness - fear).clamp(-1.0, 1.0) * 0.35;
            if slant.abs() + wide > 0.05 {
                let brow = eye - vec2(0.0, 0.28 + 0.12 * wide) * r;
                painter.line_segment(
                    [brow + vec2(-side * 0.2, slant) * r, brow + vec2(side * 0.2, -slant * 0.4) * r],
                    ink,
                );
            }
        }
        let mouth = centre + vec2(0.0, 0.38 * r);
        let open = wide.max(opening);
        if open > 0.2 {
            painter.circle_filled(mouth, r * 0.27 * open, INK);
        } else {
            let smile = (2.0 * (happiness - sadness - anger - disgust)).clamp(-1.0, 1.0) * 0.3;
            painter.line(
                [-1.0f32, -0.5, 0.0, 0.5, 1.0]
                    .map(|x| mouth + vec2(x * 0.36, smile * (0.5 - x * x)) * r)
                    .to_vec(),
                ink,
            );
        }
    }
}
