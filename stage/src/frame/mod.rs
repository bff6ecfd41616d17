//! A scene as a camera sees it: all that is to be drawn, and where.

mod appearance;
mod crowd;
mod face;
mod instance;
mod labels;
mod land;
mod light;
mod person;
mod props;
mod room;
mod setting;
#[cfg(test)]
mod tests;

pub use crowd::SMALL_CAST;
use glam::{Vec2, Vec3, Vec3Swizzles};
#[cfg(feature = "gpu")]
pub use instance::{Batch, Instance, Layer};
pub use labels::{Label, LabelKind};
pub use setting::Setting;

use self::crowd::{Crowd, Head};
use self::instance::Instances;
use self::labels::Wanted;
use self::light::Light;
use crate::models::Mesh;
use crate::{Camera, Lens, Scene, Shape};

/// What picture is wanted of a scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shot {
    pub camera: Camera,
    /// The width and the height, in pixels.
    pub size: [u32; 2],
    /// The members to mark, in order.
    pub chosen: Vec<usize>,
    /// Whether it has the labels of props, and in a small cast the members' names and fields of view.
    pub is_annotated: bool,
}

/// It keeps its room from one scene to the next.
#[derive(Default)]
pub struct Frame {
    pub lens: Lens,
    pub labels: Vec<Label>,
    pub(crate) size: [u32; 2],
    pub(crate) instances: Instances,
    /// Outdoors, with its colours.
    pub(crate) ground: Option<(Mesh, instance::Instance)>,
    pub(crate) light: Light,
    /// Of the members in sight.
    heads: Vec<Head>,
}

/// What a click on a picture needs.
#[derive(Clone, Default)]
pub struct Targets {
    lens: Lens,
    heads: Vec<Head>,
}

impl Frame {
    pub fn build(&mut self, scene: &Scene, shot: &Shot) {
        let pixels = Vec2::from(shot.size.map(|side| side.max(1) as f32));
        let setting = Setting::of(scene);
        self.size = shot.size;
        self.lens = shot.camera.lens(scene, &setting, pixels.x / pixels.y);
        self.light = Light::of(&setting, &self.lens);
        self.instances.clear();
        self.ground = None;
        if let Some(room) = &setting.room {
            room::draw(room, setting.front, &mut self.instances);
        } else {
            let [low, high, highest] = land::GRASS;
            let grass = instance::Instance::at(Vec3::ZERO, Vec3::ONE, low).with(high, highest);
            self.ground = Some((land::ground(scene, &setting), grass));
            land::plants(scene, &setting, &mut self.instances);
            land::sky(&self.lens, &mut self.instances);
        }

        let mut crowd =
            Crowd { scene, setting: &setting, shot, lens: &self.lens, instances: &mut self.instances };
        self.heads = crowd.draw_members();
        let mut tops = Vec::new();
        for prop in scene.props.iter().filter(|prop| prop.shown > 0.0 && prop.size > 0.0) {
            let top = match prop.kind.shape {
                Shape::Person => crowd.draw_extra(prop),
                _ => Some(props::draw(prop, scene, &setting, crowd.instances)),
            };
            if let Some(top) = top.filter(|_| shot.is_annotated && !prop.kind.label.is_empty()) {
                tops.push((LabelKind::Name, prop.kind.label.as_str(), top + Vec3::Y * 0.1));
            }
        }
        let has_names = shot.is_annotated && (2..=SMALL_CAST).contains(&scene.actors.len());
        for head in &self.heads {
            let actor = &scene.actors[head.member];
            tops.extend(actor.caption().map(|caption| (LabelKind::Caption, caption, head.top())));
            if shot.chosen.binary_search(&head.member).is_ok() {
                tops.push((LabelKind::Chosen, &actor.name, head.top()));
            } else if has_names && actor.body.size > 0.0 {
                tops.push((LabelKind::Name, &actor.name, head.top()));
            }
        }
        let in_sight =
            |(kind, text, top)| self.lens.see(top, 0.0).map(|(at, scale)| Wanted { kind, text, at, scale });
        self.labels = labels::lay_out(tops.into_iter().filter_map(in_sight).collect(), pixels);
    }

    /// How many models are drawn.
    pub fn count(&self) -> usize {
        self.instances.batches().map(|(_, list)| list.len()).sum()
    }

    pub fn targets(&self) -> Targets {
        Targets { lens: self.lens, heads: self.heads.clone() }
    }
}

impl Targets {
    /// The nearest member at a point of the picture, which goes from 0 at the top left to 1.
    pub fn member_at(&self, point: Vec2) -> Option<usize> {
        let ray = self.lens.ray(point);
        let distance = |head: &Head| {
            // Balls stand in for the head, the trunk and the legs.
            let hit = |(below, radius): (f32, f32)| {
                let way = head.middle - Vec3::Y * below * head.size - self.lens.eye;
                let along = way.dot(ray);
                (along > 0.0 && way.distance(ray * along) < radius * head.size).then_some(along)
            };
            [(0.0, 0.18), (0.36, 0.27), (0.75, 0.27)].into_iter().find_map(hit)
        };
        let hits = self.heads.iter().filter_map(|head| Some((distance(head)?, head.member)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, member)| member)
    }

    /// The place, in a diagram's axes, of the member or else of the floor at a point of the picture.
    pub fn place_at(&self, point: Vec2) -> Vec3 {
        let member = self.member_at(point);
        if let Some(head) = self.heads.iter().find(|head| Some(head.member) == member) {
            return head.middle.xzy();
        }
        let ray = self.lens.ray(point);
        let to_floor = if ray.y < 0.0 { self.lens.eye.y.abs() / -ray.y } else { f32::INFINITY };
        (self.lens.eye + ray * to_floor.min(2.0 * self.lens.distance)).xzy()
    }
}

/// For each actor, what takes its pose into the scene. As in a pose, y is up.
pub fn roots(scene: &Scene) -> Vec<glam::Affine3A> {
    let setting = Setting::of(scene);
    let root = |body: &crate::Body| setting::placement(setting.feet_of(scene, body), body.heading, body.size);
    scene.actors.iter().map(|actor| root(&actor.body)).collect()
}
