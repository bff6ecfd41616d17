//! Colours, for a light and a dark theme.

use ecolor::Color32;
use reflexa_runtime::blocks::Family;

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

#[derive(Clone, Copy)]
pub struct Colours {
    pub panel: Color32,
    /// Behind the canvas, the scopes and the stage.
    pub paper: Color32,
    pub card: Color32,
    pub line: Color32,
    pub wire: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub positive: Color32,
    pub negative: Color32,
    pub error: Color32,
}

pub const DARK: Colours = Colours {
    panel: rgb(0x21252d),
    paper: rgb(0x16191f),
    card: rgb(0x292e38),
    line: rgb(0x39404d),
    wire: rgb(0x667084),
    text: rgb(0xe6e9ef),
    faint: rgb(0x9aa3b5),
    accent: rgb(0x5aa9ff),
    positive: rgb(0xffc145),
    negative: rgb(0x4fd1e8),
    error: rgb(0xff6b6b),
};

pub const LIGHT: Colours = Colours {
    panel: rgb(0xf0f2f5),
    paper: rgb(0xfcfcfd),
    card: rgb(0xffffff),
    line: rgb(0xd3d8e0),
    wire: rgb(0x98a1b0),
    text: rgb(0x14181f),
    faint: rgb(0x596273),
    accent: rgb(0x1a6fd6),
    positive: rgb(0xe07b00),
    negative: rgb(0x0b93ad),
    error: rgb(0xd02f2f),
};

/// Of middling lightness, so that they stand out on both themes.
const HUES: [Color32; 8] = [
    rgb(0x3f97e8),
    rgb(0xee8a35),
    rgb(0x3cb583),
    rgb(0xe05c8a),
    rgb(0x9d7bea),
    rgb(0xc2a524),
    rgb(0x2ab3c0),
    rgb(0xe8604c),
];

pub fn hue(index: usize) -> Color32 {
    HUES[index % HUES.len()]
}

pub fn of_family(family: Family) -> Color32 {
    hue(match family {
        Family::Source => 2,
        Family::Math => 0,
        Family::Logic => 5,
        Family::Memory => 4,
        Family::Event => 1,
        Family::Random => 3,
        Family::Character => 7,
        Family::Rules => return rgb(0xc46be0),
        Family::Together => return rgb(0x7fb53c),
        _ => 6,
    })
}

pub const SUBSYSTEM: Color32 = rgb(0x7487c9);
pub const PORT: Color32 = rgb(0x8792a3);

impl Colours {
    /// A wire's colour at a glow from -1 to 1.
    pub fn lit(&self, glow: f32) -> Color32 {
        self.wire
            .lerp_to_gamma(if glow < 0.0 { self.negative } else { self.positive }, glow.abs().sqrt().min(1.0))
    }
}
