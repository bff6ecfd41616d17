//! Triangles, and the few ways in which all models are made of them.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec3, vec3};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// Which of an instance's three colours it has. Between two numbers, it has a mix.
    pub paint: f32,
    /// From 1 in the open down to 0 in a crevice.
    pub light: f32,
}

impl Vertex {
    pub fn new(position: Vec3, paint: f32) -> Self {
        Self { position: position.into(), normal: [0.0; 3], paint, light: 1.0 }
    }
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, clockwise as seen from outside.
    pub indices: Vec<u32>,
}

/// The point of a unit sphere at an angle from its top, and an angle from its front towards its right.
pub fn on_sphere(polar: f32, around: f32) -> Vec3 {
    vec3(polar.sin() * around.sin(), polar.cos(), polar.sin() * around.cos())
}

impl Mesh {
    /// A grid of points that is shaded smoothly. Seen from outside and ahead, rows go up and columns along x.
    fn grid(rows: usize, columns: usize, is_closed: bool, point: impl Fn(usize, usize) -> Vertex) -> Self {
        let mut mesh = Self::default();
        let index = |row: usize, column: usize| (row * columns + column % columns) as u32;
        for row in 0..rows {
            for column in 0..columns {
                mesh.vertices.push(point(row, column));
                if row + 1 < rows && (is_closed || column + 1 < columns) {
                    let [below, above] =
                        [row, row + 1].map(|row| [index(row, column), index(row, column + 1)]);
                    mesh.indices.extend([below[0], below[1], above[0], below[1], above[1], above[0]]);
                }
            }
        }
        mesh.smoothed()
    }

    pub fn sheet(rows: usize, columns: usize, point: impl Fn(usize, usize) -> Vertex) -> Self {
        Self::grid(rows, columns, false, point)
    }

    /// Rings from the bottom up. `point` gets the ring, and the angle from the front.
    pub fn tube(rings: usize, sides: usize, point: impl Fn(usize, f32) -> Vertex) -> Self {
        Self::grid(rings, sides, true, |ring, side| point(ring, TAU * side as f32 / sides as f32))
    }

    /// Each ring is `[y, half the width, half the depth, paint]`. A ring that is given twice is an edge.
    pub fn lathe(sides: usize, rings: &[[f32; 4]]) -> Self {
        Self::tube(rings.len(), sides, |ring, around| {
            let [y, width, depth, paint] = rings[ring];
            Vertex::new(vec3(width * around.sin(), y, depth * around.cos()), paint)
        })
    }

    /// A sphere, with each point moved by `shape`.
    pub fn blob(sides: usize, shape: impl Fn(Vec3) -> Vec3) -> Self {
        let bands = (sides * 2).div_ceil(3);
        Self::tube(bands + 1, sides, |ring, around| {
            Vertex::new(shape(on_sphere(PI * (1.0 - ring as f32 / bands as f32), around)), 0.0)
        })
    }

    pub fn ball(sides: usize, centre: Vec3, radii: Vec3) -> Self {
        Self::blob(sides, |way| centre + way * radii)
    }

    /// A box whose edges are rounded in so many steps.
    pub fn rounded_box(steps: usize, centre: Vec3, half: Vec3, radius: f32) -> Self {
        let core = half - Vec3::splat(radius);
        let quarter = steps + 1;
        let angle =
            |index: usize| ((index / quarter) as f32 + (index % quarter) as f32 / steps as f32) * FRAC_PI_2;
        Self::grid(2 * quarter + 2, 4 * quarter, true, |row, column| {
            let ring = row.clamp(1, 2 * quarter) - 1;
            let (x, z) = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)][column / quarter];
            let y = if ring < quarter { -1.0 } else { 1.0 };
            // The first row and the last close the bottom and the top.
            let corner = if ring + 1 == row { vec3(x, y, z) } else { vec3(0.0, y, 0.0) };
            Vertex::new(centre + corner * core + radius * on_sphere(PI - angle(ring), angle(column)), 0.0)
        })
    }

    pub fn sharp_box(centre: Vec3, half: Vec3) -> Self {
        let side = 2f32.sqrt();
        let rings =
            [[-1.0, 0.0, 0.0, 0.0], [-1.0, side, side, 0.0], [1.0, side, side, 0.0], [1.0, 0.0, 0.0, 0.0]];
        let stretch = Affine3A::from_translation(centre) * Affine3A::from_scale(half);
        Self::lathe(4, &rings).moved(stretch * Affine3A::from_rotation_y(PI / 4.0)).faceted()
    }

    fn triangles(&self) -> impl Iterator<Item = ([u32; 3], Vec3)> {
        self.indices.as_chunks().0.iter().map(|&corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| Vec3::from(self.vertices[index as usize].position));
            (corners, (b - a).cross(c - a))
        })
    }

    /// Gives each point the mean normal of its triangles, and drops those that have no area.
    fn smoothed(mut self) -> Self {
        let mut normals = vec![Vec3::ZERO; self.vertices.len()];
        let mut indices = Vec::new();
        for (corners, normal) in self.triangles().filter(|(_, normal)| normal.length() > 1e-8) {
            indices.extend(corners);
            for index in corners {
                normals[index as usize] += normal;
            }
        }
        for (vertex, normal) in self.vertices.iter_mut().zip(normals) {
            vertex.normal = normal.normalize_or(Vec3::Y).into();
        }
        Self { indices, ..self }
    }

    /// With each triangle flat.
    pub fn faceted(self) -> Self {
        let vertices = self.indices.iter().map(|&index| self.vertices[index as usize]).collect();
        Self { vertices, indices: (0..self.indices.len() as u32).collect() }.smoothed()
    }

    pub fn moved(mut self, transform: Affine3A) -> Self {
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position.into()).into();
        }
        self.smoothed()
    }

    /// Turned about the x axis, and then shifted.
    pub fn tilted(self, degrees: f32, shift: Vec3) -> Self {
        self.moved(Affine3A::from_rotation_translation(Quat::from_rotation_x(degrees.to_radians()), shift))
    }

    pub fn painted(mut self, paint: impl Fn(Vec3) -> f32) -> Self {
        for vertex in &mut self.vertices {
            vertex.paint = paint(vertex.position.into());
        }
        self
    }

    /// Darkens what little light would reach.
    pub fn shaded(mut self, light: impl Fn(Vec3) -> f32) -> Self {
        for vertex in &mut self.vertices {
            vertex.light *= light(vertex.position.into()).clamp(0.0, 1.0);
        }
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.vertices.extend(other.vertices);
        self
    }
}
