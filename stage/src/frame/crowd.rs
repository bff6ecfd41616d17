//! Decides who is drawn and how finely, and draws them with their chairs and their marks.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3};

use super::Shot;
use super::appearance::Appearance;
use super::instance::{Colour, Instance, Instances, Layer, rgb};
use super::person::Person;
use super::props::colour_named;
use super::setting::{Setting, placement};
use crate::models::{Detail, Model, SECTOR_DEGREES};
use crate::{Actor, Lens, Prop, Scene, Viewpoint};

pub const SMALL_CAST: usize = 10;
/// Of those in sight, the nearest so many are posed, and the nearest so many are drawn at all.
pub const MOST_POSED: usize = 1000;
const MOST_DRAWN: usize = 20_000;
/// The pixels to a metre from which a person is drawn in medium detail, and in fine.
const MEDIUM: f32 = 55.0;
const FINE: f32 = 260.0;
const MARK: Colour = rgb(0x4aa3ff);

#[derive(Clone)]
pub struct Head {
    pub member: usize,
    pub middle: Vec3,
    pub size: f32,
}

impl Head {
    pub fn top(&self) -> Vec3 {
        self.middle + Vec3::Y * 0.23 * self.size
    }
}

pub struct Crowd<'a> {
    pub scene: &'a Scene,
    pub setting: &'a Setting,
    pub shot: &'a Shot,
    pub lens: &'a Lens,
    pub instances: &'a mut Instances,
}

impl Crowd<'_> {
    pub fn draw_members(&mut self) -> Vec<Head> {
        let mut in_sight = Vec::new();
        for (member, actor) in self.scene.actors.iter().enumerate() {
            let feet = self.setting.feet_of(self.scene, &actor.body);
            // With room for a shadow that falls into the picture, and for a chair that has been left.
            let margin = if actor.roamed.is_some() { f32::INFINITY } else { 2.0 * actor.body.size.max(1.0) };
            if self.lens.see(feet + Vec3::Y, margin).is_some() && !self.is_in_the_way(member, feet) {
                in_sight.push((feet.distance_squared(self.lens.eye), member, feet));
            }
        }
        in_sight.sort_by(|a, b| a.0.total_cmp(&b.0));
        in_sight.truncate(MOST_DRAWN);

        let mut heads = Vec::with_capacity(in_sight.len());
        for (index, &(_, member, feet)) in in_sight.iter().enumerate() {
            let actor = &self.scene.actors[member];
            let head = if actor.body.size > 0.0 {
                let middle = self.draw(actor, &Appearance::of(actor.seed()), feet, index < MOST_POSED);
                Head { member, middle, size: actor.body.size }
            } else {
                Head { member, middle: feet + Vec3::Y * 1.5, size: 2.0 }
            };
            let is_chosen = self.shot.chosen.binary_search(&member).is_ok();
            if is_chosen {
                self.mark(&head, feet);
            }
            if is_chosen || (self.shot.is_annotated && self.scene.actors.len() <= SMALL_CAST) {
                self.field_of_view(actor, feet);
            }
            heads.push(head);
        }
        heads
    }

    /// Whether a member would hide the one whom the camera follows.
    fn is_in_the_way(&self, member: usize, feet: Vec3) -> bool {
        if !matches!(self.shot.camera.viewpoint, Viewpoint::Follow(followed) if followed != member) {
            return false;
        }
        let way = feet + Vec3::Y - self.lens.eye;
        let along = way.dot(self.lens.ahead());
        along < self.lens.distance - 0.5 && way.distance(self.lens.ahead() * along) < 0.65
    }

    /// A `person` prop. One whose head is low sits, or lies. Gives the top of its head.
    pub fn draw_extra(&mut self, prop: &Prop) -> Option<Vec3> {
        // That is the speaker, whose eyes these are.
        if prop.place.xzy().distance(self.lens.eye) < 0.5 {
            return None;
        }
        let ahead = Vec2::from_angle(prop.heading).extend(0.0);
        let head = prop.place.z - self.setting.floor_at(self.scene, prop.place.xy());
        let actor = prop.actor(self.scene.time, !(0.6..1.3).contains(&head));
        let size = actor.body.size;
        let mut feet = self.setting.feet_of(self.scene, &actor.body);
        let mut appearance = Appearance::of(actor.seed());
        appearance.top_colour = colour_named(&prop.kind.colour);
        let middle = if (0.05..0.6).contains(&head) {
            feet += Vec3::Y * 0.13 * size + ahead.xzy() * 0.8 * size;
            let place = placement(feet, prop.heading, size) * Affine3A::from_rotation_x(-1.53);
            Person {
                appearance: &appearance,
                place,
                detail: self.detail(feet, size),
                instances: self.instances,
            }
            .draw(&actor)
        } else {
            self.draw(&actor, &appearance, feet, true)
        };
        Some(Head { member: 0, middle, size }.top())
    }

    fn detail(&self, feet: Vec3, size: f32) -> Detail {
        let scale = self.lens.see(feet + Vec3::Y * size, size).map_or(0.0, |(_, scale)| scale);
        match scale * size * self.shot.size[1] as f32 {
            ..MEDIUM => Detail::Coarse,
            MEDIUM..FINE => Detail::Medium,
            _ => Detail::Fine,
        }
    }

    /// Gives the middle of the head.
    fn draw(&mut self, actor: &Actor, appearance: &Appearance, feet: Vec3, is_posed: bool) -> Vec3 {
        let size = actor.body.size;
        let detail = if is_posed { self.detail(feet, size) } else { Detail::Coarse };
        self.chair(actor, is_posed);
        if detail > Detail::Coarse {
            let floor = feet.with_y(self.setting.floor_at(self.scene, feet.xz()) + 0.012);
            let contact = Instance::at(floor, Vec3::splat(0.55 * size), Colour::BLACK.faded(0.4));
            self.instances.add(Model::Patch, contact.with(Colour::BLACK.faded(0.0), Colour::BLACK));
        }
        let place = placement(feet, actor.body.heading, size * appearance.height);
        let mut person = Person { appearance, place, detail, instances: self.instances };
        if is_posed { person.draw(actor) } else { person.sketch(actor) }
    }

    /// Outdoors, there is a stump for as long as someone sits.
    fn chair(&mut self, actor: &Actor, is_posed: bool) {
        let size = actor.body.size;
        let floor = |place: Vec3| place.xzy().with_y(self.setting.floor_at(self.scene, place.xy()));
        if self.setting.room.is_none() {
            let grown = size * (1.0 - 1.5 * actor.standing.value);
            if grown > 0.0 {
                let stump =
                    Instance::at(floor(actor.body.place), vec3(0.24, 0.45, 0.24) * grown, rgb(0x8a6240));
                self.instances.add(Model::Cylinder, stump);
            }
        } else if let Some(seat) = actor.seat {
            let detail = if is_posed { self.detail(floor(seat.place), size) } else { Detail::Coarse };
            // Whoever gets up pushes it back.
            let pushed = Affine3A::from_translation(Vec3::NEG_Z * 0.42 * actor.standing.value);
            let chair =
                Instance::new(placement(floor(seat.place), seat.heading, size) * pushed, rgb(0xa8433a));
            self.instances.put(Layer::Solid, Model::Chair, detail, chair.with(rgb(0xc99a62), rgb(0x33353b)));
        }
    }

    fn mark(&mut self, head: &Head, feet: Vec3) {
        let ring = Instance::at(feet + Vec3::Y * 0.03, Vec3::splat(0.55 * head.size), MARK);
        self.instances.backdrop(Model::Ring, ring.glowing());
    }

    /// A fan on the floor.
    fn field_of_view(&mut self, actor: &Actor, feet: Vec3) {
        let sectors = (actor.body.field_of_view / SECTOR_DEGREES).round();
        let middle = (actor.body.gaze - actor.body.place).xy().to_angle();
        let light = rgb(0xfff6c8);
        for sector in 0..sectors as u32 {
            let heading = middle + (sector as f32 + 0.5 - sectors / 2.0) * SECTOR_DEGREES.to_radians();
            let slice = Instance::new(placement(feet + Vec3::Y * 0.025, heading, 2.6), light.faded(0.4));
            self.instances.add(Model::Sector, slice.with(light.faded(0.03), light).glowing());
        }
    }
}
