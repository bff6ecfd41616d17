//! The chair, and the plain shapes that rooms and props are built of. Those reach 1 from their middle.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Vec3, vec3};

use super::mesh::{Vertex, on_sphere};
use super::{Detail, Mesh};

/// How wide a [`sector`] is.
pub const SECTOR_DEGREES: f32 = 5.0;

/// At its true size, on the floor and facing ahead. Its colours are cloth, wood and metal.
pub fn chair(detail: Detail) -> Mesh {
    let part = |centre: Vec3, half: Vec3, radius: f32, paint: f32| match detail {
        Detail::Coarse => Mesh::sharp_box(centre, half).painted(|_| paint),
        _ => Mesh::rounded_box(detail as usize, centre, half, radius).painted(|_| paint),
    };
    let reclined = |mesh: Mesh| mesh.tilted(-11.0, vec3(0.0, 0.72, -0.225));
    let mut chair = part(vec3(0.0, 0.405, 0.06), vec3(0.25, 0.05, 0.25), 0.04, 0.0)
        .and(reclined(part(Vec3::ZERO, vec3(0.255, 0.29, 0.045), 0.04, 0.0)))
        .and(part(vec3(0.0, 0.18, 0.0), vec3(0.04, 0.18, 0.04), 0.02, 2.0));
    if detail > Detail::Coarse {
        chair = chair
            .and(reclined(part(vec3(0.0, -0.01, -0.04), vec3(0.275, 0.32, 0.02), 0.018, 1.0)))
            .and(part(vec3(0.0, 0.012, 0.0), vec3(0.17, 0.012, 0.17), 0.01, 2.0));
        for side in [-1.0, 1.0] {
            chair = chair
                .and(part(vec3(side * 0.3, 0.6, -0.02), vec3(0.028, 0.016, 0.2), 0.014, 1.0))
                .and(part(vec3(side * 0.28, 0.48, 0.02), vec3(0.012, 0.11, 0.025), 0.01, 2.0));
        }
    }
    chair.shaded(|at| 0.5 + 0.6 * at.y)
}

pub fn cube() -> Mesh {
    Mesh::sharp_box(Vec3::ZERO, Vec3::ONE)
}

pub fn soft_cube() -> Mesh {
    Mesh::rounded_box(2, Vec3::ZERO, Vec3::ONE, 0.2)
}

fn round(sides: usize, rings: &[[f32; 3]]) -> Mesh {
    let rings: Vec<_> = rings.iter().map(|&[y, radius, paint]| [y, radius, radius, paint]).collect();
    Mesh::lathe(sides, &rings)
}

pub fn cylinder() -> Mesh {
    let [bottom, top] = [[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    round(20, &[[-1.0, 0.0, 0.0], bottom, bottom, top, top, [1.0, 0.0, 0.0]])
}

pub fn ball(detail: Detail) -> Mesh {
    Mesh::ball(detail.sides(20), Vec3::ZERO, Vec3::ONE)
}

/// The upper half of a ball, in facets.
pub fn dome() -> Mesh {
    let point = |ring: usize, around: f32| {
        let stagger = ring as f32 * PI / 14.0;
        Vertex::new(on_sphere(FRAC_PI_2 * (1.0 - ring as f32 / 4.0), around + stagger), 0.0)
    };
    Mesh::tube(5, 14, point).faceted()
}

/// Flat on the ground.
pub fn ring() -> Mesh {
    round(40, &[[0.0, 1.0, 0.0], [0.0, 0.88, 0.0]])
}

/// Upright, and seen only from ahead. It goes from the first colour at the bottom to the second at the top.
pub fn panel() -> Mesh {
    Mesh::sheet(2, 2, |row, column| {
        Vertex::new(vec3(2.0 * column as f32 - 1.0, 2.0 * row as f32 - 1.0, 0.0), row as f32)
    })
}

/// A flat disc that fades from the first colour in its middle to the second.
pub fn patch() -> Mesh {
    round(16, &[[0.0, 1.0, 1.0], [0.0, 0.75, 0.8], [0.0, 0.35, 0.15], [0.0, 0.0, 0.0]])
}

/// A slice of such a disc, which points ahead.
pub fn sector() -> Mesh {
    Mesh::sheet(2, 2, |row, column| {
        let around = (column as f32 - 0.5) * SECTOR_DEGREES.to_radians();
        Vertex::new(on_sphere(FRAC_PI_2, around) * (1 - row) as f32, (1 - row) as f32)
    })
}

/// Its ridge runs along x.
pub fn roof() -> Mesh {
    let section = [vec3(0.0, -1.0, 1.0), vec3(0.0, 1.0, 0.0), vec3(0.0, -1.0, -1.0), vec3(0.0, -1.0, 1.0)];
    let point = |row: usize, column: usize| {
        let (x, scale) = [(-1.0, 0.0), (-1.0, 1.0), (1.0, 1.0), (1.0, 0.0)][column];
        Vertex::new((section[row] * scale).with_x(x), 0.0)
    };
    Mesh::sheet(4, 4, point).faceted()
}

/// A lumpy ball, with the second colour on top.
pub fn foliage() -> Mesh {
    let lumpy = |way: Vec3| way * (1.0 + 0.11 * (9.0 * way.x + 13.0 * way.y + 7.0 * way.z).sin());
    Mesh::blob(8, lumpy).faceted().painted(|at| (0.5 + 0.5 * at.y).clamp(0.0, 1.0))
}

/// Three blades of grass, with the second colour at their tips.
pub fn tuft() -> Mesh {
    let blade = |index: u8| {
        let leaning = Affine3A::from_rotation_y(2.1 * f32::from(index)) * Affine3A::from_rotation_x(0.5);
        round(3, &[[0.0, 0.2, 0.0], [1.0, 0.0, 1.0]]).moved(leaning)
    };
    (0..3).map(blade).fold(Mesh::default(), Mesh::and)
}

/// A tongue that stands on the ground, and goes through all three colours from there up.
pub fn flame() -> Mesh {
    let rings = [[0.0, 0.0, 0.0], [0.1, 0.75, 0.0], [0.5, 1.0, 0.5], [1.1, 0.55, 1.2], [2.0, 0.0, 2.0]];
    round(6, &rings).faceted()
}

/// Seen from within: the first colour up to the horizon, and the second overhead.
pub fn sky() -> Mesh {
    let inside_out = Affine3A::from_scale(vec3(-1.0, 1.0, 1.0));
    Mesh::ball(36, Vec3::ZERO, Vec3::ONE).moved(inside_out).painted(|at| (2.2 * at.y).clamp(0.0, 1.0))
}
