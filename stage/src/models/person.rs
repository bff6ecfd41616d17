//! The parts of a person, at their true size in metres. A limb goes up the y axis from its joint.

use glam::{Vec3, vec3};

use super::{Detail, Mesh};

/// The point of the head in a direction from its middle. It is larger than life, so that a face can be read.
pub fn skull(way: Vec3) -> Vec3 {
    let below = (-way.y).max(0.0);
    // Full cheeks, which narrow to a chin that juts a little.
    let jaw = 1.0 + 0.2 * below - 0.24 * below * below;
    vec3(0.124 * way.x * jaw, 0.142 * way.y, 0.126 * way.z * jaw + 0.03 * below * below)
}

pub fn head(detail: Detail) -> Mesh {
    let mut head = Mesh::blob(detail.sides(28), skull);
    if detail == Detail::Coarse {
        return head;
    }
    for side in [-1.0, 1.0] {
        let ear = Mesh::ball(detail.sides(10), vec3(side * 0.124, -0.018, -0.004), vec3(0.017, 0.03, 0.02));
        head = head.and(ear.shaded(|_| 0.88));
    }
    let nose = |way: Vec3| vec3(0.016 * way.x * (1.0 - 0.35 * way.y), 0.019 * way.y, 0.018 * way.z);
    head.and(Mesh::blob(detail.sides(12), nose).tilted(-22.0, vec3(0.0, -0.028, 0.128)))
}

/// From its first radius to its last, with round ends. Each ring between them is `[y, radius, paint]`.
fn limb(detail: Detail, rings: &[[f32; 3]]) -> Mesh {
    let cap: &[f32] = if detail == Detail::Coarse { &[90.0] } else { &[90.0, 60.0, 30.0] };
    let rounded = |[y, radius, paint]: [f32; 3], degrees: f32| {
        let (up, out) = degrees.to_radians().sin_cos();
        [y + up * radius, out * radius, paint]
    };
    let start = cap.iter().map(|degrees| rounded(rings[0], -degrees));
    let end = cap.iter().rev().map(|degrees| rounded(rings[rings.len() - 1], *degrees));
    let all = start.chain(rings.iter().copied()).chain(end);
    Mesh::lathe(
        detail.sides(16),
        &all.map(|[y, radius, paint]| [y, radius, radius, paint]).collect::<Vec<_>>(),
    )
}

pub fn neck(detail: Detail) -> Mesh {
    limb(detail, &[[-0.01, 0.05, 0.0], [0.03, 0.044, 0.0], [0.1, 0.045, 0.0]]).shaded(|at| 0.95 - 5.0 * at.y)
}

/// From the hips up to the neck.
pub fn torso(detail: Detail) -> Mesh {
    let rings = [
        [-0.005, 0.0, 0.0, 0.0],
        [0.0, 0.158, 0.118, 0.0],
        [0.02, 0.162, 0.12, 0.0],
        [0.12, 0.15, 0.113, 0.0],
        [0.2, 0.156, 0.116, 0.0],
        [0.28, 0.17, 0.118, 0.0],
        [0.34, 0.18, 0.105, 0.0],
        [0.385, 0.19, 0.083, 0.0],
        [0.417, 0.135, 0.068, 0.0],
        [0.447, 0.05, 0.048, 0.0],
        [0.448, 0.0, 0.0, 0.0],
    ];
    let rings: Vec<_> = rings.into_iter().step_by(if detail == Detail::Coarse { 2 } else { 1 }).collect();
    Mesh::lathe(detail.sides(24), &rings).shaded(|at| 0.72 + 1.1 * at.y)
}

pub fn pelvis(detail: Detail) -> Mesh {
    Mesh::ball(detail.sides(16), vec3(0.0, -0.02, -0.005), vec3(0.158, 0.1, 0.112)).shaded(|_| 0.85)
}

/// The first colour is a short sleeve, and the second what comes out of that.
pub fn upper_arm(detail: Detail) -> Mesh {
    limb(detail, &[[0.0, 0.053, 0.0], [0.14, 0.05, 0.0], [0.14, 0.048, 1.0], [0.25, 0.043, 1.0]])
}

/// The first colour is a long sleeve, and the second the wrist.
pub fn forearm(detail: Detail) -> Mesh {
    let rings =
        [[0.0, 0.043, 0.0], [0.07, 0.043, 0.0], [0.2, 0.033, 0.0], [0.2, 0.028, 1.0], [0.23, 0.026, 1.0]];
    limb(detail, &rings)
}

/// It is flat along x.
pub fn palm(detail: Detail) -> Mesh {
    Mesh::rounded_box(1 + detail as usize, vec3(0.0, 0.046, 0.0), vec3(0.017, 0.048, 0.042), 0.016)
}

pub fn finger(detail: Detail) -> Mesh {
    limb(detail.min(Detail::Medium), &[[0.0, 0.0115, 0.0], [0.026, 0.011, 0.0]])
}

pub fn thigh(detail: Detail) -> Mesh {
    limb(detail, &[[0.0, 0.08, 0.0], [0.14, 0.078, 0.0], [0.4, 0.06, 0.0]])
}

/// The second colour is a sock.
pub fn shin(detail: Detail) -> Mesh {
    let rings =
        [[0.0, 0.06, 0.0], [0.13, 0.058, 0.0], [0.37, 0.047, 0.0], [0.37, 0.036, 1.0], [0.41, 0.034, 1.0]];
    limb(detail, &rings).shaded(|at| 1.0 - 0.6 * at.y)
}

/// Around the ankle, pointing ahead. The second colour is the sole.
pub fn shoe(detail: Detail) -> Mesh {
    let upper = |way: Vec3| {
        let height = 0.066 * way.y.max(0.0) * (1.0 - 0.45 * way.z);
        vec3(0.052 * way.x * (1.0 + 0.15 * way.z), height - 0.062, 0.05 + 0.118 * way.z)
    };
    let shoe = Mesh::blob(detail.sides(14), upper);
    if detail == Detail::Coarse {
        return shoe;
    }
    let rings = [
        [-0.08, 0.0, 0.0, 1.0],
        [-0.08, 0.055, 0.121, 1.0],
        [-0.06, 0.055, 0.121, 1.0],
        [-0.06, 0.0, 0.0, 1.0],
    ];
    shoe.and(Mesh::lathe(detail.sides(14), &rings).tilted(0.0, Vec3::Z * 0.05))
}
