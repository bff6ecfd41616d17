//! A member's build, skin, hair and clothes, which follow from one number.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::instance::{Colour, rgb};
use crate::models::Model;

const SKINS: [u32; 8] = [0xf7d3b8, 0xf2c3a0, 0xeab48c, 0xe0a878, 0xcf9466, 0xb87a50, 0x9c6440, 0x825034];
/// The darker ones first.
const HAIRS: [u32; 10] =
    [0x241c1c, 0x30231f, 0x3f2a20, 0x2a2328, 0x573623, 0x7a4a28, 0xa8552a, 0xd4a758, 0xb98a4c, 0xb9b6b4];
const IRISES: [u32; 6] = [0x3a2418, 0x4a2c18, 0x5a3a1c, 0x3d6a8f, 0x4a6e48, 0x55616e];
const TOPS: [u32; 16] = [
    0xd9644a, 0xe9a23b, 0xf0cb5a, 0x7fa65a, 0x3f8f78, 0x6cc0c4, 0x4f8fce, 0x34507e, 0x8a6fb8, 0xd77fa1,
    0x9c3d4a, 0xeee6d8, 0x70798a, 0x2f6f9f, 0xa7c98a, 0xa9c4e4,
];
const UNDERSHIRTS: [u32; 4] = [0xf6f1e7, 0xf6f1e7, 0xdbe7f3, 0x2f3340];
const TROUSERS: [u32; 6] = [0x34486b, 0x4a6591, 0x33363f, 0xb39b74, 0x5c5f52, 0x6a4c3c];
const SHOES: [u32; 5] = [0xf1eee8, 0x2b2a2e, 0x6e4429, 0xb8483c, 0x3b5376];
const STYLES: [Model; 10] = [
    Model::CroppedHair,
    Model::PartedHair,
    Model::PartedHair,
    Model::QuiffedHair,
    Model::CurlyHair,
    Model::BobbedHair,
    Model::LongHair,
    Model::LongHair,
    Model::BunHair,
    Model::PonytailHair,
];

/// In the order of the shader's numbers for them.
#[derive(Clone, Copy, PartialEq)]
pub enum Top {
    TShirt,
    Jumper,
    Stripes,
    Jacket,
    Shirt,
}

pub struct Appearance {
    /// Against the usual.
    pub height: f32,
    pub girth: f32,
    pub skin: Colour,
    pub hair: Colour,
    pub iris: Colour,
    pub style: Model,
    pub has_beard: bool,
    pub has_glasses: bool,
    /// From 0 for fine brows and long lashes to 1 for heavy brows.
    pub ruggedness: f32,
    pub top: Top,
    pub top_colour: Colour,
    pub undershirt: Colour,
    pub trousers: Colour,
    pub shoes: Colour,
}

impl Appearance {
    pub fn of(seed: u64) -> Self {
        let mut throws = 0u8;
        let mut dice = |sides: usize| {
            throws += 1;
            (xxh3_64_with_seed(&[throws], seed) % sides as u64) as usize
        };
        let skin = dice(SKINS.len());
        // Fair hair and eyes go with fair skin.
        let is_fair = skin < SKINS.len() / 2;
        let style = STYLES[dice(STYLES.len())];
        let is_short = style <= Model::CurlyHair;
        Self {
            height: 0.95 + 0.01 * dice(8) as f32 + if is_short { 0.02 } else { 0.0 },
            girth: 0.9 + 0.03 * dice(8) as f32 + if is_short { 0.05 } else { 0.0 },
            skin: rgb(SKINS[skin]),
            hair: rgb(HAIRS[dice(if is_fair { HAIRS.len() } else { 5 })]),
            iris: rgb(IRISES[dice(if is_fair { IRISES.len() } else { 3 })]),
            style,
            has_beard: dice(5) == 0 && is_short,
            has_glasses: dice(6) == 0,
            ruggedness: 0.1 * dice(5) as f32 + if is_short { 0.6 } else { 0.0 },
            top: [Top::TShirt, Top::Jumper, Top::Stripes, Top::Jacket, Top::Jacket, Top::Shirt][dice(6)],
            top_colour: rgb(TOPS[dice(TOPS.len())]),
            undershirt: rgb(UNDERSHIRTS[dice(UNDERSHIRTS.len())]),
            trousers: rgb(TROUSERS[dice(TROUSERS.len())]),
            shoes: rgb(SHOES[dice(SHOES.len())]),
        }
    }
}
