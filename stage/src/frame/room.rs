//! Draws a lecture hall around the seats. Its walls are seen only from within, so a camera can look in.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::instance::{Colour, Instance, Instances, rgb};
use super::setting::{Bounds, Room, placement};
use crate::models::Model;

const PARQUET: Colour = rgb(0xc79a66);
const CARPET: Colour = rgb(0x66707e);
const WOOD: Colour = rgb(0xb98652);
const PLASTER: Colour = rgb(0xf0e4d0);
const FELT: Colour = rgb(0x2c4a52);
/// However large a room is, it has no more boards or slats in a line.
const MOST_IN_LINE: f32 = 200.0;

/// The middles of equal parts of a line that reaches `half` each way, each about `apart` long.
fn spaced(half: f32, apart: f32) -> impl Iterator<Item = f32> + Clone {
    let count = (2.0 * half / apart).round().clamp(1.0, MOST_IN_LINE);
    (0..count as u32).map(move |index| half * ((2 * index + 1) as f32 / count - 1.0))
}

/// A flat thing on a wall, `layer` thin layers in front of it.
fn panel(x: f32, y: f32, layer: f32, half: [f32; 2], colour: Colour) -> Instance {
    Instance::at(vec3(x, y, 0.01 * layer), vec3(half[0], half[1], 1.0), colour)
}

pub fn draw(room: &Room, front: Vec2, instances: &mut Instances) {
    let walls = &room.walls;
    let ahead = vec3(front.x, 0.0, front.y);
    floor(walls, instances);
    let mut below = walls.low.y;
    for tier in &room.tiers {
        step(tier, ahead, instances);
        stairs(tier, below, ahead, instances);
        below = tier.high.y;
    }
    ceiling(walls, instances);
    let top_floor = room.tiers.last().map_or(0.0, |tier| tier.high.y - walls.low.y);
    for quarter in 0..4 {
        let heading = front.to_angle() + quarter as f32 * FRAC_PI_2;
        let inward = vec3(heading.cos(), 0.0, heading.sin());
        let foot = (walls.middle() - inward * walls.half()).with_y(walls.low.y);
        let mut wall = Wall {
            place: placement(foot, heading, 1.0),
            half_width: walls.half().dot(inward.cross(Vec3::Y).abs()),
            height: 2.0 * walls.half().y,
            instances,
        };
        match quarter {
            0 => wall.slatted(top_floor),
            2 => wall.plastered(),
            _ => wall.with_windows(top_floor),
        }
    }
}

fn floor(walls: &Bounds, instances: &mut Instances) {
    let half = walls.half();
    let middle = walls.middle().with_y(walls.low.y);
    instances.backdrop(Model::Cube, Instance::at(middle - Vec3::Y * 0.13, half.with_y(0.12), rgb(0x6b4c30)));
    let boards = spaced(half.z, 0.28);
    let width = half.z / boards.clone().count() as f32;
    for (index, z) in boards.enumerate() {
        let colour = PARQUET.mixed(WOOD, (index * 7 % 5) as f32 / 6.0);
        let board = Instance::at(middle + vec3(0.0, -0.01, z), vec3(half.x, 0.01, width - 0.002), colour);
        instances.backdrop(Model::Cube, board);
    }
}

/// Carpet on top, and wood in front.
fn step(tier: &Bounds, ahead: Vec3, instances: &mut Instances) {
    let inset = vec3(0.002, 0.0, 0.002);
    instances.add(Model::Cube, Instance::at(tier.middle(), tier.half() - inset, CARPET));
    let face = tier.middle() + ahead * tier.half();
    let half = tier.half() * (1.0 - ahead.abs()) + ahead.abs() * 0.01;
    instances.backdrop(Model::Cube, Instance::at(face, half - inset, WOOD.mixed(Colour::BLACK, 0.3)));
    let nosing = half.with_y(0.018) + ahead.abs() * 0.025;
    instances.backdrop(Model::Cube, Instance::at(face.with_y(tier.high.y - 0.012), nosing, PARQUET));
}

/// Up to a tier from the floor below it, along each side wall.
fn stairs(tier: &Bounds, below: f32, ahead: Vec3, instances: &mut Instances) {
    let across = ahead.cross(Vec3::Y).abs();
    let rise = tier.high.y - below;
    let count = (rise / 0.19).round().clamp(1.0, 4.0);
    for side in [-1.0, 1.0] {
        let foot = tier.middle() + ahead * tier.half() + across * side * (tier.half() - 0.5);
        for index in 1..count as u32 {
            let height = rise * (1.0 - index as f32 / count);
            let middle = (foot + ahead * (0.26 * index as f32 - 0.13)).with_y(below + height / 2.0);
            let half = across * 0.49 + ahead.abs() * 0.13 + Vec3::Y * height / 2.0;
            instances.backdrop(Model::Cube, Instance::at(middle, half, PARQUET));
        }
    }
}

fn ceiling(walls: &Bounds, instances: &mut Instances) {
    let down = Quat::from_rotation_x(FRAC_PI_2);
    let middle = walls.middle().with_y(walls.high.y);
    let half = walls.half();
    let plaster = Instance::turned(middle, down, vec3(half.x, half.z, 1.0), rgb(0xd9cdbb));
    instances.backdrop(Model::Panel, plaster.featuring(&[0.6]));
    for x in spaced(half.x, (half.x / 15.0).max(2.8)) {
        for z in spaced(half.z, (half.z / 15.0).max(2.2)) {
            let lamp =
                Instance::turned(middle + vec3(x, -0.02, z), down, vec3(0.7, 0.12, 1.0), rgb(0xfffaf0));
            instances.backdrop(Model::Panel, lamp.glowing());
        }
    }
}

struct Wall<'a> {
    /// From the middle of its foot, facing into the room.
    place: Affine3A,
    half_width: f32,
    height: f32,
    instances: &'a mut Instances,
}

impl Wall<'_> {
    fn add(&mut self, panel: Instance) {
        self.instances.backdrop(Model::Panel, panel.within(&self.place));
    }

    /// Across its whole width.
    fn band(&mut self, [bottom, top]: [f32; 2], layer: f32, lower: Colour, upper: Colour) {
        let half = [self.half_width, (top - bottom) / 2.0];
        self.add(panel(0.0, bottom.midpoint(top), layer, half, lower).with(upper, upper));
    }

    fn plastered(&mut self) {
        let half = [self.half_width, self.height / 2.0];
        let plaster =
            panel(0.0, half[1], 0.0, half, PLASTER.mixed(rgb(0x8a6a48), 0.35)).with(PLASTER, PLASTER);
        // It glows a little, as if light went to and fro in the room.
        self.add(plaster.featuring(&[0.4]));
        self.band([0.0, 0.12], 1.0, WOOD, WOOD);
    }

    /// Behind the audience it is dark, so that their faces stand out.
    fn slatted(&mut self, floor: f32) {
        let rail = floor + 2.25;
        self.band([0.0, floor], 0.0, Colour::BLACK, FELT.mixed(Colour::BLACK, 0.35));
        self.band([floor, rail], 0.0, FELT.mixed(Colour::BLACK, 0.35), FELT.mixed(rgb(0x4d8088), 0.6));
        self.band([rail, self.height], 0.0, rgb(0x4a3220), rgb(0x4a3220));
        self.band([rail - 0.03, rail], 1.0, rgb(0xffe2b0), rgb(0xffe2b0));
        for x in spaced(self.half_width, 1.1) {
            self.add(panel(x, rail / 2.0, 0.5, [0.006, rail / 2.0], FELT.mixed(Colour::BLACK, 0.4)));
        }
        for x in spaced(self.half_width, 0.16) {
            let half = [0.052, (self.height - rail) / 2.0];
            self.add(panel(x, rail.midpoint(self.height), 1.0, half, PARQUET).with(WOOD, WOOD));
        }
    }

    fn with_windows(&mut self, floor: f32) {
        self.plastered();
        let bottom = (floor + 1.1).max(2.35);
        let top = self.height - 0.3;
        let y = bottom.midpoint(top);
        let half = (top - bottom) / 2.0;
        for x in spaced(self.half_width - 0.4, 2.3) {
            self.add(panel(x, y, 1.0, [0.72, half + 0.06], WOOD));
            for pane in [-0.34, 0.34] {
                let sky = rgb(0xa6d0f0);
                self.add(panel(x + pane, y, 2.0, [0.32, half], rgb(0xeef6f4)).with(sky, sky).glowing());
            }
        }
    }
}
