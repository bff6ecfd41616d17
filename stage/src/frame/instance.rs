//! One model in one place, and the lists that they are drawn from.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Quat, Vec3};

use crate::models::{Detail, Model};

/// In sRGB, with its opacity.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Colour(pub [u8; 4]);

pub const fn rgb(hex: u32) -> Colour {
    Colour([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8, 255])
}

impl Colour {
    pub const WHITE: Self = rgb(0xffffff);
    pub const BLACK: Self = rgb(0x000000);

    pub fn mixed(self, other: Self, share: f32) -> Self {
        let mix = |own: u8, other: u8| (f32::from(own) + share * (f32::from(other) - f32::from(own))) as u8;
        Self(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel])))
    }

    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity) as u8])
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Instance {
    transform: Mat4,
    pub colours: [Colour; 3],
    /// Numbers from -1 to 1 for the material. The first of a plain one is how much it glows.
    pub features: [i8; 16],
    padding: u32,
}

impl Instance {
    #[inline]
    pub fn new(transform: Affine3A, colour: Colour) -> Self {
        Self { transform: transform.into(), colours: [colour; 3], features: [0; 16], padding: 0 }
    }

    /// For a plain shape, `half` is how far it reaches from its middle.
    #[inline]
    pub fn at(middle: Vec3, half: Vec3, colour: Colour) -> Self {
        Self::turned(middle, Quat::IDENTITY, half, colour)
    }

    #[inline]
    pub fn turned(middle: Vec3, turn: Quat, half: Vec3, colour: Colour) -> Self {
        Self::new(Affine3A::from_scale_rotation_translation(half, turn, middle), colour)
    }

    #[inline]
    pub fn within(self, parent: &Affine3A) -> Self {
        Self { transform: Mat4::from(*parent) * self.transform, ..self }
    }

    /// With a second and a third colour.
    #[inline]
    pub fn with(self, second: Colour, third: Colour) -> Self {
        Self { colours: [self.colours[0], second, third], ..self }
    }

    #[inline]
    pub fn featuring(mut self, features: &[f32]) -> Self {
        for (slot, feature) in self.features.iter_mut().zip(features) {
            *slot = (feature * 127.0).max(-127.0) as i8;
        }
        self
    }

    /// It shines in its own colour, whatever the light.
    pub fn glowing(self) -> Self {
        self.featuring(&[1.0])
    }
}

/// They are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Solid,
    /// It casts no shadow, so that light gets into a room.
    Backdrop,
    /// It shows what is behind it.
    Sheer,
}

/// What is drawn with one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch {
    pub layer: Layer,
    pub model: Model,
    pub detail: Detail,
}

/// A list for each batch that there can be, in their order. Emptied lists keep their room for the next frame.
#[derive(Default)]
pub struct Instances {
    lists: Vec<Option<(Batch, Vec<Instance>)>>,
}

impl Instances {
    pub fn clear(&mut self) {
        for (_, list) in self.lists.iter_mut().flatten() {
            list.clear();
        }
    }

    #[inline]
    pub fn put(&mut self, layer: Layer, model: Model, detail: Detail, instance: Instance) {
        let index = (layer as usize * Model::COUNT + model as usize) * Detail::COUNT + detail as usize;
        if index >= self.lists.len() {
            self.lists.resize(index + 1, None);
        }
        self.lists[index]
            .get_or_insert_with(|| (Batch { layer, model, detail }, Vec::new()))
            .1
            .push(instance);
    }

    /// Solid, or sheer if its colours are.
    pub fn add(&mut self, model: Model, instance: Instance) {
        let is_sheer = instance.colours.iter().any(|colour| colour.0[3] < 255);
        self.put(if is_sheer { Layer::Sheer } else { Layer::Solid }, model, Detail::Fine, instance);
    }

    pub fn backdrop(&mut self, model: Model, instance: Instance) {
        self.put(Layer::Backdrop, model, Detail::Fine, instance);
    }

    pub fn batches(&self) -> impl Iterator<Item = (Batch, &[Instance])> {
        let all = self.lists.iter().flatten().map(|(batch, list)| (*batch, list.as_slice()));
        all.filter(|(_, list)| !list.is_empty())
    }
}
