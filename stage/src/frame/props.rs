//! Builds each shape of the `prop` block out of plain ones.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::instance::{Colour, Instance, Instances, rgb};
use super::setting::{Setting, placement};
use crate::models::Model;
use crate::motion::phase;
use crate::{Prop, Scene, Shape};

const WOOD: Colour = rgb(0xb07c48);
const DARK: Colour = rgb(0x2f323a);
const CREAM: Colour = rgb(0xf6f0e2);
const GLASS: Colour = rgb(0x9fcbe6);

pub fn colour_named(name: &str) -> Colour {
    rgb(match name {
        "blue" => 0x4a90d9,
        "orange" => 0xee8a35,
        "green" => 0x4c9a55,
        "pink" => 0xe0709a,
        "violet" => 0x9578d8,
        "yellow" => 0xf0cc4a,
        "teal" => 0x3ab3bd,
        "red" => 0xdb5a48,
        _ => 0xa9aab0,
    })
}

/// One prop, around the point on the floor below it, with z along its heading.
struct Builder<'a> {
    scene: &'a Scene,
    prop: &'a Prop,
    place: Affine3A,
    colour: Colour,
    /// Of its place, above the floor.
    height: f32,
    instances: &'a mut Instances,
}

/// Gives the point above it where its label goes. A person is drawn elsewhere.
pub fn draw(prop: &Prop, scene: &Scene, setting: &Setting, instances: &mut Instances) -> Vec3 {
    let mut spot = prop.place.xy();
    if let (Shape::Door, Some(room)) = (prop.kind.shape, &setting.room) {
        // It backs up to the wall.
        let behind = -Vec2::from_angle(prop.heading).round() * 1e8;
        spot = (spot + behind).clamp(room.walls.low.xz() + 0.01, room.walls.high.xz() - 0.01);
    }
    let foot = vec3(spot.x, setting.floor_at(scene, spot), spot.y);
    let mut builder = Builder {
        scene,
        prop,
        place: placement(foot, prop.heading, 1.0),
        colour: colour_named(&prop.kind.colour),
        height: (prop.place.z - foot.y).max(0.0),
        instances,
    };
    foot + Vec3::Y * builder.build(foot, prop.size)
}

impl Builder<'_> {
    fn add(&mut self, model: Model, mut instance: Instance) {
        instance.colours = instance.colours.map(|colour| colour.faded(self.prop.shown));
        let instance = instance.within(&self.place);
        // A ring is a mark, and casts no shadow.
        if model == Model::Ring && self.prop.shown >= 1.0 {
            self.instances.backdrop(model, instance);
        } else {
            self.instances.add(model, instance);
        }
    }

    fn part(&mut self, model: Model, middle: [f32; 3], half: [f32; 3], colour: Colour) {
        self.add(model, Instance::at(middle.into(), half.into(), colour));
    }

    /// Gives how high it is.
    fn build(&mut self, foot: Vec3, r: f32) -> f32 {
        let colour = self.colour;
        let height = self.height;
        match self.prop.kind.shape {
            Shape::Disc => self.lone(Model::Cylinder, [r, 0.12 * r, r]),
            Shape::Box => self.lone(Model::SoftCube, [0.65 * r, 0.55 * r, r]),
            Shape::Board => self.lone(Model::Cube, [0.04 * r, 0.56 * r, r]),
            Shape::Dome => {
                self.part(Model::Dome, [0.0, 0.0, 0.0], [r, 1.1 * r, r], colour.mixed(Colour::WHITE, 0.3));
                self.part(Model::Cylinder, [0.0, -0.3, 0.0], [1.03 * r, 0.4, 1.03 * r], CREAM);
                1.1 * r
            }
            Shape::Ring => {
                self.add(
                    Model::Ring,
                    Instance::at(Vec3::Y * (height + 0.03), Vec3::splat(r), colour).glowing(),
                );
                height + 0.1
            }
            Shape::Blot => {
                for index in 0..5 {
                    let out = Vec2::from_angle(index as f32 * TAU / 5.0) * 0.5 * r;
                    let radius = (0.6 - 0.07 * index as f32) * r;
                    self.part(Model::Ball, [out.x, 0.0, out.y], [radius, 0.3 * radius, radius], colour);
                }
                0.2 * r
            }
            Shape::Area => self.fence(r),
            Shape::Tree => self.tree(r),
            Shape::Flame => self.fire(r),
            Shape::Rotor => self.windmill(foot, r),
            Shape::Helicopter => self.helicopter(r),
            Shape::Door => self.door(r),
            Shape::Screen => self.screen(r),
            Shape::Lectern => self.lectern(r),
            Shape::House => self.house(r),
            Shape::Jet => self.jet(r),
            Shape::Person => 0.0,
        }
    }

    /// One shape at the prop's height, or else on the floor.
    fn lone(&mut self, model: Model, half: [f32; 3]) -> f32 {
        let middle = self.height.max(half[1]);
        self.part(model, [0.0, middle, 0.0], half, self.colour);
        middle + half[1]
    }

    /// It follows the ground.
    fn fence(&mut self, r: f32) -> f32 {
        let centre = self.prop.place.xy();
        self.place = Affine3A::IDENTITY;
        let posts = (r / 0.9).round().clamp(1.0, 60.0);
        for out in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let post = |index: f32| {
                let spot = centre + r * (out + out.perp() * (2.0 * index / posts - 1.0));
                vec3(spot.x, self.scene.ground(spot).0, spot.y)
            };
            let spans: Vec<_> =
                (0..posts as u32).map(|index| [post(index as f32), post(index as f32 + 1.0)]).collect();
            for [from, to] in spans {
                self.add(Model::Cube, Instance::at(from + Vec3::Y * 0.4, vec3(0.06, 0.45, 0.06), CREAM));
                let turn = Quat::from_rotation_arc(Vec3::X, (to - from).normalize_or(Vec3::X));
                for rail in [0.3, 0.62] {
                    let half = vec3(from.distance(to) / 2.0, 0.04, 0.02);
                    self.add(
                        Model::Cube,
                        Instance::turned(from.midpoint(to) + Vec3::Y * rail, turn, half, CREAM),
                    );
                }
            }
        }
        1.0
    }

    fn tree(&mut self, r: f32) -> f32 {
        self.part(Model::Cylinder, [0.0, 1.1 * r, 0.0], [0.2 * r, 1.4 * r, 0.2 * r], rgb(0x7a5538));
        let shade = self.colour.mixed(rgb(0x1d4a38), 0.45);
        let sunlit = self.colour.mixed(rgb(0xcfe06a), 0.4);
        let twist = self.prop.place.x * 3.0 + self.prop.place.y;
        for (out, up, radius) in [(0.0, 3.7, 0.95), (0.55, 2.9, 0.8), (0.55, 3.0, 0.7), (0.5, 2.8, 0.75)] {
            let turn = Quat::from_rotation_y(twist + 21.0 * up);
            let crown = Instance::turned(turn * vec3(out, up, 0.0) * r, turn, Vec3::splat(radius * r), shade);
            self.add(Model::Foliage, crown.with(sunlit, sunlit));
        }
        4.7 * r
    }

    fn fire(&mut self, r: f32) -> f32 {
        let time = self.scene.time;
        let [core, tip] = [rgb(0xffe27a), rgb(0xdc4426)];
        for index in 0..22u8 {
            let number = f32::from(index);
            let out = Vec2::from_angle(2.4 * number) * r * (number / 22.0).sqrt();
            let flicker = (phase(time, 1.3 + 0.11 * number) + number).sin();
            let half = vec3(0.3, (1.2 - 0.032 * number) * (1.0 + 0.16 * flicker), 0.3) * r;
            let sway = Quat::from_rotation_z(0.08 * (phase(time, 0.9) + number).sin());
            let tongue = Instance::turned(vec3(out.x, self.height, out.y), sway, half, core);
            self.add(Model::Flame, tongue.with(self.colour, tip).glowing());
        }
        for index in 0..9u8 {
            let number = f32::from(index);
            let age = (0.16 * time + f64::from(number) / 9.0).fract() as f32;
            let middle = vec3(
                0.3 * (5.0 * number).sin() + age * age,
                self.height / r + 2.2 + 2.2 * age,
                0.3 * number.cos(),
            ) * r;
            let smoke = rgb(0x77747a).faded(2.4 * age * (1.0 - age));
            self.add(Model::Foliage, Instance::at(middle, Vec3::splat((0.25 + 0.4 * age) * r), smoke));
        }
        let light = Instance::at(Vec3::Y * 0.04, Vec3::splat(3.0 * r), self.colour.faded(0.7));
        self.add(Model::Patch, light.with(self.colour.faded(0.0), core).glowing());
        self.height + 2.4 * r
    }

    /// The heading turns its sails, and not its mast.
    fn windmill(&mut self, foot: Vec3, r: f32) -> f32 {
        self.place = Affine3A::from_translation(foot);
        let hub = vec3(0.0, self.height.max(3.0 * r), -0.15 * r);
        self.part(
            Model::Cylinder,
            [0.0, hub.y / 2.0 - 0.2, 0.0],
            [0.08 * r, hub.y / 2.0 + 0.2, 0.08 * r],
            CREAM,
        );
        self.add(Model::Ball, Instance::at(hub, Vec3::splat(0.17 * r), rgb(0xf0cc4a)));
        for sail in 0..4 {
            let turn = Quat::from_rotation_z(self.prop.heading + sail as f32 * FRAC_PI_2);
            let middle = hub + turn * vec3(0.1, 0.68, 0.0) * r;
            self.add(
                Model::SoftCube,
                Instance::turned(middle, turn, vec3(0.2, 0.55, 0.025) * r, self.colour),
            );
        }
        hub.y + 1.2 * r
    }

    fn helicopter(&mut self, r: f32) -> f32 {
        let colour = self.colour;
        let height = self.height.max(0.55 * r);
        self.place *= Affine3A::from_translation(Vec3::Y * height) * Affine3A::from_scale(Vec3::splat(r));
        self.part(Model::Ball, [0.0; 3], [0.36, 0.38, 0.62], colour);
        self.part(Model::Ball, [0.0, 0.07, 0.24], [0.3, 0.27, 0.4], GLASS);
        self.part(Model::Ball, [0.0, 0.1, -0.85], [0.08, 0.1, 0.65], colour);
        self.part(Model::SoftCube, [0.0, 0.26, -1.4], [0.02, 0.2, 0.1], colour);
        self.part(Model::Cylinder, [0.0, 0.42, 0.0], [0.04, 0.1, 0.04], DARK);
        for side in [-0.28, 0.28] {
            self.part(Model::SoftCube, [side, -0.52, 0.0], [0.025, 0.025, 0.55], DARK);
            self.part(Model::Cube, [0.9 * side, -0.38, 0.0], [0.015, 0.14, 0.03], DARK);
        }
        for blade in [0.0, FRAC_PI_2] {
            let turn = Quat::from_rotation_y(phase(self.scene.time, 2.3) + blade);
            self.add(Model::Cube, Instance::turned(Vec3::Y * 0.52, turn, vec3(1.35, 0.008, 0.05), DARK));
        }
        height + 0.6 * r
    }

    /// Flat, like the wall that it is in, so that a camera sees through both from outside.
    fn door(&mut self, r: f32) -> f32 {
        let panels = [
            ([0.0, 1.08], [r + 0.07, 1.08], CREAM),
            ([0.0, 1.04], [r, 1.04], WOOD),
            ([0.0, 1.5], [0.3 * r, 0.33], GLASS),
            ([0.75 * r, 1.02], [0.07, 0.018], DARK),
            ([0.0, 0.13], [0.92 * r, 0.09], rgb(0xc9c6c0)),
        ];
        for (layer, ([x, y], [width, height], colour)) in panels.into_iter().enumerate() {
            let panel =
                Instance::at(vec3(x, y, 0.03 + 0.004 * layer as f32), vec3(width, height, 1.0), colour);
            self.instances.backdrop(Model::Panel, panel.within(&self.place));
        }
        2.2
    }

    /// With a slide that shows on both sides.
    fn screen(&mut self, r: f32) -> f32 {
        let half = 0.56 * r;
        let middle = self.height.max(half + 0.5);
        self.part(Model::Cube, [0.0, middle, 0.0], [r + 0.04, half + 0.04, 0.025], DARK);
        for side in [-0.7 * r, 0.7 * r] {
            self.part(
                Model::Cube,
                [side, (middle - half) / 2.0, 0.0],
                [0.025, (middle - half) / 2.0, 0.02],
                DARK,
            );
            self.part(Model::Cube, [side, 0.02, 0.0], [0.03, 0.02, 0.25], DARK);
        }
        let mut patches =
            vec![(Vec2::ZERO, vec2(1.0, 0.56), CREAM), (vec2(0.35, 0.38), vec2(0.5, 0.04), DARK)];
        for (index, value) in [0.1, 0.17, 0.14, 0.27].into_iter().enumerate() {
            let number = index as f32;
            patches.push((vec2(-0.2 - 0.18 * number, value - 0.4), vec2(0.065, value), self.colour));
            patches.push((vec2(0.5, 0.12 - 0.16 * number), vec2(0.35, 0.018), rgb(0x9a9ca3)));
        }
        for (index, (at, size, colour)) in patches.into_iter().enumerate() {
            let half = (size * r).extend(if index == 0 { 0.03 } else { 0.035 });
            self.add(
                Model::Cube,
                Instance::at((at * r).extend(0.0) + Vec3::Y * middle, half, colour).glowing(),
            );
        }
        middle + half
    }

    /// It faces the audience.
    fn lectern(&mut self, r: f32) -> f32 {
        self.part(Model::SoftCube, [0.0, 0.03, 0.0], [0.85 * r, 0.03, 0.6 * r], DARK);
        self.part(Model::SoftCube, [0.0, 0.54, 0.03], [0.7 * r, 0.52, 0.35 * r], WOOD);
        let slope = Quat::from_rotation_x(-0.25);
        self.add(Model::SoftCube, Instance::turned(Vec3::Y * 1.08, slope, vec3(r, 0.025, 0.62 * r), WOOD));
        self.add(Model::Cube, Instance::turned(Vec3::Y * 1.11, slope, vec3(0.3 * r, 0.003, 0.4 * r), CREAM));
        1.2
    }

    /// Its front is to the right of its heading.
    fn house(&mut self, r: f32) -> f32 {
        let walls = self.colour.mixed(CREAM, 0.65);
        self.place *= Affine3A::from_rotation_y(FRAC_PI_2) * Affine3A::from_scale(Vec3::splat(r));
        self.part(Model::Cube, [0.0, 0.45, 0.0], [0.92, 0.5, 0.58], walls);
        self.part(Model::Roof, [0.0, 1.2, 0.0], [1.0, 0.26, 0.68], rgb(0xa8503c));
        self.part(Model::Cube, [0.55, 1.4, -0.15], [0.08, 0.2, 0.08], rgb(0x7d6a62));
        self.part(Model::Cube, [0.0, 0.36, 0.58], [0.16, 0.36, 0.015], rgb(0x4f6a7c));
        for x in [-0.55, 0.55] {
            self.part(Model::Cube, [x, 0.55, 0.0], [0.19, 0.19, 0.59], CREAM);
            self.part(Model::Cube, [x, 0.55, 0.0], [0.16, 0.16, 0.595], GLASS);
        }
        self.part(Model::Cube, [0.0, 0.55, 0.0], [0.93, 0.16, 0.2], GLASS);
        1.5 * r
    }

    /// An arc of drops along its heading, from the height of someone's hands.
    fn jet(&mut self, r: f32) -> f32 {
        const DROPS: u8 = 26;
        let water = self.colour.mixed(Colour::WHITE, 0.55);
        for index in 0..DROPS {
            let share = (1.1 * self.scene.time + f64::from(index) / f64::from(DROPS)).fract() as f32;
            let scatter = 0.12 * share * Vec2::from_angle(2.4 * f32::from(index));
            let rise = self.height.max(1.35) + r * share * (1.3 - 0.9 * share);
            let middle = vec3(scatter.x, rise + scatter.y, r * (2.0 * share - 1.0));
            self.add(Model::Ball, Instance::at(middle, Vec3::splat(0.04 + 0.1 * share), water).glowing());
        }
        2.0
    }
}
