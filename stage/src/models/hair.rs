//! Hair, as a shell around the skull that ends at a hairline.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{FloatExt, Vec3, vec3};

use super::mesh::{Vertex, on_sphere};
use super::person::skull;
use super::{Detail, Mesh};

/// A hairline is given at these degrees from the front, as degrees down from the crown.
const AROUND: [f32; 8] = [0.0, 30.0, 50.0, 66.0, 78.0, 96.0, 120.0, 180.0];
const SHORT: [f32; 8] = [50.0, 50.0, 56.0, 78.0, 98.0, 86.0, 116.0, 130.0];
const TIED: [f32; 8] = [44.0, 52.0, 64.0, 82.0, 92.0, 88.0, 114.0, 126.0];
const CHIN_LENGTH: [f32; 8] = [55.0, 56.0, 66.0, 138.0, 146.0, 148.0, 148.0, 146.0];
const SHOULDER_LENGTH: [f32; 8] = [38.0, 56.0, 78.0, 160.0, 178.0, 182.0, 195.0, 205.0];

struct Cut {
    hairline: [f32; 8],
    /// As a share of the skull, at the sides and on top.
    thickness: [f32; 2],
    /// How many degrees lower the fringe is on one side than on the other.
    sweep: f32,
    /// Whether it hangs straight below the ears.
    hangs: bool,
}

impl Cut {
    fn close(hairline: [f32; 8], thickness: [f32; 2], sweep: f32) -> Self {
        Self { hairline, thickness, sweep, hangs: false }
    }

    /// In radians from the crown.
    fn end(&self, around: f32) -> f32 {
        let from_front = (PI - (PI - around).abs()).to_degrees();
        let next = AROUND.partition_point(|&degrees| degrees < from_front).clamp(1, AROUND.len() - 1);
        let share = f32::inverse_lerp(AROUND[next - 1], AROUND[next], from_front);
        let fringe = self.sweep * (2.0 * around).sin() * around.cos().max(0.0);
        (self.hairline[next - 1].lerp(self.hairline[next], share) + fringe).to_radians()
    }

    fn surface(&self, polar: f32, around: f32) -> Vec3 {
        let locks = 1.0 + 0.12 * (7.0 * around + 2.0 * polar).sin() * polar.min(FRAC_PI_2).sin();
        let bulk = 1.0 + locks * self.thickness[0].lerp(self.thickness[1], polar.cos().max(0.0));
        if !self.hangs || polar < FRAC_PI_2 {
            return skull(on_sphere(polar, around)) * bulk;
        }
        let fall = polar - FRAC_PI_2;
        skull(on_sphere(FRAC_PI_2, around)) * bulk * (1.0 + 0.1 * fall - 0.09 * fall * fall)
            - Vec3::Y * 0.125 * fall
    }

    fn shell(&self, detail: Detail) -> Mesh {
        let bands = detail.sides(12);
        Mesh::tube(bands + 2, detail.sides(44), |ring, around| {
            let end = self.end(around);
            if ring == 0 {
                // The edge turns in to the skin.
                let root = skull(on_sphere((end + 0.03).min(2.3), around)) * 0.95;
                return Vertex { light: 0.55, ..Vertex::new(root, 0.0) };
            }
            let polar = end * (1.0 - (ring - 1) as f32 / bands as f32);
            let strands = 0.1 * (17.0 * around).sin() * polar.min(1.0);
            Vertex { light: 0.95 - 0.1 * polar + strands, ..Vertex::new(self.surface(polar, around), 0.0) }
        })
    }

    /// Balls all over it, spread by the golden angle.
    fn curls(&self, detail: Detail) -> Mesh {
        const COUNT: usize = 96;
        let mut curls = Mesh::default();
        for index in 0..COUNT {
            let polar = (1.0 - 2.0 * (index as f32 + 0.5) / COUNT as f32).acos();
            let around = (index as f32 * 2.399_963) % (2.0 * PI);
            if polar < self.end(around) - 0.12 {
                let radius = 0.035 + 0.012 * polar.cos().max(0.0);
                let curl = Mesh::ball(detail.sides(9), self.surface(polar, around), Vec3::splat(radius));
                curls = curls.and(curl);
            }
        }
        curls.shaded(|at| 8.0 * at.length() - 0.5)
    }
}

pub fn cropped(detail: Detail) -> Mesh {
    Cut::close(SHORT, [0.035, 0.07], 0.0).shell(detail)
}

pub fn parted(detail: Detail) -> Mesh {
    Cut::close(SHORT, [0.08, 0.17], 11.0).shell(detail)
}

pub fn quiffed(detail: Detail) -> Mesh {
    let wave = |way: Vec3| way * vec3(0.085, 0.04, 0.075) + Vec3::Y * 0.014 * way.x;
    let quiff = Mesh::blob(detail.sides(14), wave).tilted(-8.0, vec3(0.005, 0.132, 0.05));
    Cut::close(SHORT, [0.05, 0.13], -4.0).shell(detail).and(quiff)
}

pub fn curly(detail: Detail) -> Mesh {
    let cut = Cut::close(SHORT, [0.1, 0.16], 0.0);
    if detail == Detail::Coarse { cut.shell(detail) } else { cut.shell(detail).and(cut.curls(detail)) }
}

pub fn bobbed(detail: Detail) -> Mesh {
    Cut { hairline: CHIN_LENGTH, thickness: [0.19, 0.13], sweep: 5.0, hangs: true }.shell(detail)
}

pub fn long(detail: Detail) -> Mesh {
    Cut { hairline: SHOULDER_LENGTH, thickness: [0.17, 0.12], sweep: -7.0, hangs: true }.shell(detail)
}

fn tied(detail: Detail, knot: Mesh) -> Mesh {
    Cut::close(TIED, [0.07, 0.1], 3.0).shell(detail).and(knot.shaded(|_| 0.92))
}

pub fn bun(detail: Detail) -> Mesh {
    tied(detail, Mesh::ball(detail.sides(14), vec3(0.0, 0.165, -0.06), vec3(0.062, 0.055, 0.06)))
}

pub fn ponytail(detail: Detail) -> Mesh {
    let tail = |way: Vec3| way * Vec3::splat(0.045 + 0.018 * way.y).with_y(0.13);
    tied(detail, Mesh::blob(detail.sides(14), tail).tilted(10.0, vec3(0.0, -0.04, -0.175)))
}
