//! Where a scene takes place: its edges, its floor, and where the speaker stands.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::{Body, Scene, Shape};

/// How far above the floor the head of someone who sits is, and of someone who stands.
const SEATED_HEAD: f32 = 1.2;
const STANDING_HEAD: f32 = 1.6;
/// Seats whose heights differ by less share a tier.
const LEAST_STEP: f32 = 0.05;
/// How far a tier reaches beyond its seats, and the room beyond those.
const LEGROOM: f32 = 0.8;
const AISLE: f32 = 1.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    /// Takes in a square around a point.
    fn include(&mut self, point: Vec3, reach: f32) {
        let half = vec3(reach, 0.0, reach);
        self.low = self.low.min(point - half);
        self.high = self.high.max(point + half);
    }

    fn is_empty(&self) -> bool {
        self.low.x > self.high.x
    }

    fn covers(&self, place: Vec2) -> bool {
        place.cmpge(self.low.xz()).all() && place.cmple(self.high.xz()).all()
    }

    pub fn middle(&self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn half(&self) -> Vec3 {
        (self.high - self.low) / 2.0
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let corner = |index: usize| glam::BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0);
        std::array::from_fn(|index| Vec3::select(corner(index), self.high, self.low))
    }
}

pub struct Room {
    pub walls: Bounds,
    /// From the lowest up. Each covers its own seats and all higher ones, and its top is their floor.
    pub tiers: Vec<Bounds>,
}

pub struct Setting {
    /// All that is worth seeing.
    pub bounds: Bounds,
    /// The way that the audience faces, along x or along the diagram's y.
    pub front: Vec2,
    /// The speaker's eyes.
    pub speaker: Vec3,
    /// `None` outdoors.
    pub room: Option<Room>,
}

/// What takes a model that faces ahead to a point and a diagram's heading.
pub fn placement(point: Vec3, heading: f32, scale: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(scale),
        Quat::from_rotation_y(FRAC_PI_2 - heading),
        point,
    )
}

/// The largest size of a body, and at least 1.
fn tallest(scene: &Scene) -> f32 {
    scene.actors.iter().map(|actor| actor.body.size).fold(1.0, f32::max)
}

impl Setting {
    pub fn of(scene: &Scene) -> Self {
        if scene.is_indoors() { Self::indoors(scene) } else { Self::outdoors(scene) }
    }

    /// An `area` is the whole scene.
    fn outdoors(scene: &Scene) -> Self {
        let mut bounds = Bounds::EMPTY;
        let on_ground = |place: Vec2| vec3(place.x, 0.0, place.y);
        for area in scene.props.iter().filter(|prop| prop.kind.shape == Shape::Area) {
            bounds.include(on_ground(area.place.xy()), area.size);
        }
        if bounds.is_empty() {
            for prop in &scene.props {
                bounds.include(on_ground(prop.place.xy()), prop.size);
            }
            for actor in &scene.actors {
                for place in actor.roamed.unwrap_or([actor.body.place.xy(); 2]) {
                    bounds.include(on_ground(place), 1.5);
                }
            }
        }
        if bounds.is_empty() {
            bounds.include(Vec3::ZERO, 2.0);
        }
        bounds.high.y =
            2.8 * tallest(scene) + scene.hills.iter().map(|hill| hill[2] as f32).fold(0.0, f32::max);
        let at_the_edge = vec3(bounds.middle().x, STANDING_HEAD, bounds.low.z - 1.0);
        let speaker =
            scene.speaker.map_or(at_the_edge, |place| place.xzy().with_y(place.z.max(STANDING_HEAD)));
        Self { bounds, front: Vec2::NEG_Y, speaker, room: None }
    }

    fn indoors(scene: &Scene) -> Self {
        let mut levels: BTreeMap<i32, Bounds> = BTreeMap::new();
        let mut seats = Bounds::EMPTY;
        for seat in scene.actors.iter().filter_map(|actor| actor.seat) {
            let floor = seat.place.xzy() - Vec3::Y * SEATED_HEAD;
            levels.entry((floor.y / LEAST_STEP).round() as i32).or_insert(Bounds::EMPTY).include(floor, 0.0);
            seats.include(floor, 0.0);
        }
        let facing = scene.facing();
        let tallest = tallest(scene);
        let is_along_x = facing.x.abs() > facing.y.abs();
        let front = if is_along_x { Vec2::X * facing.x.signum() } else { Vec2::Y * facing.y.signum() };
        let ahead = vec3(front.x, 0.0, front.y);
        let floor = seats.low.y;
        let half_width = seats.half().dot(ahead.cross(Vec3::Y).abs());
        let gap = (1.2 * (half_width + tallest)).max(3.0);
        let before_them = seats.middle() + ahead * (seats.half().dot(ahead.abs()) + gap);
        // Those in front look at a speaker who is as high as they are, unless the diagram says.
        let speaker = scene.speaker.map_or(before_them.with_y(floor + SEATED_HEAD), Vec3Swizzles::xzy);

        let mut bounds = Bounds::EMPTY;
        bounds.include(seats.low, LEGROOM);
        bounds.include(seats.high, LEGROOM);
        for prop in &scene.props {
            let reach = if prop.kind.shape == Shape::Door { 0.0 } else { prop.size + 0.2 };
            bounds.include(prop.place.xzy().with_y(floor), reach);
        }
        let mut walls = bounds;
        bounds.high.y += STANDING_HEAD * tallest;
        walls.include(seats.low, AISLE);
        walls.include(seats.high, AISLE);
        walls.include(speaker.with_y(floor), 1.5);
        walls.high.y = (walls.high.y + 3.3).max(bounds.high.y + 0.5).max(speaker.y + 1.0);
        let tiers = tiers(levels, &walls, ahead);
        Self { bounds, front, speaker, room: Some(Room { walls, tiers }) }
    }

    /// The height of the floor or the ground at a diagram's place.
    pub fn floor_at(&self, scene: &Scene, place: Vec2) -> f32 {
        let Some(room) = &self.room else { return scene.ground(place).0 };
        let below = room.tiers.partition_point(|tier| tier.covers(place));
        room.tiers[..below].last().map_or(room.walls.low.y, |tier| tier.high.y)
    }

    pub fn feet_of(&self, scene: &Scene, body: &Body) -> Vec3 {
        body.place.xzy().with_y(self.floor_at(scene, body.place.xy()) + scene.height_above_ground(body.place))
    }
}

/// Each reaches the walls at the sides and at the back.
fn tiers(levels: BTreeMap<i32, Bounds>, walls: &Bounds, ahead: Vec3) -> Vec<Bounds> {
    let mut tiers = Vec::new();
    let mut edge = f32::NEG_INFINITY;
    for level in levels.values().skip(1).rev() {
        edge = edge.max(level.low.dot(ahead).max(level.high.dot(ahead)) + LEGROOM);
        let mut tier = Bounds { high: walls.high.with_y(level.low.y), ..*walls };
        let front = if ahead.element_sum() > 0.0 { &mut tier.high } else { &mut tier.low };
        *front += ahead * (edge - front.dot(ahead));
        tiers.push(tier);
    }
    tiers.reverse();
    tiers
}
