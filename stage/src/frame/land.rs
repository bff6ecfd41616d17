//! Draws the ground and the sky of a scene outdoors.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use xxhash_rust::xxh3::xxh3_64;

use super::instance::{Colour, Instance, Instances, Layer, rgb};
use super::setting::Setting;
use crate::models::{Detail, Mesh, Model, Vertex};
use crate::{Lens, Scene};

pub const HAZE: Colour = rgb(0xdcebf0);
/// The ground's colours: from the lowest to the highest.
pub const GRASS: [Colour; 3] = [rgb(0x4f8a48), rgb(0x7daa55), rgb(0xc4cc78)];
const CELLS: usize = 72;

pub fn sky(lens: &Lens, instances: &mut Instances) {
    let blue = rgb(0x74b0e8);
    let sky = Instance::at(lens.eye, Vec3::splat(2e4), HAZE).with(blue, blue);
    instances.backdrop(Model::Sky, sky.glowing());
}

/// Fine within the scene, and ever coarser out to the horizon.
pub fn ground(scene: &Scene, setting: &Setting) -> Mesh {
    let middle = setting.bounds.middle().xz();
    let half = Vec2::splat(setting.bounds.half().xz().max_element() + 3.0);
    let highest = scene.hills.iter().map(|hill| hill[2].abs() as f32).fold(0.1, f32::max);
    let spread = |index: usize| {
        let share = 2.6 * index as f32 / CELLS as f32 - 1.3;
        share * (1.0 + 4000.0 * (share.abs() - 1.0).max(0.0).powi(3))
    };
    Mesh::sheet(CELLS + 1, CELLS + 1, |row, column| {
        let place = middle + half * vec2(spread(column), -spread(row));
        let (height, _) = scene.ground(place);
        // Patches of lusher and drier grass, so that a walk can be seen against it.
        let patches =
            (0.9 * place.x + 1.7 * (0.6 * place.y).sin()).sin() * (0.8 * place.y + place.x.sin()).sin();
        let is_near = (place - middle).abs().cmplt(1.15 * half).all();
        let paint = 0.7 + height / highest + if is_near { 0.22 * patches } else { 0.0 };
        Vertex::new(vec3(place.x, height, place.y), paint.clamp(0.0, 2.0))
    })
}

/// Tufts and flowers within the scene, and woods far around it. Each belongs to a square of the ground, so
/// it stays where it is when the scene grows.
pub fn plants(scene: &Scene, setting: &Setting, instances: &mut Instances) {
    let middle = setting.bounds.middle().xz();
    let reach = setting.bounds.half().xz().max_element();
    for (place, number) in scattered(middle, reach.min(30.0) + 12.0, 1.3) {
        let foot = vec3(place.x, scene.ground(place).0, place.y);
        let (model, instance) = if number % 5 == 0 {
            let petals = rgb([0xfffaf0, 0xffd95a, 0xf7a8c0][number as usize % 3]);
            (Model::Ball, Instance::at(foot + Vec3::Y * 0.04, vec3(0.055, 0.035, 0.055), petals))
        } else {
            let height = 0.05 + 0.01 * (number % 6) as f32;
            (Model::Tuft, Instance::at(foot, Vec3::splat(2.0 * height), GRASS[0]).with(GRASS[1], GRASS[1]))
        };
        instances.put(Layer::Backdrop, model, Detail::Coarse, instance);
    }
    for (place, number) in scattered(middle, reach.min(100.0) + 90.0, 8.0) {
        if place.distance(middle) > 3.2 * reach + 12.0 {
            let radius = 2.0 + 0.3 * (number % 7) as f32;
            let middle = vec3(place.x, scene.ground(place).0 + 0.6 * radius, place.y);
            let crown = Instance::turned(
                middle,
                Quat::from_rotation_y(place.x),
                vec3(1.0, 1.25, 1.0) * radius,
                rgb(0x356a48),
            );
            instances.backdrop(Model::Foliage, crown.with(GRASS[1], GRASS[1]));
        }
    }
}

/// A place in each square of a grid, with a number to vary what is there.
fn scattered(middle: Vec2, reach: f32, side: f32) -> impl Iterator<Item = (Vec2, u16)> {
    let [low, high] = [middle - reach, middle + reach].map(|corner| (corner / side).as_ivec2());
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| [x, y])).map(move |square| {
        let [east, north, number, _]: [u16; 4] = bytemuck::cast(xxh3_64(bytemuck::bytes_of(&square)));
        let within = vec2(east.into(), north.into()) / f32::from(u16::MAX);
        ((Vec2::from(square.map(|index| index as f32)) + within) * side, number)
    })
}
