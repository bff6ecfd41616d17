//! A small picture of what each block does.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::document::outline::CATALOG;

/// A line through points of the unit square, y up.
type Stroke = Vec<(f32, f32)>;

pub enum Icon<'a> {
    Lines(&'static [Stroke]),
    Sign(&'a str),
}

/// Of what is no type of block, in the notation of `BlockType::icon`.
const PARTS: [(&str, &str); 6] = [
    ("frame", "0,0 100,0 100,100 0,100 0,0; 15,78 55,78"),
    ("subsystem", "0,55 40,55 40,100 0,100 0,55; 40,78 80,78 80,45 100,45 100,0 60,0 60,45 80,45"),
    ("input", "0,50 70,50; 40,80 70,50 40,20; 95,0 95,100"),
    ("output", "5,0 5,100; 25,50 100,50; 70,80 100,50 70,20"),
    ("note", "0,85 100,85; 0,50 100,50; 0,15 60,15"),
    ("parameter", "0,50 100,50; 65,15 65,85"),
];

fn strokes(drawing: &str) -> Option<Vec<Stroke>> {
    let point = |text: &str| {
        let (x, y) = text.split_once(',')?;
        Some((x.parse::<f32>().ok()? / 100.0, y.parse::<f32>().ok()? / 100.0))
    };
    drawing.split(';').map(|line| line.split_whitespace().map(point).collect()).collect()
}

/// A block with no picture shows the start of its type's name.
pub fn icon(kind: &str) -> Icon<'_> {
    type Drawn = (&'static str, Option<Vec<Stroke>>);
    static ICONS: LazyLock<HashMap<&str, Drawn>> = LazyLock::new(|| {
        let declared =
            CATALOG.iter().map(|block| (block.name, block.icon)).filter(|(_, icon)| !icon.is_empty());
        declared.chain(PARTS).map(|(kind, icon)| (kind, (icon, strokes(icon)))).collect()
    });
    match ICONS.get(kind) {
        Some((_, Some(strokes))) => Icon::Lines(strokes),
        Some((sign, None)) => Icon::Sign(sign),
        None => Icon::Sign(&kind[..kind.floor_char_boundary(3)]),
    }
}
