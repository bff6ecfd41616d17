//! Unity's humanoid bones, at rest in a T.

use std::sync::LazyLock;

use glam::{Vec3, vec3};

pub struct Bone {
    pub name: String,
    /// The hips have none.
    pub parent: Option<usize>,
    /// On its parent, in metres. They suit an adult.
    pub place: Vec3,
}

pub const COUNT: usize = 55;
pub const HIPS: usize = 0;
pub const SPINE: usize = 1;
pub const CHEST: usize = 2;
pub const UPPER_CHEST: usize = 3;
pub const NECK: usize = 4;
pub const HEAD: usize = 5;
pub const JAW: usize = 6;

/// One side of the body, which knows the numbers of its bones.
#[derive(Clone, Copy)]
pub struct Side {
    /// 0 for the left and 1 for the right.
    pub index: usize,
    /// Which way is outwards, along x.
    pub sign: f32,
    pub eye: usize,
    pub shoulder: usize,
    /// The first of three: the upper arm, the lower arm and the hand.
    pub arm: usize,
    /// The first of four: the upper leg, the lower leg, the foot and the toes.
    pub leg: usize,
    /// The first of three for the thumb, and of three more for each finger.
    pub fingers: usize,
}

const fn side(index: usize, sign: f32) -> Side {
    let eye = JAW + 1 + index * (COUNT - JAW - 1) / 2;
    Side { index, sign, eye, shoulder: eye + 1, arm: eye + 2, leg: eye + 5, fingers: eye + 9 }
}

pub const SIDES: [Side; 2] = [side(0, -1.0), side(1, 1.0)];

impl Side {
    /// What is given for the right side, on this one.
    pub fn mirror(self, right: Vec3) -> Vec3 {
        right.with_x(self.sign * right.x)
    }
}

const MIDDLE: [(&str, [f32; 3]); 7] = [
    ("Hips", [0.0, 0.93, 0.0]),
    ("Spine", [0.0, 0.06, 0.0]),
    ("Chest", [0.0, 0.11, 0.0]),
    ("UpperChest", [0.0, 0.12, 0.0]),
    ("Neck", [0.0, 0.13, -0.01]),
    ("Head", [0.0, 0.08, 0.01]),
    ("Jaw", [0.0, 0.04, 0.02]),
];

/// Each with its parent, unless that is the bone before it.
const RIGHT_SIDE: [(&str, Option<usize>, [f32; 3]); 9] = [
    ("Eye", Some(HEAD), [0.045, 0.11, 0.09]),
    ("Shoulder", Some(UPPER_CHEST), [0.04, 0.085, -0.01]),
    ("UpperArm", None, [0.125, -0.028, 0.0]),
    ("LowerArm", None, [0.25, 0.0, 0.0]),
    ("Hand", None, [0.23, 0.0, 0.0]),
    ("UpperLeg", Some(HIPS), [0.085, -0.04, 0.0]),
    ("LowerLeg", None, [0.0, -0.4, 0.0]),
    ("Foot", None, [0.0, -0.41, 0.0]),
    ("Toes", None, [0.0, -0.06, 0.12]),
];

/// Each finger's place on the right hand, and the way along each of its joints.
const FINGERS: [(&str, [f32; 3], [f32; 3]); 5] = [
    ("Thumb", [0.025, -0.008, 0.026], [0.018, 0.0, 0.018]),
    ("Index", [0.08, 0.0, 0.029], [0.024, 0.0, 0.002]),
    ("Middle", [0.083, 0.0, 0.0095], [0.026, 0.0, 0.0]),
    ("Ring", [0.081, 0.0, -0.01], [0.024, 0.0, -0.001]),
    ("Little", [0.075, 0.0, -0.029], [0.02, 0.0, -0.003]),
];

/// Every bone, each after its parent.
pub static BONES: LazyLock<Vec<Bone>> = LazyLock::new(|| {
    let mut bones = Vec::new();
    for (name, place) in MIDDLE {
        bones.push(Bone { name: name.to_owned(), parent: bones.len().checked_sub(1), place: place.into() });
    }
    for (side, prefix) in SIDES.into_iter().zip(["Left", "Right"]) {
        let mut add = |name: &str, parent: Option<usize>, [x, y, z]: [f32; 3]| {
            let parent = parent.or(Some(bones.len() - 1));
            bones.push(Bone { name: format!("{prefix}{name}"), parent, place: side.mirror(vec3(x, y, z)) });
        };
        for (name, parent, place) in RIGHT_SIDE {
            add(name, parent, place);
        }
        for (finger, knuckle, along) in FINGERS {
            add(&format!("{finger}Proximal"), Some(side.arm + 2), knuckle);
            add(&format!("{finger}Intermediate"), None, along);
            add(&format!("{finger}Distal"), None, along);
        }
    }
    bones
});
