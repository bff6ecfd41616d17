//! Every shape that is drawn, modelled in code.

mod hair;
mod mesh;
mod person;
mod things;

pub use mesh::{Mesh, Vertex};
pub use things::SECTOR_DEGREES;

/// How finely a model is divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Coarse,
    Medium,
    Fine,
}

impl Detail {
    pub const COUNT: usize = 3;

    /// How many sides something round has, if it has `most` at its finest.
    fn sides(self, most: usize) -> usize {
        (most * [3, 6, 10][self as usize] / 10).max(4)
    }
}

/// What colours a model's surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Plain,
    Face,
    Clothes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    Head,
    CroppedHair,
    PartedHair,
    QuiffedHair,
    CurlyHair,
    BobbedHair,
    LongHair,
    BunHair,
    PonytailHair,
    Neck,
    Torso,
    Pelvis,
    UpperArm,
    Forearm,
    Palm,
    Finger,
    Thigh,
    Shin,
    Shoe,
    Chair,
    Cube,
    SoftCube,
    Cylinder,
    Ball,
    Dome,
    Ring,
    Panel,
    Patch,
    Sector,
    Roof,
    Foliage,
    Tuft,
    Flame,
    Sky,
}

impl Model {
    /// The sky is the last.
    pub const COUNT: usize = Self::Sky as usize + 1;

    pub fn material(self) -> Material {
        match self {
            Self::Head => Material::Face,
            Self::Torso => Material::Clothes,
            _ => Material::Plain,
        }
    }

    pub fn mesh(self, detail: Detail) -> Mesh {
        match self {
            Self::Head => person::head(detail),
            Self::CroppedHair => hair::cropped(detail),
            Self::PartedHair => hair::parted(detail),
            Self::QuiffedHair => hair::quiffed(detail),
            Self::CurlyHair => hair::curly(detail),
            Self::BobbedHair => hair::bobbed(detail),
            Self::LongHair => hair::long(detail),
            Self::BunHair => hair::bun(detail),
            Self::PonytailHair => hair::ponytail(detail),
            Self::Neck => person::neck(detail),
            Self::Torso => person::torso(detail),
            Self::Pelvis => person::pelvis(detail),
            Self::UpperArm => person::upper_arm(detail),
            Self::Forearm => person::forearm(detail),
            Self::Palm => person::palm(detail),
            Self::Finger => person::finger(detail),
            Self::Thigh => person::thigh(detail),
            Self::Shin => person::shin(detail),
            Self::Shoe => person::shoe(detail),
            Self::Chair => things::chair(detail),
            Self::Cube => things::cube(),
            Self::SoftCube => things::soft_cube(),
            Self::Cylinder => things::cylinder(),
            Self::Ball => things::ball(detail),
            Self::Dome => things::dome(),
            Self::Ring => things::ring(),
            Self::Panel => things::panel(),
            Self::Patch => things::patch(),
            Self::Sector => things::sector(),
            Self::Roof => things::roof(),
            Self::Foliage => things::foliage(),
            Self::Tuft => things::tuft(),
            Self::Flame => things::flame(),
            Self::Sky => things::sky(),
        }
    }
}
